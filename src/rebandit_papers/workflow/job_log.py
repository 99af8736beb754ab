"""A script's log. Snakemake names the file, and leaves it to the script to write it."""

import atexit
import faulthandler
import gc
import os
import sys
from pathlib import Path
from types import TracebackType
from typing import Any

from rebandit.errors import InputError

# Scripts import this module first. The collector would otherwise spend a quarter of a job's start
# and end on scanning the libraries' objects, which all live to the end.
gc.set_threshold(100_000)
# jsonschema imports this if Jupyter has installed it, which takes seconds. No job needs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def start_log(snakemake: Any) -> None:
    """Record what the job was given. What it prints goes to the log, and at the end to stderr."""
    log, terminal = Path(snakemake.log[0]), os.dup(sys.stderr.fileno())
    with log.open("w", encoding="utf-8") as file:
        for name in ("wildcards", "input", "output"):
            print(f"{name}:", *getattr(snakemake, name), file=file)
        print("params:", dict(snakemake.params.items()), file=file, flush=True)
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    sys.excepthook = _show_error
    faulthandler.enable()
    atexit.register(_echo, log, log.stat().st_size, terminal)
    atexit.register(gc.freeze)


def _show_error(kind: type, error: BaseException, traceback: TracebackType | None) -> None:
    if isinstance(error, InputError):
        print(f"Error: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, traceback)


def _echo(log: Path, start: int, terminal: int) -> None:
    sys.stdout.flush()
    os.write(terminal, log.read_bytes()[start:])
