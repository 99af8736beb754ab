"""Each planted fault is caught by the step of the proof that it breaks."""

import pytest

from rebandit_papers.theory.fault_findings import faults_table, readable_faults
from rebandit_papers.theory.fault_runs import run_faults


@pytest.fixture(scope="module")
def table():
    config = {"setting": [2, 2, 0.0, 0.0], "horizon": 200_000, "runs": 1, "width_factor": 20.0}
    return faults_table(**run_faults(config, 0.05, seed=1), delta=0.05)


@pytest.fixture
def caught(table):
    return table[table["fails"]].groupby("player")["check"].agg(set)


def test_the_sound_algorithm_fails_nothing(caught):
    assert "sound" not in caught


def test_a_cell_names_the_environment_if_only_one_fails(table):
    overlapping = table["world"] == "overlapping"
    for fails, cell in ((overlapping, "FAILS (overlapping)"), (True, "FAILS"), (False, "passes")):
        assert set(readable_faults(table.assign(fails=fails))["no forgetting"]) == {cell}


@pytest.mark.parametrize(
    ("player", "check"),
    [
        ("random", "bound9"),
        ("no_forgetting", "lemma2"),
        ("too_narrow", "lemma2"),
        ("too_wide", "lemma4_widths"),
        ("shared_rounds", "disjoint"),
        ("shared_rounds", "lemma1"),
        ("wrong_elimination", "elimination"),
    ],
)
def test_a_fault_is_caught(caught, player, check):
    assert check in caught[player]
