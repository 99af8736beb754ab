"""Paired differences on the real data: all that the audit needs of the single runs."""

from itertools import permutations

import pandas as pd

from rebandit_papers.real_data.datasets import DATA

_ESTIMATES = [
    ("truth of replay", "estimate of replay"),
    ("mean_absolute_error of replay", "mean_absolute_error of bred"),
]


def paired_differences(tested: pd.DataFrame, estimated: pd.DataFrame) -> pd.DataFrame:
    """Both means and the standard error of their difference, for each data set and pair.

    The pairs are the policies' online rewards, and the estimates of UCB on the shortest logs.
    """
    online = tested.pivot(index=["dataset", "run"], columns="series", values="online")
    ucb = estimated[estimated["policy"] == "ucb"]
    short = ucb[ucb["T"] == ucb["T"].min()].eval("mean_absolute_error = abs(estimate - truth)")
    estimates = short.pivot(index=["dataset", "run"], columns="series")
    estimates.columns = [f"{quantity} of {series}" for quantity, series in estimates.columns]
    policies = permutations(online.columns.difference(["random"]), 2)
    rows = []
    for runs, pairs in ((online, policies), (estimates, _ESTIMATES)):
        for first, second in pairs:
            for dataset, both in runs[[first, second]].dropna().groupby("dataset"):
                se = (both[first] - both[second]).sem()
                rows.append((dataset, first, second, *both.mean(), se, len(both)))
    columns = ["dataset", "first", "second", "first_mean", "second_mean", "se", "pairs"]
    table = pd.DataFrame(rows, columns=columns).assign(data=DATA)
    return table.sort_values("dataset", kind="stable")
