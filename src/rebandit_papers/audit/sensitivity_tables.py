"""The tables that set readings side by side, with any published values as rows of their own."""

from collections.abc import Mapping

import pandas as pd

from rebandit_papers.nicol2014.news_tables import crossing, crossing_of_runs
from rebandit_papers.presentation.names import LABELS, label
from rebandit_papers.presentation.tables import plus_minus
from rebandit_papers.tidy import mean_and_se

_SETTING = ["setting", "reading"]
_CHOU_COLUMNS = {
    **{name: LABELS[name] for name in ("linprucb", "linucb", "linprgreedy", "lingreedy")},
    "oracle": "oracle's ceiling",
    "early_lead": "LinPRUCB's early lead",
}
_CROSSING = "curves cross at t"


def chou_sensitivity(runs: pd.DataFrame, early: float) -> pd.DataFrame:
    """Final mean rewards, and LinPRUCB minus LinUCB over the `early` share of the steps."""
    keys = ["d", "K", *_SETTING]
    start = runs[runs["fraction"] == early].set_index(["series", *keys, "run"])["value"]
    lead = (start["linprucb"] - start["linucb"]).reset_index().assign(series="early_lead")
    table = mean_and_se(pd.concat([runs[runs["fraction"] == 1], lead]), [*keys, "series"])
    return table.sort_values(["d", "K"], kind="stable").assign(data="simulated")


def readable_chou(table: pd.DataFrame, table3: pd.DataFrame, fig3: pd.DataFrame) -> pd.DataFrame:
    published = [
        table3.assign(setting="published Table 3"),
        fig3[fig3["fraction"] == 1].assign(setting="published Figure 3"),
    ]
    panels = table[["d", "K"]].drop_duplicates()
    rows = pd.concat([*(each.merge(panels) for each in published), table], ignore_index=True)
    rows = rows.assign(quantity=rows["series"].map(_CHOU_COLUMNS)).dropna(subset="quantity")
    wide = _wide(rows.sort_values(["d", "K"], kind="stable"), ["d", "K", *_SETTING])
    return wide[["d", "K", *_SETTING, *_CHOU_COLUMNS.values()]]


def nicol_sensitivity(runs: pd.DataFrame) -> pd.DataFrame:
    """CTRs at the size of the logs and at the last step, the crossing, and the methods' errors."""
    tables = []
    for (setting, reading), block in runs.groupby(_SETTING, sort=False):
        online = block[block["series"] == "online"].pivot(
            index="model", columns=["policy", "T"], values="value"
        )
        step, se = crossing_of_runs(online["linucb"] - online["ucb"])
        table = mean_and_se(_headlines(block, _log_size(runs)), ["quantity"])
        table.loc[len(table)] = (_CROSSING, step, se)
        tables.append(table.assign(setting=setting, reading=reading))
    table = pd.concat(tables, ignore_index=True)
    return table[[*_SETTING, "quantity", "value", "se"]].assign(data="simulated")


def readable_nicol(
    table: pd.DataFrame, runs: pd.DataFrame, published: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    fig1 = published["fig1"].rename(columns={"series": "policy", "t": "T"}).assign(series="online")
    errors = [
        published["fig2"].assign(policy="linucb"),
        published["supp_fig1"].assign(policy="ucb"),
    ]
    theirs = _headlines(pd.concat([fig1, *errors]), _log_size(runs))[["quantity", "value"]]
    curves = fig1.pivot(index="T", columns="policy", values="value")
    crosses = {"quantity": [_CROSSING], "value": [crossing(curves["linucb"] - curves["ucb"])]}
    theirs = pd.concat([theirs, pd.DataFrame(crosses)]).assign(setting="published")
    wide = _wide(pd.concat([theirs, table], ignore_index=True), _SETTING)
    return wide[[*_SETTING, *table["quantity"].unique()]]


def _log_size(runs: pd.DataFrame) -> int:
    return int(runs.loc[runs["series"] == "replay", "T"].iloc[0])


def _headlines(runs: pd.DataFrame, size: int) -> pd.DataFrame:
    online = runs["series"] == "online"
    last = online & (runs["T"] == runs["T"].max())
    # For UCB, BRED is the same with and without jitter.
    repeated = (runs["policy"] == "ucb") & (runs["series"] == "bred_jitter")
    rows = runs[((runs["T"] == size) | last) & ~repeated]
    names = [
        f"{LABELS[row.policy]}: CTR at {row.T:,}"
        if row.series == "online"
        else f"{LABELS[row.policy]}: error of {LABELS[row.series]}"
        for row in rows.itertuples()
    ]
    return rows.assign(quantity=names)


def _wide(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    def cell(quantity: str, value: float, se: float) -> str:
        if pd.isna(value):
            return "never"
        form = ",.0f" if quantity == _CROSSING else ".3f"
        return f"{value:{form}}" if pd.isna(se) else f"{value:{form}} ± {se:{form}}"

    rows = rows.fillna({"reading": ""})
    rows = rows.assign(cell=list(map(cell, rows["quantity"], rows["value"], rows["se"])))
    cells = rows.pivot(index=keys, columns="quantity", values="cell").reset_index()
    return rows[keys].drop_duplicates().merge(cells)


def readable_variability(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "policy": table["policy"].map(label),
            "T": table["T"].map("{:,}".format),
            "reading": table["under"],
            "logs": table["logs"].map("{:,}".format),
            "replicates' sd": table["replicates_sd"].map("{:.4f}".format),
            "estimator's sd": table["estimator_sd"].map("{:.4f}".format),
            "ratio": [plus_minus(row.value, row.se, 2) for row in table.itertuples()],
        }
    )
