"""Random models of the provider's operators, with attributes from all over their ranges."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from onnx import helper

import functions
from graphs import Feeds, Graph, Model, random_feeds

# Their results may differ by rounding, which a comparison after them would turn into a step.
ROUNDING = (
    *("Reduce", "Resize", "Average", "Exp", "Log", "Tanh", "Sigmoid", "Erf", "Gelu", "Hard"),
    *("Softmax", "Layer", "Instance", "Lp", "Pow", "Sqrt", "Reciprocal", "Conv", "MatMul"),
)
# Their results may be so large that ONNX Runtime's norms lose their digits, or exp overflows.
GROWING = ("Cast", "ReduceSum", "Pow", "Exp", "MatMul")
FOREIGN = ("Sin", "Sign", "Conv", "MatMul")


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: list[int]
    dtype: Any


class RandomModel:
    """Each method `add_X` adds a node that reads `x`, or returns None if it does not suit `x`."""

    def __init__(self, seed: int, elements: int) -> None:
        self.random = Random(seed)
        self.graph = Graph(self.random.choice([18, 21]))
        self.elements = elements
        self.tensors: list[Tensor] = []

    def node(self, x: Tensor, shape: list[int], kind: str, *rest: Any, **given: Any) -> Tensor:
        return Tensor(self.graph.node(kind, x.name, *rest, **given), shape, x.dtype)

    def axis_of(self, x: Tensor) -> int:
        return self.random.randrange(-len(x.shape), len(x.shape))

    def has_any(self, kinds: tuple[str, ...]) -> bool:
        return any(n.op_type.startswith(kinds) and n.op_type != "Expand" for n in self.graph.nodes)

    def is_tame(self, x: Tensor) -> bool:
        return x.dtype == np.float32 and not self.has_any(GROWING)

    def operand_for(self, x: Tensor) -> Any:
        """A number, a constant, an input or an earlier tensor, that broadcasts to `x`."""
        shape = [n if self.random.random() < 0.6 else 1 for n in x.shape]
        shape = shape[self.random.randrange(len(shape)) :]
        kind = self.random.randrange(4)
        if kind == 0:
            return x.dtype(self.random.randint(2, 5))
        if kind == 1:
            return (10 * functions.weights(*shape)).astype(x.dtype)
        if kind == 2:
            return self.new_input(shape, x.dtype).name
        fitting = [t for t in self.tensors if t.shape == x.shape and t.dtype == x.dtype]
        return self.random.choice(fitting).name

    def new_input(self, shape: list[int], dtype: Any) -> Tensor:
        return Tensor(self.graph.input(shape, dtype), shape, dtype)

    def random_shape(self, elements: int) -> list[int]:
        rank = self.random.choice([2, 3, 4, 4, 4, 5])
        shape = [self.random.choice([1, 2, 3, 4, 7, 16]) for _ in range(rank)]
        while 2 * math.prod(shape) <= elements:
            axis = self.random.randrange(rank)
            shape[axis] = 2 * shape[axis] + self.random.choice([0, 0, 0, -1, 1])
        while math.prod(shape) > 2 * elements:
            shape[shape.index(max(shape))] //= 2
        return shape

    def add_transpose(self, x: Tensor) -> Tensor:
        order = self.random.sample(range(len(x.shape)), len(x.shape))
        return self.node(x, [x.shape[i] for i in order], "Transpose", perm=order)

    def add_reshape(self, x: Tensor) -> Tensor:
        left, shape = math.prod(x.shape), []
        for _ in range(self.random.randint(1, 4)):
            shape.append(self.random.choice([d for d in range(1, 65) if left % d == 0]))
            left //= shape[-1]
        place = self.random.randint(0, len(shape))
        before, after = shape[:place], shape[place:]
        return self.node(x, [*before, left, *after], "Reshape", [*before, -1, *after])

    def add_unsqueeze(self, x: Tensor) -> Tensor | None:
        axis = self.random.randint(0, len(x.shape))
        shape = [*x.shape[:axis], 1, *x.shape[axis:]]
        return self.node(x, shape, "Unsqueeze", [axis]) if len(shape) < 7 else None

    def add_slice(self, x: Tensor) -> Tensor | None:
        axis, step = self.axis_of(x), self.random.choice([1, 1, 1, 2, 3, -1, -2])
        extent = x.shape[axis]
        start = self.random.randrange(-extent, extent)
        end = self.random.choice([self.random.randint(-extent - 1, extent + 1), step * 2**40])
        shape = list(x.shape)
        shape[axis] = len(range(extent)[start:end:step])
        return self.node(x, shape, "Slice", [start], [end], [axis], [step]) if shape[axis] else None

    def add_split(self, x: Tensor) -> Tensor | None:
        axis = self.axis_of(x)
        if x.shape[axis] < 2:
            return None
        first = self.random.randrange(1, x.shape[axis])
        sizes = [first, x.shape[axis] - first]
        for name, size in zip(self.graph.node_outputs(2, "Split", x.name, sizes, axis=axis), sizes):
            shape = list(x.shape)
            shape[axis] = size
            self.tensors.append(Tensor(name, shape, x.dtype))
        return self.tensors.pop()

    def add_gather(self, x: Tensor) -> Tensor | None:
        axis = self.random.randrange(len(x.shape))
        extent = x.shape[axis]
        listed = (
            [self.random.randint(1, extent)]
            if len(x.shape) < 2
            else self.random.choice([[], [extent]])
        )
        indices = [self.random.randrange(-extent, extent) for _ in range(math.prod(listed))]
        shape = x.shape[:axis] + listed + x.shape[axis:][1:]
        return self.node(x, shape, "Gather", np.reshape(indices, listed), axis=axis)

    def add_concat(self, x: Tensor) -> Tensor:
        axis = self.axis_of(x)
        fitting = [t for t in self.tensors if t.shape == x.shape and t.dtype == x.dtype]
        shape = list(x.shape)
        shape[axis] = self.random.randint(1, x.shape[axis])
        is_new = self.random.random() < 0.5
        other = self.new_input(list(shape), x.dtype) if is_new else self.random.choice(fitting)
        shape[axis] = x.shape[axis] + other.shape[axis]
        return self.node(x, shape, "Concat", other.name, axis=axis)

    def add_pad(self, x: Tensor) -> Tensor:
        mode = self.random.choice(["constant", "constant", "edge", "reflect"])
        least = -1 if mode == "constant" else 0
        widths = [
            self.random.choice([0, self.random.randint(least, 2)]) if extent > 2 else 0
            for extent in x.shape * 2
        ]
        shape = [n + a + b for n, a, b in zip(x.shape, widths, widths[len(x.shape) :])]
        return self.node(x, shape, "Pad", widths, x.dtype(7), mode=mode)

    def add_repeat(self, x: Tensor) -> Tensor:
        repeats = [1] * len(x.shape)
        axis = self.axis_of(x)
        repeats[axis] = self.random.randint(2, 3)
        shape = [n * r for n, r in zip(x.shape, repeats)]
        return self.node(x, shape, "Expand" if x.shape[axis] == 1 else "Tile", repeats)

    def add_blocks(self, x: Tensor) -> Tensor | None:
        if len(x.shape) != 4 or x.dtype != np.float32:
            return None
        n, c, h, w = x.shape
        if c % 4 == 0:
            mode = self.random.choice(["DCR", "CRD"])
            return self.node(x, [n, c // 4, h * 2, w * 2], "DepthToSpace", blocksize=2, mode=mode)
        if h % 2 or w % 2:
            return None
        return self.node(x, [n, c * 4, h // 2, w // 2], "SpaceToDepth", blocksize=2)

    def add_cast(self, x: Tensor) -> Tensor | None:
        if x.dtype == np.float32:  # A float that no integer type holds has no defined cast.
            return None
        dtype = self.random.choice([np.float32, np.float32, np.uint8, np.int32])
        to = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return Tensor(self.graph.node("Cast", x.name, to=to), x.shape, dtype)

    def add_reduce(self, x: Tensor) -> Tensor | None:
        if len(x.shape) < 2 or x.dtype != np.float32:
            return None
        axes = self.random.sample(range(len(x.shape)), self.random.randrange(1, len(x.shape)))
        keep = self.random.randint(0, 1)
        shape = [1 if i in axes else n for i, n in enumerate(x.shape) if keep or i not in axes]
        kind = "Reduce" + self.random.choice(["Sum", "Mean", "Max", "Min", "SumSquare"])
        return self.node(x, shape, kind, axes, keepdims=keep)

    def add_arg_extreme(self, x: Tensor) -> Tensor | None:
        """Only of an input's own values, since rounding would change the winner."""
        if self.has_any(ROUNDING) or x.dtype == np.int64:
            return None
        axis, last = self.random.randrange(len(x.shape)), self.random.randint(0, 1)
        shape = list(x.shape)
        shape[axis] = 1
        kind = self.random.choice(["ArgMax", "ArgMin"])
        name = self.graph.node(kind, x.name, axis=axis, select_last_index=last)
        return Tensor(name, shape, np.int64)

    def add_pool(self, x: Tensor) -> Tensor | None:
        if not 3 <= len(x.shape) <= 5 or x.dtype != np.float32:
            return None
        kind, rounds_up = self.random.choice(["MaxPool", "AveragePool"]), self.random.randint(0, 1)
        shape, sizes, steps, before, after = x.shape[:2], [], [], [], []
        for extent in x.shape[2:]:
            sizes.append(self.random.randint(1, min(extent, 3)))
            steps.append(self.random.randint(1, 3))
            before.append(self.random.randrange(sizes[-1]))
            after.append(self.random.randrange(sizes[-1]))
            room = extent + before[-1] + after[-1] - sizes[-1] + rounds_up * (steps[-1] - 1)
            if room // steps[-1] * steps[-1] >= extent + before[-1]:
                return None  # ONNX's inference and ONNX Runtime disagree on such a last window.
            shape.append(room // steps[-1] + 1)
        given = {"kernel_shape": sizes, "strides": steps, "pads": before + after}
        more = {"count_include_pad": self.random.randint(0, 1)} if kind == "AveragePool" else {}
        return self.node(x, shape, kind, ceil_mode=rounds_up, **given, **more)

    def add_resize(self, x: Tensor) -> Tensor | None:
        if len(x.shape) != 4 or x.dtype != np.float32:
            return None
        choose = self.random.choice
        sizes = [choose([2 * n, 2 * n, self.random.randint(1, 3 * n)]) for n in x.shape[2:]]
        grid = choose(["half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"])
        given = {
            "mode": choose(["nearest", "linear"]),
            "coordinate_transformation_mode": grid,
            "nearest_mode": choose(["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]),
        }
        return self.node(x, x.shape[:2] + sizes, "Resize", "", "", x.shape[:2] + sizes, **given)

    def add_unary(self, x: Tensor) -> Tensor | None:
        if x.dtype != np.float32:
            return None
        kinds = ["Abs", "Neg", "Relu", "LeakyRelu", "HardSigmoid", "HardSwish", "Tanh", "Erf"]
        kinds += ["Sigmoid", "Exp", "Log", "Sqrt", "Reciprocal", "Pow"] * self.is_tame(x)
        kinds += ["Floor", "Ceil", "Round"] * (not self.has_any(ROUNDING))
        kind = self.random.choice([*kinds, "Clip"])
        if kind in ("Log", "Sqrt", "Reciprocal"):
            x = self.node(self.node(x, x.shape, "Abs"), x.shape, "Add", 2.0)
        rest = {"Clip": [-0.5, 1.0], "Pow": [self.random.choice([2.0, 3.0])]}.get(kind, [])
        return self.node(x, x.shape, kind, *rest)

    def add_binary(self, x: Tensor) -> Tensor | None:
        if x.dtype == np.uint8:
            return None
        kind = self.random.choice(["Add", "Add", "Sub", "Mul", "Mul", "Max", "Min", "Div"])
        return self.node(x, x.shape, kind, x.dtype(3) if kind == "Div" else self.operand_for(x))

    def add_where(self, x: Tensor) -> Tensor | None:
        if x.dtype == np.uint8 or self.has_any(ROUNDING):
            return None
        kind = self.random.choice(["Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"])
        holds = self.graph.node(kind, x.name, self.operand_for(x))
        name = self.graph.node("Where", holds, x.name, self.operand_for(x))
        return Tensor(name, x.shape, x.dtype)

    def add_activation(self, x: Tensor) -> Tensor | None:
        if not self.is_tame(x):
            return None
        graph, order = self.graph, self.random.randrange(3)
        choices: list[Callable[[], str]] = [
            lambda: functions.gelu(graph, x.name, order),
            lambda: functions.gelu_tanh(graph, x.name, order),
            lambda: functions.silu(graph, x.name),
            lambda: functions.hard_swish(graph, x.name),
            lambda: graph.node("Gelu", x.name, approximate="tanh" if order else "none"),
        ]
        return Tensor(self.random.choice(choices[: 4 + (graph.opset >= 20)])(), x.shape, x.dtype)

    def add_rows(self, x: Tensor) -> Tensor | None:
        if not self.is_tame(x):
            return None
        axis = self.random.choice([-1, self.axis_of(x)])
        kinds = ["Softmax", "LogSoftmax", "Layer", "Layer", "Instance"] + ["Lp"] * (
            not self.has_any(ROUNDING)
        )
        kind = self.random.choice(kinds)
        if kind == "Layer":
            rest = [functions.weights(*x.shape[axis:])] * self.random.randint(1, 2)
            return self.node(x, x.shape, "LayerNormalization", *rest, axis=axis, epsilon=0.5)
        if kind == "Instance":
            rest = [functions.weights(*x.shape[1:2])] * 2
            is_image = len(x.shape) > 2
            return (
                self.node(x, x.shape, "InstanceNormalization", *rest, epsilon=0.5)
                if is_image
                else None
            )
        return self.node(x, x.shape, "LpNormalization" if kind == "Lp" else kind, axis=axis)

    def add_norm_in_pieces(self, x: Tensor) -> Tensor | None:
        if not self.is_tame(x):
            return None
        norm = self.random.choice([functions.layer_norm, functions.rms_norm])
        axis = self.random.choice([-1, self.axis_of(x)])
        name = norm(self.graph, x.name, axis, 0.5, self.random.randrange(3))
        if axis == -1 and self.random.random() < 0.7:
            name = functions.affine(self.graph, name, x.shape[-1])
        return Tensor(name, x.shape, x.dtype)

    def add_top_k(self, x: Tensor) -> Tensor | None:
        if x.dtype == np.uint8 or self.has_any(ROUNDING):
            return None
        axis, shape = self.axis_of(x), list(x.shape)
        shape[axis] = self.random.randint(1, min(shape[axis], 5))
        given = {"axis": axis, "largest": self.random.randint(0, 1)}
        values, indices = self.graph.node_outputs(2, "TopK", x.name, [shape[axis]], **given)
        self.tensors.append(Tensor(indices, shape, np.int64))
        return Tensor(values, shape, x.dtype)

    def add_computed_shape(self, x: Tensor) -> Tensor | None:
        """Repeats heads, or flattens, by a shape that the model computes."""
        if len(x.shape) != 4:
            shape = self.graph.node("Concat", functions.extent(self.graph, x.name, 0), [-1], axis=0)
            return self.node(x, [x.shape[0], math.prod(x.shape[1:])], "Reshape", shape)
        batch, heads, length, width = x.shape
        name = functions.repeat_heads(self.graph, x.name, 2)
        repeated = Tensor(name, [batch, 2 * heads, length, width], x.dtype)
        if self.random.random() < 0.5:
            return repeated
        return self.node(
            repeated, [batch, 2 * heads, width, length], "Transpose", perm=[0, 1, 3, 2]
        )

    def add_foreign(self, x: Tensor) -> Tensor | None:
        """A node that the provider lacks, which partitions must go around."""
        if x.dtype != np.float32:
            return self.node(x, x.shape, "Sign")
        if len(x.shape) == 4 and x.shape[1] <= 64 and self.random.random() < 0.5:
            kernel = functions.weights(x.shape[1], x.shape[1], 1, 1)
            return self.node(x, x.shape, "Conv", kernel, functions.weights(x.shape[1]))
        if x.shape[-1] <= 64:
            return self.node(x, x.shape, "MatMul", functions.weights(x.shape[-1], x.shape[-1]))
        return self.node(x, x.shape, "Sin") if self.is_tame(x) else None

    def build(self, steps: int) -> Model:
        adders: list[Callable[[Tensor], Tensor | None]] = [
            getattr(self, name) for name in dir(self) if name.startswith("add_")
        ]
        adders += [self.add_unary, self.add_binary] * 2  # These stand for many operators.
        dtype = self.random.choice([np.float32] * 4 + [np.uint8, np.int64])
        self.tensors.append(self.new_input(self.random_shape(self.elements), dtype))
        while steps:
            small = [t for t in self.tensors if math.prod(t.shape) <= 4 * self.elements]
            x = small[-1] if self.random.random() < 0.7 else self.random.choice(small)
            if result := self.random.choice(adders)(x):
                self.tensors.append(result)
                steps -= 1
        read = {name for node in self.graph.nodes for name in node.input}
        return self.graph.model(*(t.name for t in self.tensors if t.name not in read))


def random_model(seed: int, elements: int, most_nodes: int) -> Model:
    """Its input has about `elements` elements. A function in pieces counts as one node."""
    return RandomModel(seed, elements).build(1 + seed % most_nodes)


def with_unknown_extents(model: Model, seed: int) -> Feeds:
    """Hides some extents of the model's inputs, and returns inputs in which they may be others."""
    random, fixed = Random(seed), copy.deepcopy(model)
    for hidden, given in zip(model.graph.input, fixed.graph.input):
        for axis, extent in enumerate(given.type.tensor_type.shape.dim):
            if random.random() < 0.5:
                hidden.type.tensor_type.shape.dim[axis].dim_param = f"{given.name}_{axis}"
                extent.dim_value = random.choice([0, 1, 2 * extent.dim_value, extent.dim_value])
    return random_feeds(fixed)
