#!/usr/bin/python3
"""Reproduces the modelled comparison, and rewrites the tables and the chart that show it.

It builds the library with GCC and with Clang and models both. The exit status is 1 if a target is
missed; the pages are written all the same, and list the misses.
"""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path

from analysis import case_list, comparison, page, sweep
from analysis.camera_jobs import jobs_of, missed_by_jobs
from analysis.case_list import MODELS, MORE, STANDARD
from analysis.comparison import IMAGE_PEERS, TENSOR_PEERS, Result, mean_speed_up
from analysis.overheads import Overheads
from analysis.verdict import conclude
from model import figures, trace
from model.cycles import CORES
from model.programs import REPOSITORY, build, built, require_suitable, run

PAGES = REPOSITORY / "benchmarks"
PRESETS = {"GCC": "aarch64", "Clang": "aarch64-clang"}
LEAST_CLANG_SHARE = 0.85
SWEEP_SAMPLE = 12  # cases of each family that are also modelled
BRIEF_SWEEP_SHARE = 20  # with --only, the sweep draws one case in so many
SECTIONS = [path.name for path in (*case_list.RACED, case_list.FUSED, case_list.FOLDED)]
SECTIONS += ["camera_jobs", "overheads", "sweep"]

HEADLINE = {
    "chains from real models": MODELS,
    "standard cases": STANDARD,
    "conversions": case_list.CONVERSIONS,
    "conversions with layout": case_list.LAYOUTS,
    "concats, pads, enlargements and gathers": case_list.PLACEMENT,
    "reductions": case_list.REDUCTIONS,
    "resizes of a camera's frame": case_list.RESIZES,
    "resizes of feature maps": case_list.FEATURE_MAPS,
    "arithmetic operators and activations": case_list.ELEMENTWISE,
    "chains of arithmetic": case_list.ELEMENTWISE_CHAINS,
    "chains for which a peer has one kernel": case_list.DEDICATED,
    "softmaxes, norms and top-ks": case_list.ROWS,
    "YUV frames, wide filters and warps": case_list.CAMERA,
}
IN_README = [
    title
    for path in (MODELS, case_list.CAMERA, case_list.ROWS, case_list.ELEMENTWISE_CHAINS)
    for title in HEADLINE
    if HEADLINE[title] == path
]
OTHERS = {
    "awkward cases": MORE,
    "other conversions": case_list.MORE_CONVERSIONS,
    "other placements": case_list.MORE_PLACEMENT,
    "other reductions": case_list.MORE_REDUCTIONS,
    "other resizes": case_list.MORE_RESIZES,
    "other cases of arithmetic": case_list.MORE_ELEMENTWISE,
    "other softmaxes, norms and top-ks": case_list.MORE_ROWS,
    "other YUV frames, wide filters and warps": case_list.MORE_CAMERA,
}


def record_peers(root: Path | None, names: list[str]) -> None:
    run("benchmarks/peers/build-peers", "--ggml", *([str(root.resolve())] if root else []))
    for path in [STANDARD.with_name(name) for name in names] or case_list.RACED:
        print(f"== Modelling the peers on {path.name}", file=sys.stderr)
        cases = case_list.read(path)
        peers = ",".join(["memcpy", *TENSOR_PEERS, *(() if path == MODELS else IMAGE_PEERS)])
        regions = comparison.trace_cases(built("ac-peers", "peers"), cases, "--contenders", peers)
        comparison.record(path, regions)


def model(compiler: str, path: Path, pattern: str, windows: int) -> list[Result]:
    print(f"== Modelling the {compiler} build on {path.name}", file=sys.stderr)
    cases = case_list.read(path, pattern)
    known = comparison.recorded()
    if unrecorded := [case.name for case in cases if not known.get(case)]:
        sys.exit(f"no peers are recorded for {', '.join(unrecorded)}: give --measure-peers")
    regions = comparison.trace_cases(built("ac-bench", PRESETS[compiler]), cases, windows=windows)
    return comparison.results_of(cases, figures.table_of(regions))


def model_beside_memcpy(path: Path, pattern: str, windows: int) -> list[Result]:
    cases = case_list.read(path, pattern)
    both = ("--contenders", "ours,memcpy")
    regions = comparison.trace_cases(built("ac-bench"), cases, *both, windows=windows)
    return comparison.results_of(cases, figures.table_of(regions))


def missed_by_clang(gcc: list[Result], clang: list[Result]) -> list[str]:
    return [
        f"compiler: on {core} Clang's mean is {share:.3f} of GCC's, below {LEAST_CLANG_SHARE}"
        for core in CORES
        if (share := mean_speed_up(clang, core) / mean_speed_up(gcc, core)) < LEAST_CLANG_SHARE
    ]


@dataclass
class Report:
    """What has been measured so far, and the parts of the two pages that show it."""

    pattern: str
    windows: int
    lists: dict[Path, list[Result]] = field(default_factory=dict)
    missed: dict[str, list[str]] = field(default_factory=dict)
    overview: dict[str, str] = field(default_factory=dict)
    tables: dict[str, str] = field(default_factory=dict)

    def add_list(self, path: Path) -> list[str]:
        """Gives the missed targets, as the next four do."""
        results = self.lists[path] = model("GCC", path, self.pattern, self.windows)
        self.tables[path.name] = page.every_case(results, comparison.recorded_distances(path))
        self.tables["sample"] = f"The library's cycles come from {self.windows} windows a case."
        missed = comparison.missed_by_list(path, results)
        if folded := comparison.folded_among(path, results):
            self.overview[f"fills of {path.name}"] = page.beside_memcpy(folded)
        if path == STANDARD:
            build(PRESETS["Clang"], "ac-bench")
            by_clang = model("Clang", path, self.pattern, self.windows)
            variants = {
                "As above": results,
                "Built by Clang 14": by_clang,
                "Against the three tensor libraries alone": comparison.against_tensor_peers(
                    results
                ),
            }
            self.overview["variants"] = page.means(variants, "The standard cases")
            missed += missed_by_clang(results, by_clang)
        return missed

    def add_beside_memcpy(self, path: Path) -> list[str]:
        results = model_beside_memcpy(path, self.pattern, self.windows)
        is_fused = path == case_list.FUSED
        self.overview["fused" if is_fused else "folded"] = page.beside_memcpy(results)
        return (comparison.missed_by_fused if is_fused else comparison.missed_by_folded)(results)

    def add_camera_jobs(self) -> list[str]:
        regions = trace.record([str(built("ac-camera-jobs"))], windows=self.windows)
        jobs = jobs_of(figures.table_of(regions))
        self.tables["camera_jobs"] = page.camera_jobs(jobs)
        return missed_by_jobs(jobs)

    def add_overheads(self) -> list[str]:
        overheads = Overheads(figures.table_of(trace.record([str(built("ac-overheads"))])))
        for table in (page.planning, page.loops, page.own_kernels, page.graphs, page.reshapes):
            self.tables[table.__name__] = table(overheads)
        return overheads.missed_targets()

    def add_sweep(self) -> list[str]:
        program, share = built("ac-sweep"), BRIEF_SWEEP_SHARE if self.pattern else 1
        views = sweep.Sweep(program, 1, sweep.CASES // share, sweep.CHAINS // share)
        sample = sweep.modelled(program, views.cases, 1 if self.pattern else SWEEP_SAMPLE)
        self.overview["sweep"] = page.families(views.summaries())
        self.tables["sweep model"] = page.families(sample)
        return views.missed_targets()

    def add(self, section: str) -> None:
        path = STANDARD.with_name(section)
        if path in case_list.RACED:
            self.missed[section] = self.add_list(path)
        elif path.suffix:
            self.missed[section] = self.add_beside_memcpy(path)
        else:
            self.missed[section] = getattr(self, f"add_{section}")()

    def summary(self, titles: dict[str, Path], earlier: str) -> str:
        return page.summary(
            {title: self.lists.get(path) for title, path in titles.items()}, earlier
        )

    def write(self, folder: Path) -> str:
        """The sections that were not measured keep their figures. Gives the headline's table."""
        overview, tables = PAGES / "README.md", PAGES / "tables.md"
        headline = self.summary(HEADLINE, page.part_of(overview.read_text(), "summary"))
        others = self.summary(OTHERS, page.part_of(tables.read_text(), "more summary"))
        misses = page.misses(self.missed, page.part_of(overview.read_text(), "misses"))
        rewrite(REPOSITORY / "README.md", {"headline": page.headline(headline, IN_README)}, folder)
        rewrite(overview, self.overview | {"summary": headline, "misses": misses}, folder)
        rewrite(tables, self.tables | {"more summary": others}, folder)
        if STANDARD in self.lists:
            (folder / "benchmarks" / "speed-up.svg").write_text(page.chart(self.lists[STANDARD]))
        return headline


def rewrite(path: Path, parts: dict[str, str], folder: Path) -> None:
    written = folder / path.relative_to(REPOSITORY)
    written.parent.mkdir(parents=True, exist_ok=True)
    written.write_text(page.with_parts(path.read_text(), parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sections",
        nargs="+",
        choices=SECTIONS,
        default=SECTIONS,
        metavar="NAME",
        help="redo only these, and keep the other figures: a list's file name, camera_jobs, "
        "overheads or sweep",
    )
    parser.add_argument(
        "--measure-peers",
        nargs="*",
        choices=[path.name for path in case_list.RACED],
        metavar="LIST",
        help="measure the peers again and record them: on all the lists, or those of these names",
    )
    parser.add_argument(
        "--peers-root", type=Path, metavar="DIR", help="where get-peers has put the peers"
    )
    parser.add_argument(
        "--into",
        type=Path,
        default=REPOSITORY,
        metavar="DIR",
        help="write the pages under DIR, and leave the checkout's as they are",
    )
    parser.add_argument(
        "--only",
        default="",
        metavar="REGEX",
        help="take only the cases of these names or families, and a brief sweep",
    )
    trace.add_windows_option(parser)
    args = parser.parse_args()
    if args.only and args.into.resolve() == REPOSITORY:
        parser.error("--only would replace the checkout's figures by those of a few: give --into")
    require_suitable()
    build(PRESETS["GCC"], "ac-bench", "ac-camera-jobs", "ac-overheads", "ac-sweep")
    if args.measure_peers is not None:
        record_peers(args.peers_root, args.measure_peers)

    report = Report(args.only, args.windows)
    for section in args.sections:
        report.add(section)
    print(report.write(args.into), f"Wrote the pages under {args.into}.", sep="\n\n")
    conclude([f"{name}, {miss}" for name, missed in report.missed.items() for miss in missed])


if __name__ == "__main__":
    main()
