"""Top-k's exact instruction counts grow as n log k at most. No test reads a clock."""

import math
import os
import unittest

from model import trace
from model.programs import require_suitable


def regions(*cases: tuple[str, str, str, int, int]) -> list[trace.Region]:
    words = [str(word) for case in cases for word in case]
    return trace.record([os.environ["AC_TOP_K_REGIONS"], *words], windows=1)


class Growth(unittest.TestCase):
    def assert_n_log_k(self, element: str, output: str, n: int, k: int, factor: int) -> None:
        """No count is above factor x n log2(k), and ten times n takes under eleven times as many.

        A method of n k, or a sort of k^2, would be above the bound at the largest size."""
        sizes = [(n, k), (10 * n, k), (10 * n, 10 * k)]
        orders = ("ascending", "descending", "constant")
        found = iter(regions(*((element, o, output, *size) for o in orders for size in sizes)))
        counts = {order: [next(found).instructions for _ in sizes] for order in orders}
        print(f"{element} to {output}, at (n, k) of {sizes}: {counts}")
        for order, row in counts.items():
            self.assertLess(row[1] / row[0], 11, order)
            for count, (length, kept) in zip(row, sizes):
                self.assertLess(count / (length * math.log2(kept)), factor, order)

    def test_the_sieve(self) -> None:
        self.assert_n_log_k("f32", "i64", 3200, 30, factor=4)

    def test_a_heap_of_ranks(self) -> None:
        self.assert_n_log_k("f32", "i64", 2000, 400, factor=40)

    def test_a_heap_of_keys(self) -> None:
        self.assert_n_log_k("f64", "values", 400, 40, factor=60)

    def test_a_heap_of_indices(self) -> None:
        self.assert_n_log_k("i64", "i32", 200, 20, factor=160)

    def test_one_call_adds_at_most_1000_instructions_to_the_work_on_its_row(self) -> None:
        on_the_row = {
            "ac_top_k_by_sieve",
            "ac_load_keys",
            "make_keys",
            "count_above_each",
        }
        for output in ("i64", "both"):
            (call,) = regions(("f32", "ascending", output, 11, 5))
            rest = sum(b.instructions for b in call.blocks if b.symbol not in on_the_row)
            print(f"one call for {output}: {rest} instructions beyond its row's")
            self.assertLessEqual(rest, 1000)


if __name__ == "__main__":
    require_suitable()
    unittest.main()
