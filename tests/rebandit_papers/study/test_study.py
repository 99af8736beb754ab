"""The study's pieces and its measures."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import rebandit as rb
from rebandit.specs.defaults import DEFAULT_LEARNER
from rebandit.specs.parse import parse_policy
from rebandit_papers.study.catalogue import catalogue_trials
from rebandit_papers.study.environments import ENVIRONMENTS, make_instances
from rebandit_papers.study.figure import draw_study, draw_trained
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
            for model, log, policy in product(
                ("equal_arms", "noise_5"), range(20), ("linucb", "uniform")
            )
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
        **{"trained": logs["evaluate"], "trained_truth": 0.5, "later_only": 0},
        trained_low=logs["evaluate"] - 1.5 * half_width,
        trained_high=logs["evaluate"] + 1.5 * half_width,
        deployed=logs["log"].map({0: "linucb", 1: "the best single arm"}),
    )


def test_the_measures_are_those_of_the_logs_with_the_held_out_environments_apart():
    table = measures(summarise(invented_logs(), 0.9))
    assert list(table) == ["worlds", "measure", "setting", "value", "data"]
    values = table.pivot(index="measure", columns="worlds", values="value")
    assert list(values) == ["development", "held out"]
    for measure, expected in {
        "share of logs with deploy, where nothing beats the logger": 0.1,
        "Trained: mean coverage": 1,
        "Trained: mean half-width over mean error": 3,
        "mean coverage": 1,
        "mean half-width over mean error": 2,
        "error over that of BRED tuned in hindsight (geometric mean)": 0.5,
        "share of logs with a false verdict of worse": 0,
    }.items():
        assert values.loc[measure].tolist() == pytest.approx([expected] * 2)


def test_large_errors_and_false_verdicts_show_in_the_measures():
    table = measures(summarise(invented_logs(error=0.1, verdict="worse"), 0.9))
    values = table.groupby("measure")["value"].max()
    assert values["coverage"] == values["Trained: coverage"] == 0
    assert values["share of logs with a false verdict of worse"] == 1
    assert values["p of a paired t-test that it is worse than replay"] < 0.01


def test_the_default_learner_is_the_commands():
    assert POLICIES["default"] == parse_policy(DEFAULT_LEARNER)


def test_the_committed_tables_come_out_of_the_committed_logs(tmp_path):
    folder = ROOT / "paper_outputs/evaluation"
    settings = summarise(pd.read_csv(folder / "logs.csv"), 0.9)
    for name, table in (("study", settings), ("targets", measures(settings))):
        write_csv(table, tmp_path / "table.csv")
        committed = pd.read_csv(folder / f"{name}.csv")
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "table.csv"), committed)
    coverage = readable_measures(committed).query("measure == 'coverage'").iloc[0]
    least = settings.loc[~settings["held_out"], "coverage"].min()
    assert float(coverage["lowest"].split()[0]) == float(f"{least:.3g}")


def test_a_refusal_counts_as_a_miss():
    logs = invented_logs()
    logs.loc[:9, ["evaluate", "low", "high"]] = np.nan
    news = summarise(logs, 0.9).iloc[0]
    assert (news["refused"], news["coverage"]) == (5, 0.75)


def test_the_factors_meet_in_pairs_and_two_fifths_of_the_environments_are_held_out():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())["study"]["models"]
    crossed = {name: each for name, each in ENVIRONMENTS.items() if each.logger is None}
    every = [case for name in crossed for case in cases(name, config[name])]
    table = pd.DataFrame(every).explode("learners")
    for pair in product(["environment", "logger", "pools"], ["logger", "pools", "learners"]):
        assert pair[0] == pair[1] or pd.crosstab(*(table[each].to_numpy() for each in pair)).all(
            axis=None
        ), pair
    assert table["learners"].nunique() == len(POLICIES.keys() - {"uniform", "default"})
    assert 5 * sum(each.held_out for each in ENVIRONMENTS.values()) >= 2 * len(ENVIRONMENTS)
    assert 2 * sum(each.data is not None for each in crossed.values()) >= len(crossed)


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_an_environment_s_rewards_have_the_means_that_it_states(name):
    data = [ROOT / "resources" / ENVIRONMENTS[name].data] if ENVIRONMENTS[name].data else []
    (source,) = make_instances(name, 1, data, seed=5)
    sample = source.sample(20_000, np.random.default_rng(0))
    n_arms = sample.means.shape[1]
    # A user's events count as one.
    misses = (
        (sample.rewards - sample.means).reshape(getattr(source, "visits", 1), -1, n_arms).mean(0)
    )
    assert (np.abs(misses.mean(axis=0)) <= 4 * misses.std(axis=0) / np.sqrt(len(misses))).all()
    assert (np.ptp(sample.means, axis=1).max() < 1e-12) == ENVIRONMENTS[name].futile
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
    assert settings["trained_error"].max() < 0.2
    assert len(draw_study(settings, 0.9).axes) == len(draw_trained(settings, 0.9).axes) == 3


@pytest.mark.usefixtures("few_runs")
def test_the_study_deploys_what_compare_does_and_knows_the_agent_s_truth():
    case = Case("favourites", "uniform", "fixed", 8000, ("linucb", "ucb"))
    (source,) = make_instances(case.environment, 1, [], seed=5)
    found, (log, seed) = estimates(case, [source], 1, 0.9, 5).iloc[0], case.log([source], 0, 5)
    table = rb.compare({name: POLICIES[name] for name in case.policies}, log, seed=seed)
    assert table.decision[:2] == ("deploy", found["deployed"])
    agent = rb.train(POLICIES["linucb"], log)
    arms = [agent.choose([*row, 1.0]).arm for row in np.eye(8)]
    assert found["trained_truth"] == pytest.approx(source.rates[range(8), arms].mean(), abs=0.002)


@pytest.mark.parametrize("name", ["survey", "thinned"])
def test_a_weighted_log_stands_for_its_environment(name):
    (source,) = make_instances(name, 1, [], seed=5)
    log, _ = Case(name, "uniform", "fixed", 50_000, ("linucb", "ucb")).log([source], 0, 5)
    truth = source.sample(200_000, np.random.default_rng(0)).means.mean()
    assert len(log) == 50_000
    assert np.average(log.rewards, weights=log.weights) == pytest.approx(truth, rel=0.05)
    assert log.rewards.mean() != pytest.approx(truth, rel=0.05)


def test_a_small_catalogue_runs_from_logs_to_table(few_runs):
    settings = {"items": 30, "size": 1500, "alpha": 0.5, "logs_each": 2, "runs": 4}
    table = summarise_catalogue(catalogue_trials(settings, 0.1, 0, 0.9, 5))
    assert readable_catalogue(table)["arm features"].tolist() == ["given", "withheld", "given"]
    assert table["true_lift"].min() > 0
    assert table["error"].max() < 0.06
