"""ONNX's node tests for conversions, placement, reductions and resize, as ac-run gives them."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from ac_run import AcRunTest, Array
from onnx_steps import OPERATORS, steps_of

NODE_TESTS = Path(os.environ["AC_ONNX_NODE_TESTS"])
KNOWN_CASES = 147  # In ONNX 1.12. Later releases add more.
# Parts of names, and why. Of the two tests with_argmax, the maxima are checked but not the indices.
LEFT_OUT = {
    "STRING": "the library has no strings",
    "FLOAT_to_BFLOAT16": "the expected values are truncated, not rounded",
    "cubic": "a resize is nearest or linear",
    "tf_crop_and_resize": "its grid follows from a region of interest, not from the sizes",
    "downsample_scales": "its grid follows from a scale of 0.6, which the sizes do not give",
}
# The others must be exact.
ROUNDED = ("ReduceSum", "ReduceSumSquare", "AveragePool", "Resize")


def load(path: Path) -> Array:
    tensor = onnx.load_tensor(str(path))
    if tensor.data_type == onnx.TensorProto.BFLOAT16:
        tensor.data_type = onnx.TensorProto.UINT16
    return np.asarray(numpy_helper.to_array(tensor))


class Onnx(AcRunTest):
    def check(self, node: Any, data: Path) -> None:
        first, *tables = [load(path) for path in sorted(data.glob("input_*.pb"))]
        expected = load(data / "output_0.pb")
        steps = steps_of(node, [first, *tables], expected)
        actual = self.apply(first, steps, "--bf16=in", *self.given(*tables))
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        if node.op_type in ROUNDED:
            np.testing.assert_allclose(actual, expected, 0, 1e-6 * np.abs(expected).max())
        else:
            np.testing.assert_array_equal(actual, expected)

    def test_every_node_test_passes(self) -> None:
        cases = 0
        for model in sorted(NODE_TESTS.glob("*/model.onnx")):
            *others, node = onnx.load(str(model)).graph.node
            is_alone = all(other.op_type == "Constant" for other in others)
            if not is_alone or any(word in model.parent.name for word in LEFT_OUT):
                continue
            if node.op_type in OPERATORS:
                cases += 1
                with self.subTest(model.parent.name):
                    self.check(node, model.parent / "test_data_set_0")
        self.assertGreaterEqual(cases, KNOWN_CASES)
