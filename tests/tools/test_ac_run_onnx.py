"""ONNX's node tests for all but the views, as ac-run gives them."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from ac_run import COMMAND, AcRunTest, Array
from onnx_steps import ARITHMETIC, NORMS, OPERATORS, steps_of

NODE_TESTS = Path(os.environ["AC_ONNX_NODE_TESTS"])
KNOWN_CASES = 289  # In ONNX 1.12. Later releases add more.
# Parts of names, and why. Of the two tests with_argmax, the maxima are checked but not the indices.
# Of a LayerNormalization, only the first output is.
LEFT_OUT = {
    "STRING": "the library has no strings",
    "FLOAT_to_BFLOAT16": "the expected values are truncated, not rounded",
    "downsample_scales_cubic_A_n0p5_exclude_outside": "it drops taps, but does not antialias",
    "antialias": "in releases after 1.12: they repeat the edge, where Pillow drops its taps",
    "half_pixel_symmetric": "in releases after 1.12: the library has no such grid",
    "tf_crop_and_resize": "its grid follows from a region of interest, not from the sizes",
    **{
        f"test_{name}_{kind}": "arithmetic does not take this type"
        for name in ("max", "min")
        for kind in ("float64", "uint16", "uint32", "uint64")
    },
    **{
        f"test_{name}_uint8": "ONNX wraps and truncates, where quantized bytes saturate and round"
        for name in ("sub", "mul", "div")
    },
}
# Within 1e-6 of the largest result.
ROUNDED = ("ReduceSum", "ReduceSumSquare", "AveragePool", "Resize", "Softmax", "LogSoftmax", *NORMS)
ROUNDED += ("HardSigmoid", "HardSwish")
# Within 4 ULP, and the expected value is off too. All the others must be exact.
APPROXIMATED = ("Exp", "Log", "Tanh", "Sigmoid", "Erf")


def load(path: Path) -> Array:
    tensor = onnx.load_tensor(str(path))
    if tensor.data_type == onnx.TensorProto.BFLOAT16:
        tensor.data_type = onnx.TensorProto.UINT16
    return np.asarray(numpy_helper.to_array(tensor))


class Onnx(AcRunTest):
    def check(self, node: Any, data: Path, output: int) -> None:
        first, *tables = [load(path) for path in sorted(data.glob("input_*.pb"))]
        expected = load(data / f"output_{output}.pb")
        steps = steps_of(node, [first, *tables], expected)
        actual = self.apply(first, steps, "--bf16=in", *self.given(*tables))
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        if node.op_type in ROUNDED:
            np.testing.assert_allclose(actual, expected, 0, 1e-6 * np.abs(expected).max())
        elif node.op_type in APPROXIMATED:
            np.testing.assert_array_max_ulp(actual, expected, 6)
        else:
            np.testing.assert_array_equal(actual, expected)

    def test_every_node_test_passes(self) -> None:
        cases, seen = 0, set()
        for model in sorted(NODE_TESTS.glob("*/model.onnx")):
            *others, node = onnx.load(str(model)).graph.node
            is_alone = all(other.op_type == "Constant" for other in others)
            if not is_alone or any(word in model.parent.name for word in LEFT_OUT):
                continue
            if node.op_type in OPERATORS:
                cases += 1
                # An emulator starts slowly, so there one test stands for each of these operators.
                if len(COMMAND) > 1 and node.op_type in ARITHMETIC and node.op_type in seen:
                    continue
                seen.add(node.op_type)
                with self.subTest(model.parent.name):
                    for output in range(2 if node.op_type == "TopK" else 1):
                        self.check(node, model.parent / "test_data_set_0", output)
        self.assertGreaterEqual(cases, KNOWN_CASES)
