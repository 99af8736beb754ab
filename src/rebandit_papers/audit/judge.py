"""Every claim of both papers with its verdict, as one table."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

import pandas as pd

from rebandit_papers.audit import other_data
from rebandit_papers.audit.chou_prose import unsearched_claims
from rebandit_papers.audit.claims import DIFFERS, KEY, KINDS, Outputs, try_claims, verdict
from rebandit_papers.audit.speed import speed_claims
from rebandit_papers.audit.theory import bootstrap_claims, drift_claims, regret_claims
from rebandit_papers.audit.yahoo import portion_claims, table_claims

COLUMNS = [
    *("paper", "claim", "source", "published", "ours", "reading", "verdict", "evidence"),
    *("kind", "as_stated", "as_chosen", "share"),
    *other_data.COLUMNS,
]
_CLAIM = ["paper", *KEY]


def judge(outputs: Outputs, files: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """A row for each claim. `files` says where each named output is kept."""
    rows, elsewhere = [], other_data.on_other_data(outputs)
    for (paper, source, claim), trials in _trials(outputs).groupby(_CLAIM, sort=False):
        first, (outcome, decisive) = trials.iloc[0], verdict(trials)
        ours, names = first["ours"], first["evidence"].split()
        if decisive.name != first.name:
            ours = f"as stated: {ours}. Under this reading: {decisive['ours']}"
        reading = "nearest: " * (outcome == DIFFERS and len(trials) > 1) + decisive["reading"]
        paths = [_portable(path) for name in names for path in files[name]]
        paths += trials["file"].dropna().tolist()
        says = (paper, claim, source, first["published"], ours, reading, outcome)
        share = _share(outputs, paper, source, claim)
        weight = (first["kind"], *_under(trials), share, *elsewhere.get(claim, ("", "")))
        rows.append((*says, "; ".join(dict.fromkeys(paths)), *weight))
    table = pd.DataFrame(rows, columns=COLUMNS)
    order = table.assign(kind=table["kind"].map(list(KINDS).index))
    return table.loc[order.sort_values(["paper", "kind"], kind="stable").index]


def _trials(outputs: Outputs) -> pd.DataFrame:
    """Under the stated reading, then the chosen ones, then those that the search confirmed."""
    ran = outputs.tables["trials"]
    tables = [ran.assign(file="results/audit/" + ran["paper"] + "/" + ran["under"] + "/trials.csv")]
    if "confirmed" in outputs.tables:
        found = outputs.tables["confirmed"].merge(ran[_CLAIM].drop_duplicates())
        # A reading that the default run has judged gets no second try on the search's seeds.
        found = found[~found["reading"].isin(ran["reading"])].sort_values("gap", kind="stable")
        tables.append(found.assign(file="paper_outputs/search/confirmed.csv"))
    for paper, families in (
        ("chou2014", (unsearched_claims, speed_claims, table_claims, regret_claims)),
        ("nicol2014", (drift_claims, portion_claims, bootstrap_claims)),
    ):
        claims = chain.from_iterable(family(outputs) for family in families)
        tables.append(try_claims(claims).assign(paper=paper))
    return pd.concat(tables, ignore_index=True)


def _under(trials: pd.DataFrame) -> tuple[str, str]:
    """Whether it holds as stated, and under the one reading that was chosen for its source."""
    holds = trials.dropna(subset="under").set_index("under")["holds"]
    of_chou = "table" if trials["source"].iloc[0] == "Table 3" else "figures"
    words = holds.map({True: "holds", False: "fails"})
    return words.get("stated", ""), words.get(of_chou, words.get("chosen", ""))


def _share(outputs: Outputs, paper: str, source: str, claim: str) -> str:
    if "shares" not in outputs.tables:
        return ""
    return "".join(
        f"{row.holds / row.readings:.0%} of {row.readings:,} readings; "
        f"{row.faithful_holds} of the {row.faithful} that keep to the text"
        for row in outputs.rows("shares", paper=paper, source=source, claim=claim).itertuples()
    )


def _portable(path: str) -> str:
    """A raw input has an absolute path when the workflow runs outside the checkout."""
    return re.sub(r"^.*/(?=resources/published/)", "", path)
