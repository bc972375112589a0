"""ONNX's own node tests for the provider's operators, with their parameters made constant."""

import re
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from graphs import Array, Feeds, Model
from sessions import OPERATORS, TAKE_ALL, ProviderTest, Session, assert_same, logged

NODE_TESTS = Path(onnx.__file__).parent / "backend/test/data/node"
KNOWN_CASES = 249  # In ONNX 1.22.

# Patterns in the names of the tests that must fall back, and a part of the reason that is logged.
DECLINED = {
    "FLOAT8|INT4|INT2|e4m3|e5m2|int4|int2": "lacks the type",
    "blocked": "no scales by blocks",
    "maxpool_with_argmax": "no indices",
    "reduce_m.._bool": "type bool is unsupported",
    "test_(add|sub|mul|div|max|min|equal|less|greater)_(equal_)?(u?int(8|16)|uint|float64)": "saturates|but not",
    "string": "lacks the type",
    "test_mod": "only for shapes",
    "pow(?!_bcast_scalar)": "exponent",
    "clip.*int8(?!.*expanded)": "constant float|saturates",
    "l1normalization": "only the L2 norm",
    "cubic": "lacks the mode cubic",
    "tf_crop_and_resize": "lacks the coordinate_transformation_mode",
    "antialias": "no antialiasing",
    "not_larger|not_smaller": "keeps the aspect ratio",
    "downsample_scales|scales_linear_half_pixel_symmetric": "is not the ratio of its sizes",
}
# ONNX Runtime lacks the first kernels altogether. The last are no tensors: see test_fallback.py.
LEFT_OUT = "(?i)float4|e8m0|m.._u?int16|pow_types.*uint|identity_opt|identity_sequence"
# The others must be exact.
ROUNDED = "reduce_(sum|mean)|averagepool|resize.*(linear|cubic)|norm|softmax|gelu|swish|sigmoid|exp|log|tanh|erf|pow"
EXPANDED = "^test_(gelu|swish|hardswish|(log)?softmax|(layer|rms)_normalization).*expanded"
FOUR_DIGITS = "averagepool_2d_ceil_last_window_starts_on_pad"  # So its expected values are given.


def load(path: Path) -> Array:
    return np.asarray(numpy_helper.to_array(onnx.load_tensor(str(path))))


def load_all(data: Path, kind: str) -> list[Array]:
    return [load(path) for path in sorted(data.glob(f"{kind}_*.pb"))]


def with_constant_parameters(model: Model, data: Path) -> Feeds:
    """Edits the model, and returns the inputs that are left."""
    node = model.graph.node[-1]
    operands = node.input[: 1 if "Linear" in node.op_type else OPERATORS[node.op_type]]
    if node.op_type == "LayerNormalization":  # The statistics are for training.
        del node.output[1:], model.graph.output[1:]
    feeds = {}
    for index, each in enumerate(list(model.graph.input)):
        tensor = onnx.load_tensor(str(data / f"input_{index}.pb"))
        if each.name in operands:
            feeds[each.name] = numpy_helper.to_array(tensor)
        else:
            tensor.name = each.name
            model.graph.initializer.append(tensor)
            model.graph.input.remove(each)
    return feeds


def run(session: Session, feeds: Feeds, like: list[Array]) -> list[Array]:
    """ONNX Runtime takes and gives bf16, which NumPy lacks, only through buffers of its bits."""
    if all(each.dtype.name != "bfloat16" for each in [*feeds.values(), *like]):
        return session.run(feeds)
    outputs = [np.zeros_like(each) for each in like]
    binding = session.inner.io_binding()
    names = [*feeds, *(each.name for each in session.inner.get_outputs())]
    for name, array in zip(names, [*feeds.values(), *outputs]):
        bind = binding.bind_input if name in feeds else binding.bind_output
        element = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        bind(name, "cpu", 0, element, array.shape, array.ctypes.data)
    with logged(session.log):
        session.inner.run_with_iobinding(binding)
    return outputs


class NodeTests(ProviderTest):
    def check(self, name: str, model: Model, data: Path) -> bool:
        """Returns whether the provider took the node."""
        feeds = with_constant_parameters(model, data)
        session = Session(model, TAKE_ALL, optimise=False)
        for pattern, reason in DECLINED.items():
            if re.search(pattern, name):
                self.assertEqual(session.taken(), [])
                self.assertRegex("".join(session.log), reason)
                return False

        self.assertEqual(session.taken(), [model.graph.node[-1].op_type], session.log)
        expected = load_all(data, "output")[: len(model.graph.output)]
        tolerance = 1e-3 if FOUR_DIGITS in name else 1e-6 if re.search(ROUNDED, name) else 0
        assert_same(run(session, feeds, expected), expected, tolerance)
        return True

    def test_each_passes_on_the_provider_or_falls_back_for_a_known_reason(self) -> None:
        taken = []
        for path in sorted(NODE_TESTS.glob("*/model.onnx")):
            name, model = path.parent.name, onnx.load(str(path))
            *others, node = model.graph.node
            is_alone = all(other.op_type == "Constant" for other in others)
            if is_alone and node.op_type in OPERATORS and not re.search(LEFT_OUT, name):
                with self.subTest(name):
                    if self.check(name, model, path.parent / "test_data_set_0"):
                        taken.append(node.op_type)
        self.assertEqual(set(taken), set(OPERATORS) - {"Mod"})
        self.assertGreaterEqual(len(taken), KNOWN_CASES)
        print(f"{len(taken)} node tests of {len(OPERATORS)} operators ran on the provider")

    def test_functions_that_are_expanded_into_their_pieces(self) -> None:
        paths = [path for path in sorted(NODE_TESTS.iterdir()) if re.search(EXPANDED, path.name)]
        self.assertGreater(len(paths), 80)
        for path in paths:
            with self.subTest(path.name):
                model, data = onnx.load(str(path / "model.onnx")), path / "test_data_set_0"
                feeds = dict(
                    zip((each.name for each in model.graph.input), load_all(data, "input"))
                )
                session = Session(model, TAKE_ALL)
                self.assertTrue(session.taken())
                assert_same(session.run(feeds), load_all(data, "output"), 2e-5)
