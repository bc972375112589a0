"""Shapes that only a run knows, the cache of what is compiled for them, and threads."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from onnx import TensorProto

from functions import extent, repeat_heads
from graphs import Feeds, Graph, Model, one_node, random_feeds
from random_models import random_model, with_unknown_extents
from sessions import DEFAULT, TAKE_ALL, ProviderTest, Session, assert_same, logged

CACHE_CAPACITY = 16


def block() -> Model:
    """A convolution, ShuffleNet's concat, shuffle and split, and then pools, for any batch."""
    graph = Graph()
    x = graph.input(["batch", 32, 28, 28])
    kernel = np.random.default_rng(0).normal(size=[32, 32, 1, 1]).astype(np.float32)
    joined = graph.node("Concat", x, graph.node("Conv", x, kernel), axis=1)
    grouped = graph.node("Reshape", joined, [0, 2, 32, 28, 28])
    turned = graph.node("Transpose", grouped, perm=[0, 2, 1, 3, 4])
    mixed = graph.node("Reshape", turned, [0, 64, 28, 28])
    left, right = graph.node_outputs(2, "Split", mixed, [32, 32], axis=1)
    pooled = graph.node("MaxPool", right, kernel_shape=[3, 3], pads=[1] * 4)
    return graph.model(left, graph.node("ReduceMean", pooled, [2, 3]))


def is_accepted(model: Model, feeds: Feeds) -> bool:
    is_empty = not all(array.size for array in feeds.values())
    if is_empty and model.graph.node[0].op_type in ("TopK", "LpNormalization"):
        return False  # ONNX Runtime divides by zero, which ends the process.
    try:
        Session(model, None, optimise=False).run(feeds)
    except Exception:  # ONNX Runtime's errors share no narrower base.
        return False
    return True


def compilations(session: Session) -> int:
    return sum("compiled the partition" in line for line in session.log)


class DynamicShapes(ProviderTest):
    def run_from_two_threads(self, provider: dict[str, str], sizes: list[int]) -> Session:
        model = block()
        feeds = [random_feeds(model, size) for size in sizes]
        reference, session = Session(model, None), Session(model, provider, threads=2)
        expected = [reference.run(each) for each in feeds]

        def work(order: list[int]) -> None:
            for index in order:
                assert_same(session.inner.run(None, feeds[index]), expected[index], 1e-5)

        order = [index % len(sizes) for index in range(40)]
        with logged(session.log), ThreadPoolExecutor(2) as pool:
            list(pool.map(work, [order, order[::-1]]))
        self.assertEqual(len(session.partitions()), 1)
        return session

    def test_three_batches_from_two_threads_compile_once_each(self) -> None:
        for provider in DEFAULT, TAKE_ALL:
            self.assertEqual(compilations(self.run_from_two_threads(provider, [1, 3, 8])), 3)

    def test_threads_may_use_what_the_cache_drops(self) -> None:
        sizes = list(range(1, CACHE_CAPACITY + 3))
        self.assertGreater(compilations(self.run_from_two_threads(TAKE_ALL, sizes)), len(sizes))

    def test_the_cache_drops_what_was_used_least_recently(self) -> None:
        model = one_node("Transpose", ["n", 3])
        session = Session(model, TAKE_ALL)

        def compiles(size: int) -> bool:
            before = compilations(session)
            session.run(random_feeds(model, size))
            return compilations(session) > before

        self.assertTrue(all(compiles(size) for size in range(CACHE_CAPACITY)))
        self.assertEqual([compiles(size) for size in (0, 99, 0, 1)], [False, True, False, True])

    def test_blocks_that_are_alike_share_a_compile(self) -> None:
        graph = Graph()
        outputs = []
        for repeats in 2, 2, 3, 2:
            cache = graph.node(
                "Concat", graph.input([1, 2, "n", 4]), graph.input([1, 2, 1, 4]), axis=2
            )
            keys = graph.node("Transpose", repeat_heads(graph, cache, repeats), perm=[0, 1, 3, 2])
            outputs += [cache, keys]
        model = graph.model(*outputs)
        session, reference = Session(model, TAKE_ALL), Session(model, None)
        for length in range(3):
            feeds = random_feeds(model, length)
            assert_same(session.run(feeds), reference.run(feeds))
        self.assertEqual((len(session.partitions()), compilations(session)), (4, 3 * 2))

    def test_partitions_that_differ_in_one_thing_do_not_share(self) -> None:
        pairs: list[tuple[str, list[Any], list[Any], dict[str, Any]]] = [
            ("Mul", [2.0], [3.0], {}),
            ("Mul", [[2.0, 1, 1, 1]], [[3.0, 1, 1, 1]], {}),
            ("Gather", [[0, 1]], [[1, 0]], {}),
            ("Resize", ["", [1.0, 2.0]], ["", [2.0, 1.0]], {}),
            ("LeakyRelu", [], [], {"alpha": 0.5}),
            ("Softmax", [], [], {"axis": 0}),
            ("Pad", [[0, 1, 0, 1]], [[0, 1, 0, 1]], {"mode": "edge"}),
        ]
        for kind, rest, other_rest, attributes in pairs:
            with self.subTest(kind):
                graph = Graph()
                x = graph.input([4, 4])
                one, other = graph.node(kind, x, *rest), graph.node(
                    kind, x, *other_rest, **attributes
                )
                session = self.compare(graph.model(one, other), tolerance=1e-6)
                self.assertEqual(len(session.partitions()), 2)

    def test_a_shape_value_may_come_from_outside_and_go_outside(self) -> None:
        """The Reshape's input keeps its shape, so only the value tells the runs apart."""
        graph = Graph()
        rows = extent(graph, graph.input(["n"]), 0)
        shape = graph.node("Concat", rows, [-1], axis=0)
        late = graph.node(
            "Add", graph.input([12]), graph.node("Sin", graph.node("Cast", rows, to=1))
        )
        model = graph.model(shape, graph.node("Reshape", late, shape))
        session, reference = Session(model, TAKE_ALL), Session(model, None)
        for size in 2, 3, 2:
            feeds = random_feeds(model, size)
            assert_same(session.run(feeds), reference.run(feeds))
        self.assertIn(["Add", "Reshape"], session.partitions())
        self.assertNotIn("handed back", "".join(session.log))

    def test_shape_values_are_evaluated_as_onnx_runtime_does(self) -> None:
        graph = Graph()
        node = graph.node
        x = graph.input(["a", "b", 7])
        shape = node("Shape", x)
        signed = node("Sub", shape, [6, 0, 9])
        outputs = [node(kind, signed, 4) for kind in ("Add", "Mul", "Div", "Mod", "Max", "Min")]
        outputs += [node(kind, shape, 5) for kind in ("Equal", "Less", "GreaterOrEqual")]
        outputs += [
            node("Mod", signed, [4], fmod=1),
            node("Where", node("Greater", signed, 0), shape, -1),
            node("Shape", x, start=-2, end=9),
            node("Slice", shape, [-2], [99]),
            node("Slice", shape, [2], [1], [0]),
            node("Slice", shape, [2], [-9], [0], [-1]),
            node("Gather", shape, [-1, 0]),
            node("Reshape", node("Squeeze", node("Slice", shape, [0], [1])), [1]),
            node("Unsqueeze", shape, [0]),
            node("Cast", node("Mul", shape, 2**31 + 1), to=TensorProto.INT32),
            node("Cast", node("Sub", shape, 7), to=TensorProto.BOOL),
        ]
        model = graph.model(*outputs)
        session = self.compare(model, random_feeds(model, 5), optimise=False)
        self.assertEqual(len(session.taken()), len(graph.nodes))
        self.assertNotIn("handed back", "".join(session.log))

    def test_an_empty_batch(self) -> None:
        for model in [
            one_node("Reshape", ["n", 6], [0, 2, 3]),
            one_node("Concat", ["n", 3], np.ones([2, 3], np.float32), axis=0),
            one_node("Pad", ["n", 3], [1, 1, 0, 1]),
            one_node("Gather", ["n", 3], [2, 0], axis=1),
            one_node("ArgMax", ["n", 3], axis=1),
            one_node("MaxPool", ["n", 2, 4], kernel_shape=[3], pads=[1, 1]),
        ]:
            with self.subTest(model.graph.node[0].op_type):
                self.assertTrue(self.compare(model, random_feeds(model, 0)).taken())

    def test_random_nodes_run_for_whatever_extents_onnx_runtime_accepts(self) -> None:
        """But for concats: of inputs that do not fit, it may give uninitialised memory."""
        taken = 0
        for seed in range(1000):
            model = random_model(seed, elements=100, most_nodes=1)
            feeds = with_unknown_extents(model, seed)
            if model.graph.node[-1].op_type != "Concat" and is_accepted(model, feeds):
                with self.subTest(seed=seed):
                    taken += len(self.compare(model, feeds, tolerance=2e-5, optimise=False).taken())
        self.assertGreater(taken, 500)
