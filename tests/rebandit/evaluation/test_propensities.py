import json

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from benchmarks.simulated.logging_faults import Environment

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


def test_shares_are_rescaled_within_each_pool_and_the_given_log_is_untouched():
    log = rb.Log(np.ones((3, 1)), [0, 1, 2], [0, 1, 0], pools=[[0, 1, 2], [1, 2], [1, 2]])
    assumed = rb.assume_propensities(log, {0: 60, "1": 30, 2: 10})
    assert assumed.propensities == pytest.approx([0.6, 0.75, 0.25])
    assert log.propensities is None


@pytest.mark.parametrize(
    ("shares", "message"),
    [
        ({"a": 1}, "lacks the arm 'b'"),
        ({"a": 1, "b": 1, "c": 1}, "names 'c', but the arms are 'a', 'b'"),
        ({"a": 1, "b": 0}, r"shares\['b'\]"),
        ([0.5, 0.5], "must be a dict"),
        (None, "at least 50 events"),
    ],
)
def test_refusals(shares, message):
    with pytest.raises(rb.InputError, match=message):
        rb.assume_propensities(rb.Log([[1.0], [1.0]], [0, 1], [0, 1], arm_names="ab"), shares)


@pytest.mark.parametrize("logger", ["uneven", "changing", "mixed"])
def test_estimated_propensities_mend_the_estimate_and_say_what_they_assume(logger):
    env = Environment(4, 6000)
    probabilities = (
        0.7 * env.soft() + 0.3 * env.even() if logger == "mixed" else getattr(env, logger)()
    )
    log = env.log(probabilities, None)
    with pytest.warns(rb.LogWarning, match="saw nothing else"):
        assumed = rb.assume_propensities(log)
    true = np.broadcast_to(probabilities, env.means.shape)[np.arange(6000), log.actions]
    assert np.abs(np.log(assumed.propensities / true)).mean() < 0.2
    result = rb.ips(rb.Uniform(), assumed, level=0.99)
    assert result.warnings == assumed.warnings
    assert result.interval[0] < env.means.mean() < result.interval[1]


def test_cross_fitting_finds_nothing_in_many_columns_of_noise():
    rng = np.random.default_rng(0)
    log = rb.Log(rng.normal(size=(600, 60)), rng.integers(3, size=600), rng.random(600))
    assert np.abs(rb.assume_propensities(log).propensities - 1 / 3).max() < 0.1


def test_the_commands_take_shares_or_estimate(run):
    arms = np.tile(["old, blue"] * 4 + ["new"], 200)
    pd.DataFrame({"arm": arms, "click": arms == "new"}).to_csv("test.csv", index=False)
    for option in (["--shares", "old, blue=80%, new=20%"], ["--estimate-propensities"]):
        report = json.loads(run("evaluate", "test.csv", "-p", "uniform", "--json", *option).stdout)
        assert report["results"][0]["value"] == pytest.approx(0.5, abs=0.02)
        assert "BIASED" not in run("inspect", "test.csv", *option).output
    assert "old=0.8" in run("inspect", "test.csv", "--shares", "0.8,0.2", status=2).output
