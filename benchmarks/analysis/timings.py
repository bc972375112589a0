"""The JSON reports of ac-bench and ac-peers."""

import json
from dataclasses import dataclass

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


@dataclass(frozen=True)
class Timing:
    seconds: float
    bytes_per_second: float
    times_memcpy: float


@dataclass(frozen=True)
class Report:
    backend: str
    threads: int
    emulated: bool
    cold: bool
    timings: dict[str, list[Timing]]  # by CASE/CONTENDER: one for each repetition


def parse(text: str) -> Report:
    """Raises ValueError unless `text` is a report with a timing in it."""
    try:
        document = json.loads(text)
        timings: dict[str, list[Timing]] = {}
        runs = [run for run in document["benchmarks"] if not run.get("error_occurred")]
        repetitions = [run for run in runs if run["run_type"] == "iteration"]
        for run in repetitions or [run for run in runs if run["aggregate_name"] == "median"]:
            seconds = run["real_time"] * SECONDS[run["time_unit"]]
            timing = Timing(seconds, run["bytes_per_second"], run["times_memcpy"])
            timings.setdefault(run["run_name"].removesuffix("/real_time"), []).append(timing)
        context = document["context"]
        emulated = context["emulated"] == "yes"
        cold = context.get("tensors") == "cold"  # version 1.0 wrote no such line
        report = Report(context["backend"], int(context["threads"]), emulated, cold, timings)
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise ValueError(f"it is not a whole JSON report of ac-bench ({error!r})") from error
    if not timings:
        raise ValueError("it holds no timing")
    return report
