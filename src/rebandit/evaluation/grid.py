"""Choosing a policy's settings by trying every combination."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from rebandit._utils.frames import as_frame
from rebandit._utils.parallel import parallel_map
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.kernels.ties import tie_threshold
from rebandit.policies.custom import with_settings


@dataclass(frozen=True, eq=False)
class GridSearch:
    """The `best` policy with its `settings` and `value`; and all `points` with their `values`."""

    best: Any
    settings: dict[str, Any]
    value: float
    points: list[dict[str, Any]]
    values: Floats

    def to_frame(self) -> Any:
        """A DataFrame with each point's settings and its `value`."""
        return as_frame(self.points).assign(value=self.values)


def grid_search(
    policy: Callable[..., Any],
    grid: Mapping[str, Iterable[Any]],
    score: Callable[[Any], float],
    *,
    threads: int | None = None,
) -> GridSearch:
    """Score `policy(**settings)` at every point of `grid`; the first of the highest wins.

    The winner's value is biased upwards by the choice: score it again on other data.

    Parameters
    ----------
    policy : class or function
        Makes a policy from one point's settings.
    grid : dict of lists
        The values to try for each setting.
    score : function
        From a policy to a finite number; higher is better.
    threads : int, optional
        By default every core. The result does not depend on it.

    Returns
    -------
    GridSearch
        With the `best` policy, its `settings` and `value`, and all `points` and `values`.

    Examples
    --------
    >>> from rebandit import UCB, simulate
    >>> contexts, rewards = np.ones((200, 1)), np.tile([0.2, 0.8], (200, 1))
    >>> def mean_reward(policy):
    ...     return simulate(policy, contexts, rewards).value
    >>> grid_search(UCB, {"alpha": [5, 0.1]}, mean_reward).settings
    {'alpha': 0.1}
    """
    points = grid_points(grid)
    policies = [with_settings(policy, settings) for settings in points]
    values = np.array(parallel_map(lambda each: float(score(each)), policies, threads))
    if not np.isfinite(values).all():
        worst = int(np.argmin(np.isfinite(values)))
        raise InputError(f"score must be finite, but is {values[worst]} at {points[worst]}")
    winner = first_best(values)
    return GridSearch(policies[winner], points[winner], float(values[winner]), points, values)


def grid_points(grid: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Every combination of the grid's values, the last axis changing fastest."""
    axes = []
    for name, values in grid.items():
        axes.append([] if isinstance(values, str) or not np.iterable(values) else list(values))
        if not axes[-1]:
            raise InputError(f"grid[{name!r}] must list at least one value, not be {values!r}")
    return [dict(zip(grid, point, strict=True)) for point in product(*axes)]


def first_best(values: Floats) -> int:
    """The first position that ties with the highest value, by the policies' own rule."""
    return int(np.argmax(values >= tie_threshold(float(values.max()))))
