"""Choosing the model of a log's rewards, from the log alone."""

import numpy as np

from rebandit import seeds
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.evaluation.features import CurvedFeatures, Features
from rebandit.evaluation.regression import Linear, Probit
from rebandit.evaluation.single_winner import SingleWinner, has_single_winner
from rebandit.evaluation.worlds import Worlds
from rebandit.logs.log import Log

_SIGMAS = 2.5


def fit_worlds(log: Log, weights: Floats, contextual: bool, seed: int, label: str | None) -> Worlds:
    """One winner an event if the log looks so; else a regression, curved if that predicts better.

    For a policy that ignores the context, only the arms' mean rewards are modelled.
    """
    low, high = log.rewards.min(), log.rewards.max()
    if low == high:
        raise InputError(
            f"every reward in the log is {low:g}, so it cannot tell what a policy would learn. "
            "Use a longer log, or check the reward column."
        )
    features, rng = Features(log, contextual), seeds.generator(seed, "model")
    if features.size > 1 and has_single_winner(log, features):
        return SingleWinner(log, features, rng, label)
    regression = Probit if ((log.rewards == low) | (log.rewards == high)).all() else Linear
    straight = regression(log, features, weights, label)
    if features.size == 1:
        return straight
    bumps = CurvedFeatures(features, rng)
    if not _misses_curves(log, straight.surprises, bumps, features.size):
        return straight
    bumps.fill_cache()
    curved = regression(log, bumps, weights, label)
    return min(straight, curved, key=lambda model: np.square(model.surprises).sum())


def _misses_curves(log: Log, surprises: Floats, features: CurvedFeatures, first: int) -> bool:
    """A score test, much cheaper than a fit: do an arm's errors agree between nearby contexts?"""
    events = features.sampled
    pulls = features[events][:, first:] * (surprises[events, None] / np.abs(surprises).max())
    agreement = variance = 0.0
    for arm in np.unique(log.actions[events]):
        own = pulls[log.actions[events] == arm]
        lengths = np.square(own).sum(axis=1)
        # Sums over pairs of different events, of the product of their pulls and of its square.
        agreement += np.square(own.sum(axis=0)).sum() - lengths.sum()
        variance += 2 * (np.square(own.T @ own).sum() - np.square(lengths).sum())
    return bool(agreement > _SIGMAS * np.sqrt(max(variance, 0.0)))
