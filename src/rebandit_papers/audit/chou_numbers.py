"""Chou et al.'s published curves and cells on artificial data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit_papers.audit.curves import Curve, term_curve
from rebandit_papers.audit.rules import Finding, Rules
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.series_names import SERIES_NAMES

_PUBLISHED_RUNS = 10


class Results(Protocol):
    """Each answer has a row for each run, on seeds that played no part in the tuning."""

    reading: Reading

    def rewards(self, panel: Sequence[int], series: str, steps: Sequence[int]) -> Floats:
        """The mean reward up to each of the steps."""

    def terms(self, series: str) -> Floats:
        """Figure 2's uncertainty term at each step."""


class SavedResults:
    def __init__(self, reading: Reading, curves: pd.DataFrame, terms: pd.DataFrame) -> None:
        self.reading = reading
        fresh = curves[curves["seeds"] == "fresh"]
        self._curves = fresh.pivot(
            index=["d", "K", "series", "run"], columns="step", values="value"
        )
        self._terms = terms.pivot(index=["series", "run"], columns="t", values="value")

    def rewards(self, panel: Sequence[int], series: str, steps: Sequence[int]) -> Floats:
        return self._curves.loc[(*panel, series)][list(steps)].to_numpy()

    def terms(self, series: str) -> Floats:
        return self._terms.loc[series].to_numpy()


@dataclass(frozen=True)
class ChouCase:
    """One reading's `results`, the `published` tables by name, and the audit's `settings`."""

    results: Results
    published: Mapping[str, pd.DataFrame]
    rules: Rules
    settings: Mapping[str, Any]

    def at(self, panel: Sequence[int], series: str, share: float = 1) -> Floats:
        """Each run's mean reward over a share of the steps."""
        return self.results.rewards(panel, series, [self.results.reading.step_at(share)])[:, 0]


def panel_name(panel: Sequence[int]) -> str:
    return f"d={panel[0]}, K={panel[1]}"


def chou_curves(case: ChouCase) -> Iterator[Curve]:
    for series, rows in case.published["fig1"].groupby("series", sort=False):
        match = partial(_rewards, case, case.settings["fig1_panel"], series)
        yield Curve(
            "Figure 1", "", series, f"Reward of {SERIES_NAMES[series]}", rows, match, ("chou_fig1",)
        )
    for series, rows in case.published["fig2"].groupby("series", sort=False):
        yield term_curve(
            case.rules, SERIES_NAMES[series], partial(case.results.terms, series), rows
        )
    for output, source, compare in (("fig3", "Figure 3", _rewards), ("table3", "Table 3", _cell)):
        for (*panel, series), rows in case.published[output].groupby(
            ["d", "K", "series"], sort=False
        ):
            if panel in case.settings["panels"]:
                where, match = panel_name(panel), partial(compare, case, panel, series)
                name = f"{SERIES_NAMES[series]} at {where}"
                yield Curve(source, where, series, name, rows, match, (f"chou_{output}",))


def _rewards(case: ChouCase, panel: Sequence[int], series: str, published: pd.DataFrame) -> Finding:
    runs = case.results.rewards(panel, series, case.results.reading.plotted_steps(len(published)))
    spread = runs.std(axis=0, ddof=1)
    theirs = np.maximum(spread / np.sqrt(_PUBLISHED_RUNS), np.asarray(published.get("bar", 0)))
    noise = np.hypot(spread / np.sqrt(len(runs)), theirs)
    return case.rules.curve(runs.mean(axis=0), noise, published["value"].to_numpy())


def _cell(case: ChouCase, panel: Sequence[int], series: str, published: pd.DataFrame) -> Finding:
    runs, cell = case.at(panel, series), published.iloc[0]
    se = runs.std(ddof=1) / np.sqrt(len(runs))
    return case.rules.number(runs.mean(), se, cell["value"], cell["plus_minus"])
