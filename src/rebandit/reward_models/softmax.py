"""A softmax model with label noise: each context has one right arm, which pays more often.

A reward then informs about every arm, as in classification. How often a right and a wrong arm pay
is learnt from the log, under any logging policy.
"""

import numpy as np
from scipy.special import chdtrc

from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log, is_weighted
from rebandit.reward_models.features import Features
from rebandit.reward_models.score_tests import evidence
from rebandit.reward_models.softmax_sampler import Chain, Observations, Parameters

_WARM_UP, _WARM_UP_REWARDS = (30, 80), 4000  # iterations; few rewards make mixing slow
_MOST_VALUES = 2**22  # events × (arms + features)
_SIGMAS = (2.0, 3.0)  # of no support, and of full support
_HINT = 1.0  # the least evidence at which the model is fitted at all
_RULED_OUT, _FEWEST_REWARDS = 1e-6, 10
_MOST_ARMS, _MOST_ARMS_WITH_FEATURES = 1000, 50  # this model ignores arm features
_PLENTY = 25  # higher rewards for each weight, with which a regression has no need of other arms'


def support_for_softmax(log: Log, features: Features, weights: Floats) -> float | None:
    """From 0 to 1, as the evidence grows that the context decides which arm is better.

    None if the log gives not even a hint of that.

    Among many arms, a winner that noise hides can seldom be ruled out, and the sampler will find
    one in any log. So each reward must first be seen to follow from other events' rewards.
    """
    two_valued = ((log.rewards == log.rewards.min()) | (log.rewards == log.rewards.max())).all()
    # It has no term for a slot.
    if not two_valued or features.size == 1 or is_weighted(log) or log._slots is not None:
        return None
    if not _worth_fitting(log, features, weights):
        return None
    events, means = features.sampled, np.bincount(log.actions, log.rewards, log.n_arms)
    residuals, rows = log.rewards - (means / log._arm_counts.clip(1))[log.actions], features[events]
    residuals[events] -= rows @ np.linalg.lstsq(rows, residuals[events], rcond=1e-9)[0]
    sigmas = evidence(log, Features(log, False), features, residuals)
    return float(np.interp(sigmas, _SIGMAS, (0, 1))) if sigmas > _HINT else None


def _worth_fitting(log: Log, features: Features, weights: Floats) -> bool:
    """A cheap screen: where arms compete, random play earns the same whatever the context."""
    rewarded = log.rewards > log.rewards.min()
    scarce = rewarded[_fitted_events(log, features)].sum() < _FEWEST_REWARDS
    crowded = log.n_arms > (_MOST_ARMS if log.arm_features is None else _MOST_ARMS_WITH_FEATURES)
    if scarce or crowded or rewarded.sum() > _PLENTY * log.n_arms * features.size:
        return False
    events = features.sampled
    rows, own = features[events][:, 1:], weights[events] / weights[events].max()
    rows = rows - np.average(rows, axis=0, weights=own)
    terms = rows * (own * (rewarded[events] - np.average(rewarded[events], weights=own)))[:, None]
    solution, _, rank, _ = np.linalg.lstsq(terms.T @ terms, terms.sum(axis=0), rcond=1e-9)
    return bool(chdtrc(rank, terms.sum(axis=0) @ solution) > _RULED_OUT)


def _fitted_events(log: Log, features: Features) -> Offsets:
    return np.arange(0, len(log), -(-len(log) * (log.n_arms + features.size) // _MOST_VALUES))


class NoisySoftmax:
    """A score is the arm's probability of the higher of two rewards.

    It is fitted to the `events`, and its posterior draws are those that `sample` has added.
    """

    def __init__(
        self, log: Log, features: Features, weights: Floats, rng: np.random.Generator
    ) -> None:
        self.features, self._low, self._high = features, log.rewards.min(), log.rewards.max()
        rewarded = log.rewards > self._low
        self.events = events = _fitted_events(log, features)
        rate = float(np.average(rewarded, weights=weights))
        rows, arms = features[events], log.actions[events]
        observed = Observations(rows, arms, rewarded[events], rate, log.n_arms)
        self._chain = Chain(observed, rng)
        self._chain.warm_up(int(np.clip(_WARM_UP_REWARDS / observed.rewarded.sum(), *_WARM_UP)))
        self._draws: list[Parameters] = []
        self._inverses = np.zeros(len(events))

    def sample(self) -> None:
        self._chain.advance()
        self._draws.append(self._chain.parameters)
        self._inverses += 1 / self._chain.likelihoods

    @property
    def loo_likelihoods(self) -> Floats:
        """The probability of each event's reward given the others: the draws' harmonic mean."""
        return len(self._draws) / self._inverses

    def draw(self, rng: np.random.Generator) -> Floats:
        """The weights, with the two payout rates in two more columns."""
        weights, *rates = self._draws[rng.integers(len(self._draws))]
        return np.column_stack([weights, np.tile(rates, (len(weights), 1))])

    def scores(self, draw: Floats, events: Offsets) -> Floats:
        odds, (low, high) = draw[:, :-2] @ self.features[events].T, draw[0, -2:]
        odds -= odds.max(axis=0)
        np.exp(odds, out=odds)
        odds *= (high - low) / odds.sum(axis=0)
        return (odds + low).T

    def expected(self, scores: Floats) -> Floats:
        return self._low + (self._high - self._low) * scores

    def rewards(self, scores: Floats, rng: np.random.Generator) -> Floats:
        highs = np.ascontiguousarray(rng.random((len(scores), 1)) < scores)
        return np.where(highs, self._high, self._low)
