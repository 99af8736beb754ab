"""The article is made of the outputs, and stops if they no longer bear it out."""

import re
import shutil

import pandas as pd
import pytest
import typst
from checkouts import ROOT

from rebandit.errors import InputError
from rebandit_papers.article.typeset import filled_text, text, typeset
from rebandit_papers.provenance import read_provenance
from rebandit_papers.results import config_digest

SOURCE, OUTPUTS = ROOT / "article", ROOT / "paper_outputs"
EARLY = "LinPRUCB often gathers more reward than LinUCB early on"


def outputs(folder=OUTPUTS):
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}


def changed(tmp_path, name, rows, column, value):
    table = pd.read_csv(OUTPUTS / name)
    assert table.eval(rows).any()
    table.loc[table.eval(rows), column] = value
    table.to_csv(tmp_path / "changed.csv", index=False)
    for record in (OUTPUTS / name).parent.glob("*.config.json"):
        shutil.copy(record, tmp_path)
    return outputs() | {name: tmp_path / "changed.csv"}


def test_the_text_was_written_for_the_committed_config():
    written_for = (SOURCE / "config.sha256").read_text().strip()
    assert written_for == config_digest(read_provenance(OUTPUTS / "provenance.json")["config"])


def test_the_committed_article_comes_out_again_byte_for_byte(tmp_path):
    typeset(SOURCE, outputs(), tmp_path / "article.pdf")
    pdf = (tmp_path / "article.pdf").read_bytes()
    assert pdf == (OUTPUTS / "article.pdf").read_bytes()
    assert 12 <= pdf.count(b"/Type/Page/") <= 20


@pytest.mark.parametrize(
    ("name", "rows", "column", "value", "sentence"),
    [
        (
            "claims.csv",
            f"claim == '{EARLY}'",
            "verdict",
            "reproduced",
            "That early lead holds",
        ),
        ("claims.csv", f"claim == '{EARLY}'", "claim", "renamed", "That early lead holds"),
        ("claims.csv", "source == 'Lemma 2'", "verdict", "differs", "No run breaks a step"),
        ("claims.csv", "source == 'Table 2'", "on_other_data", "holds", "does not carry over"),
        (
            "real_data/replay_and_bred.csv",
            "bandwidth == 50",
            "against_replay",
            "better",
            "worse than replay",
        ),
    ],
)
def test_a_finding_that_the_results_deny_stops_the_build(
    tmp_path, name, rows, column, value, sentence
):
    with pytest.raises(InputError, match=sentence):
        typeset(SOURCE, changed(tmp_path, name, rows, column, value), tmp_path / "article.pdf")
    assert not list(tmp_path.glob("*.pdf"))


def test_a_number_follows_its_file(tmp_path):
    files = changed(tmp_path, "nicol2014/fig2.csv", "T == 20000", "value", 0.98765)
    assert "0.988" in filled_text(SOURCE, files)
    committed = filled_text(SOURCE, outputs())
    assert not any(mark in committed for mark in ("0.988", "#strike", "[?]", "nan"))


def test_under_another_config_it_says_so_and_strikes_out_what_fails(smoke_run):
    filled = filled_text(SOURCE, outputs(smoke_run.output("")))
    assert "This copy comes from another config" in filled
    assert "#strike[" in filled
    assert "another config" not in filled_text(SOURCE, outputs())


def test_it_shows_every_figure_of_both_papers():
    shown = set(re.findall(r'#output\("([^"]+)"', filled_text(SOURCE, outputs())))
    chou, nicol = ("fig1", "fig2", "fig3", "fig3_as_stated"), ("fig1", "fig2", "fig3", "supp_fig1")
    assert shown >= {*(f"chou2014/{n}" for n in chou), *(f"nicol2014/{n}" for n in nicol)}


def test_a_cell_stays_text():
    cell = r"a_b *c* #d $e <f> @g // h] [\ ~ `"
    plain = 'children.map(it => it.at("text", default: " ")).join()'
    source = f"#metadata([{text(cell)}].{plain}) <cell>"
    found = typst.Compiler(source.encode()).query("<cell>", field="value", one=True)
    assert found == '"' + cell.replace("\\", "\\\\") + '"'
