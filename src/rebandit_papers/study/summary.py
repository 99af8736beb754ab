"""The study's tables: each setting's errors and coverage, measures over them, and the shops."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy import stats
from scipy.stats import gmean

from rebandit.evaluation.baselines import BEST_ARM
from rebandit.evaluation.compare import WORSE
from rebandit_papers.presentation.names import LABELS
from rebandit_papers.study.environments import ENVIRONMENTS

METHODS = ("replay", "bred_jitter", "bred_best", "evaluate")
CASE = ["model", "logger", "pools", "T"]
_KEYS = ["unexplained", "policy", "arm_features"]


def summarise(logs: pd.DataFrame, level: float) -> pd.DataFrame:
    """A row for each setting. A refusal counts as a miss, and is left out of the errors.

    A learner's gap is to the next policy in its log's rows. A `worse` is false if the policy is
    truly no worse than the one with the highest estimate; the share is that of the whole case.
    """
    logs = logs.reset_index(drop=True).assign(error=lambda all: all["evaluate"] - all["truth"])
    by_log = [logs[key] for key in (*CASE, "log")]
    highest = logs["evaluate"] == logs["evaluate"].groupby(by_log).transform("max")
    leading = logs["truth"].where(highest).groupby(by_log).transform("max")
    wronged = (logs["verdict"] == WORSE) & (logs["truth"] >= leading)
    logs["false_worse"] = wronged.groupby(by_log).transform("any")
    logs["gap_error"] = logs["error"] - logs["error"].groupby(by_log).shift(-1)
    keys = [*CASE, "policy"]
    rows = [
        dict(zip(keys, values, strict=True)) | _setting(own, level) | _trained(own)
        for values, own in logs[logs["policy"] != "uniform"].groupby(keys, sort=False)
    ]
    table = pd.DataFrame(rows)
    table.insert(1, "held_out", [ENVIRONMENTS[name].held_out for name in table["model"]])
    return table.assign(data="simulated")


def _setting(logs: pd.DataFrame, level: float) -> dict[str, Any]:
    sizes = logs[list(METHODS)].sub(logs["truth"], axis=0).abs()
    half_width = ((logs["high"] - logs["low"]) / 2).mean()
    excess = (sizes["evaluate"] - sizes["replay"]).dropna()
    called_for = stats.norm.ppf((1 + level) / 2) * logs["gap_error"].std()
    return {
        "logs": len(logs),
        "refused": logs["evaluate"].isna().sum(),
        "truth": logs["truth"].mean(),
        "truth_se": logs["truth_se"].mean(),
        "bias": logs["error"].mean(),
        **{f"{method}_error": sizes[method].mean() for method in METHODS},
        **{f"{method}_error_se": sizes[method].sem() for method in METHODS},
        "best_bandwidth": logs["bandwidth"].mean(),
        "p_worse_than_replay": stats.ttest_1samp(excess, 0, alternative="greater").pvalue,
        "coverage": logs["truth"].between(logs["low"], logs["high"]).mean(),
        "half_width": half_width,
        "half_width_ratio": half_width / sizes["evaluate"].mean(),
        "gap_coverage": (logs["gap_error"].abs() <= logs["gap_half_width"]).mean(),
        "gap_width_ratio": logs["gap_half_width"].mean() / called_for,
        "false_worse": logs["false_worse"].mean(),
    }


def _trained(logs: pd.DataFrame) -> dict[str, Any]:
    """The shares of logs in which anything is deployed, and a learner, are those of the case."""
    errors, deployed = logs["trained"] - logs["trained_truth"], logs["deployed"]
    half_width = ((logs["trained_high"] - logs["trained_low"]) / 2).mean()
    covered = logs["trained_truth"].between(logs["trained_low"], logs["trained_high"])
    return {
        "trained_truth": logs["trained_truth"].mean(),
        "trained_bias": errors.mean(),
        "trained_error": errors.abs().mean(),
        "trained_coverage": covered.mean(),
        "trained_half_width": half_width,
        "trained_half_width_ratio": half_width / errors.abs().mean(),
        "later_only": logs["later_only"].mean(),
        "deployed": deployed.notna().mean(),
        "learner_deployed": (deployed.notna() & ~deployed.isin([BEST_ARM, "uniform"])).mean(),
    }


def environment_name(model: str) -> str:
    return model.replace("_", " ")


def logging_names(settings: pd.DataFrame) -> pd.Series:
    pools = settings["pools"].map({"fixed": "", "changing": " with pools"})
    return settings["logger"].str.replace("_", " ") + pools


def readable_settings(settings: pd.DataFrame) -> pd.DataFrame:
    def digits(column: str, form: str = "{:.4f}") -> pd.Series:
        return settings[column].map(form.format, na_action="ignore").fillna("")

    held_out = settings["held_out"].map({True: " (held out)", False: ""})
    return pd.DataFrame(
        {
            "environment": settings["model"].map(environment_name) + held_out,
            "logger": logging_names(settings),
            "policy": settings["policy"].map(LABELS),
            "T": digits("T", "{:,}"),
            "truth": digits("truth"),
            **{f"error of {LABELS[method]}": digits(f"{method}_error") for method in METHODS},
            "bias": digits("bias", "{:+.4f}"),
            "coverage": digits("coverage", "{:.0%}"),
            "half-width": digits("half_width"),
            "half-width / error": digits("half_width_ratio", "{:.2f}"),
            "gap's coverage": digits("gap_coverage", "{:.0%}"),
            "refused": settings["refused"],
            "trained: truth": digits("trained_truth"),
            "trained: error": digits("trained_error"),
            "trained: bias": digits("trained_bias", "{:+.4f}"),
            "trained: coverage": digits("trained_coverage", "{:.0%}"),
            "trained: half-width / error": digits("trained_half_width_ratio", "{:.2f}"),
            "scored on later events": digits("later_only", "{:.0%}"),
            "deploy": digits("deployed", "{:.0%}"),
        }
    )


def measures(settings: pd.DataFrame) -> pd.DataFrame:
    """A row for each measure in each setting, or in all together."""
    names = (
        settings["model"].map(environment_name)
        + (", " + logging_names(settings) + ", " + settings["policy"].map(LABELS))
        + settings["T"].map(", T = {:,}".format)
    )
    rows = [
        ("held out" if held_out else "development", measure, setting, value)
        for held_out, own in settings.set_axis(names).groupby("held_out")
        for measure, values in _measures(own)
        for setting, value in values.items()
    ]
    columns = ["worlds", "measure", "setting", "value"]
    return pd.DataFrame(rows, columns=columns).assign(data="simulated")


def _measures(table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    def overall(value: float) -> pd.Series:
        return pd.Series({"all together": value})

    futile = table["model"].map(lambda name: ENVIRONMENTS[name].futile)
    cases = ~table.duplicated(CASE)
    yield (
        "share of logs with deploy, where nothing beats the logger",
        table["deployed"][futile & cases],
    )
    segments = table["model"].str.endswith("favourites") & cases
    yield (
        "share of logs that deploy a learner, where segments differ",
        table["learner_deployed"][segments],
    )
    yield "Trained: mean coverage", overall(table["trained_coverage"].mean())
    yield "Trained: coverage", table["trained_coverage"]
    ratio = table["trained_half_width"].sum() / table["trained_error"].sum()
    yield "Trained: mean half-width over mean error", overall(ratio)
    yield "Trained: half-width over error", table["trained_half_width_ratio"]
    errors = table["evaluate_error"]
    yield "mean coverage", overall(table["coverage"].mean())
    yield "coverage", table["coverage"]
    yield "mean half-width over mean error", overall(table["half_width"].sum() / errors.sum())
    yield "half-width over error", table["half_width_ratio"]
    yield "error over that of replay", errors / table["replay_error"]
    yield "p of a paired t-test that it is worse than replay", table["p_worse_than_replay"]
    ratio = gmean((errors / table["bred_best_error"]).dropna())
    yield "error over that of BRED tuned in hindsight (geometric mean)", overall(ratio)
    yield "share of logs with a false verdict of worse", table["false_worse"]
    yield "a gap's half-width over what its spread calls for", table["gap_width_ratio"]


def readable_measures(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each measure: its one value, or its median and range over the settings."""
    rows = []
    for (environments, measure), own in table.groupby(["worlds", "measure"], sort=False):
        value, ends = f"{own['value'].median():.3g}", ["", ""]
        if len(own) > 1:
            value = f"{value} (median of {len(own)} settings)"
            extremes = own.loc[[own["value"].idxmin(), own["value"].idxmax()]]
            ends = [f"{row.value:.3g} ({row.setting})" for row in extremes.itertuples()]
        rows.append((environments, measure, value, *ends))
    return pd.DataFrame(rows, columns=["environments", "measure", "value", "lowest", "highest"])


def summarise_catalogue(logs: pd.DataFrame) -> pd.DataFrame:
    miss = logs["evaluate"] - logs["truth"]
    measures = {
        "true_lift": logs["truth"] - logs["logged"],
        "bias": miss,
        "error": miss.abs(),
        "replay_error": (logs["replay"] - logs["truth"]).abs(),
        "half_width": (logs["high"] - logs["low"]) / 2,
        "coverage": logs["truth"].between(logs["low"], logs["high"]),
        "lift_shown": logs["lift_low"] > 0,
    }
    groups = logs[_KEYS].assign(**measures).groupby(_KEYS)
    return groups.mean().assign(logs=groups.size()).reset_index()


def readable_catalogue(table: pd.DataFrame) -> pd.DataFrame:
    forms = dict.fromkeys(("unexplained", "coverage", "lift_shown"), "{:.0%}")
    forms |= dict.fromkeys(("error", "replay_error", "half_width"), "{:.3f}")
    forms |= dict.fromkeys(("true_lift", "bias"), "{:+.3f}")
    cells = {name: table[name].map(form.format) for name, form in forms.items()}
    cells["arm_features"] = table["arm_features"].map({True: "given", False: "withheld"})
    return table.assign(**cells).rename(columns=lambda name: name.replace("_", " "))
