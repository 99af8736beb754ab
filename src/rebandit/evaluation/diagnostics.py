"""Reasons to distrust an offline estimate, each as a sentence that gives the remedy."""

import warnings
from collections.abc import Iterable

import numpy as np

from rebandit._utils.labels import printable
from rebandit.errors import LogWarning
from rebandit.logs.log import Log
from rebandit.policies.base import Policy

# Below these, an estimate's standard error is a fifth of the estimate or more.
FEW_EVENTS = 100
FEW_REWARDS = 25
_WASTEFUL_SHARE = 0.1


def about_policy(policy: Policy, log: Log) -> list[str]:
    return [*_reward_range(policy, log), *policy.cautions(log)]


def _reward_range(policy: Policy, log: Log) -> list[str]:
    """Rewards outside the range that a pseudo-reward's cap assumes."""
    if not policy.assumes_unit_rewards:
        return []
    low, high = log.rewards.min(), log.rewards.max()
    if low >= 0 and high <= 1:
        return []
    name = type(getattr(policy, "policy", policy)).__name__
    return [
        f"{name} assumes rewards in [0, 1], but this log's run from {low:g} to {high:g}. Rescale "
        "the rewards."
    ]


def thinning(log: Log, floor: float, accepted: float) -> list[str]:
    """A floor that makes rejection sampling discard nearly everything, or that adds bias."""
    if log.propensities is None:
        return []
    below = int(np.count_nonzero(log.propensities < floor))
    if below:
        return [
            f"{below:,} of {len(log):,} events have a propensity under the floor of {floor:g} and "
            "count for less than they should, which biases the estimate."
        ]
    # Uniform logging would have a floor of one over the largest pool.
    if floor * np.diff(log.pools.offsets).max() >= _WASTEFUL_SHARE:
        return []
    suggestion = float(np.quantile(log.propensities, 0.01))
    return [
        f"The least propensity is {floor:g}, so rejection sampling kept only {accepted:,.0f} of "
        f"{len(log):,} events. A propensity_floor such as {suggestion:.2g}, the first percentile, "
        "keeps more at the price of some bias."
    ]


def scarcity(accepted: int, rewarded: int) -> list[str]:
    """Too few accepted events, or too few of them with a reward, to tell policies apart."""
    if accepted >= FEW_EVENTS and rewarded >= FEW_REWARDS:
        return []
    return [
        f"The estimate rests on {accepted:,} accepted events, {rewarded:,} of them with a reward: "
        "too few to rank policies. Use a longer log."
    ]


def announce(messages: Iterable[str]) -> None:
    """Raise each message as a LogWarning at the caller of the public function."""
    for message in messages:
        warnings.warn(printable(message), LogWarning, stacklevel=3)
