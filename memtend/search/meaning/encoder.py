"""Turns tokens into vectors with a sentence model of the BERT family, on numpy alone."""

import json
import mmap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float32]

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Encoder:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if config["model_type"] not in ("bert", "xlm-roberta") or config["hidden_act"] != "gelu":
            raise ValueError("it is neither BERT nor XLM-RoBERTa")
        pooling = json.loads((folder / "1_Pooling/config.json").read_bytes())
        self._takes_first_token = bool(pooling.get("pooling_mode_cls_token"))
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._weights = _mapped(folder / "model.safetensors")
        self._words = self._weights.pop("embeddings.word_embeddings.weight")
        self._weights = {name: _widened(weight) for name, weight in self._weights.items()}

    def vectors_of(self, texts: Sequence[Sequence[int]]) -> Array:
        """Return a vector of length 1 for each list of tokens. They are laid end to end, with no padding."""
        weights, lengths = self._weights, [len(tokens) for tokens in texts]
        starts = np.cumsum([0, *lengths[:-1]])
        positions = np.concatenate([np.arange(length) for length in lengths]) + self._first_position
        states = _widened(self._words[np.concatenate(texts)])
        states += weights["embeddings.position_embeddings.weight"][positions]
        states += weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalized("embeddings", states)
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attended(f"{layer}.attention.self", states, lengths)
            if self._takes_first_token and number == self._layers - 1:
                states, attended = states[starts], attended[starts]
            states += self._linear(f"{layer}.attention.output.dense", attended)
            states = self._normalized(f"{layer}.attention.output", states)
            inner = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states += self._linear(f"{layer}.output.dense", inner)
            states = self._normalized(f"{layer}.output", states)
        pooled = states if self._takes_first_token else np.add.reduceat(states, starts)
        vectors: Array = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return vectors

    def _attended(self, name: str, states: Array, lengths: Sequence[int]) -> Array:
        queries, keys, values = (
            self._linear(f"{name}.{part}", states).reshape(len(states), self._heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        queries *= queries.shape[2] ** -0.5
        attended, end = np.empty_like(states), 0
        for length in lengths:
            own = slice(end, end := end + length)
            shares = queries[:, own] @ keys[:, own].swapaxes(1, 2)
            shares -= shares.max(axis=2, keepdims=True)
            np.exp(shares, out=shares)
            mixed = shares @ values[:, own] / shares.sum(axis=2, keepdims=True)
            attended[own] = mixed.swapaxes(0, 1).reshape(length, -1)
        return attended

    def _linear(self, name: str, states: Array) -> Array:
        result: Array = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalized(self, name: str, states: Array) -> Array:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(axis=1, keepdims=True) + self._epsilon)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(values: Array) -> Array:
    """Approximate GELU by a logistic curve, since numpy has no error function."""
    curve = np.square(values)
    curve *= -0.0713548
    curve -= 1.5957691
    curve *= values
    with np.errstate(over="ignore"):
        np.exp(curve, out=curve)
    curve += 1
    values /= curve
    return values


def _mapped(file: Path) -> dict[str, NDArray[Any]]:
    """Return the weights in a safetensors file, unread. bfloat16, which numpy lacks, comes as integers."""
    with file.open("rb") as opened:
        content = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    start = 8 + int.from_bytes(content[:8], "little")
    return {
        name: np.ndarray(entry["shape"], _TYPES[entry["dtype"]], content, start + entry["data_offsets"][0])
        for name, entry in json.loads(content[8:start]).items()
        if entry.get("dtype") in _TYPES
    }


def _widened(weight: NDArray[Any]) -> Array:
    if weight.dtype == np.uint16:
        return np.left_shift(weight, 16, dtype=np.uint32).view(np.float32)
    return np.require(weight, np.float32, "A")
