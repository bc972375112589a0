"""The sweep's reductions other than the mean. Each is set against the mean of the same view."""

from dataclasses import dataclass, replace

from .random_cases import Case, Family, Operation, mean, mean_into_view, mean_of_view
from .views import EXTENTS, Dice, View, has_usual_size, listed

# In the order of ac_reduction.
REDUCTIONS = ("sum", "mean", "min", "max", "sumsq", "meansq", "var", "argmin", "argmax")
# Those that share their kernels share a row of the table.
FAMILIES = {
    "sum": ("sum",),
    "min, max": ("min", "max"),
    "squares": ("sumsq", "meansq"),
    "variance": ("var",),
    "argmin, argmax": ("argmin", "argmax"),
}
TYPES = ("f32", "f32", "f32", "f16", "bf16", "i8", "u8")


@dataclass(frozen=True)
class Reduction:
    family: str
    name: str
    mean: Case  # whose views it takes

    @property
    def result_type(self) -> str:
        if self.name.startswith("arg"):
            return "i32"
        if "f" in self.mean.type or self.name in ("min", "max"):
            return self.mean.type
        return "i32" if self.name.startswith("sum") else "f32"

    @property
    def text(self) -> str:
        axes = listed(self.mean.operation.reduced or [])
        return self.mean.text.replace(f"mean {axes}", f"{self.name} {axes} type={self.result_type}")

    @property
    def line(self) -> str:
        tensors = self.mean.line.removeprefix("mean ")
        return f"reduce {tensors} {self.result_type} {REDUCTIONS.index(self.name)}"


def pool(dice: Dice) -> Operation:
    height, width = dice.choices([extent for extent in EXTENTS if extent >= 7], k=2)
    channels = dice.choice(EXTENTS)
    shape, axes = dice.choice(
        [([height, width, channels], [0, 1]), ([channels, height, width], [1, 2])]
    )
    size, step = dice.choice([(2, 2), (2, 1), (3, 2), (3, 1), (5, 1)])
    return Operation(View.dense(shape).windows(axes, size, step), reduced=[3, 4])


VIEWS: dict[Family, int] = {mean: 5, mean_of_view: 3, mean_into_view: 1, pool: 1}


def draw_reduction(dice: Dice, family: str) -> Reduction:
    name, element_type = dice.choice(FAMILIES[family]), dice.choice(TYPES)
    (views,) = dice.choices(list(VIEWS), list(VIEWS.values()))
    while True:
        try:
            operation = views(dice)
        except ValueError:  # too large for NumPy
            continue
        axes = [axis for axis in operation.reduced or () if operation.source.shape[axis] > 1]
        if name.startswith("arg") and not operation.target:
            axes = axes[-1:]
        suits = len(axes) == 1 if name.startswith("arg") else len(axes) > 0
        if suits and has_usual_size(operation.source, element_type):
            case = Case(views.__name__, element_type, False, replace(operation, reduced=axes))
            return Reduction(family, name, case)


def draw_reductions(seed: int, count: int) -> list[Reduction]:
    dice, families = Dice(seed), list(FAMILIES)
    return [draw_reduction(dice, families[i * len(families) // count]) for i in range(count)]
