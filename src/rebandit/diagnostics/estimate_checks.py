"""Reasons to distrust an offline estimate, each as a sentence that gives the remedy."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np

from rebandit._utils.formatting import narrowed, printable
from rebandit.checks import Floats, Offsets
from rebandit.errors import LogWarning
from rebandit.logs.log import Log
from rebandit.policies.base import Policy

# Below these, an estimate's standard error is a fifth of the estimate or more.
FEW_EVENTS = 100
FEW_REWARDS = 25
_WASTEFUL_SHARE = 0.1


class TooFew(str):
    """A warning of too few events or rewards. Its type tells a comparison that it is one."""

    __slots__ = ()


def effective_size(weights: Floats | Offsets) -> float:
    """Kish's (Σw)² / Σw²."""
    if not weights.any():
        return 0.0
    scaled = weights / weights.max()
    return float(scaled.sum() ** 2 / np.square(scaled).sum())


def policy_warnings(policy: Policy, log: Log) -> list[str]:
    """The policy's own cautions, and rewards outside the range that a pseudo-reward assumes."""
    cautions = policy.cautions(log)
    if policy.assumes_unit_rewards and not 0 <= log.rewards.min() <= log.rewards.max() <= 1:
        name = type(getattr(policy, "policy", policy)).__name__
        span = f"from {log.rewards.min():g} to {log.rewards.max():g}"
        message = f"{name} assumes rewards in [0, 1], but this log's run {span}."
        return [f"{message} Rescale the rewards.", *cautions]
    return cautions


def floor_warnings(log: Log, floor: float, accepted: float) -> list[str]:
    """A floor that makes rejection sampling discard nearly everything, or that adds bias."""
    if log.propensities is None:
        return []
    below = int(np.count_nonzero(log.propensities < floor))
    if below:
        return [
            f"{below:,} of {len(log):,} events have a propensity under the floor of {floor:g} and "
            "count for less than they should, which biases the estimate. To avoid that, lower or "
            "leave out propensity_floor (--propensity-floor)."
        ]
    # Uniform logging would have a floor of one over the largest pool.
    if floor * np.diff(log.pools.offsets).max() >= _WASTEFUL_SHARE:
        return []
    suggestion = float(np.quantile(log.propensities, 0.01))
    return [
        f"The least propensity is {floor:g}, so rejection sampling kept only {accepted:,.0f} of "
        f"{len(log):,} events. A propensity_floor (--propensity-floor) such as {suggestion:.2g}, "
        "the first percentile, keeps more at the price of some bias."
    ]


def sample_size_warnings(
    size: float, rewarded: float, opening: str = "The estimate rests on {:,.0f} accepted events"
) -> list[str]:
    """Too few events, or too few of them with a reward, to tell policies apart."""
    if size >= FEW_EVENTS and rewarded >= FEW_REWARDS:
        return []
    return [
        TooFew(
            f"{opening.format(size)}, {rewarded:,.0f} of them with a reward: too few to rank "
            "policies. Use a longer log."
        )
    ]


def weight_warnings(
    log: Log, weights: Floats, floor: float | None, subject: str = "The estimate"
) -> list[str]:
    """Warnings about an estimate from events of these `weights`."""
    found = []
    if floor is not None and log.propensities is not None and log.propensities.min() < floor:
        found += floor_warnings(log, floor, len(log))
    size = effective_size(weights)
    rewarded = min(effective_size(weights * (log.rewards != 0)), size)
    opening = subject + " rests on an effective sample of {:,.0f} events"
    return found + sample_size_warnings(size, rewarded, opening)


def merged(named: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    """Each warning once, after the names of the policies that it concerns unless that is all."""
    found = []
    for message in dict.fromkeys(each for _, messages in named for each in messages):
        names = [name for name, messages in named if message in messages]
        found.append(message if len(names) == len(named) else f"{', '.join(names)}: {message}")
    return found


def warn(messages: Iterable[str], log: Log | None = None) -> None:
    """Issue each as a LogWarning at the public function's caller, but for the `log`'s own.

    Those were issued when it was read.
    """
    for message in messages:
        if log is None or message not in log.warnings:
            warnings.warn(printable(narrowed(message)), LogWarning, stacklevel=3)
