"""The runs behind the regret-bound checks, for one choice of (d, K, β, η)."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.evaluation.simulate import simulate
from rebandit.policies.base import Policy, Problem
from rebandit.policies.linear import LinUCB
from rebandit.policies.pseudo_reward import LinPRUCB
from rebandit.policies.staged import SupLinPRUCB, SupLinUCB
from rebandit.policies.uniform import Uniform
from rebandit_papers.environments.sample import Sample
from rebandit_papers.theory import stage_checks
from rebandit_papers.theory.stage_trace import draw_overlapping, trace_run


class Setting(NamedTuple):
    d: int
    K: int
    beta: float
    eta: float

    def policy(self, horizon: int, delta: float) -> SupLinPRUCB:
        return SupLinPRUCB(horizon, beta=self.beta, eta=self.eta, delta=delta)

    def bound(self, horizon: int, delta: float) -> float:
        multiple = self.policy(horizon, delta).width_multiple(self.K)
        return stage_checks.theorem3_bound(horizon, multiple, self.d, self.K)

    def first_useful_horizon(self, delta: float) -> int:
        """Where Theorem 3's bound falls below the trivial T, to within 2%."""
        horizons = (round(1.02**step) for step in range(100, 2000))
        return next(horizon for horizon in horizons if self.bound(horizon, delta) < horizon)


def run_setting(setting: Setting, config: Mapping[str, Any], seed: int) -> dict[str, pd.DataFrame]:
    """The tables `runs` and `partitions` at the longest horizon, and `regret` at every one."""
    per_run = [_run(setting, config, seed, run) for run in range(config["runs"])]
    return {
        name: pd.concat(
            tables[name].assign(**setting._asdict(), run=run) for run, tables in enumerate(per_run)
        )
        for name in per_run[0]
    }


def _run(
    setting: Setting, config: Mapping[str, Any], seed: int, run: int
) -> dict[str, pd.DataFrame]:
    horizons, delta = sorted(config["horizons"]), config["delta"]
    rng = seeds.generator(seed, "theory", "regret", *setting, run)
    sample = draw_overlapping(horizons[-1], setting.d, setting.K, rng)
    regret = list(_unstaged_regret(setting, sample, horizons, config["unstaged_alpha"]))
    # α depends on the horizon, so a staged policy needs a run for each.
    for horizon in horizons:
        opening = Sample(*(part[:horizon] for part in sample))
        policy = setting.policy(horizon, delta)
        new_state = partial(policy.new_state, Problem(setting.K, setting.d), rng)
        trace = trace_run(new_state(), opening)
        regret += [
            ("suplinucb", horizon, _regrets(SupLinUCB(horizon, delta=delta), opening).sum()),
            ("suplinprucb", horizon, trace.regret.sum()),
            ("bound9", horizon, stage_checks.bound9(trace)),
            ("theorem3", horizon, setting.bound(horizon, delta)),
        ]
    rounds = stage_checks.check_rounds(trace)
    # Each run flips one stage, from the last that has a later one to disturb downwards.
    flipped_stage = 1 + (-2 - run) % int(rounds["deepest_stage"])
    summary = {
        **rounds,
        **stage_checks.check_independence(new_state, sample, trace, flipped_stage),
        "theorem3_useful_from": setting.first_useful_horizon(delta),
    }
    return {
        "runs": pd.DataFrame([summary]),
        "partitions": stage_checks.partitions(trace, policy.width_multiple(setting.K), setting.d),
        "regret": pd.DataFrame(regret, columns=["series", "T", "value"]),
    }


def _unstaged_regret(
    setting: Setting, sample: Sample, horizons: list[int], alpha: float
) -> Iterator[tuple[str, int, float]]:
    policies = {
        "linucb": LinUCB(alpha),
        "linprucb": LinPRUCB(alpha, setting.beta, setting.eta),
        "uniform": Uniform(),
    }
    for name, policy in policies.items():
        totals = _regrets(policy, sample).cumsum()
        yield from ((name, horizon, totals[horizon - 1]) for horizon in horizons)


def _regrets(policy: Policy, sample: Sample) -> Floats:
    actions = simulate(policy, sample.contexts, sample.rewards).actions
    return sample.means.max(axis=1) - sample.means[np.arange(len(actions)), actions]
