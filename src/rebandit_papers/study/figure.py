"""The study's figure: a row for each environment, and a point for each of its settings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter, PercentFormatter

from rebandit_papers.presentation import style
from rebandit_papers.study.summary import METHODS, environment_name

_SPREAD = 0.26


def draw_study(settings: pd.DataFrame, level: float) -> Figure:
    environments = settings.drop_duplicates("model").sort_values("held_out", kind="stable")
    row_of = {name: row for row, name in enumerate(environments["model"])}
    rows, rivals = settings["model"].map(row_of), METHODS[:-1]
    policies = list(settings["policy"].unique())
    figure, (errors, coverage, width) = style.new_figure(
        1, 3, 1.4 + 0.27 * len(environments), sharey=True, width_ratios=[3, 2, 2]
    )
    for method, shift in zip(rivals, np.linspace(-_SPREAD, _SPREAD, len(rivals)), strict=True):
        _points(
            errors, method, settings[f"{method}_error"] / settings["evaluate_error"], rows + shift
        )
    for policy, shift in zip(policies, np.linspace(-_SPREAD, _SPREAD, len(policies)), strict=True):
        own = settings["policy"] == policy
        _points(coverage, policy, settings.loc[own, "coverage"], rows[own] + shift)
        _points(width, policy, settings.loc[own, "half_width_ratio"], rows[own] + shift)
    errors.set(xscale="log", xlabel="a method's error over evaluate's")
    errors.set_yticks(range(len(environments)), map(environment_name, environments["model"]))
    errors.set_ylim(len(environments) - 0.5, -0.5)
    errors.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    errors.xaxis.set_minor_formatter(NullFormatter())
    coverage.set_xlabel(f"coverage of the {level:.0%} interval")
    coverage.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    width.set_xlabel("half-width over error")
    for axes, mark in ((errors, 1), (coverage, level)):
        axes.axvline(mark, color=style.GREY, linestyle=":", linewidth=1)
    for axes in (errors, coverage, width):
        axes.grid(False, axis="y")
        for row in range(0, len(environments), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#F3F3F3", linewidth=0, zorder=0)
        axes.axhline((~environments["held_out"]).sum() - 0.5, color="black", linewidth=0.8)
    style.add_legend(figure, [*rivals, *policies])
    return figure


def _points(axes: Axes, series: str, values: pd.Series, rows: pd.Series) -> None:
    colour, marker = style.colour(series), style.marker(series)
    axes.plot(values, rows, color=colour, marker=marker, linestyle="", ms=3.2, mew=0, alpha=0.85)
