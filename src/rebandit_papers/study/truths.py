"""What each policy earns online."""

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.evaluation.simulate import simulate
from rebandit_papers.environments.sample import Environment
from rebandit_papers.study.settings import POLICIES, Case


def online_truths(case: Case, instances: list[Environment], runs: int, seed: int) -> pd.DataFrame:
    """For each instance and policy, the mean over runs of the reward that its choices expect."""
    rows = []
    for instance, run in np.ndindex(len(instances), runs):
        own = seeds.derive(seed, "study truth", case.environment, case.name, instance, run)
        sample = instances[instance].sample(case.size, seeds.generator(own, "events"))
        pools = case.offered(sample, instance, seed)
        for name in case.policies:
            policy = POLICIES[name]
            arms = simulate(policy, sample.contexts, sample.rewards, pools=pools, seed=own).actions
            rows.append((instance, name, sample.means[np.arange(case.size), arms].mean()))
    table = pd.DataFrame(rows, columns=["instance", "policy", "value"])
    return table.groupby(["instance", "policy"], as_index=False)["value"].agg(
        truth="mean", truth_se="sem"
    )
