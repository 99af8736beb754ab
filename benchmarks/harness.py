"""Timing, fresh processes and pages.

A benchmark is a module whose docstring is its title. Its `page(run)` yields paragraphs and tables;
a table is a list of rows, headings first. Its `PACKAGES` add to the versions on its page.
"""

import multiprocessing
import os
import platform
import resource
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from llvmlite.binding import get_host_cpu_name
from tabulate import tabulate

import rebandit as rb

TURNS = 5
Job = tuple[Callable[[], object], int]

# A process that is spawned starts with its parent's peak memory; one from a fork server does not.
_CONTEXT = multiprocessing.get_context("forkserver")


class Run(NamedTuple):
    """`scratch` is removed afterwards. `output` holds the pages."""

    quick: bool
    scratch: Path
    output: Path

    def size(self, full, quick):
        return quick if self.quick else full


def seconds_each(jobs: Mapping[str, Job]) -> dict[str, float]:
    """For each (function, items it handles), the best time an item.

    Jobs take turns, so a slow spell of the machine falls on all of them. The first turn, which may
    compile, is not counted.
    """
    times = {name: [] for name in jobs}
    for _ in range(TURNS + 1):
        for name, (function, items) in jobs.items():
            began = time.perf_counter()
            function()
            times[name].append((time.perf_counter() - began) / items)
    return {name: min(turns[1:]) for name, turns in times.items()}


def cpu_seconds(function: Callable, *arguments) -> float:
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began


def cpu_seconds_and_heap(function: Callable, *arguments) -> tuple[float, int]:
    """Kernels allocate nothing, so tracemalloc sees the whole heap's peak."""
    tracemalloc.start()
    seconds = cpu_seconds(function, *arguments)
    heap = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, heap


def command_seconds(*command, **options) -> tuple[float, float]:
    """The wall and CPU time of a command, with its children. `options` go to subprocess."""
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )
    if done.returncode:
        raise RuntimeError(f"{done.args} failed:\n{done.stderr.decode(errors='replace')}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - began, sum(after[:2]) - sum(before[:2])


def peak_memory(who: int = resource.RUSAGE_SELF) -> int:
    """The peak resident size in bytes."""
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def in_fresh_process(function: Callable, *arguments):
    with ProcessPoolExecutor(1, _CONTEXT, _ignore_log_warnings) as process:
        return process.submit(function, *arguments).result()


def on_all_cores(function: Callable, cases: Iterable[tuple]) -> list:
    """`function(*case)` for each case. Only for work that is not timed."""
    with ProcessPoolExecutor(None, _CONTEXT, _ignore_log_warnings) as processes:
        futures = [processes.submit(function, *case) for case in cases]
        return [future.result() for future in futures]


def require_same_decisions(name: str, theirs: list[int], ours: list[int]) -> None:
    if theirs != ours:
        raise RuntimeError(f"{name} and rebandit decide differently, so their times don't compare")


def rounded(value: float, digits: int = 3) -> str:
    return f"{float(f'{value:.{digits}g}'):,.10g}"


def duration(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    scale, unit = next((each for each in units if seconds >= each[0]), (1e-9, "ns"))
    return f"{rounded(seconds / scale)} {unit}"


def megabytes(size: float) -> str:
    return "under 1 MB" if size < 1e6 else f"{size / 1e6:,.0f} MB"


def write_page(name: str, run: Run) -> None:
    module = import_module(f"benchmarks.{name}")
    parts = [f"# {module.__doc__.rstrip('.')}"]
    if run.quick:
        parts.append("**A quick run at tiny sizes: the figures mean nothing.**")
    for part in module.page(run):
        parts.append(part if isinstance(part, str) else _markdown(part))
    packages = ("numpy", "numba", *getattr(module, "PACKAGES", ()))
    parts.append(
        f"Written by `python -m benchmarks {name}` on {_machine()}, with Python "
        f"{platform.python_version()}, rebandit {rb.__version__}, "
        f"{', '.join(f'{each} {version(each)}' for each in packages)}."
    )
    (run.output / f"{name}.md").write_text("\n\n".join(parts) + "\n", "utf-8")


def _markdown(table: list) -> str:
    return tabulate(table, "firstrow", "github", disable_numparse=True)


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = f"{next(models, platform.machine())} ({get_host_cpu_name()})"
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"


def _ignore_log_warnings() -> None:
    warnings.simplefilter("ignore", rb.LogWarning)
