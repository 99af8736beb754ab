"""Slow, obvious versions of the policies and evaluators, written from the papers' formulas.

They keep every observation and solve from scratch at every step.
"""

import numpy as np

import rebandit as rb
from rebandit._utils import seeds


def pick(scores, pool, ties, rng):
    best = max(scores)
    tied = [
        arm for arm, s in zip(pool, scores, strict=True) if s >= best - 1e-10 * max(1, abs(best))
    ]
    return tied[int(rng.random() * len(tied))] if ties == "random" and len(tied) > 1 else tied[0]


class RidgeTwin:
    """Chou et al.'s (1), (2) and, for the pseudo-reward policies, (3), (5) and (6)."""

    def __init__(self, policy, n_arms, n_features, rng):
        self.policy, self.n_features, self.rng = policy, n_features, rng
        self.real = [[] for _ in range(n_arms)]
        self.pseudo = [[] for _ in range(n_arms)]

    def fit(self, arm):
        """w and Q̂ from the explicit matrices. Algorithm 1's η is the square of the prose's."""
        fade, last = np.sqrt(getattr(self.policy, "eta", 1.0)), len(self.pseudo[arm]) - 1
        faded = [fade ** (last - i) * row for i, row in enumerate(self.pseudo[arm])]
        rows = np.reshape([*self.real[arm], *faded], (-1, self.n_features + 1))
        design, targets = rows[:, :-1], rows[:, -1]
        gram = self.policy.ridge * np.eye(self.n_features) + design.T @ design
        return np.linalg.solve(gram, design.T @ targets), gram

    def bound(self, arm, x, multiple):
        weights, gram = self.fit(arm)
        return weights @ x + multiple * np.sqrt(x @ np.linalg.solve(gram, x))

    def select(self, x, pool):
        multiples = np.full(len(pool), getattr(self.policy, "alpha", 0.0))
        if isinstance(self.policy, rb.LinTS):
            multiples *= self.rng.standard_normal(len(pool))
        if isinstance(self.policy, rb.EpsilonGreedy) and self.rng.random() < self.policy.epsilon:
            return pool[int(self.rng.random() * len(pool))]
        scores = [self.bound(arm, x, m) for arm, m in zip(pool, multiples, strict=True)]
        return pick(scores, pool, self.policy.ties, self.rng)

    def update(self, x, pool, rewards):
        for arm in pool:
            if arm in rewards:
                self.real[arm].append(np.append(x, rewards[arm]))
            elif hasattr(self.policy, "beta"):
                self.pseudo[arm].append(np.append(x, min(self.bound(arm, x, self.policy.beta), 1)))


class UCBTwin:
    def __init__(self, policy, n_arms, n_features, rng):
        self.policy, self.rng = policy, rng
        self.seen = [[] for _ in range(n_arms)]

    def score(self, arm):
        if not self.seen[arm]:
            return 1e300
        growth = np.log(sum(map(len, self.seen))) if self.policy.bonus == "log" else 1
        return np.mean(self.seen[arm]) + self.policy.alpha * np.sqrt(growth / len(self.seen[arm]))

    def select(self, x, pool):
        return pick([self.score(arm) for arm in pool], pool, self.policy.ties, self.rng)

    def update(self, x, pool, rewards):
        for arm, reward in rewards.items():
            self.seen[arm].append(reward)


class UniformTwin:
    def __init__(self, policy, n_arms, n_features, rng):
        self.rng = rng

    def select(self, x, pool):
        return pool[int(self.rng.random() * len(pool))]

    def update(self, x, pool, rewards):
        pass


class HybridTwin:
    """Li et al. 2010, Algorithm 2, line by line, with λI in place of I."""

    def __init__(self, policy, arm_features, n_features, rng):
        self.policy, self.features, self.rng = policy, arm_features, rng
        shared = n_features * arm_features.shape[1]
        self.A0, self.b0 = policy.ridge * np.eye(shared), np.zeros(shared)
        self.A = [policy.ridge * np.eye(n_features) for _ in arm_features]
        self.B = [np.zeros((n_features, shared)) for _ in arm_features]
        self.b = [np.zeros(n_features) for _ in arm_features]

    def score(self, arm, x):
        z, B = np.outer(x, self.features[arm]).ravel(), self.B[arm]
        inverse0, inverse = np.linalg.inv(self.A0), np.linalg.inv(self.A[arm])
        beta = inverse0 @ self.b0
        theta = inverse @ (self.b[arm] - B @ beta)
        s = z @ inverse0 @ z - 2 * z @ inverse0 @ B.T @ inverse @ x + x @ inverse @ x
        s += x @ inverse @ B @ inverse0 @ B.T @ inverse @ x
        return z @ beta + x @ theta + self.policy.alpha * np.sqrt(s)

    def select(self, x, pool):
        return pick([self.score(arm, x) for arm in pool], pool, self.policy.ties, self.rng)

    def update(self, x, pool, rewards):
        for arm, reward in rewards.items():
            z, A, B, b = (
                np.outer(x, self.features[arm]).ravel(),
                self.A[arm],
                self.B[arm],
                self.b[arm],
            )
            self.A0 += B.T @ np.linalg.solve(A, B)
            self.b0 += B.T @ np.linalg.solve(A, b)
            A += np.outer(x, x)
            B += np.outer(x, z)
            b += reward * x
            self.A0 += np.outer(z, z) - B.T @ np.linalg.solve(A, B)
            self.b0 += reward * z - B.T @ np.linalg.solve(A, b)


class DelayedTwin:
    def __init__(self, policy, n_arms, n_features, rng):
        self.policy, self.inner = policy, twin_of(policy.policy, n_arms, n_features, rng)
        self.waiting, self.step = [], 0

    def select(self, x, pool):
        return self.inner.select(x, pool)

    def update(self, x, pool, rewards):
        self.waiting.append((self.step, x.copy(), pool, rewards))
        self.step += 1
        while self.step % self.policy.batch == 0 and self.waiting:
            if not self.step > self.waiting[0][0] + self.policy.delay:
                break
            self.inner.update(*self.waiting.pop(0)[1:])


def twin_of(policy, n_arms, n_features, rng):
    """The class named after the policy, or else the one for all ridge regressions."""
    twin = globals().get(f"{type(policy).__name__}Twin", RidgeTwin)
    return twin(policy, n_arms, n_features, rng)


def simulate(policy, contexts, rewards, pools, full_information=False, seed=0, twin=None):
    rng = seeds.generator(seed, "policy")
    twin = twin or twin_of(policy, rewards.shape[1], contexts.shape[1], rng)
    actions = []
    for x, payoffs, pool in zip(contexts, rewards, pools, strict=True):
        actions.append(twin.select(x, pool))
        twin.update(
            x, pool, {arm: payoffs[arm] for arm in (pool if full_information else actions[-1:])}
        )
    return actions


def replay(policy, log, pools, seed=0):
    """The supplement's Algorithm 1, after rejection sampling. Returns the accepted events."""
    twin = twin_of(policy, log.n_arms, log.n_features, seeds.generator(seed, "policy"))
    rng, history = seeds.generator(seed, "thinning"), []
    for event, x in enumerate(np.asarray(log.contexts)):
        if survives(log, event, rng) and twin.select(x, pools[event]) == log.actions[event]:
            twin.update(x, pools[event], {log.actions[event]: log.rewards[event]})
            history.append(event)
    return history


def survives(log, event, rng):
    if log.propensities is None or log.propensities[event] == log.propensities.min():
        return True
    return rng.random() < log.propensities.min() / log.propensities[event]


def bred_replicate(policy, log, pools, jitter, seed, index, jitter_constant=False, window=None):
    twin = twin_of(policy, log.n_arms, log.n_features, seeds.generator(seed, "policy", index))
    rng, earned = seeds.generator(seed, "draws", index), []
    contexts = np.asarray(log.contexts)
    noisy = ((contexts.std(axis=0) > 0) | jitter_constant) & (jitter > 0) & policy.uses_context
    changes = [
        t for t in range(1, len(log)) if pools[t] != pools[t - 1] or (window and t % window == 0)
    ]
    for portion in np.split(np.arange(len(log)), changes):
        pool = pools[portion[0]]
        expansion = len(pool) if log.propensities is None else 1 / log.propensities.min()
        for _ in range(round(expansion * len(portion))):
            event = portion[int(rng.random() * len(portion))]
            if not survives(log, event, rng):
                continue
            x = contexts[event].copy()
            x[noisy] += jitter * rng.standard_normal(noisy.sum())
            if twin.select(x, pool) == log.actions[event]:
                twin.update(x, pool, {log.actions[event]: log.rewards[event]})
                earned.append(log.rewards[event])
    return np.mean(earned)
