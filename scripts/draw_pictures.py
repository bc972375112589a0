#!/usr/bin/python3
"""Has ac-run make the pictures of docs/images.md, or checks that they are what it makes."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image

Pixels = npt.NDArray[np.uint8]

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"
SHRINK = "resize axis=(0,1) size=(112,112)"
# Each picture's source, and its steps.
STEPS = {
    "nearest": ("rings", f"{SHRINK} mode=nearest"),
    "linear": ("rings", SHRINK),
    "cubic": ("rings", f"{SHRINK} mode=cubic"),
    "area": ("rings", f"{SHRINK} mode=area"),
    "linear_antialiased": ("rings", f"{SHRINK} antialias"),
    "cubic_antialiased": ("rings", f"{SHRINK} mode=cubic antialias"),
    "letterboxed": (
        "frame",
        "resize axis=(0,1) size=(360,640) | pad before=(140,0,0) after=(140,0,0) value=114",
    ),
    "warped": ("frame", "warp matrix=(2.598,-1.5,517.2,1.5,2.598,-97.9) size=(224,224) value=114"),
}


def rings() -> Pixels:
    """Their frequency grows with the radius, to a ring for every 3 pixels at the sides."""
    side = 448
    y, x = np.indices((side, side)) - (side - 1) / 2
    levels: Pixels = np.rint(127.5 + 127.5 * np.cos(np.pi * (x * x + y * y) / (1.5 * side)))
    return levels.astype(np.uint8)


def read(name: str) -> Pixels:
    picture = Image.open(PICTURES / f"{name}.png")
    return np.asarray(picture if picture.mode == "L" else picture.convert("RGB"))


def run(ac_run: Path, source: Pixels, steps: str) -> Pixels:
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.npy"), Path(folder, "after.npy")
        np.save(before, source)
        subprocess.run([ac_run, before, after, steps], check=True)
        result: Pixels = np.load(after)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ac_run", type=Path, help="such as build/host/bin/ac-run")
    parser.add_argument("--check", action="store_true", help="compare them, and write nothing")
    args = parser.parse_args()
    sources = {"rings": rings(), "frame": read("frame")}
    for name, (source, steps) in STEPS.items():
        pixels = run(args.ac_run, sources[source], steps)
        if not args.check:
            Image.fromarray(pixels).save(PICTURES / f"{name}.png", optimize=True)
        elif not np.array_equal(pixels, read(name)):
            sys.exit(f"{name}.png is not what ac-run makes of: {steps}")


if __name__ == "__main__":
    main()
