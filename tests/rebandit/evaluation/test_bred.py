import numpy as np
import pytest
import twins
from problems import POLICIES, changing_pools, linear_problem, logged

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


@pytest.mark.parametrize("policy", POLICIES, ids=repr)
@pytest.mark.parametrize(("jitter", "weighted"), [(0.0, False), (0.3, False), (0.3, True)])
def test_each_replicate_equals_its_twin(policy, jitter, weighted):
    contexts, rewards = linear_problem(24, 3, 5)
    pools = changing_pools(24, 5, 8, seed=1)
    propensities = np.random.default_rng(1).uniform(0.2, 0.4, 24) if weighted else None
    log = logged(contexts, rewards, pools, propensities=propensities)
    expected = [twins.bred_replicate(policy, log, pools, jitter, 4, index) for index in range(2)]
    result = rb.bred(policy, log, replicates=2, jitter=jitter, seed=4, trust="all")
    assert result.replicates == pytest.approx(expected, abs=1e-12)
    assert result.value == pytest.approx(np.mean(expected))


def test_a_constant_feature_is_jittered_on_request_only():
    contexts, rewards = linear_problem(60, 3, 5)
    contexts[:, 0] = 1
    policy, pools = rb.LinUCB(), changing_pools(60, 5, 30, seed=1)
    log, found = logged(contexts, rewards, pools), set()
    for options in ({}, {"jitter_constant": True}):
        value = rb.bred(policy, log, replicates=1, jitter=0.5, seed=4, **options).value
        assert value == pytest.approx(
            twins.bred_replicate(policy, log, pools, 0.5, 4, 0, **options)
        )
        found.add(value)
    assert len(found) == 2


def test_windows_are_taken_in_order_and_cut_across_the_pools():
    pools = changing_pools(60, 5, 25, seed=1)
    log = logged(*linear_problem(60, 3, 5), pools)
    expected = twins.bred_replicate(rb.LinUCB(), log, pools, 0.2, 4, 0, window=7)
    found = rb.bred(rb.LinUCB(), log, 1, 0.2, window=7, seed=4, trust="all")
    assert found.value == pytest.approx(expected)


def test_the_thread_count_changes_nothing():
    log = logged(*linear_problem(2000, 3, 5))
    one, many = (rb.bred(rb.LinTS(), log, 9, 0.1, threads=threads) for threads in (1, 4))
    assert one.replicates.tolist() == many.replicates.tolist()
    assert len(set(one.replicates)) == 9
    assert one.accepted == pytest.approx(2000, rel=0.1)


def test_bred_estimates_the_whole_horizon_where_replay_falls_short():
    errors = []
    for seed in range(40):
        contexts, rewards = linear_problem(4000, 2, 10, seed)
        log = logged(contexts[:2000], rewards[:2000], seed=seed + 999)
        truth = rb.simulate(rb.UCB(), contexts[2000:], rewards[2000:]).value
        errors.append(
            [rb.bred(rb.UCB(), log, 5).value - truth, rb.replay(rb.UCB(), log).value - truth]
        )
    bred_error, replay_error = np.abs(errors).mean(axis=0)
    assert bred_error < replay_error / 4


def test_jitter_must_be_given_only_for_a_learner_of_contexts_that_vary():
    log = logged(*linear_problem(100, 2, 3))
    with pytest.raises(rb.InputError, match=r"needs jitter.*50/√T, here 5,.*evaluate"):
        rb.bred(rb.LinUCB(), log)
    constant = log._replace(contexts=np.ones((100, 2)))
    for policy, each in ((rb.UCB(), log), (rb.Uniform(), log), (rb.LinUCB(), constant)):
        assert rb.bred(policy, each, 2).value == rb.bred(policy, each, 2, 0.0).value


def test_empty_replicates_are_left_out_and_counted():
    result = rb.bred(rb.Uniform(), rb.Log([[1.0]], [1], [1.0]), replicates=200)
    assert 25 < result.empty < 75
    assert result.replicates.tolist() == [1.0] * (200 - result.empty)


def test_only_empty_replicates_is_an_error():
    with pytest.raises(rb.InputError, match="none of the 3 replicates"):
        rb.bred(rb.UCB(), rb.Log([[1.0]], [1], [1.0]), replicates=3)


def test_a_learner_is_refused_short_portions_and_warned_of_short_windows():
    log = logged(*linear_problem(600, 2, 6), changing_pools(600, 6, 3))
    with pytest.raises(rb.InputError, match="stretches with one pool"):
        rb.bred(rb.UCB(), log, replicates=2)
    assert "too short" not in str(rb.bred(rb.Uniform(), log, replicates=2).warnings)
    with pytest.warns(rb.LogWarning, match="too short for resampling"):
        rb.bred(rb.UCB(), logged(*linear_problem(600, 2, 6)), replicates=2, window=10)


@pytest.mark.parametrize(("name", "value"), [("replicates", 0), ("jitter", -1), ("threads", 0)])
def test_bad_options_are_refused_by_name(name, value):
    with pytest.raises(rb.InputError, match=name):
        rb.bred(rb.UCB(), logged(*linear_problem(50, 2, 3)), **{name: value})
