"""From the command: baselines, models, wrappers, lists of settings, the page and the agent."""

import json
import re
import shlex
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.cli.example import write_example
from rebandit.specs.parse import always_spec, candidates, parse_policy

MINE = """
import numpy as np

class Phones:
    def predict(self, rows):
        return np.where(rows[:, 3] == 1, "sport", "finance")

model = Phones()

class One:
    def __init__(self, arm, sizes=None):
        self.arm = arm

    def select(self, context):
        return self.arm

    def update(self, context, arm, reward):
        pass
"""


def command_in(shown):
    return re.search("^rebandit train .*", shown, re.MULTILINE)[0]


def report_of(run, *arguments):
    return json.loads(run("evaluate", "clicks.csv", *arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("spec", "policy"),
    [
        ("always:Civic Duty", rb.Always("Civic Duty")),
        ("always:arm=012", rb.Always("012")),
        ("always:a=b,c+d", rb.Always("a=b,c+d")),
        ("fixed:probabilities=[0.25,0.75]", rb.Fixed([0.25, 0.75])),
        ("LinUCB:alpha=1e+1 + delayed:batch=3,delay=1", rb.Delayed(rb.LinUCB(10), 3, 1)),
        ("ucb+scaled+delayed:batch=3", rb.Delayed(rb.Scaled(rb.UCB()), 3)),
        ("ucb:alpha=0.1,2", rb.BestOf([rb.UCB(0.1), rb.UCB(2)])),
        ("ucb+delayed:batch=[1,9]", rb.BestOf([rb.Delayed(rb.UCB(), n) for n in (1, 9)])),
    ],
)
def test_a_spec_and_each_of_its_candidates_name_their_policy(spec, policy):
    assert parse_policy(spec) == policy
    assert all(parse_policy(text) == own for text, own in candidates(spec, {}).items())


@pytest.mark.parametrize(
    "label", ["plain", "[1, 2]", "arm=x", "'quoted'", "a b", "a+scaled", "a+try:b"]
)
def test_the_best_arm_is_written_so_that_it_can_be_given_again(label):
    assert parse_policy(always_spec(label)) == rb.Always(label)


@pytest.mark.parametrize("method", ["auto", "ips", "doubly_robust", "replay", "bred"])
def test_every_method_has_baselines_and_lifts(run, method):
    Path("mine.py").write_text(MINE)
    log = rb.read_log("clicks.csv")
    table = np.eye(4)[np.where(log.contexts[:, 3] == 1, 2, 1)]
    pd.DataFrame(table, columns=log.arm_names).iloc[:, ::-1].to_csv("probabilities.csv")
    report = report_of(run, "-p", "mine:model", "-p", "fixed:probabilities.csv", "--method", method)
    (model, fixed), (logged, single) = report["results"], report["baselines"]
    assert (
        model["value"] == fixed["value"] == pytest.approx(rb.ips(rb.Fixed(table), log).value, 0.05)
    )
    assert logged["value"] == log.rewards.mean()
    assert model["lift"] == pytest.approx(model["value"] - logged["value"])
    assert (single["baseline"], single["policy"][:7]) == ("best_single_arm", "always:")
    assert (report["decision"] is None) == (method in ("replay", "bred"))


def test_the_printed_command_gives_the_agent_that_was_scored(run, few_runs):
    names = {"action": "-it's shown", "loyalty": 'a, "b"'}
    pd.read_csv("clicks.csv").rename(columns=names).to_csv("-my log.csv", index=False)
    reading = ("--arm=-it's shown", "--features", r'a\, "b",device', "--scale")
    reading += ("--shares", "culture=0.25,finance=0.25,sport=0.25,travel=0.25")
    options = (*reading, "-p", "linucb:alpha=[50,0.5]", "--floor", "0.01", "--seed", "2")
    command = command_in(run("evaluate", *options, "--", "-my log.csv").stdout)
    run(*shlex.split(command)[1:])
    log = rb.read_log("-my log.csv", arm="-it's shown", scale=True)
    expected = rb.train(rb.BestOf([rb.LinUCB(50), rb.LinUCB(0.5)]), log, floor=0.01, seed=2)
    agent = rb.load("agent.npz", seed=2)
    assert repr(agent) == repr(expected)
    assert list(map(agent.choose, log.contexts)) == list(map(expected.choose, log.contexts))


def test_a_saved_agent_is_scored_and_neither_trained_nor_overwritten(run):
    write_example(Path("earlier.csv"), seed=1)
    run("train", "earlier.csv", "-p", "linucb", "-o", "agent.npz")
    report = report_of(run, "-p", "agent.npz")
    expected = rb.evaluate(rb.load("agent.npz"), rb.read_log("clicks.csv"))
    assert report["results"][0]["trained"]["value"] == expected.value
    assert (report["decision"]["policy"], report["decision"]["command"]) == ("agent.npz", None)
    run("train", "earlier.csv", "-p", "uniform", "-o", "agent.npz")
    assert report_of(run, "-p", "agent.npz")["decision"]["command"].endswith(" -o agent-2.npz")


def test_an_agent_that_was_picked_from_a_list_knows_the_events_that_picked_it(run):
    run("train", "clicks.csv", "-p", "always:arm=['sport','travel']", "-o", "agent.npz")
    (found,) = report_of(run, "-p", "agent.npz")["results"]
    assert found["trained"]["interval"] == [0, 1]


def test_after_a_change_the_advice_says_which_events_were_scored(run):
    rng, late = np.random.default_rng(0), np.arange(3000) >= 1500
    arms = rng.integers(2, size=3000)
    clicks = 1 * (rng.random(3000) < np.where(arms == late, 0.7, 0.2))
    pd.DataFrame({"arm": arms, "click": clicks}).to_csv("changed.csv", index_label="timestamp")
    shown = " ".join(run("evaluate", "changed.csv", "-p", "always:1").stdout.split())
    assert "Deploy always:1" in shown
    assert re.search(
        rf"last part alone\. Its .* and {clicks.mean():.1%} over all .* What each", shown
    )
    assert "These figures are for the whole log" in shown


def test_a_list_of_settings_names_its_winner_and_train_saves_that_one(run, few_runs):
    Path("mine.py").write_text(MINE)
    (result,) = report_of(run, "-p", "mine:One:sizes=[1,2]+try:arm=[3,2]")["results"]
    assert result["chosen"] == "mine:One:sizes=[1, 2],arm=2"
    spec = "linucb:alpha=[50,0.5]"
    (result,) = report_of(run, "-p", spec)["results"]
    shown = run("train", "clicks.csv", "-p", spec, "--floor", "0.01", "-o", "a.npz", "--json")
    assert json.loads(shown.stdout)["chosen"] == result["trained"]["chosen"]
    choice = rb.load("a.npz", seed=0).choose({"device": "phone", "loyalty": 0.2})
    assert choice == ("sport", pytest.approx(0.97))


def test_an_earlier_log_and_the_items_are_read_with_the_same_options(run, few_runs):
    rows = pd.read_csv("clicks.csv").rename(columns={"action": "shown"})
    rows[:700].to_csv("earlier.csv", index=False)
    rows[700:].to_csv("clicks.csv", index=False)
    Path("items.csv").write_text("shown,light\nculture,0\nfinance,0\nsport,1\ntravel,1\n")
    policies = ("-p", "hybridlinucb+warmstart:earlier.csv", "-p", "hybridlinucb")
    report = report_of(run, *policies, "--arm", "shown", "--items", "items.csv")
    assert [result["rank"] for result in report["results"]] == [1, 2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate clicks.csv -p always:nothing", "the arms are 'culture'"),
        ("evaluate clicks.csv -p always", "needs the setting 'arm'"),
        ("evaluate clicks.csv -p hybridlinucb", "--items"),
        ("evaluate clicks.csv -p ucb+delayed:wait=2", "batch, delay"),
        ("evaluate clicks.csv -p ucb+warmstart:absent.csv", "absent.csv: no such file"),
        ("evaluate clicks.csv -p ucb:alpha=[]", "the number of settings"),
        ("evaluate clicks.csv -p ucb:alpha=[1,2] --method replay", "--method auto"),
        ("evaluate clicks.csv -p ucb --method ips", "do not learn"),
        ("evaluate clicks.csv --horizon 1000000000", "limit of 100,000,000"),
        ("evaluate clicks.csv --method bred --replicates " + "9" * 20, "limit of 100,000"),
        ("train clicks.csv -o b.npz -p a.npz", "trained already"),
        ("train clicks.csv -o a.npz --floor 0.3", "at most 0.25"),
        ("train clicks.csv -o clicks.csv/a.npz", "could not be written"),
    ],
)
def test_a_refusal_names_its_cause(run, arguments, cause):
    assert cause in run(*arguments.split(), status=1).stderr


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.links = set(), "", []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_labels_stay_text(run):
    label, spelt = (
        "<script>{{7}}</script>\u202e\x1b\u2028x",
        r"<script>{{7}}</script>\u202e\x1b\u2028x",
    )
    rows = pd.read_csv("clicks.csv").replace({"action": {"sport": label, "travel": "旅行"}})
    rows.assign(click=rows.click | (rows.action == label)).to_csv("clicks.csv", index=False)
    outputs = ("--report", "r.html", "--plot", "p.svg")
    shown = run("evaluate", "clicks.csv", "-p", "uniform", "-p", "always:旅行", *outputs).stdout
    page = Page("r.html")
    assert f"Deploy always:{spelt}." in page.text
    assert "Arm: column 'action'" in page.text
    command = command_in(shown)
    assert command in page.text
    words = subprocess.check_output(["bash", "-c", rf"printf '%s\0' {command}"], encoding="utf-8")
    assert f"always:{label}" in words.split("\0")
    assert "script" not in page.tags
    assert page.links == []
    for text in (shown, page.text, Path("p.svg").read_text("utf-8")):
        assert not re.search("[\u202e\x1b\u2028]", text)
        assert "旅行" in text


def test_the_page_says_what_would_settle_it(run):
    Path("close.csv").write_text("arm,reward\n" + "a,1\nb,0\nb,1\na,0\n" * 99 + "a,1\nb,0\n" * 9)
    run("evaluate", "close.csv", "-p", "always:a", "--report", "r.html")
    assert re.search(r"cannot tell what to deploy.*about [\d,]+ events", Page("r.html").text, re.S)
