#!/usr/bin/env python3
"""Counts the instructions of planning, of the window loop, and of a graph's run.

The exit status is 1 if a target is missed.
"""

import argparse
from pathlib import Path

from analysis.overheads import LOOP_COLUMNS, Overheads, missed_row_calls, row_calls
from analysis.verdict import conclude
from model import figures, profile, trace
from model.programs import built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--program", type=Path, default=built("ac-overheads"), help="an aarch64 ac-overheads"
    )
    parser.add_argument(
        "--profile", action="store_true", help="also count each function's instructions"
    )
    args = parser.parse_args()
    regions = trace.record([str(args.program)])
    if args.profile:
        print(*map(profile.by_function, regions), sep="\n", end="\n\n")
    overheads = Overheads(figures.table_of(regions))

    print(f"{'planning':24}{'instructions':>14}")
    for name, count in overheads.planning.items():
        print(f"{name:24}{count:14}")
    print(f"\n{'loop, modelled':24}" + "".join(f"{column:>14}{'':8}" for column in LOOP_COLUMNS))
    for form, row in overheads.loops.items():
        cells = (f"{row[c]:14} ({overheads.loop_cost(form, c):.3f})" for c in LOOP_COLUMNS)
        print(f"{form:24}" + "".join(cells))
    print(f"\n{'over plain loops':30}" + "".join(f"{column:>14}" for column in LOOP_COLUMNS))
    for name in overheads.own_kernels:
        print(f"{name:30}" + "".join(f"{overheads.own_cost(name, c):14.3f}" for c in LOOP_COLUMNS))
    print(f"\n{'outputs of a graph':24}{'instructions':>14}")
    for outputs, count in overheads.graphs.items():
        print(f"{outputs:<24}{count:14}")
    print(f"\n{'reshape of a graph':24}{'instructions':>14}{'limit':>14}")
    for reshape in overheads.reshapes:
        print(f"{reshape.name:24}{reshape.instructions:14}{reshape.limit:14}")
    calls = row_calls(regions)
    print(f"\n{'one call on a new row':24}{'beyond kernels':>14}")
    for name, count in calls.items():
        print(f"{name:24}{count:14}")
    conclude(overheads.missed_targets() + missed_row_calls(calls))


if __name__ == "__main__":
    main()
