"""Long work in short slices, on several threads, with progress and a prompt Ctrl-C."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

from rebandit import checks

Item = TypeVar("Item")
Result = TypeVar("Result")

_SLICE_SECONDS = 0.2
_worker = threading.local()


def thread_count(threads: int | None) -> int:
    """`threads`, or else OMP_NUM_THREADS (Snakemake sets it for a job), or else every core."""
    if threads is not None:
        return checks.count("threads", threads)
    if hasattr(_worker, "stop"):
        return 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit) > 0:
        return int(limit)
    return processor_count()


def processor_count() -> int:
    """The processors that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def progress_bar(total: int | None, label: str | None, unit: str = "it") -> tqdm:
    """A bar on stderr that shows only with a label, on a terminal, after a second's work."""
    shown = label is not None and sys.stderr is not None and sys.stderr.isatty()
    scaled = total is None or total >= 10_000
    return tqdm(
        total=total,
        desc=label,
        unit=unit,
        unit_scale=scaled,
        delay=1,
        leave=False,
        disable=not shown,
    )


def slices(total: int, label: str | None = None) -> Iterator[tuple[int, int]]:
    """Cut `range(total)` into slices that each take the caller a fraction of a second.

    Compiled code cannot be interrupted, so the loops return to Python between slices.
    """
    start, size = 0, 1024
    with progress_bar(total, label, unit=" events") as bar:
        while start < total:
            if hasattr(_worker, "stop") and _worker.stop.is_set():
                raise CancelledError
            stop = min(start + size, total)
            began = time.perf_counter()
            yield start, stop
            elapsed = max(time.perf_counter() - began, 1e-9)
            bar.update(stop - start)
            start, size = stop, max(1, int(size * min(64, _SLICE_SECONDS / elapsed)))


def parallel_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int | None = None,
    label: str | None = None,
) -> list[Result]:
    """`function` of each item, in order. An error or Ctrl-C stops the rest at their next slice."""
    workers = min(thread_count(threads), len(items))
    stop = threading.Event()
    results = []
    with (
        progress_bar(len(items), label) as bar,
        ThreadPoolExecutor(
            max(workers, 1), initializer=setattr, initargs=(_worker, "stop", stop)
        ) as pool,
    ):
        try:
            for result in pool.map(function, items) if workers > 1 else map(function, items):
                results.append(result)
                bar.update()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return results
