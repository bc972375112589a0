#!/usr/bin/python3
"""Reproduces the modelled comparison, and rewrites the tables and the chart that show it.

It builds the library with GCC and with Clang and models both. The exit status is 1 if a target is
missed; the pages are written all the same, and list the misses.
"""

import argparse
import sys
from pathlib import Path

from analysis import case_list, comparison, page, sweep
from analysis.case_list import MODELS, MORE, STANDARD
from analysis.comparison import IMAGE_PEERS, TENSOR_PEERS, Result, mean_speed_up
from analysis.overheads import Overheads
from analysis.verdict import conclude
from model import figures, trace
from model.cycles import CORES
from model.programs import REPOSITORY, build, built, require_suitable, run

DOCS = REPOSITORY / "docs"
PRESETS = {"GCC": "aarch64", "Clang": "aarch64-clang"}
LEAST_CLANG_SHARE = 0.85
SWEEP_SAMPLE = 12  # cases of each family that are also modelled
BRIEF_SWEEP_SHARE = 20  # with --only, the sweep draws one case in so many


def record_peers(root: Path | None, names: list[str]) -> None:
    run("benchmarks/peers/build-peers", *([str(root.resolve())] if root else []))
    for path in [STANDARD.with_name(name) for name in names] or case_list.RACED:
        print(f"== Modelling the peers on {path.name}", file=sys.stderr)
        cases = case_list.read(path)
        peers = ",".join(["memcpy", *TENSOR_PEERS, *(() if path == MODELS else IMAGE_PEERS)])
        regions = comparison.trace_cases(built("ac-peers", "peers"), cases, "--contenders", peers)
        (comparison.RECORDED / path.name).write_text(figures.to_text(figures.table_of(regions)))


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


def rewrite(path: Path, parts: dict[str, str], folder: Path) -> None:
    written = folder / path.relative_to(REPOSITORY)
    written.parent.mkdir(parents=True, exist_ok=True)
    written.write_text(page.with_parts(path.read_text(), parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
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
    for preset in PRESETS.values():
        build(preset, "ac-bench", "ac-overheads", "ac-sweep")
    if args.measure_peers is not None:
        record_peers(args.peers_root, args.measure_peers)

    lists = {path: model("GCC", path, args.only, args.windows) for path in case_list.RACED}
    standard = lists[STANDARD]
    by_clang = model("Clang", STANDARD, args.only, args.windows)
    fused = model_beside_memcpy(case_list.FUSED, args.only, args.windows)
    folded = model_beside_memcpy(case_list.FOLDED, args.only, args.windows)
    overheads = Overheads(figures.table_of(trace.record([str(built("ac-overheads"))])))
    share = BRIEF_SWEEP_SHARE if args.only else 1
    views = sweep.Sweep(built("ac-sweep"), 1, sweep.CASES // share, sweep.CHAINS // share)
    sample = sweep.modelled(built("ac-sweep"), views.cases, 1 if args.only else SWEEP_SAMPLE)

    missed = [miss for path in lists for miss in comparison.missed_by_list(path, lists[path])]
    missed += comparison.missed_by_fused(fused) + comparison.missed_by_folded(folded)
    missed += missed_by_clang(standard, by_clang)
    missed += overheads.missed_targets() + views.missed_targets()

    headline = page.summary(
        {
            "chains from real models": lists[MODELS],
            "standard cases": standard,
            "conversions": lists[case_list.CONVERSIONS],
            "conversions with layout": lists[case_list.LAYOUTS],
            "concats, pads, enlargements and gathers": lists[case_list.PLACEMENT],
            "reductions": lists[case_list.REDUCTIONS],
            "resizes of a camera's frame": lists[case_list.RESIZES],
            "resizes of feature maps": lists[case_list.FEATURE_MAPS],
        }
    )
    variants = {
        "As above": standard,
        "Built by Clang 14": by_clang,
        "Against the three tensor libraries alone": comparison.against_tensor_peers(standard),
    }
    rewrite(REPOSITORY / "README.md", {"summary": headline}, args.into)
    rewrite(
        DOCS / "performance.md",
        {
            "summary": headline,
            "variants": page.means(variants, "The standard cases"),
            "fused": page.beside_memcpy(fused),
            "folded": page.beside_memcpy(folded),
            "sweep": page.families(views.summaries()),
            "misses": page.misses(missed),
        },
        args.into,
    )
    rewrite(
        DOCS / "performance-tables.md",
        {
            "sample": f"The library's cycles come from {args.windows} windows a case.",
            **{path.name: page.every_case(results) for path, results in lists.items()},
            "more summary": page.summary(
                {
                    "awkward cases": lists[MORE],
                    "other conversions": lists[case_list.MORE_CONVERSIONS],
                    "other placements": lists[case_list.MORE_PLACEMENT],
                    "other reductions": lists[case_list.MORE_REDUCTIONS],
                    "other resizes": lists[case_list.MORE_RESIZES],
                }
            ),
            "sweep model": page.families(sample),
            "planning": page.planning(overheads),
            "loops": page.loops(overheads),
            "graphs": page.graphs(overheads),
            "reshapes": page.reshapes(overheads),
        },
        args.into,
    )
    (args.into / "docs" / "performance.svg").write_text(page.chart(standard))
    print(headline, f"Wrote the pages and the chart under {args.into}.", sep="\n\n")
    conclude(missed)


if __name__ == "__main__":
    main()
