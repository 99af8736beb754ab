"""Whether the arms' mean rewards change along a log."""

import numpy as np
from scipy.special import chdtrc

from rebandit.checks import Floats, Indices
from rebandit.diagnostics.estimate_checks import FEW_EVENTS, effective_size
from rebandit.logs.log import Log
from rebandit.logs.origins import cluster_sums

_PERIODS = (4, 16, 64)
# Beyond quarters, a period needs this many rewards on average for the chi-square law to hold.
_FEWEST_REWARDS = 8
_SIGNIFICANCE, _NOTABLE = 3e-7, 0.1


def drift_size(log: Log, weights: Floats) -> float:
    """By what share of the mean reward arms differ between their own periods; 0 unless notable."""
    by_arm = np.split(np.argsort(log.actions, kind="stable"), log._arm_counts.cumsum()[:-1])
    unit = np.abs(log.rewards).mean() or 1.0
    clusters = log.clusters
    arms = [
        (weights[own], log.rewards[own] / unit, None if clusters is None else clusters[own])
        for own in by_arm
        if len(own) >= FEW_EVENTS and np.ptp(log.rewards[own])
    ]
    size = max(_size(arms, periods) for periods in _PERIODS)
    return size if size > _NOTABLE else 0.0


def drift_warning(size: float, followed: bool) -> list[str]:
    """For a log that drifts by `size`, or in which the reward model `followed` some change."""
    extent = f", by about {size:.0%} of the mean reward" if size else ""
    message = (
        f"The arms' rewards drift along the log{extent}. The estimate follows them through time, "
        "and is for the log's own period: a later one may go differently. If the change is fast, "
        "the interval may miss."
    )
    return [message] * (size > 0 or followed)


def _size(arms: list[tuple[Floats, Floats, Indices | None]], periods: int) -> float:
    statistic = freedom = information = 0.0
    for own, rewards, clusters in arms:
        rewarded = np.count_nonzero(rewards > rewards.min())
        effective = rewarded * effective_size(own) / len(own)
        if periods > _PERIODS[0] and effective < _FEWEST_REWARDS * periods:
            continue
        misses = own * (rewards - np.average(rewards, weights=own))
        variance = np.square(misses).sum() / np.square(own).sum()
        parts = np.array_split(np.arange(len(own)), periods)
        if clusters is not None:
            # A user's events, one after another, would pass for a change in the world.
            together = sum(np.square(cluster_sums(misses[p], clusters[p])).sum() for p in parts)
            variance = max(variance, together / np.square(own).sum())
        for period in parts:
            noise = variance * np.square(own[period]).sum()
            statistic += misses[period].sum() ** 2 / noise
            information += own[period].sum() ** 2 / noise
        freedom += periods - 1
    if not freedom or chdtrc(freedom, statistic) > _SIGNIFICANCE:
        return 0.0
    return float(np.sqrt((statistic - freedom) / information))
