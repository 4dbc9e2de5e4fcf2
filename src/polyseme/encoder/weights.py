"""A pretrained BERT's or RoBERTa's weights, under the names and in the form of our graphs."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Weights = Iterable[tuple[str, NDArray[Any]]]

POSITIONS = 512
# Seven bits: without VNNI, x86 sums pairs of products in 16 bits, and eight would overflow.
_MATRIX_LEVELS = 64
_ALIGNMENT = 4096  # so that ONNX Runtime can map each array
# A layer's parts, and the checkpoint's tensors that each is stacked from.
_PARTS = {
    "qkv": [f"attention.self.{name}" for name in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "down_norm": ["output.LayerNorm"],
}


def pretrained(checkpoint: Path) -> Weights:
    """Each array of a safetensors file, one at a time."""
    with safe_open(checkpoint, "numpy") as file:
        stored = {name.removeprefix("roberta."): name for name in file.keys()}  # noqa: SIM118

        def read(*names: str) -> NDArray[Any]:
            return np.concatenate([file.get_tensor(stored[name]) for name in names])

        yield "words", read("embeddings.word_embeddings.weight")
        positions = read("embeddings.position_embeddings.weight")[-POSITIONS:]
        yield "positions", positions + read("embeddings.token_type_embeddings.weight")[0]
        for kind in "weight", "bias":
            yield f"norm.{kind}", read(f"embeddings.LayerNorm.{kind}")
            for layer in range(sum(name.endswith("query.bias") for name in stored)):
                for part, names in _PARTS.items():
                    sources = (f"encoder.layer.{layer}.{name}.{kind}" for name in names)
                    yield f"layers.{layer}.{part}.{kind}", read(*sources)


def adapted(weights: Weights, adapters: Mapping[str, NDArray[Any]]) -> Weights:
    """Each PART.weight plus PART.widen times PART.narrow, with its columns times PART.smoothing,
    where the adapters have those."""
    for name, array in weights:
        part = name.removesuffix(".weight")
        if f"{part}.widen" in adapters:
            # Float64 makes the result the same whatever order a BLAS sums in.
            widen, narrow = (adapters[f"{part}.{k}"].astype(float) for k in ("widen", "narrow"))
            array = (array + widen @ narrow).astype(np.float32)
        if f"{part}.smoothing" in adapters:
            array = array * adapters[f"{part}.smoothing"]
        yield name, array


def in_int8(weights: Weights) -> Weights:
    """Each matrix in int8, followed by NAME.scales."""
    for name, array in weights:
        if name == "words":
            rows, scales = quantise(array)
            yield from ((name, rows), (f"{name}.scales", scales[:, None]))
        elif array.ndim == 2 and name != "positions":
            rows, scales = quantise(array, _MATRIX_LEVELS)
            yield from ((name, rows.T), (f"{name}.scales", scales))
        else:
            yield name, array


def quantise(rows: NDArray[Any], levels: int = 127) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row as int8, and its scale."""
    scales = (np.abs(rows).max(axis=1) / levels).clip(1e-9).astype(np.float32)
    steps = rows / scales[:, None]
    return steps.round(out=steps).astype(np.int8), scales


def write_senses(vectors: NDArray[Any], folder: Path, levels: int = 127) -> None:
    steps, scales = quantise(vectors, levels)
    np.save(folder / "senses.npy", steps)
    np.save(folder / "scales.npy", scales)


def written(weights: Weights, path: Path) -> Iterator[tuple[str, NDArray[Any], int]]:
    """Write the arrays into one file, as ONNX's external data. Gives each with its offset."""
    with path.open("wb") as file:
        for name, array in weights:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            offset = file.tell()
            file.write(array.tobytes())
            yield name, array, offset
