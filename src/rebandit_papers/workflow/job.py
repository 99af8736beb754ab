"""Running a job's script in a process of its own, with a log and a record of its cost.

Importing pandas, numba and seaborn takes longer than most jobs do. Jobs are therefore forked from a
server that has imported them once.
"""

import multiprocessing
import os
import resource
import runpy
import signal
import sys
import threading
import time
import traceback
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from rebandit._utils.files import write_text
from rebandit.errors import InputError

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_executable(sys.executable)
# Starting a process polls all the others. Of two threads that read one exit code, one gets 255.
_POLLING = threading.Lock()
_MAXRSS_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def preload_libraries() -> None:
    """For a Snakemake that will run many jobs itself."""
    _SERVER.set_forkserver_preload([f"{__package__}.preload"])


def run_job(script: Path, snakemake: Any) -> bool:
    """Whether the script succeeded. What it prints goes to its log, and then to the terminal."""
    log = Path(snakemake.log.text)
    parts = [(name, *getattr(snakemake, name)) for name in ("wildcards", "input", "output")]
    header = "".join(f"{name}: {' '.join(values)}\n" for name, *values in parts)
    header += f"params: {dict(snakemake.params.items())}\n"
    write_text(header, log)
    process = _SERVER.Process(target=_run_logged, args=(script, snakemake))
    with _POLLING:
        process.start()
    wait([process.sentinel])
    with _POLLING:
        process.join()
    if (code := process.exitcode) and code < 0:
        with log.open("a") as file:
            print(f"Error: the job was ended by {signal.Signals(-code).name}.", file=file)
    sys.stderr.write(log.read_text("utf-8", "replace")[len(header) :])
    return code == 0


def _run_logged(script: Path, snakemake: Any) -> None:
    started, log = time.perf_counter(), os.open(snakemake.log.text, os.O_WRONLY | os.O_APPEND)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log, stream.fileno())
    os.environ["OMP_NUM_THREADS"] = str(snakemake.threads)
    try:
        runpy.run_path(str(script), {"snakemake": snakemake})
    except InputError as error:
        sys.exit(f"Error: {error}")
    except Exception:
        sys.exit(traceback.format_exc())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_A_MEGABYTE
    write_text(f"s\tmax_rss\n{time.perf_counter() - started:.2f}\t{peak:.0f}\n", snakemake.log.cost)
