"""Worlds in which the arms compete: each context has one right arm, which pays more often.

A reward then tells of every arm, as in classification. How often a right and a wrong arm pay is
learnt from the log, under any logging policy.
"""

import numpy as np
from scipy.special import chdtrc

from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log
from rebandit.reward_models.features import Features
from rebandit.reward_models.softmax_sampler import Chain, Contest, Evidence

_WARM_UP, _WARM_UP_PAID = (30, 80), 4000  # iterations; few rewards make the chain slow to mix
_MOST_VALUES = 2**22  # events × (arms + features)
_RULED_OUT, _FEWEST_PAID = 1e-6, 10
_MOST_ARMS, _MOST_LIKE_ARMS = 1000, 50  # a contest knows nothing of the arms' features
_PLENTY = 25  # higher rewards for each weight, with which a regression has no need of other arms'


def worth_fitting(log: Log, features: Features, weights: Floats) -> bool:
    """A cheap screen: where arms compete, random play earns the same whatever the context."""
    paid = log.rewards > log.rewards.min()
    scarce = paid[_fitted_events(log, features)].sum() < _FEWEST_PAID
    crowded = log.n_arms > (_MOST_ARMS if log.arm_features is None else _MOST_LIKE_ARMS)
    if scarce or crowded or paid.sum() > _PLENTY * log.n_arms * features.size:
        return False
    events = features.sampled
    rows, own = features[events][:, 1:], weights[events] / weights[events].max()
    rows = rows - np.average(rows, axis=0, weights=own)
    pulls = rows * (own * (paid[events] - np.average(paid[events], weights=own)))[:, None]
    solution, _, rank, _ = np.linalg.lstsq(pulls.T @ pulls, pulls.sum(axis=0), rcond=1e-9)
    return bool(chdtrc(rank, pulls.sum(axis=0) @ solution) > _RULED_OUT)


def _fitted_events(log: Log, features: Features) -> Offsets:
    return np.arange(0, len(log), -(-len(log) * (log.n_arms + features.size) // _MOST_VALUES))


class SingleWinner:
    """A score is the arm's chance of the higher of two rewards.

    It is fitted to the `events`, and its worlds are those that `sample` has added.
    """

    def __init__(
        self, log: Log, features: Features, weights: Floats, rng: np.random.Generator
    ) -> None:
        self.features, self._low, self._high = features, log.rewards.min(), log.rewards.max()
        paid = log.rewards > self._low
        self.events = events = _fitted_events(log, features)
        rate = float(np.average(paid, weights=weights))
        evidence = Evidence(features[events], log.actions[events], paid[events], rate, log.n_arms)
        self._chain = Chain(evidence, rng)
        self._chain.warm_up(int(np.clip(_WARM_UP_PAID / evidence.paid.sum(), *_WARM_UP)))
        self._draws: list[Contest] = []
        self._inverses = np.zeros(len(events))

    def sample(self) -> None:
        self._chain.advance()
        self._draws.append(self._chain.contest)
        self._inverses += 1 / self._chain.likelihoods

    @property
    def held_out(self) -> Floats:
        """The chance of each event's reward given the others: the draws' harmonic mean."""
        return len(self._draws) / self._inverses

    def draw(self, rng: np.random.Generator) -> Floats:
        """The weights, with the two chances in two more columns."""
        weights, *chances = self._draws[rng.integers(len(self._draws))]
        return np.column_stack([weights, np.tile(chances, (len(weights), 1))])

    def scores(self, world: Floats, events: Offsets) -> Floats:
        odds, (low, high) = world[:, :-2] @ self.features[events].T, world[0, -2:]
        odds -= odds.max(axis=0)
        np.exp(odds, out=odds)
        odds *= (high - low) / odds.sum(axis=0)
        return (odds + low).T

    def expected(self, scores: Floats) -> Floats:
        return self._low + (self._high - self._low) * scores

    def rewards(self, scores: Floats, rng: np.random.Generator) -> Floats:
        highs = np.ascontiguousarray(rng.random((len(scores), 1)) < scores)
        return np.where(highs, self._high, self._low)
