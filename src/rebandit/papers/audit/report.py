"""The claims as a page: the counts and the main findings first, every row after."""

import posixpath
from collections.abc import Iterator, Mapping

import pandas as pd

from rebandit.papers.audit.claims import ALTERED, DIFFERS, KINDS, NEEDS_DATA, REPRODUCED, VERDICTS
from rebandit.papers.tables import as_markdown

PAPERS = {"chou2014": "Chou et al. 2014 (LinPRUCB)", "nicol2014": "Nicol et al. 2014 (BRED)"}
_MEANINGS = {
    REPRODUCED: "holds on the paper's stated set-up, with our choices where it is silent",
    ALTERED: "holds only under a reading that goes against the paper's text",
    DIFFERS: "holds under neither",
    NEEDS_DATA: "rests on Yahoo's logs, for which this run had only a simulated stand-in",
}


def claims_page(claims: pd.DataFrame, rules: Mapping[str, float]) -> str:
    parts = [
        "# Which claims hold",
        "The workflow computes every verdict from its own outputs, with a tolerance of "
        f"{rules['tolerance']:.0%} and {rules['level']:.0%} intervals "
        "([the rules](../docs/audit.md), "
        "[the readings](../docs/readings.md)). All data is simulated unless a row rests on "
        "Yahoo's own files.",
        as_markdown(_counts(claims)),
        "\n".join(f"- **{verdict}**: {meaning}." for verdict, meaning in _MEANINGS.items()),
        "## Main findings",
    ]
    for paper, rows in claims.groupby("paper", sort=False):
        parts += [f"### {PAPERS[paper]}", *_findings(rows)]
    parts += [
        "## Every claim",
        "A comparison gives the mean difference, its interval and the number of pairs; ± is one "
        "standard error. Files under `results/` appear once the workflow has run.",
    ]
    for (paper, kind), rows in claims.groupby(["paper", "kind"], sort=False):
        parts += [f"### {PAPERS[paper]}: {KINDS[kind]}", _details(rows)]
    return "\n\n".join(part.rstrip() for part in parts) + "\n"


def _counts(claims: pd.DataFrame) -> pd.DataFrame:
    groups = [
        (PAPERS[paper], KINDS[kind], rows)
        for (paper, kind), rows in claims.groupby(["paper", "kind"], sort=False)
    ]
    counted = [
        (paper, kind, *((rows["verdict"] == verdict).sum() for verdict in VERDICTS))
        for paper, kind, rows in [*groups, ("both", "all", claims)]
    ]
    return pd.DataFrame(counted, columns=["paper", "claims", *VERDICTS])


def _findings(claims: pd.DataFrame) -> Iterator[str]:
    main = claims[claims["kind"] == "main"]
    rows = main.assign(order=main["verdict"].map(VERDICTS.index)).sort_values(
        "order", kind="stable"
    )
    # Only the count of a claim with several parts: the parts are in the tables below.
    brief = rows["ours"].str.extract(r"(holds in \d+ of \d+ \w+)")[0]
    yield as_markdown(rows[["verdict", "claim"]].assign(**{"as stated": brief}))


def _details(claims: pd.DataFrame) -> str:
    header, rule, *lines = as_markdown(
        claims[["claim", "source", "verdict", "published", "ours", "reading"]]
    ).splitlines()
    linked = (
        f"{line} {_links(evidence)} |"
        for line, evidence in zip(lines, claims["evidence"], strict=True)
    )
    return "\n".join([f"{header} evidence |", f"{rule} --- |", *linked])


def _links(evidence: str) -> str:
    """Committed files are links. Intermediates are named by the folder that holds them."""
    paths = evidence.split("; ")
    runs = [path for path in paths if path.startswith("results/")]
    links = [
        f"[{posixpath.basename(path)}]({posixpath.relpath(path, 'paper_outputs')})"
        for path in paths
        if path not in runs
    ]
    return ", ".join([*links, *([f"`{posixpath.commonpath(runs)}`"] if runs else [])])
