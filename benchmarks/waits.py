"""What a user waits for, in this checkout and in another, which take turns.

python benchmarks/waits.py OTHER_CHECKOUT
"""

import os
import pickle
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import yaml

from rebandit.logs.pools import pool_of
from rebandit_papers.study.settings import POLICIES, Case, cases
from rebandit_papers.study.worlds import WORLDS, environments

ROOT = Path(__file__).parents[1]
# It keeps to the first release's interface. Each policy's first use compiles, and is not timed.
EVALUATOR = """
import pickle, sys, time, warnings
import rebandit as rb
warnings.simplefilter("ignore")
spent = 0
for parts, policies in pickle.load(open(sys.argv[1], "rb")):
    log = rb.Log(*parts)
    for policy in (eval(f"rb.{each}") for each in policies):
        rb.simulate(policy, log.contexts[:9], log.contexts[:9, :1].repeat(2, axis=1))
        began = time.process_time()
        rb.evaluate(policy, log, threads=1)
        spent += time.process_time() - began
print(spent)
"""


def run(checkout: Path, *arguments: str, **variables: str) -> bytes:
    variables |= {"PYTHONPATH": str(checkout / "src"), "OMP_NUM_THREADS": "1"}
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | variables)


def demo(checkout: Path) -> float:
    with TemporaryDirectory() as cache:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(checkout, "-m", "rebandit", "demo", REBANDIT_CACHE_DIR=cache)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def job(case: Case, learners: tuple[str, ...]) -> tuple[tuple, list[str]]:
    data = WORLDS[case.world].data
    instances = environments(case.world, 1, [ROOT / "resources" / data] if data else [], 0)
    log, _ = case.log(instances, 0, 0)
    offered = np.zeros((len(log), log.n_arms), dtype=bool)
    for portion, rows in enumerate(np.split(offered, log.pools.starts[1:-1])):
        rows[:, pool_of(log.pools, portion)] = True
    parts = (log.contexts, log.actions, log.rewards, log.n_arms, offered, log.propensities)
    return parts, [repr(POLICIES[name]) for name in learners]


def evaluating(checkout: Path, jobs: list[tuple]) -> float:
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "jobs").write_bytes(pickle.dumps(jobs))
        return float(run(checkout, "-c", EVALUATOR, str(path)))


def main(other: Path) -> None:
    config = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())["study"]["models"]
    msweb = [job(Case("web_visits", "uniform", "fixed", 20_000, ("linucb", "ucb")), ("linucb",))]
    study = [job(case, case.learners) for name in WORLDS for case in cases(name, config[name])]
    for work, turns, measure in (
        ("the first demo", 3, demo),
        ("LinUCB on 20,000 events of msweb", 2, lambda checkout: evaluating(checkout, msweb)),
        ("a log of each setting of the study", 1, lambda checkout: evaluating(checkout, study)),
    ):
        ours, theirs = np.min([[measure(ROOT), measure(other)] for _ in range(turns)], axis=0)
        print(
            f"{work}: {ours:.1f} CPU-s against {theirs:.1f}, or {ours / theirs:.2f} ×", flush=True
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
