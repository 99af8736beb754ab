"""Columns of numbers, labels and pools, gathered batch by batch. Each knows its unusable rows."""

import ast
import mmap
import re
from collections import Counter
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from rebandit.checks import LARGEST_VALUE, Floats, Indices, Mask, Offsets
from rebandit.logs.labels import label
from rebandit.readers import spelling
from rebandit.readers.tables import cells
from rebandit.readers.tables.source import option

GAP = -np.inf


class Numbers:
    """Finite numbers, and NaN in place of anything else. If it `fills`, a missing one is GAP."""

    def __init__(self, mark: str, booleans: bool, fills: bool = False) -> None:
        self.mark, self.booleans, self.fills = mark, booleans, fills
        self.chunks: list[Floats] = []
        self.first_bad_cell: str | None = None
        self.is_empty = True

    def add(self, array: Any) -> None:
        values = cells.numbers(array, self.mark, self.booleans)
        bad = ~(np.abs(values) <= LARGEST_VALUE)
        if bad.any():
            values[bad] = np.nan
            if self.fills:
                values[cells.missing(array)] = GAP
            if self.first_bad_cell is None and (wrong := np.isnan(values)).any():
                self.first_bad_cell = label(array[int(wrong.argmax())].as_py())
        self.is_empty = self.is_empty and bool(bad.all() and cells.missing(array).all())
        # Pages of their own go back to the system when freed; malloc would keep blocks this small.
        chunk = np.frombuffer(mmap.mmap(-1, values.nbytes, access=mmap.ACCESS_COPY))
        chunk[:] = values
        self.chunks.append(chunk)

    def values(self) -> Floats:
        return np.concatenate(self.chunks)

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
        known, names = self.code_of, map(self._read, found)
        codes = [known.setdefault(name, len(known)) if name else -1 for name in names]
        self.chunks.append(np.array(codes, dtype=np.int32)[places])

    def values(self) -> Indices:
        return np.concatenate(self.chunks)

    def bad_rows(self) -> Mask:
        return self.values() < 0

    def fault(self) -> str:
        return "the value is missing"

    def counts(self, rows: Any = slice(None)) -> Counter[Any]:
        """How often each label occurs in these rows, if at all."""
        found = np.bincount(self.values()[rows] + 1, minlength=1)[1:].tolist()
        return +Counter(dict(zip(self.code_of, found, strict=False)))

    def respell(self, spelling_of: dict[str, str]) -> None:
        names = [spelling_of.get(name, name) for name in self.code_of]
        self.code_of = {name: code for code, name in enumerate(dict.fromkeys(names))}
        codes = np.array([*map(self.code_of.get, names), -1], dtype=np.int32)
        self.chunks = [codes[chunk] for chunk in self.chunks]

    def ranks(self, order: Any) -> Indices:
        """For each code, where its label stands in `order`; -1 if it is not there."""
        rank_of = {name: rank for rank, name in enumerate(order)}
        return np.array([rank_of.get(name, -1) for name in self.code_of], dtype=np.int32)


class Tags(Labels):
    """A list of words in each row. There is a code for each word, and `sizes` for each row."""

    def __init__(self) -> None:
        super().__init__()
        self.sizes: list[Indices] = []

    def add(self, array: Any) -> None:
        lists = array.cast(pa.list_(pa.string()))
        self.sizes.append(cells.to_numpy(lists.value_lengths(), np.int32, 0))
        super().add(lists.flatten())

    def rows(self) -> Offsets:
        """The row of each word."""
        return np.repeat(np.arange(sum(map(len, self.sizes))), np.concatenate(self.sizes))

    def keys(self) -> Any:
        """A number for each row, which is the same where its words are."""
        return np.bincount(self.rows(), (self.values() + 2.0) ** 3, sum(map(len, self.sizes)))


class Identifiers:
    """Labels that may be millions, so Arrow tells them apart."""

    def __init__(self) -> None:
        self._chunks: list[Any] = []

    def add(self, array: Any) -> None:
        self._chunks.append(cells.as_text(array))

    @cached_property
    def _codes(self) -> Indices:
        return cells.label_codes(self._chunks)

    def values(self) -> Indices:
        """Once all are added. A row without a label is like no other, so it has a negative code."""
        codes = self._codes
        return np.where(codes < 0, -1 - np.arange(len(codes), dtype=np.int32), codes)

    def numbers(self) -> Floats:
        """The labels that are whole numbers from 0, and NaN for any other."""
        codes, labels = cells.distinct(pa.concat_arrays(self._chunks))
        found = np.array([spelling.number(re.sub(",0+$", "", n or ""), ".") for n in labels])[codes]
        return np.where((found >= 0) & (found < 2**31) & (found == found.round()), found, np.nan)

    def contains(self, pattern: str) -> bool:
        return any(cells.contains(chunk, pattern) for chunk in self._chunks)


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
    stride, known = len(arms.code_of), arms.code_of
    allowed = [at * stride + known[n] for at, own in enumerate(offered) for n in own if n in known]
    shown, pool_codes = arms.values(), pools.values().astype(np.int64)
    return ~np.isin(pool_codes * stride + shown, allowed) & (shown >= 0) & (pool_codes >= 0)
