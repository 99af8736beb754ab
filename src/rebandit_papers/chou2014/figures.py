"""Figures 1, 2 and 3 of Chou et al., drawn from their tables."""

import math
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from rebandit_papers.chou2014.summaries import describe_parameters
from rebandit_papers.presentation import style

_DATA = {"figures": "chosen", "stated": "stated"}


def draw_fig1(table: pd.DataFrame) -> Figure:
    figure, (ours, theirs) = style.new_figure(1, 2, height=2.8, sharey=True)
    _draw_pair(ours, theirs, table)
    theirs.set_title("as published")
    for axes in (ours, theirs):
        axes.set_xlabel("t / T, as plotted")
    style.add_legend(figure, table["series"].unique(), columns=2)
    return figure


def draw_fig2(table: pd.DataFrame) -> Figure:
    figure, (theirs, single, mean) = style.new_figure(1, 3, height=2.5, sharey=True, sharex=True)
    for series, rows in table.groupby("series", sort=False):
        line: dict[str, Any] = {"color": style.colour(series), "linewidth": 0.8}
        theirs.plot(rows["t"], rows["published"], **line)
        single.plot(rows["t"], rows["first_run"], **line)
        style.draw_series(mean, series, rows["t"], rows["value"], markevery=10)
        mean.fill_between(
            rows["t"], rows["low"], rows["high"], **{**line, "linewidth": 0, "alpha": 0.15}
        )
    theirs.set(title="as published: one run", xlabel="t", ylim=(0, None))
    theirs.set_ylabel("the played arm's term")
    single.set(title=f"ours: one run, {_panel_name(table)}", xlabel="t")
    mean.set(title="ours: mean and 90% of runs", xlabel="t")
    _list_parameters(mean, table)
    style.add_legend(figure, table["series"].unique())
    return figure


def draw_fig3(table: pd.DataFrame) -> Figure:
    """A row for each (d, K): ours on the left, and on the same scale the published curves."""
    panels = [rows for _, rows in table.groupby(["d", "K"], sort=False)]
    height = 0.8 + 1.7 * len(panels)
    figure, grid = style.new_figure(len(panels), 2, height=height, sharex=True, sharey="row")
    for ours, theirs, rows in zip(grid[::2], grid[1::2], panels, strict=True):
        _draw_pair(ours, theirs, rows)
    for axes in grid[-2:]:
        axes.set_xlabel("t / T, as plotted")
    style.add_legend(figure, table["series"].unique(), columns=3)
    return figure


def draw_leads(table: pd.DataFrame) -> Figure:
    """A row for each kind of data and a column for each (d, K). Step 1 is noise, and left out."""
    table = table[table["step"] > 1]
    rows, columns = table["under"].nunique(), table.groupby(["d", "K"]).ngroups
    figure, grid = style.new_figure(
        rows, columns, height=0.7 + 1.5 * rows, sharex=True, sharey=True
    )
    for axes, (_, panel) in zip(grid, table.groupby(["under", "d", "K"]), strict=True):
        theirs = panel.drop_duplicates("fraction")
        look: dict[str, Any] = {"color": style.GREY, "linewidth": 0.7, "fmt": "o", "markersize": 2}
        given = (theirs[column] for column in ("fraction", "published", "published_bar"))
        axes.errorbar(*given, label="as published", **look)
        for start, curve in panel.groupby("start", sort=False):
            given = (curve[column] for column in ("fraction", "value", "se"))
            style.draw_series(axes, f"start_{start}", *given, markersize=3, linewidth=1)
        axes.axhline(0, color="black", linewidth=0.5)
        axes.set_title(f"{_DATA[panel['under'].iloc[0]]}: {_panel_name(panel)}", size=7.5)
    for axes in grid[::columns]:
        axes.set_ylabel("LinPRUCB − LinUCB")
    for axes in grid[-columns:]:
        axes.set_xlabel("t / T, as plotted")
    starts = [f"start_{start}" for start in table["start"].unique()]
    style.add_legend(figure, starts, extra=grid[0].get_legend_handles_labels()[0])
    return figure


def _draw_pair(ours: Axes, theirs: Axes, table: pd.DataFrame) -> None:
    for offset, (series, rows) in enumerate(table.groupby("series", sort=False)):
        look = {"markevery": (offset % 3, 3), "linewidth": 1}
        style.draw_series(ours, series, rows["fraction"], rows["value"], rows["se"], **look)
        if rows["published"].notna().any():
            bars = rows.get("published_bar")
            style.draw_series(theirs, series, rows["fraction"], rows["published"], bars, **look)
    ours.set(title=f"ours: {_panel_name(table)}", ylabel="mean reward up to t")
    theirs.set_title(f"as published: {_panel_name(table)}")
    _list_parameters(ours, table)


def _panel_name(table: pd.DataFrame) -> str:
    return f"d = {table['d'].iloc[0]}, K = {table['K'].iloc[0]}"


def _list_parameters(axes: Axes, table: pd.DataFrame) -> None:
    handles = [
        Line2D(
            [],
            [],
            color=style.colour(row["series"]),
            marker=style.marker(row["series"]),
            markeredgewidth=0,
            linestyle="",
            label=describe_parameters(row).replace("$", r"\$"),
        )
        for _, row in table.drop_duplicates("series").iterrows()
        if describe_parameters(row)
    ]
    columns = math.ceil(len(handles) / 3)
    spacing = {"handletextpad": 0.0, "columnspacing": 0.4, "labelspacing": 0.25}
    axes.legend(
        handles=handles, loc="lower right", fontsize=style.SMALLEST_POINTS, ncols=columns, **spacing
    )
