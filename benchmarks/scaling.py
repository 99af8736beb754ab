"""Time and memory on long logs."""

from functools import partial

import rebandit as rb
from benchmarks.harness import Run, cpu_seconds_and_heap, duration, megabytes
from benchmarks.simulated.clicks import click_log
from rebandit.logs.store import save_store


def _trained(policy, log):
    return rb.evaluate(rb.Trained(policy), log, threads=1)


BRED = partial(rb.bred, replicates=1, jitter=0.1)
METHODS = {
    "`replay`": (rb.replay, [10**6, 10**7]),
    "`train`": (rb.train, [10**6, 10**7]),
    "`bred`, one replicate": (BRED, [20_000, 200_000, 2_000_000]),
    "`evaluate`, from cold": (partial(rb.evaluate, threads=1), [200_000, 10**6]),
    "`evaluate`, trained": (_trained, [200_000, 10**6]),
}


def page(run: Run):
    yield (
        "Each method runs LinUCB once, on one thread, on the first events of a simulated, "
        "memory-mapped log with d = 16 and K = 10. Times leave out compilation, and the heap is "
        "`tracemalloc`'s peak."
    )
    shrink, rows = run.size(1, 200), [("method", "events", "CPU time", "an event", "peak heap")]
    save_store(click_log(10**7 // shrink, 16, 10), run.scratch / "log")
    log = rb.read_log(run.scratch / "log")
    for name, (method, lengths) in METHODS.items():
        method(rb.LinUCB(), log[:2000])
        for size in (length // shrink for length in lengths):
            seconds, heap = cpu_seconds_and_heap(method, rb.LinUCB(), log[:size])
            times = duration(seconds), duration(seconds / size)
            rows.append((name, f"{size:,}", *times, megabytes(heap)))
    yield rows
