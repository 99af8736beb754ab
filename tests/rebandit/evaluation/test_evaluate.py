"""`evaluate` against known truths, and on awkward logs and policies."""

import numpy as np
import pytest
from scipy import sparse

import rebandit as rb
from rebandit.specs.registry import POLICIES

pytestmark = [
    pytest.mark.filterwarnings("ignore::rebandit.errors.LogWarning"),
    pytest.mark.filterwarnings("error::RuntimeWarning"),
    pytest.mark.usefixtures("few_runs"),
]


def remade(log, contexts=None, rewards=None):
    contexts = log.contexts if contexts is None else contexts
    return rb.Log(contexts, log.actions, log.rewards if rewards is None else rewards)


@pytest.mark.parametrize(
    ("name", "policy", "skewed"),
    [
        ("clicks", rb.LinUCB(), False),
        ("clicks", rb.LinUCB(), True),
        ("clicks", rb.UCB(), False),
        ("clicks", rb.UCB(), True),
        ("amounts", rb.LinUCB(), False),
        ("labels", rb.LinUCB(), False),
        ("labels", rb.LinUCB(), True),
    ],
)
def test_it_is_nearly_unbiased_covers_and_beats_replay(models, name, policy, skewed):
    truth = models[name].truth(policy, 800)
    logs = [models[name].log(800, seed, skewed) for seed in range(60)]
    results = [rb.evaluate(policy, log, seed=seed) for seed, log in enumerate(logs)]
    errors = np.array([result.value for result in results]) - truth
    low, high = np.array([result.interval for result in results]).T
    # A seldom logged arm that is the best gets shrunk towards the others, and the estimate too.
    assert abs(errors.mean()) < (0.75 if skewed and name == "clicks" else 0.5) * errors.std()
    assert np.mean((low <= truth) & (truth <= high)) >= 0.83  # two standard errors under 0.9
    assert np.mean(high - low) / 2 < (4.2 if name == "labels" else 3) * np.abs(errors).mean()
    assert np.abs(errors).mean() < np.mean(
        [abs(rb.replay(policy, log, trust="all").value - truth) for log in logs]
    )


@pytest.mark.parametrize("horizon", [60, 12_000])
def test_a_horizon_may_be_shorter_or_longer_than_the_log(models, horizon):
    result = rb.evaluate(rb.LinUCB(), models["clicks"].log(4000, 0), horizon=horizon, level=0.99)
    assert (
        result.interval[0] < models["clicks"].truth(rb.LinUCB(), horizon, 30) < result.interval[1]
    )
    assert np.ptp(result.interval) < 0.15
    assert (result.curve.steps[-1], result.curve.values[-1]) == (horizon, result.value)


def test_changing_pools_are_followed_in_order():
    # The arm that always pays is on offer for the last quarter only.
    rng = np.random.default_rng(0)
    actions = np.concatenate([rng.integers(2, size=1500), rng.integers(1, 3, size=500)])
    rewards = (actions == 2) | (rng.random(2000) < 0.2)
    log = rb.Log(np.ones((2000, 1)), actions, rewards, pools=[[0, 1]] * 1500 + [[1, 2]] * 500)
    for horizon in (400, 2000, 5000):
        result = rb.evaluate(rb.UCB(alpha=0.2), log, horizon=horizon)
        assert result.value == pytest.approx(0.75 * 0.2 + 0.25, abs=0.04)
        assert result.curve.values[73] == pytest.approx(0.2, abs=0.04)


def test_a_pool_that_changes_at_every_event(models):
    rng = np.random.default_rng(0)
    contexts, _, rewards = models["clicks"].draw(2000, rng)
    pools = rng.permuted(np.tile(np.arange(4), (2000, 1)), axis=1)[:, :2]
    log = rb.Log(contexts, pools[:, 0], rewards[np.arange(2000), pools[:, 0]], pools=pools)
    low, high = rb.evaluate(rb.LinUCB(), log, level=0.99).interval
    assert high - 0.15 < low < models["clicks"].truth(rb.LinUCB(), 2000, 10, pools) < high


class Neighbourhoods:
    """A plain Python learner that no linear model of the rewards could teach."""

    steps = 0

    def __init__(self, n_arms):
        self.sums, self.counts = np.ones((2, 2, n_arms))

    def select(self, context):
        Neighbourhoods.steps += 1
        cell = int(np.hypot(*context[1:]) < 1.2)
        return int(np.argmax(self.sums[cell] / self.counts[cell] + self.counts[cell] ** -0.5))

    def update(self, context, arm, reward):
        cell = int(np.hypot(*context[1:]) < 1.2)
        self.sums[cell, arm] += reward
        self.counts[cell, arm] += 1


def test_a_short_horizon_still_draws_on_every_short_portion(models):
    rng = np.random.default_rng(0)
    contexts, _, rewards = models["clicks"].draw(4000, rng)
    pools = rng.permuted(np.tile(np.arange(4), (4000, 1)), axis=1)[:, :2]
    log = rb.Log(contexts, pools[:, 0], rewards[np.arange(4000), pools[:, 0]], pools=pools)
    assert rb.evaluate(rb.LinUCB(), log, horizon=100).accepted > 1000


@pytest.mark.usefixtures("few_runs")
@pytest.mark.parametrize("favoured", [0.18, 0.54], ids=["blind", "personal"])
def test_a_ctr_near_one_in_k_is_not_taken_for_it(favoured):
    def means(x):
        return np.where(x[:, 1:].argmax(axis=1)[:, None] == np.arange(5), favoured, other)

    other, rng, covered = (0.9 - favoured) / 4, np.random.default_rng(0), 0
    policy = rb.LinUCB(0.3)

    def draw():
        contexts = np.column_stack([np.ones(3000), rng.standard_normal((3000, 5))])
        return contexts, rng.random((3000, 5)) < means(contexts)

    truth = np.mean([rb.simulate(policy, *draw()).rewards.mean() for _ in range(30)])
    for _ in range(20):
        (contexts, rewards), actions = draw(), rng.integers(5, size=3000)
        log = rb.Log(contexts, actions, rewards[np.arange(3000), actions])
        low, high = rb.evaluate(policy, log).interval
        covered += low <= truth <= high
    assert covered >= 15


def test_a_learner_is_given_only_rewards_that_the_log_holds():
    rng, given = np.random.default_rng(0), set()
    revenue = (rng.random(1000) < 0.05) * rng.lognormal(3, 1, 1000)

    class Collector:
        def select(self, context):
            return len(given) % 3

        def update(self, context, arm, reward):
            given.add(reward)

    log = rb.Log(rng.standard_normal((1000, 2)), rng.integers(3, size=1000), revenue)
    rb.evaluate(Collector(), log)
    assert len(given) > 20
    assert given <= set(revenue)


@pytest.mark.parametrize("switches", [False, True])
def test_drifting_rewards_are_reported(switches):
    rng = np.random.default_rng(0)
    actions, best = rng.integers(3, size=4000), switches * (np.arange(4000) >= 2000)
    log = rb.Log(np.ones((4000, 1)), actions, rng.random(4000) < 0.05 + 0.25 * (actions == best))
    assert any("drift" in message for message in rb.evaluate(rb.UCB(), log).warnings) == switches


def test_a_python_policy_learns_curved_rewards_in_few_steps(models):
    truth, Neighbourhoods.steps = models["rings"].truth(Neighbourhoods, 2000, 5), 0
    low, high = rb.evaluate(Neighbourhoods, models["rings"].log(2000, 0), level=0.99).interval
    assert 0.55 < low < truth < high
    assert Neighbourhoods.steps <= 40_000


@pytest.mark.parametrize("name", ["linprucb", "lints", "epsilongreedy", "uniform"])
def test_other_policies(models, name):
    policy = POLICIES[name]()
    result = rb.evaluate(policy, models["clicks"].log(1000, 0), level=0.99)
    assert result.interval[0] < models["clicks"].truth(policy, 1000, 10) < result.interval[1]
    assert result.method == ("posterior" if policy.learns else "snips")


@pytest.mark.parametrize("name", ["clicks", "amounts", "labels"])
def test_threads_and_sparse_storage_change_nothing(models, name):
    log = models[name].log(600, 0)
    first = rb.evaluate(rb.LinUCB(), log, threads=1)
    again = rb.evaluate(rb.LinUCB(), remade(log, sparse.csr_array(log.contexts)), threads=3)
    assert (again.value, again.interval) == (first.value, first.interval)
    assert rb.evaluate(rb.LinUCB(), log, seed=1).value != first.value


@pytest.mark.parametrize("name", ["clicks", "amounts", "labels"])
def test_unscaled_and_collinear_features(models, name):
    log = models[name].log(1500, 0)
    x = log.contexts
    awkward = np.column_stack([x, 1e6 * x[:, 1], 1e-3 * x[:, 2], x[:, 1] + x[:, 2], 0 * x[:, 0]])
    low, high = rb.evaluate(rb.LinUCB(), log).interval
    assert low < rb.evaluate(rb.LinUCB(), remade(log, awkward)).value < high


def test_more_features_than_the_model_keeps(models, monkeypatch):
    log = models["clicks"].log(1000, 0)
    wide = remade(log, log.contexts @ np.linalg.qr(np.random.default_rng(0).random((12, 3)))[0].T)
    low, high = rb.evaluate(rb.LinUCB(), log).interval
    monkeypatch.setattr("rebandit.reward_models.features._MOST_FEATURES", 4)
    assert low < rb.evaluate(rb.LinUCB(), wide).value < high


@pytest.mark.parametrize("name", ["clicks", "amounts"])
def test_rewards_in_other_units(models, name):
    log = models[name].log(1000, 0)
    plain = rb.evaluate(rb.UCB(alpha=1), log).value
    scaled = rb.evaluate(rb.UCB(alpha=1024), remade(log, rewards=1024 * log.rewards - 7)).value
    assert scaled == pytest.approx(1024 * plain - 7, abs=3)


def test_a_long_log_is_sampled_and_says_so(models, monkeypatch):
    monkeypatch.setattr("rebandit.evaluation.posterior.estimator._MOST_EVENTS", 2000)
    monkeypatch.setattr("rebandit.reward_models.features._CACHED_VALUES", 0)
    result = rb.evaluate(rb.LinUCB(), models["clicks"].log(6000, 0), level=0.99)
    assert result.interval[0] < models["clicks"].truth(rb.LinUCB(), 6000, 10) < result.interval[1]
    assert result.effective_size <= result.accepted <= 2000
    assert "2,000 of the log's 6,000" in result.warnings[-1]


@pytest.mark.parametrize("size", [3, 8, 30])
@pytest.mark.parametrize("continuous", [False, True])
def test_a_tiny_log_gets_an_interval_and_a_warning(size, continuous):
    rng = np.random.default_rng(size)
    rewards = rng.random(size) if continuous else np.arange(size) % 3 == 0
    log = rb.Log(rng.random((size, 5)), np.arange(size) % 2, rewards)
    with pytest.warns(rb.LogWarning, match="too few to rank"):
        result = rb.evaluate(rb.LinUCB(), log)
    assert result.interval[0] < result.value < result.interval[1]


def test_arms_that_the_log_never_shows_are_reported(models):
    log = models["equal"].log(2000, 0)
    blind = rb.Log(log.contexts, log.actions, log.rewards, 12, propensities=np.full(2000, 0.25))
    assert any("covers only" in line for line in rb.evaluate(rb.UCB(), blind).warnings)
    assert not rb.evaluate(rb.UCB(), log).warnings


def test_refusals(models):
    log = models["clicks"].log(200, 0)
    with pytest.raises(rb.InputError, match="every reward in the log is 0"):
        rb.evaluate(rb.UCB(), remade(log, rewards=np.zeros(200)))
    with pytest.raises(rb.InputError, match="picks the logged arm at none"):
        rb.evaluate(rb.UCB(), rb.Log(log.contexts, np.ones(200, int), log.rewards), horizon=1)
    for option, value in [("level", 1), ("level", 90), ("horizon", 0), ("propensity_floor", 0.1)]:
        with pytest.raises(rb.InputError, match=option):
            rb.evaluate(rb.UCB(), log, **{option: value})
