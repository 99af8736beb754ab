"""Columns of numbers, labels and pools, gathered batch by batch. Each knows its unusable rows."""

import ast
import mmap
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from typing import Any

import numpy as np

from rebandit.checks import LARGEST_VALUE, Floats, Indices, Mask
from rebandit.logs.labels import label
from rebandit.logs.pools import Pools, from_portions, gather
from rebandit.readers import spelling
from rebandit.readers.tables import cells
from rebandit.readers.tables.source import option

GAP = -np.inf


class Numbers:
    """Finite numbers, and NaN in place of anything else. If it `fills`, a missing one is GAP."""

    def __init__(self, mark: str, booleans: bool, fills: bool = False) -> None:
        self.mark, self.fills = mark, fills
        self.booleans = booleans
        self.chunks: list[Floats] = []
        self.first_bad_cell: str | None = None
        self.is_empty = True

    def add(self, array: Any) -> None:
        values = cells.numbers(array, self.mark, self.booleans)
        bad = ~(np.abs(values) <= LARGEST_VALUE)
        if bad.any():
            values[bad] = np.nan
            if self.fills:
                codes, found = cells.distinct(array)
                values[np.array(list(map(spelling.is_missing, found)))[codes]] = GAP
            if self.first_bad_cell is None and (wrong := np.isnan(values)).any():
                self.first_bad_cell = label(array[int(wrong.argmax())].as_py())
        if self.is_empty:
            self.is_empty = bool(bad.all()) and all(
                map(spelling.is_missing, cells.distinct(array)[1])
            )
        # Pages of their own go back to the system when freed; malloc would keep blocks this small.
        chunk = np.frombuffer(mmap.mmap(-1, values.nbytes, access=mmap.ACCESS_COPY))
        chunk[:] = values
        self.chunks.append(chunk)

    def bad_rows(self) -> Mask:
        return np.concatenate([np.isnan(chunk) for chunk in self.chunks])

    def fault(self) -> str:
        """What is wrong with the first bad row."""
        if not self.first_bad_cell:
            return "the value is missing"
        shown = self.first_bad_cell[:60]
        if spelling.is_missing(shown):
            return f"the value is missing ({shown})"
        if abs(spelling.number(self.first_bad_cell, self.mark)) > LARGEST_VALUE:
            return f"{shown!r} is larger than {LARGEST_VALUE:g}"
        if np.isfinite(spelling.number(self.first_bad_cell, "." if self.mark == "," else ",")):
            return f"{shown!r} lacks the decimal mark {self.mark!r}, which {option('decimal')} sets"
        return f"{shown!r} is not a finite number"


class Labels:
    """A code for each row, which `code_of` gives to each different label. An empty cell is -1."""

    def __init__(self, read: Callable[[Any], Hashable] = label) -> None:
        self._read = read
        self.code_of: dict[Any, int] = {}
        self.chunks: list[Indices] = []

    @property
    def is_empty(self) -> bool:
        return not self.code_of

    def add(self, array: Any) -> None:
        places, found = cells.distinct(array)
        known = self.code_of
        codes = [
            known.setdefault(name, len(known)) if name else -1 for name in map(self._read, found)
        ]
        self.chunks.append(np.array(codes, dtype=np.int32)[places])

    def bad_rows(self) -> Mask:
        return np.concatenate(self.chunks) < 0

    def fault(self) -> str:
        return "the value is missing"

    def used(self, rows: Any) -> list[Any]:
        """The labels that occur in these rows."""
        labels = list(self.code_of)
        return [labels[code] for code in np.flatnonzero(np.bincount(self.codes(rows)))]

    def codes(self, rows: Any) -> Indices:
        return np.concatenate(self.chunks)[rows]

    def ranks(self, order: Any) -> Indices:
        """For each code, where its label stands in `order`; -1 if it is not there."""
        rank_of = {name: rank for rank, name in enumerate(order)}
        return np.array([rank_of.get(name, -1) for name in self.code_of], dtype=np.int32)


class Users:
    """Labels that may be millions, so Arrow tells them apart. A row without one is anonymous."""

    def __init__(self) -> None:
        self._chunks: list[Any] = []

    def add(self, array: Any) -> None:
        self._chunks.append(cells.as_text(array))

    def bad_rows(self) -> Mask:
        return np.zeros(sum(map(len, self._chunks)), dtype=bool)

    def fault(self) -> str:
        return ""

    def codes(self, rows: Any) -> Indices:
        """An anonymous user is not seen again, so each has a negative code of their own."""
        codes = cells.label_codes(self._chunks)[rows]
        return np.where(codes < 0, -1 - np.arange(len(codes), dtype=np.int32), codes)


Column = Numbers | Labels


def pool_members(cell: str | tuple[str, ...], shown: Container[str]) -> list[str]:
    """The arms of `a|b`, `a;b`, `a,b`, `a b` or `["a", "b"]`."""
    if isinstance(cell, tuple):
        return sorted(set(filter(None, cell)))
    if cell in shown:
        return [cell]
    if cell[0] + cell[-1] in ("[]", "()", "{}"):
        # Without a comma this is NumPy's way to print, whose strings Python would join.
        with suppress(ValueError, SyntaxError, TypeError):
            if "," in cell:
                return pool_members(tuple(map(label, ast.literal_eval(cell))), shown)
        cell = cell[1:-1].replace("' '", "'|'").strip()
    separator = next((sign for sign in "|;," if sign in cell), None)
    whole = separator is None and (cell in shown or cell.startswith(("'", '"')))
    parts = [cell] if whole else cell.split(separator)
    return pool_members(tuple(label(part.strip().strip("'\"")) for part in parts), shown)


def not_on_offer(arms: Labels, pools: Labels, offered: list[list[str]]) -> Mask:
    """The rows whose arm is missing from their own pool."""
    stride = len(arms.code_of)
    allowed = [
        pool * stride + arms.code_of[name]
        for pool, names in enumerate(offered)
        for name in names
        if name in arms.code_of
    ]
    shown, pool_codes = arms.codes(slice(None)), pools.codes(slice(None)).astype(np.int64)
    return ~np.isin(pool_codes * stride + shown, allowed) & (shown >= 0) & (pool_codes >= 0)


def offered_pools(codes: Indices, offered: list[list[str]], order: list[str]) -> Pools:
    """Pools from each event's code into `offered`, with arms numbered as in `order`."""
    rank_of = {name: rank for rank, name in enumerate(order)}
    return coded_pools(codes, [[rank_of.get(name, -1) for name in names] for names in offered])


def coded_pools(codes: Indices, offered: list[list[int]]) -> Pools:
    """Pools from each event's code into a list of the different ones."""
    distinct: dict[tuple[int, ...], int] = {}
    pools = (tuple(sorted(arms)) for arms in offered)
    places = np.array([distinct.setdefault(pool, len(distinct)) for pool in pools])[codes]
    return gather(from_portions([1] * len(distinct), list(distinct)), places)
