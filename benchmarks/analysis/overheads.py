"""What ac-overheads measures: planning, the window loop, graphs of many outputs, and reshapes."""

import math
import re
from dataclasses import dataclass

from model.figures import Table
from model.trace import Region

from .comparison import rows_of

MOST_PLANNING_INSTRUCTIONS = 3000
MOST_LAYER_INSTRUCTIONS = 1500
MOST_LOOP_COST = 1.05
MOST_OVER_PLAIN_LOOPS = {"map": 1.0, "winograd": 1.1}  # in modelled N1 cycles
LOOP_COLUMNS = ("instructions", "n1", "v2")
MOST_ROW_CALL_INSTRUCTIONS = 1000
# The functions of src/cpu/row_kernels.h, and the kernels of ops.
ROW_KERNELS = re.compile(r"_major$|^finish_|^(recentre|widen|narrow)$|_kernel$")


def row_calls(regions: list[Region]) -> dict[str, int]:
    """The instructions beyond its kernels that each call of a softmax or a norm takes."""
    return {
        region.label.removeprefix("row/"): sum(
            block.instructions for block in region.blocks if not ROW_KERNELS.search(block.symbol)
        )
        for region in regions
        if region.label.startswith("row/")
    }


def missed_row_calls(calls: dict[str, int]) -> list[str]:
    return [
        f"row: {name} takes {count} instructions, above {MOST_ROW_CALL_INSTRUCTIONS}"
        for name, count in calls.items()
        if count > MOST_ROW_CALL_INSTRUCTIONS
    ]


@dataclass(frozen=True)
class Reshape:
    name: str
    layers: int
    passes: int
    instructions: int

    @staticmethod
    def of(label: str, instructions: int) -> "Reshape":
        name, layers, passes = label.split(",")
        return Reshape(name, int(layers), int(passes), instructions)

    @property
    def limit(self) -> int:
        return self.layers * MOST_LAYER_INSTRUCTIONS + self.passes * MOST_PLANNING_INSTRUCTIONS


class Overheads:
    def __init__(self, table: Table) -> None:
        self.planning = {name: row["instructions"] for name, row in rows_of("plan", table).items()}
        self.loops = rows_of("loop", table)
        self.own_kernels = rows_of("own", table)
        self.plain_loops = rows_of("plain", table)
        self.graphs = {int(n): row["instructions"] for n, row in rows_of("graph", table).items()}
        self.reshapes = [
            Reshape.of(label, row["instructions"])
            for label, row in rows_of("reshape", table).items()
        ]

    def loop_cost(self, form: str, column: str) -> float:
        return self.loops[form][column] / self.loops["nested"][column]

    def own_cost(self, name: str, column: str) -> float:
        """A user's kernel in the library, over the same work in plain loops."""
        return self.own_kernels[name][column] / self.plain_loops[name][column]

    def graph_growth(self, outputs: int) -> float:
        """A run's instructions over n log n, as a share of the smallest graph's."""
        own, smallest = (self.graphs[n] / (n * math.log(n)) for n in (outputs, min(self.graphs)))
        return own / smallest

    def missed_targets(self) -> list[str]:
        missed = [
            f"planning: {name} takes {count} instructions, above {MOST_PLANNING_INSTRUCTIONS}"
            for name, count in self.planning.items()
            if count > MOST_PLANNING_INSTRUCTIONS
        ]
        missed += [
            f"loop: the {form} form has {cost:.3f} times the nested loops' {column} figure, "
            f"above {MOST_LOOP_COST}"
            for form in self.loops
            for column in LOOP_COLUMNS
            if (cost := self.loop_cost(form, column)) > MOST_LOOP_COST
        ]
        missed += [
            f"own kernel: {name} takes {cost:.3f} times the plain loops' N1 cycles, above {most}"
            for name in self.own_kernels
            if (cost := self.own_cost(name, "n1"))
            > (most := MOST_OVER_PLAIN_LOOPS[name.partition("_")[0]])
        ]
        missed += [
            f"graph: a run with {outputs} outputs takes more than n log n"
            for outputs in self.graphs
            if self.graph_growth(outputs) > 1
        ]
        missed += [
            f"reshape: {r.name} takes {r.instructions} instructions, above {r.limit}"
            for r in self.reshapes
            if r.instructions > r.limit
        ]
        return missed
