"""Runs random cases through ac-sweep, and sums up their costs."""

import math
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from os import cpu_count
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from model import figures, trace
from model.cycles import CORES

from .random_arithmetic import Arithmetic, draw_arithmetic, draw_rows
from .random_cases import Case, draw_cases
from .random_chains import Chain, draw_chains, draw_converting_chains
from .random_conversions import Conversion, draw_conversions
from .random_placements import Placement, draw_placements
from .random_reductions import Reduction, draw_reductions
from .random_resizes import draw_resizes

STATISTICS = ("mean", "median", "90%", "99%", "worst")
# The targets, for any seed.
MOST_OVER_MEMCPY = {"mean": 3.3, "90%": 10, "99%": 25, "worst": 50}
MOST_OVER_UNFOLDED = {"worst": 1.15}
MOST_OVER_APART = {"mean": 1.1, "90%": 1.3, "99%": 2}
MOST_OVER_MEAN = {"mean": 2, "99%": 6, "worst": 10}
# A row of two elements pays for a root or a division, which a long row shares.
MOST_OVER_LONG_ROWS = {"mean": 2, "90%": 6, "worst": 16}
# What the default cases reach with GCC 12, and a little more.
GUARDED = {"mean": 3.22, "median": 3.35, "90%": 8.2, "99%": 21.5, "worst": 33}
GUARDED_CHAINS = {"99%": 1.15, "worst": 1.6}
GUARDED_CONVERTING_CHAINS = {"90%": 1.05, "99%": 1.32, "worst": 1.48}
MODEL_WINDOWS = 8
CASES, CHAINS = 4000, 1000
CHAINS_PER_ARITHMETIC, CHAINS_PER_RESIZE, CHAINS_PER_ROW = 2, 4, 8

Rows = dict[str, dict[str, float]]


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


def measure(
    program: Path,
    cases: Sequence[Arithmetic | Case | Chain | Conversion | Placement | Reduction],
    windows: int = 1,
) -> list[Run]:
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{case.line}\n" for case in cases)
        file.flush()
        regions = trace.record([str(program), file.name], windows=windows)
    texts = [case.text for case in cases]
    return [Run(*run) for run in zip(texts, regions[::2], regions[1::2], strict=True)]


def slowest_first(runs: list[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: -run.cost)


def summary(runs: list[Run]) -> dict[str, float]:
    costs = [run.cost for run in runs]
    values = [geometric_mean(costs), *map(float, np.percentile(costs, [50, 90, 99, 100]))]
    return dict(zip(STATISTICS, values))


def by_family(
    cases: Sequence[Arithmetic | Case | Placement | Reduction], runs: list[Run]
) -> dict[str, list[Run]]:
    groups = defaultdict(list)
    for case, run in zip(cases, runs):
        groups[case.family].append(run)
    return groups


def missed(what: str, runs: list[Run], limits: Mapping[str, float]) -> list[str]:
    found = summary(runs)
    return [
        f"{what}: {name} is {found[name]:.2f}, above {limit}"
        for name, limit in limits.items()
        if found[name] > limit
    ]


def modelled(program: Path, cases: list[Case], count: int) -> Rows:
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
    return {
        name: {column: geometric_mean(ratios[column] for ratios in group) for column in group[0]}
        for name, group in groups.items()
    }


class ArithmeticSweep:
    """The part of the sweep whose cases a case list can hold."""

    def __init__(self, program: Path, seed: int = 1, chains: int = CHAINS) -> None:
        self.cases = (
            draw_arithmetic(seed, math.ceil(chains / CHAINS_PER_ARITHMETIC)),
            draw_rows(seed, math.ceil(chains / CHAINS_PER_ROW)),
        )
        with ThreadPoolExecutor(cpu_count()) as pool:
            self.elementwise, self.rows = pool.map(partial(measure, program), self.cases)

    @property
    def kinds(self) -> list[list[Run]]:
        return [self.elementwise, self.rows]

    def summaries(self) -> Rows:
        groups = by_family(self.cases[0], self.elementwise)
        groups["arithmetic over apart"] = self.elementwise
        groups |= by_family(self.cases[1], self.rows) | {"rows over long rows": self.rows}
        return {name: summary(runs) for name, runs in groups.items()}

    def missed_targets(self) -> list[str]:
        return [
            *missed("arithmetic over apart", self.elementwise, MOST_OVER_APART),
            *missed("rows over long rows", self.rows, MOST_OVER_LONG_ROWS),
        ]

    def as_case_list(self, count: int) -> str:
        """The `count` slowest of each kind, named by their place and their cost."""
        return "".join(
            f"{name}_{place}_at_{run.cost:.2f}\t{run.text}\n"
            for name, runs in zip(("arithmetic", "rows"), self.kinds)
            for place, run in enumerate(slowest_first(runs)[:count], 1)
        )


class Sweep:
    def __init__(
        self, program: Path, seed: int = 1, cases: int = CASES, chains: int = CHAINS
    ) -> None:
        self.cases = draw_cases(seed, cases)
        self.placed = draw_placements(seed, chains)
        self.reduced = draw_reductions(seed, chains)
        self.resized = draw_resizes(seed, math.ceil(chains / CHAINS_PER_RESIZE))
        kinds = (
            *(self.cases, draw_chains(seed, chains), draw_conversions(seed, chains), self.placed),
            *(self.resized, self.reduced, [reduction.mean for reduction in self.reduced]),
            draw_converting_chains(seed, chains),
        )
        with ThreadPoolExecutor(cpu_count()) as pool:
            runs = list(pool.map(partial(measure, program), kinds))
        self.operators, self.chains, self.conversions, self.placements = runs[:4]
        self.resizes, self.reductions, means, self.converting_chains = runs[4:]
        self.over_means = [
            replace(run, yardstick=mean.ours) for run, mean in zip(self.reductions, means)
        ]
        self.arithmetic = ArithmeticSweep(program, seed, chains)

    @property
    def kinds(self) -> list[list[Run]]:
        return [
            *(self.operators, self.placements, self.resizes, self.chains, self.converting_chains),
            *(self.conversions, self.over_means, *self.arithmetic.kinds),
        ]

    def summaries(self) -> Rows:
        groups = by_family(self.cases, self.operators) | {"all": self.operators}
        groups |= by_family(self.placed, self.placements)
        groups |= by_family(self.reduced, self.reductions) | by_family(self.resized, self.resizes)
        groups["chains over unfolded"] = self.chains
        groups["converting chains over unfolded"] = self.converting_chains
        groups["conversions over apart"] = self.conversions
        for family, runs in by_family(self.reduced, self.over_means).items():
            groups[f"{family} over mean"] = runs
        return {name: summary(runs) for name, runs in groups.items()} | self.arithmetic.summaries()

    def missed_targets(self, guards: bool = False) -> list[str]:
        """If it `guards`, the figures that the default cases reach stand in for their targets."""
        copies, chains, converting = (
            (GUARDED, GUARDED_CHAINS, GUARDED_CONVERTING_CHAINS)
            if guards
            else (MOST_OVER_MEMCPY, MOST_OVER_UNFOLDED, MOST_OVER_UNFOLDED)
        )
        return [
            *missed("over memcpy", self.operators, copies),
            *missed("placements over memcpy", self.placements, MOST_OVER_MEMCPY),
            *missed("over unfolded", self.chains, chains),
            *missed("converting, over unfolded", self.converting_chains, converting),
            *missed("over apart", self.conversions, MOST_OVER_APART),
            *missed("over the mean", self.over_means, MOST_OVER_MEAN),
            *self.arithmetic.missed_targets(),
        ]
