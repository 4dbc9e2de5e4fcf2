"""Writing a BERT or RoBERTa encoder as a graph."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from polyseme.encoder.weights import Weights
from training.bert import Bert
from training.graph import Graph


def write_bert(
    bert: Bert,
    weights: Weights,
    path: Path,
    apart: str | None = None,
    smoothing: Mapping[str, np.ndarray] | None = None,
) -> None:
    """`smoothing` is what the weights' columns were multiplied by, for the graph to divide their
    inputs by."""
    graph = Graph(weights, path, bert.norm.epsilon, apart)
    add, heads, width = graph.add, bert.layers[0].heads, bert.words.shape[1]

    def linear(x: str, part: str) -> str:
        if not smoothing or part.endswith("mix"):
            return graph.linear(x, part)
        if not part.endswith("down"):
            shrunk = add("Mul", x, 1 / smoothing[f"{part}.smoothing"].astype(np.float32))
            return graph.linear(shrunk, part)
        # A few pieces, such as full stops, have huge values here, so each gets its own scale.
        peaks = add("Max", add("ReduceMax", x, np.array([-1])), np.float32([0.2]))
        shrunk = add("Mul", x, add("Reciprocal", peaks))
        y = add("DynamicQuantizeMatMul", shrunk, f"{part}.weight", f"{part}.weight.scales")
        return add("Add", add("Mul", y, peaks), f"{part}.bias")

    def attention(x: str, layer: str) -> str:
        size = width // heads
        qkv = add("Reshape", linear(x, f"{layer}.qkv"), np.array([0, 0, -1, size]))
        qkv = add("Transpose", qkv, perm=[0, 2, 1, 3])
        query, key, value = add("Split", qkv, outputs=3, axis=1, num_outputs=3)
        scores = add("FusedMatMul", query, key, transB=1, alpha=size**-0.5)
        mixed = add("Transpose", add("MatMul", add("Softmax", scores), value), perm=[0, 2, 1, 3])
        return add("Reshape", mixed, np.array([0, 0, width]))

    x = graph.words()
    x = add("Add", x, add("Slice", "positions", np.array([0]), add("Shape", "ids", start=1)))
    x = graph.norm(x, "norm")
    kept = []
    for number in range(len(bert.layers)):
        layer = f"layers.{number}"
        mixed = linear(attention(x, layer), f"{layer}.mix")
        x = graph.norm(add("Add", mixed, x), f"{layer}.mix_norm")
        hidden = linear(add("FastGelu", linear(x, f"{layer}.up")), f"{layer}.down")
        x = graph.norm(add("Add", hidden, x), f"{layer}.down_norm")
        if number in bert.kept:
            kept.append(x)
    graph.write(kept, width)
