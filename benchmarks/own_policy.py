"""Replay's speed with a user's LinUCB, plain and compiled, and the command's time on a small CSV.

python benchmarks/own_policy.py
"""

import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numba
import numpy as np
from speed.workloads import seconds_each

import rebandit as rb
from rebandit.cli.example import write_example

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


def time_policies() -> None:
    rng, n_events = np.random.default_rng(0), 500_000
    contexts, actions = rng.random((n_events, N_FEATURES)), rng.integers(N_ARMS, size=n_events)
    log = rb.Log(contexts, actions, rng.random(n_events) < contexts[:, 0] * actions / N_ARMS)
    short = log[:50_000]
    compiled = CompiledLinUCB(**vars(PlainLinUCB(N_ARMS, N_FEATURES)))
    expected = rb.replay(rb.LinUCB(), short).value
    jobs = {}
    for name, policy, events in (
        ("plain class", PlainLinUCB, short),
        ("compiled form", compiled, log),
        ("built-in", rb.LinUCB(), log),
    ):
        if rb.replay(policy, short).value != expected:
            sys.exit(f"the {name} decides differently")
        jobs[name] = partial(rb.replay, policy, events), len(events)
    bare = CompiledLinUCB(**vars(PlainLinUCB(N_ARMS, N_FEATURES)))
    arrays = (log.contexts, log.actions, log.rewards, np.arange(N_ARMS))
    jobs["bare numba"] = partial(bare_loop, bare, *arrays), len(log)
    for name, seconds in seconds_each(jobs).items():
        print(f"{name:14}{seconds * 1e9:8,.0f} ns an event")


def time_command() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "clicks.csv"
        write_example(path, n_visits=10_000)
        command = [sys.executable, "-m", "rebandit", "evaluate", path, "--method", "replay"]
        for run in ("first", "second"):
            began, used = time.perf_counter(), _children_seconds()
            subprocess.check_output([*command, "--policy", "linucb", "--policy", "ucb"])
            wall, cpu = time.perf_counter() - began, _children_seconds() - used
            print(f"command on 10,000 rows, {run} run: {wall:.2f} s, {cpu:.2f} s of CPU")


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    time_policies()
    time_command()
