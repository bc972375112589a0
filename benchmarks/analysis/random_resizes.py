"""The sweep's resizes: of planes, packed pixels and many channels, up and down, some of a view."""

import math

from .random_placements import Placement
from .views import WIDTHS, Dice, View, has_usual_size, listed

LINEAR_TYPES = ("u8", "u8", "i8", "f16", "f32", "f32")
CHANNELS = (2, 3, 3, 3, 4, 4, 5, 8, 16, 21, 32, 64)
GRIDS = ("half_pixel", "half_pixel", "align_corners", "asymmetric")


def draw_resize(dice: Dice, mode: str) -> Placement:
    kind = dice.choice(LINEAR_TYPES) if mode == "linear" else dice.element_type(averaged=False)
    is_planar, is_view = dice.random() < 0.35, dice.random() < 0.2
    channels = dice.choice((1, 1, *CHANNELS) if is_planar else CHANNELS)
    axes = [1, 2] if is_planar else [0, 1]
    while True:
        image = [round(2 ** dice.uniform(3, 10)) for _ in axes]
        view = source = View.dense([channels, *image] if is_planar else [*image, channels])
        if is_view:
            view = source.sliced([dice.part(extent) for extent in source.shape])
        shape, ratio = view.shape, 2 ** dice.uniform(-2.5, 2.5)
        for axis in axes:
            shape[axis] = math.ceil(shape[axis] * ratio * dice.uniform(0.8, 1.25))
        if source.span * WIDTHS[kind] <= 8e6 and has_usual_size(View.dense(shape), kind):
            break
    sizes = [shape[axis] for axis in axes]
    step = f"resize axis=({listed(axes)}) size=({listed(sizes)}) mode={mode}"
    text = f"{view.text} | {step} grid={dice.choice(GRIDS)}"
    line = f"place {kind} 0 {source.numbers()} 0 {text.partition(' | ')[2]}"
    return Placement(f"resize, {mode}", f"{kind} {text}", line)


def draw_resizes(seed: int, count: int) -> list[Placement]:
    dice = Dice(seed)
    return [draw_resize(dice, "nearest" if 3 * i < count else "linear") for i in range(count)]
