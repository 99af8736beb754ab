import numpy as np
import pytest
import scipy.sparse
import twins
from problems import POLICIES, changing_pools, linear_problem, logged

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


@pytest.mark.parametrize("policy", POLICIES, ids=repr)
@pytest.mark.parametrize("weighted", [False, True])
def test_early_rejection_accepts_what_algorithm_1_accepts(policy, weighted):
    contexts, rewards = linear_problem(300, 3, 18)
    pools = changing_pools(300, 18, 25)
    propensities = np.random.default_rng(1).uniform(0.4, 0.6, 300) if weighted else None
    log = logged(contexts, rewards, pools, propensities=propensities)
    expected = twins.replay(policy, log, pools, seed=2)
    result = rb.replay(policy, log, seed=2, keep_events=True, trust="all")
    assert result.events.tolist() == expected
    assert result.accepted == len(expected)
    assert result.value == pytest.approx(log.rewards[expected].mean())


@pytest.mark.parametrize("values", [1.0, 0.5])
def test_sparse_and_dense_contexts_replay_as_the_twin_does(values):
    rng = np.random.default_rng(0)
    contexts = values * (rng.random((500, 45)) < 0.15)
    rewards = np.clip(contexts @ rng.normal(0.05, 0.2, (45, 10)), 0, 1)
    expected = twins.replay(rb.LinUCB(0.3), logged(contexts, rewards), [range(10)] * 500)
    for form in (contexts, scipy.sparse.coo_array(contexts)):
        assert (
            rb.replay(rb.LinUCB(0.3), logged(form, rewards), keep_events=True).events.tolist()
            == expected
        )


def test_replay_keeps_one_event_in_k_and_matches_the_online_reward_over_that_many_steps():
    n_events, n_arms, policy = 1400, 7, rb.LinUCB(alpha=1.0)
    offline, short, full, kept = [], [], [], []
    for seed in range(200):
        contexts, rewards = linear_problem(2 * n_events, 4, n_arms, seed)
        result = rb.replay(policy, logged(contexts[:n_events], rewards[:n_events], seed=seed + 999))
        online = rb.simulate(policy, contexts[n_events:], rewards[n_events:]).rewards
        offline.append(result.value)
        kept.append(result.accepted)
        short.append(online[: n_events // n_arms].mean())
        full.append(online.mean())

    def sigmas(differences):
        return abs(np.mean(differences)) / np.std(differences) * np.sqrt(len(differences))

    assert sigmas(np.subtract(kept, n_events / n_arms)) < 3
    assert sigmas(np.subtract(offline, short)) < 3
    assert sigmas(np.subtract(offline, full)) > 10


def test_rejection_sampling_undoes_a_skewed_logger():
    rng = np.random.default_rng(0)
    actions = (rng.random(50_000) < 0.9).astype(int)
    log = rb.Log(np.ones((50_000, 1)), actions, actions, propensities=np.where(actions, 0.9, 0.1))
    result = rb.replay(rb.Uniform(), log)
    assert result.value == pytest.approx(0.5, abs=0.025)
    assert result.accepted == pytest.approx(5000, rel=0.05)
    assert result.warnings == ()


def test_a_replay_longer_than_its_buffer_loses_no_event():
    log = rb.Log(np.ones((300_000, 1)), np.zeros(300_000), np.ones(300_000), n_arms=2)
    result = rb.replay(rb.LinGreedy(), log, keep_events=True, trust="all")
    assert np.array_equal(result.events, np.arange(300_000))
    assert result.reward_sum == 300_000


def test_no_accepted_event_is_an_error_not_a_zero():
    with pytest.raises(rb.InputError, match="accepted none"):
        rb.replay(rb.UCB(), rb.Log(np.ones((5, 1)), [1] * 5, [1] * 5))


def coin_log(n_events=4000, share=0.5, scale=1.0, propensities=None):
    rng = np.random.default_rng(0)
    actions, rewards = rng.random(n_events) < share, scale * (rng.random(n_events) < 0.5)
    return rb.Log(np.ones((n_events, 1)), actions, rewards, propensities=propensities)


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (coin_log(n_events=60), "too few to rank"),
        (coin_log(scale=5.0), r"assumes rewards in \[0, 1\]"),
        (coin_log(propensities=[0.005] + [0.5] * 3999), "kept only .* propensity_floor"),
    ],
)
def test_a_doubtful_log_gives_the_estimate_with_a_warning(log, message):
    with pytest.warns(rb.LogWarning, match=message):
        assert rb.replay(rb.LinPRUCB(), log).warnings


def test_a_sound_log_gives_no_warning():
    assert rb.replay(rb.LinPRUCB(), coin_log()).warnings == ()
    contexts, rewards = linear_problem(5000, 2, 12)
    assert (
        rb.replay(rb.UCB(), logged(contexts, rewards, changing_pools(5000, 12, 900))).warnings == ()
    )
