"""Stated probabilities are true, in whatever process and however the agent got there."""

import copy
import os
import pickle
import random
import signal
import threading
import time
from collections import Counter

import numpy as np
import pytest

import rebandit as rb

pytestmark = [
    pytest.mark.filterwarnings("ignore::rebandit.LogWarning"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]
ROW = [1.0]
LOG = rb.Log(np.ones((40, 1)), np.arange(40) % 4, np.arange(40) % 4 < 3, arm_names=list("abcd"))


class OwnGenerator:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def select(self, context, pool):
        return pool[self.rng.integers(len(pool))]

    def update(self, context, arm, reward):
        pass


class TakesTurns(OwnGenerator):
    turn = 0

    def select(self, context, pool):
        self.turn += 1
        return pool[self.turn % len(pool)]


AGENTS = {
    "floor": (rb.LinUCB(0), 0.2),
    "thompson": (rb.LinTS(), 0.0),
    "ties": (rb.UCB(ties="random"), 0.0),
    "fixed": (rb.Fixed([0.1, 0.2, 0.3, 0.4]), 0.0),
    "own generator": (OwnGenerator, 0.0),
}


def choices(agent):
    return tuple(agent.choose(ROW) for _ in range(40))


def in_child(work):
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(20)
            os.write(writing, pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer)


@pytest.mark.parametrize(("policy", "floor"), AGENTS.values(), ids=AGENTS)
def test_each_load_copy_and_fork_draws_by_itself_and_a_seed_repeats(policy, floor, tmp_path):
    agent, path = rb.train(policy, LOG, floor=floor), tmp_path / "agent.npz"
    agent.save(path)
    own, pickled = policy if policy is OwnGenerator else None, pickle.dumps(agent)
    ways = (
        lambda: choices(rb.load(path, own)),
        lambda: choices(pickle.loads(pickled)),
        lambda: choices(copy.deepcopy(agent)),
        lambda: choices(copy.copy(agent)),
        lambda: in_child(lambda: choices(agent)),
        lambda: in_child(lambda: in_child(lambda: choices(agent))),
    )
    assert len({way() for way in ways * 2} | {choices(agent)}) == 13
    assert choices(rb.load(path, own, seed=5)) == choices(rb.load(path, own, seed=5))
    later = rb.Log(np.ones((90, 1)), np.arange(90) % 4, np.arange(90) / 90, arm_names=list("abcd"))
    assert rb.ips(rb.load(path, own), later).value == rb.ips(rb.load(path, own), later).value


def test_a_seeded_program_that_forks_is_repeatable(monkeypatch):
    def program():
        monkeypatch.setattr("rebandit.service.draws._n_forks", 0)
        agent = rb.train(rb.LinTS(), LOG, seed=3)
        return [in_child(lambda: choices(agent)) for _ in range(2)]

    assert program() == program()


def test_generators_deep_in_a_users_object_are_reseeded_too():
    class Nested(OwnGenerator):
        def __init__(self):
            self.parts = {"arms": [random.Random(1), np.random.RandomState(1)]}

        def select(self, context, pool):
            self.drawn = [each.random() for each in self.parts["arms"]]
            return pool[0]

    agent, drawn = rb.train(Nested, LOG), set()
    for each in (copy.deepcopy(agent), copy.deepcopy(agent)):
        each.choose(ROW)
        drawn.update(each._roster.learner._state.learner.drawn)
    assert len(drawn) == 4


def test_a_fork_waits_for_another_threads_update():
    begun = threading.Event()

    class Slow(OwnGenerator):
        def update(self, context, arm, reward):
            if reward == 7:
                begun.set()
                time.sleep(0.1)

    agent = rb.train(Slow, LOG)
    (thread := threading.Thread(target=agent.learn, args=(ROW, "a", 7))).start()
    begun.wait()
    assert in_child(lambda: agent.choose(ROW)).arm in agent.arms
    thread.join()


@pytest.mark.parametrize("pool", [None, ["d", "B", "b", "c"]], ids=["all", "pool"])
@pytest.mark.parametrize(
    "policy",
    [
        rb.LinUCB(ties="random"),
        rb.Delayed(rb.UCB(ties="random"), 2),
        rb.EpsilonGreedy(0.3, ties="random"),
        rb.Always("a"),
        rb.Uniform(),
    ],
    ids=repr,
)
def test_each_arm_is_chosen_as_often_as_stated(policy, pool):
    agent = rb.train(policy, LOG, floor=0.05)
    agent.remove_arm("c")
    counts = Counter(agent.choose(ROW, pool) for _ in range(1500))
    assert sorted(choice.arm for choice in counts) == list("bd" if pool else "abd")
    assert sum(choice.probability for choice in counts) == pytest.approx(1)
    for choice, count in counts.items():
        assert count / 1500 == pytest.approx(choice.probability, abs=0.045)


def test_the_probability_is_true_of_a_policy_whose_draws_are_not_alike():
    agent = rb.train(TakesTurns, LOG)
    counts = Counter(agent.choose(ROW) for _ in range(300))
    assert counts == {(arm, 0.25): pytest.approx(75, abs=25) for arm in "abcd"}
