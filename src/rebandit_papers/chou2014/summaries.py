"""Chou et al.'s simulated figures and Table 3 as tidy tables, the published values beside ours."""

from collections.abc import Sequence

import pandas as pd

from rebandit_papers.chou2014.reading import TABLE3_SERIES
from rebandit_papers.presentation.names import label
from rebandit_papers.presentation.tables import parameter_words, plus_minus
from rebandit_papers.series_names import SYMBOLS
from rebandit_papers.tidy import mean_and_se

FIG1_SERIES = ("full_information", "full_information_noisy", "full_information_loud", "linucb")
FIG3_SERIES = (
    "full_information",
    "linucb",
    "lingreedy",
    "linprucb_beta0_eta1",
    "linprucb_eta1",
    "linprucb",
)
_ONLY_AUDITED = ("linprucb_beta0", "epsilongreedy")
_PANEL = ["law", "d", "K"]


def parameters(tuning: pd.DataFrame) -> pd.DataFrame:
    """The chosen grid point of each panel and series."""
    shown = ~tuning["series"].isin(_ONLY_AUDITED)
    return tuning[shown].filter([*_PANEL, "series", *SYMBOLS, "settings"])


def summarise_curves(
    curves: pd.DataFrame,
    tuning: pd.DataFrame,
    series: Sequence[str],
    steps: Sequence[int],
    published: pd.DataFrame,
) -> pd.DataFrame:
    """At the plotted `steps`: means over the runs that were tuned on, and over fresh ones."""
    keys = [*_PANEL, "series", "fraction", "step"]
    fractions = [round((point + 1) / len(steps), 3) for point in range(len(steps))]
    curves = curves[curves["series"].isin(series)]
    curves = curves.merge(pd.DataFrame({"step": steps, "fraction": fractions}))
    paper, fresh = (
        mean_and_se(curves[curves["seeds"] == name], keys) for name in ("paper", "fresh")
    )
    names = {"value": "published", "bar": "published_bar", "plus_minus": "published_plus_minus"}
    return (
        paper.merge(fresh.rename(columns={"value": "fresh_value", "se": "fresh_se"}), on=keys)
        .merge(parameters(tuning), how="left")
        .merge(published.rename(columns=names), how="left")
    )


def summarise_uncertainty(
    terms: pd.DataFrame, tuning: pd.DataFrame, published: pd.DataFrame
) -> pd.DataFrame:
    """Figure 2: one run, as the paper shows, and the mean and the central 90% of all."""
    terms, keys = terms[~terms["late"]], [*_PANEL, "series", "t"]
    by_step = terms.groupby(keys, sort=False)["value"]
    single = {
        "first_run": by_step.first(),
        "low": by_step.quantile(0.05),
        "high": by_step.quantile(0.95),
    }
    table = mean_and_se(terms, keys).merge(pd.DataFrame(single).reset_index())
    published = published.rename(columns={"value": "published"})
    return table.merge(parameters(tuning)).merge(published, how="left")


def summarise_table3(
    curves: pd.DataFrame, tuning: pd.DataFrame, published: pd.DataFrame, extras: Sequence[str] = ()
) -> pd.DataFrame:
    """The final mean rewards, with the ceiling that an oracle reaches on the same runs."""
    last = curves["step"].max()
    table = summarise_curves(curves, tuning, [*TABLE3_SERIES, *extras], [last], published)
    oracle = curves.query("series == 'oracle' and seeds == 'paper' and step == @last")
    ceilings = oracle.groupby(_PANEL)["value"].mean().rename("oracle").reset_index()
    return table.drop(columns=["fraction", "step"]).merge(ceilings)


def readable_table3(table: pd.DataFrame) -> pd.DataFrame:
    order = list(dict.fromkeys([*TABLE3_SERIES, *table["series"]]))
    rows = [
        {
            "d": row["d"],
            "K": row["K"],
            "policy": label(row["series"]),
            "ours": plus_minus(row["value"], row["se"]),
            "fresh seeds": plus_minus(row["fresh_value"], row["fresh_se"]),
            "published": (
                plus_minus(row["published"], row["published_plus_minus"])
                if pd.notna(row["published"])
                else ""
            ),
            "oracle": f"{row['oracle']:.3f}",
            "chosen": describe_parameters(row),
        }
        for _, panel in table.groupby(["d", "K"], sort=False)
        for _, row in panel.set_index("series").loc[order].reset_index().iterrows()
    ]
    return pd.DataFrame(rows)


def describe_parameters(row: pd.Series) -> str:
    """A researcher's own series comes with its `settings` in words."""
    return row["settings"] if pd.notna(row.get("settings")) else parameter_words(row, "=")


def summarise_leads(leads: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """LinPRUCB's mean lead over LinUCB, and the published one with both error bars combined."""
    keys = ["d", "K", "fraction"]
    ahead, behind = (
        published[published["series"] == name].set_index(keys) for name in ("linprucb", "linucb")
    )
    theirs = {
        "published": ahead["value"] - behind["value"],
        "published_bar": (ahead["bar"] ** 2 + behind["bar"] ** 2) ** 0.5,
    }
    table = mean_and_se(leads, ["under", "start", *keys, "step"])
    return table.merge(pd.DataFrame(theirs).reset_index(), how="left")
