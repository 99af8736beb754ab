"""Long work in short slices, on several threads, with progress and a prompt Ctrl-C."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from rebandit import checks

Item = TypeVar("Item")
Result = TypeVar("Result")

_SLICE_SECONDS = 0.2
_MOST_THREADS = 1024
_WATCHED_SECONDS, _LONG_SECONDS = 2.0, 60.0
_worker = threading.local()


def thread_count(threads: int | None) -> int:
    """`threads`, or else OMP_NUM_THREADS (Snakemake sets it for a job), or else every core."""
    if threads is not None:
        return checks.count("threads", threads, most=_MOST_THREADS)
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


def one_blas_thread() -> Any:
    """A context. BLAS on several threads would round in a way that depends on their number."""
    return _blas().limit(limits=1)


_blas = cache(ThreadpoolController)


@cache
def _hidden_bar() -> tqdm:
    """Making a bar takes as long as a short run."""
    return tqdm(disable=True)


def progress_bar(total: int | None, label: str | None, unit: str = "it") -> tqdm:
    """A bar on stderr that shows only with a label, on a terminal, after a second's work."""
    if label is None or sys.stderr is None or not sys.stderr.isatty():
        return _hidden_bar()
    scaled = total is None or total >= 10_000
    return tqdm(total=total, desc=label, unit=unit, unit_scale=scaled, delay=1, leave=False)


class _Forecast:
    """The clock starts when the first slice does, after any compilation."""

    def __init__(self, total: int, job: str) -> None:
        self._total, self._job, self._done = total, job, 0
        self._began: float | None = None
        self._announced = False

    def advance(self, steps: int, began: float) -> None:
        self._began = self._began or began
        self._done += steps
        spent = time.perf_counter() - self._began
        if spent > _WATCHED_SECONDS and not self._announced:
            self._announced = announce_if_long(self._job, spent * self._total / self._done)


def announce_if_long(job: str, seconds: float) -> bool:
    """Say how long a job is expected to take, if that is over a minute."""
    if seconds > _LONG_SECONDS:
        size, unit = (3600, "hours") if seconds > 7200 else (60, "minutes")
        message = "%s will take about %g %s. Ctrl-C stops it."
        logging.getLogger("rebandit").warning(message, job, float(f"{seconds / size:.2g}"), unit)
    return seconds > _LONG_SECONDS


@contextmanager
def forecast(total: int, job: str) -> Iterator[None]:
    """Announce a job whose `total` steps of `slices`, on any thread, will take over a minute."""
    outer = getattr(_worker, "forecast", None)
    _worker.forecast = _Forecast(total, job)
    try:
        yield
    finally:
        _worker.forecast = outer


def slices(total: int, label: str | None = None) -> Iterator[tuple[int, int]]:
    """Cut `range(total)` into slices that each take the caller a fraction of a second.

    Compiled code cannot be interrupted, so the loops return to Python between slices.
    """
    start, size = 0, 256
    with progress_bar(total, label, unit=" events") as bar:
        while start < total:
            if hasattr(_worker, "stop") and _worker.stop.is_set():
                raise CancelledError
            stop = min(start + size, total)
            began = time.perf_counter()
            yield start, stop
            elapsed = max(time.perf_counter() - began, 1e-9)
            bar.update(stop - start)
            if watching := getattr(_worker, "forecast", None):
                watching.advance(stop - start, began)
            start, size = stop, max(1, int(size * min(256, _SLICE_SECONDS / elapsed)))


def parallel_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int | None = None,
    label: str | None = None,
) -> list[Result]:
    """`function` of each item, in order. An error or Ctrl-C stops the rest at their next slice."""
    workers = min(thread_count(threads), len(items))
    stop = threading.Event()
    results, shared = [], {"stop": stop, "forecast": getattr(_worker, "forecast", None)}
    with (
        progress_bar(len(items), label) as bar,
        ThreadPoolExecutor(
            max(workers, 1), initializer=lambda: vars(_worker).update(shared)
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
