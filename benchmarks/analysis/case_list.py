"""Case lists: one case a line, as name, type, input shape and steps.

Only ac-bench knows the many ways in which a list may be saved. This module reads the one plain form
that `ac-bench --list` prints, and in which the project keeps its own lists.
"""

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from model.programs import output_of

STANDARD = Path(__file__).resolve().parents[1] / "cases.tsv"
MODELS = STANDARD.with_name("model_cases.tsv")
MORE = STANDARD.with_name("more_cases.tsv")
CONVERSIONS = STANDARD.with_name("convert_cases.tsv")
LAYOUTS = STANDARD.with_name("convert_layout_cases.tsv")
MORE_CONVERSIONS = STANDARD.with_name("more_convert_cases.tsv")
PLACEMENT = STANDARD.with_name("placement_cases.tsv")
MORE_PLACEMENT = STANDARD.with_name("more_placement_cases.tsv")
REDUCTIONS = STANDARD.with_name("reduce_cases.tsv")
MORE_REDUCTIONS = STANDARD.with_name("more_reduce_cases.tsv")
RESIZES = STANDARD.with_name("resize_cases.tsv")
FEATURE_MAPS = STANDARD.with_name("resize_float_cases.tsv")
MORE_RESIZES = STANDARD.with_name("more_resize_cases.tsv")
ELEMENTWISE = STANDARD.with_name("elementwise_cases.tsv")
ELEMENTWISE_CHAINS = STANDARD.with_name("elementwise_chain_cases.tsv")
DEDICATED = STANDARD.with_name("dedicated_cases.tsv")
MORE_ELEMENTWISE = STANDARD.with_name("more_elementwise_cases.tsv")
ROWS = STANDARD.with_name("row_cases.tsv")
MORE_ROWS = STANDARD.with_name("more_row_cases.tsv")
CAMERA = STANDARD.with_name("camera_cases.tsv")
MORE_CAMERA = STANDARD.with_name("more_camera_cases.tsv")
FUSED = STANDARD.with_name("fused_cases.tsv")
FOLDED = STANDARD.with_name("folded_cases.tsv")
COLD = STANDARD.with_name("cold_cases.tsv")
# Those for which the peers are recorded.
RACED = (
    *(MODELS, STANDARD, MORE),
    *(CONVERSIONS, LAYOUTS, MORE_CONVERSIONS),
    *(PLACEMENT, MORE_PLACEMENT),
    *(REDUCTIONS, MORE_REDUCTIONS),
    *(RESIZES, FEATURE_MAPS, MORE_RESIZES),
    *(ELEMENTWISE, ELEMENTWISE_CHAINS, DEDICATED, MORE_ELEMENTWISE),
    *(ROWS, MORE_ROWS),
    *(CAMERA, MORE_CAMERA),
)


@dataclass(frozen=True)
class Case:
    name: str
    type: str  # with several inputs, that of each: i8+f32
    shape: tuple[int, ...]
    steps: str
    further_shapes: str = ""  # as they follow the first: +256

    @property
    def shapes(self) -> str:
        return "x".join(map(str, self.shape)) + self.further_shapes

    @property
    def family(self) -> str:
        """The operator of a single step, or "chain"."""
        return "chain" if re.search("[|;]", self.steps) else self.steps.split()[0]

    def __str__(self) -> str:
        return "\t".join([self.name, self.type, self.shapes, self.steps])


def parse(line: str) -> Case:
    """Raises ValueError unless the line is as `ac-bench --list` prints it."""
    name, types, shapes, steps = line.split("\t")
    first, plus, others = shapes.partition("+")
    return Case(name, types, tuple(map(int, first.split("x"))), steps, plus + others)


def matching(pattern: str, lines: list[str], path: Path) -> list[Case]:
    """The cases whose name or family holds a match of `pattern`: at least one."""
    try:
        wanted = re.compile(pattern)
        cases = [parse(line) for line in lines if line and not line.startswith("#")]
    except re.error as error:
        sys.exit(f"'{pattern}' is not a regular expression: {error}")
    except ValueError:
        sys.exit(f"{path} must have four fields a line, as `ac-bench --list` prints them")
    cases = [case for case in cases if wanted.search(case.name) or wanted.search(case.family)]
    if not cases:
        sys.exit(f"no case of {path} matches '{pattern}'")
    return cases


def read(path: Path, pattern: str = "") -> list[Case]:
    """From one of the project's own lists."""
    return matching(pattern, path.read_text("utf-8").split("\n"), path)


def read_through(bench: list[str], path: Path, pattern: str = "") -> list[Case]:
    """From a user's list, however it was saved. `bench` is a command that runs ac-bench."""
    return matching(pattern, output_of([*bench, "--cases", str(path), "--list"]).split("\n"), path)


@contextmanager
def as_file(cases: Iterable[Case]) -> Iterator[str]:
    """The path of a temporary list of these cases."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".tsv") as file:
        file.writelines(f"{case}\n" for case in cases)
        file.flush()
        yield file.name
