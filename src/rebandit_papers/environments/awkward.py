"""Models that mislead an evaluator: pure noise, faint signals, odd units and users who return."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from rebandit.checks import Floats, Offsets
from rebandit_papers.environments.sample import Environment, Sample, clicks, draw_clicks
from rebandit_papers.environments.stationary import Revenue, draw_revenue


@dataclass(frozen=True, eq=False)
class Logistic:
    """Log-odds that are linear in normal features, which the policy sees in its own `units`."""

    levels: Floats
    slopes: Floats
    units: Floats  # a row of centres and one of scales

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = rng.standard_normal((n_events, len(self.slopes)))
        means = expit(self.levels + users @ self.slopes)
        return clicks(self.units[0] + users * self.units[1], means, rng)


def draw_logistic(
    rng: np.random.Generator,
    n_arms: int,
    n_features: int,
    ctr: float,
    spreads: tuple[float, float, float] = (0, 0, 0),
    decades: float = 0,
) -> Logistic:
    """`spreads` are what the arm, the user and the two together add to the log-odds, as deviations.

    With none, every click is the same coin. The features' scales span so many `decades`.
    """
    of_arms, shared, own = spreads
    slopes = rng.normal(0, shared, (n_features, 1)) + rng.normal(0, own, (n_features, n_arms))
    scales = np.logspace(-decades / 2, decades / 2, n_features)
    units = np.array([3 * scales * (decades > 0), scales])
    return Logistic(rng.normal(logit(ctr), of_arms, n_arms), slopes / np.sqrt(n_features), units)


def draw_equal_revenue(rng: np.random.Generator, n_arms: int) -> Revenue:
    """Visitors differ in what they spend, but arms do not."""
    one = draw_revenue(rng, 1)
    return Revenue(np.tile(one.weights, n_arms), np.tile(one.prices, n_arms))


@dataclass(frozen=True, eq=False)
class Categories:
    """Equally common segments, one-hot coded, each with a row of click `rates`."""

    rates: Floats

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        segments = rng.integers(len(self.rates), size=n_events)
        return clicks(np.eye(len(self.rates))[segments], self.rates[segments], rng)


def favourites(
    _: np.random.Generator, n_arms: int, low: float, high: float, popular: float
) -> Categories:
    """A segment for each arm, which favours it; but the first arm is equally `popular` with all."""
    rates = np.where(np.eye(n_arms), high, low)
    rates[:, 0] = popular
    return Categories(rates)


def users_of(n_events: int, visits: int) -> Offsets:
    """Whose event each is, if all users come back in turn, so many times."""
    return np.arange(n_events) % -(-n_events // visits)


@dataclass(frozen=True, eq=False)
class Returning:
    """A user keeps their context, and a click rate of their own around the `base` model's."""

    base: Environment
    visits: int

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = users_of(n_events, self.visits)
        contexts, _, means = self.base.sample(int(users.max()) + 1, rng)
        # A third are keen, on every arm, and the rest make up for them.
        shifts = np.where(rng.random((len(means), 1)) < 1 / 3, 1.0, -0.5)
        rates = (means + shifts * np.minimum(1 - means, 2 * means))[users]
        drawn = draw_clicks(rates, rng)
        return Sample(contexts[users], drawn, means[users])


def returning(rng: np.random.Generator, draw: Any, visits: int) -> Returning:
    return Returning(draw(rng), visits)
