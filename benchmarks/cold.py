#!/usr/bin/env python3
"""Times the NEON kernels on tensors that are in no cache, beside those of an older revision.

Both are built alike, as shared libraries, and take turns under today's ac-bench --cold. On x86-64
they are compiled through SIMDe: that times the host's memory under NEON's accesses, and is no Arm
figure. Run it on an idle machine. The exit status is 1 if a target is missed.
"""

import argparse
import shutil
from pathlib import Path
from statistics import geometric_mean, median

from analysis import case_list, timings
from analysis.case_list import Case
from analysis.timings import Timing
from analysis.verdict import conclude
from model.programs import REPOSITORY, output_of, run

WORK = REPOSITORY / "build" / "cold"
TODAY = WORK / "today"
BENCH = TODAY / "build" / "bin" / "ac-bench"
VERSION_1_0 = "3467d96"
LEAST_MEAN_SPEED_UP, LEAST_SPEED_UP = 1.3, 1 / 1.1


def build(source: Path, target: str) -> Path:
    """Returns the shared library. Through ccache, two trees share the objects that are the same."""
    script = """source scripts/presets.sh
        get_preset host-simde
        export CCACHE_BASEDIR=$1
        cmake --log-level=WARNING -G Ninja -DCMAKE_C_COMPILER=clang -DBUILD_SHARED_LIBS=ON \\
            -DCMAKE_PROJECT_INCLUDE="$PWD/cmake/simde/simde.cmake" -DAC_BUILD_BENCHMARKS=ON \\
            -DCMAKE_C_COMPILER_LAUNCHER="$(command -v ccache)" -S "$1" -B "$1/build" >/dev/null
        cmake --build "$1/build" --target "$2"
    """
    run("bash", "-ec", script, "build", str(source), target)
    return source / "build" / "libarm_compute_c.so"


def build_today() -> Path:
    """From a copy, which lies beside the revision's so that both compile by the same commands."""
    for folder in ("benchmarks", "cmake", "include", "src", "tools"):
        shutil.rmtree(TODAY / folder, ignore_errors=True)
        shutil.copytree(REPOSITORY / folder, TODAY / folder)
    for file in ("CMakeLists.txt", "LICENSE"):
        shutil.copy2(REPOSITORY / file, TODAY)
    return build(TODAY, "ac-bench")


def build_revision(revision: str) -> Path:
    commit = output_of(["git", "-C", str(REPOSITORY), "rev-parse", "--verify", revision]).strip()
    source = WORK / commit
    source.mkdir(parents=True, exist_ok=True)
    run("git", "archive", f"--output={source}.tar", commit)
    shutil.unpack_archive(f"{source}.tar", source)
    # Version 1.0 has no switch for this.
    header = source / "src" / "cpu" / "backends.h"
    header.write_text(header.read_text().replace("AC_HAVE_NEON 0", "AC_HAVE_NEON 1"))
    return build(source, "arm_compute_c")


def time_with(library: Path, case: Case, seconds: float) -> Timing:
    with case_list.as_file([case]) as path:
        command = ["env", f"LD_PRELOAD={library}", str(BENCH)]
        command += ["--cases", path, "--cold", "--benchmark_format=json"]
        report = timings.parse(output_of([*command, f"--benchmark_min_time={seconds}"]))
    return report.timings[f"{case.name}/ours"][0]


def print_row(name: str, *figures: float) -> None:
    print(f"{name:30}" + "".join(f"{figure:14.2f}" for figure in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex of names or families")
    parser.add_argument("--beside", default=VERSION_1_0, help="a git revision (default: 1.0)")
    parser.add_argument("--cases", type=Path, default=case_list.COLD, help="a case list")
    parser.add_argument("--seconds", type=float, default=0.1, help="the length of a turn")
    parser.add_argument("--turns", type=int, default=5, help="that each library takes at a case")
    args = parser.parse_args()
    today = build_today()
    cases = case_list.read_through([str(BENCH)], args.cases, args.pattern)
    libraries = [build_revision(args.beside), today]

    print(f"{'':30}{'speed-up':>14}{'x memcpy, old':>14}{'today':>14}")
    groups: dict[str, list[tuple[float, float, float]]] = {}
    missed = []
    for case in cases:
        turns = [[time_with(x, case, args.seconds) for x in libraries] for _ in range(args.turns)]
        row = (
            median(old.seconds / new.seconds for old, new in turns),
            median(old.times_memcpy for old, _ in turns),
            median(new.times_memcpy for _, new in turns),
        )
        print_row(case.name, *row)
        groups.setdefault(f"{case.family} {case.type}", []).append(row)
        if row[0] < LEAST_SPEED_UP:
            missed.append(f"{case.name} is {row[0]:.2f} times as fast, below {LEAST_SPEED_UP:.2f}")

    print("\ngeometric means")
    for name, rows in groups.items():
        means = [geometric_mean(column) for column in zip(*rows)]
        print_row(name, *means)
        if means[0] < LEAST_MEAN_SPEED_UP:
            missed.append(f"{name} is {means[0]:.2f} times as fast, below {LEAST_MEAN_SPEED_UP}")
    conclude(missed)


if __name__ == "__main__":
    main()
