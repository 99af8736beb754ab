"""Replay of a policy that you write yourself."""

from functools import partial
from typing import NamedTuple

import numba
import numpy as np

import rebandit as rb
from benchmarks.harness import TURNS, Run, duration, require_same_decisions, seconds_each
from benchmarks.simulated.clicks import click_log

N_FEATURES, N_ARMS = 6, 20


class PlainLinUCB:
    def __init__(self, n_arms, n_features):
        self.inverses = np.tile(np.eye(n_features), (n_arms, 1, 1))
        self.weights = np.zeros((n_arms, n_features))

    def select(self, context):
        scores = self.weights @ context + np.sqrt(self.inverses @ context @ context)
        return (scores >= scores.max() - 1e-10).argmax()

    def update(self, context, arm, reward):
        pulled = self.inverses[arm] @ context
        gain = pulled / (1 + context @ pulled)
        self.weights[arm] += gain * (reward - self.weights[arm] @ context)
        self.inverses[arm] -= np.outer(gain, pulled)


class CompiledLinUCB(NamedTuple):
    inverses: np.ndarray
    weights: np.ndarray

    def select(self, context, pool):
        best, highest = -1, -np.inf
        for arm in pool:
            mean = variance = 0.0
            for i in range(len(context)):
                mean += self.weights[arm, i] * context[i]
                pulled = 0.0
                for j in range(len(context)):
                    pulled += self.inverses[arm, i, j] * context[j]
                variance += context[i] * pulled
            if mean + np.sqrt(variance) > highest + 1e-10:
                best, highest = arm, mean + np.sqrt(variance)
        return best

    update = PlainLinUCB.update


_select, _update = numba.njit(CompiledLinUCB.select), numba.njit(CompiledLinUCB.update)


@numba.njit
def bare_loop(state, contexts, actions, rewards, pool):
    """The same two methods in a loop of their own, without any of rebandit's guards."""
    for event in range(len(actions)):
        if _select(state, contexts[event], pool) == actions[event]:
            _update(state, contexts[event], actions[event], rewards[event])


def page(run: Run):
    log = click_log(run.size(500_000, 5000), N_FEATURES, N_ARMS)
    short = log[: len(log) // 10]
    yield (
        f"LinUCB is replayed on {len(log):,} simulated events ({len(short):,} for the plain class) "
        f"with d = {N_FEATURES} and K = {N_ARMS}, after a check that each form accepts the same "
        f"events. Times are the best of {TURNS} turns on one thread, without compilation."
    )
    compiled, bare = (CompiledLinUCB(**vars(PlainLinUCB(N_ARMS, N_FEATURES))) for _ in range(2))
    ours, jobs = rb.replay(rb.LinUCB(), short, keep_events=True).events.tolist(), {}
    for name, policy, events in (
        ("`rb.LinUCB`, which stops early and scores four arms at once", rb.LinUCB(), log),
        ("a plain class on NumPy", PlainLinUCB, short),
        ("the compiled form", compiled, log),
    ):
        accepted = rb.replay(policy, short, keep_events=True).events
        require_same_decisions(name, accepted.tolist(), ours)
        jobs[name] = partial(rb.replay, policy, events), len(events)
    loop = partial(bare_loop, bare, log.contexts, log.actions, log.rewards, np.arange(N_ARMS))
    jobs["the compiled form's two methods in a bare numba loop"] = loop, len(log)
    times = seconds_each(jobs)
    yield [
        ("LinUCB written as", "time an event"),
        *((name, duration(times[name])) for name in jobs),
    ]
