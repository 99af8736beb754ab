"""Replay through other libraries, as fast as their public interfaces allow with exact updates."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from contextualbandits.online import LinUCB
from mabwiser.mab import MAB, LearningPolicy
from vowpalwabbit import Workspace

import rebandit as rb

SQUARE_CB = ["--squarecb", "-q", "ua", "--quiet"]


def replay_mabwiser(log: rb.Log, alpha: float) -> list[int]:
    bandit = MAB(list(range(log.n_arms)), LearningPolicy.LinUCB(alpha=alpha, l2_lambda=1.0))
    bandit.fit(np.empty(0, dtype=int), np.empty(0), np.empty((0, log.n_features)))
    return _replay_in_blocks(log, bandit.predict, lambda x, arm, r: bandit.partial_fit(arm, r, x))


def replay_contextualbandits(log: rb.Log, alpha: float) -> list[int]:
    bandit = LinUCB(
        log.n_arms, alpha=alpha, fit_intercept=False, use_float=False, method="sm", njobs=1
    )
    # Its first, untrained choice is random; an event of zeros teaches nothing and ends that phase.
    bandit.partial_fit(np.zeros((1, log.n_features)), np.array([0]), np.array([0.0]))

    def choose(contexts: np.ndarray) -> np.ndarray:
        # It breaks ties with a little noise. Rounding that away gives them to the lowest arm.
        return bandit.decision_function(contexts).round(9).argmax(axis=1)

    return _replay_in_blocks(log, choose, bandit.partial_fit)


def adf_lines(
    context: np.ndarray, n_arms: int, shown: tuple[int, float, float] | None = None
) -> list[str]:
    """An event for Vowpal Wabbit. `shown` is an arm, its reward and its probability."""
    shared = " ".join(f"{i}:{context[i]:.6g}" for i in np.flatnonzero(context))
    labels = {shown[0]: f"0:{-shown[1]}:{shown[2]} "} if shown else {}
    return [f"shared |user {shared}", *(f"{labels.get(a, '')}|arm {a}" for a in range(n_arms))]


def vowpal_wabbit_job(log: rb.Log, folder: Path) -> Callable[[], float]:
    """`explore_eval` of SquareCB, as it has no LinUCB. Later calls read its own binary cache."""
    with (folder / "log.txt").open("w") as file:
        for x, shown, reward in zip(log.contexts, log.actions, log.rewards, strict=True):
            print(
                *adf_lines(x, log.n_arms, (shown, reward, 1 / log.n_arms)), "", sep="\n", file=file
            )
    options = ["--explore_eval", *SQUARE_CB]
    files = ["--data", str(folder / "log.txt"), "--cache_file", str(folder / "log.cache")]

    def run() -> float:
        workspace = Workspace(arg_list=[*options, *files])
        seen, loss = workspace.get_weighted_examples(), workspace.get_sum_loss()
        workspace.finish()
        if seen != len(log):
            raise RuntimeError(f"Vowpal Wabbit saw {seen:g} of {len(log)} events")
        return -loss / seen

    return run


def _replay_in_blocks(log: rb.Log, choose: Callable, learn: Callable) -> list[int]:
    """Score a block of events ahead; after the first accepted one, learn and score again."""
    contexts, actions, rewards = (
        np.array(log.contexts),
        np.array(log.actions),
        np.array(log.rewards),
    )
    accepted, start = [], 0
    while start < len(log):
        block = slice(start, start + 2 * log.n_arms)
        matches = np.flatnonzero(np.asarray(choose(contexts[block])) == actions[block])
        if len(matches):
            accepted.append(start + int(matches[0]))
            event = slice(accepted[-1], accepted[-1] + 1)
            learn(contexts[event], actions[event], rewards[event])
        start = accepted[-1] + 1 if len(matches) else block.stop
    return accepted
