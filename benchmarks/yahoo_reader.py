"""Time the Yahoo reader against `gzip -dc`, and measure its memory, on generated files.

    python benchmarks/yahoo_reader.py [--visits 400000 4000000]

Times are processor seconds. The reader skips the parsing of a pool that repeats the line before,
so the shortest length is also run with each line's articles shuffled, its worst case.
"""

import argparse
import multiprocessing
import random
import resource
import subprocess
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from isal import igzip
from tabulate import tabulate

from rebandit.readers.yahoo.cached import read_yahoo
from rebandit.readers.yahoo.write import write_yahoo
from rebandit_papers.environments.front_page import FrontPage

VISITS_A_PORTION = 44_000


def generate(dataset: str, visits: int, shuffled: bool, path: Path) -> None:
    page = FrontPage(dataset, visits, max(1, visits // VISITS_A_PORTION), seed=0)
    write_yahoo(page.logs(0, visits), page.kind, path)
    if shuffled:
        rng, ordered = random.Random(0), path.rename(path.with_name("ordered.gz"))
        with igzip.open(ordered) as lines, igzip.open(path, "wb") as out:
            for line in lines:
                head, user, *articles = line.rstrip().split(b" |")
                rng.shuffle(articles)
                out.write(b" |".join([head, user, *articles]) + b"\n")


def gzip_seconds(path: Path) -> float:
    """Call this in a fresh process: it counts every child that the process has had."""
    subprocess.run(["gzip", "-dc", path], stdout=subprocess.DEVNULL, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def read(path: Path) -> tuple[float, float, float]:
    """Seconds, peak heap and peak resident size of a first read, with the parser compiled."""
    warm_up = path.with_name("warm-up.gz")
    generate("r6b", 100, False, warm_up)
    read_yahoo(warm_up, cache=path.parent)
    tracemalloc.start()
    began = time.process_time()
    read_yahoo(path, cache=path.parent)
    seconds = time.process_time() - began
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return seconds, tracemalloc.get_traced_memory()[1] / 1e6, resident / 1e6


def measure(dataset: str, visits: int, shuffled: bool) -> dict[str, object]:
    fresh = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as process,
    ):
        path = Path(folder) / "day.gz"
        process.submit(generate, dataset, visits, shuffled, path).result()
        seconds, heap, resident = process.submit(read, path).result()
        baseline = process.submit(gzip_seconds, path).result()
    return {
        "format": dataset.upper() + ", shuffled pools" * shuffled,
        "visits": visits,
        "reader (s)": round(seconds, 2),
        "gzip -dc (s)": round(baseline, 2),
        "ratio": round(seconds / baseline, 2),
        "peak heap (MB)": round(heap),
        "peak resident (MB)": round(resident),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--visits", type=int, nargs="+", default=[400_000, 4_000_000])
    lengths = parser.parse_args().visits
    cases = [*((visits, False) for visits in lengths), (min(lengths), True)]
    rows = [measure(dataset, *case) for dataset in ("r6a", "r6b") for case in cases]
    print(tabulate(rows, "keys", "github", intfmt=","))
