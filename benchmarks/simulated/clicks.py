"""The click log that most timings use."""

import numpy as np

import rebandit as rb
from rebandit._utils import seeds

SPARSE_FEATURES = 136
SET_FEATURES = 20


def click_log(n_events: int, n_features: int, n_arms: int) -> rb.Log:
    """A uniform log with a CTR near 10% that depends on the context. At d=136 it is binary."""
    rng = seeds.generator(0, "click log", n_features, n_arms)
    if n_features == SPARSE_FEATURES:
        share = (SET_FEATURES - 1) / (n_features - 1)
        contexts = (rng.random((n_events, n_features)) < share).astype(np.float64)
    else:
        contexts = rng.standard_normal((n_events, n_features))
    contexts[:, 0] = 1
    weights = rng.standard_normal((n_arms, n_features)) / np.linalg.norm(contexts[0])
    actions = rng.integers(n_arms, size=n_events)
    rates = 0.1 + 0.05 * np.einsum("td,td->t", contexts, weights[actions])
    return rb.Log(contexts, actions, rng.random(n_events) < rates, n_arms)
