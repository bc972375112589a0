"""The step that resizes."""

from typing import Any

import numpy as np

from ac_run import AcRunTest, Array, random_array

X = random_array((5, 7, 3), np.uint8)


def places(grid: str, n: int, m: int) -> Array:
    i = np.arange(m)
    formulas = {
        "half_pixel": ((2 * i + 1) * n - m) / (2 * m),
        "align_corners": i * (n - 1) / (m - 1),
        "asymmetric": i * n / m,
    }
    return np.asarray(formulas[grid].clip(0, n - 1))


def linear(array: Array, grid: str, sizes: dict[int, int]) -> Array:
    for axis, size in sizes.items():
        n = array.shape[axis]
        at, known = places(grid, n, size), np.arange(n)
        array = np.apply_along_axis(lambda line: np.interp(at, known, line), axis, array)
    return array


class Resize(AcRunTest):
    def test_linear_is_numpys_interpolation_on_each_grid(self) -> None:
        rows: list[tuple[str, str, Any, float]] = [
            ("", "half_pixel", np.uint8, 1.5),
            ("grid=align_corners", "align_corners", np.float32, 255e-6),
            ("mode=linear grid=asymmetric", "asymmetric", np.float16, 2**-4),
        ]
        for options, grid, dtype, error in rows:
            with self.subTest(grid):
                actual = self.apply(X.astype(dtype), f"resize axis=(1,0) size=(4,11) {options}")
                self.assertEqual(actual.dtype, dtype)
                np.testing.assert_allclose(actual, linear(X, grid, {1: 4, 0: 11}), 0, error)

    def test_nearest_takes_the_elements_that_its_rounding_names(self) -> None:
        centres = places("half_pixel", 7, 12)
        for options, taken in {
            "": np.floor(centres + 0.5),
            "grid=asymmetric": np.floor(places("asymmetric", 7, 12)),
            "rounding=ceil": np.ceil(centres),
            "rounding=floor": np.floor(centres),
        }.items():
            with self.subTest(options):
                actual = self.apply(X, f"resize axis=-2 size=12 mode=nearest {options}")
                self.assert_same(actual, X.take(taken.astype(int), 1))

    def test_nearest_by_whole_factors_takes_any_number_of_axes(self) -> None:
        actual = self.apply(X, "resize axis=(0,1,2) size=(10,21,6) mode=nearest")
        self.assert_same(actual, X.repeat(2, 0).repeat(3, 1).repeat(2, 2))

    def test_a_mistake_is_named_and_writes_nothing(self) -> None:
        np.save(self.input, X)
        for steps, cause in {
            "resize axis=(0,1) size=6": "one size for each axis",
            "resize axis=(0,-3) size=(10,10) mode=nearest": "axis -3 is repeated",
            "resize axis=3 size=6 mode=nearest": "axis 3 is out of range",
            "resize axis=(0,1,2) size=(2,2,2)": "axes",
            "resize axis=0 size=6 mode=cubic": "expected linear or nearest at 'cubic'",
            "resize axis=0 size=6 grid=corners": "expected half_pixel, align_corners or",
            "resize axis=0 size=6 rounding=floor": "only mode=nearest takes a rounding",
            "cast i32 | resize axis=0 size=6": "i32",
        }.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps)
