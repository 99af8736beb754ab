"""The terminal and the page tell one story, in order, in a reader's units."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rebandit.reporting.story import Story
from rebandit.reporting.units import Units, unmarked

GREEN = "#00805e"


def write_log(means, shares=None, size=3000, noise=None, reward="click"):
    """Arms a0, a1, ... with these mean rewards: rates, or amounts with this much noise."""
    rng = np.random.default_rng(0)
    arms = rng.choice(len(means), size, p=shares)
    own = np.array(means)[arms]
    rewards = 1 * (rng.random(size) < own) if noise is None else rng.normal(own, noise)
    rows = pd.DataFrame({"arm": [f"a{arm}" for arm in arms], reward: rewards})
    rows.to_csv("log.csv", index=False)
    return rows.groupby("arm")[reward].mean(), rewards.mean()


def told(run, *options):
    """The words in the terminal and on the page, and the page's source."""
    shown = run("evaluate", "log.csv", "--method", "ips", *options, "--report", "r.html").stdout
    source = Path("r.html").read_text("utf-8")
    page = html.unescape(re.sub("<[^>]*>", "", source.partition("<body>")[2]))
    return [" ".join(each.split()) for each in (shown, page)], source


def assert_in_order(text, *parts):
    assert re.search(".*".join(map(re.escape, parts)), text), text


def test_the_best_arm_leads_the_table_and_the_chart_and_the_rest_follows(run):
    means, logged = write_log([0.1, 0.3, 0.15])
    texts, source = told(run, "--control", "a0", "--floor", "0.02")
    value = 0.94 * means.a1 + 0.02 * means.sum()
    lift = value - means.a0
    for text in texts:
        assert_in_order(
            text,
            "Deploy always:a1. It gives 'a1' to 96% of the traffic.",
            *(f"{value:.1%}", f"{logged:.1%}", "verdict always:a1"),
            *("recommended", "uniform", "worse", "always:a1 (recommended)", "The arms"),
            *(f"a1 {means.a1:.1%}", "96%", f"a0 (control) {means.a0:.1%}"),
            f"{100 * lift:+.1f} percentage points ({lift / means.a0:+.1%} in relative terms)",
            *("Who gets which arm", "96% of the traffic gets 'a1'", "6% of the traffic"),
            f"by {100 * (value - means.a1):.1f} percentage points",
            *("rebandit train log.csv -p always:a1 --floor 0.02", "How the log was read"),
        )
    assert GREEN in source


def test_what_voids_the_result_comes_first_and_nothing_is_recommended(run):
    write_log([0.1, 0.3], shares=[0.8, 0.2])
    texts, source = told(run, "--control", "a0", "--plot", "p.svg")
    for text in texts:
        assert_in_order(text, "Do not act on this result.", "BIASED", "--shares", "click rate")
        assert not re.search("deploy|recommend|rebandit train|verdict|lift", text, re.IGNORECASE)
    assert GREEN not in source + Path("p.svg").read_text("utf-8")


def test_where_the_log_cannot_tell_the_present_policy_leads_and_none_is_better(run):
    write_log([0.2, 0.2, 0.2])
    texts, source = told(run, "-p", "always:a0", "-p", "always:a2")
    for text in texts:
        assert_in_order(text, "cannot tell what to deploy", "verdict the log itself", "recommended")
        assert not re.search(r"\d (better|worse)|rebandit train", text)
    assert GREEN not in source


def test_a_floor_is_priced_though_nothing_is_deployed(run):
    means, _ = write_log([0.2, 0.2, 0.2])
    options = ("--method=ips", "--floor=0.1", "--json")
    report = json.loads(run("evaluate", "log.csv", *options).stdout)
    assert (report["decision"]["action"], report["segments"]) == ("cannot tell", None)
    value, found = report["baselines"][1]["trained"]["value"], report["exploration"]
    assert found["share"] == pytest.approx(0.3)
    assert found["cost"] == pytest.approx(0.3 / 0.7 * (value - means.mean()), abs=1e-3)


def test_short_pages_have_their_own_shares_and_the_control_is_explained(run):
    rng = np.random.default_rng(0)
    arms = rng.random((3000, 4)).argsort()[:, :2].ravel()
    rows = pd.DataFrame({"page": np.arange(6000) // 2, "position": [1, 2] * 3000, "arm": arms})
    rows = rows.assign(click=rng.random(6000) < 0.25 * arms / rows.position, propensity=0.25)
    rows[rows.index % 4 != 3].to_csv("log.csv", index=False)
    options = ("evaluate", "log.csv", "-p", "uniform", "-p", "page:3,2", "--control", "3")
    report = json.loads(run(*options, "--json").stdout)
    shares = {arm["arm"]: arm["recommended_share"] for arm in report["by_arm"]}
    assert shares == pytest.approx({3: 2 / 3, 2: 1 / 3, 1: 0, 0: 0})
    uniform, logged = report["results"][0]["trained"], report["baselines"][0]["trained"]
    assert uniform["value"] == pytest.approx(logged["value"], rel=1e-12)
    assert "A page can show it only once" in Story(report)._control().lead[0]


def test_a_void_report_still_says_how_much_explores(run):
    write_log([0.001, 0.001, 0.004])
    shown = " ".join(run("evaluate", "log.csv", "--method=ips", "--floor=0.1").stdout.split())
    assert_in_order(shown, "Do not act", "30% of the traffic explores")


def test_random_play_is_not_said_to_favour_an_arm(run):
    write_log([0.1, 0.3])
    report = json.loads(run("evaluate", "log.csv", "--method=ips", "--json").stdout)
    report["decision"] |= {"policy": "uniform", "rivals": []}
    report["results"][0]["trained"]["verdict"] = "recommended"
    report["baselines"][1]["trained"]["verdict"] = "cannot tell"
    report["segments"][0]["arm_share"], report["exploration"]["share"] = 0.5 + 1e-15, 1
    story = Story(report)
    assert unmarked(story.opening().title) == "Deploy uniform."
    assert "every choice is random" in story._segments().lead[0]


def test_amounts_read_as_amounts_and_a_loss_has_no_relative_lift(run):
    means, logged = write_log([-2_500_000, -1_500_000], noise=100_000, reward="reward")
    for text in told(run)[0]:
        assert (
            f"mean reward is estimated at {means.a1:,.0f}, against the log's {logged:,.0f}" in text
        )
        assert not re.search(r"points|relative|\de[-+]\d", text)
        assert "No traffic is set aside" in text


def test_many_arms_are_cut_but_the_control_stays(run):
    write_log([0, *range(20, 49)], noise=0.1, reward="reward")
    report = json.loads(run("evaluate", "log.csv", "--method=ips", "--control=a0", "--json").stdout)
    (arms,) = [each for each in Story(report).sections() if each.title == "The arms"]
    best = [f"a{arm}" for arm in range(29, 19, -1)]
    assert list(map(unmarked, arms.table[0].cells)) == [*best, "a0 (control)"]
    assert arms.notes[0].startswith("19 more")


def test_a_log_of_pages_speaks_of_slots_and_of_the_best_page(run):
    rng = np.random.default_rng(0)
    arms = rng.random((1500, 4)).argsort()[:, :2].ravel()
    clicks = 1 * (rng.random(3000) < np.array([0.05, 0.1, 0.4, 0.6])[arms])
    rows = {"position": [1, 2] * 1500, "arm": np.array(list("abcd"))[arms], "click": clicks}
    pd.DataFrame(rows).to_csv("log.csv", index=False)
    for text in told(run)[0]:
        assert_in_order(text, "pages of 2 slots", "Deploy page:", "best single page", "rate a slot")


@pytest.mark.parametrize(
    ("is_rate", "value", "width", "gap", "expected"),
    [
        (True, 0.378, 0.008, 0.066, ("37.8%", "+6.6 points")),
        (True, 0.0046, 0.002, -0.00067, ("0.460%", "-0.067 points")),
        (True, 0.378, 0.008, -0.00004, ("37.8%", "-0.004 points")),
        (False, 1_000_000.52, 0.04, 0.11, ("1,000,000.52", "+0.11")),
        (False, 0.00002, 0.00001, 0.0, ("0.0000200", "0")),
        (False, 3e40, 1e39, 1e39, ("3e+40", "+1e+39")),
    ],
)
def test_digits_suit_the_size_and_the_interval(is_rate, value, width, gap, expected):
    report = {"reward": {"name": None, "is_rate": is_rate}, "slots": 1, "level": 0.9}
    units = Units(report, [{"value": value, "interval": [value, value + width]}])
    assert (units.value(value), units.gap(gap)) == expected
