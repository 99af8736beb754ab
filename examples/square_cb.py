import numpy as np


class SquareCB:
    """Inverse gap weighting (Foster and Rakhlin 2020), over a ridge regression for each arm."""

    def __init__(self, n_arms, n_features, rng, gamma):
        self.weights = np.zeros((n_arms, n_features))
        self.inverses = np.tile(np.eye(n_features), (n_arms, 1, 1))
        self.rng, self.gamma, self.steps = rng, gamma, 0

    def select(self, context, pool):
        scores = self.weights[pool] @ context
        odds = 1 / (len(pool) + self.gamma * self.steps**0.5 * (scores.max() - scores))
        odds[scores.argmax()] += max(0, 1 - odds.sum())
        return self.rng.choice(pool, p=odds)

    def update(self, context, arm, reward):
        gain = self.inverses[arm] @ context
        scale = 1 + context @ gain
        self.weights[arm] += gain * (reward - self.weights[arm] @ context) / scale
        self.inverses[arm] -= np.outer(gain, gain) / scale
        self.steps += 1
