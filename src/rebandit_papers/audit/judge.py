"""Every claim of both papers with its verdict, as one table."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

import pandas as pd

from rebandit_papers.audit import other_data
from rebandit_papers.audit.chou_prose import unsearched_claims
from rebandit_papers.audit.claims import (
    DIFFERS,
    KEY,
    KINDS,
    NUMBERS,
    Outputs,
    is_altered,
    try_claims,
    verdict,
)
from rebandit_papers.audit.dynamics import drift_claims
from rebandit_papers.audit.speed import speed_claims
from rebandit_papers.audit.theory import bootstrap_claims, regret_claims
from rebandit_papers.audit.yahoo import portion_claims, table_claims

COLUMNS = [
    *("paper", "claim", "source", "published", "ours", "reading", "verdict", "evidence"),
    *("kind", "as_stated", "as_chosen", "share"),
    *other_data.COLUMNS,
]
_CLAIM = ["paper", *KEY]
# The readings that serve a whole figure or table.
_WHOLE = ("stated", "figures", "table", "chosen")


def judge(outputs: Outputs, files: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """A row for each claim. `files` says where each named output is kept."""
    rows, elsewhere = [], other_data.on_other_data(outputs)
    for (paper, source, claim), trials in _trials(outputs).groupby(_CLAIM, sort=False):
        first = trials.iloc[0]
        names = first["evidence"].split()
        paths = [_portable(path) for name in names for path in files[name]]
        paths += trials["file"].dropna().tolist()
        says = (paper, claim, source, first["published"], *decide(trials))
        share = _share(outputs, trials)
        weight = (first["kind"], *_under(trials), share, *elsewhere.get(claim, ("", "")))
        rows.append((*says, "; ".join(dict.fromkeys(paths)), *weight))
    table = pd.DataFrame(rows, columns=COLUMNS)
    order = table.assign(kind=table["kind"].map(list(KINDS).index))
    return table.loc[order.sort_values(["paper", "kind"], kind="stable").index]


def decide(trials: pd.DataFrame) -> tuple[str, str, str]:
    """What was measured, under which reading, and the verdict, from one claim's trials.

    Among hundreds of readings some will match any one curve, so those picked for it do not count.
    """
    first = trials.iloc[0]
    alone = trials["kind"].isin(NUMBERS) & trials["file"].notna() & ~trials["under"].isin(_WHOLE)
    outcome, decisive = verdict(trials[~alone])
    ours = first["ours"]
    if decisive.name != first.name:
        under = "as stated" if first["reading"] == "stated" else f"under [{first['reading']}]"
        ours = f"{under}: {ours}. Under this reading: {decisive['ours']}"
    if outcome == DIFFERS and len(lone := trials[alone & trials["holds"].eq(True)]):
        ours += f". It matches under [{lone['reading'].iloc[0]}], which does not count"
    nearest = outcome == DIFFERS and len(trials[~alone]) > 1
    return ours, "nearest: " * nearest + decisive["reading"], outcome


def _trials(outputs: Outputs) -> pd.DataFrame:
    """Under the stated reading, then the chosen ones, then those that the search confirmed."""
    ran = outputs.tables["trials"]
    tables = [ran.assign(file="results/audit/" + ran["paper"] + "/" + ran["under"] + "/trials.csv")]
    if "confirmed" in outputs.tables:
        found = outputs.tables["confirmed"].merge(ran[_CLAIM].drop_duplicates())
        # A reading that the default run has judged gets no second try on the search's seeds.
        found = found.merge(ran[[*_CLAIM, "reading"]].drop_duplicates(), "left", indicator=True)
        found = found[found.pop("_merge") == "left_only"].sort_values("gap", kind="stable")
        tables.append(found.assign(file="paper_outputs/search/confirmed.csv"))
    for paper, families in (
        ("chou2014", (unsearched_claims, speed_claims, table_claims, regret_claims)),
        ("nicol2014", (bootstrap_claims, drift_claims, portion_claims)),
    ):
        claims = chain.from_iterable(family(outputs) for family in families)
        tables.append(try_claims(claims).assign(paper=paper))
    return pd.concat(tables, ignore_index=True)


def _under(trials: pd.DataFrame) -> tuple[str, str]:
    """Whether it holds as stated, and under the one reading that was chosen for its source."""
    ran = trials.dropna(subset="under").set_index("under")
    words = ran["holds"].map({True: "holds", False: "fails"})
    if "stated" in ran.index and ran.loc["stated", "reading"] != "stated":
        words["stated"] = "not run"
    of_chou = "table" if trials["source"].iloc[0] == "Table 3" else "figures"
    return words.get("stated", ""), words.get(of_chou, words.get("chosen", ""))


def _share(outputs: Outputs, trials: pd.DataFrame) -> str:
    """Of all readings as screened; and of the faithful ones, on the trials that give verdicts."""
    if "shares" not in outputs.tables:
        return ""
    faithful = trials[~is_altered(trials) & trials["under"].ne("fig2_fitted")]
    holds = faithful.drop_duplicates("reading")["holds"]
    return "".join(
        f"{row.holds / row.readings:.0%} of {row.readings:,} readings; "
        f"{holds.sum()} of the {len(holds)} that keep to the text"
        for row in outputs.rows("shares", **trials.iloc[0][_CLAIM]).itertuples()
    )


def _portable(path: str) -> str:
    """A raw input has an absolute path when the workflow runs outside the checkout."""
    return re.sub(r"^.*/(?=resources/published/)", "", path)
