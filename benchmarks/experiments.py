"""An experiment from the config, beside coba."""

import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import coba
import pandas as pd
import yaml

from benchmarks import harness
from benchmarks.harness import Run, duration, rounded
from rebandit_papers.experiments.runs import Environment

PACKAGES = ("snakemake", "coba")
ROOT = Path(__file__).resolve().parents[1]
CORES, SEED, TURNS = 2, 0, 3
CASES = {
    "papers' models and real data": ["chou:d=10,K=10", "news", "letter", "satimage"],
    "small models": ["chou:d=5,K=5", "chou:d=10,K=5", "chou:d=5,K=10", "news"],
}
# Crossed with one-hot arms, coba's linear learners have a model for each arm, as ours do.
LEARNERS = {
    "linucb:alpha=1": coba.LinUCBLearner(alpha=1, features=["ax"]),
    "lints:alpha=0.5": coba.LinTSLearner(v=0.5**2, features=["ax"]),
    "epsilongreedy:epsilon=0.1": coba.BanditEpsilonLearner(0.1),
    "ucb": coba.BanditUCBLearner(),
}


class SameRun(coba.Environment):
    """One of our runs, for coba."""

    def __init__(self, spec: str, steps: int, number: int) -> None:
        self.sample = Environment(spec, steps, SEED).run("fresh", number).sample

    def read(self) -> Iterator[coba.SimulatedInteraction]:
        count = self.sample.rewards.shape[1]
        arms = [tuple(int(arm == place) for place in range(count)) for arm in range(count)]
        for context, rewards in zip(*(part.tolist() for part in self.sample[:2]), strict=True):
            yield coba.SimulatedInteraction(context, arms, rewards)


def theirs(specs: list[str], steps: int, runs: int) -> tuple[float, float]:
    """The seconds, and LinUCB's mean reward."""
    environments = [SameRun(spec, steps, number) for spec in specs for number in range(runs)]
    began = time.perf_counter()
    result = coba.Experiment(environments, [*LEARNERS.values()]).run(quiet=True, processes=CORES)
    seconds, played = time.perf_counter() - began, result.interactions.to_pandas()
    if len(played) != len(environments) * len(LEARNERS) * steps:
        raise RuntimeError(f"coba played only {len(played):,} steps")
    return seconds, played.query("learner_id == 0")["reward"].mean()


def ours(specs: list[str], steps: int, runs: int, folder: Path) -> tuple[float, float]:
    """Likewise, in an empty folder."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    entry = {"environments": specs, "policies": [*LEARNERS], "steps": steps, "runs": runs}
    (folder / "x.yaml").write_text(yaml.safe_dump({"seed": SEED, "experiments": {"x": entry}}))
    options = ["--directory", folder, "--configfile", folder / "x.yaml", "--cores", CORES]
    command = sys.executable, "-m", "snakemake", "experiments", *options
    seconds, _ = harness.command_seconds(*command, cwd=ROOT)
    summary = pd.read_csv(folder / "results/experiments/x/summary.csv")
    return seconds, summary.query("verdict == 'baseline'")["value"].mean()


def page(run: Run):
    steps, runs, fewer = run.size((2000, 50, 5), (50, 4, 3))
    counts = 1, fewer
    yield (
        f"Four learners play {runs} runs of {steps:,} steps in each of four environments, on "
        f"{CORES} cores. Our time is that of `snakemake experiments` in an empty folder, once the "
        "kernels are compiled: it includes start-up, drawing the data, the tables, the figures and "
        "the notebook. coba's is that of `Experiment.run` alone, on the same steps. **It is "
        f"scaled from fewer runs,** along the line through its times for 1 and {fewer}, so that "
        f"its start-up counts once. The two take {TURNS} turns, and each time is the best."
    )
    yield (
        "The learners are LinUCB, Thompson sampling, ε-greedy and UCB. coba's ε-greedy ignores the "
        "context and ours does not; its LinUCB breaks ties at random. `letter` and `satimage` are "
        "real data with simulated feedback, and the others are simulated."
    )
    rows = [("case", "environments", "rebandit", f"coba, {fewer} runs", "coba, scaled", "ratio")]
    rows[0] += (f"LinUCB's mean reward in {fewer} runs: ours, coba's",)
    for name, specs in CASES.items():
        _, our_value = ours(specs, steps, fewer, run.scratch / "x")  # this compiles
        turns = [
            (
                ours(specs, steps, runs, run.scratch / "x"),
                *(theirs(specs, steps, n) for n in counts),
            )
            for _ in range(TURNS)
        ]
        (seconds, _), (one, _), (some, their_value) = map(min, zip(*turns, strict=True))
        scaled = one + (some - one) * (runs - 1) / (fewer - 1)
        times = *map(duration, (seconds, some, scaled)), rounded(scaled / seconds)
        listed = ", ".join(f"`{spec}`" for spec in specs)
        rows.append((name, listed, *times, f"{our_value:.3f}, {their_value:.3f}"))
    yield rows
