"""The steps of arithmetic, softmax, the norms and top-k, against NumPy."""

import math

import numpy as np

from ac_run import AcRunTest, Array, random_array

X = random_array((3, 4, 5))
Y = random_array((4, 1))
WIDE = X.astype(np.float64)


def sigmoid(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x)))


def softmax(axis: int | tuple[int, ...]) -> Array:
    return np.asarray(np.exp(WIDE) / np.exp(WIDE).sum(axis, keepdims=True))


class Arithmetic(AcRunTest):
    def each(self, chains: list[str], x: Array, *flags: str) -> list[Array]:
        """The results of chains that give one shape and type, from a single run."""
        named = [f"r{i} = {chain} | unsqueeze 0" for i, chain in enumerate(chains)]
        joined = f"concat {','.join(f'r{i}' for i in range(len(chains)))}"
        return list(self.apply(x, " ; ".join([*named, joined]), *flags))

    def assert_exact(self, expected: dict[str, Array], x: Array, *flags: str) -> None:
        for chain, actual in zip(expected, self.each(list(expected), x, *flags)):
            with self.subTest(chain):
                self.assert_same(actual, expected[chain])

    def assert_close(self, expected: dict[str, Array]) -> None:
        for chain, actual in zip(expected, self.each(list(expected), X)):
            with self.subTest(chain):
                np.testing.assert_allclose(actual, expected[chain], 1e-5, 1e-6)

    def test_the_exact_functions_give_numpys_bits(self) -> None:
        tenth = np.float32(0.1)
        expected = {
            "neg": -X,
            "Negative()": -X,
            "abs | sqrt": np.sqrt(abs(X)),
            "square": X * X,
            "reciprocal": 1 / X,
            "relu": np.maximum(X, 0),
            "floor": np.floor(X),
            "ceil": np.ceil(X),
            "round": np.rint(X),
            "rint": np.rint(X),
            "leaky_relu": np.where(X < 0, X * np.float32(0.01), X),
            "leaky_relu alpha=0.1": np.where(X < 0, X * tenth, X),
            "LeakyRelu(negative_slope=1/10)": np.where(X < 0, X * tenth, X),
            "clip min=0 max=2": X.clip(0, 2),
            "clamp(-1, 2)": X.clip(-1, 2),
            "clip -1 2": X.clip(-1, 2),
            "clip(None, 2)": X.clip(None, 2),
            "clip(a_min=-np.inf, a_max=0.5)": X.clip(None, 0.5),
            "clip 1": X.clip(1, None),
            "hardsigmoid alpha=0 beta=0": np.zeros_like(X),
        }
        self.assert_exact(expected, X)

    def test_the_other_functions_are_close(self) -> None:
        erf = np.vectorize(math.erf)
        by_tanh = WIDE * sigmoid(math.sqrt(8 / math.pi) * (WIDE + 0.044715 * WIDE**3))
        self.assert_close(
            {
                "exp": np.exp(WIDE),
                "abs | log": np.log(abs(WIDE)),
                "abs | rsqrt": abs(WIDE) ** -0.5,
                "tanh": np.tanh(WIDE),
                "sigmoid": sigmoid(WIDE),
                "erf": erf(WIDE),
                "silu": WIDE * sigmoid(WIDE),
                "swish": WIDE * sigmoid(WIDE),
                "gelu": WIDE * (1 + erf(WIDE / math.sqrt(2))) / 2,
                "gelu(approximate='none')": WIDE * (1 + erf(WIDE / math.sqrt(2))) / 2,
                "gelu tanh": by_tanh,
                'GELU(approximate="tanh")': by_tanh,
                "hardswish": WIDE * (WIDE / 6 + 0.5).clip(0, 1),
                "hardsigmoid": (WIDE / 6 + 0.5).clip(0, 1),
                "hardsigmoid beta=0.25, alpha=0.2": (WIDE * 0.2 + 0.25).clip(0, 1),
            }
        )

    def test_an_operand_is_a_tensor_that_broadcasts_or_a_number(self) -> None:
        expected = {
            "add x1": X + Y,
            "subtract(x1)": X - Y,
            "x1 | sub x": Y - X,
            "multiply 0.125": X / 8,
            "mul(other=-0)": X * np.float32(-0.0),
            "div x1": X / Y,
            "divide 1/3": X / np.float32(1 / 3),
            "maximum x1": np.maximum(X, Y),
            "minimum -math.inf": np.full_like(X, -np.inf),
        }
        self.assert_exact(expected, X, *self.given(Y))

    def test_a_comparison_gives_bool(self) -> None:
        x = np.arange(3, dtype=np.int32)
        names = "equal not_equal less less_equal greater greater_equal".split()
        expected = {f"{name} 1": getattr(np, name)(x, 1) for name in names}
        self.assert_exact(expected | {"lt 1": x < 1, "ge(1)": x >= 1}, x)

    def test_a_number_beside_f16_is_an_f32(self) -> None:
        x = X.astype(np.float16)
        expected = (x.astype(np.float32) * np.float32(1e-5)).astype(np.float16)
        self.assert_same(self.apply(x, "mul 1e-5"), expected)

    def test_a_number_beside_an_integer_keeps_all_its_bits(self) -> None:
        x = np.array([0, 1, -7], np.int64)
        most = 2**63 - 1
        expected = {f"add {most}": x + most, f"maximum {-most - 1}": x, "mul 1e3": x * 1000}
        self.assert_exact(expected | {"div 2": np.array([0, 0, -3], np.int64)}, x)
        self.assert_refused("write it in digits alone", "add 9007199254740993.0")
        self.assert_refused("write it in digits alone", f"add {-most - 2}")
        self.assert_refused("i64 cannot hold the value", f"add {most + 1}")
        self.assert_refused("i64 cannot hold the value", "mul 0.5")

    def test_where_keeps_the_chains_tensor_where_the_condition_holds(self) -> None:
        mask = Y > 1
        for dtype, number in ((np.float16, -np.inf), (np.float64, 0.5), (np.uint64, 2**64 - 1)):
            x = abs(X).astype(dtype)
            expected = {
                f"where x1,{number}": np.where(mask, x, np.array(number, dtype)),
                "where(x1, x2)": np.where(mask, x, x[0]),
            }
            self.assert_exact(expected, x, *self.given(mask, x[0]))

    def test_a_quantized_step_reads_and_writes_stored_values(self) -> None:
        a, b = random_array((7, 40), np.int8), random_array((40,), np.int8)
        step = "scale=(0.05,0.04,0.08) zero=(3,-2,1)"
        real = (a - 3.0) * 0.05
        expected = {
            f"add x1 {step}": (real + (b + 2.0) * 0.04) / 0.08 + 1,
            f"mul(8) {step}": real * (8 + 2) * 0.04 / 0.08 + 1,
            f"sub x {step}": (real - (a + 2.0) * 0.04) / 0.08 + 1,
            f"add x1 {step} | mul 0": np.zeros(a.shape),
        }
        for flag in ("--threads=1", "--quant=2,5,2,5"):
            results = self.each(list(expected), a, flag, *self.given(b))
            for chain, actual in zip(expected, results):
                self.assertLessEqual(abs(actual - expected[chain].clip(-128, 127)).max(), 0.52)

    def test_a_number_beside_a_quantized_input_is_a_real_value(self) -> None:
        x = np.array([0, 10, 250], np.uint8)
        actual = self.apply(x, "add 2.5", "--quant=0.25,10,0.25,10")
        self.assert_same(actual, np.array([10, 20, 255], np.uint8))

    def test_softmax_and_the_norms_take_any_axes(self) -> None:
        centred = WIDE - WIDE.mean((1, 2), keepdims=True)
        variance = WIDE.var((1, 2), keepdims=True)
        small = WIDE * np.float32(1e-3)
        self.assert_close(
            {
                "softmax -1": softmax(-1),
                "Softmax(dim=1)": softmax(1),
                "softmax (0, 2) safe": softmax((0, 2)),
                "log_softmax axis=0": np.log(softmax(0)),
                "add -inf | softmax(1, safe=True)": np.zeros(X.shape),
                "layer_norm 1,2 eps=0.5": centred / np.sqrt(variance + 0.5),
                "mul 1e-3 | LayerNorm(axis=(1, 2))": centred / np.sqrt(variance + 10),
                "mul 1e-3 | rms_norm 0": small / np.sqrt((small**2).mean(0) + 1e-5),
                "mul 1e-9 | l2_norm 0": WIDE / np.linalg.norm(WIDE, axis=0),
                "l2_norm(0, eps=100)": WIDE / 100,
            }
        )

    def test_topk_gives_the_values_or_the_indices(self) -> None:
        x = X[:, :3, :3]
        highest = -np.sort(-x, 1)[:, :2]
        spellings = ["topk 1 k=2", "top_k(2, 1)", "topk(k=2, dim=1)", "topk 2 axis=-2 values"]
        expected = dict.fromkeys(spellings, highest)
        self.assert_exact(expected | {"topk(2, dim=1, largest=False)": np.sort(x, 1)[:, :2]}, x)
        order = np.argsort(x).astype(np.int64)
        self.assert_exact(
            {"topk -1 k=3 smallest indices": order, "topk(3) indices": order[..., ::-1]}, x
        )

    def test_a_chain_may_have_the_name_of_one_of_these_steps(self) -> None:
        self.assert_same(
            self.apply(X, "exp = slice 0 ; add = slice 1 ; exp | add add"), X[0] + X[1]
        )
        self.assert_same(self.apply(X, "inf = neg ; abs = slice 0 ; x | abs | add inf"), abs(X) - X)

    def test_each_mistake_is_named(self) -> None:
        np.save(self.input, X)
        for steps, cause in {
            "add": "expected a number or the name of a tensor",
            "add y": "name of a tensor at 'y'",
            "add x1": "there is no x1",
            "add 1e39": "1e+39 is too large for an f32",
            "a = slice 0,:,:2 ; add a": "step 2 (add a) on shape (3, 4, 5)",
            "max x": "for two operands, write maximum",
            "add x scale=(1,2)": "scale= takes three numbers",
            "add x scale=(1,0,1)": "must be finite and positive",
            "add x scale=(1,1,1) zero=(0,0.5,0)": "a zero point must be a whole number",
            "add x zero=(0,0,0)": "zero= needs scale=",
            "add x scale=(1,1,1)": "scale= is for i8, u8 and i16, not f32",
            "less x scale=(1,1,1)": "a comparison takes no scale",
            "cast i32 | divide 2": "NumPy's divide gives floats",
            "where 1,2": "expected the name of a tensor of bool",
            "where(x, x, 0)": "write 'a | where m,b'",
            "relu 6": "relu takes no arguments",
            "clip 0-6": "expected ','",
            "clip 0 min=1": "min is given twice",
            "gelu fast": "expected tanh or erf",
            "softmax": "give the axes of a row",
            "softmax 0 dim=1": "axis is given twice",
            "softmax 0 eps=1": "expected axis= or safe",
            "slice :,:,:2 | layer_norm(2)": "PyTorch's norms take the extents",
            "topk 2": "give k=",
            "topk 0,1 k=1": "give one axis and k=",
            "topk 0 k=1 values indices": "a step has one result",
            "topk 0 k=1 smallest largest": "not both",
        }.items():
            with self.subTest(steps):
                self.assert_refused(cause, steps)
