"""SupLinPRUCB and SupLinUCB against Algorithms 2 and 3, transcribed line by line."""

import math
import pickle

import numpy as np
import pytest

import rebandit as rb
from rebandit.specs.registry import make_policy

TIE = 1e-10


class Literal:
    """Keeps index sets only, and refits from them. A fit is remembered until its set grows."""

    def __init__(self, policy, n_arms, n_features):
        self.policy, self.n_arms, self.n_features = policy, n_arms, n_features
        self.imputes = isinstance(policy, rb.SupLinPRUCB)
        alpha = policy.alpha
        if alpha is None:
            alpha = math.sqrt(0.5 * math.log(2 * policy.horizon * n_arms / policy.delta))
        rho = (2 + policy.beta) / math.sqrt(1 - policy.eta) if self.imputes else 0
        self.multiple = 1 + alpha + rho
        stages = max(1, math.ceil(math.log(policy.horizon)))
        self.psi = {s: [] for s in range(1, stages + 1)}
        self.fits = {}
        self.exploited = self.eliminated = 0

    def fit(self, rounds, a):
        """Algorithm 2, lines 2 and 5 to 16."""
        d, policy = self.n_features, self.policy
        w, z, z_hat = np.zeros(d), np.zeros(d), np.zeros(d)
        v, v_hat, q = np.zeros((d, d)), np.zeros((d, d)), policy.ridge * np.eye(d)
        for x, pool, rewards in rounds:
            if a in rewards:
                v = v + np.outer(x, x)
                z = z + x * rewards[a]
            elif self.imputes and a in pool:
                p = min(w @ x + policy.beta * math.sqrt(x @ np.linalg.solve(q, x)), 1)
                v_hat = policy.eta * v_hat + np.outer(x, x)
                z_hat = policy.eta * z_hat + x * p
            else:
                continue
            q = policy.ridge * np.eye(d) + v + v_hat
            w = np.linalg.solve(q, z + z_hat)
        return w, np.linalg.inv(q)

    def base(self, s, a, x):
        """Algorithm 2, lines 17 and 18."""
        key = (s, a, len(self.psi[s]))
        if key not in self.fits:
            self.fits[key] = self.fit(self.psi[s], a)
        w, inverse = self.fits[key]
        width = self.multiple * math.sqrt(x @ inverse @ x)
        return width, w @ x + width

    def decide(self, x, pool):
        """Algorithm 3: the arm, and the stage that stores the round, if any."""
        s, candidates = 1, list(pool)
        while True:
            width, ucb = np.array([self.base(s, a, x) for a in candidates]).T
            if (width > 2.0**-s + TIE).any():
                return first_best(candidates, width), s
            if (width <= 1 / math.sqrt(self.policy.horizon) + TIE).all():
                self.exploited += 1
                return first_best(candidates, ucb), None
            keep = ucb >= ucb.max() - 2.0 ** (1 - s) - TIE
            self.eliminated += int((~keep).sum())
            s, candidates = s + 1, np.array(candidates)[keep].tolist()

    def store(self, s, x, pool, rewards):
        if s is not None:
            self.psi[s].append((x, pool, rewards))

    def run(self, contexts, rewards, pools, full_information=False):
        actions = []
        for x, row, pool in zip(contexts, rewards, pools, strict=True):
            arm, s = self.decide(x, pool)
            self.store(s, x, pool, {a: row[a] for a in (pool if full_information else [arm])})
            actions.append(arm)
        return actions


def first_best(arms, scores):
    return arms[np.argmax(scores >= scores.max() - TIE * max(1, abs(scores.max())))]


def problem(n_events, n_arms, changing=False):
    """Short contexts reach deep stages soon, and wide rewards make them eliminate arms."""
    rng = np.random.default_rng(n_arms)
    contexts = rng.normal(size=(n_events, 2)) * 10 ** rng.uniform(-2.5, -0.6, (n_events, 1))
    rewards = 60 * contexts @ rng.normal(size=(2, n_arms)) + rng.random((n_events, n_arms))
    pools = [list(range(n_arms))] * n_events
    if changing:
        sizes = rng.integers(2, n_arms + 1, n_events // 5)
        portions = [sorted(rng.permutation(n_arms)[:size].tolist()) for size in sizes]
        pools = [pool for pool in portions for _ in range(5)]
    return contexts, rewards, pools


POLICIES = [
    rb.SupLinPRUCB(horizon=200, alpha=0.2, beta=0.7, eta=0.3, ridge=0.8),
    rb.SupLinUCB(horizon=200, delta=0.1),
]
each_policy = pytest.mark.parametrize("policy", POLICIES, ids=lambda p: type(p).__name__)


@each_policy
@pytest.mark.parametrize(
    ("n_arms", "changing", "full"), [(3, False, False), (10, True, False), (10, True, True)]
)
def test_decisions_equal_the_transcription(policy, n_arms, changing, full):
    contexts, rewards, pools = problem(200, n_arms, changing)
    twin = Literal(policy, n_arms, 2)
    run = rb.simulate(policy, contexts, rewards, pools=pools, full_information=full)
    assert run.actions.tolist() == twin.run(contexts, rewards, pools, full)
    assert all(twin.psi[s] for s in (1, 2, 3, 4))
    assert twin.exploited > 0
    assert twin.eliminated > 0


@each_policy
@pytest.mark.filterwarnings("ignore::rebandit.errors.LogWarning")
def test_replay_learns_from_accepted_events_only(policy):
    contexts, rewards, pools = problem(500, 4, changing=True)
    rng = np.random.default_rng(0)
    shown = np.array([rng.choice(pool) for pool in pools])
    log = rb.Log(contexts, shown, rewards[np.arange(500), shown], 4, pools)
    twin, accepted = Literal(policy, 4, 2), []
    for event, (x, pool) in enumerate(zip(contexts, pools, strict=True)):
        arm, s = twin.decide(x, pool)
        if arm == shown[event]:
            twin.store(s, x, pool, {arm: log.rewards[event]})
            accepted.append(event)
    assert rb.replay(policy, log, keep_events=True).events.tolist() == accepted


@each_policy
def test_an_update_need_not_follow_its_own_selection_even_across_a_pickle(policy):
    contexts, rewards, pools = problem(150, 3)
    twin, learner = Literal(policy, 3, 2), policy.start(3, 2)
    for event, (x, other) in enumerate(zip(contexts, contexts[::-1], strict=True)):
        assert learner.select(other) == twin.decide(other, pools[0])[0]
        if event == 70:
            learner = pickle.loads(pickle.dumps(learner))
        arm = event % 3
        learner.update(x, arm, rewards[event, arm])
        twin.store(twin.decide(x, pools[0])[1], x, pools[0], {arm: rewards[event, arm]})


def test_the_same_context_under_a_new_pool_is_decided_afresh():
    learner = rb.SupLinUCB(horizon=4, alpha=1).start(n_arms=2, n_features=1)
    for _ in range(15):
        learner.update([1.0], 0, 1.0)
    assert learner.select([1.0], pool=[0]) == 0
    assert learner.select([1.0]) == 1


def test_a_width_exactly_on_the_threshold_is_not_wide():
    # The width is 2/√(1 + n), so stage 1 closes after 15 plays of each arm. Then it exploits.
    rewards = np.tile([0.0, 1.0], (40, 1))
    run = rb.simulate(rb.SupLinUCB(horizon=4, alpha=1), np.ones((40, 1)), rewards)
    assert run.actions.tolist() == [0, 1] * 15 + [1] * 10


def test_random_ties_follow_the_seed():
    contexts, rewards = np.ones((4, 1)), np.zeros((4, 4))
    policy = rb.SupLinUCB(horizon=100, ties="random")
    orders = [tuple(rb.simulate(policy, contexts, rewards, seed=s).actions) for s in [*range(9), 0]]
    assert {tuple(sorted(order)) for order in orders} == {(0, 1, 2, 3)}
    assert len(set(orders)) > 3
    assert orders[0] == orders[-1]


def test_bred_matches_the_online_reward():
    actions = np.arange(4000) % 2
    policy = rb.SupLinPRUCB(horizon=4000, alpha=0, beta=0, eta=0)
    online = rb.simulate(policy, np.ones((4000, 1)), np.tile([0.0, 1.0], (4000, 1))).value
    estimate = rb.bred(policy, rb.Log(np.ones((4000, 1)), actions, actions), replicates=5)
    assert online > 0.9
    assert estimate.value == pytest.approx(online, abs=0.002)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("horizon", 0),
        ("horizon", 2.5),
        ("horizon", 10**400),
        ("alpha", -1),
        ("beta", math.nan),
        ("eta", 1),
        ("delta", 0),
        ("ridge", 0),
        ("ties", "first"),
    ],
    ids=lambda value: str(value)[:8],
)
def test_bad_settings_are_refused_by_name(name, value):
    with pytest.raises(rb.InputError, match=name):
        rb.SupLinPRUCB(**{"horizon": 10, name: value})


def test_the_registry_knows_both_and_asks_for_the_horizon():
    assert make_policy("suplinprucb", {"horizon": 5}) == rb.SupLinPRUCB(5)
    with pytest.raises(rb.InputError, match="needs the setting 'horizon'"):
        make_policy("suplinucb", {})
