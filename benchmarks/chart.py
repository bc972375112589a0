#!/usr/bin/env python3
"""Draws one or two JSON reports of ac-bench (--benchmark_out=FILE) as an SVG chart."""

import argparse
import sys
from pathlib import Path
from statistics import median

from analysis import timings
from analysis.outputs import require_apart
from analysis.plot import Plot, to_svg
from analysis.timings import Report


def read(path: Path) -> Report:
    try:
        return timings.parse(path.read_text("utf-8", "replace"))
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read {path}: {error}")


def gigabytes_per_second(report: Report, label: str) -> float | None:
    repetitions = report.timings.get(label)
    return median(timing.bytes_per_second for timing in repetitions) / 1e9 if repetitions else None


def plot_of(paths: list[Path]) -> Plot:
    reports = [read(path) for path in paths]
    series = [
        f"{Path(*path.parts[-2:])} ({report.backend}, threads: {report.threads}"
        + (", cold)" if report.cold else ")")
        for path, report in zip(paths, reports)
    ]
    rows = {
        label.removesuffix("/ours"): [gigabytes_per_second(each, label) for each in reports]
        for report in reports
        for label in report.timings
    }
    subtitle = "The bytes that each case must read and write. Further right is faster."
    if any(report.emulated for report in reports):
        subtitle = "Taken under an emulator: these times say nothing about a real core."
    return Plot("Gigabytes a second", subtitle, series, {"": rows})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("other", type=Path, nargs="?", help="a report to set beside the first")
    parser.add_argument("-o", "--output", type=Path, default=Path("chart.svg"), help="the SVG file")
    args = parser.parse_args()
    if args.output.suffix.lower() != ".svg":
        parser.error(f"the chart is an SVG file, and '{args.output}' does not end in .svg")
    reports = [path for path in (args.report, args.other) if path]
    require_apart(args.output, *reports)
    chart = to_svg(plot_of(reports))
    try:
        args.output.write_text(chart, encoding="utf-8", errors="replace")
    except OSError as error:
        sys.exit(f"cannot write {args.output}: {error.strerror}")
    print(f"Wrote {args.output}")


if __name__ == "__main__":
    main()
