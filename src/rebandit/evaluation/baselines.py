"""What any policy has to beat: the log's own rewards, and showing everyone one arm or page."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rebandit.checks import Floats, Indices, Offsets
from rebandit.diagnostics.estimate_checks import effective_size
from rebandit.evaluation.estimate import Estimate, Result, Settings, sampling_errors
from rebandit.evaluation.weights import pool_sizes
from rebandit.kernels.protocol import State
from rebandit.logs.log import Log, mean_reward, offered_arms, row_weights
from rebandit.policies.always import Always
from rebandit.policies.base import Policy, Problem

LOGGED, BEST_ARM = "the log itself", "the best single arm"
_TIE = 1e-6


@dataclass(frozen=True)
class BestArm(Policy):
    """`Always` whichever arm, or page, the events favour."""

    uses_context: ClassVar[bool] = False

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        raise NotImplementedError("best_arm picks the policy that runs")


def logged_value(log: Log, settings: Settings) -> Result:
    """The mean reward of the policy that made the log."""
    value, weights = mean_reward(log), row_weights(log)
    errors = sampling_errors(weights * (log.rewards - value) / len(log), log)
    level, size, curve = settings.level, effective_size(weights), settings.flat_curve(value)
    ends = errors.interval(value, size, level, log)
    estimate = Estimate(
        value, ends, level, "mean", settings.horizon, len(log), size, log.warnings, curve
    )
    return estimate, errors


def best_arm(log: Log, weights: Floats) -> Always:
    """By the events of these importance weights."""
    used = weights > 0
    if not used.any():
        page = list(log.arm_names[: len(log._slot_names)])
        return Always(log.arm_names[0] if log._slots is None else page)
    weights = weights / weights.max()
    if log._slots is not None:
        return Always([log.arm_names[arm] for arm in _best_page(log, log._slots, weights)])
    rewards = log.rewards - np.average(log.rewards, weights=weights)
    sums = np.array(
        [np.bincount(log.actions, each, log.n_arms) for each in _terms(weights, rewards)],
        dtype=np.float64,
    )
    shown = sums[1] > 0
    if np.diff(log.pools.offsets).min() < log.n_arms:
        # Where its arm is not on offer, the policy plays at random.
        terms = _terms(weights / pool_sizes(log), rewards)
        by_portion = np.add.reduceat(terms, log.pools.starts[:-1], axis=1)
        sums += by_portion.sum(axis=1, keepdims=True) - by_portion @ offered_arms(log)
    ranking = _shrunk_means(sums, float(np.average(rewards**2, weights=weights)))
    return Always(log.arm_names[int(np.where(shown, ranking, -np.inf).argmax())])


def _best_page(log: Log, slots: Indices, weights: Floats) -> Offsets:
    """The best assignment of arms to slots.

    An arm's mean in a slot is shrunk to what its mean over all slots suggests (empirical Bayes).
    """
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    shape = log.n_arms, len(log._slot_names)
    totals = np.bincount(slots, weights, shape[1]).clip(1e-300)
    levels = np.bincount(slots, weights * log.rewards, shape[1]) / totals
    rewards, cells = log.rewards - levels[slots], log.actions.astype(np.int64) * shape[1] + slots
    terms = _terms(weights, rewards)
    sums: Floats = np.array([np.bincount(cells, each, np.prod(shape)) for each in terms], float)
    variance = float(np.average(rewards**2, weights=weights))
    overall = _shrunk_means(sums.reshape(3, *shape).sum(axis=2), variance)
    known = np.isfinite(overall)
    # A good arm gains most in a prominent slot. Where the slots are alike, it goes first.
    scales = levels / levels.mean() if levels.any() and log.rewards.min() >= 0 else 1.0
    gains = np.outer(np.where(known, overall, 0), scales + _TIE * np.arange(shape[1], 0, -1))
    sums[0] -= sums[1] * gains.ravel()
    own = _shrunk_means(sums, variance, least=0.0).reshape(shape)
    gains += np.where(np.isfinite(own), own, 0)
    # The log cannot vouch for an arm in a slot that never had it.
    worst = np.minimum(gains.min(axis=0), log.rewards.min() - levels) - _TIE * (gains.max() - gains)
    gains = np.where(sums[1].reshape(shape) > 0, gains, worst - _TIE)
    return linear_sum_assignment((gains * np.bincount(slots, None, shape[1])).T, maximize=True)[1]


def _terms(weights: Floats, rewards: Floats) -> list[Floats]:
    return [weights * rewards, weights, weights**2]


def _shrunk_means(sums: Floats, variance: float, least: float = 0.1) -> Floats:
    """Each arm's mean, shrunk to the common one (empirical Bayes), so that no rare arm wins."""
    earned, total, squares = sums
    seen = (total > 1e-9 * total.max()) & (squares > 0)
    if not (variance and seen.any()):
        return 1.0 * seen
    means, noise = earned[seen] / total[seen], squares[seen] / total[seen] ** 2
    centre = np.average(means, weights=1 / noise)
    between = np.average((means - centre) ** 2 / variance - noise, weights=1 / noise)
    between = max(between, least * noise.min())
    found = np.full(len(total), -np.inf)
    found[seen] = centre + (means - centre) * between / (between + noise)
    return found
