"""Each setting's errors and coverage."""

from typing import Any

import pandas as pd
from scipy import stats

from rebandit.evaluation.compare import WORSE
from rebandit_papers.presentation.names import LABELS
from rebandit_papers.study.environments import ENVIRONMENTS

METHODS = ("replay", "bred_jitter", "bred_best", "evaluate")
CASE = ["model", "logger", "pools", "T"]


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
        dict(zip(keys, values, strict=True)) | _setting(own, level)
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


def environment_name(model: str) -> str:
    return model.replace("_", " ")


def logging_names(settings: pd.DataFrame) -> pd.Series:
    return settings["logger"] + settings["pools"].map({"fixed": "", "changing": " with pools"})


def readable_settings(settings: pd.DataFrame) -> pd.DataFrame:
    def digits(column: str, form: str = "{:.4f}") -> pd.Series:
        return settings[column].map(form.format, na_action="ignore")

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
        }
    )
