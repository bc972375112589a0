"""The library's modelled figures beside its peers', and the targets that they must meet."""

from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from model import figures, trace
from model.figures import FILLS, Figures, Table

from . import case_list
from .case_list import Case

RECORDED = case_list.STANDARD.parent / "peers" / "recorded"

ALL = "all"
BIG_CORE_MEANS = {ALL: 3.0, "permute": 1.7, "slice": 6.0, "mean": 1.6, "chain": 8.0}
LEAST_MEAN_SPEED_UP = {"a55": {ALL: 2.5}, "n1": BIG_CORE_MEANS, "v2": BIG_CORE_MEANS}
LEAST_SPEED_UP = {"a55": 0.8, "n1": 0.95, "v2": 0.95}
MOST_TRAFFIC, SPARE_TRAFFIC_BYTES = 1.1, 4096


@dataclass(frozen=True)
class Result:
    case: Case
    ours: Figures
    memcpy: Figures
    peers: dict[str, Figures]

    def best_peer(self, column: str) -> str:
        return min(self.peers, key=lambda peer: self.peers[peer][column])

    def best(self, column: str) -> int:
        return self.peers[self.best_peer(column)][column]

    def speed_up(self, core: str) -> float:
        return self.best(core) / self.ours[core]

    def times_memcpy(self, core: str) -> float:
        return self.ours[core] / self.memcpy[core]

    def traffic(self, fill: str) -> float:
        return self.ours[fill] / self.best(fill)


def rows_of(name: str, table: Table) -> dict[str, Figures]:
    """The figures labelled NAME/WHO, by WHO."""
    prefix = f"{name}/"
    return {key.removeprefix(prefix): row for key, row in table.items() if key.startswith(prefix)}


def recorded() -> dict[Case, dict[str, Figures]]:
    """Each file of recorded figures has the name of the case list that it was measured on."""
    found = {}
    for path in RECORDED.glob("*.tsv"):
        table = figures.read(path)
        for case in case_list.read(case_list.STANDARD.with_name(path.name)):
            found[case] = rows_of(case.name, table)
    return found


def trace_cases(
    program: Path, cases: list[Case], *options: str, windows: int = trace.WINDOWS
) -> list[trace.Region]:
    with case_list.as_file(cases) as path:
        return trace.record([str(program), "--cases", path, "--regions", *options], windows=windows)


def results_of(cases: list[Case], measured: Table) -> list[Result]:
    known = recorded()
    results = []
    for case in cases:
        rows = known.get(case, {}) | rows_of(case.name, measured)
        results.append(Result(case, rows.pop("ours"), rows.pop("memcpy"), rows))
    return results


def groups_of(results: list[Result]) -> dict[str, list[Result]]:
    """The results that have a peer: each family's, and then all of them."""
    groups: dict[str, list[Result]] = {}
    rivalled = [result for result in results if result.peers]
    for result in rivalled:
        groups.setdefault(result.case.family, []).append(result)
    return groups | {ALL: rivalled} if rivalled else {}


def mean_speed_up(results: list[Result], core: str) -> float:
    return geometric_mean(result.speed_up(core) for result in results)


def missed_targets(results: list[Result]) -> list[str]:
    """A sentence for each miss. The means are those of the cases given."""
    groups = groups_of(results)
    missed = [
        f"mean: {group} on {core} is {mean:.2f} times the fastest peer, below {least}"
        for core, targets in LEAST_MEAN_SPEED_UP.items()
        for group, least in targets.items()
        if group in groups and (mean := mean_speed_up(groups[group], core)) < least
    ]
    missed += [
        f"case: {result.case.name} on {core} is {result.speed_up(core):.3f} times "
        f"{result.best_peer(core)}, below {least}"
        for result in groups.get(ALL, [])
        for core, least in LEAST_SPEED_UP.items()
        if result.speed_up(core) < least
    ]
    missed += [
        f"traffic: {result.case.name} has {result.ours[fill]} {fill}, above {most:.0f}"
        for result in groups.get(ALL, [])
        for fill in FILLS
        if result.ours[fill] > (most := MOST_TRAFFIC * result.best(fill) + SPARE_TRAFFIC_BYTES)
    ]
    return missed
