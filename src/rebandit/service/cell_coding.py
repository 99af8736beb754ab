"""Coding the cells of one raw row as a log's table was coded, for an agent in service."""

import json
import math
from collections.abc import Sequence
from typing import Any

from rebandit.checks import LARGEST_VALUE
from rebandit.errors import InputError
from rebandit.logs.coding import Coded
from rebandit.logs.labels import EMPTY, LabelIndex, label
from rebandit.readers import spelling


def write_number(column: Coded, cell: Any, context: list[float]) -> None:
    """Set a numeric column's features."""
    value = _number(cell, column.mark)
    if not abs(value) <= LARGEST_VALUE:
        if column.fill is None or not spelling.is_missing(cell):
            raise InputError(f"{column.name!r} must be a finite number, not {repr(cell)[:60]}")
        value = column.fill
        if column.flagged:
            context[column.first + 1] = 1.0
    context[column.first] = (value - column.mean) / column.spread


def _number(cell: Any, mark: str) -> float:
    if isinstance(cell, int | float):
        return float(cell) if abs(cell) <= LARGEST_VALUE else math.nan
    return spelling.TRUTH.get(label(cell).lower(), spelling.number(cell, mark))


class Levels:
    """Finds a cell among a column's categories, however it is spelt or typed."""

    def __init__(self, name: str, levels: Sequence[str]) -> None:
        self._name, self._index = name, LabelIndex(levels)
        self._takes_lists = any(each.startswith(("[", "{", "(")) for each in {*levels} - {EMPTY})
        # A program that has parsed the table gives 7 for 007, and 1.5 for 1.50.
        self._by_value: dict[float, int | None] = {}
        for place, level in enumerate(levels):
            if not math.isnan(value := spelling.number(level, ".")):
                self._by_value[value] = None if value in self._by_value else place

    def place(self, cell: Any) -> int | None:
        """None for an unseen category."""
        if spelling.is_nested(cell):
            if not self._takes_lists:
                raise InputError(f"{self._name!r} must be one category, not {repr(cell)[:60]}")
            texts = (json.dumps(cell, default=str), str(tuple(map(label, cell))), str(cell))
            return next((at for at in map(self._index.get, texts) if at is not None), None)
        place = self._index.get(spelling.category(cell))
        return self._by_value.get(cell) if place is None and type(cell) in (int, float) else place
