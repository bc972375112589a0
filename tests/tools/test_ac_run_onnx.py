"""ONNX's node tests for the operators that read further tensors, as ac-run gives them."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from ac_run import AcRunTest, Array

NODE_TESTS = Path(os.environ["AC_ONNX_NODE_TESTS"])
OPERATORS = "Cast QuantizeLinear DequantizeLinear Concat Pad Tile Expand Gather".split()
KNOWN_CASES = 41  # In ONNX 1.12. Later releases add more.
# The library has no strings, and the expected bfloat16 of these tests is truncated, not rounded.
LEFT_OUT = ("STRING", "FLOAT_to_BFLOAT16")


def load(path: Path) -> Array:
    tensor = onnx.load_tensor(str(path))
    if tensor.data_type == onnx.TensorProto.BFLOAT16:
        tensor.data_type = onnx.TensorProto.UINT16
    return np.asarray(numpy_helper.to_array(tensor))


def steps_of(node: Any, inputs: list[Array], expected: Array) -> str:
    given = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    numbers = inputs[1].tolist() if len(inputs) > 1 else []
    match node.op_type:
        case "Cast":
            return f"cast {expected.dtype}"
        case "Concat":
            return f"concat {','.join(f'x{i}' for i in range(len(inputs)))} axis={given['axis']}"
        case "Pad":
            rank, mode = inputs[0].ndim, given.get("mode", b"constant").decode()
            value = f"value={inputs[2].item()}" if len(inputs) > 2 else ""
            return f"pad before={numbers[:rank]} after={numbers[rank:]} mode={mode} {value}"
        case "Tile":
            return f"tile {numbers}"
        case "Expand":  # It stretches the shape to the tensor too.
            return f"broadcast {np.broadcast_shapes(inputs[0].shape, numbers)}"
        case "Gather":
            return f"gather x1 axis={given.get('axis', 0)}"
    step = "dequantize" if node.op_type == "DequantizeLinear" else f"quantize {expected.dtype}"
    return f"{step} scale=x1 zero=x2 axis={given.get('axis', 1)}"


class Onnx(AcRunTest):
    def check(self, node: Any, data: Path) -> None:
        first, *tables = [load(data / f"input_{i}.pb") for i in range(len(node.input))]
        expected = load(data / "output_0.pb")
        steps = steps_of(node, [first, *tables], expected)
        for backend in ("--threads=1", "--backend=portable"):
            actual = self.apply(first, steps, "--bf16=in", *self.given(*tables), backend)
            self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
            np.testing.assert_array_equal(actual, expected)

    def test_every_node_test_passes(self) -> None:
        cases = 0
        for model in sorted(NODE_TESTS.glob("*/model.onnx")):
            node, *others = onnx.load(str(model)).graph.node
            if others or any(word in model.parent.name for word in LEFT_OUT):
                continue
            if node.op_type in OPERATORS:
                cases += 1
                with self.subTest(model.parent.name):
                    self.check(node, model.parent / "test_data_set_0")
        self.assertGreaterEqual(cases, KNOWN_CASES)
