"""Models whose rewards are amounts, not clicks."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from rebandit.checks import Floats
from rebandit_papers.environments.sample import Sample

_STARS, _TASTES = 5, 3


@dataclass(frozen=True, eq=False)
class Revenue:
    """A logistic probability of a purchase, and a log-normal amount around the arm's mean price."""

    weights: Floats
    prices: Floats

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = np.ones((n_events, len(self.weights)))
        users[:, 1:] = rng.standard_normal(users[:, 1:].shape)
        rates = expit(users @ self.weights)
        amounts = self.prices * rng.lognormal(-0.32, 0.8, (n_events, 1))
        return Sample(users, (rng.random((n_events, 1)) < rates) * amounts, rates * self.prices)


@dataclass(frozen=True, eq=False)
class Ratings:
    """1 to 5 stars, scaled to [0, 1], from hidden tastes that the features show through noise."""

    levels: Floats
    appeals: Floats  # tastes × arms
    signs: Floats  # tastes × features

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        tastes = rng.standard_normal((n_events, _TASTES))
        seen = np.tanh(tastes @ self.signs + rng.standard_normal((n_events, self.signs.shape[1])))
        means = expit(self.levels + tastes @ self.appeals)
        stars = rng.binomial(_STARS - 1, means) / (_STARS - 1)
        return Sample(np.column_stack([seen, np.ones(n_events)]), stars, means)


def draw_revenue(rng: np.random.Generator, n_arms: int = 6, n_features: int = 5) -> Revenue:
    """About one visit in ten ends in a purchase, of a mean price from 1 to 3."""
    slopes = rng.normal(0, 0.8 / np.sqrt(n_features), (n_features, n_arms))
    return Revenue(np.vstack([rng.normal(-2.4, 0.3, n_arms), slopes]), rng.uniform(1, 3, n_arms))


def draw_ratings(rng: np.random.Generator, n_arms: int = 12, n_features: int = 10) -> Ratings:
    """The first taste is a generosity, which lifts every arm."""
    appeals = rng.normal(0, 0.4, (_TASTES, n_arms)) + 0.8 * np.eye(_TASTES)[0, :, None]
    return Ratings(rng.normal(0.3, 0.3, n_arms), appeals, rng.normal(0, 0.7, (_TASTES, n_features)))
