"""Whether the arms' mean rewards change along a log."""

import numpy as np
from scipy.special import chdtrc

from rebandit.checks import Floats, Indices
from rebandit.diagnostics.estimate_checks import FEW_EVENTS, effective_size
from rebandit.errors import InputError
from rebandit.logs.log import Log, cluster_sums, row_weights
from rebandit.logs.order import is_timed, lost_order, merged_blocks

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


def drift_warning(log: Log, size: float, followed: bool) -> list[str]:
    """For a log that drifts by `size`, or in which the reward model `followed` some change."""
    extent = f", by about {size:.0%} of the mean reward" if size else ""
    message = (
        f"The arms' rewards drift along the log{extent}. The estimate follows them through time, "
        "and is for the log's own period: a later one may go differently. If the change is fast, "
        "the interval may miss the true value."
    )
    varying = [f"The arms' rewards vary along the rows{extent}.", untimed(log)]
    if not order_in_doubt(log):  # else the second is a warning that trained agents share
        varying = [message if is_timed(log) else " ".join(varying)]
    return varying * (size > 0 or followed)


def untimed(log: Log) -> str:
    """What a change along rows without times may be."""
    if not order_in_doubt(log):
        return (
            "The log has no times. If its events are in the order they happened, a change along "
            "them is drift, which the estimate follows. If not, give their times, or shuffle them."
        )
    return (
        "The log has no time column, so its rows may just be grouped, as by place or source. A "
        "trained value's interval allows for that, and for their being in order of time. For a "
        "narrower one, give the events' times (--time) or, if time does not matter, shuffle "
        "the rows."
    )


def order_in_doubt(log: Log) -> bool:
    """A `Log` of arrays is given in the order that its events happened. A table may not be."""
    return log._coding is not None and not is_timed(log)


def refuse_lost_order(log: Log) -> None:
    """Sorted rows can be shuffled for a learner only if nothing shows that their order mattered."""
    if not (key := lost_order(log)):
        return
    merged = log[merged_blocks(log)]
    weights = row_weights(merged) / (1 if merged.propensities is None else merged.propensities)
    if drift_size(merged, weights.clip(max=1e50)):
        raise InputError(
            f"the rows are sorted by {key} and have no times, and what is left of their order "
            "shows that the rewards changed along it. What a learner earns depends on that order. "
            "Give the events' times (time, --time) or, if time does not matter, shuffle the rows."
        )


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
