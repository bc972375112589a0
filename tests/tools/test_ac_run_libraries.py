"""The steps on images, beside Pillow and OpenCV themselves."""

import unittest
from collections.abc import Iterator

import numpy as np
import opencv

from ac_run import COMMAND, AcRunTest, Array, random_array

ROWS, COLUMNS = 96, 130
SHRUNK = [(37, 51), (48, 65), (90, 127), (5, 3)]
SIZES = [*SHRUNK, (192, 260), (211, 149), (41, 300), (200, 33), (ROWS, 57), (1, 1)]

on_the_host = unittest.skipIf(len(COMMAND) > 1, "only a native build gets Pillow and OpenCV")


def pictures() -> dict[str, Array]:
    """RGB bytes. Hard edges make a cubic overshoot, and so show where it is clamped."""
    noise = random_array((ROWS, COLUMNS, 3), np.uint8)
    rows, columns, channels = np.indices(noise.shape)
    edges = np.where(noise[rows // 5, columns // 3, channels] < 128, 0, 255)
    smooth = 128 + 70 * np.sin(columns / 17 + channels) + 55 * np.cos(rows / 11 + columns / 40)
    return {"noise": noise, "edges": edges.astype(np.uint8), "smooth": smooth.astype(np.uint8)}


def distances(actual: Array, expected: Array) -> Array:
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    return np.asarray(abs(actual.astype(float) - expected))


def by_pillow(image: Array, size: tuple[int, int], name: str) -> Array:
    from PIL import Image

    return np.asarray(Image.fromarray(image).resize(size[::-1], getattr(Image, name)))


class Resizes(AcRunTest):
    def resized(
        self, image: Array, options: str, sizes: list[tuple[int, int]]
    ) -> Iterator[tuple[tuple[int, int], Array]]:
        for size in sizes:
            yield size, self.apply(image, f"resize axis=(0,1) size={size} {options}")


@on_the_host
class Pillow(Resizes):
    FILTERS = {"BILINEAR": "antialias", "BICUBIC": "mode=cubic antialias"}

    def test_bytes_are_within_a_level_or_two_for_one_in_ten_thousand(self) -> None:
        for name, options in self.FILTERS.items():
            for kind, image in pictures().items():
                for size, actual in self.resized(image, options, SIZES):
                    with self.subTest(name, picture=kind, size=size):
                        off = distances(actual, by_pillow(image, size, name))
                        self.assertLessEqual(off.max(), 2)
                        self.assertLessEqual((off == 2).sum(), np.ceil(off.size / 10_000))

    def test_floats_are_within_their_promise(self) -> None:
        image = pictures()["noise"][..., 0].astype(np.float32)
        for name, options in self.FILTERS.items():
            for size, actual in self.resized(image, options, SIZES):
                with self.subTest(name, size=size):
                    off = distances(actual, by_pillow(image, size, name))
                    self.assertLessEqual(off.max(), 255e-5)


@on_the_host
class OpenCv(Resizes):
    def check(self, options: str, interpolation: int, sizes: list[tuple[int, int]]) -> None:
        """For bytes both are well within a level of the exact result. For floats, OpenCV keeps a
        place as an f32, which below 256 is up to 2^-17 off on each axis. Times a cubic's steepest
        slope, which is under 2 x 255 a pixel, that is 0.008, on top of our own 0.003."""
        noise, edges, _ = pictures().values()
        for image, most in ((noise, 1), (edges, 1), (noise.astype(np.float32), 0.011)):
            for size, actual in self.resized(image, options, sizes):
                with self.subTest(image.dtype.name, size=size):
                    off = distances(actual, opencv.resize(image, size, interpolation))
                    self.assertLessEqual(off.max(), most)

    def test_cubic_is_inter_cubic(self) -> None:
        self.check("mode=cubic", opencv.CUBIC, SIZES)

    def test_area_is_inter_area_where_that_shrinks(self) -> None:
        self.check("mode=area", opencv.AREA, SHRUNK)

    def test_a_warp_is_warp_affine(self) -> None:
        """OpenCV rounds each term of a place to 1/1024 of a pixel and the sum to 1/32, and ours
        may be 1/256 off. On each axis that is so much of the steepest slope. Places that are
        multiples of 1/32 lose nothing, and leave only the level of the two roundings."""
        on_grid = np.array([[29, -11, 150], [11, 37, -330]]) / 32
        off_grid = np.array([[0.913, -0.407, 21.3], [0.407, 0.913, -17.7]])
        for kind, image in pictures().items():
            bordered = np.pad(image.astype(int), ((1, 1), (1, 1), (0, 0)), constant_values=114)
            slopes = sum(abs(np.diff(bordered, axis=axis)).max() for axis in (0, 1))
            for matrix, slip in ((on_grid, 0), (off_grid, 1 / 64 + 1 / 1024 + 1 / 256)):
                with self.subTest(kind, slip=slip):
                    actual = self.apply(
                        image, f"warp matrix={matrix.tolist()} size=(99,140) value=114"
                    )
                    expected = opencv.warp(image, matrix, (99, 140), opencv.LINEAR, 114)
                    self.assertLessEqual(distances(actual, expected).max(), 1 + slip * slopes)

    def test_a_nearest_warp_takes_the_same_pixels(self) -> None:
        image, matrix = pictures()["noise"], np.array([[29, -11, 150], [11, 37, -330]]) / 32
        actual = self.apply(image, f"warp matrix={matrix.tolist()} size=(99,140) mode=nearest")
        self.assert_same(actual, opencv.warp(image, matrix, (99, 140), opencv.NEAREST, 0))

    def test_yuv_is_cvt_color(self) -> None:
        """OpenCV's coefficients have three decimals, which leaves it 0.7 of a level off. It also
        raises a Y below 16 to black before it adds the colour, so these frames have none."""
        size = rows, columns = ROWS, COLUMNS
        planar = random_array((rows * 3 // 2, columns), np.uint8).clip(16)
        packed = random_array((rows, columns, 2), np.uint8).clip(16)
        even, odd = f"slice {rows}:,::2", f"slice {rows}:,1::2"
        halves = f"slice {rows}: | reshape 2,{rows // 2},-1 | slice"
        for packing, frame, u, v, y in [
            ("NV12", planar, even, odd, f"slice :{rows}"),
            ("NV21", planar, odd, even, f"slice :{rows}"),
            ("I420", planar, f"{halves} 0", f"{halves} 1", f"slice :{rows}"),
            ("YUYV", packed, "slice :,::2,1", "slice :,1::2,1", "slice :,:,0"),
        ]:
            with self.subTest(packing):
                actual = self.apply(frame, f"u = {u} ; v = {v} ; {y} | yuv_to_rgb u,v")
                expected = opencv.yuv_to_rgb(frame, size, packing)
                self.assertLessEqual(distances(actual, expected).max(), 1)
