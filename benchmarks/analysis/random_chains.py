"""The sweep's chains: one to three views and a mean, in any order, on a dense input."""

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


def draw_chain(dice: Dice) -> Chain:
    element_type = dice.element_type(averaged=True)
    source = View.dense([1])
    while not has_usual_size(source, element_type):
        source = View.dense(dice.shape())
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
