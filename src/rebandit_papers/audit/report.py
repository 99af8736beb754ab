"""The audit for readers: the claims as a page, and the controls as a table."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from rebandit_papers.audit.claims import ALTERED, DIFFERS, KINDS, NEEDS_DATA, REPRODUCED, VERDICTS
from rebandit_papers.audit.rules import Rules
from rebandit_papers.presentation.tables import as_markdown

PAPERS = {"chou2014": "Chou et al. 2014 (LinPRUCB)", "nicol2014": "Nicol et al. 2014 (BRED)"}
_PANEL_FOLDER = r"/d\d+_K\d+[^/]*/"
_HEADINGS = {
    "as_stated": "as stated",
    "as_chosen": "as chosen",
    "share": "holds under",
    "on_other_data": "on other real data",
}
_MEANINGS = {
    REPRODUCED: "holds under a reading that keeps to the paper's text",
    ALTERED: "holds only under a reading that goes against the paper's text",
    DIFFERS: "no reading in the searched space gives it",
    NEEDS_DATA: "rests on Yahoo's logs, for which this run had only a simulated stand-in",
}


def claims_page(
    claims: pd.DataFrame, rules: Rules, silent: Sequence[str], notices: Mapping[str, str]
) -> str:
    """The counts and the main findings first, every row after."""
    parts = [
        "# Which claims hold",
        "The workflow computes every verdict from its own outputs, with a tolerance of "
        f"{rules.tolerance:.0%} and {rules.level:.0%} intervals "
        "([the rules](../docs/audit.md), "
        "[the readings](../docs/readings.md)). All data is simulated unless a row rests on "
        "Yahoo's own files.",
        as_markdown(_counts(claims)),
        "\n".join(f"- **{verdict}**: {meaning}." for verdict, meaning in _MEANINGS.items()),
        "## Main findings",
        *(f"> {notice}" for notice in notices.values()),
    ]
    for paper, rows in claims.groupby("paper", sort=False):
        parts += [f"### {PAPERS[paper]}", *_findings(rows)]
    tried = claims.loc[
        claims["on_other_data"] != "", ["claim", "on_other_data", "other_data_gives"]
    ]
    parts += [
        "### The claims about Yahoo's logs, on other real data",
        "These are tried on [web visits of the same shapes](../docs/real-data.md), with simulated "
        "logging. That bears on no verdict.",
        as_markdown(tried.set_axis(["claim", "on web visits", "measured"], axis=1))
        if len(tried)
        else "`real_data/differences` is missing; the target `real_data_differences` makes it.",
    ]
    if silent:
        heading = "### Checks that say nothing at the sizes run"
        reason = "No broken algorithm and no random player fails these, so they get no verdict."
        parts += [heading, reason, "\n".join(f"- {claim}." for claim in silent)]
    parts += [
        "## Every claim",
        "A comparison gives the mean difference, its interval and the number of pairs; ± is one "
        "standard error. Files under `results/` appear once the workflow has run.",
    ]
    for (paper, kind), rows in claims.groupby(["paper", "kind"], sort=False):
        parts += [f"### {PAPERS[paper]}: {KINDS[kind]}", _details(rows)]
    return "\n\n".join(part.rstrip() for part in parts) + "\n"


def _counts(claims: pd.DataFrame) -> pd.DataFrame:
    by_kind = claims.groupby([claims["paper"].map(PAPERS), claims["kind"].map(KINDS)], sort=False)
    counted = [
        (*names, *((rows["verdict"] == verdict).sum() for verdict in VERDICTS))
        for names, rows in [*by_kind, (("both", "all"), claims)]
    ]
    return pd.DataFrame(counted, columns=["paper", "claims", *VERDICTS])


def _findings(claims: pd.DataFrame) -> Iterator[str]:
    main = claims[claims["kind"] == "main"]
    main = main.sort_values("verdict", key=lambda words: words.map(VERDICTS.index), kind="stable")
    yield as_markdown(main[["verdict", "claim", *_HEADINGS]].rename(columns=_HEADINGS))
    numbers = claims[claims["kind"].isin(["curve", "cell"])]
    counts = pd.crosstab(numbers["source"], numbers["verdict"])
    counts = counts.reindex(columns=VERDICTS, fill_value=0)
    # A verdict may draw on any reading. These two columns count what a single one gives.
    for column in ("as_stated", "as_chosen"):
        matches = (numbers[column] == "holds").groupby(numbers["source"]).sum()
        counts[f"match {_HEADINGS[column]}"] = matches
    yield as_markdown(counts.reset_index(names="curves and cells of"))


def _details(claims: pd.DataFrame) -> str:
    filled = [column for column in _HEADINGS if (claims[column] != "").any()]
    shown = claims[["claim", "source", "verdict", "published", "ours", "reading", *filled]]
    header, rule, *lines = as_markdown(shown.rename(columns=_HEADINGS)).splitlines()
    linked = (
        f"{line} {_links(evidence)} |"
        for line, evidence in zip(lines, claims["evidence"], strict=True)
    )
    return "\n".join([f"{header} evidence |", f"{rule} --- |", *linked])


def _links(evidence: str) -> str:
    """Committed files are links. Runs are named, with a * for the folder of a (d, K)."""
    shown = (
        f"`{re.sub(_PANEL_FOLDER, '/*/', path)}`"
        if path.startswith("results/")
        else f"[{posixpath.basename(path)}]({posixpath.relpath(path, 'paper_outputs')})"
        for path in evidence.split("; ")
    )
    return ", ".join(dict.fromkeys(shown))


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
