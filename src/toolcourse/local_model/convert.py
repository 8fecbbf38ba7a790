"""Turn Granite's published weights into the GGUF file that llama.cpp loads, without PyTorch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from toolcourse.local_model import pins
from toolcourse.local_model.tensors import published_tensors, widened

QUANTIZATION = gguf.GGMLQuantizationType[pins.QUANTIZATION]
ROWS_AT_ONCE = 4096  # the embedding, widened all at once, would take 400 MB
WHOLE_MODEL_NAMES = {"model.embed_tokens.weight": "token_embd", "model.norm.weight": "output_norm"}
LAYER_NAMES = {
    "input_layernorm": "attn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "post_attention_layernorm": "ffn_norm",
    "shared_mlp.output_linear": "ffn_down",
}
HEAD_COUNTS = {"self_attn.q_proj": "num_attention_heads", "self_attn.k_proj": "num_key_value_heads"}


def convert(source: Path, target: Path) -> None:
    """Write the GGUF file for the hub's files in `source`."""
    config = json.loads((source / "config.json").read_bytes())
    # Every layer of this model is attention, so llama.cpp's plain Granite fits it.
    writer = gguf.GGUFWriter(target, "granite")
    try:
        _add_shape(writer, config)
        _add_tokenizer(writer, source, config)
        for published_name, published in published_tensors(source / "model.safetensors"):
            for name, tensor in _rearranged(published_name, published, config):
                _add_tensor(writer, f"{name}.weight", tensor)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_name(pins.NAME)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    kinds = dict.fromkeys(texts, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        texts[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")  # llama.cpp's name for the pattern that splits this tokenizer's words
    writer.add_token_list([texts[number] for number in numbers])
    writer.add_token_types([kinds[number] for number in numbers])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_pad_token_id(config["pad_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template((source / "chat_template.jinja").read_text(encoding="utf-8"))


def _rearranged(
    name: str, tensor: NDArray[np.uint16], config: dict[str, Any]
) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    """A published tensor under llama.cpp's names, and in its order of rows."""
    if name in WHOLE_MODEL_NAMES:
        yield WHOLE_MODEL_NAMES[name], tensor
        return
    layer, part = name.removeprefix("model.layers.").removesuffix(".weight").split(".", 1)
    if part == "shared_mlp.input_linear":
        gate, up = np.split(tensor, 2)
        yield f"blk.{layer}.ffn_gate", gate
        yield f"blk.{layer}.ffn_up", up
    elif part in HEAD_COUNTS:
        yield f"blk.{layer}.{LAYER_NAMES[part]}", _paired_for_rotation(tensor, config[HEAD_COUNTS[part]])
    else:
        yield f"blk.{layer}.{LAYER_NAMES[part]}", tensor


def _paired_for_rotation(tensor: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """As published, a row turns with its twin in the head's other half. In llama.cpp, with its neighbour."""
    halves = tensor.reshape(heads, 2, -1, tensor.shape[1])
    return halves.swapaxes(1, 2).reshape(tensor.shape)


def _add_tensor(writer: gguf.GGUFWriter, name: str, bits: NDArray[np.uint16]) -> None:
    if bits.ndim == 1:
        writer.add_tensor(name, widened(bits))
        return
    slices = (bits[row : row + ROWS_AT_ONCE] for row in range(0, len(bits), ROWS_AT_ONCE))
    quantized = [gguf.quantize(widened(rows), QUANTIZATION) for rows in slices]
    writer.add_tensor(name, np.concatenate(quantized), raw_dtype=QUANTIZATION)
