#!/usr/bin/python3
"""Reproduces the modelled comparison, and rewrites the tables and the chart of docs/performance.md.

It builds the library with GCC and with Clang and models both. The exit status is 1 if a target is
missed; the page is written all the same, and lists the misses.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from analysis import case_list, comparison, page, sweep
from analysis.comparison import Result, mean_speed_up
from analysis.overheads import Overheads
from analysis.verdict import conclude
from model import figures, trace
from model.cycles import CORES
from model.programs import REPOSITORY, built, require_suitable

PAGE = REPOSITORY / "docs" / "performance.md"
PRESETS = {"GCC": "aarch64", "Clang": "aarch64-clang"}
PEERS = "memcpy,acl,acl-merged,xnnpack,onnxruntime,onnxruntime-pool"
LEAST_CLANG_SHARE = 0.85


def run(*command: str) -> None:
    if subprocess.run(command, cwd=REPOSITORY, check=False).returncode:
        sys.exit(f"failed: {' '.join(command)}")


def build(preset: str) -> None:
    run(
        "bash",
        "-ec",
        f"source scripts/presets.sh; build_preset {preset} ac-{{bench,overheads,sweep}}",
    )


def record_peers(root: Path | None) -> None:
    run("benchmarks/peers/build-peers", *([str(root.resolve())] if root else []))
    for path in (case_list.STANDARD, case_list.MORE):
        print(f"== Modelling the peers on {path.name}", file=sys.stderr)
        cases = case_list.read(path)
        regions = comparison.trace_cases(built("ac-peers", "peers"), cases, "--contenders", PEERS)
        (comparison.RECORDED / path.name).write_text(figures.to_text(figures.table_of(regions)))


def model(compiler: str, path: Path, windows: int) -> list[Result]:
    print(f"== Modelling the {compiler} build on {path.name}", file=sys.stderr)
    cases = case_list.read(path)
    known = comparison.recorded()
    if unrecorded := [case.name for case in cases if not known.get(case)]:
        sys.exit(f"no peers are recorded for {', '.join(unrecorded)}: give --measure-peers")
    regions = comparison.trace_cases(built("ac-bench", PRESETS[compiler]), cases, windows=windows)
    return comparison.results_of(cases, figures.table_of(regions))


def missed_by_clang(gcc: list[Result], clang: list[Result]) -> list[str]:
    return [
        f"compiler: on {core} Clang's mean is {share:.3f} of GCC's, below {LEAST_CLANG_SHARE}"
        for core in CORES
        if (share := mean_speed_up(clang, core) / mean_speed_up(gcc, core)) < LEAST_CLANG_SHARE
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--measure-peers", action="store_true", help="measure the peers again, and record them"
    )
    parser.add_argument(
        "--peers-root", type=Path, metavar="DIR", help="where get-peers has put the peers"
    )
    trace.add_windows_option(parser)
    args = parser.parse_args()
    require_suitable()
    for preset in PRESETS.values():
        build(preset)
    if args.measure_peers:
        record_peers(args.peers_root)

    builds = {compiler: model(compiler, case_list.STANDARD, args.windows) for compiler in PRESETS}
    standard, more = builds["GCC"], model("GCC", case_list.MORE, args.windows)
    overheads = Overheads(figures.table_of(trace.record([str(built("ac-overheads"))])))
    missed = comparison.missed_targets(standard)
    missed += missed_by_clang(standard, builds["Clang"]) + overheads.missed_targets()
    missed += [f"{case_list.MORE.name}, {miss}" for miss in comparison.missed_targets(more)]
    views = sweep.Sweep(built("ac-sweep"))
    missed += views.missed_targets()
    parts = {
        "summary": page.summary(standard),
        "more summary": page.summary(more),
        "sample": f"The library's figures on this page come from {args.windows} windows a case.",
        "compilers": page.compilers(builds),
        "sweep": page.families(views.summaries()),
        "sweep model": page.families(sweep.modelled(built("ac-sweep"), views.cases, 12)),
        "planning": page.planning(overheads),
        "loops": page.loops(overheads),
        "graphs": page.graphs(overheads),
        "misses": page.misses(missed),
        "cases": page.every_case(standard),
        "more cases": page.every_case(more),
    }
    PAGE.write_text(page.with_parts(PAGE.read_text(), parts))
    PAGE.with_suffix(".svg").write_text(page.chart(standard))
    print(parts["summary"], parts["compilers"], f"Wrote {PAGE} and its chart.", sep="\n\n")
    conclude(missed)


if __name__ == "__main__":
    main()
