"""Both papers' protocols on data whose truth is known, and what is made of their runs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from checkouts import ROOT
from scipy.stats import ttest_rel

import rebandit as rb
from rebandit_papers.environments.behaviour import with_memberships
from rebandit_papers.environments.labelled import TableModel
from rebandit_papers.environments.shipped import read_dataset
from rebandit_papers.real_data.protocol_tables import summarise_estimates, summarise_policies
from rebandit_papers.real_data.protocols import replay_and_bred, tune_and_test

# Four kinds of user, each of whom wants another arm.
KINDS = TableModel(np.eye(4), np.eye(4))


@pytest.fixture(scope="module")
def visits():
    return read_dataset("web_visits_r6b", ROOT / "resources/behaviour/msweb.csv.gz")


def test_the_web_visits_have_yahoos_shapes(visits):
    assert visits.features.shape == (32_710, 136)
    assert visits.means.mean() == pytest.approx(0.032, abs=0.0005)
    small = with_memberships(visits)
    assert (small.features.shape, small.n_arms) == ((16_355, 6), 30)
    assert (small.features >= 0).all()
    assert small.features[:, :5].sum(axis=1) == pytest.approx(small.features[:, 5])
    best_for_cluster = pd.DataFrame(small.means).groupby(small.features[:, :5].argmax(1)).mean()
    assert best_for_cluster.idxmax(axis=1).nunique() >= 3


def test_memberships_know_nothing_of_their_own_users_rewards(visits):
    visits = TableModel(visits.features[:2000], visits.means[:2000])
    numbered = np.column_stack([visits.means, 1e-300 * np.arange(2000)])
    kept = (with_memberships(replace(visits, means=numbered)).means[:, -1] * 1e300).round()
    before = with_memberships(visits).features
    for users, moves in ((kept, False), (np.setdiff1d(np.arange(2000), kept), True)):
        means = visits.means.copy()
        means[users.astype(int), 0] = 1
        after = with_memberships(replace(visits, means=means)).features
        assert (not np.array_equal(before, after)) == moves


def test_the_test_ctr_and_the_online_one_measure_the_same_short_run():
    grid = {"alpha": [0.2], "beta": [0.2], "eta": [0.9]}
    plan = {"tuning_visits": 100, "testing_visits": 80, "grid": grid}
    runs = tune_and_test(KINDS, plan, range(150), 0).assign(dataset="kinds")
    table = summarise_policies(runs, 0.95).set_index("series")
    assert table["ctr_testing"].to_numpy() == pytest.approx(table["ctr_online"], abs=0.04)
    assert table.loc["random", "ctr_online"] == pytest.approx(0.25, abs=0.03)
    # Of 20 steps, 1.5 are wasted on each kind. To stay on the first arm would earn 0.25.
    assert table.loc["linucb", "ctr_online"] == pytest.approx(0.71, abs=0.04)
    assert table.loc["lingreedy", "ctr_online"] > 0.45
    online = runs.pivot(index="run", columns="series", values="online")
    paired = ttest_rel(online["random"], online["linucb"]).confidence_interval(0.95)
    assert table.loc["random", ["lead_low", "lead_high"]].tolist() == pytest.approx(paired)


def test_bred_is_better_than_replay_unless_the_jitter_drowns_the_context():
    plan = {"sizes": [100], "bandwidths": [50], "truth_runs": 50, "logs": 20, "replicates": 3}
    runs = replay_and_bred(KINDS, rb.LinUCB(alpha=0.2), plan, 0)
    table = summarise_estimates(runs.assign(dataset="kinds", policy="linucb"), 0.95)
    assert table["truth"].tolist() == pytest.approx([1 - 4 * 1.5 / 100] * 3, abs=0.01)
    assert table["against_replay"].tolist() == ["", "better", "worse"]
