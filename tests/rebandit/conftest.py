"""Small models with a known truth, for the estimators' tests."""

import numpy as np
import pytest

import rebandit as rb


class Model:
    """Contexts of a constant and two normal features, and a rule for the arms' mean rewards."""

    def __init__(self, means, noise=None):
        self.means, self.noise = means, noise

    def draw(self, size, rng):
        contexts = np.column_stack([np.ones(size), rng.standard_normal((size, 2))])
        means = self.means(contexts)
        if self.noise is None:
            return contexts, means, (rng.random((size, 1)) < means).astype(float)
        return contexts, means, means + self.noise * rng.standard_normal(means.shape)

    def log(self, size, seed, skewed=False):
        """Uniform logging, or one that favours an arm which depends on the context."""
        rng = np.random.default_rng(seed)
        contexts, _, rewards = self.draw(size, rng)
        probabilities = np.ones_like(rewards)
        probabilities[np.arange(size), (contexts[:, 1] > 0).astype(int)] += 5 * skewed
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        shown = np.arange(size), (rng.random((size, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)
        propensities = probabilities[shown] if skewed else None
        return rb.Log(contexts, shown[1], rewards[shown], rewards.shape[1], None, propensities)

    def truth(self, policy, horizon, runs=100, pools=None):
        rng, values = np.random.default_rng(10**6), []
        for seed in range(runs):
            contexts, means, rewards = self.draw(horizon, rng)
            actions = rb.simulate(policy, contexts, rewards, pools=pools, seed=seed).actions
            values.append(means[np.arange(horizon), actions].mean())
        return np.mean(values)


SLOPES = np.array([[-0.5, -1.0, -1.5, -0.8], [1.0, -1.0, 0.0, 0.3], [0.0, 0.5, 1.2, -1.0]])


@pytest.fixture(scope="session")
def models():
    def rings(x):
        inside = np.hypot(x[:, 1], x[:, 2]) < 1.2
        return np.column_stack([0.1 + 0.7 * inside, 0.7 - 0.6 * inside, np.full(len(x), 0.3)])

    def corners(x):
        corner = 2 * (x[:, 1] > 0.4) + (x[:, 2] > -0.3)
        return np.array([[0.8, 0.1, 0.3], [0.1, 0.6, 0.3], [0.2, 0.7, 0.1], [0.6, 0.1, 0.8]])[
            corner
        ]

    return {
        "corners": Model(corners),
        "saddle": Model(lambda x: 1 / (1 + np.exp(np.outer(x[:, 1] * x[:, 2], [-2, 0, 2])))),
        "clicks": Model(lambda x: 1 / (1 + np.exp(-x @ SLOPES))),
        "amounts": Model(lambda x: x @ SLOPES, noise=0.7),
        "labels": Model(lambda x: np.eye(4)[(x @ SLOPES).argmax(axis=1)]),
        "rings": Model(rings),
        "equal": Model(lambda x: np.full((len(x), 4), 0.4)),
    }
