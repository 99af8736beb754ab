"""Chou et al.'s Tables 1, 2, 4 and 5, from the counts and times that the jobs left."""

from typing import Any

import numpy as np
import pandas as pd

from rebandit_papers.presentation.names import LABELS
from rebandit_papers.presentation.tables import parameter_words, plus_minus
from rebandit_papers.series_names import SYMBOLS
from rebandit_papers.yahoo.plan import TABLES

_FIRST = ["linprucb", "linucb", "lingreedy", "random"]
_EXTENDED = ["linprucb", "linucb", "linprgreedy", "lingreedy"]
_SERIES = {"table1": _FIRST, "table2": _FIRST, "table4": _EXTENDED, "table5": _EXTENDED}
_TASKS = {"selection": "selections_timed", "updating": "updates_timed"}


def wilson(clicks: int, trials: int) -> tuple[float, float]:
    """The 95% score interval of a rate.

    >>> np.round(wilson(10, 100), 4).tolist()
    [0.0552, 0.1744]
    """
    # Imported here, as it takes a second that the tables of times need not spend.
    from scipy.stats import binomtest

    return binomtest(clicks, trials).proportion_ci(method="wilson") if trials else (np.nan, np.nan)


def ctr_table(
    name: str, data: str, testing: pd.DataFrame, truth: pd.DataFrame | None, published: pd.DataFrame
) -> pd.DataFrame:
    """A row for each policy of the table. The online columns are empty on real files."""
    table = _rows(name, data)
    runs = testing.set_index("series").loc[table.index]
    table[list(SYMBOLS)] = runs[list(SYMBOLS)]
    for stage in ("tuning", "testing"):
        clicks, accepted = runs[f"clicks_{stage}"], runs[f"accepted_{stage}"]
        table[f"ctr_{stage}"] = clicks / accepted
        table[[f"ctr_{stage}_low", f"ctr_{stage}_high"]] = list(map(wilson, clicks, accepted))
        table[f"accepted_{stage}"] = accepted
    online = {"ctr_online": "mean", "ctr_online_se": "sem", "online_runs": "count"}
    for column, statistic in online.items():
        table[column] = np.nan if truth is None else truth.groupby("series")["ctr"].agg(statistic)
    return _beside_published(table, published, ["ctr_tuning", "ctr_testing"])


def times_table(name: str, data: str, times: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    table = _rows(name, data).join(times.set_index("series"))
    return _beside_published(table, published, [f"{task}_seconds" for task in _TASKS])


def readable_ctrs(table: pd.DataFrame) -> pd.DataFrame:
    def cells(row: Any) -> dict[str, str]:
        shown = {"policy": LABELS[row["series"]], "parameters": parameter_words(row)}
        for stage in ("tuning", "testing"):
            ctr, low, high = (row[f"ctr_{stage}{end}"] for end in ("", "_low", "_high"))
            shown[f"CTR, {stage}"] = f"{ctr:.3f} [{low:.3f}, {high:.3f}]"
        if pd.notna(row["ctr_online"]):
            online = plus_minus(row["ctr_online"], row["ctr_online_se"], 4)
            shown["true online CTR"] = f"{online} ({row['online_runs']:.0f} runs)"
        for stage in ("tuning", "testing"):
            shown[f"published, {stage}"] = f"{row[f'published_ctr_{stage}']:.3f}"
        return shown

    return pd.DataFrame(map(cells, table.to_dict("records")))


def readable_times(table: pd.DataFrame) -> pd.DataFrame:
    rows = table.set_index("series")
    shown = pd.DataFrame({"policy": rows.index.map(LABELS)}, index=rows.index)
    for task, timed in _TASKS.items():
        ours, theirs = rows[f"{task}_seconds"], rows[f"published_{task}_seconds"]
        shown[f"{task} (s)"] = ours.map(_three_digits)
        shown[timed.replace("_", " ")] = rows[timed].map("{:,}".format)
        shown[f"{task} / LinUCB's"] = (ours / ours["linucb"]).map(_three_digits)
        shown[f"published {task}: s (ratio)"] = [
            f"{seconds:g} ({_three_digits(seconds / theirs['linucb'])})" for seconds in theirs
        ]
    return shown


def _three_digits(value: float) -> str:
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def _rows(name: str, data: str) -> pd.DataFrame:
    labels = {"dataset": TABLES[name], "data": data, "reading": "unstated"}
    return pd.DataFrame(labels, index=pd.Index(_SERIES[name], name="series"))


def _beside_published(
    table: pd.DataFrame, published: pd.DataFrame, columns: list[str]
) -> pd.DataFrame:
    keys = ["dataset", "series"]
    theirs = published.set_index(keys)[columns].add_prefix("published_")
    return table.reset_index().set_index(keys).join(theirs).reset_index()
