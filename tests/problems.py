"""Small seeded problems, and one of each policy, for the tests of policies and evaluators."""

import numpy as np

import rebandit as rb
from rebandit.specs import registry

POLICIES = [
    rb.LinUCB(alpha=0.7, ridge=2.0),
    rb.LinUCB(alpha=0.3, ties="random"),
    rb.LinGreedy(ridge=0.5),
    rb.LinPRUCB(alpha=0.5, beta=1.2, eta=0.8, ridge=0.7),
    rb.LinPRUCB(alpha=0.2, beta=0.0, eta=1.0, ties="random"),
    rb.LinPRGreedy(beta=0.6, eta=0.0),
    rb.EpsilonGreedy(epsilon=0.3),
    rb.LinTS(alpha=0.4),
    rb.UCB(alpha=0.5),
    rb.UCB(alpha=1.0, bonus="log", ties="random"),
]
# Every other built-in one at its defaults. Those that need more have tests of their own.
_COVERED = {*map(type, POLICIES), rb.SupLinUCB, rb.SupLinPRUCB, rb.HybridLinUCB}
_COVERED |= {rb.Always, rb.Fixed}
POLICIES += [kind() for kind in registry.POLICIES.values() if kind not in _COVERED]


def linear_problem(n_events, n_features, n_arms, seed=0):
    """Contexts with a constant first feature, and rewards in [0, 1] that depend on them."""
    rng = np.random.default_rng(seed)
    contexts = rng.normal(size=(n_events, n_features)) / np.sqrt(n_features)
    contexts[:, 0] = 1
    weights = rng.normal(size=(n_features, n_arms))
    noise = rng.uniform(-0.1, 0.1, (n_events, n_arms))
    return contexts, np.clip(0.5 + 0.3 * contexts @ weights + noise, 0, 1)


def changing_pools(n_events, n_arms, portion, seed=0):
    """A sorted list of arms for each event, drawn anew every `portion` events."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, n_arms + 1, size=n_events // portion + 1)
    drawn = [sorted(rng.permutation(n_arms)[:size].tolist()) for size in sizes]
    return [drawn[event // portion] for event in range(n_events)]


def logged(contexts, rewards, pools=None, seed=0, **options):
    """The log of a uniform choice from each pool."""
    rng = np.random.default_rng(seed)
    n_events, n_arms = rewards.shape
    actions = (
        rng.integers(n_arms, size=n_events) if pools is None else [rng.choice(p) for p in pools]
    )
    return rb.Log(
        contexts, actions, rewards[np.arange(n_events), actions], n_arms, pools, **options
    )
