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


def keys(t: Array, a: float) -> Array:
    near, far = (a + 2) * t**3 - (a + 3) * t**2 + 1, a * (t**3 - 5 * t**2 + 8 * t - 4)
    return np.select([t < 1, t < 2], [near, far])


def weights(n: int, m: float, mode: str, antialias: bool = False, a: float = 0) -> Array:
    """A row for each output, on the half-pixel grid. `m` need not be whole."""
    edges = np.arange(int(m) + 1)[:, None] * n / m
    if mode == "area":
        return np.diff((edges - np.arange(n)).clip(0, 1), axis=0) * m / n
    taps = np.arange(n) if antialias else np.arange(-2, n + 2)
    t = abs(taps + 0.5 - (edges[:-1] + edges[1:]) / 2) / (max(n / m, 1) if antialias else 1)
    rows = (keys(t, a) if mode == "cubic" else (1 - t).clip(0)) @ np.eye(n)[taps.clip(0, n - 1)]
    return np.asarray(rows / rows.sum(1, keepdims=True))


def filtered(image: Array, size: tuple[float, float], **how: Any) -> Array:
    """The columns go first. An antialiased integer is clamped after each axis, as by Pillow."""
    result = image.astype(float)
    for axis in (1, 0):
        rows = weights(image.shape[axis], size[axis], **how)
        result = np.moveaxis(np.tensordot(rows, result, (1, axis)), 0, axis)
        if image.dtype.kind != "f" and (axis == 0 or how.get("antialias")):
            result = result.clip(np.iinfo(image.dtype).min, np.iinfo(image.dtype).max)
    return result


FILTERS: dict[str, dict[str, Any]] = {
    "mode=cubic": {"mode": "cubic", "a": -0.75},
    "mode=area": {"mode": "area"},
    "antialias": {"mode": "linear", "antialias": True},
    "mode=cubic antialias": {"mode": "cubic", "antialias": True, "a": -0.5},
}


class Filters(AcRunTest):
    def assert_filtered(self, actual: Array, image: Array, expected: Array) -> None:
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, image.dtype))
        largest = float(abs(image).max())
        error = {"float32": 1e-5 * largest, "float16": 2**-10 * largest}.get(image.dtype.name, 1)
        np.testing.assert_allclose(actual, expected, 0, error)

    def test_each_filter_is_its_matrix_of_weights_in_each_type(self) -> None:
        for options, how in FILTERS.items():
            for dtype in ("u1", "i1", "u2", "f2", "f4"):
                with self.subTest(options, dtype=dtype):
                    image = random_array((23, 13, 3), dtype)
                    actual = self.apply(image, f"resize axis=(0,1) size=(7,30) {options}")
                    self.assert_filtered(actual, image, filtered(image, (7, 30), **how))

    def test_the_coefficient_may_be_set_even_to_zero(self) -> None:
        image = random_array((9, 7))
        for a in (0, -0.5, -1):
            with self.subTest(a):
                actual = self.apply(image, f"resize axis=(0,1) size=(5,16) mode=cubic a={a}")
                self.assert_filtered(actual, image, filtered(image, (5, 16), mode="cubic", a=a))

    def test_the_grid_follows_a_scale_and_not_the_size_that_it_gives(self) -> None:
        image = random_array((9, 7))
        for options, how in (FILTERS | {"": {"mode": "linear"}}).items():
            with self.subTest(options):
                actual = self.apply(image, f"resize axis=(1,0) scale=(1.5,0.625) {options}")
                self.assert_filtered(actual, image, filtered(image, (5.625, 10.5), **how))

    def test_a_single_scale_is_for_both_axes(self) -> None:
        actual = self.apply(X, "resize axis=(0,1) scale=2 mode=nearest")
        self.assert_same(actual, X.repeat(2, 0).repeat(2, 1))

    def test_a_constant_image_stays_constant(self) -> None:
        for options in FILTERS:
            for value in (np.uint8(255), np.float32(0.1)):
                with self.subTest(options, value=value):
                    steps = f"resize axis=(0,1) size=(3,19) {options}"
                    actual = self.apply(np.full((11, 7), value), steps)
                    self.assert_same(actual, np.full((3, 19), value))

    def test_the_answers_that_other_libraries_get_wrong(self) -> None:
        rows: list[tuple[list[int], str, list[float]]] = [
            ([0, 0, 255, 255], "size=8 mode=cubic", [0, -8.965, -26.895, 57.773]),
            ([0, 0, 255, 255], "size=8 mode=cubic antialias", [0, -5.584, -17.519, 51.797]),
            ([80, 0, 0, 0], "size=2 antialias", [34.286, 0]),
            ([0, 30, 60], "size=2 mode=area", [10, 50]),
        ]
        for line, options, start in rows:
            with self.subTest(options):
                actual = self.apply(np.array(line, np.float32), f"resize axis=0 {options}")
                np.testing.assert_allclose(actual[:4], start, 0, 6e-4)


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
            "resize axis=0 size=6 mode=lanczos": "nearest, cubic or area at 'lanczos'",
            "resize axis=0 size=6 scale=2": "size= or scale=, not both",
            "resize axis=0 scale=0": "a scale is 0, and must be above 0",
            "resize axis=(0,1) scale=(2,-1)": "a scale is -1",
            "resize axis=0 scale=nan": "a scale is nan",
            "resize axis=0 scale=1,5": "axis= must give two axes",
            "resize scale=2": "axis= must give one axis or two",
            "resize axis=0 scale=": "scale= takes one number or two",
            "resize axis=0 scale=1e10": "scale",
            "resize axis=0 size=10 mode=nearest antialias": "mode=cubic take antialias",
            "resize axis=0 size=6 mode=area antialias": "mode=cubic take antialias",
            "resize axis=0 size=6 mode=area grid=asymmetric": "grid",
            "resize axis=0 size=6 a=-0.5": "only mode=cubic takes a=",
            "resize axis=0 size=6 mode=cubic a=0.5": "0.5",
            "resize axis=0 size=6 grid=corners": "expected half_pixel, align_corners or",
            "resize axis=0 size=6 rounding=floor": "only mode=nearest takes a rounding",
            "cast i32 | resize axis=0 size=6": "i32",
        }.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps)
