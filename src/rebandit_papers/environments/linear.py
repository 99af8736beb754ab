"""Chou et al.'s artificial data: the reward of arm a is uₐᵀx plus a little uniform noise."""

import numpy as np

from rebandit import checks
from rebandit.checks import Floats
from rebandit_papers.environments.sample import Sample, Steps

# The paper states a uniform point of the unit ball. The others are a uniform direction with a
# length from U(0, 1) or of 1, and entries from U(0, 1) scaled to length 1.
LAWS = ("ball", "uniform_length", "sphere", "positive")


def draw_linear_model(
    rng: np.random.Generator, d: int = 10, K: int = 10, law: str = "ball", noise: float = 0.05
) -> Steps:
    """One random unit vector an arm; noise U(-`noise`, `noise`) is drawn for each arm and step."""
    weights = _unit_vectors(K, d, rng)

    def sample(n_events: int, rng: np.random.Generator) -> Sample:
        contexts = _contexts(checks.option("law", law, LAWS), n_events, d, rng)
        # einsum, unlike BLAS, adds in one order whatever the number of threads.
        means = np.einsum("td,kd->tk", contexts, weights)
        return Sample(contexts, means + noise * rng.uniform(-1, 1, (n_events, K)), means)

    return sample


def linear_sample(
    n_events: int, n_features: int, n_arms: int, law: str, noise: float, rng: np.random.Generator
) -> Sample:
    return draw_linear_model(rng, n_features, n_arms, law, noise)(n_events, rng)


def _contexts(law: str, count: int, n_features: int, rng: np.random.Generator) -> Floats:
    if law == "positive":
        entries = rng.random((count, n_features))
        return entries / np.linalg.norm(entries, axis=1, keepdims=True)
    exponent = {"ball": 1 / n_features, "uniform_length": 1.0, "sphere": 0.0}[law]
    return _unit_vectors(count, n_features, rng) * rng.random((count, 1)) ** exponent


def _unit_vectors(count: int, n_features: int, rng: np.random.Generator) -> Floats:
    """Rows drawn uniformly from the unit sphere."""
    normal = rng.standard_normal((count, n_features))
    return normal / np.linalg.norm(normal, axis=1, keepdims=True)
