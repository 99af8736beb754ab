"""What every environment gives: steps with the reward of each arm, from which logs are made."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from rebandit.checks import Floats
from rebandit.logs.log import Log


class Sample(NamedTuple):
    """(T, d) contexts, (T, K) rewards, and the (T, K) expected rewards behind them."""

    contexts: Floats
    rewards: Floats
    means: Floats


Steps = Callable[[int, np.random.Generator], Sample]


class Environment(Protocol):
    def sample(self, n_events: int, rng: np.random.Generator) -> Sample: ...


def uniform_log(sample: Sample, rng: np.random.Generator, **names: Any) -> Log:
    """What a logger that shows a uniformly random arm would have recorded of these steps."""
    n_events, n_arms = sample.rewards.shape
    actions = rng.integers(n_arms, size=n_events)
    shown = sample.rewards[np.arange(n_events), actions]
    return Log(sample.contexts, actions, shown, n_arms, **names)


def normal_users(n_events: int, n_columns: int, rng: np.random.Generator) -> Floats:
    """Contexts of a constant and then standard normal features."""
    return np.column_stack([np.ones(n_events), rng.standard_normal((n_events, n_columns - 1))])


def draw_clicks(rates: Floats, rng: np.random.Generator) -> Floats:
    """A run sees one arm a step, so the arms may share a draw."""
    return (rng.random((len(rates), 1)) < rates).astype(np.float64)


def clicks(features: Floats, means: Floats, rng: np.random.Generator) -> Sample:
    """Clicks at these rates, for contexts of the features and then a constant."""
    return Sample(np.column_stack([features, np.ones(len(means))]), draw_clicks(means, rng), means)
