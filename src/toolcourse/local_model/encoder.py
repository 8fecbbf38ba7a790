"""The embedding model's arithmetic, in NumPy: a ModernBERT encoder, which turns a text into one vector."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from toolcourse.local_model.tensors import published_tensors, widened

Array = NDArray[np.float32]
MOST_TOKENS = 512  # the rest of a text is not read, since attention's cost grows with the square of this
TOKEN_TABLE = "embeddings.tok_embeddings.weight"


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        tensors = dict(published_tensors(folder / "model.safetensors"))
        self._token_table = tensors.pop(TOKEN_TABLE)  # most of the model, so it stays in 16 bits
        self._weights = {name.removesuffix(".weight"): widened(each) for name, each in tensors.items()}

    def encode(self, text: str) -> Array:
        """The final state of the first token, which this model was trained to make stand for the text."""
        ids = list(self._tokenizer.encode(text).ids)
        states = self._normalized("embeddings.norm", widened(self._token_table[ids]))
        for layer in range(self._config["num_hidden_layers"]):
            states = states + self._attention(layer, states)
            states = states + self._feed_forward(layer, states)
        vector: Array = self._normalized("final_norm", states)[0]
        return vector

    def _attention(self, layer: int, states: Array) -> Array:
        config, tokens = self._config, len(states)
        if layer > 0:  # the first layer's input has just been normalized
            states = self._normalized(f"layers.{layer}.attn_norm", states)
        projected = self._projected(f"layers.{layer}.attn.Wqkv", states)
        by_head = projected.reshape(tokens, 3, config["num_attention_heads"], -1)
        queries, keys, values = by_head.transpose(1, 2, 0, 3)

        sees_all = layer % config["global_attn_every_n_layers"] == 0
        theta = config["global_rope_theta" if sees_all else "local_rope_theta"]
        scores = _rotated(queries, theta) @ _rotated(keys, theta).transpose(0, 2, 1) / keys.shape[-1] ** 0.5
        if not sees_all:
            distances = np.abs(np.subtract.outer(np.arange(tokens), np.arange(tokens)))
            scores[:, distances > config["local_attention"] // 2] = -np.inf
        mixed = (_softmax(scores) @ values).transpose(1, 0, 2).reshape(tokens, -1)
        return self._projected(f"layers.{layer}.attn.Wo", mixed)

    def _feed_forward(self, layer: int, states: Array) -> Array:
        states = self._normalized(f"layers.{layer}.mlp_norm", states)
        inputs, gates = np.split(self._projected(f"layers.{layer}.mlp.Wi", states), 2, axis=-1)
        sigmoid = (1 + np.tanh(inputs / 2)) / 2  # in this form it cannot overflow
        return self._projected(f"layers.{layer}.mlp.Wo", inputs * sigmoid * gates)

    def _projected(self, name: str, states: Array) -> Array:
        return states @ self._weights[name].T

    def _normalized(self, name: str, states: Array) -> Array:
        centred = states - states.mean(axis=-1, keepdims=True)
        spread = np.sqrt(centred.var(axis=-1, keepdims=True) + self._config["norm_eps"])
        scaled: Array = centred / spread * self._weights[name]
        return scaled


def _rotated(heads: Array, theta: float) -> Array:
    """Rotary position encoding: turn each pair of a token's numbers by an angle that grows with its place."""
    first, second = np.split(heads, 2, axis=-1)
    _, tokens, pairs = first.shape
    angles = np.outer(np.arange(tokens), theta ** (-np.arange(pairs) / pairs)).astype(np.float32)
    cos, sin = np.cos(angles), np.sin(angles)
    return np.concatenate([first * cos - second * sin, second * cos + first * sin], axis=-1)


def _softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = powers / powers.sum(axis=-1, keepdims=True)
    return shares
