"""Which nodes are taken by default, and how they are grouped."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable
from json import loads
from pathlib import Path

import numpy as np

from functions import affine, layer_norm, rms_norm, weights
from graphs import Graph, Model, one_node, random_feeds
from sessions import DEFAULT, ProviderTest, Session

HEADS, HIDDEN = 4, 128


def shuffled(graph: Graph, x: str, channels: int, side: int) -> str:
    """ShuffleNet's shuffle of two groups of channels."""
    grouped = graph.node("Reshape", x, [0, 2, channels // 2, -1])
    turned = graph.node("Transpose", grouped, perm=[0, 2, 1, 3])
    return graph.node("Reshape", turned, [0, channels, side, -1])


def transposed_product(graph: Graph) -> str:
    keys = graph.node("Transpose", graph.input([8, 64, 3, 32]), perm=[0, 2, 3, 1])
    turned = graph.node("Transpose", graph.input([8, 3, 32, 64]), perm=[0, 1, 3, 2])
    return graph.node("MatMul", turned, keys)


def normalized(graph: Graph) -> str:
    return graph.node("Mul", rms_norm(graph, graph.input([1, 4096, 16])), weights(16))


def scaled_product(graph: Graph) -> str:
    scores = graph.node("MatMul", graph.input([4, 64, 32]), graph.input([4, 32, 64]))
    return graph.node("Softmax", graph.node("Div", scores, 8.0), axis=2)


def activated_convolution(graph: Graph) -> str:
    x = graph.input([1, 3, 32, 32])
    y = graph.node("Clip", graph.node("Conv", x, weights(3, 3, 1, 1), weights(3)), 0.0, 6.0)
    residual = graph.node("Add", graph.node("Conv", y, 2 * weights(3, 3, 1, 1), weights(3)), x)
    return graph.node("Relu", residual)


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
    def assert_kept(self, build: Callable[[Graph], str], fused: str, reason: str) -> Session:
        graph = Graph(opset=11)  # ONNX Runtime fuses attention only in older opsets.
        model = graph.model(build(graph))
        own = kernels(model, None)
        self.assertIn(fused, own)
        self.assertEqual(kernels(model, DEFAULT), own)
        session = Session(model, DEFAULT)
        self.assert_logged(session, reason)
        return session

    def assert_only_for(self, session: Session, reasons: str) -> None:
        """On this machine arithmetic may be left anyway, so the reasons tell what AArch64 does."""
        left = [line for line in session.log if "] left " in line]
        self.assertEqual([line for line in left if not re.search(reasons, line)], [])

    def test_activations_and_residuals_still_fold_into_convolutions(self) -> None:
        graph = Graph()
        session = self.compare(graph.model(activated_convolution(graph)), provider=DEFAULT)
        self.assert_only_for(session, "into a convolution|left Conv")

    def test_a_scale_still_folds_into_a_product(self) -> None:
        graph = Graph()
        session = Session(graph.model(scaled_product(graph)), DEFAULT)
        self.assert_logged(session, 'left Div "n1": ONNX Runtime may fold it into a matrix product')

    def test_a_transpose_still_folds_into_a_product(self) -> None:
        self.assert_kept(transposed_product, "FusedMatMul", "fold it into a matrix product")

    def test_a_norm_is_taken_or_left_as_a_whole(self) -> None:
        graph = Graph(opset=11)
        x = affine(graph, layer_norm(graph, normalized(graph)), 16)
        model = graph.model(graph.node("Transpose", x))
        ours, own = kernels(model, DEFAULT), kernels(model, None)
        self.assertEqual({"ReduceMean", "Pow", "Sqrt"} & {*ours, *own}, set())

    def test_a_model_that_is_optimised_already_has_no_fusion_to_spare(self) -> None:
        graph = Graph()
        halves = [graph.input([1, 58, 28, 28], np.float16) for _ in range(2)]
        model = graph.model(shuffled(graph, graph.node("Concat", *halves, axis=1), 116, 28))
        self.assertEqual(self.compare(model, provider=DEFAULT).taken(), [])
        self.assertIn("Transpose", self.compare(model, provider={"optimised": "1"}).taken())

    def test_an_attention_is_still_fused(self) -> None:
        session = self.assert_kept(attention, "Attention", "fuse it into an attention")
        last_norm = '"n28"'
        self.assert_only_for(session, f"into an attention|lacks this operator|{last_norm}")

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
        session = self.compare(one_node("Reshape", [512, 512], [-1]), provider=DEFAULT)
        self.assert_logged(session, 'left Reshape "n0": it would only copy')

    def test_a_second_shape_of_an_output_is_left(self) -> None:
        graph = Graph()
        halves = [graph.input([1, 58, 28, 28]) for _ in range(2)]
        mixed = shuffled(graph, graph.node("Concat", *halves, axis=1), 116, 28)
        model = graph.model(mixed, graph.node("Sin", graph.node("Flatten", mixed)))
        session = self.compare(model, provider=DEFAULT)
        self.assertEqual(session.taken(), ["Concat", "Reshape", "Reshape", "Transpose"])

    def test_one_plain_copy_is_left(self) -> None:
        self.assert_no_gain(one_node("Slice", [512, 512], [0], [256]))

    def test_tiny_tensors_are_left(self) -> None:
        self.assert_no_gain(self.shuffle(1, 1, 1))

    def test_a_gain_must_hold_for_a_large_batch_too(self) -> None:
        """ONNX Runtime pays for each of these nodes, but is quicker at the transpose."""
        cases: dict[int | str, bool] = {1: True, "n": False}
        for batch, is_taken in cases.items():
            graph = Graph()
            x = graph.node("Sin", graph.input([batch, 256]))
            for _ in range(10):
                x = graph.node("Squeeze", graph.node("Unsqueeze", x, [1]), [1])
            x = graph.node("Transpose", graph.node("Reshape", x, [0, 16, 16]), perm=[0, 2, 1])
            model = graph.model(graph.node("Sin", x))
            session = self.compare(model, provider=DEFAULT, optimise=False)
            self.assertEqual(bool(session.taken()), is_taken)

    def test_a_gain_must_pay_for_compiling_where_each_run_may_have_new_shapes(self) -> None:
        self.assert_no_gain(self.shuffle(1, 784, "n"))


class Grouping(ProviderTest):
    def test_a_path_through_another_node_divides_a_run(self) -> None:
        graph = Graph()
        turned = graph.node("Transpose", graph.input([2, 3]))
        joined = graph.node("Concat", turned, graph.node("Sin", turned), axis=0)
        session = self.compare(graph.model(graph.node("Flatten", joined)), optimise=False)
        self.assertCountEqual(session.partitions(), [["Transpose"], ["Concat", "Flatten"]])

    def test_a_run_joins_its_only_reader_however_late_that_comes(self) -> None:
        graph = Graph()
        early = graph.node("Flatten", graph.input([3, 2]))
        late = graph.node("Sin", graph.node("Transpose", graph.input([2, 3])))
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
