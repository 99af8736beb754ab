"""Simulated trials, each with the cause that its warning must name first."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rebandit as rb
from rebandit.diagnostics.log_checks import diagnose

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


def people(size, seed, share=0.5):
    rng = np.random.default_rng(seed)
    columns = {"age": rng.integers(25, 80, size), "score": rng.normal(size=size)}
    frame = pd.DataFrame(columns | {"urban": rng.integers(2, size=size)})
    frame["arm"] = np.where(rng.permutation(size) < share * size, "new", "old")
    frame["click"] = 1 * (rng.random(size) < 0.2 + 0.1 * (frame.arm == "new"))
    return frame, rng


def with_outcome(size, seed, name="z", binary=True):
    frame, rng = people(size, seed)
    later = rng.normal(size=size) + 0.6 * (frame.arm == "new")
    frame[name] = 1 * (later > 0.8) if binary else later
    return frame.assign(click=1 * (rng.random(size) < expit(later - 1.5)))


def villages(n_villages, seed, size=40):
    frame, rng = people(n_villages * size, seed)
    village = np.arange(len(frame)) // size
    treated = rng.random(n_villages) < 0.5
    frame["age"] += rng.integers(-8, 8, n_villages)[village]
    return frame.assign(arm=np.where(treated[village], "new", "old"), village=village)


def said(frame, **options):
    return " ".join(diagnose(rb.read_log(frame, **options)).warnings)


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize(("size", "name"), [(600, "visited"), (2000, "z"), (20_000, "z")])
def test_an_outcome_that_the_arm_affects_is_to_be_left_out_and_never_adjusted_for(
    size, name, binary
):
    for seed in range(3):
        frame = with_outcome(size, seed, name, binary)
        with pytest.raises(rb.InputError, match=rf"'{name}'.*later outcome.*--ignore") as refusal:
            rb.train(rb.LinUCB(), rb.read_log(frame))
        assert "estimate-propensities" not in str(refusal.value)
        rb.train(rb.LinUCB(), rb.read_log(frame, ignore=[name]))


def test_propensities_estimated_from_an_outcome_give_no_confident_value():
    log = rb.assume_propensities(rb.read_log(with_outcome(3000, 0, "visit")))
    assert rb.ips(rb.Always("new"), log).interval == (0, 1)
    assert np.ptp(rb.ips(rb.Always("new"), log, trust="visit").interval) < 0.1


@pytest.mark.parametrize(
    "favour",
    [
        lambda frame: expit((frame.age - 50) / 15),
        lambda frame: np.where(frame.score > 0.3, 0.8, 0.3),
        lambda frame: expit(frame.score + frame.urban),
    ],
)
def test_a_logger_that_reads_the_context_is_told_to_give_or_estimate_propensities(favour):
    frame, rng = people(3000, 0)
    frame["arm"] = rng.random(3000) < favour(frame)
    frame["click"] = rng.random(3000) < expit(frame.score + (frame.age - 50) / 20)
    assert "--estimate-propensities" in said(frame)
    assert "later outcome" not in said(frame)


@pytest.mark.parametrize("n_villages", [20, 60])
@pytest.mark.parametrize("how", ["named, shuffled", "unnamed, in blocks"])
def test_randomised_villages_are_told_to_name_their_cluster(n_villages, how):
    for seed in range(5):
        frame = villages(n_villages, seed)
        assert not said(frame, cluster="village")
        if how.startswith("named"):
            warning = said(frame.sample(frac=1, random_state=0), categorical=["village"])
        else:
            warning = said(frame.drop(columns="village"))
        assert warning.endswith("(--cluster).")
        assert "propensit" not in warning


def test_a_plain_uneven_split_is_never_blamed_on_the_context_and_still_trains():
    for size, seed in [(445, each) for each in range(15)] + [(5000, 0)]:
        frame, rng = people(size, seed, 0.42)
        # By chance, a real trial's arms differ a little in some feature.
        frame["degree"] = rng.random(size) < np.where(frame.arm == "new", 0.29, 0.25)
        log = rb.read_log(frame)
        assert all("--shares new=0.42,old=0.58" in each for each in diagnose(log).warnings)
        rb.train(rb.UCB(), log)
    with pytest.raises(rb.InputError, match="--shares"):
        rb.replay(rb.Uniform(), log)
    assert rb.replay(rb.Always("new"), log).value == frame.click[frame.arm == "new"].mean()


def test_rewards_that_vary_along_a_table_without_times_are_not_called_drift():
    frame, rng = people(4000, 0)
    frame["click"] = rng.random(4000) < np.repeat([0.1, 0.5, 0.2, 0.4], 1000)
    plain, timed = (
        " ".join(rb.compare([rb.UCB()], rb.read_log(each)).warnings)
        for each in (frame, frame.assign(timestamp=range(4000)))
    )
    assert "drift" in timed
    assert "drift" not in plain
    assert "no time column" in plain


def test_without_times_a_trained_value_allows_for_rows_that_are_only_grouped():
    frame, rng = people(9000, 0)
    last_region = np.arange(9000) >= 6000
    frame["click"] = rng.random(9000) < np.where(last_region == (frame.arm == "new"), 0.4, 0.2)
    plain, timed = (
        rb.compare([rb.Always("new")], rb.read_log(each))
        for each in (frame, frame.assign(timestamp=range(9000)))
    )
    low, high = plain[0].trained.interval
    assert low < 0.2 + 0.2 / 3 < 0.4 < high
    assert (plain.decision.action, timed.decision.action) == ("cannot tell", "deploy")


@pytest.mark.parametrize("slope", [0.0, 0.45, 2.0])
def test_the_probability_of_treatment_in_every_row_is_named(slope):
    rng = np.random.default_rng(0)
    contexts = rng.normal(size=(1500, 3))
    treated = expit(slope * contexts[:, 0] - (not slope))
    arms, clicks = rng.random((2, 1500)) < treated
    wrong, right = (
        diagnose(rb.Log(contexts, arms, clicks, propensities=each)).warnings
        for each in (treated, np.where(arms, treated, 1 - treated))
    )
    assert "the probability of arm 1 in every row" in wrong[0]
    assert right == ()


def test_a_true_feature_that_predicts_the_reward_is_settled_by_trust(run):
    frame, rng = people(2000, 0)
    frame["click"] = frame.score + 0.3 * (frame.arm == "new") + rng.normal(0, 0.2, 2000)
    frame = frame.rename(columns={"score": "spend"})
    frame.to_csv("trial.csv", index=False)
    assert "--trust" in run("train", "trial.csv", "-o", "a.npz", status=1).output
    run("train", "trial.csv", "-o", "a.npz", "-p", "ucb")
    assert "'spend'" in run("inspect", "trial.csv", "--trust", "spen", status=1).output
    report = json.loads(
        run("evaluate", "trial.csv", "-p", "linucb", "--trust", "spend", "--json").stdout
    )
    assert report["warnings"] == []
    run(*shlex.split(report["decision"]["command"])[1:])


def test_a_feature_that_lacks_the_arms_effect_does_not_stop_training_but_a_leak_does():
    for seed in range(5):
        frame, rng = people(2000, seed)
        frame["click"] = frame.score + 0.4 * (frame.arm == "new") + rng.normal(0, 0.2, 2000)
        rb.train(rb.LinUCB(), rb.read_log(frame))
        with pytest.raises(rb.InputError, match=r"'z'.*leakage"):
            rb.train(rb.LinUCB(), rb.read_log(frame.assign(z=rng.normal(frame.click, 0.4))))


def test_rows_sorted_by_a_column_and_then_by_arm_are_not_taken_for_randomised_groups():
    frame, rng = people(3000, 0)
    frame = frame.assign(region=rng.choice([*"NEW"], 3000)).sort_values(["region", "arm"])
    assert "value of 'region'" in said(frame)
    assert "--cluster" not in said(frame)
    rb.train(rb.LinUCB(), rb.read_log(frame))


def test_the_probabilities_of_a_logger_that_seldom_explores_are_named_and_not_estimated():
    frame, rng = people(2000, 0)
    explores = rng.random(2000) < 0.002
    frame["arm"] = np.where((frame.age > 50) != explores, "new", "old")
    log = rb.read_log(
        frame.assign(chance=np.where(explores, 0.002, 0.998)), features=["age", "chance"]
    )
    (warning,) = diagnose(log).warnings
    assert "'chance'" in warning
    assert "--estimate-propensities" not in warning


def test_a_good_feature_does_not_stop_training_on_ratings():
    frame, rng = people(3000, 0)
    frame["click"] = (3.5 + 0.7 * frame.score + rng.normal(0, 0.7, 3000)).round().clip(1, 5)
    rb.train(rb.LinUCB(), rb.read_log(frame))


def test_a_warm_start_s_earlier_log_is_checked_too():
    sound = with_outcome(2000, 1).assign(z=lambda frame: frame.urban[::-1].to_numpy())
    warm = rb.WarmStart(rb.LinUCB(), rb.read_log(with_outcome(2000, 0)))
    with pytest.raises(rb.InputError, match="earlier log"):
        rb.train(warm, rb.read_log(sound))


def test_every_result_carries_a_reader_s_warning_once_and_does_not_issue_it_again(recwarn, run):
    frame = people(1500, 0)[0].assign(note=None)
    log, ucb, always = rb.read_log(frame), rb.UCB(), rb.Always("new")
    (message,) = log.warnings
    recwarn.clear()
    table = rb.compare([ucb, always], log)
    results = [table, rb.replay(ucb, log), rb.bred(ucb, log, 2), rb.ips(always, log)]
    results += [each for row in (*table, *table.baselines) for each in (row.estimate, row.trained)]
    assert {each.warnings for each in results} == {(message,)}
    assert not recwarn
    frame.to_csv("trial.csv", index=False)
    for words in (
        "inspect",
        "evaluate -p ucb",
        "evaluate -p ucb --method replay",
        "train -o a.npz",
    ):
        assert run(*words.split(), "trial.csv").output.count("'note' is empty") == 1


def test_long_labels_make_no_wide_line_and_stay_apart(run):
    frame, _ = people(1500, 0, 0.3)
    long = "x" * 10_000
    frame["arm"] = long + frame.arm + long
    frame.rename(columns={"score": "a word " * 3000}).to_csv("trial.csv", index=False)
    for words, status in (("inspect", 0), ("evaluate -p ucb", 0), ("inspect --shares a=1", 1)):
        output = run(*words.split(), "trial.csv", status=status).output
        assert max(map(len, output.splitlines())) < 400
        assert len(output) < 6000
    rows = [line.split()[0] for line in run("inspect", "trial.csv").stdout.splitlines() if line]
    assert len({each for each in rows if each.startswith("xxx")}) >= 2
