"""Writing the parts of a model's folder."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from polyseme.encoder.encoder import JOINS_PASSAGES
from polyseme.encoder.weights import pretrained
from polyseme.methods.neural import features
from training.bert import Bert
from training.bert_graph import write_bert
from training.scorer import Head

_REACH = 8  # of the head's standardised input


def write_minilm(bert: Bert, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays = dict(pretrained(bert.folder / "model.safetensors")) | dict(bert.learned())
    write_bert(bert, arrays.items(), folder / "encoder.onnx")
    shutil.copyfile(bert.folder / "tokenizer.json", folder / "tokenizer.json")


@torch.no_grad()
def write_head(head: Head, path: Path) -> None:
    """The head of the encoder in the same folder."""
    example = {
        "contexts": torch.zeros(2, *head.mean.shape),
        "shapes": torch.zeros(2, dtype=torch.int64),
        "owners": torch.zeros(3, dtype=torch.int64),
        "facts": torch.zeros(3, features.FACT_COLUMNS),
        "vectors": torch.zeros(3, head.query.out_features),
    }
    axes = {name: {0: "targets"} for name in ("contexts", "shapes", "others", "queries")}
    axes |= {name: {0: "candidates"} for name in ("owners", "facts", "vectors", "senses")}
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch, "head.onnx")
        torch.onnx.export(
            head.eval(),
            tuple(example.values()),
            exact,
            input_names=list(example),
            output_names=["senses", "others", "queries"],
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
        # Only the first layer is large enough to gain from int8.
        quantize_dynamic(
            exact,
            path,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            nodes_to_quantize=["/read/Gemm_MatMul"],
        )
    encoder = onnx.load(path.with_name("encoder.onnx"), load_external_data=False)
    if any(entry.key == JOINS_PASSAGES for entry in encoder.metadata_props):
        _fix_scale(path)


def _fix_scale(path: Path) -> None:
    """Give the int8 input one scale for good, so that a target's scores do not depend on the
    others in a call."""
    model = onnx.load(path)
    (node,) = (node for node in model.graph.node if node.op_type == "DynamicQuantizeLinear")
    quantised, scale, zero = node.output
    node.CopyFrom(helper.make_node("QuantizeLinear", [*node.input, scale, zero], [quantised]))
    fixed = {scale: np.array(_REACH / 127, np.float32), zero: np.array(128, np.uint8)}
    model.graph.initializer.extend(map(numpy_helper.from_array, fixed.values(), fixed))
    onnx.save(model, path)
