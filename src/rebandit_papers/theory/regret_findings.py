"""From the traced runs to the tables of the regret-bound checks."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rebandit_papers.presentation.names import LABELS
from rebandit_papers.presentation.tables import plus_minus
from rebandit_papers.theory.findings import Finding, estimate, findings_table

SETTING = ["d", "K", "beta", "eta"]
POLICIES = ("suplinprucb", "suplinucb", "linprucb", "linucb", "uniform")
BOUNDS = {"bound9": "bound (9)", "theorem3": "Theorem 3"}
SERIES = {**{name: LABELS[name] for name in POLICIES}, **BOUNDS}
# Exponents are fitted on the longest horizons, which are nearest to the asymptote.
_FITTED_HORIZONS = 3


def growth_table(runs: pd.DataFrame, regret: pd.DataFrame) -> pd.DataFrame:
    """For each setting and series: its exponent and, for a bound, its slack and first use."""
    rows = []
    for setting, block in regret.groupby(SETTING):
        means = block.pivot_table("value", "T", "series")
        exponents = _exponents(block)
        useful = runs.set_index(SETTING)["theorem3_useful_from"].groupby(SETTING).first()
        useful_from = {
            "bound9": means.index[means["bound9"] < means.index].min(),
            "theorem3": useful[setting],
        }
        for series, final in means.iloc[-1][list(SERIES)].items():
            slack = final / means["suplinprucb"].iloc[-1] if series in useful_from else np.nan
            measured = (means.index[-1], final, *estimate(exponents.xs(series, level="series")))
            rows.append((*setting, series, *measured, slack, useful_from.get(series, np.nan)))
    names = ["series", "T", "regret", "exponent", "exponent_se", "slack", "below_T_from"]
    return pd.DataFrame(rows, columns=[*SETTING, *names])


def readable_growth(growth: pd.DataFrame) -> pd.DataFrame:
    def whole(column: str) -> pd.Series:
        return growth[column].map("{:,.0f}".format, na_action="ignore")

    return growth[SETTING].assign(
        series=growth["series"].map(SERIES),
        **{f"at T = {growth['T'].max():,}": whole("regret")},
        exponent=list(map(plus_minus, growth["exponent"], growth["exponent_se"])),
        slack=growth["slack"].map("{:,.1f}".format, na_action="ignore"),
        **{"below T from": whole("below_T_from")},
    )


def regret_checks(
    runs: pd.DataFrame, partitions: pd.DataFrame, regret: pd.DataFrame, delta: float
) -> pd.DataFrame:
    """One row a check, over all settings and runs. A broken invariant raises an error."""
    return findings_table(
        [*partition_findings(runs, partitions), *width_findings(runs, delta), *_growth(regret)]
    )


def _at_most(
    check: str, source: str, quantity: str, kind: str, value: float, bound: float
) -> Finding:
    return Finding(check, source, quantity, kind, value, np.nan, "<=", bound)


def partition_findings(runs: pd.DataFrame, partitions: pd.DataFrame) -> Iterator[Finding]:
    quantity = "the deepest stage of the shallowest run"
    yield Finding("deepest_stage", "Algorithm 3", quantity, "context", runs["deepest_stage"].min())
    for check, quantity, column in (
        ("disjoint", "rounds stored in a stage not their own", "shared_rounds"),
        ("stored_wide", "stored rounds of width at most 2^-s", "narrow_rounds"),
    ):
        yield _at_most(check, "Algorithm 3", quantity, "invariant", runs[column].sum(), 0)
    quantity = "members of stages up to s that move when stage s's rewards flip"
    yield _at_most("lemma1", "Lemma 1", quantity, "invariant", runs["moved_members"].sum(), 0)
    quantity = "rounds of later stages that move under the same flips"
    yield Finding("lemma1_control", "Lemma 1", quantity, "context", runs["moved_later"].sum())
    for check, quantity, column in (
        ("lemma4", "largest 2^-s x size / bound of a partition", "scaled_size"),
        ("lemma4_widths", "largest sum of widths / bound of a partition", "width_sum"),
    ):
        share = (partitions[column] / partitions["bound"]).max()
        yield _at_most(check, "Lemma 4", quantity, "invariant", share, 1)


def width_findings(runs: pd.DataFrame, delta: float) -> Iterator[Finding]:
    missed = runs["missed_rounds"]
    for check, quantity, value, bound in (
        ("lemma2", "share of runs with a mean outside a width", (missed > 0).mean(), delta),
        ("lemma2_rounds", "rounds a run with a mean outside a width", missed.mean(), delta),
        ("lemma2_error", "largest error / width", runs["error_share"].max(), 1),
    ):
        yield _at_most(check, "Lemma 2", quantity, "guarantee", value, bound)
    lost, unexplained = runs["best_arm_lost"].sum(), runs["unexplained_rounds"].sum()
    share, deep_share = runs["round_regret_share"].max(), runs["deep_round_regret_share"].max()
    for check, quantity, value, bound in (
        ("best_arm", "rounds that eliminate the best arm", lost, 0),
        ("round_regret", "largest round's regret / 2^(3-s)", share, 1),
        ("deep_round_regret", "the same from stage 4 on, where 2^(3-s) is below 1", deep_share, 1),
    ):
        yield _at_most(check, "Appendix A", quantity, "guarantee", value, bound)
    quantity = "rounds that lose the best arm or exceed 2^(3-s) although every width holds"
    yield _at_most("elimination", "Appendix A", quantity, "invariant", unexplained, 0)


def bound_findings(regret: pd.Series, bounds: pd.DataFrame) -> Iterator[Finding]:
    for check, source in BOUNDS.items():
        share = (regret / bounds[check]).max()
        yield _at_most(check, source, "largest regret / bound at any T", "guarantee", share, 1)


def _growth(regret: pd.DataFrame) -> Iterator[Finding]:
    totals = regret.pivot(index=[*SETTING, "run", "T"], columns="series", values="value")
    yield from bound_findings(totals["suplinprucb"], totals)
    for check, source in BOUNDS.items():
        quantity = "a random player's largest regret / bound: below 1, the bound says nothing here"
        share = (totals["uniform"] / totals[check]).max()
        yield Finding(f"random_{check}", source, quantity, "context", share)
    exponents = _exponents(regret).unstack("series")
    for series in (*POLICIES, "theorem3"):
        fitted = f"fitted exponent in T, on the {_FITTED_HORIZONS} longest horizons"
        quantity, measured = f"{SERIES[series]}: {fitted}", estimate(exponents[series])
        yield Finding(f"exponent_{series}", "Theorem 3", quantity, "context", *measured)


def _exponents(regret: pd.DataFrame) -> pd.Series:
    """The slope of log regret on log T, for each run of each series."""
    longest = regret[regret["T"].isin(np.unique(regret["T"])[-_FITTED_HORIZONS:])]
    totals = longest.pivot(index=[*SETTING, "run", "series"], columns="T", values="value")
    slopes = np.polyfit(np.log(totals.columns), np.log(totals.to_numpy().T), 1)[0]
    return pd.Series(slopes, totals.index)
