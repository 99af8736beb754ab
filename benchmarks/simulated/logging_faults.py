"""Simulated logs, sound and misleading, for the tests and the benchmark of the log checks."""

import numpy as np
from scipy.special import expit, softmax

import rebandit as rb

N_FEATURES = 6


class Environment:
    """Clicks that are logistic in normal, skewed and binary features."""

    def __init__(self, seed, size, n_arms=4):
        self.rng = rng = np.random.default_rng(seed)
        self.size, self.n_arms = size, n_arms
        self.x = rng.standard_normal((size, N_FEATURES))
        self.x[:, 4], self.x[:, 5] = np.exp(self.x[:, 4] / 2), self.x[:, 5] > 1
        slopes = rng.normal(0, 0.4, (N_FEATURES, n_arms))
        self.means = expit(self.x @ slopes + rng.normal(-1.5, 0.5, n_arms))
        self.scores = self.x @ slopes

    def log(self, probabilities, stated="true", pools=None, **columns):
        """`stated` is "true", None or a number. A column is a function of the arms and clicks."""
        probabilities = np.broadcast_to(probabilities, self.means.shape)
        actions = (self.rng.random((self.size, 1)) > probabilities.cumsum(axis=1)[:, :-1]).sum(
            axis=1
        )
        shown = np.arange(self.size), actions
        clicks = self.rng.random(self.size) < self.means[shown]
        if stated is not None:
            stated = probabilities[shown] if isinstance(stated, str) else np.full(self.size, stated)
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


def _pooled(env):
    mask = env.eligible()
    return env.log(mask / mask.sum(axis=1, keepdims=True), None, mask)


def _barred(env, stated):
    mask = env.eligible()
    return env.log(mask / mask.sum(axis=1, keepdims=True), stated)


def _unnamed(env, name, written):
    probabilities = env.greedy(0.3)
    column = {name: lambda arms, _: written(probabilities[np.arange(env.size), arms])}
    return env.log(probabilities, None, **column)


def _crossed(env):
    return env.favouring(((env.x[:, 0] > 0) ^ (env.x[:, 1] > 0)).astype(int), 0.2)


SOUND = {
    "uniform": lambda env: env.log(env.even(), None),
    "uniform over changing pools": _pooled,
    "uneven shares": lambda env: env.log(env.uneven()),
    "ε-greedy": lambda env: env.log(env.greedy(0.2)),
    "softmax": lambda env: env.log(env.soft()),
    "a logger that changes": lambda env: env.log(env.changing()),
    "features named like leaks": lambda env: env.log(
        env.even(),
        None,
        visit_count=lambda *_: env.rng.poisson(3, env.size),
        churn_probability=lambda *_: env.rng.beta(2, 2, env.size),
        weight=lambda *_: env.rng.integers(50, 100, env.size),
    ),
}
# For each: the log, and words of the warning that it must get.
MISLEADING = {
    "uneven shares, not stated": (lambda env: env.log(env.uneven(), None), "not shown uniformly"),
    "propensities filled in as 1/K": (
        lambda env: env.log(env.uneven(), 1 / env.n_arms),
        "propensity column",
    ),
    "ε-greedy, not stated": (lambda env: env.log(env.greedy(0.3), None), "depends on the context"),
    "softmax, stated as 1/K": (
        lambda env: env.log(env.soft(), 1 / env.n_arms),
        "depends on the context",
    ),
    "a rule on two columns together": (lambda env: env.log(_crossed(env), None), "'x0' is"),
    "a rule, with propensities of 1": (lambda env: env.log(env.greedy(0)), "little or no chance"),
    "an arm barred to some, with propensities": (lambda env: _barred(env, "true"), "'x0' is above"),
    "an arm barred to some, without": (lambda env: _barred(env, None), "'x0' is"),
    "a logger that changes, not stated": (
        lambda env: env.log(env.changing(), None),
        "along the log",
    ),
    "propensities under another name": (
        lambda env: _unnamed(env, "q", lambda p: p),
        "'q' looks like the prop",
    ),
    "inverse propensities as a feature": (
        lambda env: _unnamed(env, "w", lambda p: 1 / p),
        "Invert it",
    ),
    "a column of the item shown": (
        lambda env: env.log(env.even(), None, price=lambda arms, _: 3.0 + arms),
        "read off 'price'",
    ),
    "a noisy column of the item shown": (
        lambda env: env.log(
            env.even(),
            None,
            price=lambda arms, _: arms / env.n_arms + env.rng.normal(0, 0.3, env.size),
        ),
        "'price'",
    ),
    "a loose outcome that the arm affects": (
        lambda env: env.log(
            env.even(),
            None,
            z=lambda arms, clicks: env.rng.normal(0.6 * (arms % 2) + 0.5 * clicks),
        ),
        "Most likely it is a later outcome",
    ),
    "a later outcome of every click": (
        lambda env: env.log(
            env.even(), None, dwell=lambda _, clicks: clicks * env.rng.exponential(30, env.size)
        ),
        "'dwell' predicts the reward",
    ),
    "a later outcome of some clicks": (
        lambda env: env.log(
            env.even(), None, bought=lambda _, clicks: clicks & (env.rng.random(env.size) < 0.3)
        ),
        "'bought' predicts the reward",
    ),
}
