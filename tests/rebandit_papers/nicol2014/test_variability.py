import numpy as np
import pandas as pd
import pytest

from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.nicol2014.variability import variability
from rebandit_papers.theory.fixed_runs import CHOICES, CLICKS, run_limit


def planted(ratio, models, seed, replicates=3):
    """Models that differ widely, logs whose estimates have sd `ratio`, and replicates of sd 1."""
    rng = np.random.default_rng(seed)
    centres = np.repeat(rng.normal(0, 50, models), 2) + rng.normal(0, ratio, 2 * models)
    values = rng.normal(centres, 1, (replicates, 2 * models))
    columns = {"value": values.mean(axis=0), "sd": values.std(axis=0, ddof=1)}
    table = pd.DataFrame(columns).reset_index(names="run")
    return variability(table.assign(policy="p", T=1, replicates=replicates)).iloc[0]


@pytest.mark.parametrize("ratio", [0.5, 1, 2])
def test_a_planted_ratio_is_recovered_whatever_the_models_and_the_replicates_add(ratio):
    assert planted(ratio, 20_000, 0)["value"] == pytest.approx(ratio, rel=0.03)


def test_the_standard_error_is_the_spread_of_the_ratio():
    found = pd.DataFrame(planted(1.5, 100, seed) for seed in range(150))
    assert found["se"].mean() == pytest.approx(found["value"].std(), rel=0.15)


@pytest.mark.parametrize("name", CHOICES)
def test_a_fixed_policys_ratio_is_that_of_self_normalised_weighting(name):
    choices, logs = CHOICES[name], run_limit(name, [2000], 20_000, 0)
    ctr = (choices * CLICKS).sum() / 3
    squares = CLICKS * (1 - ctr) ** 2 + (1 - CLICKS) * ctr**2
    expected = np.sqrt(4 * (choices**2 * squares).sum() / 3 / (ctr * (1 - ctr)))
    logs = logs.rename(columns={"bred": "value", "spread": "sd"}).reset_index(names="run")
    found = variability(logs.assign(replicates=np.inf))["value"].item()
    assert found == pytest.approx(expected, rel=0.03)


def test_each_model_gives_two_different_logs():
    table = NewsStudy({}, 1.0, 1.0, 0, pool=[7, 3], policies=["ucb_log"]).twice(1800, [300], 50, 2)
    assert table["model"].tolist() == [7, 7, 3, 3, 7, 7]
    assert table["value"].is_unique
