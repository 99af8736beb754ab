"""From the runs of BRED to the tables of the checks on Nicol et al.'s theorems."""

import re
from collections.abc import Iterator

import pandas as pd

from rebandit_papers.theory.findings import Finding, estimate, findings_table, fitted_exponent
from rebandit_papers.theory.replicates import FINITE, LIMIT

RANDOMISED, DETERMINISTIC = "Fixed, randomised", "Fixed, deterministic"
# The fixed policies' K, repeated here so that the tables import no simulation.
_N_ARMS = 4


def coverage_table(logs: pd.DataFrame, level: float) -> pd.DataFrame:
    """For each policy: how often the interval holds the truth, and the relative spread."""
    logs = logs[(logs["T"] == _common_size(logs)) | (logs["policy"] != RANDOMISED)]
    # A ratio of means, linearised for its error: the few runs behind one log may not vary at all.
    means = logs.groupby(["policy", "T"])[["spread", "true_spread"]].transform("mean")
    ratio = means["spread"] / means["true_spread"]
    ratios = ratio + (logs["spread"] - ratio * logs["true_spread"]) / means["true_spread"]
    measures = {
        "coverage": (logs["truth"].between(logs["low"], logs["high"]), level),
        "spread ratio": (ratios, 1),
    }
    tables = {
        quantity: measure.groupby([logs["policy"], logs["T"]], sort=False)
        .agg(value="mean", se="sem", logs="size")
        .assign(ideal=ideal)
        for quantity, (measure, ideal) in measures.items()
    }
    return pd.concat(tables, names=["quantity"]).reset_index()


def bootstrap_checks(logs: pd.DataFrame, curves: pd.DataFrame, level: float) -> pd.DataFrame:
    """One row a check. `curves` are the randomised policy's errors, for finite and infinite B."""
    return findings_table(
        [*_theorems(logs, curves, level), *_expansion(logs), *_intervals(logs, level)]
    )


def _expected(
    check: str, source: str, quantity: str, measured: tuple[float, float], expected: float
) -> Finding:
    return Finding(check, source, quantity, "estimate", *measured, "=", expected)


def _theorems(logs: pd.DataFrame, curves: pd.DataFrame, level: float) -> Iterator[Finding]:
    source, randomised = "Theorems 1 and 2", logs[logs["policy"] == RANDOMISED]
    bias = estimate(randomised["bred"] - randomised["truth"])
    yield Finding("bias", source, f"BRED minus truth, over all sizes, {FINITE}", "context", *bias)
    bias = estimate(randomised["replay"] - randomised["truth"])
    yield _expected("replay_bias", "Section 3", "replay minus truth, over all sizes", bias, 0)
    squares = (randomised["replay"] - randomised["truth"]) ** 2 / randomised["true_spread"] ** 2
    quantity = "replay's variance / that of online runs, over all sizes"
    yield _expected("replay_variance", "Section 3", quantity, estimate(squares), _N_ARMS)
    covers = estimate(randomised["truth"].between(randomised["low"], randomised["high"]))
    quantity = f"{RANDOMISED}: share of percentile intervals that hold the truth, over all sizes"
    yield _expected("coverage_all_sizes", "Section 2.2", quantity, covers, level)
    curve = dict(list(curves.groupby(["series", "quantity"])))
    by_size = curve[LIMIT, "bias"].sort_values("T")
    for name, row in (("shortest", by_size.iloc[0]), ("longest", by_size.iloc[-1])):
        quantity = f"BRED minus truth at T = {row['T']:,}, {LIMIT}"
        found = _expected(f"bias_{name}_log", source, quantity, (row["value"], row["se"]), 0)
        # Theorem 2 speaks only of B and T large enough.
        yield found if name == "longest" else found._replace(kind="context")
    for check, series, quantity, expected in (
        ("mean_rate", FINITE, "mean", -0.5),
        ("mean_rate_limit", LIMIT, "mean", -0.5),
        ("spread_rate_limit", LIMIT, "spread", -1),
    ):
        slope = fitted_exponent(curve[series, quantity])
        words = f"exponent of the {quantity}'s error, {series}"
        yield _expected(check, source, words, slope, expected)
    words = f"exponent of the spread's error, {FINITE}, where Monte Carlo error hides the rate"
    slope = fitted_exponent(curve[FINITE, "spread"])
    yield Finding("spread_rate", source, words, "context", *slope)


def _expansion(logs: pd.DataFrame) -> Iterator[Finding]:
    for name, policy in (("deterministic", DETERMINISTIC), ("randomised", RANDOMISED)):
        block = logs[(logs["policy"] == policy) & (logs["T"] == _common_size(logs))]
        replay, bred = ((block[method] - block["truth"]).abs() for method in ("replay", "bred"))
        gain = estimate((replay - bred) / replay.mean())
        quantity = f"share of replay's error that BRED removes, {name} policy"
        if policy == DETERMINISTIC:
            yield _expected(f"expansion_{name}", "Section 4", quantity, gain, 0)
        else:
            yield Finding(f"expansion_{name}", "Section 4", quantity, "context", *gain)


def _intervals(logs: pd.DataFrame, level: float) -> Iterator[Finding]:
    words = {
        "coverage": "share of percentile intervals that hold the truth",
        "spread ratio": "replicates' standard deviation / that of online runs",
    }
    for row in coverage_table(logs, level).itertuples():
        name = re.sub(r"\W+", "_", f"{row.quantity} {row.policy}".lower())
        quantity = f"{row.policy}: {words[row.quantity]}"
        source = "Section 2.2" if row.quantity == "coverage" else "Section 4"
        found = _expected(name, source, quantity, (row.value, row.se), row.ideal)
        # Section 4 sets aside deterministic policies, and contextual learners without jitter.
        excused = row.policy == DETERMINISTIC or "no jitter" in row.policy
        yield found._replace(kind="context") if excused else found


def _common_size(logs: pd.DataFrame) -> int:
    """The log size at which every policy was run."""
    return int(logs.loc[logs["policy"] == DETERMINISTIC, "T"].iloc[0])
