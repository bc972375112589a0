"""Replays executed instructions through llvm-mca's pipeline models."""

import hashlib
import re
import sys

from .corrections import A55_PROLOGUE, A55_PROLOGUE_CYCLES, corrected
from .programs import ANSWERS, LLVM_MC, LLVM_MCA, output_of

CORES = {  # LLVM's default front ends are narrower than the real N1 (4 instructions) and V2 (8)
    "a55": "-mcpu=cortex-a55",
    "n1": "-mcpu=neoverse-n1 -dispatch=8 -micro-op-queue-size=32 -decoder-throughput=4",
    "v2": "-mcpu=neoverse-v2 -dispatch=16 -micro-op-queue-size=64 -decoder-throughput=8",
}
MCA_OPTIONS = (
    "-mtriple=aarch64 -iterations=1 -call-latency=1 -skip-unsupported-instructions=lack-sched "
    "-all-views=false -summary-view"
)


def disassemble(opcodes: list[str]) -> list[str]:
    distinct = sorted(set(opcodes))
    encoded = "\n".join(" ".join(f"{b:#04x}" for b in bytes.fromhex(op)[::-1]) for op in distinct)
    listing = output_of([LLVM_MC, "--disassemble", "-triple=aarch64", "-mcpu=neoverse-n1"], encoded)
    lines = [line for line in listing.splitlines() if re.match(r"\t(?!\.)", line)]
    text = dict(zip(distinct, (" ".join(line.split()) for line in lines), strict=True))
    return [text[op] for op in opcodes]


def remembered_output_of(command: list[str], text: str) -> str:
    """Keeps answers on disk, since a change to one kernel leaves most regions as they were."""
    kept = ANSWERS / hashlib.sha256("\n".join([*command, text]).encode()).hexdigest()
    if kept.exists() and (answer := kept.read_text()):
        return answer
    answer = output_of(command, text)
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_text(answer)
    return answer


def cycles_per_instruction(sample: list[str], core: str) -> float:
    prologue, prologue_cycles = (A55_PROLOGUE, A55_PROLOGUE_CYCLES) if core == "a55" else ([], 0)
    lines = prologue + [new for line in sample for new in corrected(line, core)]
    command = [LLVM_MCA, *CORES[core].split(), *MCA_OPTIONS.split()]
    report = remembered_output_of(command, "\n".join(lines))
    figures = dict(re.findall(r"^(Instructions|Total Cycles):\s+(\d+)", report, re.MULTILINE))
    if int(figures["Instructions"]) < 0.98 * len(lines) - 1:  # atomics may go, a hot loop may not
        sys.exit(f"the {core} model lacks too many of the executed instructions")
    return (int(figures["Total Cycles"]) - prologue_cycles) / len(sample)
