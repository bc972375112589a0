"""What ac-overheads measures: planning, and the window loop against hand-nested loops."""

from model.figures import Table

from .comparison import rows_of

MOST_PLANNING_INSTRUCTIONS = 2000
MOST_LOOP_COST = 1.05
LOOP_COLUMNS = ("instructions", "n1", "v2")


class Overheads:
    def __init__(self, table: Table) -> None:
        self.planning = {name: row["instructions"] for name, row in rows_of("plan", table).items()}
        self.loops = rows_of("loop", table)

    def loop_cost(self, form: str, column: str) -> float:
        return self.loops[form][column] / self.loops["nested"][column]

    def missed_targets(self) -> list[str]:
        return [
            f"planning: {name} takes {count} instructions, above {MOST_PLANNING_INSTRUCTIONS}"
            for name, count in self.planning.items()
            if count > MOST_PLANNING_INSTRUCTIONS
        ] + [
            f"loop: the {form} form has {cost:.3f} times the nested loops' {column} figure, "
            f"above {MOST_LOOP_COST}"
            for form in self.loops
            for column in LOOP_COLUMNS
            if (cost := self.loop_cost(form, column)) > MOST_LOOP_COST
        ]
