"""Tables as Markdown and LaTeX, for readers."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from rebandit._utils.files import PathLike, write_text
from rebandit._utils.formatting import printable
from rebandit_papers.series_names import SYMBOLS
from rebandit_papers.tidy import write_csv

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", "×": r"$\times$", "−": "$-$"},
    **{"≤": r"$\le$", "≥": r"$\ge$", "√": r"$\surd$", "²": "$^2$", "³": "$^3$", "·": r"$\cdot$"},
    **{"α": r"$\alpha$", "β": r"$\beta$", "η": r"$\eta$", "λ": r"$\lambda$", "δ": r"$\delta$"},
    **{"ρ": r"$\rho$", "ε": r"$\epsilon$", "µ": r"$\mu$", "Ψ": r"$\Psi$", "∞": r"$\infty$"},
}


def plus_minus(value: float, error: float, digits: int = 3) -> str:
    return f"{value:.{digits}f} ± {error:.{digits}f}"


def parameter_words(row: Any, equals: str = " = ") -> str:
    """Such as "α = 0.2, η = 0.9": the parameters that a row has."""
    given = [name for name in SYMBOLS if pd.notna(row[name])]
    return ", ".join(f"{SYMBOLS[name]}{equals}{row[name]:g}" for name in given)


def write_table(
    table: pd.DataFrame, readable: pd.DataFrame, paths: Sequence[PathLike], caption: str
) -> None:
    """The tidy table to the first path, and the readable one to each .md or .tex path after it."""
    write_csv(table, paths[0])
    for path in paths[1:]:
        render = {".md": as_markdown, ".tex": as_latex}[Path(path).suffix]
        write_text(render(readable, printable(caption)), path)


def as_markdown(table: pd.DataFrame, caption: str = "") -> str:
    """A Markdown table in which every cell stays text."""
    # Unaligned, so that one long cell does not change every line of a diff.
    header, _, *rows = (
        _cells(table, markdown_text)
        .to_markdown(index=False, tablefmt="github", stralign=None, disable_numparse=True)
        .split("\n")
    )
    lines = [header, "|" + " --- |" * table.shape[1], *rows]
    return "\n".join([markdown_text(caption), "", *lines] if caption else lines) + "\n"


def as_latex(table: pd.DataFrame, caption: str) -> str:
    """A table environment that needs the packages booktabs and adjustbox."""
    tabular = _cells(table, _latex_text).to_latex(index=False, column_format="l" * table.shape[1])
    lines = [
        r"% Needs \usepackage{booktabs,adjustbox}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_latex_text(caption)}}}",
        r"\begin{adjustbox}{max width=\linewidth}",
        tabular.rstrip(),
        r"\end{adjustbox}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cells(table: pd.DataFrame, escape: Callable[[str], str]) -> pd.DataFrame:
    def cell(value: Any) -> str:
        text = "" if pd.isna(value) else re.sub(r"[ \t\n]+", " ", str(value)).strip()
        return escape(printable(text))

    return table.astype(object).map(cell).rename(columns=cell)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*|<$]|\](?=\()|&(?=#?\w+;)|\b_|_\b)", r"\\\1", text)


def _latex_text(text: str) -> str:
    # A leading bracket would be read as the optional argument of the line break before it.
    return "{}" * text.startswith(("[", "*")) + "".join(_LATEX.get(each, each) for each in text)
