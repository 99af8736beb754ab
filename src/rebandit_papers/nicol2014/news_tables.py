"""From runs on the news model to the curves of Nicol et al.'s figures."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rebandit_papers.tidy import mean_and_se

# The news model's K, repeated here so that tables and figures import no simulation.
N_ARMS = 10
METHODS = ("replay", "bred_no_jitter", "bred_jitter")


def with_errors(estimates: pd.DataFrame, truths: pd.DataFrame) -> pd.DataFrame:
    """Each estimate beside the `truth` on its own model, with the signed and absolute error."""
    truth = truths.drop(columns=["run", "series"]).rename(columns={"value": "truth"})
    joined = estimates.merge(truth, on=["model", "policy", "T"], how="left", validate="m:1")
    error = joined["value"] - joined["truth"]
    return joined.assign(error=error, absolute_error=error.abs())


def nearest_models(
    singles: pd.DataFrame, published: pd.DataFrame, bonus: str, count: int
) -> list[int]:
    """The single models whose mean curves, of LinUCB and UCB together, are nearest to Figure 1."""
    theirs = published.rename(columns={"series": "policy", "t": "T", "value": "published"})
    both = singles.replace({"policy": {f"ucb_{bonus}": "ucb"}}).merge(theirs)
    gaps = (both["value"] - both["published"]).abs().groupby(both["model"]).mean()
    return gaps.nsmallest(count).index.tolist()


def learning_curves(runs: pd.DataFrame, ucb: str, published: pd.DataFrame) -> pd.DataFrame:
    """Figure 1: the mean CTR up to t of LinUCB and of the named form of UCB."""
    online = runs[(runs["series"] == "online") & runs["policy"].isin(["linucb", ucb])]
    online = online.assign(series=online["policy"].replace(ucb, "ucb"), t=online["T"])
    return _beside(mean_and_se(online, ["series", "t"]), published)


def mean_errors(runs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """`value` is the mean absolute error, and `bias` the mean of the signed one."""
    bias = mean_and_se(runs, keys, "error").rename(columns={"value": "bias", "se": "bias_se"})
    return mean_and_se(runs, keys, "absolute_error").merge(bias)


def error_curves(errors: pd.DataFrame, policy: str, published: pd.DataFrame) -> pd.DataFrame:
    """Figure 2 and its sibling."""
    table = mean_errors(errors[errors["policy"] == policy], ["series", "T"])
    order = dict.fromkeys([*METHODS, *table["series"]])
    return _beside(pd.concat(table[table["series"] == name] for name in order), published)


def _beside(table: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    return table.merge(published.rename(columns={"value": "published"}), how="left")


def crossing(lead: pd.Series) -> float:
    """The step (of the index) from which `lead` stays positive; NaN if it does not end so."""
    behind = np.flatnonzero(lead <= 0)
    if len(behind) == 0:
        return float(lead.index[0])
    around = lead.iloc[behind[-1] : behind[-1] + 2]
    return float(np.interp(0, around, around.index)) if lead.iloc[-1] > 0 else np.nan


def crossing_of_runs(leads: pd.DataFrame) -> tuple[float, float]:
    """The crossing of the mean lead, and its error; a row is a model and a column a step."""
    value, se = jackknife(lambda mean: crossing(pd.Series(mean, leads.columns)), leads.to_numpy())
    return float(value), float(se)


def jackknife(statistic: Callable[[np.ndarray], Any], runs: np.ndarray) -> tuple[Any, Any]:
    """A statistic of the mean over the first axis, and its leave-one-out standard error."""
    n, total = len(runs), runs.sum(axis=0)
    left_out = np.array([statistic((total - run) / (n - 1)) for run in runs])
    return statistic(total / n), np.sqrt((n - 1) * left_out.var(axis=0))


def best_bandwidths(errors: pd.DataFrame) -> pd.DataFrame:
    """For each T, the h of least mean absolute error; and the slope of log h on log T."""
    sizes, grid, runs = _swept(errors)

    def fit(means: np.ndarray) -> np.ndarray:
        best = np.array([_lowest_point(grid, curve) for curve in means])
        return np.append(np.exp(best), np.polyfit(np.log(sizes), best, 1)[0])

    values, ses = jackknife(fit, runs)
    best = pd.DataFrame({"T": sizes, "value": values[:-1], "se": ses[:-1]})
    return best.assign(exponent=values[-1], exponent_se=ses[-1])


def errors_under_law(errors: pd.DataFrame, exponent: float) -> np.ndarray:
    """Each run's mean error over the sizes with h = c·T^`exponent`, at the best c."""
    sizes, grid, runs = _swept(errors)
    shifts = exponent * (np.log(sizes) - np.log(sizes).mean())
    middles = np.linspace(grid[0], grid[-1], 8 * len(grid))
    by_constant = np.array(
        [
            [np.interp(middles + by, grid, curve) for by, curve in zip(shifts, run, strict=True)]
            for run in runs
        ]
    ).mean(axis=1)
    return by_constant[:, by_constant.mean(axis=0).argmin()]


def _swept(errors: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sizes, the logarithms of the bandwidths, and the errors by run, size and bandwidth."""
    table = errors.pivot(index="run", columns=["T", "h"], values="absolute_error")
    sizes, grid = np.unique(errors["T"]), np.log(np.unique(errors["h"]))
    return sizes, grid, table.sort_index(axis=1).to_numpy().reshape(-1, len(sizes), len(grid))


def _lowest_point(grid: np.ndarray, curve: np.ndarray) -> float:
    """The vertex of the parabola through the lowest point and its neighbours, or the grid's end."""
    lowest = int(curve.argmin())
    if lowest in (0, len(grid) - 1):
        return float(grid[lowest])
    around = slice(lowest - 1, lowest + 2)
    square, linear, _ = np.polyfit(grid[around], curve[around], 2)
    return float(-linear / (2 * square))
