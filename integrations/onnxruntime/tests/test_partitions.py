"""Which nodes are taken by default, and how they are grouped."""

import tempfile
from collections import Counter
from collections.abc import Callable
from json import loads
from pathlib import Path

import numpy as np

from graphs import Array, Graph, Model, one_node, random_feeds
from sessions import DEFAULT, ProviderTest, Session

HEADS, HIDDEN = 4, 128


def weights(*shape: int) -> Array:
    return np.random.default_rng(shape).normal(0, 0.1, shape).astype(np.float32)


def shuffled(graph: Graph, x: str, channels: int, side: int) -> str:
    """ShuffleNet's shuffle of two groups of channels."""
    grouped = graph.node("Reshape", x, [0, 2, channels // 2, -1])
    turned = graph.node("Transpose", grouped, perm=[0, 2, 1, 3])
    return graph.node("Reshape", turned, [0, channels, side, -1])


def transposed_product(graph: Graph) -> str:
    keys = graph.node("Transpose", graph.input([8, 64, 3, 32]), perm=[0, 2, 3, 1])
    turned = graph.node("Transpose", graph.input([8, 3, 32, 64]), perm=[0, 1, 3, 2])
    return graph.node("MatMul", turned, keys)


def rms_norm(graph: Graph) -> str:
    x = graph.input([1, 4096, 16])
    mean = graph.node("ReduceMean", graph.node("Pow", x, 2.0), axes=[-1])
    deviation = graph.node("Sqrt", graph.node("Add", mean, 1e-5))
    return graph.node("Mul", graph.node("Div", x, deviation), weights(16))


def layer_norm(graph: Graph) -> str:
    x = graph.input([1, 4096, 16])
    centred = graph.node("Sub", x, graph.node("ReduceMean", x, axes=[-1]))
    variance = graph.node("ReduceMean", graph.node("Pow", centred, 2.0), axes=[-1])
    unit = graph.node("Div", centred, graph.node("Sqrt", graph.node("Add", variance, 1e-5)))
    return graph.node("Add", graph.node("Mul", unit, weights(16)), weights(16))


def attention(graph: Graph) -> str:
    """BERT's, as PyTorch exports it."""
    node = graph.node
    x = node(
        "LayerNormalization", graph.input(["n", "tokens", HIDDEN]), weights(HIDDEN), weights(HIDDEN)
    )

    def project(y: str) -> str:
        scale = len(graph.nodes)  # Equal weights would be merged.
        return node(
            "Add", node("MatMul", y, weights(HIDDEN, HIDDEN) / scale), weights(HIDDEN) / scale
        )

    def heads(order: list[int]) -> str:
        return node(
            "Transpose", node("Reshape", project(x), [0, 0, HEADS, HIDDEN // HEADS]), perm=order
        )

    mask = graph.input(["n", "tokens"], np.int64)
    mask = node("Unsqueeze", node("Unsqueeze", mask, axes=[1]), axes=[2])
    bias = node("Mul", node("Sub", 1.0, node("Cast", mask, to=1)), -10000.0)
    scores = node("MatMul", heads([0, 2, 1, 3]), heads([0, 2, 3, 1]))
    shares = node(
        "Softmax", node("Add", node("Div", scores, (HIDDEN // HEADS) ** 0.5), bias), axis=3
    )
    mixed = node("Transpose", node("MatMul", shares, heads([0, 2, 1, 3])), perm=[0, 2, 1, 3])
    y = node("Add", project(node("Reshape", mixed, [0, 0, HIDDEN])), x)
    return node("LayerNormalization", y, weights(HIDDEN), weights(HIDDEN))


def quantized_convolution(graph: Graph) -> str:
    def pair(x: str) -> str:
        stored = graph.node("QuantizeLinear", x, 0.05, np.uint8(128))
        return graph.node("DequantizeLinear", stored, 0.05, np.uint8(128))

    image = pair(graph.node("Transpose", graph.input([1, 64, 64, 3]), perm=[0, 3, 1, 2]))
    kernel = graph.node("DequantizeLinear", np.ones([8, 3, 1, 1], np.uint8), 0.1, np.uint8(0))
    features = pair(graph.node("Conv", image, kernel))
    return pair(graph.node("Transpose", features, perm=[0, 2, 3, 1]))


def kernels(model: Model, provider: dict[str, str] | None) -> Counter[str]:
    """The operators that a run executes, after all of ONNX Runtime's optimisations."""
    with tempfile.TemporaryDirectory() as scratch:
        session = Session(model, provider, profile=Path(scratch, "profile"))
        session.run(random_feeds(model))
        events = loads(Path(session.inner.end_profiling()).read_text())
    return Counter(e["args"]["op_name"] for e in events if e["name"].endswith("_kernel_time"))


class Fusions(ProviderTest):
    def assert_kept(self, build: Callable[[Graph], str], fused: str, reason: str) -> None:
        graph = Graph(opset=11)  # ONNX Runtime fuses attention only in older opsets.
        model = graph.model(build(graph))
        own = kernels(model, None)
        self.assertIn(fused, own)
        self.assertEqual(kernels(model, DEFAULT), own)
        self.assert_logged(Session(model, DEFAULT), reason)

    def test_a_transpose_still_folds_into_a_product(self) -> None:
        self.assert_kept(transposed_product, "FusedMatMul", "fold it into a matrix product")

    def test_a_normalization_is_still_fused(self) -> None:
        self.assert_kept(rms_norm, "SimplifiedLayerNormalization", "into a layer normalization")
        self.assert_kept(layer_norm, "LayerNormalization", "nodes taken: 0")

    def test_an_attention_is_still_fused(self) -> None:
        self.assert_kept(attention, "Attention", "fuse it into an attention")

    def test_a_quantized_convolution_is_still_fused(self) -> None:
        self.assert_kept(quantized_convolution, "QLinearConv", "with quantized operators")


class Gains(ProviderTest):
    def assert_no_gain(self, model: Model) -> None:
        session = self.compare(model, provider=DEFAULT)
        self.assertEqual(session.taken(), [])
        self.assert_logged(session, "its partition may not gain")

    def shuffle(self, batch: int | str, side: int, width: int | str) -> Model:
        graph = Graph()
        halves = [graph.input([batch, 58, side, width]) for _ in range(2)]
        return graph.model(shuffled(graph, graph.node("Concat", *halves, axis=1), 116, side))

    def test_a_chain_of_copies_becomes_one_partition(self) -> None:
        batches: list[int | str] = [1, "n"]
        for batch in batches:
            session = self.compare(self.shuffle(batch, 28, 28), provider=DEFAULT)
            self.assertEqual(session.partitions(), [["Concat", "Reshape", "Transpose", "Reshape"]])

    def test_a_lone_reshape_is_left(self) -> None:
        self.assert_no_gain(one_node("Reshape", [512, 512], [-1]))

    def test_one_plain_copy_is_left(self) -> None:
        self.assert_no_gain(one_node("Slice", [512, 512], [0], [256]))

    def test_tiny_tensors_are_left(self) -> None:
        self.assert_no_gain(self.shuffle(1, 1, 1))

    def test_a_gain_must_hold_for_a_large_batch_too(self) -> None:
        """ONNX Runtime pays for each of these nodes, but copies nothing."""
        cases: dict[int | str, bool] = {1: True, "n": False}
        for batch, is_taken in cases.items():
            graph = Graph()
            x = graph.node("Abs", graph.input([batch, 256]))
            for _ in range(10):
                x = graph.node("Squeeze", graph.node("Unsqueeze", x, [1]), [1])
            model = graph.model(graph.node("Abs", x))
            session = self.compare(model, provider=DEFAULT, optimise=False)
            self.assertEqual(bool(session.taken()), is_taken)

    def test_a_gain_must_pay_for_compiling_where_each_run_may_have_new_shapes(self) -> None:
        self.assert_no_gain(self.shuffle(1, 784, "n"))


class Grouping(ProviderTest):
    def test_a_path_through_another_node_divides_a_run(self) -> None:
        graph = Graph()
        turned = graph.node("Transpose", graph.input([2, 3]))
        joined = graph.node("Concat", turned, graph.node("Abs", turned), axis=0)
        session = self.compare(graph.model(graph.node("Flatten", joined)), optimise=False)
        self.assertCountEqual(session.partitions(), [["Transpose"], ["Concat", "Flatten"]])

    def test_a_run_joins_its_only_reader_however_late_that_comes(self) -> None:
        graph = Graph()
        early = graph.node("Flatten", graph.input([3, 2]))
        late = graph.node("Abs", graph.node("Transpose", graph.input([2, 3])))
        session = self.compare(
            graph.model(graph.node("Concat", early, late, axis=0)), optimise=False
        )
        self.assertCountEqual(session.partitions(), [["Transpose"], ["Flatten", "Concat"]])

    def test_a_result_may_be_read_inside_and_outside_or_not_at_all(self) -> None:
        graph = Graph()
        first, _ = graph.node_outputs(2, "Split", graph.input([4, 3]), [1, 3])
        outputs = [graph.node("Transpose", first), first, graph.node("Identity", first)]
        session = self.compare(graph.model(*outputs), optimise=False)
        self.assertEqual(len(session.partitions()), 1)

    def test_wide_splits_and_concats_in_a_row(self) -> None:
        """A search that followed each of their 300**3 paths would take minutes."""
        graph = Graph()
        x = graph.input([300, 4])
        for _ in range(4):
            parts = graph.node_outputs(300, "Split", x, num_outputs=300)
            x = graph.node("Concat", *reversed(parts), axis=0)
        self.assert_logged(self.compare(graph.model(x), provider=DEFAULT), "nodes taken: ")
