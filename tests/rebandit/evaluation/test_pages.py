"""Logs of pages, against twins that list every possible page."""

from itertools import permutations

import numpy as np
import pytest

import rebandit as rb
from rebandit.evaluation.baselines import best_arm
from rebandit.evaluation.trained.change import _pools_change
from rebandit.evaluation.weights import importance_weights
from rebandit.kernels.pages import rank_probabilities
from rebandit.policies._slot_effects import SlotEffects, taught_rewards

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")

APPEAL, FACTORS = np.array([0.1, 0.45, 0.6, 0.2, 0.3]), np.array([1, 0.5, 0.25])
RATES = np.outer(FACTORS, APPEAL)
BEST = RATES[[0, 1, 2], [2, 1, 4]].mean()
GOOD_ITEM_LOW = np.array([0.3, 0.45, 0.08, 0.07, 0.1])


def slot_shares(weights, n_slots):
    shares = np.zeros((n_slots, len(weights)))
    for page in permutations(range(len(weights)), n_slots):
        left = [[w for arm, w in enumerate(weights) if arm not in page[:n]] for n in range(n_slots)]
        shares[range(n_slots), page] += np.prod(weights[list(page)] / list(map(sum, left)))
    return shares


def page_log(n_pages=3000, weights=GOOD_ITEM_LOW, rates=RATES):
    rng = np.random.default_rng(0)
    arms = (rng.exponential(size=(n_pages, 5)) / weights).argsort(axis=1)[:, :3].ravel()
    pages, slots = np.divmod(np.arange(len(arms)), 3)
    clicks, shares = rng.random(len(arms)) < rates[slots, arms], slot_shares(weights, 3)
    shown = {"propensities": shares[slots, arms], "positions": slots + 1, "pages": pages}
    return rb.Log(np.ones((len(arms), 1)), arms, clicks, **shown)


@pytest.fixture(scope="module")
def log():
    return page_log()


class Scores:
    def predict(self, contexts):
        return contexts * APPEAL


class Means:
    """A user's greedy learner, which counts on clicks."""

    def __init__(self, n_arms):
        self.sums, self.counts = np.ones(n_arms), np.ones(n_arms)

    def select(self, context, pool):
        return pool[np.argmax(self.sums[pool] / self.counts[pool])]

    def update(self, context, arm, reward):
        assert reward in (0, 1)
        self.sums[arm] += reward
        self.counts[arm] += 1


@pytest.mark.parametrize("power", [1, 5, 40])
def test_draws_without_replacement_match_every_page_listed(power):
    weights = np.random.default_rng(power).random(5) ** power
    rows = np.tile(np.append(weights, 0), (10, 1))
    found = rank_probabilities(rows, np.arange(10, dtype=np.int32) % 5)
    assert found[:, :5] == pytest.approx(np.tile(slot_shares(weights, 5), (2, 1)), abs=1e-11)
    assert not found[:, 5].any()


REST_AT_RANDOM = np.array([[0, 0, 1, 0, 0], *[[0.25, 0.25, 0, 0.25, 0.25]] * 2])
DRAWS = APPEAL / APPEAL.sum()
POLICIES = [
    (rb.Uniform(), np.full((3, 5), 0.2)),
    (rb.Always([2, 1, 4]), np.eye(5)[[2, 1, 4]]),
    (rb.Fixed.from_model(Scores()), np.eye(5)[[2, 1, 4]]),
    (rb.Always(2), REST_AT_RANDOM),
    (rb.Fixed(lambda context: np.eye(5)[2]), REST_AT_RANDOM),
    (rb.Fixed(DRAWS), slot_shares(DRAWS, 3)),
    (rb.Fixed(np.tile(DRAWS, (9000, 1))), slot_shares(DRAWS, 3)),
]


@pytest.mark.parametrize(("policy", "shares"), POLICIES)
def test_a_fixed_policy_is_scored_slot_by_slot(log, policy, shares):
    weights = shares[log.positions - 1, log.actions] / log.propensities
    found = rb.ips(policy, log, normalised=False)
    assert found.value == pytest.approx(np.mean(weights * log.rewards), rel=1e-9)
    truth = (shares * RATES).sum(axis=1).mean()
    assert rb.replay(policy, log).value == pytest.approx(truth, abs=0.05)


def test_doubly_robust_holds_the_best_page(log):
    low, high = rb.doubly_robust(rb.Always([2, 1, 4]), log, level=0.99).interval
    assert BEST - 0.05 < low < BEST < high < BEST + 0.05


def test_an_arm_that_is_not_on_offer_makes_room_for_the_next():
    pools = [[1, 2, 3]] * 6
    log = rb.Log(np.ones((6, 1)), [1, 2, 3] * 2, range(6), 4, pools, positions=[0] * 3 + [1] * 3)
    assert rb.ips(rb.Always([0, 3, 1]), log).value == 2.5


def test_compare_advises_a_page_that_can_be_shown(log):
    found = rb.compare([rb.UCB()], log, level=0.99)
    assert found.baselines[-1].trained.chosen == rb.Always([2, 1, 4])
    for estimate in (found[0].trained, found.baselines[-1].trained, found[0].estimate):
        assert BEST - 0.06 < estimate.interval[0] < BEST < estimate.interval[1] + 0.01


def test_the_best_page_follows_the_slots_and_an_arm_that_suits_one():
    rates = RATES[[1, 0, 2]].copy()
    rates[2, 0] = 0.5
    log = page_log(weights=np.ones(5), rates=rates)
    assert best_arm(log, importance_weights(log, None)).arms == (1, 2, 0)


@pytest.mark.parametrize("policy", [rb.UCB(alpha=0.1), Means])
def test_training_does_not_take_a_low_slot_for_a_poor_item(log, policy):
    plain = np.bincount(log.actions, log.rewards) / np.bincount(log.actions)
    assert plain.argmax() == 1
    assert rb.train(policy, log).choose([1.0]).arm == 2


def test_slot_effects_are_not_those_of_the_arms_in_them(log):
    effects, positions = SlotEffects.of(log), np.arange(1, 4)
    assert 1 / effects.corrected(1.0, positions, False) == pytest.approx(
        FACTORS / FACTORS.mean(), 0.1
    )
    thinned = effects.corrected(np.ones((1000, 3)), positions, True)
    assert set(thinned.flat) == {0, 1}
    assert thinned.mean(axis=0) == pytest.approx(FACTORS[-1] / FACTORS, 0.1)
    signed = log._replace(rewards=APPEAL[log.actions] - log.positions)
    assert SlotEffects.of(signed).corrected(0.0, positions, False) == pytest.approx(
        [-1, 0, 1], abs=0.01
    )


@pytest.mark.parametrize(("sign", "shift", "refund"), [(1, 0, -1), (1, -1, -1), (-1, 0, 0)])
def test_a_refund_or_a_cost_does_not_undo_the_slots_factors(log, sign, shift, refund):
    rewards = np.append(refund, sign * log.rewards[1:] + shift)
    taught = taught_rewards(log._replace(rewards=rewards), False)
    means = np.bincount(log.actions, taught) / np.bincount(log.actions)
    assert means == pytest.approx(sign * APPEAL * FACTORS.mean() + shift, abs=0.035)
    assert (taught[rewards == shift] == shift).all()


def test_the_best_page_keeps_to_the_slots_in_which_the_log_shows_its_arms():
    rng, slots = np.random.default_rng(0), np.arange(4000) % 2
    arms = np.where(slots, rng.integers(1, 5, 4000), 0)
    clicks, stated = rng.random(4000) < RATES[slots, arms], np.where(slots, 0.25, 1)
    log = rb.Log(np.ones((4000, 1)), arms, clicks, propensities=stated, positions=slots)
    found = rb.compare([rb.Always([1, 2]), rb.Always([2, 1])], log)
    assert found.baselines[-1].trained.chosen == rb.Always([0, 2])


def test_a_gap_between_rates_is_at_most_1():
    log = rb.Log(
        np.ones((4, 1)), [0, 1, 1, 0], [1, 0, 1, 0], positions=[1, 2, 1, 2], pages=[0, 0, 1, 1]
    )
    assert rb.compare([rb.Always([0, 1]), rb.Always([1, 0])], log)[1].difference_interval == (-1, 1)


def test_pools_drawn_for_each_page_are_no_change_over_time():
    for seed in range(5):
        pools = np.random.default_rng(seed).random((800, 8)).argsort()[:, :6]
        arms, each = pools.ravel(), np.sort(pools).repeat(6, axis=0).tolist()
        log = rb.Log(np.ones((4800, 1)), arms, arms % 2, 8, each, positions=np.arange(4800) % 6)
        assert not _pools_change(log)
    assert _pools_change(log[np.argsort([0 in pool for pool in each], kind="stable")])


def test_replay_fills_a_page_before_it_learns_from_it():
    log = page_log(200, np.ones(5))
    log = log[np.argsort(log.pages // 10 * 3 + log.positions, kind="stable")]
    learner, accepted = Means(5), []
    taught = taught_rewards(log, True)
    for number in range(200):
        page = []
        for _ in range(3):
            page.append(learner.select(None, np.setdiff1d(range(5), page)))
        for event in np.flatnonzero(log.pages == number):
            if page[log.positions[event] - 1] == log.actions[event]:
                learner.update(None, log.actions[event], taught[event])
                accepted.append(event)
    log.propensities = None
    assert rb.replay(Means, log, keep_events=True).events.tolist() == sorted(accepted)


def test_the_events_of_a_page_count_as_dependent():
    log = page_log(500, np.ones(5))
    log.rewards = np.random.default_rng(0).integers(2, size=500)[log.pages]
    alone = log._replace(pages=None, clusters=None)
    wide, narrow = (np.ptp(rb.ips(rb.Uniform(), each).interval) for each in (log, alone))
    assert wide / narrow == pytest.approx(np.sqrt(3), 0.02)


def test_some_of_the_events_keep_their_slots(log):
    last = log[log.positions == 3]
    assert rb.ips(rb.Always([2, 1, 4]), last).value == pytest.approx(
        last.rewards[last.actions == 4].mean()
    )


def test_what_could_put_one_arm_in_every_slot_is_refused(log):
    with pytest.raises(rb.InputError, match="bred cannot value a log of pages"):
        rb.bred(rb.Uniform(), log)
    telling = log._replace(contexts=log.positions[:, None], feature_names=["row"])
    with pytest.raises(rb.InputError, match="differ between the slots of a page: 'row'"):
        rb.ips(rb.Fixed(lambda context: DRAWS), telling)
    for each in (log, log._replace(pages=None)):
        with pytest.raises(rb.InputError, match="depend on the slot"):
            rb.ips(rb.Fixed(np.eye(5)[log.positions]), each)
    with pytest.raises(rb.InputError, match="repeats one"):
        rb.ips(rb.Always([2, 2, 2]), log)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"positions": [1, 2, 1, 2.5]}, "whole number"),
        ({"positions": [1, 2, 3, 4]}, "only 3 arms are on offer"),
        ({"pages": [0, 0, 1, 1]}, "pages needs positions"),
        ({"positions": [1, 2, 1, 2], "pages": [0, 1, 0, 1]}, "same page and position"),
        (
            {"positions": [1, 2, 1, 2], "pages": [0, 0, 1, 1], "clusters": [0, 1, 2, 2]},
            "whole pages",
        ),
        (
            {"positions": [1, 2, 1, 2], "pages": [0, 0, 1, 1], "pools": [[0, 1], *[[0, 1, 2]] * 3]},
            "pools differ",
        ),
    ],
)
def test_impossible_pages_are_refused(given, cause):
    with pytest.raises(rb.InputError, match=cause):
        rb.Log(np.ones((4, 1)), [0, 1, 2, 0], [0, 1, 0, 1], **given)
