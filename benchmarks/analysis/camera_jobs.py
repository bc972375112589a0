"""What ac-camera-jobs measures: a frame made a model's input, and boxes made a batch."""

from dataclasses import dataclass

from model.figures import Figures, Table

from .comparison import rows_of

MOST_N1_CYCLES = {
    "letterbox_i8_nhwc": 1_800_000,
    "letterbox_f32_nchw": 2_000_000,
    "twenty_boxes": 2_300_000,
}
# A tensor of the frame's size would take a byte for each of its pixels, at the least.
WORKSPACE_LIMIT = 1920 * 1080


@dataclass(frozen=True)
class Job:
    name: str
    passes: int
    workspace: int  # in bytes
    figures: Figures

    @property
    def most_cycles(self) -> int:
        return MOST_N1_CYCLES[self.name]


def jobs_of(table: Table) -> list[Job]:
    labels = ((label.split(","), row) for label, row in rows_of("job", table).items())
    return [Job(name, int(passes), int(size), row) for (name, passes, size), row in labels]


def missed_by_jobs(jobs: list[Job]) -> list[str]:
    missed = [
        f"job: {job.name} takes {job.figures['n1']} N1 cycles, above {job.most_cycles}"
        for job in jobs
        if job.figures["n1"] > job.most_cycles
    ]
    return missed + [
        f"workspace: {job.name} has {job.workspace} bytes, which is not below {WORKSPACE_LIMIT}"
        for job in jobs
        if job.workspace >= WORKSPACE_LIMIT
    ]
