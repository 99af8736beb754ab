"""The series of Chou et al.'s figures and claims, and the policies that each is tuned over."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rebandit import checks
from rebandit.evaluation.grid import grid_points
from rebandit.policies.linear import EpsilonGreedy, LinUCB
from rebandit.policies.pseudo_reward import LinPRUCB
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.starts import EachArmFirst, Player

Candidate = tuple[dict[str, Any], Player]


class Series(NamedTuple):
    """A series takes from the grid the parameters that it does not fix."""

    policy: Any
    fixed: Mapping[str, float] = {}


SERIES = {
    "full_information": Series(LinUCB),
    "full_information_noisy": Series(LinUCB),
    "full_information_loud": Series(LinUCB),
    "linucb": Series(LinUCB),
    "lingreedy": Series(LinUCB, {"alpha": 0.0}),
    "linprucb_beta0_eta1": Series(LinPRUCB, {"beta": 0.0, "eta": 1.0}),
    "linprucb_eta1": Series(LinPRUCB, {"eta": 1.0}),
    "linprucb": Series(LinPRUCB),
    "linprgreedy": Series(LinPRUCB, {"alpha": 0.0}),
    # No figure shows these. The paper's own ablation of β drops the forgetting too.
    "linprucb_beta0": Series(LinPRUCB, {"beta": 0.0}),
    "epsilongreedy": Series(EpsilonGreedy),
}
_PARAMETERS = {LinUCB: ("alpha",), LinPRUCB: ("alpha", "beta", "eta"), EpsilonGreedy: ("epsilon",)}


def series_policy(series: str, settings: Mapping[str, Any], reading: Reading) -> Player:
    """The policy behind a series. The greedy ones are their UCB siblings at α = 0."""
    kind = SERIES[checks.option("series", series, list(SERIES))].policy
    given = {name: settings[name] for name in _PARAMETERS[kind]}
    if "eta" in given:
        given["eta"] **= reading.eta_power
    ridge = reading.greedy_ridge if series == "lingreedy" else None
    return started(series, kind(**given, ridge=ridge or reading.ridge), reading)


def started(series: str, policy: Any, reading: Reading) -> Player:
    """Full information shows every arm at the first step, so it has none left to try."""
    tries = reading.start in ("all", series) and not series.startswith("full_information")
    return EachArmFirst(policy) if tries else policy


def candidates(
    series: str, grid: Mapping[str, Sequence[float]], reading: Reading
) -> list[Candidate]:
    """Every point of the series' grid, with its policy."""
    kind, fixed = SERIES[series]
    if reading.criterion == "widest":
        grid = {**grid, "alpha": [max(grid["alpha"])]}
    axes = {name: [fixed[name]] if name in fixed else grid[name] for name in _PARAMETERS[kind]}
    return [(point, series_policy(series, point, reading)) for point in grid_points(axes)]
