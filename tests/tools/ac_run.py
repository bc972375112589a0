"""Runs the tests of ac-run that lie beside this file, and holds what they share.

usage: ac_run.py [EMULATOR...] AC_RUN

AC_RUN_TESTS=NAME in the environment takes only those of test_ac_run_NAME.py.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

COMMAND = sys.argv[1:]
ELF_MACHINE_AARCH64 = b"\xb7\x00"


def has_neon() -> bool:
    """Asks the program's ELF header, so that a build that lost its NEON kernels fails."""
    with open(COMMAND[-1], "rb") as program:
        return program.read(20)[18:] == ELF_MACHINE_AARCH64 or "AC_SIMDE" in os.environ


def random_array(shape: tuple[int, ...], dtype: npt.DTypeLike = np.float32) -> Array:
    generator = np.random.default_rng(len(shape))
    if np.dtype(dtype).kind == "f":
        return np.asarray(generator.normal(1, 2, shape)).astype(dtype)
    return np.asarray(generator.integers(0, 2**64, shape, np.uint64)).astype(dtype)


class AcRunTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.input = self.folder / "in.npy"
        self.output = self.folder / "out.npy"

    def call(
        self, *arguments: str | Path, status: int = 0, **options: Any
    ) -> "subprocess.CompletedProcess[bytes]":
        """Runs ac-run and checks its exit status. `options` go to subprocess.run."""
        options.setdefault("stdout", subprocess.PIPE)
        result = subprocess.run(
            [*COMMAND, *arguments], stderr=subprocess.PIPE, timeout=120, check=False, **options
        )
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        return result

    def given(self, *arrays: Array) -> list[str]:
        """The flags that make these x1, x2 and so on."""
        for index, array in enumerate(arrays):
            np.save(self.folder / f"x{index + 1}.npy", array)
        return [f"--input={self.folder}/x{index + 1}.npy" for index in range(len(arrays))]

    def result(self) -> Array:
        return np.asarray(np.load(self.output))

    def apply(self, array: Array, steps: str, *flags: str) -> Array:
        np.save(self.input, array)
        self.call(*flags, self.input, self.output, steps)
        return self.result()

    def assert_same(self, actual: Array, expected: Array) -> None:
        """The same shape, type and bits; `expected` may be in either byte order."""
        native = expected.dtype.newbyteorder("=")
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, native))
        self.assertTrue(actual.tobytes() == expected.astype(native).tobytes(), "the values differ")

    def assert_refused(
        self, cause: str, steps: str, *flags: str, status: int = 1, **options: Any
    ) -> None:
        """A run on `self.input` fails, says why, and leaves the output and its folder alone."""
        self.output.write_bytes(b"precious")
        before = set(self.folder.iterdir())
        result = self.call(*flags, self.input, self.output, steps, status=status, **options)
        self.assertIn(cause, result.stderr.decode())
        self.assertEqual(self.output.read_bytes(), b"precious")
        self.assertEqual(set(self.folder.iterdir()), before)


if __name__ == "__main__":
    pattern = f"test_ac_run_{os.environ.get('AC_RUN_TESTS', '*')}.py"
    if not any(Path(__file__).parent.glob(pattern)):
        sys.exit(f"no test is in a file named {pattern}")
    unittest.main(module=None, argv=[sys.argv[0], "discover", str(Path(__file__).parent), pattern])
