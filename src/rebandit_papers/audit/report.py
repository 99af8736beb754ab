"""The audit for readers: the claims as a page, and the controls as a table."""

import posixpath
from collections.abc import Iterator, Sequence

import pandas as pd

from rebandit_papers.audit.claims import (
    ALTERED,
    DIFFERS,
    KINDS,
    NEEDS_DATA,
    NUMBERS,
    REPRODUCED,
    VERDICTS,
    faithful_share,
)
from rebandit_papers.audit.rules import Rules
from rebandit_papers.presentation.tables import as_markdown

PAPERS = {"chou2014": "Chou et al. 2014 (LinPRUCB)", "nicol2014": "Nicol et al. 2014 (BRED)"}
_HEADINGS = {"as_stated": "as stated", "as_chosen": "as chosen", "faithful": "faithful readings"}
_MEANINGS = {
    REPRODUCED: "holds under a faithful reading, one that keeps to the paper's text",
    ALTERED: "holds only under a reading that goes against the text",
    DIFFERS: "no reading gives it; for a curve or a cell, one picked for it alone does not count",
    NEEDS_DATA: "rests on Yahoo's logs or on the authors' code, which this run lacked",
}


def claims_page(
    claims: pd.DataFrame, rules: Rules, silent: Sequence[str], notices: Sequence[str]
) -> str:
    """Every verdict, the main claims first. What was measured for each stays in claims.csv."""
    claims = claims.assign(faithful=claims["share"].map(faithful_share))
    numbers = claims["kind"].isin(NUMBERS)
    parts = [
        "# Which claims hold",
        f"The workflow computes every verdict, with a tolerance of {rules.tolerance:.0%} and "
        f"{rules.level:.0%} intervals ([the rules](../docs/audit.md), "
        "[the readings](../docs/readings.md)). All data is simulated unless a row rests on "
        "Yahoo's own files. [claims.csv](claims.csv) has each measurement, reading and file.",
        "\n".join(f"- **{verdict}**: {meaning}." for verdict, meaning in _MEANINGS.items()),
        "## Main findings",
        *(f"> {notice}" for notice in notices),
        "The last three columns say whether a claim holds with nothing fitted, under the reading "
        "fitted to the published curves, and under how many of the faithful ones.",
        *_by_paper(claims[claims["kind"] == "main"], list(_HEADINGS)),
        "## Other claims",
        *_by_paper(claims[~numbers & (claims["kind"] != "main")], ["as_stated", "faithful"]),
        *(f"No verdict, since even a random player passes: {claim}." for claim in silent),
        "## Curves and table cells",
        *_numbers(claims[numbers]),
        "## The claims about Yahoo's logs, on other real data",
        *_elsewhere(claims[claims["on_other_data"] != ""]),
        "## Counts",
        as_markdown(_counts(claims)),
    ]
    return "\n\n".join(part.rstrip() for part in parts) + "\n"


def _by_paper(claims: pd.DataFrame, columns: list[str]) -> Iterator[str]:
    """A claim's source links to the first committed output that it was judged on."""
    for paper, rows in claims.groupby("paper", sort=False):
        shown = rows[["claim", "verdict", *columns]].rename(columns=_HEADINGS)
        header, rule, *lines = as_markdown(shown).splitlines()
        links = map(_link, rows["source"], rows["evidence"])
        linked = (f"| {link} {line}" for link, line in zip(links, lines, strict=True))
        yield f"### {PAPERS[paper]}"
        yield "\n".join([f"| source {header}", f"| --- {rule}", *linked])


def _link(source: str, evidence: str) -> str:
    committed = [path for path in evidence.split("; ") if not path.startswith("results/")]
    return (
        f"[{source}]({posixpath.relpath(committed[0], 'paper_outputs')})" if committed else source
    )


def _numbers(claims: pd.DataFrame) -> Iterator[str]:
    for paper, rows in claims.groupby("paper", sort=False):
        shown = [
            (source, verdict, len(alike), _matches(alike), _names(alike))
            for (source, verdict), alike in rows.groupby(["source", "verdict"])
        ]
        yield f"### {PAPERS[paper]}"
        columns = ["source", "verdict", "count", "match as stated", "which"]
        yield as_markdown(pd.DataFrame(shown, columns=columns))


def _matches(claims: pd.DataFrame) -> object:
    tried = claims["as_stated"].isin(["holds", "fails"])
    return claims["as_stated"].eq("holds").sum() if tried.any() else ""


def _names(claims: pd.DataFrame) -> str:
    """Each series once, with its panels."""
    parts = claims["claim"].str.extract(r"(?P<series>.*?)(?: at d=(?P<panel>.*))?$")
    panels = "(" + parts["panel"].astype("string").str.replace("K=", "") + ")"
    return "; ".join(
        " ".join([str(series), *own.dropna()])
        for series, own in panels.groupby(parts["series"], sort=False)
    )


def _elsewhere(claims: pd.DataFrame) -> Iterator[str]:
    yield (
        "These are tried on [web visits of the same shapes](../docs/real-data.md), with simulated "
        "logging. That bears on no verdict."
    )
    if claims.empty:
        yield "`real_data/differences` is missing; the target `real_data_differences` makes it."
    else:
        shown = claims[["claim", "on_other_data"]]
        yield as_markdown(shown.set_axis(["claim", "on web visits"], axis=1))


def _counts(claims: pd.DataFrame) -> pd.DataFrame:
    by_kind = claims.groupby([claims["paper"].map(PAPERS), claims["kind"].map(KINDS)], sort=False)
    counted = [
        (*names, *((rows["verdict"] == verdict).sum() for verdict in VERDICTS))
        for names, rows in [*by_kind, (("both", "all"), claims)]
    ]
    return pd.DataFrame(counted, columns=["paper", "claims", *VERDICTS])


def readable_controls(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each figure and reading, and a column for each kind of published curve."""

    def counts(accepted: str, pairs: str) -> pd.Series:
        return table[accepted].astype(str) + " of " + table[pairs].astype(str)

    distinct = ("; clear errors: " + counts("distinct_accepted", "distinct")).where(
        table["distinct"] > 0, ""
    )
    keys = ["paper", "source", "under"]
    cells = table.assign(cell=counts("accepted", "pairs") + distinct)
    wide = cells.pivot(index=keys, columns="against", values="cell")[table["against"].unique()]
    return wide.reset_index().rename(columns={"under": "reading"})
