"""What voids a comparison, the verdicts, the control, the arms, the segments and exploration."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from benchmarks.simulated.experiments import experiment
from rebandit.evaluation.by_arm import arm_values
from rebandit.evaluation.estimate import Settings
from rebandit.evaluation.segments import find_segments
from rebandit.reporting.assess import assess

pytestmark = [
    pytest.mark.filterwarnings("ignore::rebandit.errors.LogWarning"),
    pytest.mark.usefixtures("few_runs"),
]


def visits(size, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"arm": rng.choice(list("abc"), size), "age": rng.integers(18, 80, size)})
    return frame.assign(device=rng.choice(["pc", "phone", "tv"], size), click=0), rng


def test_verdicts_and_the_control_are_paired_differences_of_plain_means():
    log = experiment([0.2, 0.4, 0.39], 3000, 0)
    means = [log.rewards[log.actions == arm].mean() for arm in range(3)]
    table = rb.compare({arm: rb.Always(arm) for arm in range(3)}, log, control="0")
    best, other = (str(arm) for arm in np.argsort(means)[:0:-1])
    assert table.decision[:3] == ("deploy", best, (other,))
    verdicts = {row.name: row.trained_verdict for row in (*table, table.baselines[0])}
    assert verdicts == {best: "recommended", other: "cannot tell", "0": "worse"} | {
        "the log itself": "worse"
    }
    assert table.control.value == pytest.approx(means[0])
    for row in table:
        assert row.control_lift == pytest.approx(means[int(row.name)] - means[0])
        assert row.trained_difference == pytest.approx(means[int(row.name)] - max(means))
    width = 2 * 1.645 * np.sqrt((0.2 * 0.8 + 0.4 * 0.6) / 1000)
    assert np.ptp(table.recommended.control_lift_interval) == pytest.approx(width, rel=0.05)
    decision, _, _, first, *_ = str(table).splitlines()
    assert (decision, first.split()[0]) == (f"decision: deploy {best}", best)
    with pytest.raises(rb.InputError, match="control: there is no arm 'z'"):
        rb.compare([rb.Uniform()], log, control="z")


def test_a_fault_voids_the_result_unless_it_is_a_losing_policy_s():
    log = experiment([0.01, 0.5], 1000, 0)
    sound = rb.compare([rb.Always(0), rb.Always(1)], log)
    assert (sound.decision.action, sound.voided) == ("deploy", ())
    assert "to judge Always(arm=0) closely. The other figures are not" in sound.warnings[0]
    uneven = log[(log.actions == 0) | (np.random.default_rng(0).random(1000) < 0.5)]
    seen = {"seen": rb.train(rb.UCB(), log)}
    cases = {"too few": ([rb.Uniform()], log[:100]), "uniformly": ([rb.Uniform()], uneven)}
    for words, (policies, faulty) in (cases | {"has learnt from": (seen, log)}).items():
        table = rb.compare(policies, faulty)
        assert (table.decision.action, table.recommended) == ("cannot tell", None)
        assert words in table.voided[0]
        assert table.voided[0] in table.warnings
        assert str(table).startswith("void: ")


def test_a_biased_loser_s_warning_names_it_alone():
    log = experiment([0.1, 0.6], 1000, 0)
    table = rb.compare({"seen": rb.train(rb.UCB(), log, floor=0.45)}, log)
    assert table.decision.action == "deploy"
    (warning,) = table.warnings
    assert warning.startswith("This concerns only seen, which would lose even so. The estimate")


def test_the_logger_over_again_does_not_hide_too_few_rewards():
    rng = np.random.default_rng(0)
    arms, clicks = rng.integers(10, size=4000), rng.random(4000) < 0.012
    log = rb.Log(np.ones((4000, 1)), arms, clicks, propensities=np.full(4000, 0.1))
    table = rb.compare([rb.Uniform(), rb.Always(1)], log, floor=0.01)
    assert table.decision.name != "Uniform()"
    (warning,) = table.warnings
    assert table.voided == (warning,)
    assert "held-out estimate" in warning


@pytest.mark.parametrize("names", [(1, "1"), ("mine", "the log itself")])
def test_no_policy_is_lost_to_a_name_that_is_taken(names):
    with pytest.raises(rb.InputError, match="already names a baseline or a policy"):
        rb.compare(dict.fromkeys(names, rb.Uniform()), experiment([0.2, 0.3], 100, 0))


def test_raised_propensities_void_the_result():
    rng, shares = np.random.default_rng(0), np.array([0.8, 0.2])
    arms = rng.choice(2, 2000, p=shares)
    log = rb.Log(
        np.ones((2000, 1)), arms, rng.random(2000) < 0.2 + 0.5 * arms, propensities=shares[arms]
    )
    assert rb.compare([rb.Always(1)], log, propensity_floor=0.2).decision.action == "deploy"
    assert "biases" in rb.compare([rb.Always(1)], log, propensity_floor=0.3).voided[0]


def test_a_count_of_events_that_no_one_could_collect_is_dropped():
    def needed(more):
        clicks = np.arange(4000) // 2 < np.tile([600, 600 + more], 2000)
        log = rb.Log(np.ones((4000, 1)), np.arange(4000) % 2, clicks)
        log = log[np.random.default_rng(0).permutation(4000)]
        return rb.compare([rb.Always(0), rb.Always(1)], log)[1].events_needed

    assert needed(20) == pytest.approx(4 * (1.645 + 0.84) ** 2 * 0.21 / 0.01**2, rel=0.1)
    assert needed(2) is None


def test_each_arm_has_the_weighted_mean_and_the_cluster_robust_interval_of_ips():
    rng, shares = np.random.default_rng(0), np.array([0.7, 0.3])
    users = rng.integers(300, size=3000)
    arms, rewards = rng.choice(2, 3000, p=shares), rng.normal(size=300)[users]
    weights = rng.uniform(1, 3, 3000)
    log = rb.Log(
        np.ones((3000, 1)),
        arms,
        rewards,
        3,
        [[0, 1]] * 3000,
        shares[arms],
        clusters=users,
        weights=weights,
    )
    *shown, never = arm_values(log, Settings(0.9, 3000, 0, None))
    assert np.isnan(never).all()
    for arm, found in enumerate(shown):
        direct = rb.ips(rb.Always(arm), log)
        assert found == pytest.approx([direct.value, *direct.interval], abs=2e-3)


@pytest.mark.parametrize("scale", [False, True])
def test_rules_are_in_the_table_s_own_words_and_merged(scale):
    frame, rng = visits(3000)
    frame["age"] = frame.age.mask(rng.random(3000) < 0.1)
    chosen = np.where(frame.device == "tv", 2, ~(frame.age <= 45))
    log = rb.read_log(frame.assign(click=chosen % 2), scale=scale, fill_missing=True)
    rules, member = find_segments(log, np.arange(3000), np.ones(3000), np.eye(3)[chosen], 1)
    assert [rules[member[chosen == arm][0]] for arm in range(3)] == [
        ["device is not tv", "age ≤ 45"],
        ["device is not tv", "age > 45 (or missing)"],
        ["device is tv"],
    ]
    assert len({*zip(member, chosen, strict=True)}) == len(rules) == 3


def test_the_report_says_who_gets_which_arm_and_prices_the_floor(tmp_path):
    frame, rng = visits(6000)
    liked = frame.arm == np.where(frame.device == "tv", "c", "a")
    frame["click"] = 1 * (rng.random(6000) < 0.1 + liked * np.where(frame.device == "tv", 0.6, 0.3))
    frame.to_csv(tmp_path / "log.csv", index=False)
    report = json.loads(
        json.dumps(assess(tmp_path / "log.csv", ["linucb"], floor=0.1, control="b"))
    )
    (rest, tv), agent = report["segments"], report["results"][0]["trained"]
    assert (tv["rule"], tv["arms"], rest["arms"]) == (["device is tv"], ["c"], ["a"])
    assert (tv["share"], tv["arm_share"]) == pytest.approx(((frame.device == "tv").mean(), 0.8))
    assert tv["logged"] == pytest.approx(frame.click[frame.device == "tv"].mean())
    assert [tv["value"], rest["value"]] == pytest.approx([0.58, 0.34], abs=0.03)
    mean = sum(each["share"] * each["value"] for each in (rest, tv))
    assert mean == pytest.approx(agent["value"], abs=1e-3)
    greedy = rb.evaluate(rb.Trained(rb.LinUCB()), rb.read_log(frame)).value
    cost = report["exploration"]
    assert (cost["share"], cost["cost"]) == pytest.approx((0.3, greedy - agent["value"]))
    assert cost["cost_interval"][0] < 0.3 * (0.5 - 0.7 / 3) < cost["cost_interval"][1]
    shares = {each["arm"]: each["recommended_share"] for each in report["by_arm"]}
    assert shares == pytest.approx(
        {"a": 0.1 + 0.7 * rest["share"], "b": 0.1, "c": 0.1 + 0.7 * tv["share"]}
    )
    assert "control" not in report["decision"]["command"].rpartition("log.csv")[2]


def test_the_best_single_page_is_recommended_and_its_command_trains_it(run):
    rng = np.random.default_rng(0)
    arms, slots = rng.random((2000, 4)).argsort()[:, :2].ravel(), np.tile([1, 2], 2000)
    clicks = rng.random(4000) < np.array([0.1, 0.5, 0.1, 0.8])[arms] / slots
    frame = pd.DataFrame({"arm": np.array(list("abcd"))[arms], "click": 1 * clicks})
    frame.assign(place=slots, visit=np.arange(4000) // 2).to_csv("log.csv", index=False)
    report = assess("log.csv", ["uniform"], position="place", page="visit", control="a")
    assert (report["slots"], report["reward"]) == (2, {"name": "click", "is_rate": True})
    (everyone,) = report["segments"]
    assert (everyone["rule"], everyone["arms"], everyone["arm_share"]) == ([], ["d", "b"], 1)
    assert report["control"]["value"] == pytest.approx(clicks[arms == 0].mean())
    assert [each["recommended_share"] for each in report["by_arm"]] == [0.5, 0.5, 0, 0]
    _, *words = shlex.split(report["decision"]["command"])
    assert {"--position", "--page"} <= {*words}
    run(*words)
    assert rb.load("agent.npz").choose({}).arm == "d"
