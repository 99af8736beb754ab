"""The objects that a program may hold one row in, as plain Python values."""

import dataclasses
from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np

from rebandit.errors import InputError


def named_cells(row: Any) -> dict[Any, Any] | None:
    """A row's cells by their columns' names, or None if it has no names."""
    if hasattr(row, "_asdict"):
        return dict(row._asdict())
    if dataclasses.is_dataclass(row):
        return {each.name: getattr(row, each.name) for each in dataclasses.fields(row)}
    if len(getattr(row, "shape", ())) == 2 and hasattr(row, "columns"):
        _check_single(len(row))
        return dict(next(iter(each_row(row))))
    if hasattr(row, "keys"):
        return dict(row.items() if hasattr(row, "items") else row)
    if isinstance(row, np.void) and row.dtype.names:
        return dict(zip(row.dtype.names, row.item(), strict=True))
    if isinstance(row, list | tuple) and row and isinstance(row[0], Mapping):
        _check_single(len(row))
        return dict(row[0])
    return None


def each_row(rows: Any) -> Iterable[Any]:
    """A frame's rows as dicts, and any others as they are."""
    if hasattr(rows, "iloc"):
        names = list(rows.columns)
        cells = rows.itertuples(False, None) if names else [()] * len(rows)
        return (dict(zip(names, each, strict=True)) for each in cells)
    if hasattr(rows, "columns"):
        return list(rows.to_dicts() if hasattr(rows, "to_dicts") else rows.to_pylist())
    return list(rows)


def plain(cell: Any) -> Any:
    """A cell in Python's own types, with None for pandas' marks of no value."""
    if type(cell) in (str, float, int, bool):
        return cell
    if isinstance(cell, Mapping):
        return {name: plain(value) for name, value in cell.items()}
    if isinstance(cell, list | tuple | set | frozenset):
        return list(map(plain, cell))
    if isinstance(cell, np.timedelta64):
        return float(cell / np.timedelta64(1, "s"))
    if isinstance(cell, np.datetime64):
        return cell.astype("datetime64[us]").item()
    if isinstance(cell, Enum):
        return plain(cell.value)
    if isinstance(cell, np.generic):
        return float(cell) if isinstance(cell, np.floating) else cell.item()
    if convert := getattr(cell, "tolist", None) or getattr(cell, "to_list", None):
        return plain(convert())
    if isinstance(cell, Decimal) and cell.is_finite() and cell == cell.to_integral_value():
        return int(cell) if cell.adjusted() < 100 else float(cell)
    if isinstance(cell, Decimal | Real):
        return float(cell)
    return None if type(cell).__name__ in ("NAType", "NaTType") else cell


def _check_single(n_rows: int) -> None:
    if n_rows != 1:
        raise InputError(
            f"this table has {n_rows:,} rows, but a choice or a reward is for one. Use "
            "choose_many or learn_many."
        )
