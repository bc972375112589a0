#!/usr/bin/python3
"""Checks by this machine's real clock what the cost model cannot see. Run it on an idle machine.

  numpy    the portable backend against NumPy, case by case
  growth   the portable backend's time per byte at ten times the size, against memcpy's
  threads  two threads against one

The exit status is 1 if a target is missed.
"""

import argparse
import sys
import timeit
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from analysis import case_list, numpy_case, timings
from analysis.case_list import Case
from analysis.timings import Timing
from analysis.verdict import conclude
from model.programs import built, output_of

LEAST_NUMPY_SPEED_UP = 1.5
MOST_GROWTH = 1.5
LEAST_THREAD_SPEED_UPS = {
    Case("mean_f16_4mib", "f16", (2048, 1024), "mean 0,1"): 1.6,
    Case("mirror_rgb_4mib", "u8", (1024, 1366, 3), "slice :,::-1"): 1.6,
    **{case: 1 / 1.05 for case in case_list.read(case_list.STANDARD, "^tiny_")},
}
ROUNDS = 5  # the two sides take turns, since a shared machine is slow for seconds at a time


@dataclass(frozen=True)
class Clock:
    """Each figure is the best of several repetitions, on both sides of a comparison."""

    bench: Path
    seconds: float
    repetitions: int

    def ours(self, case: Case, *options: str) -> list[Timing]:
        with case_list.as_file([case]) as path:
            command = [str(self.bench), "--cases", path, *options, "--benchmark_format=json"]
            command += [f"--benchmark_min_time={self.seconds}"]
            command += [f"--benchmark_repetitions={self.repetitions}"]
            report = timings.parse(output_of(command))
        if report.emulated:
            sys.exit(f"{self.bench} runs under an emulator, whose times mean nothing")
        return report.timings[f"{case.name}/ours"]

    def our_seconds(self, case: Case, *options: str) -> float:
        return min(timing.seconds for timing in self.ours(case, *options))

    def seconds_per_byte(self, case: Case) -> tuple[float, float]:
        """The portable backend's, and memcpy's."""
        runs = self.ours(case, "--backend=portable")
        ours = min(1 / run.bytes_per_second for run in runs)
        return ours, min(1 / run.bytes_per_second / run.times_memcpy for run in runs)

    def numpy_seconds(self, case: Case) -> float:
        prepared = numpy_case.prepare(case)
        timer = timeit.Timer(prepared.calls[0] if len(prepared.calls) == 1 else prepared.run)
        runs = max(1, round(self.seconds / min(timer.repeat(3, 1))))
        return min(timer.repeat(self.repetitions, runs)) / runs


def print_row(name: str, *cells: float | str) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:.2f}" for cell in cells)
    print(f"{name:28}" + "".join(f"{text:>14}" for text in texts), flush=True)


def print_summary(ratios: list[float], worst: float) -> None:
    mean, middle = geometric_mean(ratios), median(ratios)
    print(
        f"{len(ratios)} cases: geometric mean {mean:.2f}, median {middle:.2f}, worst {worst:.2f}\n"
    )


def against_numpy(clock: Clock, cases: list[Case]) -> list[str]:
    print_row(f"against NumPy {np.__version__}", "ours, us", "NumPy, us", "speed-up")
    speed_ups = []
    for case in cases:
        if not numpy_case.is_quantized_mean(case):
            ours, theirs = clock.our_seconds(case, "--backend=portable"), clock.numpy_seconds(case)
            speed_ups.append(theirs / ours)
            print_row(case.name, ours * 1e6, theirs * 1e6, speed_ups[-1])
    if not speed_ups:
        sys.exit("NumPy has no quantized mean, and no other case was chosen")
    print_summary(speed_ups, min(speed_ups))
    if (mean := geometric_mean(speed_ups)) < LEAST_NUMPY_SPEED_UP:
        return [f"numpy: the geometric mean is {mean:.2f}, below {LEAST_NUMPY_SPEED_UP}"]
    return []


def growth(clock: Clock, cases: list[Case]) -> list[str]:
    print_row("growth of time per byte", "ours", "memcpy", "ratio")
    growths = {}
    for case in cases:
        larger = numpy_case.enlarged(case)
        rounds = [
            (*clock.seconds_per_byte(case), *clock.seconds_per_byte(larger)) for _ in range(ROUNDS)
        ]
        ours_small, memcpy_small, ours_large, memcpy_large = (min(each) for each in zip(*rounds))
        ours, memcpy = ours_large / ours_small, memcpy_large / memcpy_small
        growths[case.name] = ours / memcpy
        print_row(case.name, ours, memcpy, ours / memcpy)
    ratios = list(growths.values())
    print_summary(ratios, max(ratios))
    return [
        f"growth: {name} grows {ratio:.2f} times as much as memcpy, above {MOST_GROWTH}"
        for name, ratio in (growths | {"the geometric mean": geometric_mean(ratios)}).items()
        if ratio > MOST_GROWTH
    ]


def threads(clock: Clock) -> list[str]:
    print_row("threads", "one, us", "two, us", "speed-up")
    missed = []
    for case, least in LEAST_THREAD_SPEED_UPS.items():
        rounds = [
            [clock.our_seconds(case, f"--threads={count}") for count in (1, 2)]
            for _ in range(ROUNDS)
        ]
        one, two = min(pair[0] for pair in rounds), min(pair[1] for pair in rounds)
        print_row(case.name, f"{one * 1e6:.3f}", f"{two * 1e6:.3f}", one / two)
        if one / two < least:
            missed.append(
                f"threads: {case.name} runs {one / two:.2f} times as fast, below {least:.2f}"
            )
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pattern", nargs="?", default="", help="a regex of names or families")
    parser.add_argument("--only", choices=("numpy", "growth", "threads"))
    parser.add_argument("--bench", type=Path, default=built("ac-bench", "host"), help="an ac-bench")
    parser.add_argument("--seconds", type=float, default=0.03, help="the length of a repetition")
    parser.add_argument("--repetitions", type=int, default=5)
    args = parser.parse_args()
    clock = Clock(args.bench, args.seconds, args.repetitions)
    cases = case_list.read(case_list.STANDARD, args.pattern)

    missed = []
    if args.only in (None, "numpy"):
        missed += against_numpy(clock, cases)
    if args.only in (None, "growth"):
        missed += growth(clock, cases)
    if args.only in (None, "threads"):
        missed += threads(clock)
    conclude(missed)


if __name__ == "__main__":
    main()
