"""Filling the article's text with results, holding its findings to them, and setting it."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import typst
from scipy.stats import gmean

from rebandit._utils.files import PathLike, atomic, write_text
from rebandit.errors import InputError
from rebandit_papers.article.results import Results
from rebandit_papers.presentation.names import LABELS
from rebandit_papers.provenance import read_provenance
from rebandit_papers.real_data.datasets import DATASETS
from rebandit_papers.real_data.protocol_tables import method_name
from rebandit_papers.theory.fault_findings import PLAYERS


def config_digest(provenance: Path) -> str:
    config = read_provenance(provenance)["config"]
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()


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

    It is refused under the config that the text was written for, which config.sha256 names.
    """
    results, provenance, unfounded = Results(files), files["provenance.json"], []
    default = config_digest(provenance) == (source / "config.sha256").read_text("utf-8").strip()

    def given(*conditions: Any, caller: Callable[[], str]) -> str:
        sentence = caller().strip()
        if all(conditions):
            return sentence
        unfounded.append(" ".join(sentence.split()))
        return f"#strike[{sentence}]"

    loader = jinja2.FileSystemLoader(source)
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)
    environment.filters |= {"number": number, "text": text}
    environment.globals |= {
        **{name: getattr(results, name) for name in ("rows", "value", "claim")},
        **{"given": given, "default": default, "files": files, "labels": LABELS},
        **{"datasets": DATASETS, "method_name": method_name, "players": PLAYERS},
        **{"concat": pd.concat, "gmean": gmean},
        "config": read_provenance(provenance)["config"],
    }
    filled = environment.get_template("article.typ").render()
    if unfounded and default:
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
