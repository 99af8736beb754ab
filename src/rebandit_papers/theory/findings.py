"""The rows of a `theory_checks` table, and the statistics that both papers' checks share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


class Finding(NamedTuple):
    """A measured `value`, and the `bound` that theory gives it: `value relation bound`.

    `kind` is "invariant" (no run may break it), "guarantee" (it holds with high probability),
    "estimate" (a noisy value, and what is expected of it) or "context" (nothing is claimed).
    """

    check: str
    source: str
    quantity: str
    kind: str
    value: float
    se: float = np.nan
    relation: str = ""
    bound: float = np.nan


class BrokenInvariantError(RuntimeError):
    """A statement that holds on every run failed, so the code is wrong and not unlucky."""


def findings_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """The findings as a table, unless an invariant is broken."""
    rows = list(findings)
    broken = [
        f"{row.check} ({row.quantity}) is {row.value:g} and must be at most {row.bound:g}"
        for row in rows
        if row.kind == "invariant" and not row.value <= row.bound
    ]
    if broken:
        raise BrokenInvariantError("; ".join(broken))
    return labelled(pd.DataFrame(rows))


def labelled(table: pd.DataFrame, reading: str = "unstated") -> pd.DataFrame:
    """Neither paper simulates its theorems, so the set-up of every check is ours."""
    return table.assign(reading=reading, data="simulated")


def readable_findings(table: pd.DataFrame) -> pd.DataFrame:
    def number(value: float) -> str:
        return f"{value:,.0f}" if value == round(value) else f"{value:.3g}"

    errors = table["se"].map(" ± {:.2g}".format, na_action="ignore").fillna("")
    theory = table["relation"] + table["bound"].map(" {:g}".format)
    return table[["source", "quantity", "kind"]].assign(
        measured=table["value"].map(number) + errors,
        theory=theory.str.replace("<=", "≤").where(table["bound"].notna()),
    )


def estimate(values: ArrayLike) -> tuple[float, float]:
    """The mean and its standard error."""
    sample = np.asarray(values, dtype=float)
    return float(sample.mean()), float(sample.std(ddof=1) / np.sqrt(len(sample)))


def fitted_exponent(curve: pd.DataFrame) -> tuple[float, float]:
    """The slope of log `value` on log `T`, and its error if the points' errors are independent."""
    centred = np.log(curve["T"]) - np.log(curve["T"]).mean()
    weights = centred / (centred**2).sum()
    slope = (weights * np.log(curve["value"])).sum()
    return float(slope), float(np.sqrt(((weights * curve["se"] / curve["value"]) ** 2).sum()))
