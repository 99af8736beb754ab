"""An experiment's curves: a panel for each environment, and a series for each policy."""

import textwrap
from collections.abc import Mapping
from itertools import cycle
from math import ceil

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from rebandit._utils.formatting import printable, shortened
from rebandit_papers.presentation import style

_LINE_CHARACTERS, _LINE_INCHES, _MOST_CHARACTERS = 100, 0.17, 200


@mpl.rc_context({"text.parse_math": False})
def draw_curves(table: pd.DataFrame, labels: Mapping[str, str], ylabels: list[str]) -> Figure:
    names = [_wrapped(label, _LINE_CHARACTERS * 3 // 4) for label in labels.values()]
    across = max(1, min(4, _LINE_CHARACTERS // (max(map(len, names)) + 12)))
    legend = ceil(sum(1 + name.count("\n") for name in names) / across) * _LINE_INCHES
    columns = min(2, len(ylabels))
    rows = ceil(len(ylabels) / columns)
    figure, panels = style.new_figure(rows, columns, height=2.7 * rows + legend + 0.3)
    mpl.rcParams["font.family"] += sorted({f.name for f in fontManager.ttflist if "CJK" in f.name})
    looks = list(zip(sns.color_palette("colorblind", len(labels)), cycle("os^Dv<PX>")))
    environments = table.groupby("environment", sort=False)
    for axes, ylabel, (name, own) in zip(panels, ylabels, environments, strict=False):
        for place, (_, curve) in enumerate(own.groupby("policy", sort=False)):
            steps, (colour, marker) = curve["step"], looks[place]
            spaced = 0.15 * (place + 1) / (len(looks) + 1), 0.15  # so that equal curves all show
            axes.plot(steps, curve["value"], color=colour, marker=marker, markevery=spaced, mew=0)
            axes.fill_between(steps, curve["low"], curve["high"], color=colour, alpha=0.18, lw=0)
        title = f"{_wrapped(name, 70 // columns)}\n({own['data'].iloc[0]})"
        axes.set(title=title, xlabel="step", ylabel=ylabel)
    for axes in panels[len(ylabels) :]:
        axes.remove()
    figure.legend(list(panels[0].lines), names, loc="outside upper center", ncols=across)
    return figure


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(shortened(printable(text), _MOST_CHARACTERS), width)
