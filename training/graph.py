"""Building an encoder's int8 graph for ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data

from polyseme.encoder.weights import Weights, in_int8, written

# The fused attention and SkipLayerNormalization operators are slower than plain ones on a CPU.
_FUSED = {"DynamicQuantizeMatMul", "MatMulIntegerToFloat", "FusedMatMul", "FastGelu"}


class Graph:
    """[passages, pieces] ids to [passages * pieces, kept layer, width] states. `apart` names a
    file beside the graph, to hold the weights instead of it."""

    def __init__(
        self, weights: Weights, path: Path, epsilon: float, apart: str | None = None
    ) -> None:
        self.path, self.epsilon = path, epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []
        if apart is None:
            self.weights += (numpy_helper.from_array(a, name) for name, a in in_int8(weights))
            return
        for name, array, offset in written(in_int8(weights), path.with_name(apart)):
            tensor = numpy_helper.from_array(array, name)
            set_external_data(tensor, apart, offset, array.nbytes)
            tensor.ClearField("raw_data")
            self.weights.append(tensor)

    def add(self, op: str, *inputs: str | np.ndarray, outputs=1, **attributes):
        names = [f"{op}{len(self.nodes)}_{number}" for number in range(outputs)]
        domain = "com.microsoft" if op in _FUSED else ""
        node = helper.make_node(op, map(self._name, inputs), names, domain=domain, **attributes)
        self.nodes.append(node)
        return names[0] if outputs == 1 else names

    def words(self) -> str:
        x = self.add("Cast", self.add("Gather", "words", "ids"), to=TensorProto.FLOAT)
        return self.add("Mul", x, self.add("Gather", "words.scales", "ids"))

    def linear(self, x: str, part: str) -> str:
        weights = f"{part}.weight", f"{part}.weight.scales", "", f"{part}.bias"
        return self.add("DynamicQuantizeMatMul", x, *weights)

    def norm(self, x: str, part: str) -> str:
        weights = f"{part}.weight", f"{part}.bias"
        return self.add("LayerNormalization", x, *weights, epsilon=self.epsilon)

    def write(self, kept: list[str], width: int, metadata: dict[str, str] | None = None) -> None:
        shape = [len(kept), width]
        states = self.add("Reshape", self.add("Concat", *kept, axis=2), np.array([-1, *shape]))
        proto = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["passages", "pieces"])],
            [helper.make_tensor_value_info(states, TensorProto.FLOAT, ["all_pieces", *shape])],
            self.weights,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(proto, opset_imports=opsets, ir_version=9)
        helper.set_model_props(model, metadata or {})
        self.path.write_bytes(model.SerializeToString())

    def _name(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        self.weights.append(numpy_helper.from_array(value, f"constant{len(self.weights)}"))
        return self.weights[-1].name
