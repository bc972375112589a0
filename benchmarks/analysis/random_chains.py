"""The sweep's chains, on a dense input. One kind has one to three views and a mean, in any order.
The other has views and conversions, and often a pad, a reduction or a resize."""

import math
from dataclasses import dataclass

from .views import Dice, View, has_usual_size, listed


@dataclass(frozen=True)
class Chain:
    text: str
    line: str


def regrouped(dice: Dice, view: View) -> View:
    """Joins two neighbouring axes, and then may split them the other way round."""
    shape = view.shape
    axis = dice.randrange(len(shape) - 1)
    outer, inner = shape[axis : axis + 2]
    shape[axis : axis + 2] = dice.choice([[outer * inner], [inner, outer]])
    return View.dense(shape, f"{view.text} | reshape {listed(shape)}")


def viewed(dice: Dice, view: View) -> View:
    rank = len(view.shape)
    kind = dice.choice(["slice", "slice", "permute", "permute", "reshape"]) if rank > 1 else "slice"
    if kind == "slice":
        return view.sliced([dice.part(extent) for extent in view.shape])
    return view.permuted(dice.order(rank)) if kind == "permute" else regrouped(dice, view)


def averaged(dice: Dice, view: View) -> View:
    rank = len(view.shape)
    axes = dice.reduced_axes(rank) if rank > 1 else [0]
    shape = [1 if axis in axes else extent for axis, extent in enumerate(view.shape)]
    return View.dense(shape, f"{view.text} | mean {listed(axes)} keepdims")


def reduced(dice: Dice, view: View) -> View:
    result = averaged(dice, view)
    head, _, axes = result.text.rpartition("| mean")
    return View(result.array, f"{head}| {dice.choice(['mean', 'mean', 'max'])}{axes}")


def padded(dice: Dice, view: View) -> View:
    borders = [dice.choice([0, 0, 1, 3]) if extent > 4 else 0 for extent in view.shape]
    shape = [extent + 2 * border for extent, border in zip(view.shape, borders)]
    sides = f"before=({listed(borders)}) after=({listed(borders)})"
    return View.dense(shape, f"{view.text} | pad {sides}")


def resized(dice: Dice, view: View) -> View:
    """Resizes the two neighbouring axes that hold the most."""
    shape = view.shape
    first = max(range(len(shape)), key=lambda axis: math.prod(shape[axis : axis + 2]))
    axes = list(range(len(shape))[first : first + 2])
    factor = dice.choice([0.3, 0.5, 0.7, 1.4, 2])
    for axis in axes:
        shape[axis] = math.ceil(shape[axis] * factor)
    sizes = f"axis=({listed(axes)}) size=({listed([shape[axis] for axis in axes])})"
    mode = dice.choice(["", "", " mode=nearest"])
    return View.dense(shape, f"{view.text} | resize {sizes}{mode}")


def converted(dice: Dice, view: View) -> View:
    """A quarter have a scale for each channel, if an axis is short enough to list them."""
    few = [axis for axis, extent in enumerate(view.shape) if 1 < extent <= 4]
    scale = "scale=0.3"
    if few and dice.random() < 0.25:
        axis = dice.choice(few)
        scale = f"scale=({','.join(['0.3', '0.7', '1.1', '1.9'][: view.shape[axis]])}) axis={axis}"
    steps = ["cast f32", "cast f16", f"normalize offset=7 {scale}", f"quantize i8 {scale} zero=3"]
    return View(view.array, f"{view.text} | {dice.choice(steps)}")


def draw_source(dice: Dice, element_type: str) -> View:
    source = View.dense([1])
    while not has_usual_size(source, element_type):
        source = View.dense(dice.shape())
    return source


def draw_converting_chain(dice: Dice) -> Chain:
    element_type = dice.choice(["u8", "u8", "i8", "f16", "f32", "f32"])
    result = source = draw_source(dice, element_type)
    steps = [viewed] * dice.choice([0, 1, 1, 2, 3]) + [converted] * dice.choice([1, 1, 2, 3])
    steps += dice.choice([[], [padded], [reduced], [reduced], [resized], [resized, padded]])
    for step in dice.sample(steps, len(steps)):
        result = step(dice, result)
    notation = result.text.partition(" | ")[2]
    line = f"chain {element_type} 0 {source.numbers()} {notation}"
    return Chain(f"{element_type} {result.text}", line)


def draw_chain(dice: Dice) -> Chain:
    element_type = dice.element_type(averaged=True)
    source = draw_source(dice, element_type)
    steps = [viewed] * dice.choice([1, 1, 2, 3]) + [averaged]
    result = source
    for step in dice.sample(steps, len(steps)):
        result = step(dice, result)
    notation = result.text.partition(" | ")[2]
    line = f"chain {element_type} {dice.requantizes(element_type):d} {source.numbers()} {notation}"
    return Chain(f"{element_type} {result.text}", line)


def draw_chains(seed: int, count: int) -> list[Chain]:
    dice = Dice(seed)
    return [draw_chain(dice) for _ in range(count)]


def draw_converting_chains(seed: int, count: int) -> list[Chain]:
    dice = Dice(seed)
    return [draw_converting_chain(dice) for _ in range(count)]
