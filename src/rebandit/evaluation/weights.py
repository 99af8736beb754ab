"""Importance weights, and the logs and policies that can have none."""

import numpy as np

from rebandit.checks import LARGEST_VALUE, Floats
from rebandit.errors import InputError
from rebandit.evaluation.events import as_events
from rebandit.logs.log import Log, row_weights

# The square of a weight times a reward must stay finite.
_LEAST_PROPENSITY = 1e-50


def is_uniform(log: Log) -> bool:
    """Whether the log states that every arm on offer was as likely."""
    return log.propensities is None or np.allclose(log.propensities * pool_sizes(log), 1, 0.01)


def pool_sizes(log: Log) -> Floats:
    """The number of arms on offer at each event."""
    return np.repeat(np.diff(log.pools.offsets).astype(np.float64), np.diff(log.pools.starts))


def inverse_propensities(log: Log, propensity_floor: float | None) -> Floats:
    """One over the probability with which the logging policy showed each event's arm."""
    floor = as_events(log, propensity_floor).floor
    if floor < _LEAST_PROPENSITY:
        raise InputError(
            f"the least propensity is {floor:g}, and one under {_LEAST_PROPENSITY:g} makes the "
            "weights overflow. Correct it, or give a propensity_floor (--propensity-floor)."
        )
    if 0 < max(log.rewards.max(), -log.rewards.min()) < 1 / LARGEST_VALUE:
        raise InputError(
            f"every reward is smaller than {1 / LARGEST_VALUE:g}, too small to compute an interval "
            "with. Rescale the rewards."
        )
    return pool_sizes(log) if log.propensities is None else 1 / log.propensities.clip(floor)


def importance_weights(log: Log, propensity_floor: float | None) -> Floats:
    """How much each event counts towards the value of a policy that is sure to pick its arm."""
    return inverse_propensities(log, propensity_floor) * row_weights(log)


def refuse_unmatched(log: Log, weights: Floats) -> None:
    """Refuse a policy whose choices the log never shows."""
    if not weights.any():
        raise InputError(
            f"the policy picks the logged arm at none of the log's {len(log):,} events, so there "
            "is no estimate. Use a longer log, or one that shows the arms that the policy plays."
        )
