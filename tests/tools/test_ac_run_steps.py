"""Steps mean what they mean in NumPy, and the options do what they say."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ac_run import AcRunTest, Array, has_neon, random_array

SHAPE = (2, 1, 4, 8)

MEANINGS: dict[str, Callable[[Array], Any]] = {
    "permute 0,3,1,2": lambda a: a.transpose(0, 3, 1, 2),
    "permute -1,0,-2,1": lambda a: a.transpose(-1, 0, -2, 1),
    "permute": np.transpose,
    "slice 1,...,None,::-2,3:": lambda a: a[1, ..., None, ::-2, 3:],
    "slice -1,0,-4,7": lambda a: a[-1, 0, -4, 7],
    "slice ...,5:2": lambda a: a[..., 5:2],
    "slice ...,-20:-30:-1": lambda a: a[..., -20:-30:-1],
    "slice ...,99999999999999999999::-3": lambda a: a[..., 99999999999999999999::-3],
    "slice(1, :)": lambda a: a[1, :],
    "slice[1, 0]": lambda a: a[1, 0],
    "slice \N{HORIZONTAL ELLIPSIS},2": lambda a: a[..., 2],
    "slice ()": lambda a: a[()],
    "unsqueeze 0,-1": lambda a: np.expand_dims(a, (0, -1)),
    "squeeze 1": lambda a: a.squeeze(1),
    "squeeze": np.squeeze,
    "squeeze ()": lambda a: a.squeeze(()),
    "reshape 1,-1,16": lambda a: a.reshape(1, -1, 16),
    "slice :0 | reshape 3,0": lambda a: a[:0].reshape(3, 0),
    "slice :1,:,:1,:1 | reshape ()": lambda a: a[:1, :, :1, :1].reshape(()),
    "mean 0,2": lambda a: a.mean((0, 2)),
    "mean all": lambda a: a.mean(),
    "mean ()": lambda a: a.mean(()),
    "mean -1 keepdims": lambda a: a.mean(-1, keepdims=True),
    "permute | reshape 4,16 | mean 1 | mean 0": lambda a: a.T.reshape(4, 16).mean(1).mean(0),
    " SLICE[ :, 0, newaxis ] |Transpose(3, 2, 1, 0)": lambda a: a[:, 0, np.newaxis].T,
}

MISTAKES = {
    "permute 0,1,1,2": "axis 1 is repeated",
    "permute 1,0": "count 2",
    "slice ::0": "strides[0] is 0",
    "slice 2": "index 2 is out of range",
    "slice 0,0,0,0,0": "too many for rank 4",
    "slice ...,...": "more than one ellipsis",
    "slice(1, 0)": "Python's slice(1, 3) is a range",
    "slice(None, None, -1)": "Python's slice(1, 3) is a range",
    "mean 4": "axis 4 is out of range",
    "unsqueeze 0,0": "axis 0 is repeated",
    "unsqueeze 0,1,2,3,4": "rank 9",
    "squeeze 0": "has extent 2",
    "reshape 5,-1": "does not fit the 64 elements",
    "reshape -1,-1": "a second -1",
}


class Steps(AcRunTest):
    def test_each_step_gives_what_numpy_gives(self) -> None:
        # Small whole numbers and extents that are powers of two make every mean exact.
        array = random_array(SHAPE, np.int8).astype(np.float32)
        for steps, meaning in MEANINGS.items():
            with self.subTest(steps):
                self.assert_same(self.apply(array, steps), np.asarray(meaning(array)))

    def test_a_mistake_is_refused_with_its_step_and_cause(self) -> None:
        np.save(self.input, random_array(SHAPE))
        for step, cause in MISTAKES.items():
            with self.subTest(step):
                self.assert_refused(cause, step)
        self.assert_refused("step 2 (mean 3) on shape (1, 4, 8): ", "slice 0 | mean 3")
        self.assert_refused("step 2 (flip): expected permute", "slice 0 | flip")

    def test_a_file_of_steps_reaches_the_limits(self) -> None:
        array, path = random_array((2, 3)), self.folder / "steps"
        path.write_text("x" + "\n| permute" * 99_999, "utf-8-sig")
        self.assert_same(self.apply(array, f"@{path}"), array.T)
        path.write_text("x" + "\n| permute" * 100_000)
        self.assert_refused("the most is 100000", f"@{path}")
        scales = np.arange(1, 100_001, dtype=np.float32)
        path.write_text(f"normalize axis=0 scale={scales.tolist()}")
        self.assert_same(self.apply(np.ones_like(scales), f"@{path}"), scales)

    def test_a_file_of_steps_is_read_whole_and_never_replaced(self) -> None:
        np.save(self.input, random_array((2, 3)))
        path = self.folder / "steps"
        self.assert_refused("steps: No such file", f"@{path}")
        self.assert_refused("would overwrite the steps", f"@{self.output}")
        path.write_text("x | permute", "utf-16-le")
        self.assert_refused("has NUL bytes", f"@{path}")

    def test_a_mean_of_bool_is_refused(self) -> None:
        np.save(self.input, random_array((3,), np.bool_))
        self.assert_refused("bool", "mean all")

    def test_the_mean_of_nothing_is_nan(self) -> None:
        result = self.apply(np.zeros((3, 0), np.float32), "mean 1")
        self.assertEqual(np.isnan(result).tolist(), [True] * 3)


class Options(AcRunTest):
    def test_integer_means_round_half_away_from_zero_by_default(self) -> None:
        pairs = np.array([[0, 1], [2, 3], [0, -1], [-2, -3]], np.int8)
        self.assert_same(self.apply(pairs, "mean 1"), np.array([1, 3, -1, -3], np.int8))

    def test_quant_applies_to_the_last_mean(self) -> None:
        array = np.array([[[10, 11], [20, 21]]], np.uint8)
        # 11 and 21 in the input's units, then (16 - 4) * 0.5 / 0.125 + 100.
        result = self.apply(array, "mean 2 | mean 1 | unsqueeze 0", "--quant", "0.5,4,0.125,100")
        self.assert_same(result, np.array([[148]], np.uint8))

    def test_a_bad_quantization_is_refused(self) -> None:
        np.save(self.input, random_array((4,), np.uint8))
        for quant, cause in {
            "0,0,1,0": "IN_SCALE is 0",
            "1,0,0,0": "OUT_SCALE is 0",
            "-1,0,1,0": "IN_SCALE is -1",
            "1,0,nan,0": "OUT_SCALE is nan",
            "1e50,0,1,0": "IN_SCALE is inf",
            "1,-3,1,0": "--quant: the input's info has zero point -3",
            "1,0,1,256": "--quant: the output's info has zero point 256",
        }.items():
            self.assert_refused(cause, "mean all", "--quant", quant)
        self.assert_refused("only a mean can requantize", "permute", "--quant", "1,0,2,0")
        np.save(self.input, random_array((4,)))
        self.assert_refused("input's info has scale 1 and type f32", "mean", "--quant", "1,0,1,0")

    def test_any_number_of_threads_gives_the_same_bits(self) -> None:
        array = random_array((512, 600))
        alone = self.apply(array, "mean all")
        for threads in ("2", "3", "32"):
            self.assert_same(self.apply(array, "mean all", "--threads", threads), alone)

    def test_backend_chooses_the_kernels(self) -> None:
        np.save(self.input, random_array((32, 32)))
        for backend in ("portable", "neon") if has_neon() else ("portable",):
            result = self.call(
                "--explain", "--backend", backend, self.input, self.output, "permute"
            )
            self.assertIn(f"({backend})", result.stdout.decode())
        if not has_neon():
            self.assert_refused("no NEON", "permute", "--backend", "neon")

    def test_bad_usage_has_status_2(self) -> None:
        for flags, cause in {
            "--threads 0": "not '0'",
            "--threads 2x": "not '2x'",
            "--backend sve": "not 'sve'",
            "--quant 1,0,1": "not '1,0,1'",
            "--quant 1,0.5,1,0": "integer zero points",
            "--quant 1,4294967296,1,0": "32-bit",
            "--explain=yes": "takes no value",
            "--fast": "unknown option '--fast'",
            "-1": "unknown option '-1'",
            "extra": "put the steps in quotes",
        }.items():
            self.assert_refused(cause, "permute", *flags.split(), status=2)
        self.assertIn(b"--threads needs a value", self.call("--threads", status=2).stderr)
        self.assertIn(b"usage: ac-run", self.call(status=2).stderr)

    def test_help_and_version_go_to_standard_output(self) -> None:
        self.assertIn(b"usage: ac-run", self.call("--help").stdout)
        self.assertRegex(self.call("--version").stdout, rb"^ac-run \d+\.\d+\.\d+\n$")
