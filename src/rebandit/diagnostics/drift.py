"""Whether the arms' mean rewards change along a log."""

import numpy as np
from scipy.special import chdtrc

from rebandit.checks import Floats, Indices
from rebandit.diagnostics.estimate_checks import FEW_EVENTS, effective_size
from rebandit.logs.log import Log, cluster_sums

_PERIODS = (4, 16, 64)
# Beyond quarters, a period needs this many rewards on average for the chi-square law to hold.
_FEWEST_REWARDS = 8
_SIGNIFICANCE, _NOTABLE = 3e-7, 0.1


def drift_size(log: Log, weights: Floats) -> float:
    """By what share of the mean reward arms differ between their own periods; 0 unless notable."""
    by_arm = np.split(np.argsort(log.actions, kind="stable"), log._arm_counts.cumsum()[:-1])
    by_arm = [own[weights[own] > 0] for own in by_arm]
    unit = np.average(np.abs(log.rewards), weights=log.weights) or 1.0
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
        "the interval may miss the true value."
    )
    return [message] * (size > 0 or followed)


def _size(arms: list[tuple[Floats, Floats, Indices | None]], periods: int) -> float:
    statistic = dof = information = 0.0
    for weights, rewards, clusters in arms:
        effective = effective_size(weights * (rewards > rewards.min()))
        if periods > _PERIODS[0] and effective < _FEWEST_REWARDS * periods:
            continue
        residuals = weights * (rewards - np.average(rewards, weights=weights))
        variance = np.square(residuals).sum() / np.square(weights).sum()
        parts = np.array_split(np.arange(len(weights)), periods)
        if clusters is not None:
            # A user's events, one after another, would pass for drift.
            robust = sum(np.square(cluster_sums(residuals[p], clusters[p])).sum() for p in parts)
            variance = max(variance, robust / np.square(weights).sum())
        for period in parts:
            noise = variance * np.square(weights[period]).sum()
            statistic += residuals[period].sum() ** 2 / noise
            information += weights[period].sum() ** 2 / noise
        dof += periods - 1
    if not dof or chdtrc(dof, statistic) > _SIGNIFICANCE:
        return 0.0
    return float(np.sqrt((statistic - dof) / information))
