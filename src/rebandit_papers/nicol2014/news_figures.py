"""The figures of the stationary news model, drawn from their tables."""

from itertools import cycle

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rebandit_papers.nicol2014.news_tables import N_ARMS, crossing
from rebandit_papers.presentation import style


def draw_learning_curves(table: pd.DataFrame) -> Figure:
    figure, (axes,) = style.new_figure(height=2.5)
    _draw_beside_published(axes, table, "t", markevery=4)
    ours = table.pivot(index="t", columns="series", values="value")
    horizon, crosses = ours.index[-1], crossing(ours["linucb"] - ours["ucb"])
    marks = [
        ("replay sees", horizon / N_ARMS, 1.01, "center"),
        ("curves cross", crosses, 0.03, "left"),
        ("whole log", horizon, 1.01, "center"),
    ]
    for label, step, height, alignment in marks:
        if np.isfinite(step):
            axes.axvline(step, color=style.GREY, linewidth=0.7, linestyle=":")
            axes.annotate(
                f"{label}\nt = {step:,.0f}",
                (step, height),
                xycoords=("data", "axes fraction"),
                xytext=(3 if alignment == "left" else 0, 2),
                textcoords="offset points",
                ha=alignment,
                size=7,
            )
    axes.set(xlabel="step t", ylabel="mean CTR up to t", xlim=(0, None))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    style.add_legend(figure, table["series"].unique(), published=True)
    return figure


def draw_errors(table: pd.DataFrame) -> Figure:
    """The paper's plot, and beside it the signed error, which shows the side a method errs on."""
    figure, (absolute, signed) = style.new_figure(1, 2, height=2.6)
    _draw_beside_published(absolute, table, "T")
    absolute.set(ylabel="mean absolute error", ylim=(0, None))
    signed.axhline(0, color=style.GREY, linewidth=0.7)
    for series, rows in table.groupby("series", sort=False):
        style.draw_series(signed, series, rows["T"], rows["bias"], rows["bias_se"])
    signed.set(ylabel="mean of estimate − truth")
    for axes in (absolute, signed):
        axes.set(xlabel="log size T", xscale="log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    style.add_legend(figure, table["series"].unique(), published=True)
    return figure


def draw_bandwidths(table: pd.DataFrame) -> Figure:
    """The error at each bandwidth, and the lowest points of those curves against T."""
    figure, (sweep, best) = style.new_figure(1, 2, height=2.6)
    errors = table.set_index("T").filter(like="error_at_")
    bandwidths = [float(name.removeprefix("error_at_")) for name in errors]
    tones = sns.color_palette("viridis", len(errors))
    for (size, curve), tone, marker in zip(errors.iterrows(), tones, cycle("osD^"), strict=False):
        sweep.plot(
            bandwidths, curve, color=tone, marker=marker, markersize=3, label=f"T = {size:,}"
        )
    sweep.set(xscale="log", xlabel="bandwidth h", ylabel="mean absolute error")
    sweep.set_ylim(0, 1.15 * errors.max(axis=None))
    sweep.set_xticks(bandwidths[::2], [f"{h:g}" for h in bandwidths[::2]])
    sweep.set_title("BRED's error for LinUCB")
    sweep.legend(fontsize=7, loc="upper right", ncols=2, columnspacing=1)
    fit, tone = table.iloc[0], style.colour("bred_jitter")
    exponent = f"{fit['exponent']:.2f} ± {fit['exponent_se']:.2f}".replace("-", "−")
    best.plot(
        table["T"],
        table["published"],
        color=style.GREY,
        label="the paper's rule: exponent −0.5",
        **style.PUBLISHED,
    )
    best.errorbar(
        table["T"],
        table["value"],
        table["se"],
        fmt="s",
        color=tone,
        capsize=2,
        label=f"ours: exponent {exponent}",
    )
    best.set(xscale="log", yscale="log", xlabel="log size T", ylabel="best bandwidth h")
    best.set_title("the bandwidth of least error")
    best.set_xticks(table["T"], [f"{size:,}" for size in table["T"]])
    best.yaxis.set_major_locator(MaxNLocator(6))
    best.yaxis.set_major_formatter("{x:g}")
    best.legend(fontsize=7, loc="lower left")
    for axes in (sweep, best):
        axes.minorticks_off()
    return figure


def _draw_beside_published(axes: Axes, table: pd.DataFrame, x: str, **options: int) -> None:
    for series, rows in table.groupby("series", sort=False):
        printed = rows.dropna(subset="published")
        style.draw_published(axes, series, printed[x], printed["published"])
        style.draw_series(axes, series, rows[x], rows["value"], rows["se"], **options)
