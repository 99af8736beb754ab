"""Whether a log changes with time, so that an agent may be scored only on later events."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rebandit.checks import Floats
from rebandit.diagnostics.drift import untimed
from rebandit.errors import InputError
from rebandit.logs.log import Log, row_weights
from rebandit.logs.order import is_sorted, is_timed
from rebandit.logs.pools import offer_counts, window
from rebandit.reward_models.features import Features, TimeVaryingFeatures
from rebandit.reward_models.score_tests import SIGMAS_OF_CHANGE, evidence, follows_time

_PERIODS = 8
# Pearson's statistic, of 7 degrees of freedom: its mean over the arms, and any one arm's.
_MEAN_STATISTIC, _ONE_STATISTIC = 28, 60
_KNOTS, _MOST_EVENTS, _VALUES_SEEN = 5, 2**19, 2**22


class Change(NamedTuple):
    """The last `share` of the log is scored. The `warning` is for a source that is not steady."""

    share: float
    warning: str | None

    def warnings(self, log: Log) -> list[str]:
        if self is REWARDS and not is_timed(log):
            return [_UNTIMED, untimed(log)]
        return [self.warning] if self.warning else []


_LATER = (
    "The {} change along the log, so trained agents are scored on its last sixth alone, having "
    "learnt from earlier events. They may fare otherwise if the change goes on."
)
_UNTIMED = (
    "The rewards change along the rows, so trained agents are scored on the last sixth alone."
)
REWARDS = Change(1 / 6, _LATER.format("rewards"))
POOLS = Change(1 / 6, _LATER.format("arms on offer"))
# Later events show the arms that earlier rewards favoured, and so give those rewards away.
LOGGER = Change(1 / 4, None)


def find_change(log: Log, residuals: Floats) -> Change | None:
    """`residuals` are those of a model that ignores time, so a new mix of users does not count."""
    features = Features(log, True, cached=False)
    if _follow_time(log, features, _within_arms(log, residuals * row_weights(log))):
        _refuse_sorted(log, features)
        return REWARDS
    if _pools_change(log):
        return POOLS
    if log.propensities is None or np.ptp(log.propensities) < 1e-9:
        return None
    logs = _within_arms(log, np.log(log.propensities))
    return LOGGER if np.ptp(logs) > 1e-9 and _follow_time(log, features, logs) else None


def _within_arms(log: Log, values: Floats) -> Floats:
    means = np.bincount(log.actions, values, log.n_arms) / log._arm_counts.clip(1)
    return values - means[log.actions]


def _refuse_sorted(log: Log, features: Features) -> None:
    """In rows that are sorted by a feature, its effect cannot be told from that of time."""
    if is_timed(log) or features.size == 1:
        return
    events = np.unique(np.linspace(0, len(log) - 1, _VALUES_SEEN // log.n_features).astype(int))
    for name, column in zip(log.feature_names, np.asarray(log.contexts[events]).T, strict=False):
        if is_sorted(column):
            raise InputError(
                f"the rows are sorted by {name!r}, and the rewards change along them. That may be "
                "the effect of that feature or of time, and a trained agent's value differs. Give "
                "the events' times (time, --time) or, if time does not matter, shuffle the rows."
            )


def _pools_change(log: Log) -> bool:
    """Whether arms come and go. Pools that are drawn anew for each event do not count."""
    if len(log.pools.starts) == 2 or len(log) < _PERIODS:
        return False
    ends = np.arange(_PERIODS + 1) * len(log) // _PERIODS
    counts = np.array(
        [offer_counts(window(log.pools, *at), log.n_arms) for at in pairwise(ends.tolist())]
    )
    shares, lengths = counts.sum(axis=0) / len(log), np.diff(ends)[:, None]
    n_slots = max(len(log._slot_names), 1)  # which share their page's pool
    variances = (n_slots * lengths * shares * (1 - shares)).clip(1e-9)
    statistics = ((counts - lengths * shares) ** 2 / variances).sum(axis=0)
    return bool(statistics.mean() > _MEAN_STATISTIC or statistics.max() > _ONE_STATISTIC)


def _follow_time(log: Log, features: Features, residuals: Floats) -> bool:
    if follows_time(log, features, features.size, residuals):
        return True
    # A long log's intervals are narrow, so a change too slight for that sample still matters.
    constant = Features(log, False, cached=False)
    events = np.arange(0, len(log), -(-len(log) // _MOST_EVENTS))
    levels = TimeVaryingFeatures(constant, _KNOTS)
    longer = len(events) > len(features.sampled)
    return longer and evidence(log, constant, levels, residuals, events) > SIGMAS_OF_CHANGE
