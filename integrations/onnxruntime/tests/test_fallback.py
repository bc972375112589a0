"""What the provider cannot do stays with ONNX Runtime, and the model still runs."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper

from graphs import Feeds, Graph, Model, one_node, random_feeds
from sessions import TAKE_ALL, ProviderTest, Session


class Fallback(ProviderTest):
    def assert_left(self, model: Model, reason: str, feeds: Feeds | None = None) -> None:
        session = self.compare(model, feeds, optimise=False)
        self.assertEqual(session.taken(), [])
        self.assert_logged(session, reason)

    def test_another_operator(self) -> None:
        self.assert_left(one_node("Sin", [4]), 'left Sin "n0": the library lacks this operator')

    def test_an_older_opset(self) -> None:
        model = one_node("Resize", [1, 1, 2, 2], [1.0, 1.0, 2.0, 2.0], opset=10)
        self.assert_left(model, "it is of opset 10, not of 11 to")

    def test_strings(self) -> None:
        model = one_node("Transpose", [1, 2], dtype=object)
        self.assert_left(model, 'lacks the type of "x0"', {"x0": np.array([["a", "b"]], object)})

    def test_a_sequence(self) -> None:
        graph = Graph()
        sequence = graph.node("Identity", graph.node("SequenceConstruct", graph.input([3])))
        self.assert_left(graph.model(graph.node("SequenceAt", sequence, 0)), "lacks the type")

    def test_a_type_that_one_operator_lacks(self) -> None:
        self.assert_left(one_node("ReduceSum", [3], dtype=np.int32), "a sum of integers")
        model = one_node("Resize", [2, 2], "", "", [4, 4], mode="linear", dtype=np.uint8)
        self.assert_left(model, "it blends u8")
        self.assert_left(one_node("Add", [3], np.uint8(200), dtype=np.uint8), "u8 saturates")
        self.assert_left(one_node("Exp", [3], dtype=np.float64), "f64")

    def test_rank_9(self) -> None:
        self.assert_left(one_node("Transpose", [2] * 9), '"x0" has rank 9, above 8')
        self.assert_left(one_node("Unsqueeze", [2] * 8, [0]), 'left Unsqueeze "n0"')
        self.assert_left(one_node("Reshape", [512], [2] * 9), 'left Reshape "n0"')

    def test_an_unknown_rank(self) -> None:
        feeds = {"x0": np.ones([2] * 9, np.float32)}
        self.assert_left(one_node("Transpose", None), "its rank is not known", feeds)

    def test_a_parameter_that_a_run_gives(self) -> None:
        graph = Graph()
        model = graph.model(graph.node("Reshape", graph.input([6]), graph.input([2], np.int64)))
        feeds = random_feeds(model) | {"x1": np.array([2, 3])}
        self.assert_left(model, "its input `shape` is neither a small constant", feeds)

    def test_a_parameter_that_a_run_may_override(self) -> None:
        model = one_node("Reshape", [6], [2, 3])
        model.graph.input.append(helper.make_tensor_value_info("c0", TensorProto.INT64, [2]))
        feeds = random_feeds(model) | {"c0": np.array([3, 2])}
        self.assert_left(model, "is neither a small constant", feeds)

    def test_other_attributes(self) -> None:
        sizes: list[Any] = ["", "", [1, 1, 6, 6]]
        for reason, model in {
            "lacks the mode cubic": one_node("Resize", [1, 1, 4, 4], *sizes, mode="cubic"),
            "antialias": one_node("Resize", [1, 1, 9, 9], *sizes, mode="linear", antialias=1),
            "not the ratio": one_node("Resize", [1, 1, 4, 4], "", [1.0, 1.0, 0.6, 0.6]),
            "constant 2 or 3": one_node("Pow", [3], 4.0),
            "alpha and its beta are 0": one_node("HardSigmoid", [3], alpha=0.0, beta=0.0),
            "only the L2 norm": one_node("LpNormalization", [3], p=1),
            "larger than": one_node("MaxPool", [1, 1, 2], kernel_shape=[3], strides=[2]),
        }.items():
            with self.subTest(reason):
                self.assert_left(model, reason)

    def test_what_would_fail_for_some_extents_only(self) -> None:
        for reason, model in {
            "extents that it pools": one_node("MaxPool", [1, 1, "n"], kernel_shape=[1]),
            "grid depends on axis 1": one_node("Resize", [2, "n"], "", [1.0, 1.5]),
            "crops axis 0": one_node("Pad", ["n"], [-1, 3]),
            "repeats too many axes": one_node("Tile", ["n"] * 5, [2] * 5),
        }.items():
            with self.subTest(reason):
                self.assert_left(model, reason)

    def test_recorded_extents_are_not_trusted_behind_an_input_of_any_size(self) -> None:
        """The input was made dynamic after the export, which recorded 5x5 for what follows it."""
        same = {"kernel_shape": [1, 1], "strides": [2, 2], "auto_pad": "SAME_UPPER"}
        floor = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        cases: list[tuple[str, list[Any], dict[str, Any], str]] = [
            ("MaxPool", [], same, "extents that it pools"),
            ("Resize", ["", [1.0, 1.0, 2.0, 0.2]], {}, "grid depends on axis 3"),
            ("Resize", ["", "", [1, 2, 30, 30]], floor, "grid depends on axis"),
            ("Pad", [[0, 0, -1, 0, 0, 0, 3, 0]], {}, "crops axis 2"),
        ]
        for kind, rest, attributes, reason in cases:
            with self.subTest(kind=kind, reason=reason):
                graph = Graph()
                stale = graph.node("Sin", graph.node("Cos", graph.input([1, 2, "h", "w"])))
                model = graph.model(graph.node(kind, stale, *rest, **attributes))
                for node in graph.nodes[:2]:
                    info = helper.make_tensor_value_info(
                        *node.output, TensorProto.FLOAT, [1, 2, 5, 5]
                    )
                    model.graph.value_info.append(info)
                self.assert_left(model, reason, random_feeds(model, unknown=14))

    def test_the_body_of_an_if_but_not_the_nodes_around_it(self) -> None:
        graph = Graph()
        turned = graph.node("Transpose", graph.input([2, 3]))
        result = helper.make_tensor_value_info("inner", TensorProto.FLOAT, None)
        body = helper.make_graph(
            [helper.make_node("Tile", [turned, "c0"], ["inner"])], "b", [], [result]
        )
        graph.operand([1, 2])
        chosen = graph.node("If", graph.input([1], bool), then_branch=body, else_branch=body)
        shaped = graph.node("Sin", graph.node("Reshape", chosen, [3, 4]))
        session = self.compare(
            graph.model(graph.node("Concat", turned, shaped, axis=1)), optimise=False
        )
        self.assert_logged(session, "left the body of an If")
        self.assertIn(["Transpose"], session.partitions())


class Errors(ProviderTest):
    def test_a_bad_index_fails_the_run_and_not_the_session(self) -> None:
        graph = Graph()
        model = graph.model(graph.node("Gather", [1.0, 2.0], graph.input([1], np.int64)))
        session = Session(model, TAKE_ALL)
        with self.assertRaisesRegex(Exception, "out of data bounds, idx=77"):
            session.run({"x0": np.array([77])})
        self.assertEqual(session.run({"x0": np.array([-1])})[0].tolist(), [2])

    def test_shapes_that_do_not_fit_fail_the_run_and_not_the_session(self) -> None:
        session = Session(one_node("Reshape", ["n"], [-1, 2]), TAKE_ALL)
        with self.assertRaisesRegex(Exception, "cannot be reshaped"):
            session.run({"x0": np.ones(3, np.float32)})
        self.assertEqual(session.run({"x0": np.ones(4, np.float32)})[0].shape, (2, 2))

    def test_a_wrong_option_is_named(self) -> None:
        model = one_node("Transpose", [2, 3])
        with self.assertRaisesRegex(Exception, 'there is no option "verbose"'):
            Session(model, {"verbose": "1"})
        with self.assertRaisesRegex(Exception, 'take_all is "yes", not 0 or 1'):
            Session(model, {"take_all": "yes"})

    def test_nothing_is_logged_unless_it_is_asked_for(self) -> None:
        session = self.compare(one_node("Transpose", [2, 3]), provider=TAKE_ALL | {"log": "0"})
        self.assertEqual((session.taken(), session.log), (["Transpose"], []))
