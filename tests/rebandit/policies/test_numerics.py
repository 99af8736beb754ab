import numpy as np
import pytest
import twins
from problems import linear_problem

import rebandit as rb
from rebandit.evaluation.simulate import play
from rebandit.logs.pools import as_pools
from rebandit.policies.base import Problem


def trained(policy, contexts, rewards, binary=False):
    """The state after a run, with the arms that it played."""
    n_events, n_arms = rewards.shape
    problem = Problem(n_arms, contexts.shape[1], binary)
    state = policy.new_state(problem, np.random.default_rng(0))
    return state, play(policy, state, contexts, rewards, as_pools(None, n_events, n_arms))


def scores(state, context):
    """Every arm's score."""
    context = np.asarray(context, dtype=float)
    if hasattr(state, "prepare_context"):
        state.prepare_context(context)
    blocks = [state.score_block(context, block) for block in range(len(state.slots.scores))]
    return np.concatenate(blocks)[: len(state.slots.slot_of)]


def weights(state, n_features):
    return np.array([scores(state._replace(alpha=0.0), unit) for unit in np.eye(n_features)]).T


def direct_bounds(contexts, targets, probes):
    """LinUCB(1, 1)'s scores through a QR factorisation, which never squares the contexts."""
    size = contexts.shape[1]
    q, r = np.linalg.qr(np.vstack([contexts, np.eye(size)]))
    projected = np.linalg.solve(r.T, probes.T).T
    return projected @ (q.T @ np.append(targets, np.zeros(size))) + np.linalg.norm(
        projected, axis=1
    )


@pytest.mark.parametrize("n_features", [1, 2, 5, 8, 10, 11, 12, 13, 14])
def test_linprucb_weights_equal_the_closed_form(n_features):
    policy = rb.LinPRUCB(alpha=0.4, beta=0.9, eta=0.85, ridge=1.5)
    contexts, rewards = linear_problem(60, n_features, 6)
    state, actions = trained(policy, contexts, rewards)
    twin = twins.RidgeTwin(policy, 6, n_features, None)
    for context, payoffs, arm in zip(contexts, rewards, actions, strict=True):
        twin.update(context, range(6), {arm: payoffs[arm]})
    assert any(row[-1] == 1 for rows in twin.pseudo for row in rows), "the cap was never reached"
    expected = [twin.fit(arm)[0] for arm in range(6)]
    np.testing.assert_allclose(weights(state, n_features), expected, atol=1e-12)


@pytest.mark.parametrize("between", ["nothing", "another context", "another pool", "an update"])
def test_linprucb_learns_the_same_whatever_it_was_asked_before(between):
    contexts, rewards = linear_problem(30, 3, 9)
    asked, unasked = (rb.LinPRUCB(beta=0.1).start(9, 3) for _ in range(2))
    for step, context in enumerate(contexts):
        pool = [0, 1] if between == "another pool" else None
        asked.select(contexts[step - 1] if between == "another context" else context, pool)
        for learner in [asked, unasked] * (2 if between == "an update" else 1):
            learner.update(context, step % 9, rewards[step, step % 9] / 2, pool=range(9))
    expected = unasked.__getstate__()["arrays"]
    for name, found in asked.__getstate__()["arrays"].items():
        np.testing.assert_allclose(found, expected[name], rtol=1e-12)


@pytest.mark.parametrize(("eta", "moves"), [(1.0, False), (0.8, True)])
def test_without_optimism_or_forgetting_unchosen_arms_stand_still(eta, moves):
    contexts, rewards = linear_problem(41, 3, 5)
    policy = rb.LinPRUCB(alpha=1.0, beta=0.0, eta=eta)
    before, _ = trained(policy, contexts[:-1], rewards[:-1] / 2)
    after, actions = trained(policy, contexts, rewards / 2)
    change = np.delete(weights(after, 3) - weights(before, 3), actions[-1], axis=0)
    assert (np.abs(change).max() > 1e-12) == moves


@pytest.mark.parametrize("policy", [rb.LinUCB(), rb.LinPRUCB(alpha=1.0)], ids=repr)
def test_a_million_updates_do_not_drift_from_a_direct_solve(policy):
    contexts, rewards = linear_problem(10**6, 5, 1)
    state, _ = trained(policy, contexts, rewards)
    found = [scores(state, probe)[0] for probe in contexts[:5]]
    np.testing.assert_allclose(
        found, direct_bounds(contexts, rewards[:, 0], contexts[:5]), atol=1e-10
    )


def test_sparse_binary_updates_do_not_drift_from_a_direct_solve():
    rng = np.random.default_rng(0)
    contexts = (rng.random((200_000, 40)) < 0.1).astype(float)
    contexts[:, 0], contexts[:, 2] = 1, 1 - contexts[:, 1]
    rewards = (rng.random((200_000, 1)) < 0.3).astype(float)
    state, _ = trained(rb.LinUCB(), contexts, rewards, binary=True)
    found = [scores(state, probe)[0] for probe in contexts[:5]]
    np.testing.assert_allclose(
        found, direct_bounds(contexts, rewards[:, 0], contexts[:5]), atol=1e-9
    )


@pytest.mark.parametrize("policy", [rb.LinUCB(), rb.LinPRUCB(alpha=1.0)], ids=repr)
@pytest.mark.parametrize("collinear", [False, True])
def test_scores_stay_right_on_features_of_unlike_sizes(policy, collinear):
    plain, rewards = linear_problem(20_000, 4, 1)
    contexts = plain * [1, 1e6, 1e-3, 1]
    if collinear:
        contexts[:, 3] = 2 * contexts[:, 1]
    state, _ = trained(policy, contexts, rewards)
    found = [scores(state, probe)[0] for probe in contexts[:20]]
    np.testing.assert_allclose(
        found, direct_bounds(contexts, rewards[:, 0], contexts[:20]), atol=1e-7
    )
