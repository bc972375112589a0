"""Makes small ONNX models, and inputs for any model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]
Feeds = dict[str, Array]
Model = Any
Shape = Sequence[int | str]  # A name stands for an extent that only a run knows.


class Graph:
    """Tensors are known by their names: `g.model(g.node("Relu", g.input([2, 3])))`."""

    def __init__(self, opset: int = 21) -> None:
        self.opset = opset
        self.inputs: list[Any] = []
        self.constants: list[Any] = []
        self.nodes: list[Any] = []

    def input(self, shape: Shape | None, dtype: Any = np.float32) -> str:
        name = f"x{len(self.inputs)}"
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self.inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def operand(self, value: Any) -> str:
        """Anything but a name becomes a constant. Python's floats are taken as f32."""
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        if array.dtype == np.float64 and not isinstance(value, np.ndarray | np.generic):
            array = array.astype(np.float32)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node_outputs(self, count: int, kind: str, *inputs: Any, **attributes: Any) -> list[str]:
        name = f"n{len(self.nodes)}"
        outputs = [f"{name}_{i}" for i in range(count)]
        operands = [self.operand(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, operands, outputs, name, **attributes))
        return outputs

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.node_outputs(1, kind, *inputs, **attributes)[0]

    def model(self, *outputs: str) -> Model:
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes, "test", self.inputs, results, self.constants)
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def one_node(
    kind: str, shape: Shape | None, *rest: Any, dtype: Any = np.float32, **attributes: Any
) -> Model:
    graph = Graph(attributes.pop("opset", 21))
    return graph.model(graph.node(kind, graph.input(shape, dtype), *rest, **attributes))


def random_feeds(model: Model, unknown: int = 2) -> Feeds:
    """Floats are normal, and integers lie in 0 to 99. Each unknown extent is `unknown`."""
    random = np.random.default_rng(1)
    constants = {tensor.name for tensor in model.graph.initializer}
    feeds = {}
    for each in (each for each in model.graph.input if each.name not in constants):
        tensor = each.type.tensor_type
        shape = [d.dim_value if d.HasField("dim_value") else unknown for d in tensor.shape.dim]
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        values = random.normal(size=shape) if dtype.kind == "f" else random.integers(0, 100, shape)
        feeds[each.name] = np.asarray(values).astype(dtype)
    return feeds
