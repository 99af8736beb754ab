"""IPS and self-normalised IPS against their formulas and against known truths."""

import numba
import numpy as np
import pytest
from scipy import sparse

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.errors.LogWarning")


def leaning(context):
    return np.array([0.1, 0.2, 0.6, 0.1]) if context[2] > 0 else np.array([0.1, 0.1, 0.1, 0.7])


@pytest.mark.parametrize("function", [leaning, numba.njit(leaning)])
def test_it_equals_the_formulas_on_sparse_contexts_and_changing_pools(function):
    rng = np.random.default_rng(0)
    contexts, rewards = rng.standard_normal((50, 3)), rng.random(50)
    pools = rng.permuted(np.tile(np.arange(4), (50, 1)), axis=1)[:, :3]
    propensities = rng.uniform(0.1, 0.9, 50)
    log = rb.Log(sparse.csr_array(contexts), pools[:, 0], rewards, 4, pools, propensities)
    probabilities = [
        leaning(x)[pool[0]] / leaning(x)[pool].sum()
        for x, pool in zip(contexts, pools, strict=True)
    ]
    for floor in (None, 0.5):
        weights = probabilities / np.maximum(propensities, floor or 0)
        plain = rb.ips(rb.Fixed(function), log, normalised=False, propensity_floor=floor)
        normalised = rb.ips(rb.Fixed(function), log, propensity_floor=floor)
        assert plain.value == pytest.approx(np.mean(weights * rewards))
        assert normalised.value == pytest.approx(np.average(rewards, weights=weights))
        assert plain.effective_size == pytest.approx(weights.sum() ** 2 / (weights**2).sum())
        assert any("under the floor" in line for line in plain.warnings) == bool(floor)


@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize(
    ("name", "fixed"), [("clicks", False), ("amounts", False), ("clicks", True)]
)
def test_it_is_unbiased_and_covers_on_skewed_logs(models, name, fixed, normalised):
    contexts, means, _ = models[name].draw(400_000, np.random.default_rng(10**6))
    probabilities = (
        np.where(contexts[:, 2:] > 0, leaning([0, 0, 1]), leaning([0, 0, 0])) if fixed else 0.25
    )
    truth, policy = (
        (probabilities * means).sum(axis=1).mean(),
        rb.Fixed(leaning) if fixed else rb.Uniform(),
    )
    logs = [models[name].log(200, seed, skewed=True) for seed in range(150)]
    results = [rb.ips(policy, log, normalised=normalised) for log in logs]
    values = np.array([result.value for result in results])
    assert abs(values.mean() - truth) < 3.5 * values.std() / np.sqrt(len(values))
    assert 0.83 <= np.mean([r.interval[0] <= truth <= r.interval[1] for r in results]) <= 0.98


def test_a_log_without_a_click_gives_an_interval_above_zero():
    with pytest.warns(rb.LogWarning, match="too few"):
        result = rb.ips(rb.Uniform(), rb.Log(np.ones((300, 1)), np.arange(300) % 3, np.zeros(300)))
    assert result.interval == pytest.approx((0, 0.009), abs=0.001)


def test_refusals(models):
    log = models["clicks"].log(100, 0)
    with pytest.raises(rb.InputError, match="use evaluate"):
        rb.ips(rb.UCB(), log)
    with pytest.raises(rb.InputError, match="one number for each arm"):
        rb.ips(rb.Fixed(lambda x: [0.5, 0.5]), log)
    with pytest.raises(rb.InputError, match="picks the logged arm at none"):
        rb.ips(rb.Fixed(lambda x: [1, 0, 0, 0]), log[log.actions > 0])
