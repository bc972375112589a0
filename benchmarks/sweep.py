#!/usr/bin/python3
"""Finds slow paths: executed AArch64 instructions on random views of 20 to 500 KB.

An operator is set against a memcpy of half the bytes that it reads and writes. A good byte
transpose scores 4, and a load and a store for each byte about 16. A folded chain is set against the
same chain unfolded. The counts are exact. The exit status is 1 if a target is missed.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from analysis.random_cases import Case, draw_cases
from analysis.random_chains import Chain, draw_chains
from analysis.verdict import conclude
from model import figures, trace
from model.cycles import CORES
from model.programs import built

STATISTICS = ("mean", "median", "90%", "99%", "worst")
# The targets, for any seed.
MOST_OVER_MEMCPY = {"mean": 3.3, "90%": 10, "99%": 25, "worst": 50}
MOST_OVER_UNFOLDED = {"99%": 1.25}
# What the default cases reach with GCC 12, and a little more.
GUARDED = {"mean": 3.22, "median": 3.35, "90%": 8.2, "99%": 21.5, "worst": 33}
MODEL_WINDOWS = 8


@dataclass(frozen=True)
class Run:
    """A case's region, and that of the work that it is set against."""

    text: str
    ours: trace.Region
    yardstick: trace.Region

    @property
    def cost(self) -> float:
        return self.ours.instructions / self.yardstick.instructions

    def __str__(self) -> str:
        return f"{self.cost:.2f}\t{self.text}\t{self.ours.label}"


def measure(program: Path, cases: Sequence[Case | Chain], windows: int = 1) -> list[Run]:
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{case.line}\n" for case in cases)
        file.flush()
        regions = trace.record([str(program), file.name], windows=windows)
    texts = [case.text for case in cases]
    return [Run(*run) for run in zip(texts, regions[::2], regions[1::2], strict=True)]


def summary(runs: list[Run]) -> dict[str, float]:
    costs = [run.cost for run in runs]
    values = [geometric_mean(costs), *map(float, np.percentile(costs, [50, 90, 99, 100]))]
    return dict(zip(STATISTICS, values))


def print_table(title: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    print(f"\n{title:24}" + "".join(f"{head:>13}" for head in next(iter(rows.values()))))
    for name, row in rows.items():
        print(f"{name:24}" + "".join(f"{value:13.2f}" for value in row.values()))


def by_family(cases: list[Case], runs: list[Run]) -> dict[str, list[Run]]:
    groups = defaultdict(list)
    for case, run in zip(cases, runs):
        groups[case.family].append(run)
    return groups | {"all": runs}


def missed(what: str, runs: list[Run], limits: Mapping[str, float]) -> list[str]:
    found = summary(runs)
    return [
        f"{what}: {name} is {found[name]:.2f}, above {limit}"
        for name, limit in limits.items()
        if found[name] > limit
    ]


def print_model(program: Path, cases: list[Case], count: int) -> None:
    """Cycles over memcpy's, and cache fills over the lines that hold the case's elements."""
    families = {case.family: [c for c in cases if c.family == case.family] for case in cases}
    sample = [case for family in families.values() for case in family[:count]]
    runs = measure(program, sample, MODEL_WINDOWS)
    ours = figures.of_each([run.ours for run in runs])
    memcpy = figures.of_each([run.yardstick for run in runs])
    groups: dict[str, list[dict[str, float]]] = defaultdict(list)
    for case, mine, theirs in zip(sample, ours, memcpy):
        ratios = {column: mine[column] / theirs[column] for column in ("instructions", *CORES)}
        ratios |= {f"{fill[:2]} fills": mine[fill] / case.touched_bytes for fill in figures.FILLS}
        groups[case.family].append(ratios)
    groups["all"] = [ratios for group in groups.values() for ratios in group]
    means = {
        name: {column: geometric_mean(ratios[column] for ratios in group) for column in group[0]}
        for name, group in groups.items()
    }
    print_table("modelled", means)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=4000, help="default: %(default)s")
    parser.add_argument("--chains", type=int, default=1000, help="default: %(default)s")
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
    return args


def main() -> None:
    args = parse_arguments()
    cases = draw_cases(args.seed, args.cases)
    operators = measure(args.program, cases)
    chains = measure(args.program, draw_chains(args.seed, args.chains))

    ranked = [sorted(runs, key=lambda run: -run.cost) for runs in (operators, chains)]
    if args.tsv:
        args.tsv.write_text("".join(f"{run}\n" for runs in ranked for run in runs))
    for runs in ranked:
        print(*runs[: args.worst], sep="\n")
    groups = by_family(cases, operators)
    print_table("over memcpy", {name: summary(runs) for name, runs in groups.items()})
    print_table("over unfolded", {"chains": summary(chains)})
    if args.model > 0:
        print_model(args.program, cases, args.model)
    conclude(
        missed("over memcpy", operators, GUARDED if args.guard else MOST_OVER_MEMCPY)
        + missed("over unfolded", chains, MOST_OVER_UNFOLDED)
    )


if __name__ == "__main__":
    main()
