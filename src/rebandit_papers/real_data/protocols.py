"""Each paper's protocol for Yahoo's logs, on logs drawn from data whose truth is known."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.evaluation.bred_loop import tally_bred
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit_papers.environments.labelled import TableModel
from rebandit_papers.yahoo.protocol import candidates, choose, policy_of, replay_points

# If ties went to the lowest arm, LinGreedy would stay on it: without a click, all arms score 0.
_TIES = "random"


def tune_and_test(
    model: TableModel, plan: Mapping[str, Any], runs: Iterable[int], seed: int
) -> pd.DataFrame:
    """Chou et al.'s protocol, with a row for each run and policy.

    Each run has its own logs. `online` is the reward over the T/K steps that a replay of the
    testing log stands for.
    """
    rows, grid = [], plan["grid"]
    for run in runs:
        own = seeds.derive(seed, "tune and test", run)
        rng = seeds.generator(own, "events")
        tuned = replay_points(candidates(grid), _log(model, plan["tuning_visits"], rng), own, _TIES)
        testing = _log(model, plan["testing_visits"], rng)
        visits = model.sample(max(1, len(testing) // model.n_arms), rng)
        for row in replay_points(choose(tuned, grid), testing, own, _TIES).to_dict("records"):
            online = simulate(policy_of(row, _TIES), visits.contexts, visits.rewards, seed=own)
            rows.append({"run": run, **row, "online": online.value})
    return pd.DataFrame(rows).assign(d=model.features.shape[1], K=model.n_arms)


def replay_and_bred(
    model: TableModel, policy: Policy, plan: Mapping[str, Any], seed: int
) -> pd.DataFrame:
    """Nicol et al.'s comparison, with a row for each log and method.

    BRED's `bandwidth` is a multiple of 1/√T. Logs and online runs each shuffle the arms afresh.
    """
    rows, truths = [], _truths(model, policy, plan["sizes"], plan["truth_runs"], seed)
    bandwidths = [0, *plan["bandwidths"]] if policy.uses_context else [0]
    for size, truth in zip(plan["sizes"], truths, strict=True):
        for run in range(plan["logs"]):
            own = seeds.derive(seed, "log", size, run)
            rng = seeds.generator(own, "events")
            log = _log(model, size, rng)
            tally = tally_replay(policy, log, own)
            estimate = tally.reward_sum / tally.accepted if tally.accepted else np.nan
            rows.append((size, run, "replay", 0, estimate, truth))
            for bandwidth in bandwidths:
                jitter = bandwidth / np.sqrt(size)
                sums, accepted = tally_bred(
                    policy, log, plan["replicates"], jitter, own, jitter_constant=True
                )
                estimate = pd.Series(sums).div(accepted).mean()
                rows.append((size, run, "bred", bandwidth, estimate, truth))
    return pd.DataFrame(rows, columns=["T", "run", "series", "bandwidth", "estimate", "truth"])


def _truths(model: TableModel, policy: Policy, sizes: list[int], runs: int, seed: int) -> Floats:
    means = []
    for run in range(runs):
        rng = seeds.generator(seed, "online", run)
        contexts, rewards, _ = model.sample(max(sizes), rng)
        earned = simulate(policy, contexts, rng.permutation(rewards, axis=1), seed=run).rewards
        means.append([earned[:size].mean() for size in sizes])
    return np.mean(means, axis=0)


def _log(model: TableModel, n_events: int, rng: np.random.Generator) -> Log:
    """Only the shown arm's reward is drawn: all arms' would take gigabytes at the paper's size."""
    rows = rng.integers(len(model.means), size=n_events)
    actions = rng.integers(model.n_arms, size=n_events)
    shown = rng.permutation(model.n_arms)[actions]
    return Log(model.features[rows], actions, model.means[rows, shown], model.n_arms)
