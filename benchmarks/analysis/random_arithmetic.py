"""The sweep's arithmetic and rows. Each case's text is a row of a case list, without a name."""

from collections.abc import Callable
from dataclasses import dataclass

from .random_cases import WHOLE, part_of_wider
from .views import Dice, Shape, View, has_usual_size, listed

# The numbers of ac_unary_function, ac_binary_function and ac_rowwise_function.
UNARY = {"neg": 1, "abs": 2, "square": 3, "relu": 6, "exp": 12, "sigmoid": 15, "gelu": 19}
BINARY = {"add": 1, "sub": 2, "mul": 3, "div": 4, "maximum": 5, "less": 9}
ROWWISE = {"softmax": 1, "log_softmax": 2, "layer_norm": 3, "rms_norm": 4, "l2_norm": 5}
FLOATS = ("f32", "f32", "f32", "f32", "f16", "f16", "bf16")

Layout = Callable[[Dice, Shape], View]


@dataclass(frozen=True)
class Arithmetic:
    family: str
    text: str
    line: str


def dense(_: Dice, shape: Shape) -> View:
    return View.dense(shape)


def broadcast(dice: Dice, shape: Shape) -> View:
    """The operator does the broadcasting, so this is only a smaller tensor."""
    long_axes = [axis for axis, extent in enumerate(shape) if extent > 1]
    repeated = dice.sample(long_axes, dice.randint(1, len(long_axes)))
    return View.dense([1 if axis in repeated else extent for axis, extent in enumerate(shape)])


def transposed(dice: Dice, shape: Shape) -> View:
    order = dice.order(len(shape))
    inverse = [order.index(axis) for axis in range(len(order))]
    return View.dense([shape[axis] for axis in order]).permuted(inverse)


def stepped(dice: Dice, shape: Shape) -> View:
    axis = dice.choice([-1, -1, dice.randrange(len(shape))])
    step = dice.choice([2, 2, 2, 3, 4, 8, -1, -1, -2])
    wider, parts = list(shape), [WHOLE] * len(shape)
    wider[axis] *= abs(step)
    parts[axis] = slice(None, None, step)
    return View.dense(wider).sliced(parts)


def narrow(dice: Dice, shape: Shape) -> View:
    """For a short last axis: a part of wider rows, or one value for each column or each row."""
    columns, rows = View.dense(shape[-1:]), View.dense([*shape[:-1], 1])
    return dice.choice([part_of_wider(dice, shape), part_of_wider(dice, shape), columns, rows])


def mixed(dice: Dice, shape: Shape) -> View:
    smaller = broadcast(dice, shape).shape if dice.random() < 0.3 else shape
    layouts: list[Layout] = [transposed, stepped, part_of_wider]
    return dice.choice(layouts)(dice, smaller)


LAYOUTS: dict[Layout, int] = {broadcast: 6, transposed: 4, stepped: 3, narrow: 4, mixed: 3}


def draw_shape(dice: Dice, element_type: str, is_narrow: bool = False) -> Shape:
    while True:
        shape = dice.shape(1, 3) + ([dice.randint(2, 7)] if is_narrow else dice.shape(1, 2))
        if has_usual_size(View.dense(shape), element_type):
            return shape


def as_case(types: list[str], operands: list[View], last_step: str) -> str:
    """The operands are a, b and c to `last_step`, which acts on a."""
    shapes, chains = [], []
    for index, (name, view) in enumerate(zip("abc", operands)):
        shape, bar, steps = view.text.partition(" | ")
        shapes.append(shape)
        chains.append(f"{name} = x{index or ''}{bar}{steps}")
    return "\t".join(["+".join(types), "+".join(shapes), " ; ".join([*chains, f"a | {last_step}"])])


def draw_operands(dice: Dice, layout: Layout, shape: Shape, count: int) -> list[View]:
    """One has the layout, and another may. One has the whole shape."""
    while True:
        others = [dice.choice([dense, dense, dense, layout]) for _ in range(count - 1)]
        operands = [each(dice, shape) for each in dice.sample([layout, *others], count)]
        if any(view.shape == shape for view in operands):
            return operands


def draw_operator(dice: Dice, layout: Layout) -> Arithmetic:
    kind = dice.choice(["binary"] * 4 + ["select"] + ["unary"] * (layout is not broadcast))
    element_type = dice.choice([*FLOATS, "i8", "u8", *["i32"] * (kind != "unary")])
    shape = draw_shape(dice, element_type, layout is narrow)
    if kind == "unary":
        step = dice.choice(list(UNARY))
        types, function = [element_type], UNARY[step]
    elif kind == "binary":
        names = ["add", "add", "mul", *BINARY]
        name = dice.choice([n for n in names if n != "less" or element_type not in ("i8", "u8")])
        types, function, step = [element_type] * 2, BINARY[name], f"{name} b"
    else:
        types, function, step = [element_type, element_type, "bool"], 0, "where c,b"
    first, *others = operands = draw_operands(dice, layout, shape, len(types))
    words = [kind, element_type, "0", first.numbers(), str(function)]
    line = " ".join([*words, *(view.numbers() for view in others)])
    return Arithmetic(f"arithmetic, {layout.__name__}", as_case(types, operands, step), line)


def draw_arithmetic(seed: int, count: int) -> list[Arithmetic]:
    dice = Dice(seed)
    layouts = [layout for layout, share in LAYOUTS.items() for _ in range(share)]
    return [draw_operator(dice, layouts[i * len(layouts) // count]) for i in range(count)]


def draw_row(dice: Dice) -> Arithmetic:
    element_type, name = dice.choice(FLOATS), dice.choice(["softmax", "layer_norm", *ROWWISE])
    shape = draw_shape(dice, element_type)
    long_axes = [axis for axis, extent in enumerate(shape) if extent > 1]
    axes = dice.choice([long_axes[-1:], long_axes[-1:], [dice.choice(long_axes)], long_axes[-2:]])
    layout = dice.choice([dense, dense, dense, transposed, stepped])
    view = layout(dice, shape)
    length = View.dense([shape[axis] for axis in axes]).array.size
    family = "of a view" if layout is not dense else "up to 64" if length <= 64 else "longer"
    if layout is dense and axes[-1] != long_axes[-1]:
        family = "along an outer axis"
    line = f"rows {element_type} 0 {view.numbers()} {ROWWISE[name]} {sum(1 << a for a in axes)}"
    text = as_case([element_type], [view], f"{name} {listed(axes)}")
    return Arithmetic(f"rows, {family}", text, line)


def draw_rows(seed: int, count: int) -> list[Arithmetic]:
    dice = Dice(seed)
    return sorted((draw_row(dice) for _ in range(count)), key=lambda case: case.family)
