"""Where a region spends its instructions."""

from collections import Counter

from .cycles import CORES, cycles_per_instruction, disassemble
from .trace import Block, Region

LOOP_REPEATS = 16


def describe(block: Block, region: Region) -> list[str]:
    listing = disassemble(block.opcodes)
    looped = listing * LOOP_REPEATS
    cycles = (f"{core} {cycles_per_instruction(looped, core) * len(listing):.1f}" for core in CORES)
    return [
        f"  {block.instructions / region.instructions:.1%} in {block.symbol}: "
        f"{block.executions} x {len(listing)} instructions; cycles as a loop: {', '.join(cycles)}",
        *(f"    {block.address + 4 * i:x}  {line}" for i, line in enumerate(listing)),
    ]


def by_function(region: Region) -> str:
    counts: Counter[str] = Counter()
    for block in region.blocks:
        counts[block.symbol] += block.instructions
    listed = ", ".join(f"{symbol} {count}" for symbol, count in counts.most_common())
    return f"{region.label}: {region.instructions} instructions: {listed}"


def hottest_blocks(region: Region, count: int) -> str:
    """The disassembly of the `count` blocks that executed the most instructions, by address."""
    hottest = sorted(region.blocks, key=lambda block: -block.instructions)[:count]
    lines = [by_function(region)]
    for block in sorted(hottest, key=lambda block: block.address):
        lines += describe(block, region)
    return "\n".join(lines)
