"""The runs of both protocols as tidy and readable tables, with paired intervals."""

from itertools import permutations

import pandas as pd

from rebandit_papers.intervals import t_interval
from rebandit_papers.presentation.names import LABELS
from rebandit_papers.presentation.tables import parameter_words, plus_minus
from rebandit_papers.real_data.datasets import DATA, DATASETS
from rebandit_papers.series_names import SYMBOLS

_NAMES = {name: dataset.label for name, dataset in DATASETS.items()}
_CASE = ["dataset", "policy", "T"]
_ESTIMATES = [
    ("truth of replay", "estimate of replay"),
    ("mean_absolute_error of replay", "mean_absolute_error of bred"),
]


def summarise_policies(runs: pd.DataFrame, level: float) -> pd.DataFrame:
    """Means over runs. `lead` is the online reward less LinUCB's; parameters are lower medians."""
    linucb = runs["online"].where(runs["series"] == "linucb")
    runs = runs.assign(
        ctr_tuning=runs["clicks_tuning"] / runs["accepted_tuning"],
        ctr_testing=runs["clicks"] / runs["accepted"],
        ctr_online=runs["online"],
        lead=runs["online"] - linucb.groupby([runs["dataset"], runs["run"]]).transform("max"),
    )
    groups = runs.groupby(["dataset", "d", "K", "series"], sort=False)
    table = groups[list(SYMBOLS)].quantile(0.5, interpolation="lower")
    table = table.join(_means(groups, ["ctr_tuning", "ctr_testing", "ctr_online"], "lead", level))
    return table.assign(accepted=groups["accepted"].mean(), data=DATA).reset_index()


def summarise_estimates(runs: pd.DataFrame, level: float) -> pd.DataFrame:
    """`value` is the mean absolute error, and `excess` that less replay's on the same logs."""
    runs = runs.assign(bias=runs["estimate"] - runs["truth"]).eval("value = abs(bias)")
    replay = runs["value"].where(runs["series"] == "replay")
    by_log = replay.groupby([runs[key] for key in (*_CASE, "run")]).transform("max")
    groups = runs.assign(excess=runs["value"] - by_log).groupby(
        [*_CASE, "series", "bandwidth"], sort=False
    )
    table = _means(groups, ["value", "bias"], "excess", level).rename(columns={"value_se": "se"})
    against = pd.Series("cannot tell", table.index).mask(table["excess_high"] < 0, "better")
    against = against.mask(table["excess_low"] > 0, "worse")
    table = table.assign(truth=groups["truth"].mean(), against_replay=against, data=DATA)
    table = table.reset_index()
    table.loc[table["series"] == "replay", "against_replay"] = ""
    return table


def _means(
    groups: pd.api.typing.DataFrameGroupBy, columns: list[str], paired: str, level: float
) -> pd.DataFrame:
    table = pd.DataFrame({"runs": groups[paired].count()})
    for column in columns:
        table[column], table[f"{column}_se"] = groups[column].mean(), groups[column].sem()
    mean = groups[paired].mean()
    low, high = t_interval(mean, groups[paired].sem(), table["runs"], level)
    return table.assign(**{paired: mean, f"{paired}_low": low, f"{paired}_high": high})


def readable_policies(table: pd.DataFrame) -> pd.DataFrame:
    stages = {"tuning": "CTR, tuning", "testing": "CTR, testing", "online": "true online CTR"}
    return pd.DataFrame(
        {
            "data": _NAMES[row["dataset"]],
            "policy": LABELS[row["series"]],
            **{
                heading: plus_minus(row[f"ctr_{stage}"], row[f"ctr_{stage}_se"])
                for stage, heading in stages.items()
            },
            "online, less LinUCB's": _interval(row, "lead") * (row["series"] != "linucb"),
            "median parameters": parameter_words(row),
            "runs": row["runs"],
        }
        for row in table.to_dict("records")
    )


def method_name(series: str, bandwidth: float) -> str:
    if series == "replay":
        return LABELS[series]
    return f"BRED, h = {bandwidth:g}/√T" if bandwidth else LABELS["bred_no_jitter"]


def readable_estimates(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "data": _NAMES[row["dataset"]],
            "policy": LABELS[row["policy"]],
            "T": f"{row['T']:,}",
            "truth": f"{row['truth']:.3f}",
            "method": method_name(row["series"], row["bandwidth"]),
            "error": plus_minus(row["value"], row["se"]),
            "bias": f"{row['bias']:+.3f}",
            "error less replay's": _interval(row, "excess") * (row["series"] != "replay"),
            "against replay": row["against_replay"],
        }
        for row in table.to_dict("records")
    )


def _interval(row: dict[str, float], name: str) -> str:
    return "{:+.4f} [{:+.4f}, {:+.4f}]".format(*(row[name + end] for end in ("", "_low", "_high")))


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
