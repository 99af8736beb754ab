"""Runs are fair, and their numbers are those that a plain loop gives."""

import numpy as np
import pandas as pd
import pytest
import twins
from checkouts import ROOT

import rebandit as rb
from rebandit._utils.user_code import load
from rebandit_papers.experiments.runs import Environment, tune_and_run
from rebandit_papers.real_data.datasets import SHIPPED_FILES


@pytest.mark.parametrize(
    ("spec", "against"),
    [
        ("chou:d=3,K=4,law=sphere", "best mean reward"),
        ("news:intercept=true", "best mean reward"),
        ("mine:gaps", "best mean reward"),
        ("mine:hidden", "best reward"),
        ("vowel", "best reward"),
    ],
)
def test_rewards_and_regrets_are_those_of_a_plain_loop(spec, against):
    environment = Environment(spec, 40, 1)
    found = tune_and_run(environment, "linucb:alpha=0.3", 2, 3)
    assert found["regret_against"] == against
    assert found["steps"].tolist() == list(range(1, 41))
    for number in range(3):
        contexts, rewards, means = environment.run("fresh", number).sample
        pools = [list(range(rewards.shape[1]))] * 40
        arms = twins.simulate(rb.LinUCB(0.3), contexts, rewards, pools)
        earned = [row[arm] for row, arm in zip(rewards, arms, strict=True)]
        lost = [max(row) - row[arm] for row, arm in zip(means, arms, strict=True)]
        assert found["reward"][number] == pytest.approx(pd.Series(earned).expanding().mean())
        assert found["regret"][number] == pytest.approx(np.cumsum(lost))


def test_settings_meet_the_same_runs_and_the_winner_fresh_ones():
    found = tune_and_run(Environment("mine:gaps:noise=0.1", 30, 0), "mine:Arm:arm=[0,1,2]", 4, 5)
    played = {arm: set() for arm in range(3)}
    for arm, *contexts in load("mine", "SEEN"):
        played[arm].add(tuple(contexts))
    assert played[0] == played[2] < played[1]
    assert (len(played[0]), len(played[1])) == (4, 4 + 5)
    assert found["chosen"] == "mine:Arm:arm=1"
    assert found["scores"].mean(axis=1) == pytest.approx([0.1, 0.4, 0.3], abs=0.03)
    assert not np.any(found["regret"])


@pytest.mark.parametrize(
    ("spec", "tried"),
    [
        ("mine:Arm:arm=[0,1],sizes=(2,3)", ["arm=0,sizes=(2, 3)", "arm=1,sizes=(2, 3)"]),
        ("mine:Arm:sizes=[2,3]+try:arm=[0,1]", ["sizes=[2, 3],arm=0", "sizes=[2, 3],arm=1"]),
    ],
)
def test_a_sequence_can_be_one_value(spec, tried):
    assert list(Environment("chou", 5, 0).candidates(spec)) == [f"mine:Arm:{s}" for s in tried]


@pytest.mark.filterwarnings("ignore:Wild draws")
@pytest.mark.parametrize("policy", ["mine:Wild", "lints", "linucb+scaled+delayed:batch=3"])
def test_a_run_follows_from_the_seed_and_its_number_alone(policy):
    few, more, other = (
        tune_and_run(Environment("mine:globally", 20, seed), policy, 2, runs)["reward"]
        for seed, runs in ((0, 2), (0, 3), (1, 2))
    )
    np.testing.assert_array_equal(few, more[:2])
    assert len({curve[-1] for curve in (*more, *other)}) == 5


@pytest.mark.parametrize("name", SHIPPED_FILES)
def test_each_shipped_data_set_is_an_environment(name):
    found = tune_and_run(Environment(name, 300, 0), "uniform", 2, 2)
    assert found["data"] == "real data, simulated feedback"
    assert 0 < np.mean(found["reward"], axis=0)[-1] < 0.25


def test_a_users_table_gives_what_the_same_shipped_data_does():
    table = pd.read_csv(ROOT / "resources/labelled/satimage.csv.gz")
    label = table.select_dtypes(exclude="number").columns.item()
    # Numbers for labels, an index, and names that in a log would have a role.
    table[label] = pd.factorize(table[label], sort=True)[0]
    names = dict(zip(table.columns.drop(label), ["weight", "count", "click", "rank"], strict=False))
    table.rename(columns=names | {label: "Kind"}).to_csv("my soil.csv", sep=";")
    ours, theirs = (
        tune_and_run(Environment(spec, 200, 0), "linucb:alpha=0.2", 2, 2)["reward"]
        for spec in ("satimage", "my soil.csv:label=kind")
    )
    np.testing.assert_allclose(ours, theirs)


def test_a_tables_arms_go_by_their_labels():
    pd.DataFrame({"label": ["b", "b", "b", "a"] * 5, "x": [0, 1] * 10}).to_csv("t.csv", index=False)
    found = tune_and_run(Environment("t.csv", 2000, 0), "always:b", 2, 2)
    assert np.mean(found["reward"], axis=0)[-1] == pytest.approx(0.75, abs=0.03)
    assert "rows recur" in found["notes"][1]
