"""The logging policies of the study, and its changing pools."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log
from rebandit_papers.environments.sample import Sample, uniform_log

Mask = NDArray[np.bool_]

_EXPLORATION = 0.3
_SKEW = 2.0  # the standard deviation of the skewed logger's scores
_REFITS = 20
_PORTIONS, _OFFERED_SHARE = 8, 2 / 3


def changing_pools(n_events: int, n_arms: int, rng: np.random.Generator) -> Mask:
    """Each eighth of the steps offers a random two thirds of the arms."""
    offered = np.arange(n_arms) < np.ceil(_OFFERED_SHARE * n_arms)
    portions = rng.permuted(np.tile(offered, (_PORTIONS, 1)), axis=1)
    return portions[np.arange(n_events) * _PORTIONS // n_events]


def make_log(
    logger: str, sample: Sample, pools: Mask | None, users: Offsets | None, rng: np.random.Generator
) -> Log:
    """What the logger would have recorded of these steps. `by_user` gives each user one arm."""
    if logger == "uniform" and pools is None:
        return uniform_log(sample, rng)._replace(clusters=users)
    if logger == "by_user" and users is not None:
        n_events, n_arms = sample.rewards.shape
        actions = rng.integers(n_arms, size=(n_events,))[users]
        rewards = sample.rewards[np.arange(n_events), actions]
        return Log(sample.contexts, actions, rewards, n_arms, clusters=users)
    offered = np.ones(sample.means.shape, dtype=bool) if pools is None else pools
    actions, probabilities = LOGGERS[logger](sample, offered, rng)
    shown = np.arange(len(actions)), actions
    propensities = None if logger == "uniform" else probabilities[shown]
    rewards = sample.rewards[shown]
    return Log(
        sample.contexts, actions, rewards, offered.shape[1], pools, propensities, clusters=users
    )


def thin(log: Log, kept: Floats, size: int, rng: np.random.Generator) -> Log:
    """The first `size` events to be kept with these probabilities, and their weights."""
    events = np.flatnonzero(rng.random(len(log)) < kept)[:size]
    return log[events]._replace(weights=1 / kept[events])


def _uniform(sample: Sample, offered: Mask, rng: np.random.Generator) -> tuple[Offsets, Floats]:
    return _explore(np.zeros(offered.shape), offered, rng)


def _skewed(sample: Sample, offered: Mask, rng: np.random.Generator) -> tuple[Offsets, Floats]:
    """A softmax of random scores of the context, which know nothing of the rewards."""
    scores = sample.contexts @ rng.standard_normal((sample.contexts.shape[1], offered.shape[1]))
    return _explore(_SKEW * scores / scores.std(), offered, rng)


def _adaptive(sample: Sample, offered: Mask, rng: np.random.Generator) -> tuple[Offsets, Floats]:
    """The best arm by a ridge regression of its own log so far, refitted now and then."""
    n_arms, size = offered.shape[1], sample.contexts.shape[1]
    grams, moments = np.tile(np.eye(size), (n_arms, 1, 1)), np.zeros((n_arms, size, 1))
    actions, probabilities = np.empty(len(offered), dtype=np.int64), np.empty(offered.shape)
    for steps in np.array_split(np.arange(len(offered)), _REFITS):
        rows = sample.contexts[steps]
        scores = np.where(offered[steps], rows @ np.linalg.solve(grams, moments)[..., 0].T, -np.inf)
        greedy = np.where(scores == scores.max(axis=1, keepdims=True), 0.0, -np.inf)
        actions[steps], probabilities[steps] = _explore(greedy, offered[steps], rng)
        for arm in np.unique(actions[steps]):
            own = actions[steps] == arm
            grams[arm] += rows[own].T @ rows[own]
            moments[arm, :, 0] += sample.rewards[steps[own], arm] @ rows[own]
    return actions, probabilities


def _explore(scores: Floats, offered: Mask, rng: np.random.Generator) -> tuple[Offsets, Floats]:
    """Arms drawn from a mixture of a softmax and a uniform choice, and every arm's probability."""
    probabilities = (1 - _EXPLORATION) * softmax(np.where(offered, scores, -np.inf), axis=1)
    probabilities += _EXPLORATION * offered / offered.sum(axis=1, keepdims=True)
    totals = probabilities.cumsum(axis=1)
    draws = rng.random((len(probabilities), 1)) * totals[:, -1:]
    return (draws >= totals).sum(axis=1), probabilities


LOGGERS: dict[str, Callable[..., tuple[Offsets, Floats]]] = {
    "uniform": _uniform,
    "skewed": _skewed,
    "adaptive": _adaptive,
}
