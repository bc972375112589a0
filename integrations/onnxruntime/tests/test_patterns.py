"""Functions in pieces become one node, and so do those that ONNX Runtime has fused."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from onnx import helper

import functions
from functions import affine, layer_norm, rms_norm, weights
from graphs import Graph
from sessions import ProviderTest

SHAPE = [2, 5, 24]


class Patterns(ProviderTest):
    def merged(self, graph: Graph, *outputs: str) -> list[str]:
        """The functions that are found. Every node must be taken, and give ONNX Runtime's answer."""
        session = self.compare(graph.model(*outputs), tolerance=1e-5, optimise=False)
        self.assertEqual(len(session.taken()), len(graph.nodes))
        self.assertNotIn("handed back", "".join(session.log))
        return re.findall(r'took (\w+) "\w+", in pieces', "".join(session.log))

    def check(self, build: Callable[[Graph, str], str], *expected: str, opset: int = 17) -> None:
        graph = Graph(opset)
        self.assertEqual(self.merged(graph, build(graph, graph.input(SHAPE))), list(expected))

    def test_activations(self) -> None:
        self.check(functions.silu, "Swish")
        self.check(functions.hard_swish, "HardSwish")
        for order in range(3):
            self.check(partial(functions.gelu, order=order), "Gelu")
            self.check(partial(functions.gelu_tanh, order=order), "FastGelu")

    def test_norms(self) -> None:
        for order, axis, opset in (0, -1, 11), (1, 1, 17), (2, -1, 18):
            given: dict[str, Any] = {"order": order, "axis": axis}
            self.check(partial(rms_norm, **given), "RMSNormalization", opset=opset)
            self.check(partial(layer_norm, **given), "LayerNormalization", opset=opset)
        self.check(lambda graph, x: affine(graph, layer_norm(graph, x), 24), "LayerNormalization")
        self.check(lambda graph, x: affine(graph, rms_norm(graph, x), 5, 1), "RMSNormalization")

    def test_other_constants_make_another_function(self) -> None:
        self.check(partial(functions.gelu, root=1.42))
        self.check(partial(functions.hard_swish, alpha=0.2))
        self.check(partial(rms_norm, epsilon=-1e-3))

    def test_a_gate_of_another_tensor_is_no_silu(self) -> None:
        self.check(lambda graph, x: graph.node("Mul", x, graph.node("Sigmoid", graph.input(SHAPE))))

    def test_means_along_different_axes_are_no_layer_norm(self) -> None:
        def build(graph: Graph, x: str) -> str:
            return rms_norm(graph, graph.node("Sub", x, functions.mean(graph, x, 1)))

        self.check(build, "RMSNormalization")

    def test_a_piece_that_is_read_elsewhere_stays_a_node(self) -> None:
        graph = Graph()
        x = graph.input(SHAPE)
        gate = graph.node("Sigmoid", x)
        self.assertEqual(self.merged(graph, graph.node("Mul", x, gate), gate), [])


class Fused(ProviderTest):
    def test_the_operators_that_onnx_runtime_fuses_into(self) -> None:
        row, other_row = weights(24), 1 + weights(24)
        cases: list[tuple[str, list[Any], dict[str, Any]]] = [
            ("Gelu", [], {}),
            ("BiasGelu", [row], {}),
            ("FastGelu", [], {}),
            ("FastGelu", [row], {}),
            ("QuickGelu", [], {}),
            ("QuickGelu", [], {"alpha": 1.0}),
            ("SimplifiedLayerNormalization", [row], {"domain": "", "axis": -1}),
            ("SkipLayerNormalization", [weights(*SHAPE), row], {}),
            ("SkipLayerNormalization", [weights(5, 24), row, other_row, 2 * row], {}),
            ("SkipSimplifiedLayerNormalization", [weights(*SHAPE), other_row, row], {}),
        ]
        for kind, rest, attributes in cases:
            with self.subTest(kind=kind, inputs=1 + len(rest)):
                graph = Graph(17)
                given = {"domain": "com.microsoft", **attributes}
                count = 4 if kind.startswith("Skip") else 1
                outputs = graph.node_outputs(count, kind, graph.input(SHAPE), *rest, **given)
                if count > 1:
                    graph.nodes[0].output[1:3] = ["", ""]
                model = graph.model(*outputs[::3])
                model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
                for each in model.graph.output:
                    each.type.tensor_type.elem_type = helper.np_dtype_to_tensor_dtype(np.dtype("f"))
                self.assertEqual(self.compare(model, tolerance=1e-5).taken(), [kind])
