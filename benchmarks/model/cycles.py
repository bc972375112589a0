"""Replays executed instructions through llvm-mca's pipeline models."""

import hashlib
import re
import sys
from functools import cache

from .programs import LLVM_MC, LLVM_MCA, WORK, output_of

CORES = {  # LLVM's default front ends are narrower than the real N1 (4 instructions) and V2 (8)
    "a55": "-mcpu=cortex-a55",
    "n1": "-mcpu=neoverse-n1 -dispatch=8 -micro-op-queue-size=32 -decoder-throughput=4",
    "v2": "-mcpu=neoverse-v2 -dispatch=16 -micro-op-queue-size=64 -decoder-throughput=8",
}
MCA_OPTIONS = (
    "-mtriple=aarch64 -iterations=1 -call-latency=1 -skip-unsupported-instructions=lack-sched "
    "-all-views=false -summary-view"
)

STRUCTURE_ACCESS = re.compile(r"(st[1-4]|ld4) \{ v\d+\.(16b|8h|4s|2d)[^}]*\}, \[\w+\]")
LANE_PAIR_STORE = re.compile(r"st2 \{ v\d+\.d[^}]*\}\[\d\], \[\w+\]")  # also 16 bytes
VECTOR_ACCESS = re.compile(r"(ld|st)(?:u?r|n?p) q(\d+), (?:q(\d+), )?\[(\w+)[^\]]*\](.*)")
TABLE_LOOKUP = re.compile(r"(tb[lx] \S+) \{ ([^}]*) \}(.*)")


def disassemble(opcodes: list[str]) -> list[str]:
    distinct = sorted(set(opcodes))
    encoded = "\n".join(" ".join(f"{b:#04x}" for b in bytes.fromhex(op)[::-1]) for op in distinct)
    listing = output_of([LLVM_MC, "--disassemble", "-triple=aarch64", "-mcpu=neoverse-n1"], encoded)
    lines = [line for line in listing.splitlines() if re.match(r"\t(?!\.)", line)]
    text = dict(zip(distinct, (" ".join(line.split()) for line in lines), strict=True))
    return [text[op] for op in opcodes]


@cache
def corrected(line: str, core: str) -> list[str]:
    """Respells the instructions that LLVM's model of a core is known to cost wrongly."""
    if re.match(r"svc|hint|bti|pac|aut", line):  # the region's own mark, and branch protection
        return ["nop"]
    if core == "n1" and (m := STRUCTURE_ACCESS.match(line) or LANE_PAIR_STORE.match(line)):
        return [m[0], line]  # modelled at half their cost
    if core == "a55" and (m := VECTOR_ACCESS.match(line)):  # the price should follow the bytes
        direction, first, second, base, writeback = m.groups()
        move = "ld1 {{ v{}.16b }}, [{}]" if direction == "ld" else "str q{}, [{}]"
        moves = [move.format(register, base) for register in (first, second) if register]
        return moves + [f"add {base}, {base}, #16"] * bool(writeback)
    if core == "a55" and (m := TABLE_LOOKUP.match(line)):  # a cycle for each table register
        return [f"{m[1]} {{ {table} }}{m[3]}" for table in m[2].split(", ")]
    return [line]


def remembered_output_of(command: list[str], text: str) -> str:
    """Keeps answers on disk, since a change to one kernel leaves most regions as they were."""
    kept = WORK / "cache" / hashlib.sha256("\n".join([*command, text]).encode()).hexdigest()
    if kept.exists() and (answer := kept.read_text()):
        return answer
    answer = output_of(command, text)
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_text(answer)
    return answer


def cycles_per_instruction(sample: list[str], core: str) -> float:
    lines = [new for line in sample for new in corrected(line, core)]
    command = [LLVM_MCA, *CORES[core].split(), *MCA_OPTIONS.split()]
    report = remembered_output_of(command, "\n".join(lines))
    figures = dict(re.findall(r"^(Instructions|Total Cycles):\s+(\d+)", report, re.MULTILINE))
    if int(figures["Instructions"]) < 0.98 * len(lines) - 1:  # atomics may go, a hot loop may not
        sys.exit(f"the {core} model lacks too many of the executed instructions")
    return int(figures["Total Cycles"]) / len(sample)
