"""Time and heap of evaluating and training, on a stored log of the usual length and longer ones."""

import time
import tracemalloc
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from speed.workloads import click_log

import rebandit as rb
from rebandit.logs.store import save_store
from rebandit_papers.presentation.tables import as_markdown

# The usual lengths: a day of a busy site for replay, and the papers' largest log for BRED.
METHODS = {
    "replay": ([10**6, 10**7], lambda log: rb.replay(rb.LinUCB(), log)),
    "BRED, 1 replicate": (
        [20_000, 200_000, 2_000_000],
        lambda log: rb.bred(rb.LinUCB(), log, 1, 0.1),
    ),
    "evaluate": ([10**6, 10**7], lambda log: rb.evaluate(rb.LinUCB(), log, threads=1)),
    "train": ([10**6, 10**7], lambda log: rb.train(rb.LinUCB(), log)),
}


def measure(method: str, n_events: int) -> dict[str, str]:
    """The log is memory-mapped, and kernels allocate nothing: tracemalloc sees the whole heap."""
    evaluate = METHODS[method][1]
    with TemporaryDirectory() as folder:
        save_store(click_log(n_events, 16, 10), Path(folder) / "log")
        log = rb.read_log(Path(folder) / "log")
        evaluate(log[:2000])
        tracemalloc.start()
        began = time.process_time()
        evaluate(log)
        seconds = (time.process_time() - began) / n_events
        heap = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return {
        "method": method,
        "events": f"{n_events:,}",
        "time": f"{seconds * n_events:.3f} s",
        "an event": f"{seconds * 1e9:,.0f} ns",
        "peak heap": f"{heap / 1e6:.1f} MB",
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", rb.LogWarning)
    rows = [measure(name, size) for name, (sizes, _) in METHODS.items() for size in sizes]
    print(as_markdown(pd.DataFrame(rows)))
