"""Prints the model's figures for each marked region of any aarch64 program (see region.h).

    cd benchmarks && python3 -m model -- PROGRAM [ARGUMENT ...]
"""

import argparse
from pathlib import Path

from . import figures, trace


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m model", description=__doc__.splitlines()[0])
    parser.add_argument("--sysroot", type=Path, default=trace.SYSROOT, help="aarch64 libraries")
    trace.add_windows_option(parser)
    parser.add_argument("command", nargs="+")
    args = parser.parse_args()
    regions = trace.record(args.command, args.sysroot, args.windows)
    print(figures.to_text(figures.table_of(regions)), end="")


if __name__ == "__main__":
    main()
