"""Reasons to distrust an offline estimate, each as a sentence that gives the remedy."""

import math
import warnings
from collections.abc import Iterable

import numpy as np

from rebandit.errors import LogWarning
from rebandit.logs.log import Log
from rebandit.policies.base import Policy

# Below these, an estimate's standard error is a fifth of the estimate or more.
FEW_EVENTS = 100
FEW_REWARDS = 25
_SIGMAS = 5.0
_NOTABLE_SKEW = 0.1
_WASTEFUL_SHARE = 0.1


def chi_square_sigmas(statistic: float, freedom: float) -> float:
    """A chi-square statistic as a normal deviate (Wilson and Hilferty)."""
    variance = 2 / (9 * freedom)
    return float((np.cbrt(statistic / freedom) - 1 + variance) / np.sqrt(variance))


def imbalance(log: Log) -> list[str]:
    """Arm counts that uniform logging would not give, in a log without propensities."""
    if log.propensities is not None:
        return []
    starts, offsets, arms = log.pools
    sizes = np.diff(offsets)
    expected = np.bincount(arms, np.repeat(np.diff(starts) / sizes, sizes), log.n_arms)
    offered = expected > 0
    excess = (log._arm_counts - expected)[offered]
    statistic, freedom = (excess**2 / expected[offered]).sum(), max(offered.sum() - 1, 1)
    sigmas = chi_square_sigmas(statistic, freedom)
    if sigmas < _SIGMAS or math.sqrt(statistic / len(log)) < _NOTABLE_SKEW:
        return []
    worst = np.flatnonzero(offered)[np.argmax(excess**2 / expected[offered])]
    return [
        "Replay is BIASED on this log: its arms were not shown uniformly "
        f"(arm {log.arm_names[worst]} {log._arm_counts[worst]:,} times, where uniform logging "
        f"gives about {expected[worst]:,.0f}) and it has no propensities. Add the logging "
        "policy's propensities, or the pool on offer at each event."
    ]


def reward_range(policy: Policy, log: Log) -> list[str]:
    """Rewards outside the range that a pseudo-reward's cap assumes."""
    if not policy.assumes_unit_rewards:
        return []
    low, high = log.rewards.min(), log.rewards.max()
    if low >= 0 and high <= 1:
        return []
    return [
        f"{type(policy).__name__} assumes rewards in [0, 1], but this log's run from {low:g} to "
        f"{high:g}. Rescale the rewards."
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
        warnings.warn(message, LogWarning, stacklevel=3)
