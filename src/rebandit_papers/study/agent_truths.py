"""What a trained agent truly earns on new events, from the source as it is at the log's end."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit.errors import LogWarning
from rebandit.logs.log import Log
from rebandit.logs.pools import from_portions, pool_of
from rebandit.policies.base import Policy, Problem
from rebandit.service.train import train
from rebandit_papers.environments.awkward import Returning
from rebandit_papers.environments.labelled import TableModel
from rebandit_papers.environments.sample import Sample

_VALUES = 2**18  # events × arms
_FEWEST_EVENTS = 2000


def agent_truth(policy: Policy, log: Log, source: Any, seed: int) -> float:
    """The mean reward that its choices expect: over a table's every row, or many new events."""
    contexts, _, means = _new_events(source, log.n_arms, seed)
    pools = from_portions([len(means)], [pool_of(log.pools, len(log.pools.starts) - 2)])
    with warnings.catch_warnings(action="ignore", category=LogWarning):
        agent = train(policy, log, trust="all")._as_it_stands()
    blocks = agent.probability_blocks(Problem.of(log), contexts, pools)
    return float(sum(np.vdot(block, means[events]) for events, block in blocks) / len(means))


@lru_cache(maxsize=16)
def _new_events(source: Any, n_arms: int, seed: int) -> Sample:
    if isinstance(source, TableModel):
        return Sample(source.features, source.means, source.means)
    # Users who return would make fewer of the contexts new.
    source = source.base if isinstance(source, Returning) else source
    latest = source.at_end() if hasattr(source, "at_end") else source
    size = max(_VALUES // n_arms, _FEWEST_EVENTS)
    sample: Sample = latest.sample(size, seeds.generator(seed, "new events"))
    return sample
