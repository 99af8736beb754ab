"""A log's times and clusters, from arrays and from tables."""

import numpy as np
import pandas as pd
import pytest

import rebandit as rb

DAYS = pd.to_datetime(["2024-01-30", "2024-01-31", "2024-02-14"])
SECONDS = [1706572800.0, 1706659200.0, 1707868800.0]


def make(**options):
    return rb.Log(np.ones((3, 1)), [0, 1, 0], [0, 1, 1], **options)


def table(**columns):
    return pd.DataFrame({"arm": ["a", "b", "a"], "click": [0, 1, 1], **columns})


@pytest.mark.parametrize(
    "times", [SECONDS, DAYS, DAYS.to_numpy("datetime64[D]"), DAYS.tz_localize("UTC")]
)
def test_dates_become_seconds(times):
    assert make(times=times).times.tolist() == SECONDS


@pytest.mark.parametrize(
    "times",
    [
        SECONDS,
        DAYS,
        DAYS.date,
        DAYS.tz_localize("UTC"),
        DAYS.strftime("%Y-%m-%d %H:%M"),
        DAYS.strftime("%d/%m/%Y"),
    ],
)
def test_a_table_keeps_its_times_in_the_order_of_its_events(times):
    frame = table(timestamp=times)
    assert rb.read_log(frame).times.tolist() == SECONDS
    assert rb.read_log(frame[::-1], sort_by_time=True).times.tolist() == SECONDS


def test_picked_events_keep_their_times_and_clusters():
    log = make(times=[5, 6, 7], clusters=["x", "y", "x"])
    assert log[1:].times.tolist() == [6, 7]
    assert (log.clusters.tolist(), log[[2, 0]].clusters.tolist()) == ([0, 1, 0], [0, 0])
    assert rb.assume_propensities(log, {0: 2, 1: 1}).clusters.tolist() == [0, 1, 0]


def test_a_cluster_column_is_no_feature_and_needs_every_cell():
    log = rb.read_log(table(home=[7, 9, 7]), cluster="home")
    assert (log.feature_names, log.clusters.tolist()) == (("constant",), [0, 1, 0])
    with pytest.raises(rb.InputError, match="'home': the value is missing"):
        rb.read_log(table(home=["x", None, "x"]), cluster="home")


@pytest.mark.parametrize(
    "options",
    [
        {"times": [1, 2]},
        {"times": [1, np.nan, 3]},
        {"times": ["a", "b", "c"]},
        {"times": pd.to_datetime(["2024-01-01", None, "2024-01-02"])},
        {"clusters": [1, 2]},
        {"clusters": [[1], [2], [3]]},
        {"clusters": [1, np.nan, 3]},
        {"clusters": ["a", None, "b"]},
    ],
)
def test_bad_times_and_clusters_are_refused(options):
    with pytest.raises(rb.InputError, match=next(iter(options))):
        make(**options)
