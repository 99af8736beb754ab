"""The study's figures: a row for each environment, and a point for each of its settings."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter, PercentFormatter

from rebandit_papers.presentation import style
from rebandit_papers.study.environments import ENVIRONMENTS
from rebandit_papers.study.summary import METHODS, environment_name

_SPREAD = 0.26


def draw_study(settings: pd.DataFrame, level: float) -> Figure:
    """From cold: the rivals' errors, and the interval's coverage and width."""
    figure, panels, rows = _frame(settings, level, "")
    errors, rivals = panels[0], METHODS[:-1]
    for method, shift in zip(rivals, np.linspace(-_SPREAD, _SPREAD, len(rivals)), strict=True):
        ratios = settings[f"{method}_error"] / settings["evaluate_error"]
        _points(errors, method, ratios, rows + shift)
    errors.set(xscale="log", xlabel="a method's error over evaluate's")
    errors.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    errors.xaxis.set_minor_formatter(NullFormatter())
    errors.axvline(1, color=style.GREY, linestyle=":", linewidth=1)
    style.add_legend(figure, [*rivals, *settings["policy"].unique()])
    return figure


def draw_trained(settings: pd.DataFrame, level: float) -> Figure:
    """Of trained agents: how often a case deploys any, and the interval's coverage and width."""
    figure, panels, rows = _frame(settings, level, "trained_")
    futile = settings["model"].map(lambda name: ENVIRONMENTS[name].futile)
    for series, own in (("nothing_better", futile), ("something_better", ~futile)):
        _points(panels[0], series, settings.loc[own, "deployed"], rows[own])
    panels[0].set(xlabel='logs with "deploy"', xlim=(-0.04, 1.04))
    panels[0].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    style.add_legend(figure, ["nothing_better", "something_better", *settings["policy"].unique()])
    return figure


def _frame(settings: pd.DataFrame, level: float, prefix: str) -> tuple[Figure, Any, pd.Series]:
    """Three panels, of which the first is left empty, and each setting's row."""
    environments = settings.drop_duplicates("model").sort_values("held_out", kind="stable")
    rows = settings["model"].map({name: row for row, name in enumerate(environments["model"])})
    policies = list(settings["policy"].unique())
    figure, panels = style.new_figure(
        1, 3, 1.4 + 0.17 * len(environments), sharey=True, width_ratios=[3, 2, 2]
    )
    first, coverage, width = panels
    for policy, shift in zip(policies, np.linspace(-_SPREAD, _SPREAD, len(policies)), strict=True):
        own = settings["policy"] == policy
        _points(coverage, policy, settings.loc[own, f"{prefix}coverage"], rows[own] + shift)
        _points(width, policy, settings.loc[own, f"{prefix}half_width_ratio"], rows[own] + shift)
    first.set_yticks(range(len(environments)), map(environment_name, environments["model"]))
    first.set_ylim(len(environments) - 0.5, -0.5)
    coverage.set_xlabel(f"coverage of the {level:.0%} interval")
    coverage.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    coverage.axvline(level, color=style.GREY, linestyle=":", linewidth=1)
    width.set_xlabel("half-width over error")
    for axes in panels:
        axes.grid(False, axis="y")
        for row in range(0, len(environments), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#F3F3F3", linewidth=0, zorder=0)
        axes.axhline((~environments["held_out"]).sum() - 0.5, color="black", linewidth=0.8)
    return figure, panels, rows


def _points(axes: Axes, series: str, values: pd.Series, rows: pd.Series) -> None:
    colour, marker = style.colour(series), style.marker(series)
    axes.plot(values, rows, color=colour, marker=marker, linestyle="", ms=3.2, mew=0, alpha=0.85)
