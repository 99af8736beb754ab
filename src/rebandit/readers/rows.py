"""Coding one raw row as a log's table was coded, for an agent in service."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils import column_names
from rebandit.checks import LARGEST_VALUE
from rebandit.errors import InputError
from rebandit.logs.coding import Coded, Coding
from rebandit.logs.labels import label
from rebandit.readers import spelling
from rebandit.readers.spelling import entries, is_nested, parsed

_ABSENT = object()


def encode_row(coding: Coding, row: Any) -> Any:
    """The features of a row of named cells. A vector is taken to be coded already."""
    if not hasattr(row, "keys"):
        vector = checks.finite_array("a row without names", row, ("features",))
        if len(vector) != coding.width:
            raise InputError(
                f"a row must be a dict of columns, or {coding.width} coded features, "
                f"not {len(vector)}"
            )
        return vector
    context = [0.0] * coding.width
    if coding.constant:
        context[0] = 1.0
    if coding.sparse:
        _write_sparse(coding, row, "", context)
        return context
    by_key = None
    for column in coding.columns:
        cell = row.get(column.name, _ABSENT)
        if cell is _ABSENT:
            by_key = _cells_by_key(row) if by_key is None else by_key
            cell = by_key.get(column.name, by_key.get(column_names.key(column.name), _ABSENT))
        if cell is _ABSENT and not column.optional:
            raise InputError(
                f"the row lacks {column.name!r}; it needs {', '.join(list(coding.by_name)[:30])}"
            )
        _write(column, None if cell is _ABSENT else cell, context)
    return context


def _write(column: Coded, cell: Any, context: list[float]) -> None:
    """Set a column's features, which are 0. An unseen category sets none."""
    if column.levels is not None:
        features = column.feature_of_level
        feature = features.get(cell) if type(cell) is str else None
        if feature is not None or (feature := features.get(spelling.category(cell))):
            context[feature] = 1.0
        return
    value = cell if type(cell) is float else _number(cell, column.mark)
    if not abs(value) <= LARGEST_VALUE:
        if column.fill is None or not spelling.is_missing(cell):
            raise InputError(f"{column.name!r} must be a finite number, not {cell!r}")
        value = column.fill
        if column.flagged:
            context[column.first + 1] = 1.0
    context[column.first] = (value - column.mean) / column.spread


def _write_sparse(coding: Coding, row: Any, prefix: str, context: list[float]) -> None:
    for name, cell in row.items():
        if isinstance(cell, Mapping):
            _write_sparse(coding, cell, f"{name}^", context)
        elif isinstance(cell, str):
            _write_sparse(coding, {f"{name}={cell}": 1.0}, prefix, context)
        elif column := coding.by_name.get(f"{prefix}{name}"):
            _write(column, cell, context)


def _number(cell: Any, mark: str) -> float:
    if isinstance(cell, Real | np.bool_):
        return float(cell)
    return spelling.TRUTH.get(label(cell).lower(), spelling.number(cell, mark))


def _cells_by_key(row: Any) -> dict[str, Any]:
    """A row's cells by their names' keys, and the entries of its lists and records."""
    found: dict[str, Any] = {}
    for name, cell in row.items():
        if is_nested(inner := parsed(cell)):
            found.update(entries(str(name), inner))
        found[column_names.key(name)] = cell
    return found
