"""Time and peak memory of `read_log` on logs of 20 features, each read in a process of its own.

python benchmarks/table_reader.py [ROWS ...]
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

BLOCK_ROWS = 100_000
MOST_BYTES = 4e9
MOST_SLOWDOWN = 1.5
READER = """
import resource, sys, time
from rebandit.readers.read import read_log
began = time.process_time()
log = read_log(sys.argv[1])
assert log.n_features == 21
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(len(log), time.process_time() - began, peak)
"""


def block() -> pa.Table:
    rng = np.random.default_rng(0)
    arms = np.char.add("article-", rng.integers(20, size=BLOCK_ROWS).astype(str))
    features = {f"x{index}": rng.normal(size=BLOCK_ROWS).round(6) for index in range(20)}
    return pa.table({"arm": arms, "reward": rng.integers(2, size=BLOCK_ROWS), **features})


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


def main(sizes: list[int]) -> None:
    rows = block()
    print("format          rows  file GB  CPU s  us a row  peak GB")
    for form in ("csv", "parquet", "jsonl", "vw"):
        rates = []
        for size in sizes:
            with TemporaryDirectory() as folder:
                path = Path(folder) / f"log.{form}"
                write(path, rows, size // BLOCK_ROWS)
                output = subprocess.check_output([sys.executable, "-c", READER, path])
                read, seconds, peak = map(float, output.split())
                rates.append(seconds / read)
                print(
                    f"{form:8}{read:12,.0f}{path.stat().st_size / 1e9:9.2f}{seconds:7.1f}"
                    f"{rates[-1] * 1e6:10.2f}{peak / 1e9:9.2f}"
                )
            if read <= 10**7 and peak > MOST_BYTES:
                sys.exit(f"the peak is over {MOST_BYTES / 1e9:g} GB")
        if rates[-1] > MOST_SLOWDOWN * rates[0]:
            sys.exit("time grows faster than the number of rows")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1_000_000, 10_000_000])
