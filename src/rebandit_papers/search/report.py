"""How every reading did, as tables and a figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from rebandit_papers.audit.claims import is_altered
from rebandit_papers.presentation import style
from rebandit_papers.search.choice import TARGETS, scores

TITLES = {
    "figures": "Chou et al., figures",
    "table": "Chou et al., Table 3",
    "news": "Nicol et al.",
}
_BEST_FAITHFUL = "best that keeps to the text, screened"
_LOGARITHMIC_TICKS = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5]


def readings_table(
    trials: Mapping[str, pd.DataFrame],
    points: Mapping[str, Sequence[Mapping[str, Any]]],
    search: Mapping[str, Any],
) -> pd.DataFrame:
    """A row for each target, stage and reading. `trials` has the papers' rows for each stage."""
    tables = []
    for name, target in TARGETS.items():
        for stage, rows in trials.items():
            own = points[target.paper]
            tried = rows[rows["paper"] == target.paper]
            if stage == "confirm":
                tried = tried[tried["finalist"]]
            table = scores(tried, name, own, search)
            chosen = (table.index == 0) & (stage == "confirm")
            table = table.assign(stage=stage, chosen=chosen).join(pd.DataFrame(own), on="number")
            tables.append(table)
    table = pd.concat(tables, ignore_index=True)
    columns = dict.fromkeys(["target", "stage", "number", "chosen", *table])
    return table[list(columns)].assign(data="simulated")


def readable_readings(table: pd.DataFrame) -> pd.DataFrame:
    """The finalists, and for comparison the stated reading and the best that keeps to the text."""
    rows = []
    for name, block in table.groupby("target", sort=False):
        screened = block[block["stage"] == "screen"]
        finalists = block[block["stage"] == "confirm"]
        shown = pd.concat(
            [
                finalists.assign(role=finalists["chosen"].map({True: "chosen", False: "finalist"})),
                screened[~is_altered(screened)].head(1).assign(role=_BEST_FAITHFUL),
                screened.nsmallest(1, "number").assign(role="stated, screened"),
            ]
        )
        title = f"{TITLES[name]} ({len(screened):,} readings)"
        for row in shown.to_dict("records"):
            cells = {"for": title, "role": row["role"], "reading": row["reading"]}
            for part, heading in (("choosing", "chosen on"), ("held_out", "held out")):
                gap, matched, of = (row[f"{part}_{column}"] for column in ("gap", "matched", "of"))
                cells[heading] = (
                    "" if pd.isna(gap) else f"gap {gap:.1%}, {matched:.0f} of {of:.0f} match"
                )
            rows.append(cells)
    return pd.DataFrame(rows)


def draw_readings(table: pd.DataFrame) -> Figure:
    """Whether a reading that fits the choosing part also fits the part that was held out."""
    figure, panels = style.new_figure(1, len(TARGETS), height=3.0)
    for axes, (name, block) in zip(panels, table.groupby("target", sort=False), strict=True):
        screened = block[block["stage"] == "screen"]
        altered, chosen = is_altered(screened), block.loc[block["chosen"], "number"]
        ring: dict[str, Any] = {"facecolors": "none", "edgecolors": "black", "linewidths": 1.1}
        first, picked = screened["number"] == 0, screened["number"].isin(chosen)
        for label, rows, look in (
            ("against the text", altered, {"s": 8, "color": "#E69F00", "marker": "^", "lw": 0}),
            ("keeps to the text", ~altered, {"s": 10, "color": "#0072B2", "lw": 0}),
            ("stated", first, {"s": 55, "marker": "s", **ring}),
            ("chosen", picked, {"s": 70, **ring}),
        ):
            shown = screened[rows]
            axes.scatter(shown["choosing_gap"], shown["held_out_gap"], label=label, **look)
        axes.set_xscale("symlog", linthresh=_LOGARITHMIC_TICKS[0])
        axes.set_yscale("symlog", linthresh=_LOGARITHMIC_TICKS[0])
        axes.autoscale_view()
        axes.set_xlabel("gap where chosen")
        axes.set_title(f"{TITLES[name]}: {len(screened):,} readings", size=8)
        for axis in (axes.xaxis, axes.yaxis):
            low, high = axis.get_view_interval()
            axis.set_ticks([tick for tick in _LOGARITHMIC_TICKS if low <= tick <= high])
            axis.set_major_formatter(lambda value, _: f"{100 * value:g}%")
            axis.set_minor_formatter(NullFormatter())
    panels[0].set_ylabel("gap where held out")
    style.add_legend(figure, [], extra=panels[0].get_legend_handles_labels()[0])
    return figure
