"""A user's class, plain or compiled, in every evaluator."""

import pickle
import random
import threading
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest
from mabwiser.mab import MAB, LearningPolicy

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")

RNG = np.random.default_rng(0)
CONTEXTS = RNG.normal(size=(400, 2))
PAYOFFS = (CONTEXTS @ RNG.normal(size=(2, 3)) + RNG.normal(size=(400, 3)) > 0).astype(float)
ACTIONS = RNG.integers(3, size=400)
LOG = rb.Log(CONTEXTS, ACTIONS, PAYOFFS[np.arange(400), ACTIONS])
POOLS = [[0, 1, 2]] * 100 + [[0, 2]] * 150 + [[1, 2]] * 150


class MabwiserLinUCB:
    def __init__(self, n_arms, n_features, alpha=1.0):
        self.mab = MAB(list(range(n_arms)), LearningPolicy.LinUCB(alpha=alpha, l2_lambda=1))
        self.mab.fit([], [], np.empty((0, n_features)))

    def select(self, context):
        return self.mab.predict([context.tolist()])

    def update(self, context, arm, reward):
        self.mab.partial_fit([arm], [reward], [context.tolist()])


class PlainUCB:
    def __init__(self, n_arms, alpha=1.0):
        self.counts, self.sums, self.alpha = np.zeros(n_arms), np.zeros(n_arms), alpha

    def select(self, context, pool):
        counts = self.counts[pool]
        if counts.min() == 0:
            return pool[counts.argmin()]
        scores = self.sums[pool] / counts + self.alpha / np.sqrt(counts)
        return pool[np.argmax(scores >= scores.max() - 1e-10)]

    def update(self, context, arm, reward):
        self.counts[arm] += 1
        self.sums[arm] += reward


class CompiledUCB(NamedTuple):
    counts: np.ndarray
    sums: np.ndarray
    alpha: float

    def select(self, context, pool):
        best, highest = -1, -np.inf
        for arm in pool:
            if self.counts[arm] == 0:
                return arm
            score = self.sums[arm] / self.counts[arm] + self.alpha / np.sqrt(self.counts[arm])
            if score > highest + 1e-10:
                best, highest = arm, score
        return best

    update = PlainUCB.update


class Scripted:
    def __init__(self, answer):
        self.answer = answer

    def select(self, context):
        return self.answer

    def update(self, context, arm, reward):
        pass


def compiled_ucb(n_arms, alpha=1.0):
    return CompiledUCB(np.zeros(n_arms), np.zeros(n_arms), alpha)


def test_wrapped_mabwiser_gives_our_linucb_replay():
    theirs = rb.replay(partial(MabwiserLinUCB, alpha=0.7), LOG, keep_events=True)
    ours = rb.replay(rb.LinUCB(alpha=0.7), LOG, keep_events=True)
    assert ours.accepted > 100
    assert (theirs.events.tolist(), theirs.value) == (ours.events.tolist(), ours.value)


@pytest.mark.parametrize(
    "own",
    [PlainUCB, PlainUCB(3), lambda: PlainUCB(3), compiled_ucb, compiled_ucb(3)],
    ids=["class", "object", "function", "compiled function", "compiled object"],
)
def test_own_ucb_equals_the_built_in_one_run_after_run(own):
    for _ in range(2):
        assert rb.replay(own, LOG).value == rb.replay(rb.UCB(), LOG).value
    runs = [rb.simulate(policy, CONTEXTS, PAYOFFS, pools=POOLS) for policy in (own, rb.UCB())]
    np.testing.assert_array_equal(runs[0].actions, runs[1].actions)
    np.testing.assert_array_equal(
        rb.bred(own, LOG, 3, 0.0, threads=2).replicates, rb.bred(rb.UCB(), LOG, 3).replicates
    )


def test_evaluate_and_compare_take_own_policies():
    ranking = rb.compare([PlainUCB, compiled_ucb, rb.UCB()], LOG)
    assert {row.name for row in ranking} == {"PlainUCB()", "compiled_ucb()", repr(rb.UCB())}
    assert {row.verdict for row in ranking} == {"cannot tell"}
    low, high = rb.evaluate(compiled_ucb(3), LOG).interval
    assert all(low < row.estimate.value < high for row in ranking)


def test_grid_search_tunes_an_own_policy():
    def values(policy):
        grid = {"alpha": [0.1, 3.0]}
        return rb.grid_search(policy, grid, lambda each: rb.replay(each, LOG).value).values.tolist()

    assert values(lambda alpha: partial(PlainUCB, alpha=alpha)) == values(rb.UCB)
    assert values(partial(PlainUCB, n_arms=3)) == values(rb.UCB)


def test_each_call_gets_its_own_context():
    seen = []

    class Hoarder:
        def select(self, context, pool):
            context[:], pool[:] = 0, 0
            return 1

        def update(self, context, arm, reward):
            seen.append(context)

    rb.replay(Hoarder, LOG)
    np.testing.assert_array_equal(seen, CONTEXTS[ACTIONS == 1])


@pytest.mark.parametrize(
    "select",
    [
        lambda self, context, pool: pool[-1],
        lambda self, context, *, pool: pool[-1],
        lambda self, context, greedy=True, pool=None: pool[-1],
        lambda self, context, arms=None: arms[-1],
        lambda self, *arguments: arguments[1][-1],
        lambda self, context, arm=2: arm,
        lambda self, context: np.int8(2),
    ],
)
def test_select_may_take_the_pool_or_not(select):
    policy = type("Last", (Scripted,), {"select": select})(None)
    assert set(rb.simulate(policy, CONTEXTS, PAYOFFS, pools=POOLS).actions) == {2}


@pytest.mark.parametrize("answer", [None, 3, -1, 1.5, "a", True, [1], np.array([0.2, 0.8])])
def test_bad_arm_is_refused(answer):
    with pytest.raises(rb.InputError, match=r"Scripted.select returned .* pool \[0, 1, 2\]"):
        rb.replay(Scripted(answer), LOG)


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("linucb", "policy must be a policy"),
        (type("Half", (), {"select": Scripted.select}), "Half has no method update"),
        (Scripted, "missing a required argument: 'answer'"),
        (partial(PlainUCB, beta=1), "unexpected keyword argument 'beta'"),
        (
            type("Deaf", (Scripted,), {"update": lambda self, arm: 0})(0),
            "cannot be called as update",
        ),
        (lambda: None, "returns has no method select"),
        (Scripted(threading.Lock()), "cannot be copied"),
        (lambda one=Scripted(0): one, "the same object twice"),  # noqa: B008
        (CompiledUCB({}, {}, 1.0), "CompiledUCB.counts is a dict"),
        (CompiledUCB(0.0, 0.0, 1.0), "numba cannot compile its select"),
    ],
)
def test_what_is_no_policy_is_refused(policy, cause):
    with pytest.raises(rb.InputError, match=cause):
        rb.bred(policy, LOG, 2, 0.0, threads=1)


@pytest.mark.parametrize(
    "make",
    [lambda rng: Dice(rng), lambda seed: Dice(np.random.default_rng(seed))],
    ids=["rng", "seed"],
)
def test_randomness_follows_the_seed_and_not_the_threads(make):
    one, two, other = (
        rb.bred(make, LOG, 3, 0.0, seed=seed, threads=threads).replicates.tolist()
        for seed, threads in [(0, 1), (0, 2), (1, 1)]
    )
    assert one == two != other
    runs = [rb.simulate(make, CONTEXTS, PAYOFFS, seed=seed).actions.tolist() for seed in (0, 1)]
    assert runs[0] != runs[1]


class Dice(Scripted):
    def select(self, context, pool):
        return pool[int(self.answer.random() * len(pool))]


@pytest.mark.parametrize("module", [random, np.random])
def test_global_randomness_gets_a_warning(module):
    with pytest.warns(UserWarning, match="global random generator"):
        rb.replay(lambda: Dice(module), LOG)


def define_constant(arm):
    class Constant(NamedTuple):
        total: np.ndarray

        def select(self, context):
            context[:] = 0
            return arm

        def update(self, context, arm, reward):
            self.total[:] += context

    return Constant(np.zeros(2))


def test_compiled_class_defined_again_gets_new_code_and_its_arm_is_checked():
    first = define_constant(0)
    assert rb.replay(lambda: first, LOG).accepted == (ACTIONS == 0).sum()
    np.testing.assert_allclose(first.total, CONTEXTS[ACTIONS == 0].sum(axis=0))
    assert rb.replay(define_constant(2), LOG).accepted == (ACTIONS == 2).sum()
    with pytest.raises(rb.InputError, match="outside the pool"):
        rb.replay(define_constant(3), LOG)


def test_trained_learner_is_a_warm_start():
    learner = rb.UCB(alpha=0).start(3, 2)
    for arm, reward in enumerate([-9, -9, 9]):
        learner.update([0, 0], arm, reward)
    saved = pickle.dumps(learner)
    assert set(rb.simulate(learner, CONTEXTS[:20], PAYOFFS[:20]).actions) == {2}
    assert pickle.dumps(learner) == saved
