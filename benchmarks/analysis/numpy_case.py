"""A case as NumPy runs it, for the steps that the project's case lists use."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from re import sub
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .case_list import Case

KINDS = {"u": "uint", "i": "int", "f": "float"}
GROWTH = 10


@dataclass(frozen=True)
class Prepared:
    """Views are made beforehand, and each call writes into a buffer that is ready."""

    calls: list[Callable[[], object]]
    source: NDArray[Any]
    result: NDArray[Any]
    elements_read: int

    def run(self) -> None:
        for call in self.calls:
            call()


def numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


def ranges(text: str) -> tuple[slice, ...]:
    if not all(":" in entry for entry in text.split(",")):
        raise ValueError(f"'{text}' is not a list of ranges")
    return tuple(
        slice(*(int(bound) if bound else None for bound in entry.split(":")))
        for entry in text.split(",")
    )


def prepare(case: Case) -> Prepared:
    """Raises ValueError for a step that is not written in the plainest way."""
    dtype = np.dtype(KINDS[case.type[0]] + case.type[1:])
    source = np.random.default_rng(0).integers(0, 100, case.shape, np.int8).astype(dtype)
    calls: list[Callable[[], object]] = []

    def materialize(view: NDArray[Any]) -> NDArray[Any]:
        buffer = np.zeros(view.shape, dtype)
        calls.append(partial(np.copyto, buffer, view))
        return buffer

    view, averaged = source, 0
    for step in case.steps.split("|"):
        verb, arguments = step.split()
        if verb == "permute":
            view = view.transpose(numbers(arguments))
        elif verb == "slice":
            view = view[ranges(arguments)]
        elif verb == "reshape":
            is_view = np.may_share_memory(view, view.reshape(numbers(arguments)))
            view = (view if is_view else materialize(view)).reshape(numbers(arguments))
        elif verb == "mean":
            means = np.zeros_like(np.max(view, numbers(arguments)), order="C")
            calls.append(partial(np.mean, view, numbers(arguments), out=means))
            view, averaged = means, view.size
        else:
            raise ValueError(f"there is no NumPy form of '{verb}'")
    result = view if verb == "mean" else materialize(view)
    return Prepared(calls, source, result, averaged or result.size)


def is_quantized_mean(case: Case) -> bool:
    return "mean" in case.steps and not case.type.startswith("f")


def enlarged(case: Case) -> Case:
    """The case with ten times the work: on its longest axis if that does it, else on its first."""
    steps = sub(r"reshape \d+", "reshape -1", case.steps)
    longest = case.shape.index(max(case.shape))
    wanted = GROWTH * prepare(case).elements_read
    for axis in (0,) if "reshape" in steps else (longest, *range(len(case.shape))):
        shape = tuple(
            extent * GROWTH if a == axis else extent for a, extent in enumerate(case.shape)
        )
        larger = replace(case, shape=shape, steps=steps)
        if abs(prepare(larger).elements_read / wanted - 1) < 0.1:
            return larger
    raise ValueError(f"no axis of {case.name} makes it {GROWTH} times the work")
