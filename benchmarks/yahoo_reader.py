"""Reading Yahoo's files."""

import os
import random
from pathlib import Path

from isal import igzip

import rebandit as rb
from benchmarks import harness
from benchmarks.harness import Run, duration, megabytes
from benchmarks.simulated.yahoo import DAYS, write_days

PACKAGES = ("isal",)


def shuffle_pools(path: Path) -> None:
    rng, ordered = random.Random(0), path.rename(path.with_name("ordered.gz"))
    with igzip.open(ordered) as lines, igzip.open(path, "wb") as out:
        for line in lines:
            head, user, *articles = line.rstrip().split(b" |")
            rng.shuffle(articles)
            out.write(b" |".join([head, user, *articles]) + b"\n")


def read(path: Path, warm_up: Path) -> tuple[float, int, int]:
    rb.read_log(warm_up)
    return *harness.cpu_seconds_and_heap(rb.read_log, path), harness.peak_memory()


def measure(dataset: str, visits: int, shuffled: bool, folder: Path) -> tuple[str, ...]:
    (path,) = write_days(dataset, visits, 1, folder)
    (warm_up,) = write_days(dataset, 100, 1, folder / "warm-up")
    if shuffled:
        shuffle_pools(path)
    seconds, heap, resident = harness.in_fresh_process(read, path, warm_up)
    _, gzip = harness.command_seconds("gzip", "-dc", path)
    name = dataset.upper() + ", shuffled pools" * shuffled
    return name, f"{visits:,}", *map(duration, (seconds, gzip)), *map(megabytes, (heap, resident))


def page(run: Run):
    yield (
        "`read_log` converts simulated gz files in Yahoo's formats, each once, in a process of its "
        "own; times are CPU time, without compilation. It skips a pool that repeats the line "
        "before, so shuffling each line's articles is its worst case. The heap is `tracemalloc`'s "
        "peak, and the resident size adds the libraries and the memory-mapped store."
    )
    # The stores go to the cache folder.
    os.environ["REBANDIT_CACHE_DIR"] = str(run.scratch)
    # Compiling the parser here keeps the compiler's memory out of the measured processes.
    rb.read_log(*write_days("r6b", 100, 1, run.scratch))
    short, long = run.size((100_000, 1_000_000), (2000, 20_000))
    cases = [(short, False), (long, False), (short, True)]
    headings = ("format", "visits", "first read", "`gzip -dc`", "peak heap", "peak resident")
    yield [headings, *(measure(dataset, *case, run.scratch) for dataset in DAYS for case in cases)]
