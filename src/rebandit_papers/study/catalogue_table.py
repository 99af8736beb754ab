"""The errors on the shops' logs, as a tidy and a readable table."""

import pandas as pd

_KEYS = ["unexplained", "policy", "arm_features"]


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
