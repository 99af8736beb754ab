"""The workflow on files in Yahoo's formats."""

import resource
import sys
from pathlib import Path

import yaml

from benchmarks import harness
from benchmarks.harness import Run, duration, megabytes
from benchmarks.simulated.yahoo import DAYS, write_days

PACKAGES = ("snakemake",)
ROOT = Path(__file__).resolve().parents[1]
TARGETS = [*(f"chou2014_table{number}" for number in (1, 2, 4, 5)), "nicol2014_fig3"]
CORES = 2


def snakemake(folder: Path) -> tuple[float, float, int]:
    options = ["--directory", folder, "--configfile", folder / "overlay.yaml", "--cores", CORES]
    times = harness.command_seconds(sys.executable, "-m", "snakemake", *TARGETS, *options, cwd=ROOT)
    return *times, harness.peak_memory(resource.RUSAGE_CHILDREN)


def size_of(folder: Path) -> str:
    return megabytes(sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()))


def page(run: Run):
    tuning, testing = run.size((5000, 400_000), (200, 4000))
    yield (
        "The workflow builds Chou et al.'s Tables 1, 2, 4 and 5 and Nicol et al.'s Figure 3 as it "
        f"does from real files, with the full grid and `--cores {CORES}`. The files are simulated, "
        f"with {tuning:,} tuning and {testing:,} testing visits of each kind, where the paper has "
        "50,000 and 4,000,000. The times include starting each job and compiling what is not yet "
        "cached, which do not grow with the files."
    )
    data, results = run.scratch / "data", run.scratch / "results"
    for dataset in DAYS:
        write_days(dataset, tuning + testing, 2, data / dataset)
    settings = {dataset: str(data / dataset) for dataset in DAYS}
    settings["full"] = {"tuning_visits": tuning, "testing_visits": testing}
    (run.scratch / "overlay.yaml").write_text(yaml.safe_dump({"yahoo": settings}))
    wall, cpu, peak = harness.in_fresh_process(snakemake, run.scratch)
    yield [
        ("wall time", "CPU time", "largest process", "gz files read", "written to `results/`"),
        (duration(wall), duration(cpu), megabytes(peak), size_of(data), size_of(results)),
    ]
