"""An experiment's runs as tidy and readable tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import sem

from rebandit._utils.formatting import decimals
from rebandit.errors import InputError
from rebandit_papers.intervals import t_interval

# What each job saved, by environment and policy. An environment's first policy is the baseline.
Runs = Mapping[tuple[str, str], Any]
# Each column's heading and cell. `n` and `m` are the decimals that suit rewards and regrets.
_READABLE = {
    "summary": {
        "chosen setting": "{chosen}",
        "mean reward": "{value:.{n}f} ± {value_se:.{n}f}",
        "regret": "{regret:,.{m}f} ± {regret_se:,.{m}f}",
        "regret against": "{regret_against}",
        "less the baseline's": "{difference:+.{n}f} [{low:+.{n}f}, {high:+.{n}f}]",
        "verdict": "{verdict}",
    },
    "settings": {
        "setting": "{setting}",
        "mean reward": "{value:.{n}f} ± {se:.{n}f}",
        "chosen": "{chosen}",
    },
    "estimators": {
        "estimator": "{estimator}",
        "truth": "{truth:.{n}f}",
        "bias": "{bias:+.{n}f} [{bias_low:+.{n}f}, {bias_high:+.{n}f}]",
        "error": "{error:.{n}f}",
        "coverage": "{coverage:.0%}",
        "truth from": "{truth_from}",
    },
}


def summary(runs: Runs, labels: Mapping[str, str], level: float) -> pd.DataFrame:
    """In each environment, the intervals of all the paired differences hold at once."""
    rows, each = [], 1 - (1 - level) / max(1, len(labels) - 1)
    for (environment, policy), own in runs.items():
        baseline = runs[environment, next(iter(labels))]
        if not np.allclose(own["checksums"], baseline["checksums"], rtol=1e-9, atol=0):
            raise InputError(
                f"environment {environment!r} gave {policy!r} other steps than the baseline. Draw "
                "only from its rng, list its files in depends_on, and add -R run_experiment."
            )
        values, regrets = own["reward"][:, -1], own["regret"][:, -1]
        gap, low, high = _mean_low_high(values - baseline["reward"][:, -1], each)
        verdict = "better" if low > 0 else "worse" if high < 0 else "cannot tell"
        row = environment, policy, values.mean(), regrets.mean(), gap, low, high
        words = labels[policy], own["chosen"], own["regret_against"], own["data"]
        rows.append(
            (*row, "baseline" if own is baseline else verdict, sem(values), sem(regrets), *words)
        )
    columns = "environment policy value regret difference low high verdict value_se regret_se label"
    return pd.DataFrame(rows, columns=[*columns.split(), "chosen", "regret_against", "data"])


def settings(runs: Runs) -> pd.DataFrame:
    """Each setting's mean reward in the tuning runs."""
    rows = [
        (*keys, name, scores.mean(), sem(scores), name == own["chosen"], own["data"])
        for keys, own in runs.items()
        for name, scores in zip(own["settings"], own["scores"], strict=False)
    ]
    columns = ["environment", "policy", "setting", "value", "se", "chosen", "data"]
    return pd.DataFrame(rows, columns=columns)


def curves(runs: Runs, measure: str, level: float) -> pd.DataFrame:
    """The mean "reward" or "regret" up to each step, with an interval for each step by itself."""
    rows = [
        (*keys, *point, own["data"])
        for keys, own in runs.items()
        for point in zip(own["steps"], *_mean_low_high(own[measure], level), strict=True)
    ]
    columns = ["environment", "policy", "step", "value", "low", "high", "data"]
    return pd.DataFrame(rows, columns=columns)


def estimators(logs: Mapping[tuple[str, ...], pd.DataFrame], level: float) -> pd.DataFrame:
    """`logs` are by environment, policy and estimator. `error` is the mean absolute one."""
    rows = []
    for keys, own in logs.items():
        errors, widths = (own["estimate"] - own["truth"]).abs(), own["high"] - own["low"]
        coverage = own["truth"].between(own["low"], own["high"])[widths.notna()].mean()
        bias = _mean_low_high((own["estimate"] - own["online"]).to_numpy(), level)
        spread = errors.mean(), (errors**2).mean() ** 0.5, coverage, widths.mean()
        rows.append(
            (*keys, own["truth"].mean(), *bias, *spread, *own.loc[0, ["truth_from", "data"]])
        )
    columns = "environment policy estimator truth bias bias_low bias_high error rmse coverage width"
    return pd.DataFrame(rows, columns=[*columns.split(), "truth_from", "data"])


def readable(name: str, table: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    forms, rows = {"environment": "{environment} ({data})", **_READABLE[name]}, []
    if name == "summary":  # a policy that goes by its spec need not be named twice
        short = table["chosen"].str.replace(r"^[^=]*:(?=\w+=)", "", regex=True)
        table = table.assign(chosen=short.where(table["label"] == table["policy"], table["chosen"]))
    for _, own in table.groupby("environment", sort=False):
        n, m = decimals(own.get("value", own.get("truth"))), decimals(own.get("regret", ()))
        rows += [
            [f.format(**row, n=n, m=m) for f in forms.values()] for row in own.to_dict("records")
        ]
    cells = pd.DataFrame(rows, columns=list(forms))
    if name != "settings":
        cells.insert(1, "policy", table["policy"].map(labels))
    return cells.replace(
        {"chosen": {"True": "yes", "False": ""}, "coverage": {"nan%": "no interval"}}
    )


def _mean_low_high(values: Any, level: float) -> tuple[Any, Any, Any]:
    """Over the runs, which are the rows."""
    mean = values.mean(axis=0)
    return mean, *t_interval(mean, sem(values), len(values), level)
