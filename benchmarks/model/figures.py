"""The model's figures for each region, and the tab-separated files that keep them."""

import csv
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from .cycles import CORES, cycles_per_instruction, disassemble
from .trace import Region

FILLS = ("l1_fill_bytes", "l2_fill_bytes")
COLUMNS = ("instructions", *CORES, *FILLS)

Figures = dict[str, int]  # by column
Table = dict[str, Figures]  # by the region's label


def figures_of(region: Region) -> Figures:
    sample = disassemble(region.sample)
    cycles = [round(region.instructions * cycles_per_instruction(sample, core)) for core in CORES]
    values = [region.instructions, *cycles, region.l1_fill_bytes, region.l2_fill_bytes]
    return dict(zip(COLUMNS, values, strict=True))


def of_each(regions: list[Region]) -> list[Figures]:
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(figures_of, regions))


def table_of(regions: list[Region]) -> Table:
    return dict(zip((region.label for region in regions), of_each(regions)))


def to_text(table: Table) -> str:
    rows = [["label", *COLUMNS]]
    rows += [[label, *(str(row[column]) for column in COLUMNS)] for label, row in table.items()]
    return "".join("\t".join(row) + "\n" for row in rows)


def read(path: Path) -> Table:
    with path.open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["label"]: {column: int(row[column]) for column in COLUMNS} for row in rows}
