"""What ac-overheads measures: planning, the window loop, and the runs of graphs of many outputs."""

import math

from model.figures import Table

from .comparison import rows_of

MOST_PLANNING_INSTRUCTIONS = 3000
MOST_LOOP_COST = 1.05
LOOP_COLUMNS = ("instructions", "n1", "v2")


class Overheads:
    def __init__(self, table: Table) -> None:
        self.planning = {name: row["instructions"] for name, row in rows_of("plan", table).items()}
        self.loops = rows_of("loop", table)
        self.graphs = {int(n): row["instructions"] for n, row in rows_of("graph", table).items()}

    def loop_cost(self, form: str, column: str) -> float:
        return self.loops[form][column] / self.loops["nested"][column]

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
            f"graph: a run with {outputs} outputs takes more than n log n"
            for outputs in self.graphs
            if self.graph_growth(outputs) > 1
        ]
        return missed
