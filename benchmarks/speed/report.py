"""The benchmark's table and figure."""

import os
import platform
from pathlib import Path

import pandas as pd
import seaborn as sns
from llvmlite.binding import get_host_cpu_name

from rebandit_papers.presentation import style
from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.tidy import write_csv

_UNITS = ((1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"), (0.0, "ps"))


def write_report(table: pd.DataFrame, folder: Path) -> None:
    caption = (
        "Simulated data, through the public functions, compilation excluded; one thread unless "
        f"stated; best of five turns. Processor: {get_host_cpu_name()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}."
    )
    write_csv(table, folder / "speed.csv")
    write_readable(_readable(table), [folder / "speed.md"], caption)
    replays = table[table["work"].str.startswith("LinUCB replay")]
    figure, panels = style.new_figure(1, replays["work"].nunique(), 2.1, sharex=True, sharey=True)
    for axes, (work, rows) in zip(panels, replays.groupby("work", sort=False), strict=True):
        rates = 1 / rows["seconds"]
        colours = [
            style.colour("linucb") if n == "rebandit" else style.GREY for n in rows["contender"]
        ]
        sns.scatterplot(x=rates, y=rows["contender"], c=colours, s=30, ax=axes)
        for place, rate in enumerate(rates):
            label = f"{float(f'{rate:.2g}'):,.0f}"
            axes.annotate(
                label, (rate, place), (0, 4), textcoords="offset points", size=6.5, ha="center"
            )
        axes.set(xscale="log", xlabel="logged events a second", ylabel="")
        axes.set(title=work.removeprefix("LinUCB replay, "), xlim=(300, 2e8))
        axes.set_ylim(len(rows) - 0.5, -0.8)
    style.save_figure(
        figure, [folder / "speed.png", folder / "speed.pdf"], f"LinUCB replay. {caption}"
    )


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {
            "work": row.work,
            "by": row.contender,
            "time": _duration(row.seconds),
            "speed": f"{row.speed:.3g} ×",
            "against": row.yardstick,
            "target": (
                f"{row.target:.3g} ×, {'met' if row.speed >= row.target else 'missed'}"
                if pd.notna(row.target)
                else ""
            ),
            "of peak": f"{row.share_of_peak:.0%}" if pd.notna(row.share_of_peak) else "",
        }
        for row in table.itertuples()
    ]
    return pd.DataFrame(rows)


def _duration(seconds: float) -> str:
    least, unit = next(entry for entry in _UNITS if seconds >= entry[0])
    return f"{seconds / (least or 1e-12):.3g} {unit}"
