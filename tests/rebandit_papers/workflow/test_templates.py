"""A change to a template reruns what it renders and nothing else, even if the file is older."""

import os
import re

import pytest

NOTEBOOKS = {"overview", "chou2014", "nicol2014", "real_data", "theory"}


@pytest.fixture
def finished(smoke_run, tmp_path):
    return smoke_run.copy_to(tmp_path / "moved checkout")


def edit(checkout, name, old, new):
    path = checkout.path / name
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    os.utime(path, (1e9, 1e9))


def remade(checkout):
    """The stems of the files that the default run would write, but for its own times."""
    lines = re.findall(r"(?m)^    output: (.*)", checkout.snakemake("--dry-run"))
    return set(re.findall(r"(\w+)\.\w+(?:,|$)", ",".join(lines))) - {"rule_times"}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("article/methods.typ", "The two methods", "Both methods", {"article"}),
        ("notebooks/theory.ipynb", "The theorems, measured", "The theorems", {"theory"}),
        ("src/rebandit_papers/presentation/notebook_pages.py", "66rem", "70rem", NOTEBOOKS),
        ("src/rebandit/papers/review.py", "#c9ebdf", "#c9ebd0", NOTEBOOKS),
        ("src/rebandit_papers/try_out.py", "black", "grey", {"chou2014", "nicol2014"}),
        ("paper_outputs/real_data/open_bandit.md", "Replay", "A replay", {"real_data"}),
        ("paper_outputs/evaluation/study.csv", "news", "olds", {"article"}),
    ],
)
def test_an_edit_reruns_only_what_shows_it(finished, name, old, new, expected):
    edit(finished, name, old, new)
    assert remade(finished) == expected


def test_the_reports_text_is_read_when_the_report_is_made(finished):
    edit(finished, "workflow/report/workflow.rst", "A reproduction of", "An edited account of")
    edit(finished, "workflow/report/caption.rst", "{{", "An edited caption. {{")
    assert remade(finished) == set()
    finished.snakemake("--report", "report.html")
    report = (finished.path / "report.html").read_text("utf-8")
    assert "An edited account of" in report
    assert "An edited caption." in report
