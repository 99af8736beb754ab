"""Section 3's claim that more data does not cure time acceleration, which the paper never runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.logs.pools import from_portions
from rebandit.policies.base import Policy
from rebandit_papers.environments.news import draw_news_model
from rebandit_papers.environments.sample import Sample
from rebandit_papers.nicol2014.news_runs import replay_value

STATIC, RENEWED = "static", "renewed"


def shortfalls(
    policies: Mapping[str, Policy],
    model: Mapping[str, Any],
    period: int,
    periods: Sequence[int],
    run: int,
    seed: int,
) -> pd.DataFrame:
    """The truth less replay's estimate, on logs of so many `periods`, in two environments.

    One keeps its articles. The other gets new ones, as new arms, at the end of each `period`. Both
    meet the same visitors, online and in the log, and a short log is the start of a long one.
    """
    seed, count, rows = seeds.derive(seed, "more data", run), max(periods), []
    models = [draw_news_model(seeds.generator(seed, "model", i), **model) for i in range(count)]
    n_arms = len(models[0].weights)
    steps = np.arange(count * period)
    logged = seeds.generator(seed, "logger").integers(n_arms, size=len(steps))
    for environment, numbers in ((STATIC, [0] * count), (RENEWED, range(count))):
        visits = (
            models[number].sample(period, seeds.generator(seed, "visits", i))
            for i, number in enumerate(numbers)
        )
        contexts, rewards, means = Sample(*map(np.concatenate, zip(*visits, strict=True)))
        offered = [range(number * n_arms, (number + 1) * n_arms) for number in numbers]
        pools, by_arm = from_portions([period] * count, offered), np.tile(rewards, numbers[-1] + 1)
        actions = logged + n_arms * np.repeat(numbers, period)
        log = Log(contexts, actions, rewards[steps, logged], by_arm.shape[1], pools)
        for name, policy in policies.items():
            arms = simulate(policy, contexts, by_arm, pools=pools).actions
            expected = means[steps, arms % n_arms]
            for size in (each * period for each in periods):
                shortfall = expected[:size].mean() - replay_value(policy, log[:size], seed)
                rows.append((environment, name, size, run, shortfall))
    return pd.DataFrame(rows, columns=["environment", "series", "T", "run", "value"])
