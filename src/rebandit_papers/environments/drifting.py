"""Models that change. A sample of any length spans the whole of the change."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from rebandit.checks import Floats, Offsets
from rebandit_papers.environments.news import NewsModel, draw_news_model
from rebandit_papers.environments.sample import Sample, draw_clicks, normal_users


@dataclass(frozen=True, eq=False)
class ChangingNews:
    """The news model, with its items dealt anew among the arms at evenly spaced changes."""

    news: NewsModel
    deals: Offsets

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        items = self.deals[np.arange(n_events) * len(self.deals) // n_events]
        contexts, *by_item = self.news.sample(n_events, rng)
        return Sample(contexts, *(np.take_along_axis(each, items, axis=1) for each in by_item))

    def at_end(self) -> "ChangingNews":
        return ChangingNews(self.news, self.deals[-1:])


@dataclass(frozen=True, eq=False)
class Seasons:
    """Logistic clicks, whose weights swing once around `weights` along an ellipse of two `axes`."""

    weights: Floats
    axes: Floats

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = normal_users(n_events, len(self.weights), rng)
        angles = np.linspace(0, 2 * np.pi, n_events)[:, None]
        one, other = users @ self.axes
        means = expit(users @ self.weights + np.cos(angles) * one + np.sin(angles) * other)
        return Sample(users, draw_clicks(means, rng), means)

    def at_end(self) -> "Seasons":
        return Seasons(self.weights + self.axes[0], 0 * self.axes)


@dataclass(frozen=True, eq=False)
class Wandering:
    """Logistic clicks, whose weights take the values of a `path` in turn."""

    path: Floats

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        users = normal_users(n_events, self.path.shape[1], rng)
        weights = self.path[np.arange(n_events) * len(self.path) // n_events]
        means = expit(np.einsum("tf,tfa->ta", users, weights))
        return Sample(users, draw_clicks(means, rng), means)

    def at_end(self) -> "Wandering":
        return Wandering(self.path[-1:])


def draw_changing_news(rng: np.random.Generator, changes: int = 3, **model: Any) -> ChangingNews:
    news = draw_news_model(rng, **model)
    deals = [rng.permutation(len(news.weights)) for _ in range(changes + 1)]
    return ChangingNews(news, np.array(deals))


def draw_seasons(rng: np.random.Generator, n_arms: int = 6, n_features: int = 4) -> Seasons:
    """An arm's level swings by about 0.5 in log-odds, and each of its slopes by 0.25."""
    spreads = np.array([0.5, *[0.25] * n_features])[:, None]
    weights, *axes = rng.normal(0, spreads, (3, n_features + 1, n_arms))
    weights[0] -= 1.2
    return Seasons(weights, np.array(axes))


def draw_wandering(rng: np.random.Generator, n_arms: int = 5, n_features: int = 3) -> Wandering:
    """A random walk of 100 steps, which ends about twice as far from its start as arms differ."""
    spreads = np.array([0.5, *[0.3] * n_features])[:, None]
    start = rng.normal(0, spreads, (n_features + 1, n_arms))
    start[0] -= 1.2
    return Wandering(start + rng.normal(0, spreads / 5, (100, *start.shape)).cumsum(axis=0))
