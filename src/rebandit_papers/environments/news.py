"""Nicol et al.'s model of news recommendation: some items please everyone, the rest a niche."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit.checks import Floats
from rebandit_papers.environments.sample import Sample

N_FEATURES = 15
N_UNIVERSAL = 4
N_SPECIFIC = 6
# The variant on which the library is studied and timed. Logs that it reads have a constant too.
WITH_CONSTANT: dict[str, Any] = {
    "relevant_features": 2,
    "noise_sd": 1 / 2,
    "weight_sd": 1 / 5,
    "intercept": True,
}


@dataclass(frozen=True, eq=False)
class NewsModel:
    """Arm i is clicked with probability qᵢ + wᵢ·c, clipped to [0, 1], for a user c ~ N(0, I).

    The policy sees c + N(0, `noise_sd`²), followed by a constant 1 if `intercept`.
    """

    base_rates: Floats
    weights: Floats
    noise_sd: float
    intercept: bool

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        # In place, since making the arrays would take as long as drawing their numbers.
        users, noise = rng.standard_normal((2, n_events, N_FEATURES))
        noise *= self.noise_sd
        contexts = np.empty((n_events, N_FEATURES + self.intercept))
        np.add(users, noise, out=contexts[:, :N_FEATURES])
        contexts[:, N_FEATURES:] = 1
        means = users @ self.weights.T
        np.add(means, self.base_rates, out=means).clip(0, 1, out=means)
        clicks = rng.random(means.shape)
        return Sample(contexts, np.less(clicks, means, out=clicks), means)


def draw_news_model(
    rng: np.random.Generator,
    relevant_features: int = 1,
    noise_sd: float = (1 / 2) ** 0.5,
    weight_sd: float = (1 / 5) ** 0.5,
    intercept: bool = False,
    shuffled: bool = False,
) -> NewsModel:
    """A model in which each niche arm depends on `relevant_features` (the paper's m) features.

    The defaults are the stated reading. Unless `shuffled`, the universal arms come first, and so
    win a fresh learner's ties.
    """
    base_rates = np.concatenate(
        [rng.uniform(0.4, 0.5, N_UNIVERSAL), rng.uniform(0.1, 0.2, N_SPECIFIC)]
    )
    weights = np.zeros((N_UNIVERSAL + N_SPECIFIC, N_FEATURES))
    for niche in weights[N_UNIVERSAL:]:
        relevant = rng.permutation(N_FEATURES)[:relevant_features]
        niche[relevant] = weight_sd * rng.standard_normal(relevant_features)
    order = rng.permutation(len(weights)) if shuffled else slice(None)
    return NewsModel(base_rates[order], weights[order], noise_sd, intercept)
