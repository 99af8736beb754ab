"""Nicol et al.'s published curves on the news model. We infer that they come from one model."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from rebandit_papers.audit.curves import Curve
from rebandit_papers.audit.rules import Finding, Rules, relative_gap
from rebandit_papers.nicol2014.reading import Reading
from rebandit_papers.series_names import SERIES_NAMES

# By name: the table "singles", "runs", "errors", "sweep" or "twice", as the workflow saves it.
Results = Callable[[str], pd.DataFrame]


def by_size(table: pd.DataFrame, policy: str, series: str, column: str = "value") -> pd.DataFrame:
    """A row for each run and a column for each T."""
    rows = table[(table["policy"] == policy) & (table["series"] == series)]
    return rows.pivot(index="run", columns="T", values=column)


@dataclass(frozen=True)
class NewsCase:
    """One `reading`, its `results`, and the `published` tables by name."""

    reading: Reading
    results: Results
    published: Mapping[str, pd.DataFrame]
    rules: Rules

    def online(self, policy: str, table: str = "runs") -> pd.DataFrame:
        return by_size(self.results(table), policy, "online")

    def errors(self, policy: str, series: str, column: str = "absolute_error") -> pd.DataFrame:
        return by_size(self.results("errors"), policy, series, column)


def news_curves(case: NewsCase) -> Iterator[Curve]:
    for series, rows in case.published["fig1"].groupby("series", sort=False):
        policy = series if series == "linucb" else f"ucb_{case.reading.bonus}"
        name, match = f"Mean CTR of {SERIES_NAMES[series]}", partial(match_ctr, case, policy)
        yield Curve("Figure 1", "", series, name, rows, match, ("nicol_fig1",))
    for figure, source, policy, subject in (
        ("fig2", "Figure 2", "linucb", "LinUCB"),
        ("supp_fig1", "supplement, Figure 1", f"ucb_{case.reading.supplement_bonus}", "UCB"),
    ):
        for series, rows in case.published[figure].groupby("series", sort=False):
            name = f"Error on {subject} of {SERIES_NAMES[series]}"
            match = partial(match_error, case, policy, series)
            yield Curve(source, "", series, name, rows, match, (f"nicol_{figure}",))


def match_ctr(case: NewsCase, policy: str, published: pd.DataFrame) -> Finding:
    """It must pass for one of the single models. The gap is that of the curve that we draw."""
    singles, theirs = _shared(case.online(policy, "singles"), published.set_index("t"))
    found = case.rules.among(singles, theirs)
    mean = case.online(policy)[singles.columns].mean()
    gap = relative_gap(mean, theirs)
    text = f"ends at {mean.iloc[-1]:.3f}; mean gap {gap:.1%}; of single models, {found.ours}"
    return Finding(found.holds, text, gap)


def match_error(case: NewsCase, policy: str, series: str, published: pd.DataFrame) -> Finding:
    runs, theirs = _shared(case.errors(policy, series), published.set_index("T"))
    # A run's logs of two sizes share only their model, so their covariance is the models' variance.
    neighbours = np.diag(runs.cov(), 1)
    between = (
        np.maximum(0, np.r_[neighbours[:1], neighbours] + np.r_[neighbours, neighbours[-1:]]) / 2
    )
    return case.rules.curve(runs.mean(), np.sqrt(runs.sem() ** 2 + between), theirs)


def _shared(runs: pd.DataFrame, published: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    points = runs.columns.intersection(published.index)
    return runs[points], published.loc[points, "value"].to_numpy()
