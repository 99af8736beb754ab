"""An entry under `evaluations` runs the command's evaluation, and only when something changed."""

import json
import os
import re

import pandas as pd
import pytest

import rebandit as rb
from rebandit.reporting.assess import assess
from rebandit_papers.workflow.own_logs import write_tables

OWN = """
class First:
    def select(self, context):
        return 0

    def update(self, context, arm, reward):
        pass
"""


def test_entry_is_a_cached_target(checkout, run, monkeypatch):
    monkeypatch.chdir(checkout.path)
    (checkout.path / "first.py").write_text("import helper\n" + OWN)
    (checkout.path / "helper.py").touch()
    log = "resources/example_clicks.csv"
    entry = {"log": log, "policies": ["ucb", "first:First"], "method": "replay", "scale": True}
    overlay = {"evaluations": {"mine": entry | {"train": {"policy": "ucb", "floor": 0.01}}}}
    checkout.snakemake("evaluations", overlay=overlay)
    folder = checkout.path / "results/evaluations/mine"
    arguments = ("-p", "ucb", "-p", "first:First", "--method", "replay", "--scale", "--json")
    assert (folder / "report.json").read_text() == run("evaluate", log, *arguments).stdout
    results = json.loads((folder / "report.json").read_text())["results"]
    ranked = [each["policy"] for each in sorted(results, key=lambda each: -each["value"])]
    assert pd.read_csv(folder / "table.csv").policy.tolist() == ranked

    assert "How the log was read" in (folder / "report.html").read_text("utf-8")
    assert rb.load(folder / "agent.npz").arms == ("culture", "finance", "sport", "travel")

    assert checkout.planned("evaluations", overlay=overlay) == set()
    for path in (checkout.path / "helper.py", checkout.path / log):
        before = path.read_text()
        path.write_text(before.replace("travel", "voyage") or "EDITED = True")
        os.utime(path, (1e9, 1e9))
        planned = checkout.planned("evaluations", overlay=overlay)
        assert {"evaluate_own_log", "train_own_agent"} <= planned
        path.write_text(before)


def test_a_change_to_the_reports_look_only_presents_it_again(checkout):
    entry = {"log": "resources/example_clicks.csv", "method": "ips"}
    overlay = {"evaluations": {"mine": entry | {"train": {"policy": "ucb", "floor": 0.01}}}}
    assert "Trained ucb." in checkout.snakemake("evaluations", overlay=overlay)
    folder = checkout.path / "results/evaluations/mine"
    report = json.loads((folder / "report.json").read_text())
    assert report["floor"] == 0.01
    table = pd.read_csv(folder / "table.csv")
    assert table.trained[0] == pytest.approx(report["results"][0]["trained"]["value"], 1e-4)
    assert list(table.loc[:, "trained_chosen":])[:2] == ["trained_chosen", "trained_difference"]
    for names in (["page.html"], ["page.py", "plot.py", "text.py", "advice.py", "story.py"]):
        paths = [checkout.path / "src/rebandit/reporting" / name for name in names]
        before = {path: path.read_bytes() for path in paths}
        for path in paths:
            path.write_bytes(before[path] + b"EDITED = True\n")
        planned = checkout.planned("evaluations", overlay=overlay)
        assert planned == {"present_own_log", "evaluations"}
        for path in paths:
            path.write_bytes(before[path])


def test_labels_stay_text_in_the_tables(run, tmp_path):
    (tmp_path / "=1+1.py").write_text(OWN)
    (tmp_path / "own.csv").write_text("arm,reward,<b>$x$\u202e\n" + "a,1,\nb,0,\n" * 150)
    report = assess("own.csv", ["=1+1.py:First"], method="replay")
    write_tables(report, "table.csv", ["table.md", "table.tex"])
    assert pd.read_csv("table.csv").policy[0] == "'=1+1.py:First"
    assert r"\<b>\$x\$\\u202e" in (tmp_path / "table.md").read_text()
    assert re.search(r"b\$>\$\\\$x\\\$", (tmp_path / "table.tex").read_text())
