"""Nicol et al.'s Figure 3 and its summary by size of portion."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from rebandit_papers.presentation import style
from rebandit_papers.presentation.names import LABELS

_METHODS = ("replay", "bred")
_KEYS = ["series", "size_from", "size_to"]
# A few marks from tiny portions lie near 1, and would flatten all the others.
_HIGHEST = 0.15
_MARKS: dict[str, Any] = {"alpha": 0.5, "lw": 0, "rasterized": True}


def marks_of(portions: pd.DataFrame, data: str) -> pd.DataFrame:
    """Every estimate with its error, which is empty where nothing was accepted."""
    marks = portions.sort_values(["portion", "subsample"], kind="stable", ignore_index=True)
    return marks.assign(error=marks["estimate"] - marks["truth"], data=data)


def summarise(marks: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """The published summary's rows and statistics; `value` is the mean error and `se` its own."""
    rows = []
    for series, low, high in published[_KEYS].itertuples(index=False):
        inside = marks[(marks["series"] == series) & marks["size"].between(low, high, "left")]
        found = inside.dropna(subset="error")
        errors = found["error"]
        rows.append(
            {
                "value": errors.mean(),
                # Subsamples of a portion share its truth, so portions are the independent units.
                "se": errors.groupby(found["portion"]).mean().sem(),
                "marks": len(found),
                "left_out": len(inside) - len(found),
                "portions": found["portion"].nunique(),
                "mean_error": errors.mean(),
                "median_error": errors.median(),
                "mean_absolute_error": errors.abs().mean(),
                "mean_estimate": found["estimate"].mean(),
                "mean_truth": found["truth"].mean(),
                "mean_online_truth": found["online_truth"].mean(),
            }
        )
    theirs = published.drop(columns=_KEYS).add_prefix("published_")
    table = pd.concat([published[_KEYS], pd.DataFrame(rows), theirs], axis=1)
    return table.assign(data=marks["data"].iloc[0])


def draw(marks: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    """A scatter for each method, and below, their errors by the published ranges of size."""
    figure, (*scatters, signed, absolute) = style.new_figure(2, 2, height=5, height_ratios=[5, 4])
    scatters[1].sharey(scatters[0])
    # The published summary ends each series with a row for all sizes, which is not drawn.
    ranges = summary.drop_duplicates(["series", "size_from"])
    for series, scatter in zip(_METHODS, scatters, strict=True):
        _draw_marks(scatter, series, marks[marks["series"] == series])
        rows = ranges[ranges["series"] == series]
        places, colour, marker = np.arange(len(rows)), style.colour(series), style.marker(series)
        names = [f"{row.size_from / 1000:g} to {row.size_to / 1000:g}" for row in rows.itertuples()]
        for axes, column, se in (
            (signed, "mean_error", rows["se"]),
            (absolute, "mean_absolute_error", None),
        ):
            style.draw_published(axes, series, places, rows[f"published_{column}"])
            axes.errorbar(places, rows[column], se, color=colour, marker=marker, capsize=2)
            axes.set_xticks(places, names, size=7)
            axes.set(xlabel="thousands of visits in the portion", ylabel=column.replace("_", " "))
    for axes in (*scatters, signed):
        axes.axhline(0, color="black", linewidth=0.6, zorder=1)
    absolute.set_ylim(bottom=0)
    published = Line2D(
        [], [], color=style.GREY, label="as published, on Yahoo's R6B", **style.PUBLISHED
    )
    style.add_legend(figure, _METHODS, extra=[published])
    return figure


def _draw_marks(axes: Axes, series: str, marks: pd.DataFrame) -> None:
    beyond = marks["error"] > _HIGHEST
    look = {"color": style.colour(series), **_MARKS}
    for rows, marker, size in ((marks[~beyond], "o", 6), (marks[beyond], "^", 14)):
        axes.scatter(rows["size"], rows["error"].clip(upper=_HIGHEST), size, marker=marker, **look)
    axes.set_title(f"{LABELS[series]}: {marks['data'].iloc[0]}", size=8)
    axes.set(xscale="log", xlabel="visits in the portion", ylabel="estimate − truth")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
