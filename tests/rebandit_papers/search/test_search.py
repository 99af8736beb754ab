import pandas as pd
import pytest
import yaml
from checkouts import ROOT

from rebandit_papers.audit.claims import KEY
from rebandit_papers.chou2014.reading import Reading as ChouReading
from rebandit_papers.nicol2014.reading import Reading as NewsReading
from rebandit_papers.search import space
from rebandit_papers.search.choice import scores, shares, to_confirm

CONFIG = yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))
STATED = {
    "chou2014": ChouReading.configured(CONFIG["chou2014"]),
    "nicol2014": NewsReading.configured(CONFIG["nicol2014"]),
}
CHOICE = {
    "cost_of_a_change": 0.01,
    "finalists": 1,
    "hopes": 1,
    "chou2014": {"choose_on": [[10, 10]]},
}
POINTS = [{"law": "ball"}, {"law": "sphere"}, {"law": "positive"}]


def trials(*gaps):
    """For each reading: the gap of a curve that it is chosen on, and of one that is held out."""
    rows = [
        (
            number,
            "curve",
            "Figure 3",
            f"LinUCB at d=10, K={arms}",
            gap,
            gap < 0.1,
            str(gap),
            reading,
        )
        for number, (pair, reading) in enumerate(
            zip(gaps, ["unstated", "altered", "altered"], strict=True)
        )
        for arms, gap in zip((10, 30), pair, strict=True)
    ]
    return pd.DataFrame(rows, columns=["number", "kind", *KEY, "gap", "holds", "ours", "reading"])


def test_the_held_out_evidence_plays_no_part_in_the_choice():
    table = scores(trials((0.5, 0.5), (0.2, 0.9), (0.3, 0.0)), "figures", POINTS, CHOICE)
    assert table["number"].tolist() == [1, 2, 0]
    assert table["held_out_gap"].tolist() == [0.9, 0.0, 0.5]


def test_a_change_must_earn_its_cost():
    table = scores(trials((0.205, 0), (0.2, 0), (0.3, 0)), "figures", POINTS, CHOICE)
    assert table["number"][0] == 0


@pytest.mark.parametrize(("kind", "hopes"), [("curve", set()), ("prose", {(2, "30")})])
def test_finalists_faithful_readings_and_a_failed_claims_hope_are_confirmed(kind, hopes):
    screened = trials((0.5, 0.5), (0.2, 0.9), (0.3, 0.0))
    screened.loc[screened["claim"].str.endswith("30"), "kind"] = kind
    pairs = to_confirm(screened, screened.query("number == 0"), "chou2014", POINTS, CHOICE)
    found = set(zip(pairs["number"], pairs["claim"].str[-2:], strict=True))
    assert found - {(1, "30")} == {(0, "10"), (0, "30"), (1, "10"), *hopes}
    assert set(pairs.loc[pairs["finalist"], "number"]) == {1}


def test_readings_that_tie_take_one_place_among_the_finalists():
    screened = trials((0.2, 0.5), (0.2, 0.5), (0.3, 0.0))
    pairs = to_confirm(screened, screened[:0], "chou2014", POINTS, CHOICE | {"finalists": 2})
    assert set(pairs.loc[pairs["finalist"], "number"]) == {0, 2}


def test_shares_count_the_screened_readings():
    counts = shares(trials((0.0, 0.5), (0.0, 0.0), (0.3, 0.5))).drop(columns=KEY)
    assert counts.to_numpy().tolist() == [[2, 3], [1, 3]]


def test_readings_that_cannot_differ_are_tried_once():
    search = {"space": {"intercept": [True, False], "jitter_constant": [True, False]}, "also": []}
    assert len(space.readings(STATED["nicol2014"], search)) == 3


@pytest.mark.parametrize(
    ("target", "paper", "changes"),
    [
        *((name, "chou2014", changes) for name, changes in CONFIG["chou2014"]["chosen"].items()),
        ("news", "nicol2014", CONFIG["nicol2014"]["chosen"]),
    ],
)
def test_the_config_has_what_the_committed_search_chose_from_its_space(target, paper, changes):
    table = pd.read_csv(ROOT / "paper_outputs/search/readings.csv").query("target == @target")
    readings = list(space.readings(STATED[paper], CONFIG["search"][paper]))
    assert (table["stage"] == "screen").sum() == len(readings)
    assert readings[table.loc[table["chosen"], "number"].item()] == STATED[paper].changed(changes)


def test_the_search_runs_and_the_audit_then_reads_it(smoke_run, tmp_path):
    copy = smoke_run.copy_to(tmp_path / "copy")
    copy.snakemake("search", cores=2)
    table = pd.read_csv(copy.output("search/readings.csv"))
    assert table.groupby("target")["chosen"].sum().tolist() == [1, 1, 1]
    assert (table["stage"] == "screen").sum() == 12
    copy.snakemake("claims")
    assert (
        pd.read_csv(copy.output("claims.csv"))["share"].dropna().str.contains("of 4 readings").all()
    )
