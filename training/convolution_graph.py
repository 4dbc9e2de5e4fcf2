"""Writing the `fast` model's encoder as a graph that reads many passages end to end.

Its int8 scales are fixed, so a passage's vectors do not depend on the others in a call.
"""

from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto
from torch import nn

from polyseme.encoder.encoder import JOINS_PASSAGES
from training.convolution import DILATIONS, WIDTH, Convolutions
from training.graph import Graph

_OPENING_PIECE = 101  # [CLS]
_ZERO = np.array(128, np.uint8)


@torch.no_grad()
def write_convolutions(encoder: Convolutions, path: Path) -> None:
    weights = {"words": encoder.words(torch.arange(len(encoder.own)))}
    for name, tensor in encoder.state_dict().items():
        if name.startswith("gates"):
            halves = (name.replace("gates", half) for half in ("values", "openings"))
            weights |= zip(halves, tensor.chunk(2), strict=True)
        elif name.startswith(("norms", "topic")):
            weights[name] = tensor
    graph = Graph(((name, t.numpy()) for name, t in weights.items()), path, encoder.norms[0].eps)
    add, steps = graph.add, _steps(encoder)

    def linear(quantised: str, layer: nn.Module, part: str) -> str:
        scales = steps[layer], f"{part}.weight.scales"
        inputs = quantised, f"{part}.weight", *scales, _ZERO, "", f"{part}.bias"
        return add("MatMulIntegerToFloat", *inputs)

    neighbours = _neighbours(graph)
    x = words = add("Reshape", graph.words(), np.array([1, -1, WIDTH]))
    layers = []
    for number, (gate, dilation) in enumerate(zip(encoder.gates, DILATIONS, strict=True)):
        rows = add("QuantizeLinear", x, steps[gate], _ZERO)
        rows = add("Concat", rows, np.full((1, 1, WIDTH), _ZERO), axis=1)
        around = add("Gather", rows, neighbours[dilation], axis=1)
        around = add("Reshape", around, np.array([1, -1, 3 * WIDTH]))
        value, opening = (linear(around, gate, f"{h}.{number}") for h in ("values", "openings"))
        x = graph.norm(add("Add", x, add("Mul", value, add("Relu", opening))), f"norms.{number}")
        layers.append(x)
    both = (add("QuantizeLinear", part, steps[encoder.topic], _ZERO) for part in (words, x))
    topic = linear(add("Concat", *both, axis=2), encoder.topic, "topic")
    graph.write([layers[0], x, topic], WIDTH, {JOINS_PASSAGES: "yes"})


def _steps(encoder: Convolutions) -> dict[nn.Module, np.ndarray]:
    """For each linear layer, a step that spans all it is given while the vocabulary is read."""
    steps = {}

    def note(layer: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        steps[layer] = np.array(inputs[0].abs().max().item() / 127, np.float32)

    hooks = [layer.register_forward_pre_hook(note) for layer in (*encoder.gates, encoder.topic)]
    encoder(torch.arange(len(encoder.own))[None])
    for hook in hooks:
        hook.remove()
    return steps


def _neighbours(graph: Graph) -> dict[int, str]:
    """For each dilation, the [piece, 3] rows that each piece reads. Beyond its own passage that
    is the last row, which is a row of zeros."""
    add = graph.add
    ids = add("Reshape", "ids", np.array([-1, 1]))
    opens = add("Cast", add("Equal", ids, np.array(_OPENING_PIECE)), to=TensorProto.INT64)
    passages = add("CumSum", opens, np.array(0))
    padded = add("Pad", add("Reshape", passages, np.array([-1])), np.array([0, max(DILATIONS)]))
    places = add(
        "Unsqueeze", add("Range", np.array(0), add("Size", ids), np.array(1)), np.array([1])
    )
    neighbours = {}
    for dilation in sorted(set(DILATIONS)):
        rows = add(
            "Concat", *(add("Add", places, np.array(d)) for d in (-dilation, 0, dilation)), axis=1
        )
        is_own = add("Equal", add("Gather", padded, rows), passages)
        neighbours[dilation] = add("Where", is_own, rows, np.array(-1))
    return neighbours
