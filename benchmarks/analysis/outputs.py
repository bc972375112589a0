"""Keeps a script's output from replacing one of its inputs."""

import sys
from pathlib import Path


def require_apart(output: Path, *inputs: Path) -> None:
    """Ends the program if `output` is one of the inputs, through whatever links."""
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            sys.exit(f"writing {output} would overwrite the input {path}")
