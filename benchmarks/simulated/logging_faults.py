"""Simulated logs, sound and misleading, for the tests and the benchmark of the log checks."""

import numpy as np
from scipy.special import expit, softmax

import rebandit as rb

N_FEATURES = 6


class World:
    """Clicks that are logistic in normal, skewed and binary features."""

    def __init__(self, seed, size, n_arms=4):
        self.rng = rng = np.random.default_rng(seed)
        self.size, self.n_arms = size, n_arms
        self.x = rng.standard_normal((size, N_FEATURES))
        self.x[:, 4], self.x[:, 5] = np.exp(self.x[:, 4] / 2), self.x[:, 5] > 1
        slopes = rng.normal(0, 0.4, (N_FEATURES, n_arms))
        self.means = expit(self.x @ slopes + rng.normal(-1.5, 0.5, n_arms))
        self.scores = self.x @ slopes

    def log(self, chances, stated="true", pools=None, **columns):
        """`stated` is "true", None or a number. A column is a function of the arms and clicks."""
        chances = np.broadcast_to(chances, self.means.shape)
        actions = (self.rng.random((self.size, 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
        shown = np.arange(self.size), actions
        clicks = self.rng.random(self.size) < self.means[shown]
        if stated is not None:
            stated = chances[shown] if isinstance(stated, str) else np.full(self.size, stated)
        extra = [make(actions, clicks) for make in columns.values()]
        names = [*(f"x{at}" for at in range(N_FEATURES)), *columns]
        contexts = np.column_stack([self.x, *extra])
        return rb.Log(contexts, actions, clicks, self.n_arms, pools, stated, feature_names=names)

    def even(self):
        return np.full(self.n_arms, 1 / self.n_arms)

    def uneven(self):
        return softmax(np.linspace(0, 1.5, self.n_arms))

    def favouring(self, arms, exploration):
        return (1 - exploration) * np.eye(self.n_arms)[arms] + exploration / self.n_arms

    def greedy(self, exploration):
        return self.favouring(self.scores.argmax(axis=1), exploration)

    def soft(self):
        return softmax(2 * self.scores, axis=1)

    def changing(self):
        return self.favouring(np.arange(self.size) * self.n_arms // self.size, 0.3)

    def eligible(self):
        mask = np.ones(self.means.shape, dtype=bool)
        mask[self.x[:, 0] > 0.3, -1] = False
        return mask


def _pooled(world):
    mask = world.eligible()
    return world.log(mask / mask.sum(axis=1, keepdims=True), None, mask)


def _barred(world, stated):
    mask = world.eligible()
    return world.log(mask / mask.sum(axis=1, keepdims=True), stated)


def _unnamed(world, name, written):
    chances = world.greedy(0.3)
    column = {name: lambda arms, _: written(chances[np.arange(world.size), arms])}
    return world.log(chances, None, **column)


def _crossed(world):
    return world.favouring(((world.x[:, 0] > 0) ^ (world.x[:, 1] > 0)).astype(int), 0.2)


SOUND = {
    "uniform": lambda w: w.log(w.even(), None),
    "uniform over changing pools": _pooled,
    "uneven shares": lambda w: w.log(w.uneven()),
    "ε-greedy": lambda w: w.log(w.greedy(0.2)),
    "softmax": lambda w: w.log(w.soft()),
    "a logger that changes": lambda w: w.log(w.changing()),
    "features named like suspects": lambda w: w.log(
        w.even(),
        None,
        visit_count=lambda *_: w.rng.poisson(3, w.size),
        churn_probability=lambda *_: w.rng.beta(2, 2, w.size),
        weight=lambda *_: w.rng.integers(50, 100, w.size),
    ),
}
# For each: the log, and words of the warning that it must get.
MISLEADING = {
    "uneven shares, not stated": (lambda w: w.log(w.uneven(), None), "not shown uniformly"),
    "propensities filled in as 1/K": (
        lambda w: w.log(w.uneven(), 1 / w.n_arms),
        "propensity column",
    ),
    "ε-greedy, not stated": (lambda w: w.log(w.greedy(0.3), None), "depends on the context"),
    "softmax, stated as 1/K": (lambda w: w.log(w.soft(), 1 / w.n_arms), "depends on the context"),
    "a rule on two columns together": (lambda w: w.log(_crossed(w), None), "'x0' is"),
    "a rule, with propensities of 1": (lambda w: w.log(w.greedy(0)), "little or no chance"),
    "an arm barred to some, with propensities": (lambda w: _barred(w, "true"), "'x0' is above"),
    "an arm barred to some, without": (lambda w: _barred(w, None), "'x0' is"),
    "a logger that changes, not stated": (lambda w: w.log(w.changing(), None), "along the log"),
    "propensities under another name": (
        lambda w: _unnamed(w, "q", lambda p: p),
        "'q' looks like the prop",
    ),
    "inverse propensities as a feature": (lambda w: _unnamed(w, "w", lambda p: 1 / p), "Invert it"),
    "a column of the item shown": (
        lambda w: w.log(w.even(), None, price=lambda arms, _: 3.0 + arms),
        "read off 'price'",
    ),
    "a noisy column of the item shown": (
        lambda w: w.log(
            w.even(), None, price=lambda arms, _: arms / w.n_arms + w.rng.normal(0, 0.3, w.size)
        ),
        "'price'",
    ),
    "a count of events": (
        lambda w: w.log(w.even(), None, Impressions=lambda *_: w.rng.integers(1, 99, w.size)),
        "count of events",
    ),
    "a later outcome of every click": (
        lambda w: w.log(
            w.even(), None, dwell=lambda _, clicks: clicks * w.rng.exponential(30, w.size)
        ),
        "'dwell' tells the reward",
    ),
    "a later outcome of some clicks": (
        lambda w: w.log(
            w.even(), None, bought=lambda _, clicks: clicks & (w.rng.random(w.size) < 0.3)
        ),
        "'bought' tells the reward",
    ),
}
