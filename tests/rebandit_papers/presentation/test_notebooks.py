"""The notebooks, their HTML pages and Snakemake's report."""

import base64
import contextlib
import re
import shutil
from io import BytesIO

import nbformat
import numpy as np
import pandas as pd
import PIL.Image
import pytest
from checkouts import ROOT
from IPython.core.formatters import DisplayFormatter

from rebandit.errors import InputError
from rebandit.papers import review
from rebandit_papers.presentation.notebook_inputs import code_fingerprint, shown_files
from rebandit_papers.try_out import try_bred, try_figure3

NAMES = ("overview", "chou2014", "nicol2014", "theory", "real_data")
each_notebook = pytest.mark.parametrize("name", NAMES)
STALE = "the stored output is not what paper_outputs/ gives: run `make store-notebooks`"


@pytest.fixture
def shown(monkeypatch):
    displayed = []
    monkeypatch.setattr(review, "display", displayed.append)
    return displayed


def pixels(png):
    data = base64.b64decode(png) if isinstance(png, str) else png
    return np.asarray(PIL.Image.open(BytesIO(data)).convert("RGB"), int)


def same_picture(one, other):
    """Another processor may round a pixel differently."""
    one, other = pixels(one), pixels(other)
    return one.shape == other.shape and (np.abs(one - other).max(axis=2) > 64).mean() < 1e-4


def untimed(text):
    return re.sub(r"[\d.,]+", "", text) if "_times.csv" in text and "<table" not in text else text


@each_notebook
def test_the_stored_outputs_are_those_of_paper_outputs(name, shown, monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks")
    names, cells = {}, nbformat.read(f"{name}.ipynb", as_version=4).cells
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        shown.clear()
        if "try_out" in cell.source:
            imports, _, call = cell.source.partition("\n\n")
            exec(imports, names)
            shown.append(eval(call, names))
        else:
            exec(cell.source, names)
        assert len(cell.outputs) == len(shown), STALE
        for stored, item in zip(cell.outputs, shown, strict=True):
            ((kind, fresh),) = DisplayFormatter().format(item, exclude=["text/plain"])[0].items()
            if kind == "image/png":
                assert same_picture(stored.data[kind], fresh), STALE
                continue
            assert "<s>" not in fresh, "the committed outputs do not bear this finding out"
            assert untimed(stored.data[kind]) == untimed(fresh), STALE
            for link in re.findall(r'href="([^"]+)"', fresh):
                assert (ROOT / "notebooks" / link).is_file()


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda p: p.stem)
def test_a_notebook_is_stored_as_run_and_is_small(path):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not any(output.get("name") == "stderr" or "ename" in output for output in outputs)
    assert not any(cell.metadata for cell in cells)
    assert nbformat.read(path, as_version=4).metadata.language_info == {"name": "python"}
    assert path.stat().st_size < 600_000


@pytest.mark.parametrize(
    ("draw", "settings", "change"),
    [
        (
            try_figure3,
            {
                "law": "ball",
                "steps": 60,
                "d": 10,
                "K": 10,
                "alpha": 0.4,
                "beta": 0.2,
                "eta": 0.9,
                "runs": 2,
            },
            {"eta": 0.1},
        ),
        (try_bred, {"jitter": 50, "sizes": [200, 400], "logs": 2}, {"intercept": True}),
    ],
)
def test_a_readers_setting_moves_the_curve(draw, settings, change):
    assert not same_picture(draw(**settings).data, draw(**settings | change).data)


def test_claims_are_picked_by_evidence_and_shown_as_text(tmp_path, shown, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"claims\.csv is missing"):
        review.show_claims()
    (tmp_path / "paper_outputs").mkdir()
    (tmp_path / "paper_outputs/claims.csv").write_text(
        "paper,claim,verdict,evidence\np,a <b,differs,p/fig1.csv\np,other,reproduced,p/fig2.csv\n"
    )
    review.show_claims("p/fig1")
    assert "a &lt;b" in shown[0].data
    assert "1 differs" in shown[0].data
    assert "reproduced" not in shown[0].data


def test_a_notebooks_inputs_are_read_off_its_code_cells(tmp_path):
    code = "%time x = 1\nimport helper\nshow_figure('a/b')\nshow_table(\n    \"c\"\n)"
    cells = [nbformat.v4.new_code_cell(code), nbformat.v4.new_markdown_cell('show_table("d")')]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := tmp_path / "mine.ipynb")
    assert shown_files(path)[:3] == ["a/b.png", "c.md", "claims.csv"]
    with contextlib.chdir(tmp_path):
        (tmp_path / "helper.py").write_text("A = 1")
        before = code_fingerprint(path)
        (tmp_path / "helper.py").write_text("A = 2")
        assert code_fingerprint(path) != before


@each_notebook
def test_the_workflow_makes_a_page_that_needs_no_network(smoke_run, name):
    folder = smoke_run.path / "results/notebooks"
    page = (folder / f"{name}.html").read_text("utf-8")
    assert "<table" in page
    assert "data:image/png" in page
    assert not re.search(r'<script|<link|src="(?!data:)', page)
    for link in re.findall(r'href="([^"#]+)"', page):
        assert (folder / link).is_file(), link


@each_notebook
def test_a_page_of_another_config_says_so_at_the_top(smoke_run, name):
    page = (smoke_run.path / f"results/notebooks/{name}.html").read_text("utf-8")
    top = page.partition("<h2")[0]
    assert "come from another config" in top
    assert "Chou et al. (altered: T=100" in top


def test_a_finding_that_another_config_denies_is_struck_through(smoke_run):
    page = (smoke_run.path / "results/notebooks/chou2014.html").read_text("utf-8")
    assert re.search(r"does not follow from these outputs:</strong> <s>as stated, the term", page)


def test_one_figure_remade_under_another_config_is_noticed(tmp_path, shown, monkeypatch):
    outputs = shutil.copytree(ROOT / "paper_outputs", tmp_path / "paper_outputs")
    monkeypatch.chdir(tmp_path)
    smaller = "LinPRUCB's uncertainty terms are generally smaller than LinUCB's"
    review.show_config()
    assert (shown, review.holds(smaller)) == ([], True)
    figure = outputs / "chou2014/fig2.csv"
    pd.read_csv(figure).assign(reading="altered: T=300").to_csv(figure, index=False)
    review.show_config()
    assert "chou2014/fig2.csv was made under another config (altered: T=300)" in shown[0].data
    assert not review.holds(smaller)
    assert review.holds("LinPRUCB ends better than or comparable to LinUCB")
    table = pd.read_csv(path := outputs / "chou2014/table3_as_chosen.csv")
    table.assign(reading=table["reading"] + "; unstated: λ=5").to_csv(path, index=False)
    review.show_config()
    assert "table3_as_chosen.csv was made under another config" in shown[1].data


@pytest.mark.parametrize(
    ("conditions", "struck"),
    [([True, np.array([1, 1])], False), ([np.array([1, 0])], True), ([np.array([])], True)],
)
def test_a_finding_needs_every_row_and_at_least_one(shown, conditions, struck):
    review.found("So it is.", *conditions)
    assert ("<s>So it is.</s>" in shown[0].data) == struck


def test_the_report_holds_every_output(smoke_run, tmp_path):
    copy = smoke_run.copy_to(tmp_path / "copy")
    copy.snakemake("all", "real_data", "--report", "report.html")
    report = (copy.path / "report.html").read_text("utf-8")
    for folder in ("chou2014", "nicol2014", "real_data"):
        for path in copy.output(folder).iterdir():
            assert path.name in report
    assert "overview.html" in report
    assert "the inequalities behind Theorem 3" in report
