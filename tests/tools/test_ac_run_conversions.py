"""The steps that convert, several inputs, named chains, and bfloat16."""

import numpy as np

from ac_run import AcRunTest, has_neon, random_array
from test_ac_run_cases import CASES, dtype_of

PIXELS = random_array((5, 7, 3), np.uint8)
FLOATS = PIXELS.astype(np.float32)
BY_COLUMN = np.arange(1, 8, dtype=np.float32)[:, None]

MEANINGS = {
    "cast f16": PIXELS.astype(np.float16),
    "astype(np.int8)": PIXELS.astype(np.int8),
    "cast f32 | cast i8": np.minimum(PIXELS, 127).astype(np.int8),
    "Cast 'float64' | cast to=bool": PIXELS != 0,
    "normalize scale=-0.5 | cast i16": (FLOATS / -2).astype(np.int16),
    "normalize axis=2 offset=(1,2,3) scale=0.5": (FLOATS - np.array([1, 2, 3], "f4")) / 2,
    "normalise(scale=1/4, offset=[1, 2, 3,], axis=-1)": (FLOATS - np.array([1, 2, 3], "f4")) / 4,
    "normalize scale=1,2,3,4,5,6,7 axis=1": FLOATS * BY_COLUMN,
    "dequantize scale=0.05 zero=3": (FLOATS - 3) * np.float32(0.05),
    "cast f16 | dequantize zero_point=0.5": FLOATS - 0.5,
    "quantize i8 scale=2 zero=-101": (np.rint(FLOATS / 2) - 101).astype(np.int8),
    "quantize i16 scale=0.5 zero=9 | cast f32": FLOATS * 2 + 9,
    "x": PIXELS,
    "a = slice 1 ; b = a | permute ; a | cast f32;": FLOATS[1],
    "a = slice 1 ; a = a | slice 2 ; a": PIXELS[1, 2],
    "top = slice 0,0 ; normalize axis=2 offset=top": FLOATS - FLOATS[0, 0],
    "s = slice 0,:,0 ; normalize scale=s offset=s axis=1": (FLOATS - FLOATS[0, :, :1])
    * FLOATS[0, :, :1],
}

MISTAKES = {
    "cast": "expected a type",
    "cast float": "expected a type such as",
    "cast 'i8'": "a type in full",
    "quantize f16": "f16 is not an integer type",
    "quantize i8 scale=0": "output_scale[0] is 0",
    "quantize i8 zero=200": "200, which is not a value of i8",
    "dequantize zero=0.5": "0.5, which is not a value of u8",
    "normalize scale=nan": "must be finite",
    "normalize scale=0,5": "axis= must say",
    "normalize scale=(1,2) axis=2": "scale has 2 values, but axis 2 has extent 3",
    "normalize scale=1 scale=2": "scale is given twice",
    "normalize mean=1": "expected offset=, scale= or axis= at 'mean=1'",
    "normalize scale=s": "the name of a tensor at 's'",
    "normalize scale=1-2": "at '-2'",
    "normalize scale=x1": "there is no x1",
    "x7": "there is no x7",
    "a = a": "step 1 (a): expected permute",
    "x1 = cast f32": "name of an input",
    "mean = cast f32": "name of a step",
    "cast f32 | x": "first step of a chain",
    "cast f32 ;; x": "step 2 is empty",
    "cast bf16": "--bf16=out",
}


class Conversions(AcRunTest):
    def test_each_step_gives_what_numpy_gives(self) -> None:
        for steps, expected in MEANINGS.items():
            with self.subTest(steps):
                self.assert_same(self.apply(PIXELS, steps), expected)

    def test_a_mistake_is_named_and_writes_nothing(self) -> None:
        np.save(self.input, PIXELS)
        for steps, cause in MISTAKES.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps)

    def test_further_inputs_are_tables_of_any_type_and_layout(self) -> None:
        scales = np.asfortranarray(np.arange(14, dtype=">f8").reshape(7, 2))
        flags = self.given(scales, np.arange(7, dtype=np.int64))
        actual = self.apply(
            PIXELS, "s = x1 | slice :,1 ; dequantize scale=s zero=x2 axis=1", *flags
        )
        self.assert_same(actual, (FLOATS - (BY_COLUMN - 1)) * (2 * BY_COLUMN - 1))
        self.assert_same(self.apply(PIXELS, "x2 | slice ::-1", *flags), np.arange(7)[::-1])
        self.assert_refused("missing.npy: cannot read", "x", "--input=missing.npy")

    def test_steps_convert_the_stored_values_of_a_quantized_input(self) -> None:
        self.assert_same(self.apply(PIXELS, "cast f32", "--quant=0.5,3,0.5,3"), FLOATS)

    def test_offsets_and_zero_points_keep_all_their_digits(self) -> None:
        top = np.array([2147483600, 2147483647], np.int32)
        actual = self.apply(top, "dequantize scale=1 zero=2147483600")
        self.assert_same(actual, np.array([0, 47], np.float32))
        seconds = np.array([1700000001, 1700000003], np.float64)
        self.assertEqual(self.apply(seconds, "normalize offset=1700000001").tolist(), [0, 2])
        self.assert_refused("9007199254740993", "normalize offset=9007199254740993")

    def test_five_constants_get_the_checks_that_four_get(self) -> None:
        np.save(self.input, np.ones(5, np.float32))
        self.assert_refused("[1] is 0", "quantize i8 scale=(1,0,1,1,1) axis=0")
        self.assert_refused("[4] is -1", "quantize i8 scale=(1,1,1,1,-1) axis=0")

    def test_bfloat16_travels_as_uint16(self) -> None:
        values = np.array([0x3F80C000, 0x3F808000], np.uint32).view(np.float32)
        bits = self.apply(values, "cast bf16", "--bf16=out")
        self.assert_same(bits, np.array([0x3F81, 0x3F80], np.uint16))
        self.assert_same(self.apply(bits, "slice ::-1", "--bf16"), bits[::-1])
        self.assert_same(self.apply(bits, "cast f32"), bits.astype(np.float32))
        for stored in (bits, bits.view("V2")):
            actual = self.apply(stored, "cast f32", "--bf16=in")
            self.assert_same(actual, np.array([1 + 2**-7, 1], np.float32))
        self.assert_refused("if it holds bfloat16, give --bf16", "cast f32")
        self.assert_refused("in, out or nothing", "x", "--bf16=yes", status=2)

    def test_the_abbreviations_of_version_1_0_still_work(self) -> None:
        self.assert_same(self.apply(PIXELS, "x", "--b", "portable"), PIXELS)

    def test_too_many_inputs_are_refused_before_any_is_read(self) -> None:
        self.assert_refused("more than 1000 inputs", "x", *["--input=none"] * 1000, status=2)
        self.assert_refused("only one input can be -", "x", "--input=-", "--input=-", status=2)

    def test_each_benchmark_case_is_one_pass_on_vectors(self) -> None:
        for path in CASES.parent.glob("*convert*_cases.tsv"):
            for row in path.read_text().splitlines()[1:]:
                name, types, shapes, steps = row.split("\t")
                first, *others = (
                    random_array(tuple(map(int, shape.split("x"))), dtype_of(kind))
                    for kind, shape in zip(types.split("+"), shapes.split("+"))
                )
                np.save(self.input, first)
                with self.subTest(name):
                    done = self.call(
                        "--explain", *self.given(*others), self.input, self.output, steps
                    )
                    (only_pass,) = done.stdout.decode().splitlines()
                    self.assertNotIn("workspace", only_pass)
                    self.assertEqual("(portable)" in only_pass, not has_neon())
