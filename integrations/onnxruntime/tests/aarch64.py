"""Runs models on Debian's AArch64 ONNX Runtime under QEMU, and counts their instructions."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, STDOUT

import numpy as np

from graphs import Feeds, Model

REPOSITORY = Path(__file__).resolve().parents[3]
BUILD = REPOSITORY / "build/aarch64-onnxruntime"
SYSROOT = REPOSITORY / "build/packages/onnxruntime-arm64"
# In the first run ONNX Runtime plans its memory, and the provider compiles.
SETTLED = 2


@dataclass(frozen=True)
class Result:
    outputs: list[bytes]
    instructions: int  # Of the last run.
    taken: int = 0
    nodes: int = 0
    partitions: int = 0
    log: str = ""
    saved: bytes = b""  # The optimised model, in the mode `save`.


def write_inputs(folder: Path, feeds: Feeds) -> None:
    """Lays them out as run_model.c reads them."""
    folder.mkdir()
    for index, array in enumerate(feeds.values()):
        (folder / f"input_{index}").write_bytes(array.tobytes())
        (folder / f"shape_{index}").write_bytes(np.array(array.shape, np.int64).tobytes())


def read_result(folder: Path, report: str) -> Result:
    """`report` is what was printed for this case: the provider's log, then the count."""
    count = len(list(folder.glob("output_*")))
    outputs = [(folder / f"output_{index}").read_bytes() for index in range(count)]
    summaries = re.findall(r"nodes taken: (\d+) of (\d+), partitions: (\d+)", report)
    taken, nodes, partitions = map(int, summaries[-1] if summaries else (0, 0, 0))
    saved = b"".join(path.read_bytes() for path in folder.glob("saved.onnx"))
    return Result(outputs, int(report.split()[-1]), taken, nodes, partitions, report, saved)


def emulator(scratch: Path) -> list[str | Path]:
    plugin, source = scratch / "count.so", Path(__file__).with_name("count_plugin.c")
    headers = REPOSITORY / "benchmarks/model"
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", "-I", headers, "-o", plugin, source], check=True
    )
    return ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", SYSROOT, "-plugin", plugin]


def run(
    cases: list[tuple[Model, Feeds]], mode: str, runs: int = SETTLED, earlier: Feeds | None = None
) -> list[Result]:
    """`mode` is one of run_model's. All runs but the last take the `earlier` inputs, if given."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(index)) for index in range(len(cases))]
        for folder, (model, feeds) in zip(folders, cases):
            write_inputs(folder, feeds)
            (folder / "model.onnx").write_bytes(model.SerializeToString())
            if earlier:
                write_inputs(folder / "earlier", earlier)
        program = [BUILD / "bin/run_model", BUILD / "libarm_compute_c_ep.so"]
        command = [*emulator(Path(scratch)), *program, mode, str(runs), *folders]
        done = subprocess.run(command, stdout=PIPE, stderr=STDOUT, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"run_model gave status {done.returncode}:\n{done.stdout[-2000:]}")
        reports = re.findall(r"(?s).*?\binstructions \d+\n", done.stdout)
        return [read_result(*each) for each in zip(folders, reports, strict=True)]
