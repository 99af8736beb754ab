"""The study's measures, for the held-out environments and for the others."""

from collections.abc import Iterator

import pandas as pd
from scipy.stats import gmean

from rebandit_papers.presentation.names import LABELS
from rebandit_papers.study.summary import environment_name, logging_names


def measures(settings: pd.DataFrame) -> pd.DataFrame:
    """A row for each measure in each setting, or in all together."""
    names = (
        settings["model"].map(environment_name)
        + (", " + logging_names(settings) + ", " + settings["policy"].map(LABELS))
        + settings["T"].map(", T = {:,}".format)
    )
    rows = [
        ("held out" if held_out else "development", measure, setting, value)
        for held_out, own in settings.set_axis(names).groupby("held_out")
        for measure, values in _measures(own)
        for setting, value in values.items()
    ]
    columns = ["worlds", "measure", "setting", "value"]
    return pd.DataFrame(rows, columns=columns).assign(data="simulated")


def _measures(table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    def overall(value: float) -> pd.Series:
        return pd.Series({"all together": value})

    errors = table["evaluate_error"]
    yield "mean coverage", overall(table["coverage"].mean())
    yield "coverage", table["coverage"]
    yield "mean half-width over mean error", overall(table["half_width"].sum() / errors.sum())
    yield "half-width over error", table["half_width_ratio"]
    yield "p of a paired t-test that it is worse than replay", table["p_worse_than_replay"]
    ratio = gmean(errors / table["bred_best_error"])
    yield "error over that of BRED tuned in hindsight (geometric mean)", overall(ratio)
    yield "share of logs with a false verdict of worse", table["false_worse"]
    yield "a gap's half-width over what its spread calls for", table["gap_width_ratio"]


def readable_measures(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each measure: its one value, or its median and range over the settings."""
    rows = []
    for (environments, measure), own in table.groupby(["worlds", "measure"], sort=False):
        value, ends = f"{own['value'].median():.3g}", ["", ""]
        if len(own) > 1:
            value = f"{value} (median of {len(own)} settings)"
            extremes = own.loc[[own["value"].idxmin(), own["value"].idxmax()]]
            ends = [f"{row.value:.3g} ({row.setting})" for row in extremes.itertuples()]
        rows.append((environments, measure, value, *ends))
    return pd.DataFrame(rows, columns=["environments", "measure", "value", "lowest", "highest"])
