"""How much `evaluate`'s width varies with the seed, and what a long log costs it."""

import resource
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import rebandit as rb
from rebandit.evaluation.evaluate import Evaluator
from rebandit_papers.study.environments import ENVIRONMENTS, make_instances
from rebandit_papers.study.settings import POLICIES, cases

ROOT = Path(__file__).parents[1]
SEEDS, LONG_LOG = 5, 3_000_000


def widths():
    """One log from each of the study's worlds, with the loggers in turn."""
    config = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())["study"]["models"]
    for place, (name, world) in enumerate(ENVIRONMENTS.items()):
        case = cases(name, config[name])[-1 - place % 3]
        data = [ROOT / "resources" / world.data] if world.data else []
        log, _ = case.log(make_instances(name, 1, data, 0), 0, 0)
        for seed in range(SEEDS):
            evaluator = Evaluator(log, seed=seed)
            for policy in case.learners:
                yield name, policy, np.ptp(evaluator(POLICIES[policy])[0].interval)


def long_log_cost():
    rng = np.random.default_rng(0)
    contexts, actions = rng.random((LONG_LOG, 6)), rng.integers(20, size=LONG_LOG)
    chances = 0.02 + 0.05 * contexts[np.arange(LONG_LOG), actions % 6]
    log = rb.Log(contexts, actions, rng.random(LONG_LOG) < chances)
    rb.evaluate(rb.LinUCB(), log[:20_000])
    memory, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    rb.evaluate(rb.LinUCB(), log, threads=1)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory
    return f"{time.process_time() - start:.0f} s of CPU, and {grown / 1024:.0f} MB more at the peak"


print(f"LinUCB on {LONG_LOG:,} simulated events: {long_log_cost()}")
found = pd.DataFrame(widths(), columns=["world", "policy", "width"]).groupby(["world", "policy"])
means = found["width"].mean()
table = pd.DataFrame({"deviation": found["width"].std(), "range": found["width"].agg(np.ptp)})
table = table.div(means, axis=0)
print(table.round(2), table.describe().round(3), sep="\n")
print(f"range under 20%: {(table['range'] < 0.2).sum()} of {len(table)}")
