"""The figures of the theory checks, each drawn from its CSV alone."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rebandit_papers.presentation.style import GREY, add_legend, colour, draw_series, new_figure
from rebandit_papers.theory.findings import fitted_exponent
from rebandit_papers.theory.regret_findings import BOUNDS, POLICIES, SETTING
from rebandit_papers.theory.replicates import FINITE, LIMIT

_THEORY: dict[str, Any] = {"color": "black", "linewidth": 1}


def draw_partitions(table: pd.DataFrame) -> Figure:
    """Lemma 4's chain for every partition, and below it each one's narrowest round."""
    settings = table.groupby(SETTING)
    figure, panels = new_figure(2, len(settings), height=4.4, sharex="row", sharey="row")
    dots: dict[str, Any] = {"s": 9, "linewidths": 0, "alpha": 0.7, "color": colour("suplinprucb")}
    for column, (setting, block) in enumerate(settings):
        chain, widths = panels[column], panels[len(settings) + column]
        bounded = block.dropna(subset="bound").sort_values("size")
        chain.plot(bounded["size"], bounded["bound"], label="Lemma 4's bound", **_THEORY)
        chain.scatter(block["size"], block["width_sum"], label="sum of widths", **dots)
        chain.plot(block["size"], block["scaled_size"], "_", color=GREY, label="size / 2^s")
        chain.set(xscale="log", yscale="log", xlabel="size of the partition")
        chain.set_title(_title(setting), size=7.5)
        stages = np.arange(1, table["stage"].max() + 1)
        widths.plot(stages, 0.5**stages, ":", label="threshold 1 / 2^s", **_THEORY)
        widths.scatter(block["stage"], block["least_width"], **{**dots, "s": 18})
        widths.set_yscale("log", base=2)
        widths.set(xticks=stages, xlabel="stage s")
    panels[0].set_ylabel("total width")
    panels[len(settings)].set_ylabel("least width")
    add_legend(figure, [], extra=_handles(panels[0], panels[-1]))
    return figure


def draw_regret(table: pd.DataFrame) -> Figure:
    """Regret against T, under the two bounds and the trivial one."""
    settings = table.groupby(SETTING)
    figure, panels = new_figure(1, len(settings), height=3.6, sharex=True, sharey=True)
    for axes, (setting, block) in zip(panels, settings, strict=True):
        curves = dict(list(block.groupby("series")))
        for name in POLICIES:
            draw_series(axes, name, curves[name]["T"], curves[name]["value"], curves[name]["se"])
        for (name, label), style in zip(BOUNDS.items(), ("--", "-"), strict=True):
            axes.plot(curves[name]["T"], curves[name]["value"], style, label=label, **_THEORY)
        axes.plot(curves[name]["T"], curves[name]["T"], ":", color=GREY, label="trivial bound T")
        axes.set(xscale="log", yscale="log", xlabel="horizon T")
        axes.set_title(_title(setting), size=7.5)
    panels[0].set_ylabel("expected regret")
    add_legend(figure, POLICIES, extra=_handles(panels[0]))
    return figure


def draw_rates(table: pd.DataFrame) -> Figure:
    """BRED's bias, and the errors of its mean and of its spread with their fitted exponents."""
    figure, (bias, mean, spread) = new_figure(1, 3, height=2.9, sharex=True)
    curves = dict(list(table.groupby(["series", "quantity"])))
    for series, look_of, marker in ((FINITE, "bred", "^"), (LIMIT, "bred_jitter", "o")):
        look: dict[str, Any] = {
            "color": colour(look_of),
            "marker": marker,
            "markersize": 3.5,
            "linewidth": 1,
        }
        for axes, quantity in ((bias, "bias"), (mean, "mean"), (spread, "spread")):
            curve = curves[series, quantity]
            label = series if axes is bias else f"{series}: {fitted_exponent(curve)[0]:.2f}"
            axes.errorbar(curve["T"], curve["value"], curve["se"], label=label, **look)
    bias.axhline(0, linestyle=":", **_THEORY)
    bias.set(title="Bias", ylabel="BRED minus truth")
    for axes, quantity, exponent in ((mean, "mean", -0.5), (spread, "spread", -1)):
        sizes, errors = curves[LIMIT, quantity]["T"], curves[LIMIT, quantity]["value"]
        guide = errors.iloc[0] / 2 * (sizes / sizes.iloc[0]) ** exponent
        axes.plot(sizes, guide, ":", label=f"theory: {exponent:g}", **_THEORY)
        axes.set(yscale="log", title=f"The replicates' {quantity}", ylabel="mean absolute error")
        axes.set_ylim(bottom=guide.min() / 3)
    for axes in (bias, mean, spread):
        axes.set(xscale="log", xlabel="log size T")
        axes.legend(fontsize=7, loc="best" if axes is bias else "lower left")
    return figure


def draw_coverage(table: pd.DataFrame) -> Figure:
    """For each policy, the interval's coverage and the replicates' relative spread."""
    figure, panels = new_figure(1, 2, height=2.8, sharey=True)
    labels = {
        "coverage": "share of intervals that hold the truth",
        "spread ratio": "replicates' spread / online runs' spread",
    }
    for axes, (quantity, label) in zip(panels, labels.items(), strict=True):
        block = table[table["quantity"] == quantity]
        axes.errorbar(
            block["value"], block["policy"], xerr=block["se"], fmt="o", color=colour("bred_jitter")
        )
        axes.axvline(block["ideal"].iloc[0], linestyle=":", **_THEORY)
        axes.set(xlabel=label, xlim=(-0.03, 1.1 * max(1, block["value"].max())))
        axes.margins(y=0.15)
    panels[0].invert_yaxis()
    return figure


def _title(setting: tuple[Any, ...]) -> str:
    return "d={}, K={}, β={:g}, η={:g}".format(*setting)


def _handles(*panels: Axes) -> list[Any]:
    return [handle for axes in panels for handle in axes.get_legend_handles_labels()[0]]
