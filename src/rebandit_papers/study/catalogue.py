"""Whether the arms' features make a short log of many items usable."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.evaluation.decision import gap_between
from rebandit.evaluation.evaluate import Evaluator
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import as_log
from rebandit.policies.base import Policy
from rebandit.policies.hybrid import HybridLinUCB
from rebandit.policies.linear import LinUCB
from rebandit_papers.environments.catalogue import Shop, draw_shop
from rebandit_papers.environments.sample import uniform_log


def catalogue_trials(
    settings: Mapping[str, Any], unexplained: float, instance: int, level: float, seed: int
) -> pd.DataFrame:
    """A row for each uniform log of one shop, each policy, and with or without the features."""
    own = seeds.derive(seed, "catalogue", str(unexplained), instance)
    shop = draw_shop(seeds.generator(own, "shop"), settings["items"], unexplained)
    hybrid, disjoint = HybridLinUCB(settings["alpha"]), LinUCB(settings["alpha"])
    truths: dict[Policy, float] = {
        policy: _truth(policy, shop, settings, own) for policy in (hybrid, disjoint)
    }
    rows = []
    for number in range(settings["logs_each"]):
        rng = seeds.generator(own, "log", number)
        log = uniform_log(shop.sample(settings["size"], rng), rng)
        for features, policies in ((None, [disjoint]), (shop.arm_features, [disjoint, hybrid])):
            log.arm_features = features
            evaluator = Evaluator(as_log(log), level, seed=number)
            for policy in policies:
                result, replay = evaluator(policy), tally_replay(policy, log, number)
                lift = gap_between(result, evaluator.logged(), level, len(log))
                rows.append(
                    {"unexplained": unexplained, "policy": type(policy).__name__}
                    | {"arm_features": features is not None}
                    | {"instance": instance, "log": number, "logged": log.rewards.mean()}
                    | {"truth": truths[policy], "evaluate": result[0].value}
                    | dict(zip(("low", "high"), result[0].interval, strict=True))
                    | {"lift_low": lift.interval[0]}
                    | {"replay": replay.reward_sum / max(replay.accepted, 1)}
                )
    return pd.DataFrame(rows)


def _truth(policy: Policy, shop: Shop, settings: Mapping[str, Any], seed: int) -> float:
    values = []
    for run in range(settings["runs"]):
        contexts, rewards, means = shop.sample(settings["size"], seeds.generator(seed, "run", run))
        arms = simulate(policy, contexts, rewards, arm_features=shop.arm_features).actions
        values.append(means[np.arange(len(arms)), arms].mean())
    return float(np.mean(values))
