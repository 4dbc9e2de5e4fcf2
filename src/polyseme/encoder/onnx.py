"""Opening an ONNX graph so that its answers are repeatable."""

import os
from collections.abc import Sequence
from pathlib import Path

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

from polyseme.errors import ModelError

# TensorRT and Core ML are left out: they compile anew for each input length.
_ACCELERATORS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")


def damaged(path: Path, cause: object) -> ModelError:
    """The error for a model file that cannot be used."""
    reason = " ".join(str(cause).split())[-160:]
    return ModelError(
        f"{path}: the model file is missing or damaged ({reason}); "
        "reinstall polyseme, or copy the model's folder again"
    )


def open_graph(
    path: Path, accelerators: Sequence[str] = _ACCELERATORS
) -> onnxruntime.InferenceSession:
    """Load a graph, on a GPU where there is one. Each call to it runs on the caller's thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each input length
    options.log_severity_level = 4
    offered = onnxruntime.get_available_providers()
    providers = [name for name in accelerators if name in offered] + ["CPUExecutionProvider"]
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=providers)
    except Exception as error:  # ONNX Runtime's errors share no narrower base class
        raise damaged(path, error) from error
