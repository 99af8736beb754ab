"""The commands print what the library computes, and fail with one message."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import rebandit as rb
from rebandit.specs.defaults import DEFAULT_POLICIES
from rebandit.specs.registry import POLICIES

OWN = """
class Always:
    def __init__(self, arms=(0,), fail=False):
        self.arm, self.fail = arms[-1], fail

    def select(self, context):
        return self.arm

    def update(self, context, arm, reward):
        print("learning")
        if self.fail:
            {}["absent"]
"""
TWO = ("--policy", "ucb", "--policy", "linucb:alpha=0.5")


def test_auto_gives_the_comparison_in_the_order_asked(run):
    options = ("--level", "0.8", "--floor", "0.02", "--json")
    report = json.loads(run("evaluate", "clicks.csv", *TWO, *options).stdout)
    policies, log = [rb.UCB(), rb.LinUCB(alpha=0.5)], rb.read_log("clicks.csv")
    rows = rb.compare(policies, log, level=0.8, floor=0.02)
    assert (report["events"], report["arms"], report["warnings"]) == (1500, 4, [])
    assert [(r["policy"], r["rank"]) for r in report["results"]] == [("ucb", 2), (TWO[3], 1)]
    for result, row in zip(reversed(report["results"]), rows, strict=True):
        assert result["value"] == row.estimate.value
        assert result["interval"] == list(row.estimate.interval)
        assert result["difference_interval"] == list(row.difference_interval)
        assert (result["accepted"], result["verdict"]) == (row.estimate.accepted, row.verdict)
        assert result["trained"]["value"] == row.trained.value
        assert result["trained"]["lift_interval"] == list(row.trained_lift_interval)


@pytest.mark.parametrize(
    ("options", "library"),
    [
        (["replay"], lambda policy, log: rb.replay(policy, log, seed=3)),
        (
            ["bred", "--replicates", "4", "--jitter", "0.1"],
            lambda policy, log: rb.bred(policy, log, 4, 0.1, seed=3),
        ),
    ],
)
def test_replay_and_bred_give_the_library_value_and_no_interval(run, options, library):
    arguments = ("evaluate", "clicks.csv", "-p", "LinTS", "--seed", "3", "--method", *options)
    (result,) = json.loads(run(*arguments, "--json").stdout)["results"]
    expected = library(rb.LinTS(), rb.read_log("clicks.csv"))
    assert (result["value"], result["accepted"]) == (expected.value, expected.accepted)
    assert (result["method"], result["interval"], result["trained"]) == (options[0], None, None)
    shown = run(*arguments, "--plot", "plot.pdf")
    assert re.search(rf"LinTS +{expected.value:.1%} +{expected.accepted:,}", shown.stdout)
    assert "gives no interval" in " ".join(shown.stdout.split())
    assert shown.stderr == ""
    assert Path("plot.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "spec",
    ["mine:Always:arms=[0,2]", "mine:Always,arms=(2,),fail=false", "./mine.py:Always:arms=[2]"],
)
def test_own_policy_with_settings(run, spec):
    Path("mine.py").write_text(OWN)
    shown = run("evaluate", "clicks.csv", "--policy", spec, "--method", "replay", "--json")
    log = rb.read_log("clicks.csv")
    assert json.loads(shown.stdout)["results"][0]["value"] == log.rewards[log.actions == 2].mean()


def test_own_policy_is_compared_with_a_built_in_one(run):
    Path("mine.py").write_text(OWN)
    shown = run("evaluate", "clicks.csv", "-p", "mine:Always:arms=[3]", "-p", "linucb", "--json")
    own, log = json.loads(shown.stdout)["results"][0], rb.read_log("clicks.csv")
    assert own["value"] == pytest.approx(log.rewards[log.actions == 3].mean(), abs=0.02)
    assert own["verdict"] == "worse"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.csv", "absent.csv: no such file"),
        ("broken.py", "no column is called arm"),
        ("clicks.csv --reward device", "line 2, column 'device'"),
        ("clicks.csv -p linucp", "Choose from always, epsilongreedy"),
        ("clicks.csv -p linucb:alpha", "name=value"),
        ("clicks.csv -p linucb:alpha=-1", "alpha must be a finite number"),
        ("clicks.csv -p linucb:alpha=1,alpha=2", "set twice"),
        ("clicks.csv -p linucb:beta=1", "no setting 'beta'"),
        ("clicks.csv -p absent:Mine", "no module absent"),
        ("clicks.csv -p mine:Never", "defines no Never"),
        ("clicks.csv -p mine:Always:rate=1", "unexpected keyword argument 'rate'"),
        ("clicks.csv -p mine:Always:arms=[9]", "Always.select returned 9"),
        ("clicks.csv -p broken:Mine", "broken.py, line 1: your policy raised ModuleNotFound"),
        ("clicks.csv -p mine:Always:fail=true --method replay", "mine.py, line 12: your policy"),
        ("clicks.csv --level 90", "level must be"),
        ("clicks.csv --jitter 0.1", "jitter belongs to the method bred"),
        ("clicks.csv --method replay --floor 0.1", "floor belongs to the method auto"),
        ("clicks.csv --method bred", "bred needs jitter (--jitter)"),
        ("clicks.csv -p absent.npz", "absent.npz: No such file"),
        ("clicks.csv --method replay --horizon 9", "horizon belongs to the method auto"),
        ("clicks.csv --propensity-floor 0.1", "the log has no propensities"),
    ],
)
def test_refusal_is_one_message_and_no_output(run, arguments, cause):
    Path("mine.py").write_text(OWN)
    Path("broken.py").write_text("import what_is_not_installed")
    result = run("evaluate", *arguments.split(), "--json", "--plot", "plot.png", status=1)
    (message,) = result.stderr.replace("learning\n", "").splitlines()
    assert cause in message
    assert result.stdout == ""
    assert not Path("plot.png").exists()


FAILING = """
import numba
import rebandit as rb

plain = rb.Fixed(lambda context: 1 / 0)

@numba.njit
def failing(context):
    if len(context):
        raise ZeroDivisionError
    return context

compiled = rb.Fixed(failing)
"""


@pytest.mark.parametrize("method", ["auto", "replay"])
@pytest.mark.parametrize(("name", "where"), [("plain", "failing.py, line 5: "), ("compiled", "")])
def test_a_failing_fixed_function_is_one_message(run, method, name, where):
    Path("failing.py").write_text(FAILING)
    result = run("evaluate", "clicks.csv", "-p", f"failing:{name}", "--method", method, status=1)
    (message,) = result.stderr.splitlines()
    assert f"{where}your policy raised ZeroDivisionError" in message


def test_a_fault_of_ours_is_not_blamed_on_the_user(run, monkeypatch):
    monkeypatch.setattr("rebandit.policies.custom_states._global_randomness", lambda: 1 / 0)
    Path("mine.py").write_text(OWN)
    with pytest.raises(ZeroDivisionError):
        run("evaluate", "clicks.csv", "-p", "mine:Always", "--method", "replay")


def test_plot_that_cannot_be_written_is_refused(run):
    arguments = ("evaluate", "clicks.csv", "-p", "ucb", "--method", "replay", "--plot")
    assert "must end in .png" in run(*arguments, "plot.doc", status=2).stderr
    assert "could not be written" in run(*arguments, "clicks.csv/plot.png", status=1).stderr


def test_inspect_shows_roles_balance_and_warnings(run):
    rows = "a,1,u\n" * 150 + "b,0,v\n" * 50 + "b,?,v\n"
    Path("skewed.csv").write_text("shown,click,kind\n" + rows)
    arguments = ("inspect", "skewed.csv", "--arm", "shown", "--drop-bad-rows")
    shown = run(*arguments).stdout
    assert re.search(r"a +150 +100 +1\.000\nb +50 +100 +0\.000", shown)
    for expected in ("Arm: column 'shown'", "WARNING: Dropped 1 of 201", "BIASED"):
        assert expected in shown
    summary = json.loads(run(*arguments, "--json", "--ignore", "kind").stdout)
    assert (summary["features"], summary["balance"][1]["events"]) == (1, 50)


def test_labels_stay_text(run):
    labels = ["<b>bold</b>", r"$\frac{1$", "=1+1", "\x1b[31mred", "{events}"]
    path = Path(r"$\nonsense$ <i>.csv")
    path.write_text("arm,reward\n" + "".join(f"{a},{n % 2}\n" for n, a in enumerate(labels * 9)))
    summary = json.loads(run("inspect", str(path), "--json").stdout)
    assert [arm["arm"] for arm in summary["balance"]] == sorted(labels)
    shown = run("inspect", str(path)).stdout
    assert all(label.replace("\x1b", r"\x1b") in shown for label in labels)
    Path(r"_$\x$.py").write_text(OWN)
    run("evaluate", str(path), "-p", r"_$\x$.py:Always", "--method", "replay", "--plot", "plot.svg")
    assert ElementTree.parse("plot.svg").getroot().tag.endswith("svg")
    assert Path("plot.svg").read_text().count(r"_$\x$.py:Always") == 1


def test_demo_needs_no_file_and_lands_near_the_truth(run):
    results = json.loads(run("demo", "--json", "--save", "kept.csv").stdout)["results"]
    assert tuple(result["policy"] for result in results) == DEFAULT_POLICIES
    for estimate in (*results, *(result["trained"] for result in results)):
        assert estimate["value"] == pytest.approx(estimate["truth"], abs=0.03)
    assert len(rb.read_log("kept.csv")) == 5000
    assert "kept.csv exists" in run("demo", "--save", "kept.csv", status=1).stderr


def test_help_names_every_policy(run):
    assert set(POLICIES) <= set(re.findall(r"\w+", run("evaluate", "--help").stdout))
