import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit_papers.nicol2014.drift_runs import DriftCase, window_sweep
from rebandit_papers.nicol2014.more_data import shortfalls

CASE = DriftCase(model={}, ucb={"bonus": "log"}, changes=3, run=0, size=4000, seed=0)


def test_the_truth_is_the_mean_of_the_clicks_that_online_runs_get():
    visits = CASE.visits(40)
    clicks = [rb.simulate(CASE.policy, *(part[1000:2000] for part in each[:2])) for each in visits]
    truth = CASE.truth(visits, slice(1000, 2000))
    assert truth == pytest.approx(np.mean([run.value for run in clicks]), abs=0.008)


def test_one_window_is_plain_bred_and_short_ones_vary_more():
    table = pd.DataFrame(window_sweep(CASE, 2, 6, [1, 400])).set_index(["window", "series"])
    pd.testing.assert_series_equal(
        *(row for _, row in table.loc[4000].iterrows()), check_names=False
    )
    assert table.loc[(200, "apart"), "spread"] > 3 * table.loc[(4000, "apart"), "spread"]


def test_replay_catches_up_only_where_the_articles_stay():
    runs = [shortfalls({"ucb": rb.UCB(0.3)}, {}, 500, [1, 16], run, 0) for run in range(12)]
    means = pd.concat(runs).groupby(["environment", "T"])["value"].mean()
    assert means["renewed", 500] == means["static", 500]
    assert means["renewed", 8000] > 2 * abs(means["static", 8000])
