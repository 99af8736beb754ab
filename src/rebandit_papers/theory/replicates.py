"""What BRED's replicates say about one log, and how far that is from the truth."""

import numpy as np
import pandas as pd

from rebandit.checks import Floats

FINITE, LIMIT = "finite B", "infinite B"


def summarise_replicates(reward_sums: Floats, accepted: Floats, level: float) -> dict[str, float]:
    """Their mean, their standard deviation and their central percentile interval."""
    values = reward_sums[accepted > 0] / accepted[accepted > 0]
    # With these plotting positions one more replicate falls inside with probability `level`.
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], method="weibull")
    return {"bred": values.mean(), "spread": values.std(ddof=1), "low": low, "high": high}


def error_curves(logs: pd.DataFrame, series: str) -> pd.DataFrame:
    """By log size: the bias, and the mean absolute errors of the mean and of the spread."""
    errors = {
        "bias": logs["bred"] - logs["truth"],
        "mean": (logs["bred"] - logs["truth"]).abs(),
        "spread": (logs["spread"] - logs["true_spread"]).abs(),
    }
    curves = {
        (series, quantity): error.groupby(logs["T"].to_numpy()).agg(value="mean", se="sem")
        for quantity, error in errors.items()
    }
    return pd.concat(curves, names=["series", "quantity", "T"]).reset_index()
