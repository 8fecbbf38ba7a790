"""The conversion, on a made-up model that is small enough to read."""

import json

import gguf
import numpy as np
import pytest

from toolcourse.local_model.convert import convert

SIZES = ["max_position_embeddings", "num_hidden_layers", "hidden_size", "shared_intermediate_size"]
SCALES = ["attention_multiplier", "embedding_multiplier", "residual_multiplier", "logits_scaling"]
CONFIG = {
    **dict.fromkeys([*SIZES, "bos_token_id", "eos_token_id", "pad_token_id"], 1),
    **dict.fromkeys([*SCALES, "rms_norm_eps", "rope_theta"], 0.5),
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "vocab_size": 2,
}
TOKENIZER = {
    "model": {"vocab": {"a": 0}, "merges": [["a", "a"]]},
    "added_tokens": [{"id": 1, "content": "<end>", "special": True}],
}
PARTS = ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "shared_mlp.input_linear"]


@pytest.fixture(scope="module")
def converted(tmp_path_factory, make):
    """Every published tensor has eight rows, each filled with its own number."""
    rows = np.repeat(np.arange(8, dtype="<f4"), 32)
    data = (rows.view("<u4") >> 16).astype("<u2").tobytes()
    entry = {"dtype": "BF16", "shape": [8, 32], "data_offsets": [0, len(data)]}
    header = json.dumps({f"model.layers.0.{part}.weight": entry for part in PARTS}).encode()
    files = {
        "config.json": json.dumps(CONFIG),
        "tokenizer.json": json.dumps(TOKENIZER),
        "chat_template.jinja": "{{ messages }}",
        "model.safetensors": len(header).to_bytes(8, "little") + header + data,
    }
    folder = make.folder(tmp_path_factory.mktemp("published"), files)
    convert(folder, folder / "model.gguf")
    return {tensor.name: tensor for tensor in gguf.GGUFReader(folder / "model.gguf").tensors}


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("attn_q", [0, 2, 1, 3, 4, 6, 5, 7]),
        ("attn_k", [0, 4, 1, 5, 2, 6, 3, 7]),
        ("attn_v", [0, 1, 2, 3, 4, 5, 6, 7]),
        ("ffn_gate", [0, 1, 2, 3]),
        ("ffn_up", [4, 5, 6, 7]),
    ],
)
def test_rows_keep_their_values_and_take_llama_cpps_order(converted, name, rows):
    tensor = converted[f"blk.0.{name}.weight"]
    assert gguf.dequantize(tensor.data, tensor.tensor_type)[:, 0] == pytest.approx(rows, abs=0.01)
