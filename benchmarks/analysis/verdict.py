"""How every script that checks targets ends."""

import sys


def conclude(missed: list[str]) -> None:
    """Lists the missed targets, and exits with status 1 if there are any."""
    print("\n  ".join(["\nMissed targets:", *missed]) if missed else "\nNo target is missed.")
    if missed:
        sys.exit(1)
