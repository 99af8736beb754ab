"""What the notebooks show. Everything is read from paper_outputs/; nothing is computed."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML, Markdown, display

from rebandit.errors import InputError
from rebandit_papers.presentation.notices import config_notices, is_long_run, missing_message
from rebandit_papers.presentation.previews import preview
from rebandit_papers.provenance import read_provenance
from rebandit_papers.results import Results, is_written_for, remade_since
from rebandit_papers.stated import config_departures

_CHECKOUT = Path(__file__).parents[3]
_ANOTHER_CONFIG = (
    "These outputs come from another config than this text was written for. "
    "A finding that they do not bear out is struck through."
)
_UNFOUNDED = "This does not follow from these outputs:"
_VERDICT_COLOURS = {
    "reproduced": "#c9ebdf",
    "only if altered": "#fbe5b8",
    "differs": "#f7cfba",
    "needs data": "#e2e2e2",
}
_LONGEST_OPEN_LIST = 12
# The columns of claims.csv that come from a long run's table.
_SOURCES = {"share": "search/shares.csv", "on_other_data": "real_data/differences.csv"}


def show_config() -> None:
    """For the top of a notebook: whether its outputs come from another config than its text's."""
    config = read_provenance(_output("provenance.json"))["config"]
    lines = [
        *config_departures(config),
        *(f"{name} was made under another config ({words})." for name, words in _remade().items()),
    ]
    if lines or not is_written_for(config, _CHECKOUT / "article"):
        listed = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
        display(HTML(f"<blockquote><b>{_ANOTHER_CONFIG}</b><ul>{listed}</ul></blockquote>"))


def found(sentence: str, *conditions: Any) -> None:
    """A finding, struck through unless each condition is true: a column, in all of some rows."""
    if all(np.size(each) > 0 and np.all(each) for each in conditions):
        display(Markdown(f"**Found:** {sentence}"))
    else:
        display(Markdown(f"> **{_UNFOUNDED}** <s>{sentence}</s>"))


def rows(table: str, **keys: Any) -> pd.DataFrame:
    """For `found`: the rows of an output such as "chou2014/fig3" that have these values.

    A verdict is left out if a figure behind it has since been made under another config.
    """
    picked = Results({f"{table}.csv": _output(f"{table}.csv")}).rows(table, **keys)
    if table == "claims" and (remade := _remade()):
        return picked[~picked["evidence"].str.contains("|".join(map(re.escape, remade)))]
    return picked


def holds(*claims: str, under: str = "stated") -> bool:
    """For `found`: whether these claims hold under the "stated" or the "chosen" reading."""
    return _all_have(claims, f"as_{under}", "holds")


def fails(*claims: str, under: str = "stated") -> bool:
    return _all_have(claims, f"as_{under}", "fails")


def judged(verdict: str, *claims: str) -> bool:
    """For `found`: whether these claims have this verdict."""
    return _all_have(claims, "verdict", verdict)


def show_figure(name: str) -> None:
    """A figure such as "chou2014/fig3", with links to its PDF and to the numbers plotted."""
    if notices := _notices(f"{name}.png"):
        display(HTML(notices))
    display(preview(_output(f"{name}.png"), name))
    display(HTML(f"{_link(f'{name}.pdf')} · {_link(f'{name}.csv')}"))


def show_table(name: str) -> None:
    """A table such as "chou2014/table3", with its caption."""
    if notices := _notices(f"{name}.md"):
        display(HTML(notices))
    text = _output(f"{name}.md").read_text(encoding="utf-8")
    display(Markdown(f"{text}\n\n{_link(f'{name}.csv')}"))


def show_verdict_counts() -> None:
    """How many claims of each paper got each verdict."""
    claims = _claims()
    counts = pd.crosstab(claims["paper"], claims["verdict"])
    counts = counts.reindex(columns=list(_VERDICT_COLOURS), fill_value=0)
    display(HTML(counts.rename_axis(index=None, columns=None).to_html(border=0)))


def show_main_findings() -> None:
    """The section of claims.md that gives the verdicts on each paper's main claims."""
    page = _output("claims.md").read_text(encoding="utf-8")
    section = page.split("\n## Main findings\n")[1].split("\n## ")[0]
    # Its links start from paper_outputs/, and the lists of claims below have their own.
    display(Markdown(re.sub(r"(?m)^\| \[(.*?)\]\(.*?\)", r"| \1", section)))


def show_claims(*evidence: str, verdict: str | None = None) -> None:
    """The claims whose evidence names one of the given outputs, or that got a verdict."""
    claims = _claims()
    if evidence:
        claims = claims[claims["evidence"].str.contains("|".join(map(re.escape, evidence)))]
    if verdict is not None:
        claims = claims[claims["verdict"] == verdict]
    if claims.empty:
        display(HTML("<p>No such claims.</p>"))
        return
    counts = claims["verdict"].value_counts()
    summary = " ".join(
        _badge(name, f"{counts[name]} {name}") for name in _VERDICT_COLOURS if name in counts
    )
    cells = claims.map(html.escape).assign(
        verdict=claims["verdict"].map(lambda name: _badge(name, name)),
        evidence=claims["evidence"].map(_evidence),
    )
    cells = cells.loc[:, (cells != "").any()].drop(columns=["paper", "kind"], errors="ignore")
    with pd.option_context("display.max_colwidth", None):
        table = cells.to_html(index=False, escape=False, border=0, justify="left")
    table = re.sub(r"\n *", "", table).replace("<td>", '<td align="left">')
    table = _notices(*(name for column, name in _SOURCES.items() if column in cells)) + table
    state = " open" if len(claims) <= _LONGEST_OPEN_LIST else ""
    display(HTML(f"<details{state}><summary>Claims: {summary}</summary>{table}</details>"))


def show_provenance() -> None:
    """The seeds and package versions behind the outputs."""
    record = read_provenance(_output("provenance.json"))
    lines = [
        f"- **{title}:** " + ", ".join(f"{key} {value}" for key, value in record[part].items())
        for title, part in (("Seeds", "seeds"), ("Packages", "packages"))
    ]
    lines.append(f"- **Config and input checksums:** {_link('provenance.json')}")
    display(Markdown("\n".join(lines)))


def _all_have(claims: Sequence[str], column: str, word: str) -> bool:
    return bool(rows("claims", claim=list(claims))[column].eq(word).sum() == len(claims))


def _remade() -> dict[str, str]:
    provenance = _output("provenance.json")
    return remade_since(provenance.parent, read_provenance(provenance)["config"])


def _find(name: str) -> Path | None:
    """Jupyter starts a kernel in notebooks/, and the workflow in its working folder.

    A run in another folder shows the checkout's tables of the long runs that it has not made.
    """
    checkout = [_CHECKOUT] if is_long_run(name) else []
    paths = (folder / "paper_outputs" / name for folder in (Path(), Path(".."), *checkout))
    return next(filter(Path.is_file, paths), None)


def _output(name: str) -> Path:
    if path := _find(name):
        return path
    raise InputError(missing_message(name))


def _notices(*names: str) -> str:
    """In HTML, which of these files were made under another config than the run's."""
    files = {name: path for name in names if is_long_run(name) and (path := _find(name))}
    provenance = _find("provenance.json")
    if not files or not provenance:
        return ""
    notices = config_notices(files, read_provenance(provenance)["config"]).values()
    quoted = "".join(f"<blockquote>{html.escape(notice)}</blockquote>" for notice in notices)
    return re.sub("`(.*?)`", r"<code>\1</code>", quoted)


def _claims() -> pd.DataFrame:
    return pd.read_csv(_output("claims.csv"), dtype=str, keep_default_na=False)


def _link(name: str) -> str:
    name = name.removeprefix("paper_outputs/")
    return f'<a href="../paper_outputs/{name}">{Path(name).name}</a>'


def _evidence(paths: str) -> str:
    """Links to the committed files. claims.csv also names the runs behind them."""
    return " ".join(_link(path) for path in paths.split("; ") if path.startswith("paper_outputs/"))


def _badge(verdict: str, text: str) -> str:
    style = f"background:{_VERDICT_COLOURS[verdict]};color:#222;padding:0 .3em;white-space:nowrap"
    return f'<span style="{style}">{text}</span>'
