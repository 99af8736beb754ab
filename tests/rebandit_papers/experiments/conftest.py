import sys

import pytest

from rebandit_papers.experiments.entry import open_environment

OWN = """
import numpy as np

import rebandit as rb

SEEN = []
STREAM = np.random.default_rng(0)


def gaps(steps, rng, noise=1.0):
    means = np.tile([0.1, 0.4, 0.3], (steps, 1))
    return rng.random((steps, 2)), means + noise * rng.standard_normal(means.shape), means


def hidden(steps, rng):
    return gaps(steps, rng)[:2]


def new_models(steps, rng):
    contexts = rng.standard_normal((steps, 2))
    means = contexts @ rng.standard_normal((2, 3))
    return contexts, means + rng.standard_normal(means.shape), means


def drifting(steps, rng):
    rates = np.linspace([0.9, 0.01], [0.01, 0.9], steps)
    return np.ones((steps, 1)), (rng.random(rates.shape) < rates) * rng.lognormal(0, 2, rates.shape)


def globally(steps, rng):
    return np.ones((steps, 1)), np.random.random((steps, 2))


def unseeded(steps, rng):
    return gaps(steps, STREAM)


def seeded(steps, rng):
    return np.ones((steps, 1)), np.random.default_rng(0).random((steps, 2)) < 0.5


def switching(steps, rng):
    return np.ones((steps, 1)), np.eye(2)[np.arange(steps) * 2 // steps]


def logits(steps, rng):
    return np.ones((steps, 1)), rng.random((steps, 2)) < 0.3, np.full((steps, 2), -0.85)


def misusing(steps, rng):
    rb.LinUCB(alpha=-1)


def leaving(steps, rng):
    raise SystemExit("no data")


def short(steps, rng):
    return gaps(steps - 1, rng)


def one_arm(steps, rng):
    return np.ones((steps, 1)), np.ones((steps, 1))


def holed(steps, rng):
    return np.ones((steps, 1)), np.full((steps, 2), np.nan)


def forgetful(steps, rng):
    gaps(steps, rng)


def broken(steps, rng):
    return 1 / 0  # a fault


class Arm:
    def __init__(self, arm=0, sizes=(1,)):
        self.arm, self.first = arm, sizes[0]
        SEEN.append([arm])

    def select(self, context, pool):
        SEEN[-1].append(context[0])
        return self.arm

    def update(self, context, arm, reward):
        pass


class Wild(Arm):
    def select(self, context, pool):
        return np.random.choice(pool)


class Faulty(Arm):
    def update(self, context, arm, reward):
        return {}[arm]  # a fault


def constant(policy, log, seed, value=0.5, half=0.2):
    return value, value - half, value + half
"""


@pytest.fixture(autouse=True)
def own_module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    open_environment.cache_clear()
    (tmp_path / "mine.py").write_text(OWN)
    return OWN
