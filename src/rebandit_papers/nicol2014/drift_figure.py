"""The experiment on a changing world, as a table and a figure."""

import pandas as pd
from matplotlib.figure import Figure

from rebandit_papers.presentation import style
from rebandit_papers.tidy import mean_and_se


def summarise_drift(runs: pd.DataFrame, changes: list[int]) -> pd.DataFrame:
    """`value` is the mean absolute error, and `covers` how often an interval holds the truth."""
    runs = pd.concat(
        runs[runs["changes"] == each].sort_values("run", kind="stable") for each in changes
    )
    keys = ["series", "changes"]
    bias = mean_and_se(runs, keys, "error").rename(columns={"value": "bias", "se": "bias_se"})
    means = runs.groupby(keys)[["truth", "covers"]].mean().reset_index()
    return (
        mean_and_se(runs, keys, "absolute_error").merge(bias).merge(means).assign(data="simulated")
    )


def draw_drift(table: pd.DataFrame) -> Figure:
    figure, (absolute, signed) = style.new_figure(1, 2, height=3.0)
    changes = sorted(table["changes"].unique())
    for series, rows in table.sort_values("changes", kind="stable").groupby("series", sort=False):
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
