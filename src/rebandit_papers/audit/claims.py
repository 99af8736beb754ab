"""A claim, its trials under one reading or several, and the verdict that follows from them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rebandit_papers.audit.rules import Finding, Rules

REPRODUCED, ALTERED, DIFFERS, NEEDS_DATA = VERDICTS = (
    "reproduced",
    "only if altered",
    "differs",
    "needs data",
)
KINDS = {
    "main": "main claims",
    "prose": "other claims in the prose",
    "theory": "checks of the theory",
    "curve": "curves",
    "cell": "table cells",
}
NUMBERS = ("curve", "cell")
KEY = ["source", "claim"]


class Claim(NamedTuple):
    """`kind` is one of `KINDS`, and `evidence` names the outputs that the `test` looks at.

    The test is None where only a stand-in for the paper's data was to be had. A claim that no
    searched reading bears on gives its own `reading`.
    """

    kind: str
    claim: str
    source: str
    published: str
    test: Callable[[], Finding] | None
    evidence: tuple[str, ...]
    reading: str = ""


@dataclass(frozen=True)
class Outputs:
    """What the audit may look at: the workflow's `tables` by name, and the `rules`."""

    tables: Mapping[str, pd.DataFrame]
    rules: Rules

    def rows(self, name: str, **keys: Any) -> pd.DataFrame:
        """The rows of a table that have these values."""
        table = self.tables[name]
        picked = np.arange(len(table))
        for column, value in keys.items():
            picked = picked[table[column].array[picked] == value]
        return table.iloc[picked]


def try_claims(claims: Iterable[Claim], reading: str = "") -> pd.DataFrame:
    """A trial of each claim. A reading that goes against the text begins with "altered"."""
    rows = [
        (
            *claim[:4],
            *(claim.test() if claim.test else (None, "not measured", np.nan)),
            claim.reading or reading,
            " ".join(claim.evidence),
        )
        for claim in claims
    ]
    return pd.DataFrame(rows, columns=[*Claim._fields[:4], *Finding._fields, "reading", "evidence"])


def is_altered(trials: pd.DataFrame) -> pd.Series:
    return trials["reading"].str.startswith("altered")


def faithful_share(share: object) -> str:
    """The part of a claim's `share` that counts the readings which keep to the text.

    >>> faithful_share("40% of 50 readings; 3 of the 12 that keep to the text"), faithful_share("")
    ('3 of 12', 'one set-up')
    """
    counts = re.search(r"(\d+) of the (\d+)", str(share))
    return "{} of {}".format(*counts.groups()) if counts else "one set-up"


def verdict(trials: pd.DataFrame) -> tuple[str, pd.Series]:
    """From one claim's trials, most trusted first: the verdict, and the trial that it rests on."""
    if trials["holds"].isna().all():
        return NEEDS_DATA, trials.iloc[0]
    holding = trials[trials["holds"].astype(bool)]
    if holding.empty:
        return DIFFERS, trials.iloc[trials["gap"].argmin()]
    faithful = holding[~is_altered(holding)]
    return (ALTERED, holding.iloc[0]) if faithful.empty else (REPRODUCED, faithful.iloc[0])
