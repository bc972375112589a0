#!/usr/bin/python3
"""Finds slow paths: executed AArch64 instructions on random views of 20 to 500 KB.

An operator is set against a memcpy of half the bytes that it reads and writes. A good byte
transpose scores 4, and a load and a store for each byte about 16. A folded chain is set against the
same chain unfolded. A conversion or arithmetic is set against its parts run apart: the copy of its
views, and the same work on dense tensors. So are softmax and the norms, with their elements in long
rows. A reduction is also set against the mean of the same view. The counts are exact.
The exit status is 1 if a target is missed.
"""

import argparse
from pathlib import Path

from analysis import sweep
from analysis.outputs import require_apart
from analysis.verdict import conclude
from model.programs import built


def print_table(title: str, rows: sweep.Rows) -> None:
    print(f"\n{title:32}" + "".join(f"{head:>13}" for head in next(iter(rows.values()))))
    for name, row in rows.items():
        print(f"{name:32}" + "".join(f"{value:13.2f}" for value in row.values()))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=sweep.CASES, help="default: %(default)s")
    parser.add_argument(
        "--chains",
        type=int,
        default=sweep.CHAINS,
        help="and as many conversions, placements and reductions (default: %(default)s)",
    )
    parser.add_argument("--worst", type=int, default=5, help="how many of the slowest to list")
    parser.add_argument("--tsv", type=Path, metavar="FILE", help="write every run there")
    parser.add_argument("--arithmetic", action="store_true", help="take only arithmetic and rows")
    parser.add_argument(
        "--case-list",
        type=Path,
        metavar="FILE",
        help="write the slowest arithmetic and rows there, as cases for ac-bench and compare.py",
    )
    parser.add_argument(
        "--model", type=int, default=0, metavar="N", help="also model N cases of each family"
    )
    parser.add_argument(
        "--guard",
        action="store_true",
        help="hold the default cases to the figures that are reached",
    )
    parser.add_argument("--program", type=Path, default=built("ac-sweep"), help="an ac-sweep")
    args = parser.parse_args()
    if args.cases < 50 or args.chains < 1:
        parser.error("each family needs a case: give at least 50 cases and 1 chain")
    for output in (args.tsv, args.case_list):
        if output:
            require_apart(output, args.program)
    return args


def main() -> None:
    args = parse_arguments()
    found = (
        None if args.arithmetic else sweep.Sweep(args.program, args.seed, args.cases, args.chains)
    )
    arithmetic = (
        found.arithmetic if found else sweep.ArithmeticSweep(args.program, args.seed, args.chains)
    )
    ranked = [sweep.slowest_first(runs) for runs in (found or arithmetic).kinds]
    if args.case_list:
        args.case_list.write_text(arithmetic.as_case_list(args.worst))
    if args.tsv:
        args.tsv.write_text("".join(f"{run}\n" for runs in ranked for run in runs))
    for runs in ranked:
        print(*runs[: args.worst], sep="\n")
    print_table("instructions, as a ratio", (found or arithmetic).summaries())
    if found and args.model > 0:
        print_table("modelled", sweep.modelled(args.program, found.cases, args.model))
    conclude(found.missed_targets(args.guard) if found else arithmetic.missed_targets())


if __name__ == "__main__":
    main()
