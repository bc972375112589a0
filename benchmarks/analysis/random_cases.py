"""The sweep's cases: one operator each, from a random view to a random view."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .views import EXTENTS, WIDTHS, Dice, Shape, View, has_usual_size, listed

WHOLE = slice(None)


@dataclass(frozen=True)
class Operation:
    source: View
    target: View | None = None  # dense by default
    reduced: Shape | None = None
    reshapes: bool = False

    @property
    def result_shape(self) -> Shape:
        return [1 if a in (self.reduced or ()) else n for a, n in enumerate(self.source.shape)]

    @property
    def output(self) -> View:
        return self.target or View.dense(self.result_shape)


@dataclass(frozen=True)
class Case:
    family: str
    type: str
    requantizes: bool
    operation: Operation

    @property
    def text(self) -> str:
        does = self.operation
        mean = f" | mean {listed(does.reduced)}" if does.reduced else ""
        into = f" {'reshaped ' * does.reshapes}into {does.target.text}" if does.target else ""
        return f"{self.type} {does.source.text}{mean}{into}"

    @property
    def line(self) -> str:
        does = self.operation
        name = "mean" if does.reduced else "reshape" if does.reshapes else "copy"
        tensors = f"{does.source.numbers()} {does.output.numbers()}"
        return f"{name} {self.type} {self.requantizes:d} {tensors}"

    @property
    def touched_bytes(self) -> int:
        views = (self.operation.source, self.operation.output)
        return sum(view.touched_bytes(WIDTHS[self.type]) for view in views)


def part_of_wider(dice: Dice, shape: Shape, axis: int = -1) -> View:
    wider, parts = list(shape), [WHOLE] * len(shape)
    wider[axis] += dice.choice([1, shape[axis], shape[axis], 3 * shape[axis]])
    parts[axis] = slice(shape[axis])
    return View.dense(wider).sliced(parts)


def inside_border(dice: Dice, shape: Shape) -> View:
    borders = [dice.random() < 0.5 for _ in shape]
    padded = View.dense([extent + 2 * border for extent, border in zip(shape, borders)])
    return padded.sliced([slice(1, -1) if border else WHOLE for border in borders])


def permute(dice: Dice) -> Operation:
    shape = dice.shape()
    return Operation(View.dense(shape).permuted(dice.order(len(shape))))


def strided_slice(dice: Dice) -> Operation:
    shape = dice.shape()
    return Operation(View.dense(shape).sliced([dice.part(extent) for extent in shape]))


def slice_permute(dice: Dice) -> Operation:
    view = strided_slice(dice).source
    return Operation(view.permuted(dice.order(len(view.shape))))


def fill(dice: Dice) -> Operation:
    shape = dice.shape(1, 4)
    target = dice.choice([None, inside_border(dice, shape)])
    return Operation(View.dense([1]).broadcast(shape), target)


def broadcast(dice: Dice) -> Operation:
    shape = dice.shape(2, 4)
    return Operation(View.dense([1 if dice.random() < 0.4 else n for n in shape]).broadcast(shape))


def upsample(dice: Dice) -> Operation:
    k = dice.choice([2, 2, 2, 3, 4])
    h, w = dice.choices([extent for extent in EXTENTS if extent >= 7], k=2)
    c = dice.choice(EXTENTS[: EXTENTS.index(64) + 1])
    if dice.random() < 0.5:
        return Operation(View.dense([c, h, 1, w, 1]).broadcast([c, h, k, w, k]))
    return Operation(View.dense([h, 1, w, 1, c]).broadcast([h, k, w, k, c]))


def into_concat(dice: Dice) -> Operation:
    view = dice.choice([View.dense(dice.shape()), permute(dice).source])
    axis = dice.choice([-1, -1, dice.randrange(len(view.shape))])
    return Operation(view, part_of_wider(dice, view.shape, axis))


def into_pad(dice: Dice) -> Operation:
    shape = dice.shape()
    return Operation(View.dense(shape), inside_border(dice, shape))


def into_steps(dice: Dice) -> Operation:
    shape, step = dice.shape(), dice.choice([2, 2, 3, 4])
    parts = [WHOLE] * (len(shape) - 1) + [slice(None, None, step)]
    return Operation(View.dense(shape), View.dense([*shape[:-1], shape[-1] * step]).sliced(parts))


def reshape_views(dice: Dice) -> Operation:
    view = dice.choice([permute, strided_slice])(dice).source
    target = part_of_wider(dice, dice.sample(view.shape, len(view.shape)))
    return Operation(view, target, reshapes=True)


def mean(dice: Dice) -> Operation:
    shape = dice.shape()
    return Operation(View.dense(shape), reduced=dice.reduced_axes(len(shape)))


def mean_of_view(dice: Dice) -> Operation:
    view = dice.choice([strided_slice, strided_slice, permute, slice_permute])(dice).source
    return Operation(view, reduced=dice.reduced_axes(len(view.shape)))


def mean_into_view(dice: Dice) -> Operation:
    operation = mean(dice)
    shape = operation.result_shape
    order = dice.order(len(shape))
    inverse = [order.index(axis) for axis in range(len(order))]
    permuted = View.dense([shape[axis] for axis in order]).permuted(inverse)
    return replace(operation, target=dice.choice([permuted, permuted, part_of_wider(dice, shape)]))


Family = Callable[[Dice], Operation]

PERCENTAGES: dict[Family, int] = {
    permute: 16,
    strided_slice: 14,
    slice_permute: 9,
    fill: 2,
    broadcast: 4,
    upsample: 3,
    into_concat: 8,
    into_pad: 2,
    into_steps: 2,
    reshape_views: 2,
    mean: 20,
    mean_of_view: 12,
    mean_into_view: 6,
}


def draw_case(dice: Dice, family: Family) -> Case:
    averages = family.__name__.startswith("mean")
    element_type = dice.element_type(averages)
    while True:
        try:
            operation = family(dice)
        except ValueError:  # too large for NumPy
            continue
        is_a_copy = operation.result_shape == operation.source.shape
        if has_usual_size(operation.source, element_type) and not (averages and is_a_copy):
            requantizes = averages and dice.requantizes(element_type)
            return Case(family.__name__, element_type, requantizes, operation)


def draw_cases(seed: int, count: int) -> list[Case]:
    dice = Dice(seed)
    shares = PERCENTAGES.items()
    return [
        draw_case(dice, family) for family, share in shares for _ in range(share * count // 100)
    ]
