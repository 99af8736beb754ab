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

from rebandit import Log
from rebandit._utils import seeds
from rebandit.logs.pools import pool_of
from rebandit_papers.environments.behaviour import read_web_visits
from rebandit_papers.environments.sample import uniform_log
from rebandit_papers.study.environments import ENVIRONMENTS, make_instances
from rebandit_papers.study.settings import POLICIES, Case, cases

ROOT = Path(__file__).parents[1]
# It keeps to the first release's interface. It prints the time of compiling, and of evaluating.
EVALUATOR = """
import pickle, sys, time, warnings
import rebandit as rb
warnings.simplefilter("ignore")
compiling = spent = 0
for parts, policies in pickle.load(open(sys.argv[1], "rb")):
    log = rb.Log(*parts)
    for policy in (eval(f"rb.{each}") for each in policies):
        began = time.process_time()
        rb.simulate(policy, log.contexts[:9], log.contexts[:9, :1].repeat(2, axis=1))
        compiling += time.process_time() - began
        began = time.process_time()
        rb.evaluate(policy, log, threads=1)
        spent += time.process_time() - began
print(compiling, spent)
"""


def run(checkout: Path, *arguments: str, **variables: str) -> bytes:
    variables |= {"PYTHONPATH": str(checkout / "src"), "OMP_NUM_THREADS": "1"}
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | variables)


def demo(checkout: Path) -> float:
    with TemporaryDirectory() as cache:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(checkout, "-m", "rebandit", "demo", REBANDIT_CACHE_DIR=cache)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def job(log: Log, learners: tuple[str, ...]) -> tuple[tuple, list[str]]:
    offered = np.zeros((len(log), log.n_arms), dtype=bool)
    for portion, rows in enumerate(np.split(offered, log.pools.starts[1:-1])):
        rows[:, pool_of(log.pools, portion)] = True
    parts = (log.contexts, log.actions, log.rewards, log.n_arms, offered, log.propensities)
    return parts, [repr(POLICIES[name]) for name in learners]


def web_visits_job() -> tuple[tuple, list[str]]:
    """R6B's shape, 136 binary features and 30 arms. The study's world of that name is narrower."""
    model = read_web_visits(ROOT / "resources/behaviour/msweb.csv.gz")
    rng = seeds.generator(0, "waits")
    return job(uniform_log(model.sample(20_000, rng), rng), ("linucb",))


def study_job(case: Case) -> tuple[tuple, list[str]]:
    data = ENVIRONMENTS[case.environment].data
    instances = make_instances(case.environment, 1, [ROOT / "resources" / data] if data else [], 0)
    return job(case.log(instances, 0, 0)[0], case.learners)


def evaluating(checkout: Path, jobs: list[tuple], first: bool = False) -> float:
    """The `first` use includes compilation."""
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "jobs").write_bytes(pickle.dumps(jobs))
        cache = {"REBANDIT_CACHE_DIR": folder} if first else {}
        times = list(map(float, run(checkout, "-c", EVALUATOR, str(path), **cache).split()))
    return sum(times) if first else times[1]


def main(other: Path) -> None:
    config = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())["study"]["models"]
    msweb = [web_visits_job()]
    study = [study_job(case) for name in ENVIRONMENTS for case in cases(name, config[name])]
    for work, turns, measure in (
        ("the first demo", 3, demo),
        ("LinUCB on 20,000 events of msweb", 2, lambda checkout: evaluating(checkout, msweb)),
        ("the same, with an empty cache", 2, lambda checkout: evaluating(checkout, msweb, True)),
        ("a log of each setting of the study", 1, lambda checkout: evaluating(checkout, study)),
    ):
        ours, theirs = np.min([[measure(ROOT), measure(other)] for _ in range(turns)], axis=0)
        print(
            f"{work}: {ours:.1f} CPU-s against {theirs:.1f}, or {ours / theirs:.2f} ×", flush=True
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
