"""Filling the article's text with results, holding its findings to them, and setting it."""

import re
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import typst

from rebandit._utils.files import PathLike, atomic, write_text
from rebandit.errors import InputError
from rebandit_papers.audit.claims import faithful_share
from rebandit_papers.presentation.names import LABELS
from rebandit_papers.presentation.notices import config_notices
from rebandit_papers.provenance import read_provenance
from rebandit_papers.real_data.datasets import DATASETS
from rebandit_papers.results import Results, is_written_for
from rebandit_papers.stated import config_departures
from rebandit_papers.theory.fault_findings import PLAYERS


def typeset(source: Path, files: Mapping[str, Path], pdf: PathLike) -> None:
    """`source` is the text's folder, and `files` the outputs by their path in paper_outputs/."""
    with tempfile.TemporaryDirectory() as name, atomic(pdf) as partial:
        folder = Path(name)
        shutil.copytree(source, folder, dirs_exist_ok=True)
        for figure in (each for each in files if each.endswith(".pdf")):
            shutil.copy(files[figure], folder / figure.replace("/", "-"))
        write_text(filled_text(source, files), folder / "filled.typ")
        partial.write_bytes(typst.compile(folder / "filled.typ", ignore_system_fonts=True))


def filled_text(source: Path, files: Mapping[str, Path]) -> str:
    """Typst's input. A finding that the results do not bear out is refused or struck through.

    It is refused if the run and the long runs' tables all have the config that the text was
    written for, which config.sha256 names.
    """
    results, unfounded = Results(files), []
    config = read_provenance(files["provenance.json"])["config"]
    default = is_written_for(config, source)
    tables = {name: path for name, path in files.items() if name.endswith(".csv")}
    notices = [*config_departures(config), *config_notices(tables, config).values()]

    def given(*conditions: Any, caller: Callable[[], str]) -> str:
        sentence = caller().strip()
        if all(conditions):
            return sentence
        unfounded.append(" ".join(sentence.split()))
        return f"#strike[{sentence}]"

    loader = jinja2.FileSystemLoader(source)
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)
    environment.filters |= {"faithful": faithful_share, "number": number, "text": text}
    environment.globals |= {
        **{name: getattr(results, name) for name in ("rows", "value", "claim", "made_under")},
        **{"given": given, "default": default, "files": files, "labels": LABELS},
        **{"datasets": DATASETS, "players": PLAYERS},
        **{"concat": pd.concat, "config": config, "notices": notices},
    }
    filled = environment.get_template("article.typ").render()
    if unfounded and default and not notices:
        heading = "the results do not bear out these sentences of the article, in article/:"
        raise InputError("\n  ".join([heading, *unfounded]))
    return filled


def number(value: float, form: str = ".3f") -> str:
    """
    >>> number(-0.12345), number(-1e-9, "+.2f"), number(float("nan"))
    ('−0.123', '+0.00', '?')
    """
    if pd.isna(value):
        return "?"
    sign = "+" * form.startswith("+")
    return format(float(value), f"{sign}z{form.removeprefix(sign)}").replace("-", "−")


def text(value: Any) -> str:
    """A cell of a table, with Typst's markup made harmless."""
    return "" if pd.isna(value) else re.sub(r"([^\w\s']|_)", r"\\\1", str(value))
