"""Which arms have left a log's pools for good, where others are absent only by chance."""

import numpy as np
from scipy.special import betaln

from rebandit.checks import Floats
from rebandit.logs.pools import Pools, pool_of

_FALSE_ALARMS = 1e-3
_RATES = 1 / (1 + np.exp(np.linspace(-8, 22, 61)))


def probability_of_having_left(pools: Pools, n_arms: int) -> Floats:
    """For each arm. It is 1 for all those outside the last pool, unless some arm once came back.

    Whenever an arm drops out, that is for good at some rate, and otherwise for about as long as
    its other absences. The rate is fitted to the log, and is 0 unless the log shows otherwise.
    """
    left = np.ones(n_arms)
    left[pool_of(pools, len(pools.starts) - 2)] = 0
    if not left.any():
        return left
    order = np.argsort(pools.arms, kind="stable")
    arms, portions = pools.arms[order], np.searchsorted(pools.offsets, order, side="right") - 1
    away = np.zeros(n_arms)
    last = np.append(arms[1:] != arms[:-1], True)
    away[arms[last]] = pools.starts[-1] - pools.starts[portions[last] + 1]
    returns = np.flatnonzero(~last[:-1] & (np.diff(portions) > 1))
    if not len(returns) or not (absent := away > 0).any():
        return left
    gaps = pools.starts[portions[returns + 1]] - pools.starts[portions[returns] + 1]
    chance = _chance_of_absence(arms[returns], gaps, away)[absent]

    def log_likelihood(rate: float) -> float:
        return float(len(returns) * np.log1p(-rate) + np.log(rate + (1 - rate) * chance).sum())

    rate = max(_RATES, key=log_likelihood)
    # Fitting the rate has a price, or the longest of many chance absences would pass for a leaving.
    price = np.clip(absent.sum() / _FALSE_ALARMS / len(returns), 1, len(returns))
    if log_likelihood(rate) < log_likelihood(0.0) + np.log(price):
        rate = 0.0
    left[absent] = rate / (rate + (1 - rate) * chance)
    return left


def _chance_of_absence(arms: np.ndarray, gaps: np.ndarray, away: Floats) -> Floats:
    """How likely each arm is to be `away` for so many events, and yet to come back."""
    counts, totals = (np.bincount(arms, each, len(away)) for each in (None, gaps))
    # Geometric gaps of unknown mean, with one more gap that is typical of the arms.
    totals = totals + np.mean(totals[counts > 0] / counts[counts > 0])
    ends, waits = counts + 1, totals - counts
    chance = np.exp(betaln(ends, waits + np.maximum(away - 1, 0)) - betaln(ends, waits))
    # An arm that is offered only at some hours has a few gaps far longer than the rest.
    as_long = np.bincount(arms, 2 * gaps >= away[arms], len(away)) / ends
    return np.maximum(chance, as_long).clip(1e-300)
