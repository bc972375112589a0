"""ONNX's node tests for the conversions, whose scales and zero points are further inputs."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from ac_run import AcRunTest, Array

NODE_TESTS = Path(os.environ["AC_ONNX_NODE_TESTS"])
KNOWN_CASES = 18  # In ONNX 1.12. Later releases add more.
# The library has no strings, and the expected bfloat16 of these tests is truncated, not rounded.
LEFT_OUT = ("STRING", "FLOAT_to_BFLOAT16")


def load(path: Path) -> Array:
    tensor = onnx.load_tensor(str(path))
    if tensor.data_type == onnx.TensorProto.BFLOAT16:
        tensor.data_type = onnx.TensorProto.UINT16
    return np.asarray(numpy_helper.to_array(tensor))


def steps_of(node: Any, expected: Array) -> str:
    if node.op_type == "Cast":
        return f"cast {expected.dtype}"
    axis = next((each.i for each in node.attribute if each.name == "axis"), 1)
    step = "dequantize" if node.op_type == "DequantizeLinear" else f"quantize {expected.dtype}"
    return f"{step} scale=x1 zero=x2 axis={axis}"


class Onnx(AcRunTest):
    def check(self, node: Any, data: Path) -> None:
        first, *tables = [load(data / f"input_{i}.pb") for i in range(len(node.input))]
        expected = load(data / "output_0.pb")
        flags = ["--bf16=in"]
        for index, table in enumerate(tables):
            np.save(self.folder / f"{index}.npy", table)
            flags.append(f"--input={self.folder}/{index}.npy")
        for backend in ("--threads=1", "--backend=portable"):
            actual = self.apply(first, steps_of(node, expected), *flags, backend)
            self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
            np.testing.assert_array_equal(actual, expected)

    def test_every_node_test_of_a_conversion_passes(self) -> None:
        cases = 0
        for model in sorted(NODE_TESTS.glob("*/model.onnx")):
            node, *others = onnx.load(str(model)).graph.node
            if others or any(word in model.parent.name for word in LEFT_OUT):
                continue
            if node.op_type in ("Cast", "QuantizeLinear", "DequantizeLinear"):
                cases += 1
                with self.subTest(model.parent.name):
                    self.check(node, model.parent / "test_data_set_0")
        self.assertGreaterEqual(cases, KNOWN_CASES)
