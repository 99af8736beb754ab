"""Telling a killed run's leftovers from a run in progress.

Snakemake's lock is a file that outlives `kill -9`. A run also holds a lock of the operating
system's, which does not; `make reproduce` runs this to clear the first if the second is free.
"""

import fcntl
import os
import sys
import time
from pathlib import Path

from rebandit._utils.files import remove

_ALIVE = Path(".snakemake/alive")
_DYING_SECONDS = 3  # a killed process keeps its locks until the system has taken it apart


def mark_alive() -> None:
    """Hold the lock until this process ends, however it ends."""
    fcntl.flock(os.open(_ALIVE, os.O_RDWR | os.O_CREAT), fcntl.LOCK_SH)


def clear_if_dead() -> bool:
    """Remove a killed run's lock and half-written files. False if a run is still alive."""
    if not _ALIVE.parent.is_dir():
        return True
    with _ALIVE.open("a") as alive:
        try:
            fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        remove(_ALIVE.with_name("locks"))
        for folder in ("results", "paper_outputs"):
            for partial in list(Path(folder).rglob(".partial-*")):
                remove(partial)
    return True


def main() -> None:
    deadline = time.monotonic() + _DYING_SECONDS
    while not clear_if_dead():
        if time.monotonic() > deadline:
            sys.exit("The workflow is already running in this folder: wait for it, or stop it.")
        time.sleep(0.05)


if __name__ == "__main__":
    main()
