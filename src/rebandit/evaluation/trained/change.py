"""Whether a log's source changes with time, so that only its later events stand for new ones."""

from itertools import pairwise

import numpy as np

from rebandit.checks import Floats
from rebandit.logs.log import Log, row_weights
from rebandit.logs.pools import offer_counts, window
from rebandit.reward_models.features import Features, TimeVaryingFeatures
from rebandit.reward_models.score_tests import SIGMAS_OF_CHANGE, follows_time, would_help

_PERIODS = 8
# Pearson's statistic, of 7 degrees of freedom: its mean over the arms, and any one arm's.
_MEAN_STATISTIC, _ONE_STATISTIC = 28, 60
_KNOTS, _MOST_EVENTS = 5, 2**19


def pools_change(log: Log) -> bool:
    """Whether arms come and go. Pools that are drawn anew for each event do not count."""
    if len(log.pools.starts) == 2 or len(log) < _PERIODS:
        return False
    ends = np.arange(_PERIODS + 1) * len(log) // _PERIODS
    counts = np.array([offer_counts(window(log.pools, *at), log.n_arms) for at in pairwise(ends)])
    shares, lengths = counts.sum(axis=0) / len(log), np.diff(ends)[:, None]
    variances = (lengths * shares * (1 - shares)).clip(1e-9)
    statistics = ((counts - lengths * shares) ** 2 / variances).sum(axis=0)
    return bool(statistics.mean() > _MEAN_STATISTIC or statistics.max() > _ONE_STATISTIC)


def rewards_change(log: Log, residuals: Floats) -> bool:
    """Whether a stationary model's `residuals` follow time. A new mix of contexts does not count."""
    features, weighted = Features(log, True), residuals * row_weights(log)
    if follows_time(log, features, features.size, weighted):
        return True
    # A long log's intervals are narrow, so a change too slight for that sample still matters.
    constant, events = Features(log, False), np.arange(0, len(log), -(-len(log) // _MOST_EVENTS))
    levels = TimeVaryingFeatures(constant, _KNOTS)
    longer = len(events) > len(features.sampled)
    return longer and would_help(log, constant, levels, weighted, SIGMAS_OF_CHANGE, events)
