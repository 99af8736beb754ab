"""Models that never change: rare clicks, clicks that no straight line predicts, and amounts."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from rebandit.checks import Floats, Offsets
from rebandit_papers.environments.sample import Sample, clicks, draw_clicks, normal_users

_CLUSTERS = 5
_SEGMENT_FEATURES, _SEGMENT_SPLITS = 6, 3
_STARS, _TASTES = 5, 3


@dataclass(frozen=True, eq=False)
class RareClicks:
    """A user is a mixture of clusters, each with its own click rate for each arm.

    The policy sees the memberships and a constant, so the features are collinear.
    """

    rates: Floats

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        memberships = rng.dirichlet(np.full(len(self.rates), 0.4), n_events)
        return clicks(memberships, memberships @ self.rates, rng)


@dataclass(frozen=True, eq=False)
class Segments:
    """Thresholds on some normal features cut users into segments, each with its own click rates."""

    features: Offsets
    thresholds: Floats
    rates: Floats

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = rng.standard_normal((n_events, _SEGMENT_FEATURES))
        segments = (users[:, self.features] > self.thresholds) @ 2 ** np.arange(len(self.features))
        return clicks(users, self.rates[segments], rng)


@dataclass(frozen=True, eq=False)
class Products:
    """An arm's log-odds are a + u·z + (v·z)(w·z) for a normal z. The policy sees exp(z / 2)."""

    intercepts: Floats
    directions: Floats  # u, v and w, each features × arms

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = rng.standard_normal((n_events, self.directions.shape[1]))
        straight, one, other = users @ self.directions
        means = 1 / (1 + np.exp(-self.intercepts - straight - one * other))
        return clicks(np.exp(users / 2), means, rng)


def draw_rare_clicks(rng: np.random.Generator, n_arms: int = 10, ctr: float = 0.04) -> RareClicks:
    """Log-normal rates, by arm and by cluster, scaled so that random play earns `ctr`."""
    rates = np.exp(rng.normal(0, 0.3, n_arms) + rng.normal(0, 0.5, (_CLUSTERS, n_arms)))
    return RareClicks(rates * ctr / rates.mean())


def draw_equal_arms(rng: np.random.Generator, n_arms: int = 10) -> RareClicks:
    """Clusters differ in how much they click, but arms do not, so all policies earn alike."""
    return RareClicks(np.tile(rng.uniform(0.1, 0.4, (_CLUSTERS, 1)), n_arms))


def draw_segments(rng: np.random.Generator, n_arms: int = 8) -> Segments:
    """Eight segments, with an independent Beta(1, 3) rate for each segment and arm."""
    features = rng.permutation(_SEGMENT_FEATURES)[:_SEGMENT_SPLITS]
    thresholds = rng.uniform(-0.7, 0.7, _SEGMENT_SPLITS)
    return Segments(features, thresholds, rng.beta(1, 3, (2**_SEGMENT_SPLITS, n_arms)))


def draw_products(rng: np.random.Generator, n_arms: int = 6, n_features: int = 5) -> Products:
    """Log-odds near -1.5, to which the straight term and the product add about as much."""
    spreads = np.array([0.6, 0.8, 0.8])[:, None, None] / np.sqrt(n_features)
    return Products(rng.normal(-1.5, 0.3, n_arms), rng.normal(0, spreads, (3, n_features, n_arms)))


@dataclass(frozen=True, eq=False)
class Revenue:
    """A logistic probability of a purchase, and a log-normal amount around the arm's mean price."""

    weights: Floats
    prices: Floats

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = normal_users(n_events, len(self.weights), rng)
        rates = expit(users @ self.weights)
        amounts = self.prices * rng.lognormal(-0.32, 0.8, (n_events, 1))
        return Sample(users, draw_clicks(rates, rng) * amounts, rates * self.prices)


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
