"""The provider gives ONNX Runtime's answers, also where those are not ONNX's or the library's."""

import re
from itertools import product
from random import Random

import numpy as np
from onnx import TensorProto, helper

from graphs import Graph, one_node, random_feeds
from random_models import FOREIGN, random_model
from sessions import TAKE_ALL, ProviderTest, Session

GRIDS = ["half_pixel", "pytorch_half_pixel", "half_pixel_symmetric", "asymmetric", "align_corners"]
ROUNDINGS = ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]


class Answers(ProviderTest):
    def test_a_backward_slice_to_the_largest_integer_runs_to_the_start(self) -> None:
        for end in 2**31 - 1, 2**63 - 1:
            model = one_node("Slice", ["n"], [5], [end], [0], [-1])
            feeds = {"x0": np.arange(8, dtype=np.float32)}
            session = self.compare(model, feeds)
            self.assertEqual(session.taken(), ["Slice"])
            self.assertEqual(session.run(feeds)[0].tolist(), [5, 4, 3, 2, 1, 0])

    def test_reductions_of_no_elements(self) -> None:
        for kind in "Sum", "Mean", "Max", "Min", "SumSquare":
            with self.subTest(kind):
                model = one_node(f"Reduce{kind}", ["n", 3], [0])
                self.assertTrue(self.compare(model, random_feeds(model, unknown=0)).taken())

    def test_the_min_and_the_max_of_no_integers_are_those_of_this_version(self) -> None:
        """They are 0 up to ONNX Runtime 1.26, and ONNX's in 1.30."""
        for kind in "ReduceMax", "ReduceMin":
            model = one_node(kind, ["n", 3], [0], dtype=np.int32)
            self.assert_logged(self.compare(model, random_feeds(model, 0)), "handed back")

    def test_an_argmax_of_an_empty_axis_fails_only_if_an_index_is_wanted(self) -> None:
        model = one_node("ArgMax", ["n", "m"], axis=0)
        session = self.compare(model, random_feeds(model, unknown=0))
        with self.assertRaisesRegex(Exception, "ArgMax"):
            session.run({"x0": np.ones([0, 3], np.float32)})

    def test_a_reduction_over_no_axes(self) -> None:
        for noop in 0, 1:
            model = one_node("ReduceMean", [2, 3], np.zeros(0, int), noop_with_empty_axes=noop)
            self.assertTrue(self.compare(model, tolerance=1e-6, optimise=False).taken())

    def test_a_concat_ignores_the_other_extents_of_an_empty_input(self) -> None:
        graph = Graph()
        model = graph.model(
            graph.node("Concat", graph.input(["a", "b"]), graph.input(["c", "d"]), axis=0)
        )
        for shapes in [(0, 0), (2, 3)], [(2, 3), (0, 5)], [(0, 3), (0, 5)]:
            with self.subTest(shapes):
                feeds = {f"x{i}": np.ones(shape, np.float32) for i, shape in enumerate(shapes)}
                self.assertTrue(self.compare(model, feeds).taken())

    def test_casts_between_all_types(self) -> None:
        types = [np.dtype(code) for code in "?bBhHiIqQefd"]
        floats = np.array([0, 1, 2.5, 3.5, 0.4, 100.9, 127])
        integers = np.array([0, 1, -1, 128, 256, -129, 2**31, -(2**40) - 3])
        for source, target in product(types, types):
            with self.subTest(source=source, target=target):
                x = (floats if source.kind == "f" else integers).astype(source)
                to = helper.np_dtype_to_tensor_dtype(target)
                model = one_node("Cast", x.shape, dtype=source, to=to)
                self.assertTrue(self.compare(model, {"x0": x}, optimise=False).taken())

    def test_nearest_resizes_pick_the_same_elements_or_fall_back(self) -> None:
        random, taken = Random(1), 0
        near_ties = [(4874, 4426), (2627, 4659), (4619, 3105), (3753, 4070)]
        small = [(random.randint(1, 40), random.randint(1, 60)) for _ in range(8)]
        for (extent, size), grid, rounding in product(
            [(14, 6), *near_ties, *small], GRIDS, ROUNDINGS
        ):
            with self.subTest(extent=extent, size=size, grid=grid, rounding=rounding):
                given = {"coordinate_transformation_mode": grid, "nearest_mode": rounding}
                model = one_node("Resize", [2, extent], "", "", [3, size], **given)
                taken += len(self.compare(model, optimise=False).taken())
        self.assertGreater(taken, 100)

    def test_a_mean_whose_window_reaches_past_the_padding(self) -> None:
        for opset, is_taken in (11, False), (19, True):
            given = {"kernel_shape": [2], "strides": [3], "ceil_mode": 1, "count_include_pad": 1}
            model = one_node("AveragePool", [1, 2, 7], opset=opset, **given)
            self.assertEqual(bool(self.compare(model, tolerance=1e-6).taken()), is_taken)

    def test_where_onnx_defines_no_answer_the_library_does(self) -> None:
        feeds = {"x0": np.array([[[300, np.nan, -5]]], np.float32)}
        for model, expected in [
            (one_node("ReduceMax", [1, 1, 3]), [np.nan]),
            (one_node("Relu", [1, 1, 3]), [300, np.nan, 0]),
            (one_node("Erf", [1, 1, 3]), [1, np.nan, -1]),
            (one_node("MaxPool", [1, 1, 3], kernel_shape=[2]), [np.nan, np.nan]),
            (one_node("ArgMin", [1, 1, 3], axis=2), [1]),
            (one_node("Cast", [1, 1, 3], to=TensorProto.UINT8), [255, 0, 0]),
            (one_node("QuantizeLinear", [1, 1, 3], 1.0, np.uint8(9)), [255, 9, 4]),
        ]:
            np.testing.assert_array_equal(
                Session(model, TAKE_ALL).run(feeds)[0].ravel(), np.array(expected)
            )

    def test_a_negative_axis_of_an_empty_tensor_is_reduced_as_onnx_says(self) -> None:
        model = one_node("ArgMax", ["n", 3], axis=-1)
        self.assertEqual(Session(model, TAKE_ALL).run(random_feeds(model, 0))[0].shape, (0, 1))

    def test_an_empty_tensor_is_reduced_over_no_axes_as_onnx_says(self) -> None:
        model = one_node("ReduceSum", ["n", 3], noop_with_empty_axes=1)
        self.assertEqual(Session(model, TAKE_ALL).run(random_feeds(model, 0))[0].shape, (0, 3))

    def test_infinities_stay_infinite(self) -> None:
        feeds = {"x0": np.full([1, 1, 2, 2], -np.inf, np.float32)}
        for model in [
            one_node("GlobalMaxPool", [1, 1, 2, 2]),
            one_node("Resize", [1, 1, 2, 2], "", [1.0, 1.0, 2.0, 2.0], mode="linear"),
        ]:
            np.testing.assert_array_equal(Session(model, TAKE_ALL).run(feeds)[0], -np.inf)

    def test_a_layer_norm_keeps_its_digits_beside_a_large_mean(self) -> None:
        model = one_node("LayerNormalization", [1, 4], np.ones(4, np.float32))
        (result,) = Session(model, TAKE_ALL).run(
            {"x0": np.float32(80000) + np.eye(1, 4, dtype="f")}
        )
        np.testing.assert_allclose(result, [[1.732, -0.5773, -0.5773, -0.5773]], atol=1e-4)

    def test_a_clip_with_no_bound_ends_at_the_largest_float(self) -> None:
        feeds = {"x0": np.array([-np.inf, 1, np.inf], np.float32)}
        for model in one_node("Clip", [3], 0.0), one_node("Clip", [3], max=0.0, opset=10):
            self.assertTrue(self.compare(model, feeds).taken())

    def test_before_opset_13_a_softmax_takes_all_later_axes(self) -> None:
        model = one_node("Softmax", [2, 3, 4], opset=11)
        self.assertTrue(self.compare(model, tolerance=1e-6).taken())

    def test_random_models(self) -> None:
        kinds = set()
        for seed in range(400):
            with self.subTest(seed=seed):
                model = random_model(seed, elements=200, most_nodes=12)
                session = self.compare(model, tolerance=2e-5, optimise=False)
                left = re.findall(
                    r"\] (?:left|handed back) (\w+) .*?: (.*)", "\n".join(session.log)
                )
                ours = [why for kind, why in left if kind not in FOREIGN]
                self.assertEqual([why for why in ours if not why.startswith("ONNX Runtime")], [])
                kinds.update(session.taken())
        self.assertEqual(kinds & set(FOREIGN), set())
        self.assertGreater(len(kinds), 55)
