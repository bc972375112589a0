"""Runs a program under QEMU and records what each of its marked regions executes.

The program brackets each piece of work with region_begin() and region_end() (region.h) and prints
a line "region LABEL" for each, in order. A line "distance NUMBER" after that says how far the
region's result is from the exact one. Its other lines of output go to stderr.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .programs import QEMU, output_of, require_suitable

SYSROOT = Path("/usr/aarch64-linux-gnu")
WINDOWS = 64
LINE_BYTES = 64


@dataclass(frozen=True)
class Block:
    """A straight run of instructions."""

    executions: int
    address: int
    symbol: str
    opcodes: list[str]

    @property
    def instructions(self) -> int:
        return self.executions * len(self.opcodes)


@dataclass(frozen=True)
class Region:
    label: str
    instructions: int
    l1_fill_bytes: int
    l2_fill_bytes: int
    sample: list[str]  # the executed opcodes: all, or evenly spread windows of them
    blocks: list[Block]
    distance: float | None = None


def parse(trace: str, labels: list[str]) -> Iterator[Region]:
    """Reads what trace_plugin.c wrote."""
    records = [line.split() for line in trace.splitlines()]
    if (count := sum(record[0] == "region" for record in records)) != len(labels):
        sys.exit(f"the program ran {count} regions and printed {len(labels)} labels")
    names = iter(labels)
    blocks: list[Block] = []
    for kind, first, second, third, *opcodes in records:
        if kind == "block":
            blocks.append(Block(int(first), int(second), third, opcodes))
        else:
            l1, l2 = int(second) * LINE_BYTES, int(third) * LINE_BYTES
            yield Region(next(names), int(first), l1, l2, opcodes, blocks)
            blocks = []


def add_windows_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--windows",
        type=int,
        default=WINDOWS,
        help="samples of 600 instructions a region (default: %(default)s); 8 is quick and rough",
    )


def emulator(sysroot: Path = SYSROOT) -> list[str]:
    return [QEMU, "-cpu", "neoverse-n1", "-L", str(sysroot)]


def require_runnable(program: Path) -> None:
    require_suitable()
    if not program.is_file():
        sys.exit(f"{program} does not exist; ./dev build aarch64 builds the project's programs")


def record(command: list[str], sysroot: Path = SYSROOT, windows: int = WINDOWS) -> list[Region]:
    require_runnable(Path(command[0]))
    if windows < 1:
        sys.exit(f"the number of windows is {windows}, and must be 1 or more")
    source = Path(__file__).with_name("trace_plugin.c")
    with tempfile.TemporaryDirectory() as scratch:
        plugin, trace = Path(scratch, "plugin.so"), Path(scratch, "trace")
        output_of(["cc", "-O2", "-shared", "-fPIC", "-o", str(plugin), str(source)])
        tracing = ["-plugin", f"{plugin},out={trace},windows={windows}"]
        labels: list[str] = []
        distances = {}
        for line in output_of(emulator(sysroot) + tracing + command).splitlines():
            if line.startswith("region "):
                labels.append(line.removeprefix("region "))
            elif labels and (found := re.fullmatch(r"distance ([0-9.e+-]+)", line)):
                distances[labels[-1]] = float(found[1])
            else:
                print(line, file=sys.stderr)
        regions = parse(trace.read_text(), labels)
        return [replace(region, distance=distances.get(region.label)) for region in regions]
