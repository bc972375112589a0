#!/usr/bin/python3
"""Finds slow paths: executed AArch64 instructions on random views of 20 to 500 KB.

An operator is set against a memcpy of half the bytes that it reads and writes. A good byte
transpose scores 4, and a load and a store for each byte about 16. A folded chain is set against the
same chain unfolded, and a conversion against its parts run apart: the copy of its views, and the
conversion of a dense tensor. A reduction is also set against the mean of the same view. The counts
are exact. The exit status is 1 if a target is missed.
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
    if args.tsv:
        require_apart(args.tsv, args.program)
    return args


def main() -> None:
    args = parse_arguments()
    found = sweep.Sweep(args.program, args.seed, args.cases, args.chains)
    kinds = (
        found.operators,
        found.placements,
        found.resizes,
        found.chains,
        found.converting_chains,
        found.conversions,
        found.over_means,
    )
    ranked = [sorted(runs, key=lambda run: -run.cost) for runs in kinds]
    if args.tsv:
        args.tsv.write_text("".join(f"{run}\n" for runs in ranked for run in runs))
    for runs in ranked:
        print(*runs[: args.worst], sep="\n")
    print_table("over memcpy", found.summaries())
    if args.model > 0:
        print_table("modelled", sweep.modelled(args.program, found.cases, args.model))
    conclude(found.missed_targets(args.guard))


if __name__ == "__main__":
    main()
