"""The same algorithms in NumPy, vectorised over arms and as lean as we can make them.

They use `dot` on flattened arrays, which has half the call overhead of `@` on stacked ones, and no
tie rule. Each returns the arms played or the events accepted. Equal arms differ by BLAS's rounding,
so answers are compared with the scores rounded to `rounding` decimals, and timed without.
"""

import numpy as np

import rebandit as rb
from rebandit_papers.environments.sample import Sample


def replay_linucb(log: rb.Log, alpha: float, rounding: int | None = None) -> list[int]:
    """With Sherman-Morrison updates."""
    n_arms, size = log.n_arms, log.n_features
    inverses, weights = np.tile(np.eye(size), (n_arms, 1, 1)), np.zeros((n_arms, size))
    stacked, accepted = inverses.reshape(-1, size), []
    for event, (x, arm) in enumerate(zip(log.contexts, log.actions.tolist(), strict=True)):
        products = stacked.dot(x).reshape(n_arms, size)
        variances, means = products.dot(x), weights.dot(x)
        scores = means + alpha * np.sqrt(variances)
        if (scores if rounding is None else scores.round(rounding)).argmax() == arm:
            gain = products[arm] / (1 + variances[arm])
            inverses[arm] -= gain[:, None] * products[arm]
            weights[arm] += gain * (log.rewards[event] - means[arm])
            accepted.append(event)
    return accepted


def simulate_linprucb(
    sample: Sample, policy: rb.LinPRUCB, rounding: int | None = None
) -> list[int]:
    """With one batched solve a step: Q̂⁻¹x gives both the uncertainty and, by symmetry, the mean."""
    n_arms, size = sample.rewards.shape[1], sample.contexts.shape[1]
    real, fading = (
        np.tile(policy.ridge * np.eye(size), (n_arms, 1, 1)),
        np.zeros((n_arms, size, size)),
    )
    real_target, fading_target = np.zeros((n_arms, size)), np.zeros((n_arms, size))
    actions = []
    for x, rewards in zip(sample.contexts, sample.rewards, strict=True):
        solved = np.linalg.solve(real + fading, x)
        means, widths = np.vecdot(solved, real_target + fading_target), np.sqrt(solved.dot(x))
        scores = means + policy.alpha * widths
        arm = (scores if rounding is None else scores.round(rounding)).argmax()
        outer, kept = x[:, None] * x, (fading[arm].copy(), fading_target[arm].copy())
        fading *= policy.eta
        fading += outer
        fading_target *= policy.eta
        fading_target += np.minimum(means + policy.beta * widths, 1)[:, None] * x
        fading[arm], fading_target[arm] = kept
        real[arm] += outer
        real_target[arm] += rewards[arm] * x
        actions.append(int(arm))
    return actions


def simulate_hybrid(contexts, rewards, arm_features, rounding=None):
    """Li et al.'s Algorithm 2, with every inverse kept by Sherman-Morrison."""
    (n_arms, n_arm_features), size = arm_features.shape, contexts.shape[1]
    inverses, own = np.tile(np.eye(size), (n_arms, 1, 1)), np.zeros((n_arms, size))
    shared_inverse, shared = np.eye(size * n_arm_features), np.zeros(size * n_arm_features)
    stacked, actions = inverses.reshape(-1, size), []
    for x, payoffs in zip(contexts, rewards, strict=True):
        solved = stacked.dot(x).reshape(n_arms, size)
        inputs = (solved[:, :, None] * arm_features[:, None]).reshape(n_arms, -1)
        gains, variances, means = inputs.dot(shared_inverse), solved.dot(x), own.dot(x)
        totals, predicted = variances + np.vecdot(gains, inputs), means + inputs.dot(shared)
        scores = predicted + np.sqrt(totals)
        arm = (scores if rounding is None else scores.round(rounding)).argmax()
        gain = gains[arm] / (1 + totals[arm])
        shared += gain * (payoffs[arm] - predicted[arm])
        shared_inverse -= gain[:, None] * gains[arm]
        gain = solved[arm] / (1 + variances[arm])
        own[arm] += gain * (payoffs[arm] - means[arm])
        inverses[arm] -= gain[:, None] * solved[arm]
        actions.append(int(arm))
    return actions
