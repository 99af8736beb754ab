"""An agent's pages: their probabilities are true, and its own log can be evaluated."""

import copy
import json
import pickle
from collections import Counter
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.reporting.training import train_and_save

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
ROW, NAMES = [1.0], list("abcd")
# The arms a, b and c tie, and d is worse.
TIED = rb.Log(np.ones((40, 1)), np.arange(40) % 4, np.arange(40) % 4 < 3, arm_names=NAMES)
QUALITY, ATTENTION = dict(zip(NAMES, (0.3, 0.5, 0.8, 0.1), strict=True)), {1: 1.0, 2: 0.5, 3: 0.2}


class Last:
    def select(self, context, pool):
        return pool[-1]

    def update(self, context, arm, reward):
        pass


class CompiledLast(NamedTuple):
    n_arms: int
    select, update = Last.select, Last.update


class Leaning(Last):
    """Its draws are those of weights 1, 2, 3 and 4."""

    def __init__(self, rng):
        self.rng = rng

    def select(self, context, pool):
        arms = [arm for arm in pool.tolist() for _ in range(arm + 1)]
        return arms[int(self.rng.random() * len(arms))]


def by_slot(weights):
    """Each arm's probability in each slot, by going through every order."""
    found = np.zeros((4, 4))
    for order in permutations(range(4)):
        drawn = np.array(weights)[list(order)]
        found[range(4), order] += np.prod(drawn / drawn[::-1].cumsum()[::-1])
    return found


@pytest.mark.parametrize(
    ("policy", "own"),
    [
        (rb.UCB(), np.eye(4)),
        (rb.UCB(ties="random"), by_slot([1, 1, 1, 1e-15])),
        (rb.EpsilonGreedy(0.5), np.eye(4) / 2 + 1 / 8),
        (rb.Fixed([0.1, 0.2, 0.3, 0.4]), by_slot([1, 2, 3, 4])),
        (rb.Fixed([0, 0.25, 0, 0.75]), by_slot([1e-15, 1, 1e-15, 3])),
        (rb.Always(["c", "a"]), by_slot([1, 1e-15, 1e15, 1e-15])),
    ],
    ids=["plain", "ties", "epsilon", "weights", "zeros", "short page"],
)
def test_each_slot_has_its_exact_probability_and_is_filled_so(policy, own):
    agent, truth = rb.train(policy, TIED, floor=0.05, trust="all"), 0.8 * own + 0.05
    pages = [agent.rank(ROW, 3) for _ in range(800)]
    assert all(len({choice.arm for choice in page}) == 3 for page in pages)
    counts = Counter(each for page in pages for each in enumerate(page))
    assert len(counts) == 12
    for (slot, (arm, probability)), count in counts.items():
        assert probability == pytest.approx(truth[slot, NAMES.index(arm)], abs=1e-9)
        assert count / 800 == pytest.approx(probability, abs=0.055)


@pytest.mark.parametrize("policy", [rb.LinTS(), Leaning], ids=["compiled", "interpreted"])
def test_sampled_probabilities_weight_each_slot_without_bias(policy):
    agent, weights, shown = rb.train(policy, TIED, floor=0.1), np.zeros((3, 4)), np.zeros((3, 4))
    for _ in range(800):
        for slot, (arm, probability) in enumerate(agent.rank(ROW, 3)):
            assert probability >= 0.1
            weights[slot, NAMES.index(arm)] += 1 / probability / 800
            shown[slot, NAMES.index(arm)] += 1 / 800
    np.testing.assert_allclose(weights, 1, atol=0.3)
    if policy is Leaning:
        np.testing.assert_allclose(shown, 0.6 * by_slot([1, 2, 3, 4])[:3] + 0.1, atol=0.05)


@pytest.mark.parametrize("policy", [Last, CompiledLast])
def test_a_users_class_fills_a_page_from_the_playable_pool(policy):
    agent = rb.train(policy, TIED)
    agent.remove_arm("c")
    assert agent.rank(ROW, 3) == [("d", 1), ("b", 1), ("a", 1)]
    assert agent.rank(ROW, 2, pool=list("abc")) == [("b", 1), ("a", 1)]
    for k, cause in ((4, "only 3 can be chosen"), (0, "k must be"), (2.0, "k must be")):
        with pytest.raises(rb.InputError, match=cause):
            agent.rank(ROW, k)


def test_a_page_that_fails_leaves_the_whole_pool_on_offer():
    class Blind(Last):
        def select(self, context):
            return 1

    agent = rb.train(Blind, TIED)
    with pytest.raises(rb.InputError, match=r"define select\(context, pool\)"):
        agent.rank(ROW, 2)
    assert agent.choose(ROW) == ("b", 1)


def test_a_page_of_one_is_a_choice():
    one, other = (rb.train(rb.LinTS(), TIED, floor=0.05) for _ in range(2))
    assert [one.rank(ROW, 1) for _ in range(30)] == [[other.choose(ROW)] for _ in range(30)]


def own_log(agent, n_pages):
    rng = np.random.default_rng(1)
    events = [
        (page, position, arm, probability, int(rng.random() < QUALITY[arm] * ATTENTION[position]))
        for page in range(n_pages)
        for position, (arm, probability) in enumerate(agent.rank(ROW, 3), 1)
    ]
    return pd.DataFrame(events, columns=["page", "position", "arm", "propensity", "click"])


@pytest.fixture(scope="module")
def served():
    """An agent that puts the best arm, c, in the last slot; and its log."""
    agent = rb.train(rb.UCB(), TIED, floor=0.05)
    return agent, own_log(agent, 2000)


def test_an_agents_own_log_values_it_and_other_pages(served):
    def value(page):
        return np.mean([QUALITY[arm] * ATTENTION[at] for at, arm in enumerate(page, 1)])

    agent, log = served[0], rb.read_log(served[1])
    at_random = np.mean(list(map(value, permutations(NAMES, 3))))
    for policy, truth in (
        (agent, 0.8 * value("abc") + 0.2 * at_random),
        (rb.Always(list("cba")), value("cba")),
    ):
        low, high = rb.evaluate(policy, log, level=0.99).interval
        assert low < truth < high < low + 0.1


def test_a_good_arm_that_was_shown_low_is_ranked_first(served):
    frame = served[1]
    assert frame.groupby("arm").click.mean().idxmax() != "c"
    fresh = rb.train(rb.UCB(0), rb.Log(np.ones((4, 1)), range(4), [0] * 4, arm_names=NAMES))
    fresh.learn_many([ROW] * len(frame), frame.arm, frame.click, positions=frame.position)
    for agent in (rb.train(rb.UCB(0), rb.read_log(frame)), fresh):
        assert [choice.arm for choice in agent.rank(ROW, 4)] == list("cbad")


@pytest.fixture
def trained(served):
    return rb.train(rb.UCB(0), rb.read_log(served[1][:600]), trust="all")


@pytest.mark.parametrize(
    ("position", "cause"),
    [(None, "missing.*from 1 to 3"), (0, "Count from 1"), (True, "whole"), (-1, "whole")],
)
def test_a_position_is_counted_as_in_the_log(trained, position, cause):
    with pytest.raises(rb.InputError, match=cause):
        trained.learn(ROW, "a", 1, position=position)


def test_a_position_left_out_is_the_rows_own_or_that_of_a_single_choice(served):
    frame = served[1][:600].rename(columns={"position": "Shelf"})
    start = rb.train(rb.UCB(0), rb.read_log(frame, position="Shelf"), trust="all")
    told, by_row, by_frame, single = (copy.copy(start) for _ in range(4))
    told.learn_many([ROW] * 600, frame.arm, frame.click, positions=frame.Shelf)
    by_frame.learn_many(frame, frame.arm, frame.click)
    for row in frame.to_dict("records"):
        by_row.learn(row, row["arm"], row["click"])
    sums = [each._roster.learner._state.sums.tolist() for each in (told, by_row, by_frame)]
    assert sums[0] == sums[1] == sums[2]
    single.choose(ROW)
    single.learn(ROW, "a", 1)
    start.learn(ROW, "a", 1, position=1)
    assert single._contents().slot_effects == start._contents().slot_effects
    single.rank(ROW, 2)
    with pytest.raises(rb.InputError, match="position is missing"):
        single.learn(ROW, "a", 1)


def test_every_copy_teaches_the_corrected_reward_and_records_the_raw_one(trained, tmp_path):
    trained.save(tmp_path / "agent.npz")
    twins = rb.load(tmp_path / "agent.npz"), pickle.loads(pickle.dumps(trained)), copy.copy(trained)
    taught = []
    for agent in (trained, *twins):
        sums = agent._roster.learner._state.sums
        before = sums[0]
        agent.learn(ROW, "a", 1, position="3")
        taught.append(sums[0] - before)
        assert agent._teacher.unrecorded[-1][1:] == (0, 1)
        with pytest.raises(rb.InputError, match="position is missing"):
            agent.learn(ROW, "a", 1)
    assert len(set(taught)) == 1
    assert taught[0] == pytest.approx(1 / dict(trained._contents().slot_effects["effects"])[3])
    assert taught[0] > 2


@pytest.mark.parametrize(
    "change",
    [
        {"positions": [2, 1]},
        {"positions": None},
        {"effects": [[1, 1.0], [2, 0.0], [3, 1.0]]},
        {"effects": [[1, 1.0]]},
        {"cells": [[4, at, 1.0, 1.0, 1.0] for at in (1, 2, 3)]},
        {"cells": [[0, at, 0.0, 1.0, 1.0] for at in (1, 2, 3)]},
        {"counts": [1]},
        {"base": 1},
    ],
)
def test_damaged_slots_in_a_file_are_refused(trained, change, tmp_path):
    trained.save(path := tmp_path / "agent.npz")
    arrays = dict(np.load(path))
    header = json.loads(arrays["header"].tobytes())
    (header if "positions" in change else header["slot_effects"]).update(change)
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), "u1")})
    with pytest.raises(rb.InputError, match="is damaged: its header"):
        rb.load(path)


def test_the_summary_of_training_says_how_to_serve_pages(served, tmp_path):
    served[1][:600].to_csv(tmp_path / "log.csv", index=False)
    summary = train_and_save(tmp_path / "log.csv", "ucb", tmp_path / "agent.npz")
    assert summary["positions"] == [1, 2, 3]
    assert "agent.rank(row, 3)" in summary["notes"][-1]
