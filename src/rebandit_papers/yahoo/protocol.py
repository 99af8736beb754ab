"""Chou et al.'s protocol: tune by replay on a log's first visits, then test on the next."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.errors import InputError
from rebandit.evaluation.grid import first_best, grid_points
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.policies.linear import LinUCB
from rebandit.policies.pseudo_reward import LinPRUCB
from rebandit.policies.uniform import Uniform

Grid = Mapping[str, Sequence[float]]

SETTINGS = ("alpha", "beta", "eta")
# The two slow series come first, so that dealing the series out to two jobs parts them.
FAMILIES = {
    "linprucb": "linprucb",
    "linprgreedy": "linprucb",
    "linucb": "linucb",
    "lingreedy": "linucb",
    "random": "uniform",
}


def candidates(grid: Grid) -> list[dict[str, Any]]:
    """Every point to try. A greedy policy is its UCB policy at α = 0, and shares those runs."""
    alphas = sorted({0, *grid["alpha"]})
    axes = {"alpha": alphas, "beta": grid["beta"], "eta": grid["eta"]}
    return [
        *grid_points({"family": ["linprucb"], **axes}),
        *grid_points({"family": ["linucb"], "alpha": alphas}),
        {"family": "uniform"},
    ]


def policy_of(point: Mapping[str, Any], ties: str = "lowest") -> Policy:
    """The policy of a row that has a family and those settings that apply to it."""
    settings = {name: point[name] for name in SETTINGS if pd.notna(point.get(name))}
    if point["family"] == "uniform":
        return Uniform()
    return {"linprucb": LinPRUCB, "linucb": LinUCB}[point["family"]](**settings, ties=ties)


def replay_points(
    points: Sequence[Mapping[str, Any]], log: Log, seed: int, ties: str = "lowest"
) -> pd.DataFrame:
    """The points, each with the visits accepted and the clicks of a fresh policy's replay."""
    rows = []
    for point in points:
        tally = tally_replay(policy_of(point, ties), log, seeds.derive(seed, "yahoo replay"))
        rows.append({**point, "accepted": tally.accepted, "clicks": tally.rewarded})
    return pd.DataFrame(rows)


def choose(tuning: pd.DataFrame, grid: Grid) -> list[dict[str, Any]]:
    """For each series, the first point of the highest tuning CTR, with its counts."""
    tuning = tuning.sort_values(list(SETTINGS))
    chosen = []
    for series, family in FAMILIES.items():
        points = tuning[(tuning["family"] == family) & (tuning["accepted"] > 0)]
        if family != "uniform":
            points = points[points["alpha"].isin(grid["alpha"] if series == family else [0])]
        if points.empty:
            raise InputError(f"{series} accepted no tuning visit: raise tuning_visits")
        best = points.iloc[first_best(np.asarray(points["clicks"] / points["accepted"]))]
        chosen.append(
            {
                "series": series,
                **best[["family", *SETTINGS]],
                "accepted_tuning": best["accepted"],
                "clicks_tuning": best["clicks"],
            }
        )
    return chosen
