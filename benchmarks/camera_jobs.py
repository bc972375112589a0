#!/usr/bin/env python3
"""Models two whole jobs: a 1080p frame made a model's input, and twenty boxes made a batch.

The exit status is 1 if a target is missed.
"""

import argparse
from pathlib import Path

from analysis import page
from analysis.camera_jobs import jobs_of, missed_by_jobs
from analysis.verdict import conclude
from model import figures, profile, trace
from model.programs import built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--program", type=Path, default=built("ac-camera-jobs"), help="an aarch64 ac-camera-jobs"
    )
    parser.add_argument(
        "--profile", action="store_true", help="also count each function's instructions"
    )
    trace.add_windows_option(parser)
    args = parser.parse_args()
    regions = trace.record([str(args.program)], windows=args.windows)
    if args.profile:
        print(*map(profile.by_function, regions), sep="\n", end="\n\n")
    jobs = jobs_of(figures.table_of(regions))
    print(page.camera_jobs(jobs))
    conclude(missed_by_jobs(jobs))


if __name__ == "__main__":
    main()
