"""The statistics, the estimators' truths, and labels."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rebandit as rb
from rebandit.errors import InputError
from rebandit_papers.experiments import tables
from rebandit_papers.experiments.entry import completed
from rebandit_papers.experiments.figures import draw_curves
from rebandit_papers.experiments.offline import estimate_logs
from rebandit_papers.experiments.page import present
from rebandit_papers.experiments.runs import Environment, tune_and_run


def results(spec, policies, steps=10, runs=6, seed=0):
    environment = Environment(spec, steps, seed)
    found = {(spec, each): tune_and_run(environment, each, 2, runs) for each in policies}
    arrays = ("reward", "regret")
    return {keys: own | {key: np.array(own[key]) for key in arrays} for keys, own in found.items()}


def summary(runs, level=0.95):
    return tables.summary(runs, {policy: policy for _, policy in runs}, level)


def test_differences_are_paired_and_share_the_level():
    runs = results("chou", ["ucb", "linucb", "lints", "ucb:alpha=1"], steps=200)
    table, (baseline, *others) = summary(runs), (own["reward"][:, -1] for own in runs.values())
    for row, values in zip(table.iloc[1:3].itertuples(), others, strict=False):
        wanted = stats.ttest_rel(values, baseline).confidence_interval(1 - 0.05 / 3)
        assert (row.low, row.high) == pytest.approx(tuple(wanted))
    assert table["verdict"].tolist() == ["baseline", "better", "better", "cannot tell"]
    assert not table.loc[[0, 3], ["difference", "low", "high"]].any(axis=None)


def test_all_intervals_hold_at_once_as_often_as_they_should():
    policies, truths, held = (
        ["always:0", "always:1", "always:2", "uniform"],
        [0, 0.3, 0.2, 1 / 6],
        0,
    )
    for seed in range(150):
        table = summary(results("mine:gaps", policies, steps=5, runs=4, seed=seed), level=0.8)
        held += ((table["low"] <= truths) & (table["high"] >= truths)).all()
    assert 0.75 <= held / 150 <= 0.93


def test_policies_that_met_other_steps_are_not_compared():
    runs = results("chou", ["ucb"]) | results("chou", ["linucb"], seed=1)
    with pytest.raises(InputError, match="gave 'linucb' other steps than the baseline"):
        summary(runs)


def scored(spec, policy, estimator, steps=200, logs=20):
    found = estimate_logs(Environment(spec, steps, 0), policy, estimator, 0.9, logs)
    return tables.estimators({(spec, "policy", estimator): found}, 0.9).iloc[0]


@pytest.mark.parametrize(("half", "coverage"), [(0.11, 1), (0.09, 0)])
def test_an_estimator_is_scored_against_the_truth(half, coverage):
    row = scored("mine:gaps", rb.Always(1), f"mine:constant:half={half}")
    found = row[["truth", "bias", "error", "rmse", "coverage", "width"]].tolist()
    assert found == pytest.approx([0.4, 0.1, 0.1, 0.1, coverage, 2 * half])


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("news", "20 runs on each log's model"),
        ("vowel", "200 runs"),
        ("mine:hidden", "200 runs"),
        ("mine:drifting", "200 runs"),
        ("mine:new_models", "one run on each log's steps"),
    ],
)
def test_a_logs_truth_is_that_of_its_own_model(spec, words):
    row = scored(spec, rb.Always("hid" if spec == "vowel" else 1), "ips", steps=1000, logs=40)
    assert row["truth_from"].startswith(words)
    assert row["coverage"] >= 0.75
    assert abs(row["bias"]) < 0.6 * row["error"]


def test_replay_undervalues_a_learner_and_has_no_coverage():
    row = scored("chou:d=3,K=5", rb.LinUCB(), "replay")
    assert row["bias_high"] < 0
    assert np.isnan(row["coverage"])


@pytest.mark.slow
def test_any_label_stays_text():
    label = "_my $x^{ <b>idea</b> 5% & | [a](b) \\"
    policies = [{"policy": "ucb:alpha=[0.1,1]", "label": label}, {"policy": "lints", "label": "NA"}]
    entry = completed({"policies": policies}, 0)
    runs = results("mine:gaps", entry["policies"])
    present(entry, runs, {}, Path())
    assert pd.read_csv("summary.csv", keep_default_na=False)["label"].tolist() == [label, "NA"]
    assert r"\_my \$x\textasciicircum{}\{" in Path("summary.tex").read_text("utf-8")
    page = Path("experiment.html").read_text("utf-8")
    assert "<td>_my $x^{ &lt;b&gt;idea&lt;/b&gt; 5% &amp; | [a](b) \\</td>" in page
    assert (page.count("<img"), page.count("<table")) == (2, 2)
    assert all(
        c.execution_count for c in nbformat.read("experiment.ipynb", 4).cells if "outputs" in c
    )
    figure = draw_curves(pd.read_csv("reward.csv"), entry["policies"], ["reward"])
    assert [text.get_text() for text in figure.legends[0].texts] == [label, "NA"]
    assert "simulated" in figure.axes[0].get_title()
