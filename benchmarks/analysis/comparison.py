"""The library's modelled figures beside its peers', and the targets that they must meet."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

from model import figures, trace
from model.figures import FILLS, Figures, Table

from . import case_list
from .case_list import Case

RECORDED = case_list.STANDARD.parent / "peers" / "recorded"
DISTANCES = RECORDED / "distances"

TENSOR_PEERS = (
    *("acl", "acl-merged", "xnnpack", "onnxruntime", "onnxruntime-pool"),
    *("ggml", "acl+xnnpack"),
)
IMAGE_PEERS = (
    *("opencv", "libyuv", "stb", "swscale", "opencv+xnnpack", "libyuv+xnnpack", "libyuv+opencv"),
    *("libyuv+opencv+xnnpack", "stb+opencv", "swscale+opencv"),
)
BIG_CORES = ("n1", "v2")
ALL = "all"

# Against every peer, on the big cores. A large case pays for prefetches, which the model only
# costs.
LEAST_LIST_MEANS = {
    case_list.STANDARD: 1.45,
    case_list.MODELS: 1.5,
    case_list.CONVERSIONS: 1.1,
    case_list.LAYOUTS: 1.3,
    case_list.PLACEMENT: 1.25,
    case_list.REDUCTIONS: 1.7,
    case_list.RESIZES: 1.2,
    case_list.ELEMENTWISE: 1.1,
    case_list.ELEMENTWISE_CHAINS: 1.15,
    case_list.ROWS: 1.4,
    case_list.CAMERA: 1.5,
}
LEAST_SPEED_UP, LEAST_LARGE_SPEED_UP, LARGE_BYTES = 0.95, 0.9, 10**6
# These lists make no allowance for a large case.
LEAST_OF_ANY_SIZE = {
    case_list.FEATURE_MAPS: 1.0,
    **dict.fromkeys((case_list.ELEMENTWISE, case_list.ELEMENTWISE_CHAINS, case_list.ROWS), 0.95),
    case_list.CAMERA: 0.95,
}
# These cases are held to more than their list is.
LEAST_OF_CASE = {"nv12_to_rgb": 1.2, "i420_to_rgb": 1.2}

# No peer fuses a chain through a concat or a pad, so those are set against memcpy, on N1.
MOST_FUSED_MEAN, MOST_FUSED = 1.5, 2.5
MOST_FOLDED_FILLS = 1.3
# These chains of rows are one pass too. Those whose table or mask passes L1 may fill it more.
FOLDED_ROWS = ("softmax_masked", "layer_norm", "residual_layer_norm")
MOST_FILLS_WITH_TABLE = {"rotary": 2.1, "softmax_masked": 1.5}

# Against the tensor libraries alone.
BIG_CORE_MEANS = {ALL: 3.0, "permute": 1.7, "slice": 6.0, "mean": 1.6, "chain": 8.0}
LEAST_FAMILY_MEANS = {"a55": {ALL: 2.5}, "n1": BIG_CORE_MEANS, "v2": BIG_CORE_MEANS}
LEAST_A55_SPEED_UP = 0.8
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

    def times_memcpy(self, column: str) -> float:
        return self.ours[column] / self.memcpy[column]

    def traffic(self, fill: str) -> float:
        return self.ours[fill] / self.best(fill)

    @property
    def least_speed_up(self) -> float:
        is_large = self.memcpy["l2_fill_bytes"] > LARGE_BYTES
        return LEAST_LARGE_SPEED_UP if is_large else LEAST_SPEED_UP


def against_tensor_peers(results: list[Result]) -> list[Result]:
    return [
        replace(result, peers=peers)
        for result in results
        if (peers := {name: row for name, row in result.peers.items() if name not in IMAGE_PEERS})
    ]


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


def record(path: Path, regions: list[trace.Region]) -> None:
    """Keeps the peers' figures for a list, and any distances of theirs from the exact results."""
    (RECORDED / path.name).write_text(figures.to_text(figures.table_of(regions)))
    if rows := [f"{r.label}\t{r.distance:g}\n" for r in regions if r.distance is not None]:
        (DISTANCES / path.name).write_text("".join(["label\tdistance\n", *rows]))


def recorded_distances(path: Path) -> dict[str, str]:
    """By the label CASE/PEER. Only the camera's lists have any."""
    file = DISTANCES / path.name
    lines = file.read_text().splitlines()[1:] if file.exists() else []
    return dict(line.split("\t") for line in lines)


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


def slower_than(least: float, result: Result, core: str) -> list[str]:
    if result.speed_up(core) >= least:
        return []
    return [
        f"case: {result.case.name} on {core} is {result.speed_up(core):.3f} times "
        f"{result.best_peer(core)}, below {least}"
    ]


def missed_by_cases(results: list[Result], least: float | None = None) -> list[str]:
    """A sentence for each miss, as the functions below also give."""
    missed = []
    for result in groups_of(results).get(ALL, []):
        target = LEAST_OF_CASE.get(result.case.name, least or result.least_speed_up)
        for core in BIG_CORES:
            missed += slower_than(target, result, core)
    for result in against_tensor_peers(results):
        missed += slower_than(LEAST_A55_SPEED_UP, result, "a55")
        missed += [
            f"traffic: {result.case.name} has {result.ours[fill]} {fill}, above {most:.0f}"
            for fill in FILLS
            if result.ours[fill] > (most := MOST_TRAFFIC * result.best(fill) + SPARE_TRAFFIC_BYTES)
        ]
    return missed


def missed_by_families(results: list[Result]) -> list[str]:
    groups = groups_of(against_tensor_peers(results))
    return [
        f"mean: {group} on {core} is {mean:.2f} times the fastest tensor library, below {least}"
        for core, targets in LEAST_FAMILY_MEANS.items()
        for group, least in targets.items()
        if group in groups and (mean := mean_speed_up(groups[group], core)) < least
    ]


def folded_among(path: Path, results: list[Result]) -> list[Result]:
    """The chains of arithmetic and rows that are held to memcpy's fills."""
    if path in (case_list.ELEMENTWISE_CHAINS, case_list.DEDICATED):
        return results
    return [r for r in results if path == case_list.ROWS and r.case.name in FOLDED_ROWS]


def missed_by_list(path: Path, results: list[Result]) -> list[str]:
    missed = [
        f"mean: on {core} it is {mean:.2f} times the fastest peer, below {LEAST_LIST_MEANS[path]}"
        for core in BIG_CORES
        if (mean := mean_speed_up(results, core)) < LEAST_LIST_MEANS.get(path, 0)
    ]
    if path in (case_list.STANDARD, case_list.MORE):
        missed += missed_by_families(results)
    missed += missed_by_folded(folded_among(path, results))
    if path != case_list.DEDICATED:  # Their speed is only reported.
        missed += missed_by_cases(results, LEAST_OF_ANY_SIZE.get(path))
    return missed


def missed_by_folded(results: list[Result]) -> list[str]:
    return [
        f"fills: {result.case.name} has {fills:.2f} times the L1 fills of memcpy, above {most}"
        for result in results
        if (fills := result.times_memcpy("l1_fill_bytes"))
        > (most := MOST_FILLS_WITH_TABLE.get(result.case.name, MOST_FOLDED_FILLS))
    ]


def missed_by_fused(results: list[Result]) -> list[str]:
    costs = [(result.case.name, result.times_memcpy("n1"), MOST_FUSED) for result in results]
    costs.append(("the mean", geometric_mean(cost for _, cost, _ in costs), MOST_FUSED_MEAN))
    return [
        f"{name} on n1 is {cost:.2f} times memcpy, above {most}"
        for name, cost, most in costs
        if cost > most
    ]
