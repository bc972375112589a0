"""The steps that concatenate, pad, repeat and gather."""

import numpy as np

from ac_run import AcRunTest, random_array

X = random_array((3, 4, 2), np.int16)
X1 = X[::-1, :1] + 1
X2 = np.array([[1, -2], [0, 0]], np.int64)
DOUBLED = X.repeat(2, 0).repeat(3, 1)

MEANINGS = {
    "concat x,x1 axis=1": np.concatenate((X, X1), 1),
    "concatenate((x1, x, x1), axis=-2)": np.concatenate((X1, X, X1), 1),
    "Concatenate([x, x1], 1)": np.concatenate((X, X1), 1),
    "concat (x, x) axis=2 | slice ...,1:3": X[..., ::-1],
    "concat x x": np.concatenate((X, X)),
    "axis = slice 1: ; concat axis,x axis=0": np.concatenate((X[1:], X)),
    "a = slice :,3: ; b = x1 | permute 2,1,0 | permute ; concat a,b axis=1 | cast f32": (
        np.concatenate((X[:, 3:], X1), 1).astype(np.float32)
    ),
    "pad before=(0,1,0) after=(0,2,1)": np.pad(X, ((0, 0), (1, 2), (0, 1))),
    "pad after=1 value=-114": np.pad(X, (0, 1), constant_values=-114),
    "pad before=(0,-1,1) after=(2,0,0) mode=edge": np.pad(
        X[:, 1:], ((0, 2), (0, 0), (1, 0)), "edge"
    ),
    "pad 1 mode=reflect": np.pad(X, 1, "reflect"),
    "pad((1, 2), mode='symmetric')": np.pad(X, (1, 2), "symmetric"),
    "pad ((0,0),(1,2),(2,0)) mode=wrap": np.pad(X, ((0, 0), (1, 2), (2, 0)), "wrap"),
    "pad(pad_width=[(0, 0), (1, 2), (2, 0)], constant_values=7.0)": (
        np.pad(X, ((0, 0), (1, 2), (2, 0)), constant_values=7)
    ),
    "cast f16 | pad 1 value=-inf": np.pad(X.astype(np.float16), 1, constant_values=-np.inf),
    "cast bool | pad 1 value=True": np.pad(X != 0, 1, constant_values=True),
    "slice 0,0,:0 | cast u64 | pad after=1 value=18446744073709551614": np.array(
        [2**64 - 2], "u8"
    ),
    "x1 | broadcast 2,3,5,2": np.broadcast_to(X1, (2, 3, 5, 2)),
    "x1 | broadcast_to(shape=(3, 0, 2))": np.broadcast_to(X1, (3, 0, 2)),
    "tile 2": np.tile(X, 2),
    "tile(reps=(2, 1, 3, 1))": np.tile(X, (2, 1, 3, 1)),
    "gather x2": X.take(X2, 0),
    "take(x2, axis=-1)": X.take(X2, -1),
    "take(x2, 0)": X.take(X2, 0),
    "reshape -1 | take(x2)": X.take(X2),
    "i = x2 | slice 0,1 | cast i32 ; gather i axis=1": X[:, -2],
    "i = x2 | slice :,0 | cast u8 ; gather i axis=1": X.take(X2[:, 0], 1),
    "resize axis=(0,1) size=(6,12) mode=nearest": DOUBLED,
    "resize(mode='nearest', grid=asymmetric, axes=[-2, 0], sizes=[12, 6])": DOUBLED,
}

MISTAKES = {
    "concat": "expected the name of a tensor at the end",
    "concat x,y": "expected the name of a tensor at 'y'",
    "concat x,x3": "there is no x3",
    "concat x,x1": "input 1 has shape [3,1,2]",
    "concat x,x2": "input 1 has type i64",
    "concat x,x axis=": "expected an axis",
    "slice 1: | concat x,x": "must start a chain",
    "pad": "expected the widths",
    "pad mode=edge": "expected before= or after=",
    "pad 1,2,3": "as pairs",
    "pad before=(1,2)": "2 widths before, for 3 axes",
    "pad before=": "expected a number or a list",
    "pad 1 before=1": "before is given twice",
    "pad 1 mode=mean": "expected constant, edge, reflect, symmetric or wrap at 'mean'",
    "pad 1 mode=edge value=1": "only mode=constant takes a value",
    "pad 1 value=40000": "i16 cannot hold the value",
    "pad 1 value=0.5": "i16 cannot hold the value",
    "pad 1 value=nan": "i16 cannot hold the value",
    "pad 1 width=2": "expected before=, after=, mode= or value= at 'width=2'",
    "pad -3": "crop more",
    "broadcast 3,4,3": "[3,4,3]",
    "tile": "expected the repeats",
    "tile -1": "negative",
    "gather": "the name of a tensor of indices",
    "take(x2)": "NumPy's take flattens",
    "TAKE x2,": "NumPy's take flattens",
    "concatenate(x)": "NumPy would join the rows",
    "i = x2 | cast f32 ; gather i": "not an integer type",
    "slice :1 | gather x2": "indices[0,0] is 1",
}


class Placement(AcRunTest):
    def test_each_step_gives_what_numpy_gives(self) -> None:
        flags = self.given(X1, X2)
        for steps, expected in MEANINGS.items():
            with self.subTest(steps):
                self.assert_same(self.apply(X, steps, *flags), expected)

    def test_a_mistake_is_named_and_writes_nothing(self) -> None:
        np.save(self.input, X)
        flags = self.given(X1, X2)
        for steps, cause in MISTAKES.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps, *flags)

    def test_inputs_share_the_quantization_whose_zero_pads_them(self) -> None:
        actual = self.apply(X, "concat x,x1 axis=1 | pad 1", "--quant=0.5,3,0.5,3", *self.given(X1))
        self.assert_same(actual, np.pad(np.concatenate((X, X1), 1), 1, constant_values=3))
