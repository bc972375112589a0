"""The sweep's concats, pads, tiles and gathers, of dense tensors."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .views import EXTENTS, Dice, Shape, View, has_usual_size, listed

PAD_MODES = ["constant"] * 4 + ["edge", "reflect", "symmetric", "wrap"]


@dataclass(frozen=True)
class Placement:
    family: str
    text: str
    line: str


@dataclass(frozen=True)
class Steps:
    text: str
    source: Shape
    result: Shape
    indices: int = 0


def concat(dice: Dice) -> Steps:
    """Its inputs lie one after the other in the one tensor that a case has."""
    shape = dice.shape()
    axis = dice.choice([len(shape) - 1, dice.randrange(len(shape))])
    extents = [shape[axis], *dice.choices(EXTENTS, k=dice.choice([1, 1, 1, 2, 3]))]
    chains, end = [], 0
    for number, extent in enumerate(extents):
        shape[axis] = extent
        start, end = end, end + math.prod(shape)
        chains.append(f"a{number} = slice {start}:{end} | reshape {listed(shape)} ; ")
    names = ",".join(f"a{number}" for number in range(len(extents)))
    return Steps(f"{''.join(chains)}concat {names} axis={axis}", [end], [end])


def pad(dice: Dice) -> Steps:
    shape = dice.shape()
    axes = dice.sample(range(len(shape)), dice.choice([1, 2, 2]))
    before, after = (
        [dice.choice([0, 1, 1, 1, 2, 3]) * (axis in axes) for axis in range(len(shape))]
        for _ in range(2)
    )
    text = f"pad before=({listed(before)}) after=({listed(after)}) mode={dice.choice(PAD_MODES)}"
    return Steps(text, shape, [sum(parts) for parts in zip(shape, before, after)])


def tile(dice: Dice) -> Steps:
    shape = dice.shape(1, 3)
    repeats = dice.choices([1, 1, 1, 2, 2, 3, 4, 8, 32], k=len(shape))
    return Steps(f"tile {listed(repeats)}", shape, [n * k for n, k in zip(shape, repeats)])


def gather(dice: Dice) -> Steps:
    shape = dice.shape(1, 3)
    axis, count = dice.randrange(len(shape)), dice.choice(EXTENTS)
    return Steps(f"gather x1 axis={axis}", shape, [*shape[:axis], count, *shape[axis + 1 :]], count)


def draw_placement(dice: Dice, family: Callable[[Dice], Steps]) -> Placement:
    kind = dice.element_type(averaged=False)
    while True:
        steps = family(dice)
        if max(map(math.prod, (steps.source, steps.result))) > 10**6:
            continue
        source = View.dense(steps.source)
        if has_usual_size(View.dense(steps.result), kind):
            line = f"place {kind} 0 {source.numbers()} {steps.indices} {steps.text}"
            return Placement(family.__name__, f"{kind} {source.text} | {steps.text}", line)


def draw_placements(seed: int, count: int) -> list[Placement]:
    dice = Dice(seed)
    families = (concat, pad, tile, gather)
    return [draw_placement(dice, families[i * len(families) // count]) for i in range(count)]
