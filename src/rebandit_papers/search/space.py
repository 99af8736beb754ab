"""A paper's space of readings, as the config declares it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from rebandit.evaluation.grid import grid_points
from rebandit_papers.chou2014.reading import Reading as ChouReading
from rebandit_papers.nicol2014.reading import Reading as NewsReading

Reading = TypeVar("Reading", ChouReading, NewsReading)


def readings(stated: Reading, search: Mapping[str, Any]) -> dict[Reading, dict[str, Any]]:
    """Each distinct reading and the values that give it.

    A smaller space under `also` takes the first value of each axis that it does not name.
    """
    found: dict[Reading, dict[str, Any]] = {}
    first: dict[str, Any] = {axis: values[:1] for axis, values in search["space"].items()}
    for space in [search["space"], *(first | each for each in search["also"])]:
        for changes in grid_points(space):
            found.setdefault(stated.changed(changes), changes)
    return found


def batches(points: Sequence[Mapping[str, Any]], shared: Sequence[str]) -> list[list[int]]:
    """The readings' numbers, grouped by the axes on which their simulations depend."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for number, point in enumerate(points):
        groups.setdefault(tuple(map(point.get, shared)), []).append(number)
    return list(groups.values())
