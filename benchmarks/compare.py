#!/usr/bin/env python3
"""Models some cases and sets them beside the recorded peers: the loop for tuning a kernel.

Speed-up is the fastest peer's modelled cycles, for that case and core, over ours. Traffic is our
cache fills over the leanest peer's. A case with no recorded peers is set beside memcpy alone.
The exit status is 1 if a case misses a target, or one of the project's lists does as a whole.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from analysis import case_list, comparison
from analysis.comparison import Result
from analysis.verdict import conclude
from model import figures, profile, trace
from model.cycles import CORES
from model.figures import FILLS
from model.programs import built

NAME_WIDTH = 28


def ratios(result: Result) -> list[float | None]:
    return [
        *(result.speed_up(core) if result.peers else None for core in CORES),
        *(result.times_memcpy(core) for core in CORES),
        *(result.traffic(fill) if result.peers else None for fill in FILLS),
    ]


def row(name: str, values: Sequence[float | None]) -> str:
    cells = ("-" if value is None else f"{value:.2f}" for value in values)
    return f"{name:{NAME_WIDTH}}" + "".join(f"{cell:>7}" for cell in cells)


def print_table(results: list[Result]) -> None:
    print(f"{'modelled':{NAME_WIDTH}}{'speed-up':>21}{'times memcpy':>21}{'traffic':>14}")
    heads = "".join(f"{head:>7}" for head in (*CORES, *CORES, "l1", "l2"))
    print(f"{'':{NAME_WIDTH}}{heads}{'instructions':>14}{'n1 cycles':>11}")
    for result in results:
        counts = f"{result.ours['instructions']:14}{result.ours['n1']:11}"
        print(row(result.case.name, ratios(result)) + counts)
    print()
    for name, group in comparison.groups_of(results).items():
        means = [geometric_mean(column) for column in zip(*map(ratios, group))]
        print(row(f"geometric mean, {name} ({len(group)})", means))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex of names or families")
    parser.add_argument("--cases", type=Path, default=case_list.STANDARD, help="a case list")
    parser.add_argument(
        "--bench",
        type=Path,
        default=built("ac-bench"),
        help="an aarch64 ac-bench (default: that of the aarch64 preset)",
    )
    trace.add_windows_option(parser)
    parser.add_argument("--explain", action="store_true", help="print each case's plan")
    parser.add_argument(
        "--hot", type=int, default=0, metavar="N", help="disassemble each case's N hottest blocks"
    )
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    trace.require_runnable(args.bench)
    cases = case_list.read_through([*trace.emulator(), str(args.bench)], args.cases, args.pattern)
    options = ["--explain"] if args.explain else []
    regions = comparison.trace_cases(args.bench, cases, *options, windows=args.windows)
    if args.hot > 0:
        for region in regions:
            print(profile.hottest_blocks(region, args.hot), end="\n\n")
    known = comparison.recorded()
    if unrecorded := [case for case in cases if not known.get(case)]:
        regions += comparison.trace_cases(args.bench, unrecorded, "--contenders", "memcpy")
    results = comparison.results_of(cases, figures.table_of(regions))
    print_table(results)
    path = args.cases.resolve()
    if path in case_list.RACED and not args.pattern:
        conclude(comparison.missed_by_list(path, results))
    else:
        conclude(comparison.missed_by_cases(results))


if __name__ == "__main__":
    main()
