"""Case lists: one case a line, as name, type, input shape and steps.

harness/case_fields.h says how a line may be written.
"""

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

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
FUSED = STANDARD.with_name("fused_cases.tsv")
COLD = STANDARD.with_name("cold_cases.tsv")
# Those for which the peers are recorded.
RACED = (
    *(MODELS, STANDARD, MORE),
    *(CONVERSIONS, LAYOUTS, MORE_CONVERSIONS),
    *(PLACEMENT, MORE_PLACEMENT),
    *(REDUCTIONS, MORE_REDUCTIONS),
    *(RESIZES, FEATURE_MAPS, MORE_RESIZES),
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


def trim(field: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", field.strip())


def parse(line: str) -> Case | None:
    fields = re.split(r"\t\s*", line.strip(), maxsplit=3)
    if len(fields) < 4:
        fields = re.split(r"[\s,;]+", line.strip(), maxsplit=3)
    if len(fields) < 4:
        return None
    name, types, shapes, steps = map(trim, fields)
    types, shapes = (text.replace(" ", "").lower() for text in (types, shapes))
    if not steps or not (parts := re.fullmatch(r"(\d+(?:x\d+)*)((?:[x+]\d+)*)", shapes)):
        return None
    types = re.sub(r"(b?f)loat|(u)int|(i)nt", r"\1\2\3", types)  # uint8 is u8
    return Case(name, types, tuple(map(int, parts[1].split("x"))), steps, parts[2])


def read(path: Path, pattern: str = "") -> list[Case]:
    """The cases whose name or family holds a match of `pattern`: at least one."""
    try:
        wanted = re.compile(pattern)
        lines = path.read_text("utf-8", "replace").replace("\N{BOM}", "").splitlines()
    except re.error as error:
        sys.exit(f"'{pattern}' is not a regular expression: {error}")
    except OSError as error:
        sys.exit(f"cannot read {path}: {error.strerror}")
    cases = []
    for number, line in enumerate(lines, start=1):
        if "\0" in line:
            sys.exit(f"{path}:{number}: the text is UTF-16: save it as UTF-8")
        if re.match(r'[\s,;"]*(#|$)', line):
            continue
        if not (case := parse(line)):
            sys.exit(f"{path}:{number}: expected a name, a type, a shape and steps")
        if wanted.search(case.name) or wanted.search(case.family):
            cases.append(case)
    if not cases:
        sys.exit(f"no case of {path} matches '{pattern}'")
    return cases


@contextmanager
def as_file(cases: Iterable[Case]) -> Iterator[str]:
    """The path of a temporary list of these cases."""
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as file:
        file.writelines(f"{case}\n" for case in cases)
        file.flush()
        yield file.name
