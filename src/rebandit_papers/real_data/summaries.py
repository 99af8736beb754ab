"""Replay and IPS on real data as tidy and readable tables."""

import pandas as pd
from scipy.special import betaincinv

from rebandit_papers.presentation.names import label
from rebandit_papers.tidy import mean_and_se

_TAIL = 0.025
_CLICKS_TO_RANK = 25


def summarise_clicks(counts: pd.DataFrame, data: str) -> pd.DataFrame:
    """Each CTR with its 95% Clopper-Pearson interval, and whether its counts can rank anything."""
    clicks, misses = counts["clicks"], counts["accepted"] - counts["clicks"]
    return counts[["campaign", "arms", "series", "accepted", "clicks"]].assign(
        value=clicks / counts["accepted"],
        low=betaincinv(clicks, misses + 1, _TAIL).where(clicks > 0, 0.0),
        high=betaincinv(clicks + 1, misses, 1 - _TAIL).where(misses > 0, 1.0),
        note=ranking_note(counts, data),
        data=data,
    )


def ranking_note(counts: pd.DataFrame, data: str) -> str:
    """The plain statement of what these counts can support."""
    clicks = counts.loc[counts["series"] != "log", "clicks"]
    kept = f"replay keeps {clicks.min()} to {clicks.max()} clicks a policy"
    if clicks.min() < _CLICKS_TO_RANK:
        return f"The {data} is too small to rank the policies: {kept}."
    return f"On the {data}, {kept}; rank only policies whose intervals lie apart."


def readable_clicks(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "campaign": table["campaign"],
            "policy": table["series"].map(label).replace({"log": "(the whole log)"}),
            "accepted events": table["accepted"].map("{:,}".format),
            "clicks": table["clicks"].map("{:,}".format),
            "CTR": table["value"].map("{:.2%}".format, na_action="ignore"),
            "95% interval": table["low"].combine(table["high"], "{:.2%} to {:.2%}".format),
        }
    )


def readable_ctr(table: pd.DataFrame, level: float) -> pd.DataFrame:
    cells = {name: table[name].map("{:,.0f}".format) for name in ("events", "clicks")}
    cells["effective size"] = table["effective_size"].map("{:,.0f}".format)
    cells["uniform CTR"] = table["value"].map("{:.2%}".format)
    cells[f"{level:.0%} interval"] = table["low"].combine(table["high"], "{:.2%} to {:.2%}".format)
    return table[["campaign", "log", "estimator"]].assign(**cells)


def summarise_labelled(runs: pd.DataFrame) -> pd.DataFrame:
    """Means over runs: `value` is replay's estimate, beside the two online rewards."""
    keys = ["dataset", "K", "series", "T"]
    table = mean_and_se(runs, keys, "replay")
    for column in ("online_short", "online_full", "accepted"):
        names = {"value": column, "se": f"{column}_se"}
        table = table.merge(mean_and_se(runs, keys, column).rename(columns=names))
    return table.assign(data="real labelled data, simulated logging")
