"""The outside programs that the model runs, and whether the installed ones suit it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

QEMU = "qemu-aarch64"
QEMU_VERSION = "7.2"
LLVM_MC = "llvm-mc-22"
LLVM_MCA = "llvm-mca-22"
REPOSITORY = Path(__file__).resolve().parents[2]
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
ANSWERS = USER_CACHE / "arm_compute_c" / "llvm-mca"  # All checkouts share them.


def built(program: str, preset: str = "aarch64") -> Path:
    return REPOSITORY / "build" / preset / "bin" / program


def run(*command: str) -> None:
    """Runs a command in the checkout. A failure ends this program too."""
    if subprocess.run(command, cwd=REPOSITORY, check=False).returncode:
        sys.exit(f"failed: {' '.join(command)}")


def build(preset: str, *targets: str) -> None:
    """Gets what the preset needs, and builds these targets."""
    run("bash", "-ec", 'source scripts/presets.sh; build_preset "$@"', "build", preset, *targets)


def output_of(command: list[str], text: str = "") -> str:
    """What a command prints when it is given `text`. A failure ends this program too."""
    try:
        done = subprocess.run(
            command,
            input=text,
            encoding="utf-8",
            errors="replace",
            capture_output=True,
            check=False,
        )
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    if done.returncode:
        said = done.stderr or done.stdout
        sys.exit(f"{command[0]} failed with status {done.returncode}:\n{said[-2000:]}")
    return done.stdout


def unsuitable() -> list[str]:
    """A sentence for each program that is missing or that the model cannot use."""
    llvm = "the corrections hold for LLVM 22's pipeline models alone (Debian's llvm-22)"
    needs = {
        "cc": "it compiles the QEMU plugin",
        QEMU: "it records the instructions (Debian 12's qemu-user)",
        LLVM_MC: llvm,
        LLVM_MCA: llvm,
    }
    problems = [
        f"{name} is missing: {why}" for name, why in needs.items() if not shutil.which(name)
    ]
    if shutil.which(QEMU):
        found = re.search(r"version (\d+\.\d+)", output_of([QEMU, "--version"]))
        version = found[1] if found else "of unknown version"
        if version != QEMU_VERSION:
            problems.append(
                f"{QEMU} is {version}: the plugin is written for the interface of QEMU "
                f"{QEMU_VERSION} (Debian 12's qemu-user)"
            )
        elif "-plugin" not in output_of([QEMU, "-h"]):
            problems.append(f"{QEMU} was built without plugins, as static builds are")
    return problems


def require_suitable() -> None:
    if problems := unsuitable():
        sys.exit("\n  ".join(["The cost model cannot run here:", *problems]))
