"""The study's pieces and its measures."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from rebandit_papers.study.catalogue import catalogue_trials
from rebandit_papers.study.environments import ENVIRONMENTS, make_instances
from rebandit_papers.study.figure import draw_study
from rebandit_papers.study.loggers import LOGGERS, changing_pools
from rebandit_papers.study.rivals import rival_estimates
from rebandit_papers.study.settings import POLICIES, Case, cases, online_truths
from rebandit_papers.study.summary import (
    measures,
    readable_catalogue,
    readable_measures,
    summarise,
    summarise_catalogue,
)
from rebandit_papers.study.trials import estimates
from rebandit_papers.tidy import write_csv

ROOT = Path(__file__).parents[3]


def invented_logs(error=0.01, half_width=0.02, verdict="cannot tell"):
    """LinUCB and random play are worth the same, and only LinUCB's estimate errs."""
    signs = np.resize([1.0, -0.5, 0.5, -1.0], 20) / 0.75
    logs = pd.DataFrame(
        [
            (model, log, policy, 0.5 + error * signs[log] * (policy == "linucb"))
            for model, log, policy in product(("news", "digits"), range(20), ("linucb", "uniform"))
        ],
        columns=["model", "log", "policy", "evaluate"],
    )
    return logs.assign(
        **{"logger": "uniform", "pools": "fixed", "T": 1000, "truth": 0.5, "truth_se": 0.0},
        **{"replay": 0.45, "bred_jitter": 0.51, "bred_best": 0.52, "bandwidth": 1.0},
        low=logs["evaluate"] - half_width,
        high=logs["evaluate"] + half_width,
        gap_half_width=half_width,
        verdict=verdict,
    )


def test_the_measures_are_those_of_the_logs_with_the_held_out_environments_apart():
    table = measures(summarise(invented_logs(), 0.9))
    assert list(table) == ["worlds", "measure", "setting", "value", "data"]
    values = table.pivot(index="measure", columns="worlds", values="value")
    assert list(values) == ["development", "held out"]
    for measure, expected in {
        "mean coverage": 1,
        "mean half-width over mean error": 2,
        "error over that of BRED tuned in hindsight (geometric mean)": 0.5,
        "share of logs with a false verdict of worse": 0,
    }.items():
        assert values.loc[measure].tolist() == pytest.approx([expected] * 2)


def test_large_errors_and_false_verdicts_show_in_the_measures():
    table = measures(summarise(invented_logs(error=0.1, verdict="worse"), 0.9))
    values = table.groupby("measure")["value"].max()
    assert values["coverage"] == 0
    assert values["share of logs with a false verdict of worse"] == 1
    assert values["p of a paired t-test that it is worse than replay"] < 0.01


def test_the_committed_tables_come_out_of_the_committed_logs(tmp_path):
    folder = ROOT / "paper_outputs/evaluation"
    settings = summarise(pd.read_csv(folder / "logs.csv"), 0.9)
    for name, table in (("study", settings), ("targets", measures(settings))):
        write_csv(table, tmp_path / "table.csv")
        committed = pd.read_csv(folder / f"{name}.csv")
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "table.csv"), committed)
    coverage = readable_measures(committed).query("measure == 'coverage'").iloc[0]
    least = settings.loc[~settings["held_out"], "coverage"].min()
    assert float(coverage["lowest"].split()[0]) == pytest.approx(least)


def test_a_refusal_counts_as_a_miss():
    logs = invented_logs()
    logs.loc[:9, ["evaluate", "low", "high"]] = np.nan
    news = summarise(logs, 0.9).iloc[0]
    assert (news["refused"], news["coverage"]) == (5, 0.75)


def test_the_factors_meet_in_pairs_and_a_third_of_the_environments_are_held_out():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())["study"]["models"]
    every = [case for name in ENVIRONMENTS for case in cases(name, config[name])]
    table = pd.DataFrame(every).explode("learners")
    for pair in product(["environment", "logger", "pools"], ["logger", "pools", "learners"]):
        assert pair[0] == pair[1] or pd.crosstab(*(table[each].to_numpy() for each in pair)).all(
            axis=None
        ), pair
    assert table["learners"].nunique() == len(POLICIES) - 1
    assert 3 * sum(each.held_out for each in ENVIRONMENTS.values()) == len(ENVIRONMENTS)
    assert 2 * sum(each.data is not None for each in ENVIRONMENTS.values()) >= len(ENVIRONMENTS)


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_an_environment_s_rewards_have_the_means_that_it_states(name):
    data = [ROOT / "resources" / ENVIRONMENTS[name].data] if ENVIRONMENTS[name].data else []
    sample = make_instances(name, 1, data, seed=5)[0].sample(20_000, np.random.default_rng(0))
    misses = sample.rewards - sample.means
    assert (np.abs(misses.mean(axis=0)) <= 4 * misses.std(axis=0) / np.sqrt(20_000)).all()
    assert name != "rare_clicks" or sample.means.mean() == pytest.approx(0.04, 0.02)


@pytest.mark.parametrize("logger", LOGGERS)
def test_a_logger_draws_arms_on_offer_with_the_probabilities_that_it_states(logger):
    rng = np.random.default_rng(0)
    sample = make_instances("products", 1, [], seed=5)[0].sample(20_000, rng)
    offered = changing_pools(20_000, 6, rng)
    actions, probabilities = LOGGERS[logger](sample, offered, rng)
    assert ((probabilities > 0) == offered).all()
    weights = 1 / probabilities[np.arange(20_000), actions]
    np.testing.assert_allclose(np.bincount(actions, weights), offered.sum(axis=0), rtol=0.08)


@pytest.mark.usefixtures("few_runs")
def test_a_small_study_runs_from_logs_to_figure():
    case = Case("news", "skewed", "changing", 1000, ("linucb", "ucb"))
    instances = make_instances("news", 1, [], seed=5)
    truths = online_truths(case, instances, 10, 5)
    logs = estimates(case, instances, 4, 0.9, 5).merge(truths)
    logs = logs.merge(rival_estimates(case, instances, truths, 4, 2, 5), how="left")
    settings = summarise(logs.assign(model="news", logger="skewed", pools="changing", T=1000), 0.9)
    assert settings["logs"].tolist() == [4, 4]
    assert settings["evaluate_error"].mean() < settings["replay_error"].mean()
    assert len(draw_study(settings, 0.9).axes) == 3


def test_a_small_catalogue_runs_from_logs_to_table(few_runs):
    settings = {"items": 30, "size": 1500, "alpha": 0.5, "logs_each": 2, "runs": 4}
    table = summarise_catalogue(catalogue_trials(settings, 0.1, 0, 0.9, 5))
    assert readable_catalogue(table)["arm features"].tolist() == ["given", "withheld", "given"]
    assert table["true_lift"].min() > 0
    assert table["error"].max() < 0.06
