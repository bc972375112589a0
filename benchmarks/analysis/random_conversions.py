"""The sweep's conversions: the views of its copies, with another type on each side."""

from dataclasses import dataclass

from .random_cases import PERCENTAGES, Case, draw_case
from .views import Dice

TYPES = ("u8", "i8", "i16", "f16", "bf16", "f32")
WEIGHTS = (3, 3, 1, 2, 1, 6)
NOT_COPIES = ("mean", "reshape")


@dataclass(frozen=True)
class Conversion:
    copy: Case  # whose views it takes
    source_type: str
    target_type: str
    axis: int  # that has a scale for each channel, or -1

    @property
    def text(self) -> str:
        views = self.copy.text.split(maxsplit=1)[1]
        channels = f", scaled along axis {self.axis}" if self.axis >= 0 else ""
        return f"{self.source_type} {views} to {self.target_type}{channels}"

    @property
    def line(self) -> str:
        does = self.copy.operation
        tensors = f"{does.source.numbers()} {does.output.numbers()}"
        return f"convert {self.source_type} 0 {tensors} {self.target_type} {self.axis}"


def draw_conversions(seed: int, count: int) -> list[Conversion]:
    dice = Dice(seed)
    shares = {f: n for f, n in PERCENTAGES.items() if not f.__name__.startswith(NOT_COPIES)}
    conversions = []
    for family in dice.choices(list(shares), list(shares.values()), k=count):
        copy = draw_case(dice, family)
        source, target = dice.choices(TYPES, WEIGHTS, k=2)
        rank = len(copy.operation.source.shape)
        axis = dice.randrange(rank) if dice.random() < 0.25 else -1
        conversions.append(Conversion(copy, source, target, axis))
    return conversions
