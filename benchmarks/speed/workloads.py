"""The simulated problems that every contender is given, and how they are timed."""

import time
from collections.abc import Callable, Mapping

import numpy as np

import rebandit as rb
from rebandit._utils import seeds
from rebandit_papers.environments.linear import draw_linear_model
from rebandit_papers.environments.sample import Sample

SPARSE_FEATURES = 136
SET_FEATURES = 20
ROUNDS = 5

Job = tuple[Callable[[], object], int]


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
    chances = 0.1 + 0.05 * np.einsum("td,td->t", contexts, weights[actions])
    return rb.Log(contexts, actions, rng.random(n_events) < chances, n_arms)


def online_problem(n_steps: int, n_features: int, n_arms: int) -> Sample:
    """Chou et al.'s artificial data."""
    rng = seeds.generator(0, "online", n_features, n_arms)
    return draw_linear_model(n_features, n_arms, "ball", 0.05, rng).sample(n_steps, rng)


def seconds_each(jobs: Mapping[str, Job]) -> dict[str, float]:
    """For each (function, items it handles), the best time an item.

    Jobs take turns, so a slow spell of the machine falls on all of them. The first turn, which may
    compile, is not counted.
    """
    best = dict.fromkeys(jobs, np.inf)
    for turn in range(ROUNDS + 1):
        for name, (function, items) in jobs.items():
            began = time.perf_counter()
            function()
            if turn:
                best[name] = min(best[name], (time.perf_counter() - began) / items)
    return best
