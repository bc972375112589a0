"""Sessions of this machine's ONNX Runtime, with the provider and without it."""

import os
import re
import tempfile
import unittest
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort

from graphs import Array, Feeds, Model, random_feeds

NAME = "ArmComputeCExecutionProvider"
REPOSITORY = Path(__file__).resolve().parents[3]
LIBRARY = os.environ.get("AC_PROVIDER", f"{REPOSITORY}/build/onnxruntime/libarm_compute_c_ep.so")
TABLE = (REPOSITORY / "integrations/onnxruntime/src/operators/operators.c").read_text()
# ONNX's own operators that the provider has, and how many inputs of each are operands.
OPERATORS = {
    name: None if count == "SIZE_MAX" else int(count)
    for name, count in re.findall(r'\{"(\w+)", \d+, (\w+),', TABLE.split("contributed")[0])
    if onnx.defs.has(name)
}

ort.register_execution_provider_library("arm_compute_c", LIBRARY)
DEVICES = [device for device in ort.get_ep_devices() if device.ep_name == NAME]


@contextmanager
def logged(lines: list[str]) -> Iterator[None]:
    """Collects what ONNX Runtime writes to standard error meanwhile."""
    with tempfile.TemporaryFile() as file:
        saved = os.dup(2)
        os.dup2(file.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
            file.seek(0)
            lines += file.read().decode().splitlines()


class Session:
    """`provider` has the provider's options. With None, ONNX Runtime is on its own."""

    def __init__(
        self,
        model: Model | Path,
        provider: dict[str, str] | None,
        optimise: bool = True,
        threads: int = 1,
        profile: Path | None = None,
        configure: Callable[[Any], object] | None = None,
    ) -> None:
        options = ort.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
        if not optimise:
            options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        if profile:
            options.enable_profiling, options.profile_file_prefix = True, str(profile)
        if configure:
            configure(options)
        if provider is not None:
            options.add_provider_for_devices(DEVICES, {"log": "1", **provider})
        source = model if isinstance(model, Path) else model.SerializeToString()
        self.log: list[str] = []
        with logged(self.log):
            self.inner = ort.InferenceSession(source, options, enable_fallback=0)

    def run(self, feeds: Feeds) -> list[Array]:
        with logged(self.log):
            return list(self.inner.run(None, feeds))

    def partitions(self) -> list[list[str]]:
        """The operators in each partition, as ONNX Runtime reports them."""
        groups = self.inner.get_provider_graph_assignment_info()
        return [[n.op_type for n in each.get_nodes()] for each in groups if each.ep_name == NAME]

    def taken(self) -> list[str]:
        return sorted(name for partition in self.partitions() for name in partition)


TAKE_ALL = {"take_all": "1"}
DEFAULT: dict[str, str] = {}


def assert_same(actual: list[Array], expected: list[Array], tolerance: float = 0) -> None:
    """Floats may differ by `tolerance` times the largest magnitude in their tensor."""
    for one, other in zip(actual, expected, strict=True):
        np.testing.assert_equal((one.dtype, one.shape), (other.dtype, other.shape))
        if tolerance and other.dtype.kind == "f":
            largest = float(np.abs(other[np.isfinite(other)]).max(initial=0))
            np.testing.assert_allclose(one, other, rtol=0, atol=tolerance * largest)
        elif other.dtype.name == "bfloat16":
            np.testing.assert_array_equal(one.astype(np.float32), other.astype(np.float32))
        else:
            np.testing.assert_array_equal(one, other)


class ProviderTest(unittest.TestCase):
    def compare(
        self,
        model: Model,
        feeds: Feeds | None = None,
        provider: dict[str, str] = TAKE_ALL,
        tolerance: float = 0,
        **settings: Any,
    ) -> Session:
        """Checks that the provider gives ONNX Runtime's own outputs, and returns its session."""
        feeds = random_feeds(model) if feeds is None else feeds
        session = Session(model, provider, **settings)
        assert_same(session.run(feeds), Session(model, None, **settings).run(feeds), tolerance)
        return session

    def assert_logged(self, session: Session, text: str) -> None:
        self.assertIn(text, "\n".join(session.log))
