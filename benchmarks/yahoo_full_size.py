"""Run the real-file route of the workflow at full size, on generated files in Yahoo's formats.

    python benchmarks/yahoo_full_size.py [--visits 4050000] [--cores 2] [--scratch FOLDER]

Everything is written to a scratch folder and removed afterwards, so paper_outputs/ is untouched.
Generating the files is timed apart. Fewer visits shorten the tuning set in proportion.
"""

import argparse
import csv
import resource
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import yaml
from tabulate import tabulate

from rebandit.readers.yahoo.write import write_yahoo
from rebandit_papers.environments.front_page import FrontPage

ROOT = Path(__file__).resolve().parent.parent
TARGETS = [*(f"chou2014_table{number}" for number in (1, 2, 4, 5)), "nicol2014_fig3"]
TUNING_VISITS, ALL_VISITS = 50_000, 4_050_000
VISITS_A_PORTION = 44_000
DAYS = {"r6a": ["20090501", "20090502"], "r6b": ["20111002", "20111003"]}


def generate(dataset: str, visits: int, folder: Path) -> None:
    page = FrontPage(dataset, visits, max(2, visits // VISITS_A_PORTION), seed=0)
    bounds = np.linspace(0, visits, len(DAYS[dataset]) + 1, dtype=int).tolist()
    for day, span in zip(DAYS[dataset], pairwise(bounds), strict=True):
        write_yahoo(page.logs(*span), page.kind, folder / f"{page.kind.stem}.{day}.gz")


def run_workflow(folder: Path, visits: int, cores: int) -> None:
    tuning = visits * TUNING_VISITS // ALL_VISITS
    settings = {dataset: str(folder / "data" / dataset) for dataset in DAYS}
    settings["full"] = {"tuning_visits": tuning, "testing_visits": visits - tuning}
    (folder / "overlay.yaml").write_text(yaml.safe_dump({"yahoo": settings}))
    options = ["--directory", folder, "--configfile", folder / "overlay.yaml", "--cores", cores]
    command = [sys.executable, "-m", "snakemake", *TARGETS, *map(str, options), "--quiet", "rules"]
    subprocess.run(command, cwd=ROOT, check=True)


def by_rule(folder: Path) -> list[dict[str, object]]:
    rows = []
    for rule in sorted((folder / "results/benchmarks").iterdir()):
        tables = (path.read_text().splitlines() for path in rule.iterdir())
        jobs = [job for lines in tables for job in csv.DictReader(lines, delimiter="\t")]
        sizes = [float(job["max_rss"]) for job in jobs if job["max_rss"][0].isdigit()]
        rows.append(
            {
                "rule": rule.name,
                "jobs": len(jobs),
                "seconds": round(sum(float(job["s"]) for job in jobs)),
                "peak memory (MB)": round(max(sizes, default=0)),
            }
        )
    return rows


def megabytes(folder: Path) -> int:
    return round(sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6)


def main(visits: int, cores: int, scratch: Path | None) -> None:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder, began = Path(name).resolve(), time.perf_counter()
        for dataset in DAYS:
            generate(dataset, visits, folder / "data" / dataset)
        generated = time.perf_counter()
        run_workflow(folder, visits, cores)
        wall, rules = time.perf_counter() - generated, by_rule(folder)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        totals = {
            "visits of each kind": f"{visits:,}",
            "generating the files (s)": round(generated - began),
            f"wall time, --cores {cores} (s)": round(wall),
            "processor time (s)": round(usage.ru_utime + usage.ru_stime),
            "peak job memory (MB)": max(rule["peak memory (MB)"] for rule in rules),
            "disk, gz files (MB)": megabytes(folder / "data"),
            "disk, results/ (MB)": megabytes(folder / "results"),
        }
    print(tabulate(rules, "keys", "github"), tabulate(totals.items(), tablefmt="plain"), sep="\n\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--visits", type=int, default=ALL_VISITS)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--scratch", type=Path, help="a folder with 2 GB free")
    main(**vars(parser.parse_args()))
