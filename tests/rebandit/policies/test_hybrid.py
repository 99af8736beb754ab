import pickle

import numpy as np
import pytest
import twins
from problems import changing_pools, linear_problem

import rebandit as rb
from rebandit._utils import seeds
from rebandit_papers.environments.catalogue import draw_shop


@pytest.mark.parametrize(
    ("n_features", "n_arm_features", "n_arms"), [(1, 1, 3), (3, 2, 9), (4, 5, 14)]
)
@pytest.mark.parametrize("full_information", [False, True])
@pytest.mark.parametrize("ties", ["lowest", "random"])
def test_it_decides_as_algorithm_2(n_features, n_arm_features, n_arms, full_information, ties):
    contexts, rewards = linear_problem(60, n_features, n_arms)
    arm_features = np.random.default_rng(1).normal(size=(n_arms, n_arm_features))
    policy, pools = rb.HybridLinUCB(0.6, 1.5, ties=ties), changing_pools(60, n_arms, 7)
    twin = twins.HybridTwin(policy, arm_features, n_features, seeds.generator(0, "policy"))
    run = rb.simulate(
        policy,
        contexts,
        rewards,
        pools=pools,
        arm_features=arm_features,
        full_information=full_information,
    )
    assert run.actions.tolist() == twins.simulate(
        policy, contexts, rewards, pools, full_information, twin=twin
    )


def test_a_pickled_learner_goes_on_alike_even_with_features_of_unlike_sizes():
    contexts, rewards = linear_problem(300, 3, 6)
    contexts, arm_features = contexts * [1, 1e4, 1e-3], np.random.default_rng(1).normal(size=(6, 2))
    learner, actions = rb.HybridLinUCB().start(6, 3, arm_features=arm_features), []
    for context, payoffs in zip(contexts, rewards, strict=True):
        actions.append(learner.select(context))
        learner = pickle.loads(pickle.dumps(learner))
        learner.update(context, actions[-1], payoffs[actions[-1]])
    run = rb.simulate(rb.HybridLinUCB(), contexts, rewards, arm_features=arm_features)
    assert actions == run.actions.tolist()


def test_similar_arms_give_an_interval_that_covers_and_beats_the_log(few_runs):
    rng = np.random.default_rng(0)
    shop = draw_shop(rng, 80, 0.05)

    def online(sample):
        arms = rb.simulate(policy, *sample[:2], arm_features=shop.arm_features).actions
        return sample.means[np.arange(2000), arms].mean()

    policy, sample, shown = (
        rb.HybridLinUCB(0.3),
        shop.sample(2000, rng),
        rng.integers(80, size=2000),
    )
    clicks = sample.rewards[np.arange(2000), shown]
    log = rb.Log(sample.contexts, shown, clicks, arm_features=shop.arm_features)
    low, high = rb.evaluate(policy, log).interval
    assert clicks.mean() < low < np.mean([online(shop.sample(2000, rng)) for _ in range(8)]) < high


def test_it_says_what_it_lacks():
    with pytest.raises(rb.InputError, match="needs the arms' features"):
        rb.HybridLinUCB().start(3, 2)
    with pytest.raises(rb.InputError, match="a row for each of 3 arms"):
        rb.HybridLinUCB().start(3, 2, arm_features=np.eye(2))
    with pytest.raises(rb.InputError, match="limit of 10,000 shared"):
        rb.HybridLinUCB().start(3, 200, arm_features=np.ones((3, 200)))
