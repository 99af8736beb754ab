"""The figures of a news model that changes: the estimators, the windows and longer logs."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rebandit_papers.nicol2014.news_tables import mean_errors
from rebandit_papers.presentation import style
from rebandit_papers.tidy import mean_and_se

_ENVIRONMENTS = {"static": "the articles stay", "renewed": "the articles are replaced"}


def summarise_drift(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean errors, and in `covers` how often an interval holds the truth."""
    runs, keys = runs.sort_values(["changes", "run"], kind="stable"), ["series", "changes"]
    return mean_errors(runs, keys).merge(
        runs.groupby(keys)[["truth", "covers"]].mean().reset_index()
    )


def draw_drift(table: pd.DataFrame) -> Figure:
    figure, (absolute, signed) = style.new_figure(1, 2, height=2.6)
    changes = sorted(table["changes"].unique())
    for series, rows in table.groupby("series", sort=False):
        style.draw_series(absolute, series, range(len(changes)), rows["value"], rows["se"])
        style.draw_series(signed, series, range(len(changes)), rows["bias"], rows["bias_se"])
    signed.axhline(0, color=style.GREY, linewidth=0.7)
    absolute.set(ylabel="mean absolute error", ylim=(0, None))
    signed.set_ylabel("mean of estimate − truth")
    for axes in (absolute, signed):
        axes.set_xticks(range(len(changes)), list(map(str, changes)))
        axes.set_xlabel("change points during the log")
    style.add_legend(figure, table["series"].unique())
    return figure


def summarise_windows(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean errors, and the mean `spread` of the replicates."""
    keys = ["series", "window"]
    spreads = mean_and_se(runs, keys, "spread")
    return mean_errors(runs, keys).merge(
        spreads.rename(columns={"value": "spread", "se": "spread_se"})
    )


def draw_windows(table: pd.DataFrame) -> Figure:
    figure, (bias, spread) = style.new_figure(1, 2, height=2.4)
    for series, rows in table.groupby("series", sort=False):
        style.draw_series(bias, series, rows["window"], rows["bias"], rows["bias_se"])
        style.draw_series(spread, series, rows["window"], rows["spread"], rows["spread_se"])
    bias.axhline(0, color=style.GREY, linewidth=0.7)
    bias.set_ylabel("mean of estimate − truth")
    spread.set(ylabel="sd of the replicates", ylim=(0, None))
    for axes in (bias, spread):
        _log_sizes(axes, table["window"], "events in a window")
    style.add_legend(figure, table["series"].unique())
    return figure


def summarise_more_data(runs: pd.DataFrame) -> pd.DataFrame:
    return mean_and_se(runs, ["environment", "series", "T"])


def draw_more_data(table: pd.DataFrame) -> Figure:
    figure, panels = style.new_figure(1, 2, height=2.3, sharey=True)
    for axes, (environment, title) in zip(panels, _ENVIRONMENTS.items(), strict=True):
        for series, rows in table[table["environment"] == environment].groupby("series"):
            style.draw_series(axes, series, rows["T"], rows["value"], rows["se"])
        axes.axhline(0, color=style.GREY, linewidth=0.7)
        axes.set_title(title)
        _log_sizes(axes, table["T"], "log size T")
    panels[0].set_ylabel("truth − replay")
    style.add_legend(figure, table["series"].unique())
    return figure


def _log_sizes(axes: Axes, sizes: pd.Series, label: str) -> None:
    axes.set(xscale="log", xlabel=label)
    axes.set_xticks(sizes.unique(), [f"{size:,}" for size in sizes.unique()], size=7)
    axes.minorticks_off()
