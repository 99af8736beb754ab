"""The audit, the article and the notebooks say when another config made a long run's table."""

import json
import shutil

import pandas as pd
import pytest
from checkouts import ROOT

from rebandit.errors import InputError
from rebandit.papers import review
from rebandit_papers.article.typeset import filled_text
from rebandit_papers.long_runs import config_behind, write_record
from rebandit_papers.presentation.notices import OPTIONAL_FOLDERS, config_notices
from rebandit_papers.provenance import read_provenance

CONFIG = read_provenance(ROOT / "paper_outputs/provenance.json")["config"]
NOTICE = "was made under another config"


@pytest.fixture
def outputs(tmp_path):
    return shutil.copytree(ROOT / "paper_outputs", tmp_path / "paper_outputs")


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}


def record_changes(outputs, table, changes):
    path = outputs / f"{table}.config.json"
    write_record(json.loads(path.read_bytes())["config"] | changes, path)


def test_every_committed_table_has_a_record_of_the_committed_config():
    files = files_of(ROOT / "paper_outputs")
    assert config_notices(files, CONFIG) == {}
    long = {name for name in files if name.startswith(OPTIONAL_FOLDERS)}
    other = CONFIG | {"seed": 1, "propensities": {}}
    assert set(config_notices(files, other)) == long


def test_a_notice_names_the_table_a_few_keys_and_the_target(outputs):
    record_changes(outputs, "search/readings", {f"search.{key}": 1 for key in "abcde"})
    assert config_notices(files_of(outputs), CONFIG)["search/shares.csv"] == (
        f"`search/shares` {NOTICE} than this run's, differing in `search.a`, `search.b`, "
        "`search.c` and 2 more. It is used as it stands; the target `search` remakes it."
    )


def test_a_table_does_not_borrow_the_record_of_another_folder(tmp_path):
    name = "real_data/web_visits.csv"
    files = files_of(ROOT / "paper_outputs") | {name: tmp_path / "web_visits.csv"}
    shutil.copy(ROOT / "paper_outputs" / name, tmp_path)
    (notice,) = config_notices(files, CONFIG).values()
    assert "has no record of its config" in notice
    assert "R6B's shape has ? events" in filled_text(ROOT / "article", files)


def test_the_article_says_so_and_quotes_the_tables_own_config(outputs):
    assert "another config" not in filled_text(ROOT / "article", files_of(outputs))
    visits = "real_data.tune_and_test.web_visits_r6b.testing_visits"
    record_changes(outputs, "real_data/web_visits", {visits: 12345})
    record_changes(outputs, "evaluation/study", {"study.level": 0.77})
    filled = filled_text(ROOT / "article", files_of(outputs))
    assert f"`search/shares` {NOTICE}" not in filled
    for words in (f"`real_data/web_visits` {NOTICE}", visits, "`evaluation_study` remakes it"):
        assert words in filled
    assert "12,345 events" in filled
    assert "77% interval" in filled


def test_a_finding_that_such_a_table_denies_is_struck_through_and_not_refused(outputs):
    table = outputs / "real_data/replay_and_bred.csv"
    pd.read_csv(table).assign(against_replay="worse").to_csv(table, index=False)
    with pytest.raises(InputError, match="For UCB, which needs no jitter"):
        filled_text(ROOT / "article", files_of(outputs))
    record_changes(outputs, "real_data/replay_and_bred", {"seed": 1})
    filled = filled_text(ROOT / "article", files_of(outputs))
    assert "#strike[For UCB, which needs no jitter" in filled


def test_a_missing_table_is_named_with_the_command_that_makes_it(outputs):
    (outputs / "real_data/web_visits.csv").unlink()
    with pytest.raises(InputError, match="make reproduce ARGS=real_data_web_visits"):
        filled_text(ROOT / "article", files_of(outputs))


@pytest.mark.parametrize(
    ("show", "name", "table"),
    [
        (review.show_table, "real_data/open_bandit", "real_data/open_bandit"),
        (review.show_figure, "real_data/labelled", "real_data/labelled"),
        (review.show_claims, "chou2014/fig3", "search/readings"),
    ],
)
def test_a_notebook_says_so_beside_what_it_shows(outputs, monkeypatch, show, name, table):
    def notices():
        shown = []
        monkeypatch.setattr(review, "display", shown.append)
        show(name)
        return [item.data for item in shown if NOTICE in str(item.data)]

    monkeypatch.chdir(outputs.parent)
    record_changes(outputs, "real_data/web_visits", {"seed": 1})
    assert notices() == []
    record_changes(outputs, table, {"seed": 1})
    (notice,) = notices()
    assert "differing in <code>seed</code>." in notice


def test_the_workflow_brings_the_audits_notice_up_to_date(smoke_run, tmp_path):
    copy, table = smoke_run.copy_to(tmp_path / "copy"), "real_data/differences"
    own = config_behind(table, read_provenance(copy.output("provenance.json"))["config"])
    for recorded, expected in ((own | {"seed": 1}, True), (own, False)):
        write_record(recorded, copy.output(f"{table}.config.json"))
        copy.snakemake("claims")
        page = copy.output("claims.md").read_text("utf-8")
        assert (f"> `{table}` {NOTICE} than this run's, differing in `seed`." in page) == expected
        assert (table in page) == expected
