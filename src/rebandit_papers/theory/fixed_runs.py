"""BRED of a fixed policy, on a model small enough that the truth is known exactly.

Users fall into three equally likely segments, and four arms are logged uniformly. The policy is
far from uniform and its CTR far from ½, where the leading term of the spread's error vanishes.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.evaluation.bred_loop import tally_bred
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.logs.log import Log
from rebandit.policies.fixed import Fixed
from rebandit_papers.theory.replicates import summarise_replicates

CLICKS = np.array([[0.30, 0.10, 0.05, 0.15], [0.05, 0.25, 0.10, 0.10], [0.10, 0.05, 0.20, 0.15]])
_RANDOMISED = np.array([[0.6, 0.2, 0.1, 0.1], [0.1, 0.5, 0.2, 0.2], [0.2, 0.1, 0.4, 0.3]])
CHOICES = {"randomised": _RANDOMISED, "deterministic": np.eye(3, 4)}
N_SEGMENTS, N_ARMS = CLICKS.shape


def true_ctr(choices: Floats) -> float:
    return float((choices * CLICKS).sum() / N_SEGMENTS)


def true_spread(choices: Floats, size: int) -> float:
    """The standard deviation of the CTR of an online run of `size` steps."""
    return float(np.sqrt(true_ctr(choices) * (1 - true_ctr(choices)) / size))


def draw_log(choices: Floats, size: int, rng: np.random.Generator) -> Log:
    """A user's context is their segment's row of `choices`, so one function serves any policy."""
    segments, actions = rng.integers(N_SEGMENTS, size=size), rng.integers(N_ARMS, size=size)
    clicks = rng.random(size) < CLICKS[segments, actions]
    return Log(choices[segments], actions, clicks, N_ARMS)


@njit
def _as_given(context: Floats) -> Floats:
    return context


def run_fixed(
    name: str, sizes: Sequence[int], logs: int, replicates: int, level: float, seed: int
) -> pd.DataFrame:
    """The package's own BRED and replay: one row a log."""
    choices, rows = CHOICES[name], []
    policy = Fixed(_as_given)
    for size in sizes:
        truth = {"T": size, "truth": true_ctr(choices), "true_spread": true_spread(choices, size)}
        for index in range(logs):
            key = ("theory", "fixed", size, index)
            log = draw_log(choices, size, seeds.generator(seed, *key))
            run_seed = seeds.derive(seed, *key, 0)
            replayed = tally_replay(policy, log, run_seed)
            replay = replayed.reward_sum / replayed.accepted
            bred = summarise_replicates(*tally_bred(policy, log, replicates, 0.0, run_seed), level)
            rows.append({"policy": f"Fixed, {name}", **truth, "replay": replay, **bred})
    return pd.DataFrame(rows)


def bred_limit(
    choices: Floats, shown: NDArray[np.int64], clicked: NDArray[np.int64]
) -> tuple[Floats, Floats]:
    """The mean and spread of infinitely many replicates, from counts by log, segment and arm.

    A replicate accepts N ~ Binomial(K·T, q) draws, and each is a click with probability g, the
    log's weighted CTR. So its variance is g(1 − g)·E[1/N], and E[1/N] = (1 + (1 − q)/E[N]) / E[N]
    to a relative error of order 1/T², far below the 1/√T that is being measured.
    """
    weight = (choices * shown).sum(axis=(-2, -1))
    mean = (choices * clicked).sum(axis=(-2, -1)) / weight
    accepted, rate = N_ARMS * weight, weight / shown.sum(axis=(-2, -1))
    return mean, np.sqrt(mean * (1 - mean) * (1 + (1 - rate) / accepted) / accepted)


def run_limit(name: str, sizes: Sequence[int], logs: int, seed: int) -> pd.DataFrame:
    """BRED as B → ∞. Only a log's counts matter then, so very many long logs cost little."""
    choices, tables = CHOICES[name], []
    for size in sizes:
        rng = seeds.generator(seed, "theory", "limit", size)
        cells = np.full(CLICKS.size, 1 / CLICKS.size)
        shown = rng.multinomial(size, cells, logs).reshape(logs, *CLICKS.shape)
        mean, spread = bred_limit(choices, shown, rng.binomial(shown, CLICKS))
        truth = {"truth": true_ctr(choices), "true_spread": true_spread(choices, size)}
        tables.append(pd.DataFrame({"T": size, **truth, "bred": mean, "spread": spread}))
    return pd.concat(tables).assign(policy=f"Fixed, {name}")
