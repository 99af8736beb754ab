"""The columns of a frame or of a list of dicts, in forms that can be coded at once."""

from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from typing import Any

import numpy as np

from rebandit.checks import Floats, Offsets

_NUMBERS = {float, int, bool, type(None), np.float64, np.float32, np.int64, np.int32, np.bool_}


def by_column(rows: Any) -> Callable[[str], Any] | None:
    """What gives a column's cells, as a list or a Series, or raises KeyError."""
    if isinstance(rows, list) and set(map(type, rows)) == {dict}:
        own = {name: name for name in rows[0]}  # a dict finds the very same string sooner
        return lambda name: list(map(itemgetter(own[name]), rows))
    if hasattr(rows, "iloc"):
        return dict(rows.items()).__getitem__
    return rows.to_dict().__getitem__ if hasattr(rows, "to_dicts") else None


def as_numbers(cells: Any) -> Floats | None:
    """With NaN for an empty cell. None unless all are plain numbers."""
    if not isinstance(cells, list):
        values = np.asarray(cells)
        if values.dtype.kind in "biuf" and values.ndim == 1:
            return values.astype(np.float64)
        cells = cells.to_list()
    with suppress(TypeError):  # a sum looks at the types five times as fast
        if type(cells[0]) in (float, int) and type(sum(cells)) in (float, int):
            return np.fromiter(cells, np.float64, len(cells))
    return np.array(cells, np.float64) if set(map(type, cells)) <= _NUMBERS else None


def distinct(cells: Any) -> tuple[list[Any], Offsets]:
    """The different cells, and each one's place among them."""
    keys = cells = cells if isinstance(cells, list) else cells.to_list()
    if len(set(map(type, cells))) > 1:  # 1 equals True, but is another label
        keys = list(zip(map(type, cells), cells, strict=True))
    kinds = dict(zip(keys, cells, strict=True))
    places = dict(zip(kinds, range(len(kinds)), strict=True))
    return list(kinds.values()), np.fromiter(map(places.__getitem__, keys), np.int64, len(keys))
