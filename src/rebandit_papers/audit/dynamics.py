"""What Nicol et al. argue about a changing world, judged on simulations of our own."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from rebandit_papers.audit.claims import Claim, Outputs
from rebandit_papers.audit.rules import Finding, Rules, every
from rebandit_papers.presentation.names import LABELS


def drift_claims(outputs: Outputs) -> Iterator[Claim]:
    rules = outputs.rules
    changing = outputs.tables["nicol_drift_runs"].query("changes > 0")
    errors = changing.pivot_table("absolute_error", "run", "series")

    def own(table: str, words: str) -> tuple[tuple[str, str], str]:
        """The evidence, and the reading with whatever the config changed in the news model."""
        return (table, f"{table}_runs"), f"{outputs.tables[table]['reading'].iloc[0]}; {words}"

    for claim, source, series, name in (
        ("In a changing world, replay errs more than BRED in windows", "3", "replay", "replay's"),
        ("In a changing world, BRED needs windows", "6.2", "bred", "plain BRED's"),
    ):
        says = f"{name} error - that in windows > 0"
        test = partial(rules.higher, errors[series], errors["bred_windowed"])
        set_up = own("nicol_drift", "UCB, over all the rates of change run")
        yield Claim("prose", claim, f"Section {source}", says, test, *set_up)

    claim = "Where articles come and go, more data does not cure time acceleration"
    says = "replay's shortfall does not fall with T, and ends above that in a static world"
    test = partial(_no_cure, rules, outputs.tables["nicol_more_data_runs"])
    set_up = own("nicol_more_data", "all articles are replaced at even intervals")
    yield Claim("prose", claim, "Section 3", says, test, *set_up)

    claim = "A window's length trades bias for variance"
    says = "bias: longest - middle window > 0; replicates' spread: shortest - middle > 0"
    for series, runs in outputs.tables["nicol_windows_runs"].groupby("series", sort=False):
        test, set_up = partial(_trade_off, rules, runs), own("nicol_windows", LABELS[series])
        yield Claim("prose", claim, "Section 6.2", says, test, *set_up)


def _no_cure(rules: Rules, runs: pd.DataFrame) -> Finding:
    found = {}
    for series, rows in runs.groupby("series", sort=False):
        table = rows.pivot(index="run", columns=["environment", "T"], values="value")
        shortest, longest = (table["renewed", size] for size in (rows["T"].min(), rows["T"].max()))
        falls, name = rules.much_higher(shortest, longest), LABELS[series]
        found[f"{name}, shortest less longest log"] = Finding(not falls.holds, falls.ours)
        found[f"{name}, less static"] = rules.higher(longest, table["static", rows["T"].max()])
    return every(found)


def _trade_off(rules: Rules, runs: pd.DataFrame) -> Finding:
    errors, spreads = (
        runs.pivot(index="run", columns="window", values=name) for name in ("error", "spread")
    )
    bias, middle = errors * np.sign(errors.mean()), errors.shape[1] // 2
    return every(
        {
            "bias": rules.higher(bias.iloc[:, -1], bias.iloc[:, middle]),
            "spread": rules.higher(spreads.iloc[:, 0], spreads.iloc[:, middle]),
        }
    )
