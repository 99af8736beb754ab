"""What each arm earns where it is on offer, in time linear in the events and the arms."""

import numpy as np
from scipy import sparse

from rebandit.checks import Floats
from rebandit.diagnostics.log_checks import diagnose
from rebandit.evaluation.estimate import Errors, Settings
from rebandit.evaluation.trained.estimator import with_unseen
from rebandit.evaluation.weights import importance_weights
from rebandit.logs.log import Log, offered_arms, row_weights

_NOTABLE_SUPPORT, _SIGMAS = 0.95, 4


def arm_values(log: Log, settings: Settings) -> Floats:
    """A row for each arm: its importance-weighted mean reward, and its interval's two ends.

    They are NaN for an arm that was never shown. On pages, all the slots are pooled.
    """
    # An interval needs only the rewards' range, and whether they are all 0 or 1.
    binary = np.isin(log.rewards, (0, 1))
    few = log[np.unique([log.rewards.argmin(), log.rewards.argmax(), binary.argmin()])]
    least, most = (0.0, 1.0) if binary.all() else (log.rewards.min(), log.rewards.max())
    weights = importance_weights(log, settings.floor)

    def by_arm(values: Floats) -> Floats:
        return np.bincount(log.actions, values, log.n_arms).astype(np.float64)

    def squares(values: Floats) -> Floats:
        """Summed within each cluster first."""
        if log.clusters is None:
            return by_arm(values**2)
        shape = log.n_arms, int(log.clusters.max()) + 1
        return sparse.csr_array((values, (log.actions, log.clusters)), shape).power(2).sum(axis=1)

    totals = by_arm(weights)
    shares = weights / np.where(totals > 0, totals, 1)[log.actions]
    values = by_arm(shares * log.rewards).clip(least, most)
    with np.errstate(divide="ignore", invalid="ignore"):
        sizes, units = 1 / by_arm(shares**2), 1 / squares(shares)
        dof = (units - 1).clip(1e-9)
        variances = squares(shares * (log.rewards - values[log.actions])) * units / dof
        unsupported = np.where(units < 1.5, 1.0, _unsupported(log, settings, totals, sizes))
    found = np.full((log.n_arms, 3), np.nan)
    for arm in np.flatnonzero(totals):
        value, errors = values[arm], Errors(np.sqrt(variances[[arm]]), max(dof[arm], 1))
        errors = with_unseen(few, value, errors, sizes[arm])
        ends = np.array(errors.interval(value, sizes[arm], settings.level, few))
        found[arm] = value, *(ends + unsupported[arm] * ([least, most] - ends))
    return found


def _unsupported(log: Log, settings: Settings, totals: Floats, sizes: Floats) -> Floats:
    """The share of each arm's offers for which the log cannot speak (Manski's bounds)."""
    found = diagnose(log, settings.trusted)
    if found.unidentified:
        return np.ones(log.n_arms)
    offers = np.add.reduceat(row_weights(log), log.pools.starts[:-1]) @ offered_arms(log)
    support = totals / offers / (1 if found.ratios is None else found.ratios)
    sure = found.positivity_violated | (1 - support > _SIGMAS * np.sqrt(support / sizes))
    return np.where(sure & (support < _NOTABLE_SUPPORT), 1 - support, 0.0)
