"""The captions of the study's outputs."""

from collections.abc import Iterable, Mapping
from typing import Any


def captions(study: Mapping[str, Any], real: Iterable[str]) -> dict[str, str]:
    """By output, from the config's `study` and the names of the environments of real data."""
    logs = min(model["logs"] for model in study["models"].values())
    setup = (
        f"Simulated logs, at least {logs} for each setting. The contexts and choices of these "
        f"environments are real data: {', '.join(real).replace('_', ' ')}. The truth is a mean of "
        "online runs of T steps. BRED jitters the constant too, with the paper's bandwidth of "
        "50/√T or with the setting's best in hindsight. The news model's details are an unstated "
        "reading. Held-out environments played no part in developing evaluate."
    )
    level, shops = f"{study['level']:.0%}", study["catalogue"]
    return {
        "logs": f"Each log's estimates and truth. {setup}",
        "settings": (
            "Mean absolute errors, and the bias and coverage of evaluate with its "
            f"{level} interval. {setup}"
        ),
        "measures": (
            f"The study's measures of evaluate and its {level} interval. Error is the mean "
            f"absolute error. {setup}"
        ),
        "figure": (
            f"A point is a setting. The environments under the black line were held out. {setup}"
        ),
        "catalogue": (
            f"Simulated shops of {shops['items']} items, and uniform logs of {shops['size']:,} "
            "events. Six features of an item explain its click rates, but for the unexplained "
            "share of their variance in log-odds. The truth is a mean of online runs, and error is "
            f"the mean absolute error. Intervals are at {level}; the lift is shown where its "
            "interval lies above 0."
        ),
    }
