"""Counts the AArch64 instructions of a whole run of each network, with the provider and without.

It prints the rows of the tables in docs/onnxruntime.md, and fails if a target is missed.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import onnx

import aarch64
import shipped
from networks import MORE_NETWORKS, NETWORKS, decoding_step, load

LEAST_SAVING = {
    "shufflenet_v2": 0.017,
    "lraspp": 0.14,
    "swin_t": 0.065,
    "smollm_decode": 0.05,
    "smollm_growing": 0.03,
}
SHIPPED = {"shufflenet_f16": shipped.in_f16, "shufflenet_qdq": shipped.as_qdq}
ALL = [*NETWORKS, *MORE_NETWORKS, *SHIPPED]


def count(name: str) -> list[aarch64.Result]:
    """Without the provider, and with it."""
    model, feeds = load("shufflenet_v2" if name in SHIPPED else name)
    if name in SHIPPED:
        (saving,) = aarch64.run([(SHIPPED[name](model), feeds)], "save", runs=1)
        model = onnx.load_from_string(saving.saved)
    earlier = decoding_step(model, 510) if name == "smollm_growing" else None
    run = partial(aarch64.run, [(model, feeds)], earlier=earlier)
    with ThreadPoolExecutor(2) as pool:
        modes = ["none", "optimised" if name in SHIPPED else "default"]
        return [result for (result,) in pool.map(run, modes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", help=f"by default all: {' '.join(ALL)}")
    names = parser.parse_args().networks or ALL
    if unknown := set(names) - set(ALL):
        parser.error(f"there is no network {', '.join(unknown)}; choose from {', '.join(ALL)}")

    missed = []
    for name in names:
        own, ours = count(name)
        saving = 1 - ours.instructions / own.instructions
        cells = [name, f"{ours.taken} of {ours.nodes}", ours.partitions]
        cells += [f"{own.instructions:,}", f"{ours.instructions:,}", f"{saving:.1%}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        if saving < LEAST_SAVING.get(name, 0):
            missed.append(name)
    if missed:
        sys.exit(f"too little is saved in {', '.join(missed)}")


if __name__ == "__main__":
    main()
