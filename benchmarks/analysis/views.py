"""Views as ac-sweep takes them, and the random choices that they are made from."""

import math
import random
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view
from numpy.typing import NDArray

Shape = list[int]

# Short axes are the commonest, as they are in models and as they are the hardest for a kernel.
EXTENTS = [1, 2, 2, 3, 3, 3, 4, 4, 5, 7, 8, 8, 12, 14, 16, 16, 17, 24, 28, 32, 32, 49, 56, 64, 64]
EXTENTS += [96, 100, 128, 224, 256, 512, 1000]
STEPS = [2, 2, 2, 3, 4, 8, -1, -1, -2]
WIDTHS = {"i8": 1, "u8": 1, "i16": 2, "f16": 2, "bf16": 2, "i32": 4, "f32": 4, "f64": 8}
LINE_BYTES = 64


def listed(values: Shape) -> str:
    return ",".join(map(str, values))


def spelled(part: slice) -> str:
    bounds = ("" if value is None else str(value) for value in (part.start, part.stop, part.step))
    return ":".join(bounds).removesuffix(":")


@dataclass(frozen=True)
class View:
    """An array that is never read, so that its strides can count elements, and how it was made."""

    array: NDArray[np.uint8]
    text: str

    @staticmethod
    def dense(shape: Shape, text: str = "") -> "View":
        strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
        array = as_strided(np.zeros(1, np.uint8), shape, strides)
        return View(array, text or "x".join(map(str, shape)))

    @property
    def shape(self) -> Shape:
        return list(self.array.shape)

    @property
    def axes(self) -> list[tuple[int, int]]:
        return list(zip(self.array.shape, self.array.strides))

    @property
    def span(self) -> int:
        return sum((extent - 1) * abs(stride) for extent, stride in self.axes)

    def permuted(self, order: Shape) -> "View":
        return View(self.array.transpose(order), f"{self.text} | permute {listed(order)}")

    def sliced(self, parts: list[slice]) -> "View":
        text = f"{self.text} | slice {','.join(map(spelled, parts))}"
        return View(self.array[tuple(parts)], text)

    def broadcast(self, shape: Shape) -> "View":
        return View(np.broadcast_to(self.array, shape), f"{self.text} | broadcast {listed(shape)}")

    def windows(self, axes: Shape, size: int, step: int) -> "View":
        array = self.array
        for axis in axes:
            every_step = (slice(None),) * axis + (slice(None, None, step),)
            array = sliding_window_view(array, size, axis)[every_step]
        sizes, steps = listed([size] * len(axes)), listed([step] * len(axes))
        text = f"windows axis=({listed(axes)}) size=({sizes}) step=({steps})"
        return View(array, f"{self.text} | {text}")

    def numbers(self) -> str:
        return " ".join([str(self.array.ndim), *(f"{n} {stride}" for n, stride in self.axes)])

    def touched_bytes(self, width: int) -> int:
        """The bytes of the cache lines that hold its elements, if the lowest starts a line."""
        offsets = np.zeros(1, np.int64)
        for extent, stride in self.axes:
            offsets = np.add.outer(offsets, np.arange(extent) * abs(stride) * width).ravel()
        return len(np.unique(offsets // LINE_BYTES)) * LINE_BYTES


class Dice(random.Random):
    def shape(self, least: int = 2, most: int = 6) -> Shape:
        return self.choices(EXTENTS, k=self.randint(least, most))

    def order(self, rank: int) -> Shape:
        order = self.sample(range(rank), rank)
        return order if order != sorted(order) else order[::-1]

    def part(self, extent: int) -> slice:
        """Half of the time the whole axis; else a crop or a step."""
        chance = self.random()
        if chance < 0.5:
            return slice(None)
        start = self.randrange(extent // 2 + 1)
        if chance < 0.65:
            return slice(start, self.randint(start + 1, max(extent, start + 1)))
        return slice(None, None, self.choice(STEPS))

    def reduced_axes(self, rank: int) -> Shape:
        count = self.randint(1, rank - 1) if self.random() < 0.95 else rank
        return sorted(self.sample(range(rank), count))

    def element_type(self, averaged: bool) -> str:
        """A copy knows only the width, so it needs one type of each."""
        return self.choice(["u8", "f16", "f32", "f64"] + ["i8", "i16", "f32"] * averaged)

    def requantizes(self, element_type: str) -> bool:
        return element_type[0] != "f" and self.random() < 0.5


def has_usual_size(view: View, element_type: str) -> bool:
    """Large enough that set-up does not hide the kernel, and small enough to emulate quickly."""
    width = WIDTHS[element_type]
    return 20e3 <= view.array.size * width <= 500e3 and view.span * width <= 8e6
