"""Checking a reward model by what a learner gains in it.

A model can predict single rewards well, and yet make learning easier or harder than it is. So a
simple learner is trained on the log's arms twice: with the logged rewards, and with rewards from
posterior draws. Both are valued on folds that they did not learn from.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats, Offsets
from rebandit.evaluation.estimate import sampling_errors
from rebandit.logs.log import Log, assign_folds, row_weights
from rebandit.logs.pools import as_mask, gather
from rebandit.reward_models.selection import Model

_FOLDS, _DRAWS = 5, 6
_SHARED_FOLDS = 1.25  # what their common training data adds to the standard error
_PRIOR_SHARE, _OF_NOISE, _OF_GAP = 0.08, 0.45, 0.6  # set on the study's development environments
_BLOCK_VALUES = 2**18


class Check(NamedTuple):
    """How much more the learner earns from real rewards than from drawn ones, and that gap's `sd`.

    In the draws, random play earns `at_random`, and the learner a `gain` over that.
    """

    gap: float
    sd: float
    gain: float
    at_random: float

    def excess(self, earned: float) -> float:
        """The share of its gain that the draws deny a learner which `earned` so much in them.

        The gap is shrunk by its noise, and scaled down for a learner that gains less than this one.
        """
        prior, gain = (_PRIOR_SHARE * self.gain) ** 2, abs(earned - self.at_random)
        return (
            self.gap * prior / (prior + self.sd**2) / max(gain, self.gain)
            if prior and gain
            else 0.0
        )

    def noise(self, earned: float) -> float:
        """What the check cannot rule out for that learner, as a standard deviation.

        Draws that seem too hard count more, since a learner that chooses its own arms makes more
        of a faint signal than this one can.
        """
        gain = abs(earned - self.at_random)
        error = np.sqrt(_OF_NOISE * self.sd**2 + _OF_GAP * max(self.gap, 0) ** 2)
        return float(error * gain / max(gain, self.gain)) if gain else 0.0


def check_model(log: Log, model: Model, inverse_propensities: Floats, seed: int) -> Check:
    """The learner is greedy on a ridge regression for each arm."""
    rng, posterior = seeds.generator(seed, "held-out check"), model.posterior
    draws = [posterior.draw(rng) for _ in range(_DRAWS)]
    folds, counts = assign_folds(log, _FOLDS, rng), row_weights(log) / len(log)
    coefficients = _train(log, model, draws, folds, rng)
    # The leave-one-out predictions are those of the mean draw. Where a few draws stand in for them,
    # their own mean's error would pass for a gap.
    centring = None if model.mean is None else model.mean - np.mean(draws, axis=0)
    direct, matched, residuals = np.zeros((3, 1 + _DRAWS))
    influence, at_random = np.zeros(len(log)), 0.0
    for fold in range(_FOLDS):
        for events in _blocks(np.flatnonzero(folds == fold), log, model):
            arms = _choices(log, events, model.features[events], coefficients[fold], rng)
            # In each draw: the mean rewards of the real choice, of that draw's and of a random one.
            means = np.empty((_DRAWS, len(events), 3))
            shifts = np.zeros((len(events), 3))
            if centring is not None:
                shifts[:, :1] = np.take_along_axis(
                    posterior.scores(centring, events), arms[:, :1], 1
                )
            for number, draw in enumerate(draws):
                own = arms[:, [0, 1 + number, -1]]
                scores = np.take_along_axis(posterior.scores(draw, events), own, 1)
                means[number] = posterior.expected(scores + shifts)
            matches = arms[:, :-1] == log.actions[events, None]
            rewards, loo = log.rewards[events], model.loo_residuals[events]
            unseen = np.where(matches[:, 0], rewards - loo, means[:, :, 0].mean(axis=0))
            expected = np.column_stack([unseen, means[:, :, 1].T])
            weights = matches * (counts[events] * inverse_propensities[events])[:, None]
            direct += counts[events] @ expected
            at_random += counts[events] @ means[:, :, 2].mean(axis=0)
            matched += weights.sum(axis=0)
            residuals += (weights * (rewards[:, None] - expected)).sum(axis=0)
            influence[events] = loo * (weights[:, 0] - weights[:, 1:].mean(axis=1))
    real = direct[0] + residuals[0] / max(matched[0], 1.0)
    drawn = direct[1:] + residuals[1:] / max(matched[1:].mean(), 1.0)
    # A model that has memorised the log leaves no residuals, but its draws still differ.
    sd = max(_SHARED_FOLDS * sampling_errors(influence, log).sampling_sd, drawn.std(ddof=1))
    return Check(*map(float, (real - drawn.mean(), sd, drawn.mean() - at_random, at_random)))


def _choices(
    log: Log, events: Offsets, rows: Floats, coefficients: Floats, rng: np.random.Generator
) -> Offsets:
    """For each event: the greedy arm by each set of weights, and then a random arm."""
    scores = np.tensordot(rows, coefficients, (1, 1))  # event, arm, set
    scores = np.dstack([scores, rng.random(scores.shape[:2])])
    if (offered := as_mask(gather(log.pools, events), log.n_arms)) is not None:
        scores[~offered] = -np.inf
    return scores.argmax(axis=1)


def _train(
    log: Log, model: Model, draws: list[Floats], folds: np.ndarray, rng: np.random.Generator
) -> Floats:
    """By fold left out, arm and feature: the weights from real rewards, and then each draw's."""
    size, counts, posterior = model.features.size, row_weights(log), model.posterior
    rewards = np.empty((len(log), 1 + len(draws)))
    rewards[:, 0] = log.rewards
    for events in _blocks(np.arange(len(log)), log, model):
        for number, draw in enumerate(draws, start=1):
            scores = np.take_along_axis(
                posterior.scores(draw, events), log.actions[events, None], 1
            )
            rewards[events, number] = posterior.rewards(scores, rng)[:, 0]
    rewards -= counts @ rewards / len(log)
    coefficients = np.zeros((_FOLDS, log.n_arms, size, rewards.shape[1]))
    by_arm = np.split(np.argsort(log.actions, kind="stable"), log._arm_counts.cumsum()[:-1])
    for arm, own in enumerate(by_arm):
        sums = np.zeros((_FOLDS, size, size + rewards.shape[1]))
        for fold in range(_FOLDS):
            for events in _blocks(own[folds[own] == fold], log, model):
                rows = model.features[events]
                sums[fold] += (rows.T * counts[events]) @ np.hstack([rows, rewards[events]])
        grams, moments = np.split(sums.sum(axis=0) - sums, [size], axis=2)
        coefficients[:, arm] = np.linalg.solve(grams + np.eye(size), moments)
    return coefficients


def _blocks(events: Offsets, log: Log, model: Model) -> Iterator[Offsets]:
    step = max(1, _BLOCK_VALUES // max(log.n_arms, log.n_features))
    return (events[start : start + step] for start in range(0, len(events), step))
