"""The steps that reduce, and the windows that make a pooling of them."""

import itertools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ac_run import AcRunTest, random_array
from onnx_steps import pooling

# With few values there are ties, and every float sum is exact.
X = (random_array((4, 8, 5), np.uint8) % 7 * 30).astype(np.int16) - 90
BYTES, FLOATS = X.astype(np.int8), X.astype(np.float32)
WINDOWS = sliding_window_view(sliding_window_view(X, 3, 1), 2, 0)

MEANINGS = {
    "sum 1,2": X.sum((1, 2), np.int64),
    "sum(0, keepdims=True, dtype=np.int32)": X.sum(0, np.int32, keepdims=True),
    "cast i8 | sum 1 type=i8": X.sum(1).clip(-128, 127).astype(np.int8),
    "cast f16 | sum 0": X.sum(0).astype(np.float16),
    "sum ()": X.astype(np.int64),
    "mean 0 type=f32": FLOATS.mean(0),
    "cast i64 | mean 2": np.trunc(X.mean(2)).astype(np.int64),
    "min all": np.asarray(X.min()),
    "max -1 keepdims": X.max(-1, keepdims=True),
    "slice :0 | cast f32 | max 0": np.full((8, 5), -np.inf, np.float32),
    "cast i8 | sumsq 0": np.square(X, dtype=np.int64).sum(0),
    "cast i8 | meansq 1": np.square(FLOATS).mean(1),
    "argmax 1": X.argmax(1).astype(np.int64),
    "argmin -1 keepdims last type=i32": 4 - X[..., ::-1].argmin(2)[..., None].astype(np.int32),
    "argmax 1 type=u8": X.argmax(1).astype(np.uint8),
    "argmin 0 type=u16": X.argmin(0).astype(np.uint16),
    "reshape -1 | argmax": np.asarray(X.argmax(), np.int64),
    "dequantize scale=0.5 zero=3 | permute | argmax 1": X.T.argmax(1).astype(np.int64),
    "windows axis=(1,0) size=(3,2)": WINDOWS,
    "windows axis=-2 size=3 step=2 dilation=2": sliding_window_view(X, 5, 1)[:, ::2, :, ::2],
    "windows axis=(1,0) size=(3,2) step=(2,1) | max 3,4": WINDOWS[:, ::2].max((3, 4)),
}

MISTAKES = {
    "sum 3": "axis 3 is out of range",
    "sum 1 axis=2": "axis is given twice",
    "sum 1 type=": "expected a type",
    "sum 1 ddof=1": "only var takes ddof",
    "max 1 last": "only argmax and argmin take last",
    "max 1 type=i64": "not i64",
    "var 1 ddof=2": "expected a ddof of 0 or 1 at '2'",
    "var 1": "input type i16 is unsupported",
    "argmax": "give one axis",
    "reshape -1 | argmax 0 type=i8": "i8 cannot hold the indices of axis 0",
    "argmax 0,1": "takes one axis, not 2",
    "slice :0 | argmin 0": "axis 0 is empty",
    "windows axis=(0,1) size=3": "one size for each axis",
    "windows axis=(0,1) size=(3,3) step=2": "step= must give one number for each axis",
    "windows axis=0 size=3 step=0": "a step is 0, and must be 1 or more",
    "windows axis=0 size=5": "axis 0",
}


class Reductions(AcRunTest):
    def test_each_step_gives_what_numpy_gives(self) -> None:
        for steps, expected in MEANINGS.items():
            with self.subTest(steps):
                self.assert_same(self.apply(X, steps), expected)

    def test_a_sum_of_u64_is_not_cut_to_the_range_of_i64(self) -> None:
        large = np.array([2**63, 5], np.uint64)
        self.assert_same(self.apply(large, "sum"), np.asarray(large.sum()))

    def test_a_variance_is_numpys_within_its_bound(self) -> None:
        for array, ddof in ((BYTES, 0), (FLOATS + 40000, 1)):
            actual = self.apply(array, f"var 0,2 ddof={ddof}")
            self.assertEqual(actual.dtype, np.float32)
            np.testing.assert_allclose(actual, X.var((0, 2), ddof=ddof), 1e-4)

    def test_a_reduction_takes_the_values_that_quantized_elements_stand_for(self) -> None:
        actual = self.apply(BYTES, "sum 1 type=f32", "--quant=0.5,3,0.5,3")
        self.assert_same(actual, ((FLOATS - 3) / 2).sum(1))

    def test_indices_of_quantized_bytes_are_plain_bytes(self) -> None:
        scores = BYTES.view(np.uint8)
        actual = self.apply(scores, "argmax 1 type=u8", "--quant=0.5,3,0.5,3")
        self.assert_same(actual, scores.argmax(1).astype(np.uint8))

    def test_an_average_pool_in_ceil_mode_divides_by_what_onnx_counts(self) -> None:
        image = FLOATS[None, :, :, :]
        for size, pad, counts_pad in itertools.product((2, 3), (0, 1), (0, 1)):
            # What does not count is NaN: all past the padding, and perhaps the padding too.
            fill = 0 if counts_pad else np.nan
            padded = np.pad(image, [(0, 0)] * 2 + [(pad, pad)] * 2, constant_values=fill)
            padded = np.pad(padded, [(0, 0)] * 2 + [(0, 1)] * 2, constant_values=np.nan)
            bands = sliding_window_view(padded, size, 2)
            windows = sliding_window_view(bands, size, 3)[:, :, ::2, ::2]
            rows, columns = ((extent + pad + 1) // 2 for extent in image.shape[2:])
            expected = np.nanmean(windows[:, :, :rows, :columns], (4, 5))
            given = {"kernel_shape": [size] * 2, "strides": [2, 2], "pads": [pad] * 4}
            steps = pooling("mean", given | {"count_include_pad": counts_pad}, image, expected)
            with self.subTest(steps):
                np.testing.assert_allclose(self.apply(image, steps), expected, 1e-6)

    def test_a_mistake_is_named_and_writes_nothing(self) -> None:
        np.save(self.input, X)
        for steps, cause in MISTAKES.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps)
