"""What any policy has to beat: the log's own rewards, and showing everyone one arm."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.evaluation.estimate import Estimate, Result, Settings, sampling_errors
from rebandit.evaluation.ips import ips_result
from rebandit.evaluation.selection_bias import subtract_selection_bias
from rebandit.evaluation.weights import inverse_propensities, pool_sizes
from rebandit.logs.log import Log, offered_arms
from rebandit.logs.pools import portions_at
from rebandit.policies.always import Always

LOGGED, BEST_ARM = "the log itself", "the best single arm"
_GROUPS, _HELD_OUT, _SPLITS = 40, 8, 200
_LEAST_SCORED = 5
_MOST_VALUES = 2**22


def logged_value(log: Log, settings: Settings) -> Result:
    """The mean reward of the policy that made the log."""
    value = float(log.rewards.mean())
    errors = sampling_errors((log.rewards - value) / len(log), log)
    level, horizon, curve = settings.level, settings.horizon, settings.flat_curve(value)
    ends = errors.interval(value, len(log), level, log)
    return Estimate(value, ends, level, "mean", horizon, len(log), len(log), (), curve), errors


def best_single_arm(log: Log, settings: Settings) -> Result:
    """The arm that looks best, as `chosen`, at the value that such a pick has on unseen events."""
    weights = inverse_propensities(log, settings.floor)
    rng = seeds.generator(settings.seed, "best arm")
    sums = _group_sums(log, weights / weights.max(), rng)
    variance = float(log.rewards.var())
    ranking = _shrunk_means(sums.sum(axis=0), variance)
    best = int(np.where(log._arm_counts > 0, ranking, -np.inf).argmax())
    policy = Always(log.arm_names[best])
    estimate, errors = ips_result(policy, log, settings)
    # Each shuffle of the groups holds every one of them out once.
    earned = total = 0.0
    shuffles = int(np.clip(_MOST_VALUES / sums.size, 1, _SPLITS * _HELD_OUT / _GROUPS))
    for _ in range(shuffles):
        held = sums[rng.permutation(_GROUPS)].reshape(-1, _HELD_OUT, *sums.shape[1:]).sum(axis=1)
        for own in held:
            arm = _shrunk_means(held.sum(axis=0) - own, variance).argmax()
            earned, total = earned + own[0, arm], total + own[1, arm]
    # Among rare arms the picks may have no events held out. Average ones make up the number.
    least = _LEAST_SCORED * shuffles * sums[:, 1, best].sum() / estimate.effective_size
    earned += max(least - total, 0) * np.average(log.rewards, weights=weights)
    bias = estimate.value - earned / max(total, least)
    estimate, errors = subtract_selection_bias(estimate, errors, float(bias), log)
    return replace(estimate, chosen=policy), errors


def _group_sums(log: Log, weights: Floats, rng: np.random.Generator) -> Floats:
    """By random group and arm, the sums of wr, w and w² for the policy that always plays it."""
    units = np.arange(len(log)) if log.clusters is None else log.clusters
    groups = rng.integers(_GROUPS, size=int(units.max()) + 1)[units]
    cells, sums = groups * log.n_arms + log.actions, np.empty((_GROUPS, 3, log.n_arms))
    for place, values in enumerate((weights * log.rewards, weights, weights**2)):
        sums[:, place] = np.bincount(cells, values, sums[:, 0].size).reshape(_GROUPS, -1)
    if np.diff(log.pools.offsets).min() < log.n_arms:
        # Where its arm is not on offer, the policy plays at random.
        offered, spare = offered_arms(log), weights / pool_sizes(log)
        places = groups, portions_at(log.pools, np.arange(len(log)))
        for place, values in enumerate((spare * log.rewards, spare, spare**2)):
            by_portion = sparse.csr_array((values, places), (_GROUPS, offered.shape[0]))
            sums[:, place] += by_portion.sum(axis=1)[:, None] - (by_portion @ offered).toarray()
    return sums


def _shrunk_means(sums: Floats, variance: float) -> Floats:
    """Each arm's mean, shrunk to the common one (empirical Bayes), so that no rare arm wins."""
    earned, total, squares = sums
    seen = (total > 1e-9 * total.max()) & (squares > 0)
    if not (variance and seen.any()):
        return 1.0 * seen
    means, noise = earned[seen] / total[seen], squares[seen] / total[seen] ** 2
    centre = np.average(means, weights=1 / noise)
    between = np.average((means - centre) ** 2 / variance - noise, weights=1 / noise)
    between = max(between, 0.1 * noise.min())
    found = np.full(len(total), -np.inf)
    found[seen] = centre + (means - centre) * between / (between + noise)
    return found
