"""ac-run agrees with NumPy on the benchmarks' workloads, and runs them on NEON where it can."""

import re
from pathlib import Path

import numpy as np

from ac_run import AcRunTest, Array, has_neon, random_array

CASES = Path(__file__).parents[2] / "benchmarks" / "cases.tsv"


def dtype_of(name: str) -> str:
    """NumPy's code for one of the library's type names: f32 is f4."""
    return f"{name[0]}{int(name[1:]) // 8}"


def index_of(entry: str) -> int | slice:
    parts = [int(part) if part else None for part in entry.split(":")]
    return slice(*parts) if ":" in entry else int(entry)


def evaluate(array: Array, steps: str) -> Array:
    """The steps in NumPy. Means come out in float64."""
    for step in steps.split("|"):
        name, arguments = step.split()
        if name == "slice":
            array = array[tuple(map(index_of, arguments.split(",")))]
            continue
        numbers = tuple(map(int, arguments.split(",")))
        if name == "mean":
            array = np.asarray(array.mean(numbers, np.float64))
        elif name == "permute":
            array = array.transpose(numbers)
        else:
            assert name == "reshape", step
            array = array.reshape(numbers)
    return array


def patterns() -> list[tuple[str, tuple[int, ...], str]]:
    """The type, shape and step of each access pattern that must have a NEON kernel."""
    found: list[tuple[str, tuple[int, ...], str]] = []
    for dtype in ("u1", "f2", "f4", "f8"):
        found.append((dtype, (67, 45), "permute 1,0"))
        found.append((dtype, (99, 20), "slice :,:5"))
        found += [(dtype, (999,), f"slice ::{step}") for step in (-1, 2, 3, 4)]
        for channels in (2, 3, 4):
            found.append((dtype, (99, channels), "permute 1,0"))
            found.append((dtype, (channels, 99), "permute 1,0"))
    for dtype in ("f4", "f2", "i1", "u1"):
        found += [(dtype, (67, 131), f"mean {axis}") for axis in (0, 1)]
    return found


class Workloads(AcRunTest):
    def check(self, dtype: str, shape: tuple[int, ...], steps: str) -> str:
        """Compares one run with NumPy, and returns what --explain printed."""
        array = random_array(shape, dtype)
        np.save(self.input, array)
        explanation = self.call("--explain", self.input, self.output, steps).stdout.decode()
        actual, exact = self.result(), evaluate(array, steps)

        if "mean" not in steps:
            self.assert_same(actual, exact)
        elif array.dtype.kind != "f":
            rounded = np.trunc(exact + np.copysign(0.5, exact))
            self.assert_same(actual, np.asarray(rounded).astype(dtype))
        else:
            self.assertEqual((actual.shape, actual.dtype), (exact.shape, array.dtype))
            bound = 1e-5 * evaluate(np.abs(array), steps)
            low, high = (exact - bound).astype(dtype), (exact + bound).astype(dtype)
            self.assertTrue(np.all((low <= actual) & (actual <= high)))
        return explanation

    def assert_vectorised(self, explanation: str) -> None:
        kernels = re.findall(r"kernel (\S+) \((\w+)\)", explanation)
        self.assertTrue(kernels, explanation)
        for name, backend in kernels:
            self.assertTrue(name == "memcpy" or backend in ("neon", "dotprod", "fp16"), explanation)

    def test_every_benchmark_case_agrees_with_numpy(self) -> None:
        rows = [row for row in CASES.read_text().splitlines() if row and not row.startswith("#")]
        self.assertGreaterEqual(len(rows), 52)
        for name, type_name, extents, steps in (row.split("\t") for row in rows):
            with self.subTest(name):
                shape = tuple(map(int, extents.split("x")))
                explanation = self.check(dtype_of(type_name), shape, steps)
                if has_neon():
                    self.assert_vectorised(explanation)

    def test_each_common_pattern_runs_on_neon(self) -> None:
        if not has_neon():
            self.skipTest("not an AArch64 build")
        for pattern in patterns():
            with self.subTest(pattern):
                explanation = self.check(*pattern)
                self.assert_vectorised(explanation)
                self.assertNotIn("memcpy", explanation)
