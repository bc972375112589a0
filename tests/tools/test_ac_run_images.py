"""The steps for YUV and for warps."""

from typing import Any

import numpy as np

from ac_run import AcRunTest, Array, random_array

# The weights of red and of blue in Y.
STANDARDS = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}
NV12 = "u = x1 | slice :,:,0 ; v = x1 | slice :,:,1 ; yuv_to_rgb u,v"
TILT = np.array([[0.875, -0.375, 2.25], [0.375, 1.125, -3.5]])  # Its places need only 3 bits.
TILTED = f"warp matrix={TILT.tolist()} size=(14,19)"


def rgb_of(y: Array, u: Array, v: Array, standard: str = "bt601", full: bool = False) -> Array:
    """Undoes the standard's own definition of Y, U and V."""
    red, blue = STANDARDS[standard]
    luma = np.array([red, 1 - red - blue, blue])
    forward = np.stack(
        [luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)]
    )
    spans = [[255], [255], [255]] if full else [[219], [224], [224]]
    at = np.ix_(*(np.arange(n) // (1 if n == m else 2) for n, m in zip(y.shape, u.shape)))
    coded = np.stack([y, u[at], v[at]], -1) - [0 if full else 16, 128, 128]
    return np.asarray(coded @ np.linalg.inv(forward * spans / 255).T).clip(0, 255)


def planes(luma: tuple[int, ...], chroma: tuple[int, ...]) -> list[Array]:
    return [random_array(luma, np.uint8), *random_array((2, *chroma), np.uint8)]


def warped(
    image: Array, matrix: Array, size: tuple[int, int], nearest: bool = False, **border: Any
) -> Array:
    """`border` is for np.pad."""
    padded = np.pad(image.astype(float), ((2, 2), (2, 2), (0, 0)), **border)
    rows, columns = np.indices(size)
    places = np.tensordot(matrix, [columns, rows, np.ones(size)], 1)
    x, y = np.floor(places + 0.5) if nearest else places
    tents = [
        (1 - abs(place.clip(-1, n)[..., None] - np.arange(-2, n + 2))).clip(0)
        for place, n in zip((y, x), image.shape)
    ]
    return np.asarray(np.einsum("rcy,rcx,yxk->rck", *tents, padded))


class Yuv(AcRunTest):
    def test_each_standard_and_range_is_within_a_level(self) -> None:
        y, u, v = planes((18, 40), (9, 20))
        for standard in STANDARDS:
            for span in ("limited", "full"):
                with self.subTest(standard, range=span):
                    steps = f"yuv_to_rgb x1,x2 matrix={standard} range={span}"
                    actual = self.apply(y, steps, *self.given(u, v))
                    self.assertEqual(actual.dtype, np.uint8)
                    expected = rgb_of(y, u, v, standard, span == "full")
                    np.testing.assert_allclose(actual, expected, 0, 1)

    def test_one_colour_tells_the_matrices_and_the_ranges_apart(self) -> None:
        y, u, v = np.array([120, 90, 180], np.uint8).reshape(3, 1, 1)
        for options, rgb in {
            "": [204, 94, 44],
            "range=full": [193, 96, 53],
            "matrix=bt709": [214, 101, 41],
        }.items():
            with self.subTest(options):
                actual = self.apply(y, f"yuv_to_rgb x1,x2 {options}", *self.given(u, v))
                self.assertEqual(actual.tolist(), [[rgb]])

    def test_chroma_is_whole_or_half_rounded_up_on_each_axis(self) -> None:
        for luma, chroma in [
            ((69, 80), (35, 40)),
            ((80, 69), (40, 35)),
            ((5, 33), (5, 17)),
            ((5, 33), (3, 33)),
            ((5, 33), (5, 33)),
        ]:
            with self.subTest(luma, chroma=chroma):
                y, u, v = planes(luma, chroma)
                actual = self.apply(y, "yuv_to_rgb x1,x2", *self.given(u, v))
                np.testing.assert_allclose(actual, rgb_of(y, u, v), 0, 1)

    def test_slices_spell_each_packing(self) -> None:
        y, u, v = planes((6, 36), (6, 18))
        expected = self.apply(y, "yuv_to_rgb x1,x2", *self.given(u, v))
        self.assert_same(self.apply(y, NV12, *self.given(np.stack([u, v], -1))), expected)
        yuyv = np.stack([y[:, ::2], u, y[:, 1::2], v], -1).reshape(6, -1)
        steps = "u = slice :,1::4 ; v = slice :,3::4 ; slice :,::2 | yuv_to_rgb u,v"
        self.assert_same(self.apply(yuyv, steps), expected)

    def test_androids_buffers_may_end_at_their_last_samples(self) -> None:
        y, u, v = (
            random_array((n,) + (1,) * i, np.uint8).ravel()
            for i, n in enumerate((430_048, 215_007, 215_007))
        )
        luma, chroma = (
            "windows axis=0 size=864 step=896",
            "windows axis=0 size=432 step=896 dilation=2",
        )
        steps = f"u = x1 | {chroma} ; v = x2 | {chroma} ; {luma} | yuv_to_rgb u,v"
        rows = [
            np.append(plane, [0] * 33)[: n * 896].reshape(n, 896)
            for plane, n in ((y, 480), (u, 240), (v, 240))
        ]
        expected = rgb_of(rows[0][:, :864], rows[1][:, :864:2], rows[2][:, :864:2])
        np.testing.assert_allclose(self.apply(y, steps, *self.given(u, v)), expected, 0, 1)

    def test_planes_that_do_not_belong_together_are_refused(self) -> None:
        np.save(self.input, random_array((7, 8), np.uint8))
        for steps, cause in {
            "u = slice :3,:4 ; yuv_to_rgb u,u": "step 2 (yuv_to_rgb u,u) on shape (7, 8)",
            "u = slice ::2,::2 ; yuv_to_rgb u,x": "step 2 (yuv_to_rgb u,x) on shape (7, 8)",
            "u = cast f32 ; yuv_to_rgb u,u": "f32",
            "yuv_to_rgb x1,x2": "there is no x1",
        }.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps)


class Warp(AcRunTest):
    def test_it_blends_the_four_pixels_around_each_place_in_each_type(self) -> None:
        for dtype, error in {"u1": 1, "i1": 1, "f2": 2**-4, "f4": 1e-3}.items():
            image = random_array((11, 13, 3), dtype)
            borders: dict[str, dict[str, Any]] = {
                "": {},
                "value=114": {"constant_values": 114},
                "border=edge": {"mode": "edge"},
            }
            for options, border in borders.items():
                with self.subTest(options, dtype=dtype):
                    actual = self.apply(image, f"{TILTED} {options}")
                    self.assertEqual(actual.dtype, dtype)
                    expected = warped(image, TILT, (14, 19), **border)
                    np.testing.assert_allclose(actual, expected, 0, error)

    def test_nearest_rounds_a_half_up(self) -> None:
        image = random_array((11, 13, 2), np.uint8)
        expected = warped(image, TILT, (14, 19), nearest=True, constant_values=7)
        self.assert_same(self.apply(image, f"{TILTED} mode=nearest value=7"), expected.astype("u1"))

    def test_a_box_lies_on_the_half_pixel_grid(self) -> None:
        iota = np.arange(25, dtype=np.float32).reshape(5, 5)
        actual = self.apply(iota, "warp matrix=(0.5,0,0.75,0,0.5,0.75) size=(4,4)")
        self.assertEqual(actual[0].tolist(), [4.5, 5, 5.5, 6])

    def test_the_box_of_the_whole_image_is_a_linear_resize(self) -> None:
        image = random_array((6, 10, 3))
        actual = self.apply(image, "warp matrix=(2.5,0,0.75,0,0.75,-0.125) size=(8,4) border=edge")
        expected = self.apply(image, "resize axis=(0,1) size=(8,4)")
        np.testing.assert_allclose(actual, expected, 0, 1e-5)

    def test_a_tensor_of_matrices_of_any_type_gives_an_image_for_each(self) -> None:
        image = random_array((11, 13, 3), np.uint8)
        whole = np.array([[[1, 0, 2], [0, 1, -1]], [[0, 1, 0], [-1, 0, 9]]])
        for matrices in (TILT, np.stack([TILT, -TILT, whole[1]]).astype("f4"), whole):
            with self.subTest(matrices.shape):
                actual = self.apply(image, "warp matrix=x1 size=(5,6)", *self.given(matrices))
                each = [warped(image, matrix, (5, 6)) for matrix in matrices.reshape(-1, 2, 3)]
                expected = np.reshape(each, (*matrices.shape[:-2], 5, 6, 3))
                np.testing.assert_allclose(actual, expected, 0, 1)

    def test_it_takes_other_axes(self) -> None:
        image = random_array((11, 13, 3), np.uint8)
        actual = self.apply(image.transpose(2, 0, 1), f"{TILTED} axis=(1,2)")
        np.testing.assert_allclose(actual.transpose(1, 2, 0), warped(image, TILT, (14, 19)), 0, 1)

    def test_any_matrix_is_safe_and_nan_lies_before_the_image(self) -> None:
        image = np.arange(1, 13, dtype=np.uint8).reshape(3, 4)
        for matrix, value in {
            "0,0,nan,0,0,nan": 1,
            "0,0,inf,0,0,nan": 4,
            "0,0,-1e38,0,0,1e38": 9,
        }.items():
            with self.subTest(matrix):
                steps = f"warp matrix=({matrix}) size=(2,17)"
                self.assert_same(self.apply(image, steps), np.zeros((2, 17), "u1"))
                self.assert_same(
                    self.apply(image, f"{steps} border=edge"), np.full((2, 17), value, "u1")
                )

    def test_a_mistake_is_named_and_writes_nothing(self) -> None:
        np.save(self.input, random_array((7, 8), np.uint8))
        for steps, cause in {
            f"{TILTED} value=256": "256",
            f"{TILTED} value=0.5": "0.5",
            f"cast i32 | {TILTED}": "i32",
            f"reshape -1 | {TILTED}": "on shape (56)",
            "warp matrix=(1,0,0,0,1,0) size=(4,-4)": "-4",
            "m = slice :3,:3 ; warp matrix=m size=(4,4)": "matrices",
        }.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps)

    def test_a_chain_may_have_the_name_of_one_of_these_steps(self) -> None:
        x = random_array((4, 6), np.uint8)
        steps = "warp = slice :2 ; yuv_to_rgb = slice 2: ; warp | maximum yuv_to_rgb"
        self.assert_same(self.apply(x, steps), np.maximum(x[:2], x[2:]))
        steps = "warp = slice 1: ; warp | warp matrix=(1,0,0,0,1,1) size=(2,6)"
        self.assert_same(self.apply(x, steps), x[2:])
