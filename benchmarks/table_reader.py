"""Reading tables."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from benchmarks.harness import Run, cpu_seconds, duration, in_fresh_process, megabytes, peak_memory
from rebandit import read_log

PACKAGES = ("pyarrow",)
# Each format's suffix, and its lengths in blocks.
FORMATS = {
    "Parquet": ("parquet", [2, 20, 200]),
    "CSV": ("csv", [2, 20]),
    "JSON Lines": ("jsonl", [1, 10]),
    "Vowpal Wabbit's cb": ("vw", [1, 10]),
}


def block(size: int) -> pa.Table:
    rng = np.random.default_rng(0)
    arms = np.char.add("article-", rng.integers(20, size=size).astype(str))
    features = {f"x{index}": rng.normal(size=size).round(6) for index in range(20)}
    return pa.table({"arm": arms, "reward": rng.integers(2, size=size), **features})


def vowpal_wabbit_line(row: dict) -> str:
    arm, reward = int(row.pop("arm").removeprefix("article-")) + 1, row.pop("reward")
    return f"{arm}:{-reward}:0.05 | " + " ".join(f"{name}:{x}" for name, x in row.items())


def write(path: Path, rows: pa.Table, repeats: int) -> None:
    if path.suffix == ".parquet":
        with parquet.ParquetWriter(path, rows.schema, use_dictionary=["arm"]) as writer:
            for _ in range(repeats):
                writer.write_table(rows)
        return
    if path.suffix == ".csv":
        csv.write_csv(rows, path)
        body = path.read_bytes().partition(b"\n")[2]
    else:
        line = json.dumps if path.suffix == ".jsonl" else vowpal_wabbit_line
        body = "".join(f"{line(row)}\n" for row in rows.to_pylist()).encode()
        path.write_bytes(body)
    with path.open("ab") as file:
        for _ in range(repeats - 1):
            file.write(body)


def read(path: Path, size: int) -> tuple[float, int]:
    def read_whole() -> None:
        log = read_log(path)
        assert (len(log), log.n_features) == (size, 21)

    return cpu_seconds(read_whole), peak_memory()


def page(run: Run):
    yield (
        "`read_log` reads simulated logs of 20 numeric features and 20 arms, each once, in a "
        "process of its own. The peak memory is that of the whole process; the log itself takes "
        "about 170 MB for a million rows."
    )
    events = block(run.size(50_000, 100))
    rows = [("format", "rows", "file", "CPU time", "a row", "peak memory")]
    for name, (suffix, lengths) in FORMATS.items():
        for blocks in lengths:
            path, size = run.scratch / f"log.{suffix}", blocks * len(events)
            write(path, events, blocks)
            seconds, peak = in_fresh_process(read, path, size)
            times = duration(seconds), duration(seconds / size)
            rows.append(
                (name, f"{size:,}", megabytes(path.stat().st_size), *times, megabytes(peak))
            )
            path.unlink()
    yield rows
