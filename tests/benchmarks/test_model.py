"""The cost model on real aarch64 programs. Its figures are counts, and no test reads a clock."""

import os
import unittest
from pathlib import Path

from analysis import comparison
from analysis.case_list import Case
from analysis.overheads import Overheads
from model import figures, profile, trace
from model.cycles import cycles_per_instruction
from model.programs import require_suitable

BENCH = Path(os.environ["AC_BENCH"])


def a55_cycles(*lines: str) -> int:
    return round(cycles_per_instruction(list(lines), "a55") * len(lines))


class Model(unittest.TestCase):
    def test_a_comparison_does_not_slow_the_a55s_later_loops(self) -> None:
        for comparison_, operation in {"cmp": "subs", "cmn": "adds", "tst": "ands"}.items():
            for operand in ("#16", "x9"):
                loop = [f"{operation} x2, x2, {operand}", "add x3, x3, x4"] * 50
                after = a55_cycles(f"{comparison_} x1, {operand}", *loop)
                self.assertAlmostEqual(after, a55_cycles(*loop), delta=1)

    def test_the_a55s_prologue_is_not_counted(self) -> None:
        pipeline_depth = 3
        self.assertEqual(a55_cycles(*["add x1, x2, x3", "add x4, x5, x6"] * 5), 5 + pipeline_depth)

    def test_the_a55_overlaps_loads_from_two_rows_and_forwards_accumulators(self) -> None:
        """Uncorrected, each of these instructions takes 4 cycles."""
        two_rows = [f"ld1 {{ v{i % 8}.8b }}, [x{i % 2}], #8" for i in range(100)]
        self.assertLess(a55_cycles(*two_rows), 210)
        self.assertLess(a55_cycles(*["smlal v0.4s, v1.4h, v2.4h"] * 100), 110)

    def test_a_copy_fills_the_caches_with_its_own_bytes(self) -> None:
        case = Case("copy", "u8", (16384,), "slice :")
        (region,) = comparison.trace_cases(BENCH, [case], "--contenders", "memcpy")
        self.assertEqual(region.label, "copy/memcpy")
        self.assertAlmostEqual(region.l1_fill_bytes, 2 * 16384, delta=1024)
        self.assertEqual(region.instructions, len(region.sample))
        self.assertEqual(region.instructions, sum(block.instructions for block in region.blocks))
        row = figures.figures_of(region)
        self.assertGreater(row["a55"], row["n1"])
        self.assertGreater(row["n1"], row["v2"])

    def test_the_region_of_one_step_holds_its_run_and_no_planning(self) -> None:
        (region,) = comparison.trace_cases(BENCH, [Case("a", "f32", (3, 5), "permute 1,0")])
        self.assertIn("ac_plan_run", profile.hottest_blocks(region, 1))
        self.assertNotIn("ac_permute_plan", profile.by_function(region))

    def test_planning_is_counted_for_every_operator(self) -> None:
        regions = trace.record([os.environ["AC_OVERHEADS"]])
        overheads = Overheads({r.label: {"instructions": r.instructions} for r in regions})
        operators = {"copy", "permute", "slice", "mean", "squeeze", "unsqueeze", "reshape"}
        self.assertEqual({name.split("_")[0] for name in overheads.planning}, operators)
        self.assertEqual(list(overheads.loops), ["nested", "macro", "callback"])

    def test_a_graph_runs_in_n_log_n_with_its_outputs_in_no_order(self) -> None:
        regions = trace.record([os.environ["AC_OVERHEADS"]])
        overheads = Overheads({r.label: {"instructions": r.instructions} for r in regions})
        self.assertLessEqual(overheads.graph_growth(10000), 1)


if __name__ == "__main__":
    require_suitable()
    unittest.main()
