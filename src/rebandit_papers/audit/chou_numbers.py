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

    def terms(self, series: str, late: bool = False) -> Floats:
        """The uncertainty term at each step of Figure 2, or at the last few of a run."""


class SavedResults:
    def __init__(self, reading: Reading, curves: pd.DataFrame, terms: Any) -> None:
        self.reading = reading
        fresh = curves[curves["seeds"] == "fresh"]
        self._curves = fresh.pivot(
            index=["d", "K", "series", "run"], columns="step", values="value"
        )
        self._terms = terms

    def rewards(self, panel: Sequence[int], series: str, steps: Sequence[int]) -> Floats:
        return self._curves.loc[(*panel, series)][list(steps)].to_numpy()

    def terms(self, series: str, late: bool = False) -> Floats:
        own = self._terms[(self._terms["series"] == series) & (self._terms["late"] == late)]
        return own.pivot(index="run", columns="t", values="value").to_numpy()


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
    found = case.rules.curve(runs.mean(axis=0), noise, published["value"].to_numpy())
    return _within_reach(case, panel, published, found)


def _cell(case: ChouCase, panel: Sequence[int], series: str, published: pd.DataFrame) -> Finding:
    runs, cell = case.at(panel, series), published.iloc[0]
    se = runs.std(ddof=1) / np.sqrt(len(runs))
    found = case.rules.number(runs.mean(), se, cell["value"], cell["plus_minus"])
    return _within_reach(case, panel, published, found)


def _within_reach(
    case: ChouCase, panel: Sequence[int], published: pd.DataFrame, found: Finding
) -> Finding:
    """No error bar makes a match of a final reward that is above what an oracle earns."""
    ceiling = case.at(panel, "oracle").mean()
    if published["value"].iloc[-1] <= ceiling:
        return found
    return found._replace(holds=False, ours=f"{found.ours}; an oracle earns only {ceiling:.3f}")
