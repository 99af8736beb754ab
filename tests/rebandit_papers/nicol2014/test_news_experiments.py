from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rebandit.errors import InputError
from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.nicol2014.news_tables import (
    best_bandwidths,
    crossing,
    error_curves,
    errors_under_law,
    jackknife,
    nearest_models,
    with_errors,
)

STUDY = NewsStudy(model={}, alpha=1.0, ridge=1.0, seed=0, policies=["linucb"])
BANDWIDTHS = {"bred_no_jitter": 0, "bred_jitter": 50}


def test_a_models_numbers_do_not_depend_on_the_job_it_is_in():
    together = STUDY.offline([0, 1], [200, 300], BANDWIDTHS, 2).query("model == 1 and T == 300")
    alone = STUDY.offline([1], [300], BANDWIDTHS, 2)
    pd.testing.assert_frame_equal(together.reset_index(drop=True), alone)


def test_estimates_and_truths_come_from_the_same_model():
    uniform, models = replace(STUDY, policies=["uniform"], model={"weight_sd": 1}), range(12)
    errors = with_errors(uniform.offline(models, [20_000], {}), uniform.online(models, [20_000], 2))
    pooled = errors["value"] - np.roll(errors["truth"], 1)
    assert errors["absolute_error"].mean() < 0.75 * pooled.abs().mean()


def test_bred_overfits_without_jitter_and_replay_is_too_low():
    errors = with_errors(
        STUDY.offline(range(6), [2000], BANDWIDTHS, 2), STUDY.online(range(6), [2000], 5)
    )
    published = pd.DataFrame({"series": ["replay"], "T": [2000], "value": [0.1]})
    table = error_curves(errors, "linucb", published).set_index("series")
    assert table.loc["bred_no_jitter", "bias"] > 0.1
    assert table.loc["replay", "bias"] < -0.05
    assert table.loc["bred_jitter", "value"] < 0.05
    assert table["published"].dropna().to_dict() == {"replay": 0.1}


def test_the_sweep_uses_each_bandwidth_as_given():
    swept = STUDY.sweep(range(1), [400], [2.5], 2)
    scaled = STUDY.offline([0], [400], {"bred_jitter": 50}, 2).query("series == 'bred_jitter'")
    assert swept["value"].item() == scaled["value"].item()


def test_a_log_that_yields_no_estimate_is_refused():
    with pytest.raises(InputError, match="raise the smallest log size"):
        STUDY.offline(range(20), [1], {})


@pytest.mark.parametrize(
    ("lead", "expected"),
    [([-1, -1, 3], 22.5), ([1, -1, 1], 25), ([1, 1, 1], 10), ([1, 1, -1], np.nan)],
)
def test_the_crossing_is_the_last_one(lead, expected):
    assert crossing(pd.Series(lead, [10, 20, 30])) == pytest.approx(expected, nan_ok=True)


def test_the_jackknife_of_a_mean_is_its_standard_error():
    runs = np.random.default_rng(0).random(30)
    assert jackknife(float, runs) == pytest.approx((runs.mean(), pd.Series(runs).sem()))


@pytest.mark.parametrize("exponent", [-0.5, -0.2, 0])
def test_a_planted_bandwidth_law_is_recovered(exponent):
    rows = [
        (model, size, h, np.log(h / (size / 3000) ** exponent) ** 2 + model)
        for model in range(3)
        for size in (4000, 1000, 16_000)
        for h in (0.125, 0.25, 0.5, 1, 2, 4)
    ]
    best = best_bandwidths(pd.DataFrame(rows, columns=["run", "T", "h", "absolute_error"]))
    np.testing.assert_allclose(best["value"], (best["T"] / 3000) ** exponent)
    np.testing.assert_allclose(best["exponent"], exponent, atol=1e-9)


def test_a_pool_of_models_is_taken_in_turn_with_fresh_visitors():
    table = replace(STUDY, pool=[7, 3]).online(range(4), [300])
    assert table["model"].tolist() == [7, 3, 7, 3]
    assert table["value"][0] != table["value"][2]


def test_a_planted_model_is_the_one_picked_from_its_curves():
    study, steps = replace(STUDY, policies=["linucb", "ucb_log"]), [500, 1000, 2000]
    planted = replace(study, pool=[4]).online([0], steps, 8)
    published = planted[["policy", "T", "value"]].set_axis(["series", "t", "value"], axis=1)
    singles = study.singles(6, 8, steps)
    assert nearest_models(singles, published.replace("ucb_log", "ucb"), "log", 1) == [4]


@pytest.mark.parametrize("planted", [0, -0.5, -1])
def test_the_planted_law_has_the_least_error(planted):
    rows = [
        (0, size, h, abs(np.log(h / (size / 2000) ** planted)))
        for size in (500, 2000, 8000)
        for h in (0.125, 0.25, 0.5, 1, 2, 4, 8)
    ]
    sweep = pd.DataFrame(rows, columns=["run", "T", "h", "absolute_error"])
    for exponent in (0, -0.5, -1):
        expected = abs(exponent - planted) * np.log(4) * 2 / 3
        assert errors_under_law(sweep, exponent).item() == pytest.approx(expected, abs=0.05)
