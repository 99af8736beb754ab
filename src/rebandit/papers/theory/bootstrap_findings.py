"""From the runs of BRED to the tables of the checks on Nicol et al.'s theorems."""

import re
from collections.abc import Iterator

import pandas as pd

from rebandit.papers.theory.findings import Finding, findings_table, fitted_exponent, mean_and_se

FINITE, LIMIT = "finite B", "infinite B"
RANDOMISED, DETERMINISTIC = "Fixed, randomised", "Fixed, deterministic"


def coverage_table(logs: pd.DataFrame) -> pd.DataFrame:
    """By policy and size: how often the interval holds the truth, and its relative spread."""
    measures = {
        "coverage": logs["truth"].between(logs["low"], logs["high"]),
        "spread ratio": logs["spread"] / logs["true_spread"],
    }
    tables = {
        quantity: measure.groupby([logs["policy"], logs["T"]], sort=False).agg(
            value="mean", se="sem", logs="size"
        )
        for quantity, measure in measures.items()
    }
    return pd.concat(tables, names=["quantity"]).reset_index()


def bootstrap_checks(logs: pd.DataFrame, curves: pd.DataFrame, level: float) -> pd.DataFrame:
    """One row a check. `curves` are the randomised policy's errors, for finite and infinite B."""
    return findings_table([*_theorems(logs, curves), *_expansion(logs), *_intervals(logs, level)])


def _expected(
    check: str, source: str, quantity: str, measured: tuple[float, float], expected: float
) -> Finding:
    return Finding(check, source, quantity, "estimate", *measured, "=", expected)


def _theorems(logs: pd.DataFrame, curves: pd.DataFrame) -> Iterator[Finding]:
    source, randomised = "Theorems 1 and 2", logs[logs["policy"] == RANDOMISED]
    bias = mean_and_se(randomised["bred"] - randomised["truth"])
    yield _expected("bias", source, "BRED minus truth, over all sizes", bias, 0)
    curve = {key: block for key, block in curves.groupby(["series", "quantity"])}
    by_size = curve[LIMIT, "bias"].sort_values("T")
    for name, row in (("shortest", by_size.iloc[0]), ("longest", by_size.iloc[-1])):
        quantity = f"BRED minus truth at T = {row['T']:,}, {LIMIT}"
        yield _expected(f"bias_{name}_log", source, quantity, (row["value"], row["se"]), 0)
    for check, series, quantity, expected in (
        ("mean_rate", FINITE, "mean", -0.5),
        ("mean_rate_limit", LIMIT, "mean", -0.5),
        ("spread_rate_limit", LIMIT, "spread", -1),
    ):
        slope = fitted_exponent(curve[series, quantity])
        yield _expected(check, source, f"exponent of the {quantity}'s error, {series}", slope, expected)
    yield Finding(
        "spread_rate",
        source,
        f"exponent of the spread's error, {FINITE}, where Monte Carlo error hides the rate",
        "context",
        *fitted_exponent(curve[FINITE, "spread"]),
    )


def _expansion(logs: pd.DataFrame) -> Iterator[Finding]:
    def gain(policy: str) -> tuple[float, float]:
        block = logs[(logs["policy"] == policy) & (logs["T"] == _common_size(logs))]
        replay, bred = ((block[method] - block["truth"]).abs() for method in ("replay", "bred"))
        return mean_and_se((replay - bred) / replay.mean())

    quantity = "share of replay's error that BRED removes, {} policy"
    yield _expected(
        "expansion_deterministic", "prose", quantity.format("deterministic"), gain(DETERMINISTIC), 0
    )
    yield Finding(
        "expansion_randomised", "prose", quantity.format("randomised"), "context", *gain(RANDOMISED)
    )


def _intervals(logs: pd.DataFrame, level: float) -> Iterator[Finding]:
    table = coverage_table(logs[logs["T"] == _common_size(logs)])
    for row in table.itertuples():
        name = re.sub(r"\W+", "_", f"{row.quantity} {row.policy}".lower())
        quantity, expected = {
            "coverage": ("share of percentile intervals that hold the truth", level),
            "spread ratio": ("replicates' standard deviation / that of online runs", 1),
        }[row.quantity]
        yield _expected(name, "prose", f"{row.policy}: {quantity}", (row.value, row.se), expected)


def _common_size(logs: pd.DataFrame) -> int:
    """The log size at which every policy was run."""
    return int(logs.loc[logs["policy"] == DETERMINISTIC, "T"].iloc[0])
