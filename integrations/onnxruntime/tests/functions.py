"""Functions that exporters spell out in several nodes, and the parts of transformers."""

from typing import Any

import numpy as np

from graphs import Array, Graph


def weights(*shape: int) -> Array:
    return np.random.default_rng(shape).normal(0, 0.1, shape).astype(np.float32)


def halved(graph: Graph, x: str, gate: str, order: int) -> str:
    """x (1 + gate) / 2, with its factors in one of three orders."""
    node, one_more = graph.node, graph.node("Add", gate, 1.0)
    if order == 0:
        return node("Mul", node("Mul", x, one_more), 0.5)
    if order == 1:
        return node("Mul", one_more, node("Mul", 0.5, x))
    return node("Mul", x, node("Mul", one_more, 0.5))


def gelu(graph: Graph, x: str, order: int = 0, root: float = 1.4142) -> str:
    return halved(graph, x, graph.node("Erf", graph.node("Div", x, root)), order)


def gelu_tanh(graph: Graph, x: str, order: int = 0) -> str:
    node = graph.node
    cube = node("Mul", x, node("Mul", x, x)) if order else node("Pow", x, 3.0)
    inner = node("Mul", node("Add", x, node("Mul", 0.044715, cube)), 0.7978845)
    return halved(graph, x, node("Tanh", inner), order)


def silu(graph: Graph, x: str) -> str:
    return graph.node("Mul", x, graph.node("Sigmoid", x))


def hard_swish(graph: Graph, x: str, alpha: float = 1 / 6) -> str:
    return graph.node("Mul", graph.node("HardSigmoid", x, alpha=alpha), x)


def mean(graph: Graph, x: str, axis: int) -> str:
    if graph.opset < 18:
        return graph.node("ReduceMean", x, axes=[axis])
    return graph.node("ReduceMean", x, [axis])


def rms_norm(graph: Graph, x: str, axis: int = -1, epsilon: float = 1e-5, order: int = 0) -> str:
    node = graph.node
    squares = node("Mul", x, x) if order == 2 else node("Pow", x, 2.0)
    root = node("Sqrt", node("Add", mean(graph, squares, axis), epsilon))
    if order == 0:
        return node("Div", x, root)
    return node("Mul", x, node("Reciprocal", root) if order == 1 else node("Div", 1.0, root))


def layer_norm(graph: Graph, x: str, axis: int = -1, epsilon: float = 1e-5, order: int = 0) -> str:
    return rms_norm(graph, graph.node("Sub", x, mean(graph, x, axis)), axis, epsilon, order)


def affine(graph: Graph, x: str, *shape: int) -> str:
    return graph.node("Add", graph.node("Mul", x, 1 + weights(*shape)), weights(*shape))


def extent(graph: Graph, x: str, axis: int) -> str:
    """As a list of one, as PyTorch exports `x.shape[axis]`."""
    return graph.node("Unsqueeze", graph.node("Gather", graph.node("Shape", x), axis), [0])


def repeat_heads(graph: Graph, cache: str, repeats: int) -> str:
    """From [batch, heads, length, width] to `repeats` times the heads, for any extents."""
    node = graph.node
    batch, heads, length, width = (extent(graph, cache, axis) for axis in range(4))
    wanted: Any = node("Concat", batch, heads, [repeats], length, width, axis=0)
    wanted = node("Where", node("Equal", wanted, [-1] * 5), [1] * 5, wanted)
    repeated = node("Expand", node("Unsqueeze", cache, [2]), wanted)
    shape = node("Concat", batch, node("Mul", heads, repeats), length, width, axis=0)
    return node("Reshape", repeated, shape)
