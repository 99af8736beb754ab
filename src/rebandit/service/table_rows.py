"""Finding a table's columns in a raw row, and telling an empty cell from a mistyped name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

import numpy as np

from rebandit._utils import column_names
from rebandit._utils.formatting import listed
from rebandit.checks import LARGEST_VALUE, Floats
from rebandit.errors import InputError
from rebandit.logs.coding import Coded, Coding
from rebandit.logs.labels import EMPTY, LabelIndex, tidy
from rebandit.readers.spelling import entries, is_missing, is_nested, parsed
from rebandit.readers.tables.roles import header_score
from rebandit.readers.tables.source import Options
from rebandit.service.cell_coding import Levels, write_number
from rebandit.service.columns import as_numbers, by_column, distinct
from rebandit.service.row_forms import plain

_ALIKE = 0.72  # "agee" and "tag" are like "age" and "tags", but "time" is not like "items"
_SEPARATOR = re.compile(r"[.\[=]")
_key = lru_cache(maxsize=4096, typed=True)(column_names.key)


class TableRows:
    """A `parent` is a column of lists or records, whose entries the log made columns of."""

    def __init__(self, coding: Coding) -> None:
        self._columns = coding.by_name
        self._levels = {c.name: Levels(c.name, c.levels) for c in coding.columns if c.levels}
        self._blank = [1.0] * coding.constant + [0.0] * (coding.width - coding.constant)
        self._needed = [column for column in coding.columns if not _is_tag(column)]
        for column in filter(_is_tag, coding.columns):
            write_number(column, 0.0, self._blank)
        self._entries: dict[str, list[str]] = defaultdict(list)
        self._forms: dict[str, set[str]] = defaultdict(set)
        for name in (column.name for column in coding.columns if column.optional):
            for found in _SEPARATOR.finditer(name[: name.find("=") + 1 or None], 1):
                self._entries[name[: found.start()]].append(name)
                self._forms[name[: found.start()]].add(found[0])
        self._indexes = {parent: LabelIndex(own) for parent, own in self._entries.items()}
        self._roots = [each for each in self._entries if not _SEPARATOR.search(each, 1)]
        self._by_key: dict[str, str | None] = {}
        for name in dict.fromkeys([*self._columns, *self._entries]):
            key = column_names.key(name)
            self._by_key[key] = None if key in self._by_key else name

    def code(self, row: dict[Any, Any]) -> list[float]:
        if not self._roots:
            try:
                return self._context(self._needed, row)
            except KeyError:
                pass
        cells = self._by_column(row)
        return self._context(map(self._columns.__getitem__, cells), cells)

    def code_block(self, rows: Any) -> Floats | None:
        """A column at a time, where each has its own name. Any odd cell is left to `_context`."""
        if self._roots or (cells_of := by_column(rows)) is None:
            return None
        contexts = np.tile(self._blank, (len(rows), 1))
        for column in self._needed:
            cells = cells_of(column.name)
            own = slice(column.first, column.first + len(column.feature_names))
            if column.levels is None and (values := as_numbers(cells)) is not None:
                contexts[:, column.first] = (values - column.mean) / column.spread
                if not np.abs(values).max() <= LARGEST_VALUE:
                    odd = ~(np.abs(values) <= LARGEST_VALUE)
                    # Only an empty cell passes, and sorting puts NaN after any that would not.
                    cell = np.sort(values[odd])[0]
                    contexts[odd, own] = self._context([column], {column.name: cell})[own]
            else:
                kinds, places = distinct(cells)
                coded = [self._context([column], {column.name: cell})[own] for cell in kinds]
                contexts[:, own] = np.array(coded)[places]
        return contexts

    def _context(self, columns: Iterable[Coded], cells: dict[str, Any]) -> list[float]:
        context = self._blank.copy()
        for column in columns:
            cell = cells[column.name]
            if column.levels is None:
                if type(cell) in (float, int) and abs(cell) <= LARGEST_VALUE:
                    context[column.first] = (cell - column.mean) / column.spread
                else:
                    write_number(column, plain(cell), context)
            elif type(cell) is str and cell in column.feature_of_level:
                context[column.feature_of_level[cell]] = 1.0
            elif (place := self._levels[column.name].place(plain(cell))) is not None:
                context[column.first + place] = 1.0
        return context

    def _by_column(self, row: dict[Any, Any]) -> dict[str, Any]:
        """A cell for every column, but for the tags that the row does not list."""
        cells: dict[str, Any] = {}
        strays, given = {}, set()
        for name, cell in row.items():
            if (own := self._own_name(name, row)) is None:
                strays[name] = cell
                continue
            given.add(_SEPARATOR.split(own, 1)[0])
            if own in self._entries and (own not in self._columns or is_nested(plain(cell))):
                cells |= self._opened(own, cell)
            else:
                cells[own] = cell
        for root in self._roots:
            if root not in given:
                self._check_left_out(root, strays)
        for column in self._needed:
            if column.name not in cells:
                had_gaps = column.flagged or EMPTY in column.feature_of_level
                if not (had_gaps or (column.optional and column.fill is not None)):
                    raise self._lacking(column.name, strays)
                if not column.optional:
                    self._check_left_out(column.name, strays)
                cells[column.name] = None
        return cells

    def _own_name(self, name: Any, row: dict[Any, Any]) -> str | None:
        if name in self._columns or name in self._entries:
            return str(name)
        own: str | None = tidy(str(name))
        if own not in self._columns and own not in self._entries:
            own = self._by_key.get(_key(name))
        return None if own in row else own

    def _opened(self, parent: str, cell: Any) -> dict[str, Any]:
        value = parsed(plain(cell))
        if not is_nested(value) and is_missing(value):
            return dict.fromkeys(n for n in self._entries[parent] if "=" not in n[len(parent) :])
        found = dict(entries(parent, value))
        known = self._known(parent, found)
        if found and not known and next(iter(found))[len(parent) :][:1] not in self._forms[parent]:
            forms = {".": "a record", "[": "a list of numbers or records", "=": "a list of words"}
            raise InputError(
                f"{parent!r} is {repr(cell)[:60]}, but was {forms[min(self._forms[parent])]} in "
                "the log, so none of it would count. Give it in that form."
            )
        return known

    def _known(self, parent: str, found: dict[str, Any]) -> dict[str, Any]:
        names, places = self._entries[parent], map(self._indexes[parent].get, found)
        pairs = zip(places, found.values(), strict=True)
        return {names[place]: cell for place, cell in pairs if place is not None}

    def _check_left_out(self, name: str, strays: dict[Any, Any]) -> None:
        """JSON leaves out an empty cell, so that passes unless another key seems meant for it."""
        for stray, cell in strays.items():
            if _alike(name, str(stray)) or self._fits(name, stray, plain(cell), strays):
                raise self._lacking(name, {stray: cell}, str(stray))

    def _fits(self, name: str, stray: Any, cell: Any, strays: dict[Any, Any]) -> bool:
        if name in self._entries:
            found = {f"{name}.{stray}": cell}
            if is_nested(value := parsed(cell)):
                found |= entries(name, value)
            return bool(self._known(name, found))
        if isinstance(cell, dict):  # the row may be wrapped in a record
            return name in cell
        # An event as it was logged has more numbers and labels than its features.
        if is_nested(cell) or is_missing(cell) or header_score(list(strays), Options()):
            return False
        if name in self._levels:
            return self._levels[name].place(cell) is not None
        return isinstance(cell, int | float)

    def _lacking(self, name: str, strays: dict[Any, Any], meant: str | None = None) -> InputError:
        meant = meant or next((str(each) for each in strays if _alike(name, str(each))), None)
        plain_names = [column.name for column in self._needed if not column.optional]
        return InputError(
            f"the row lacks {name!r}{f', but has {meant[:60]!r}' if meant else ''}. Name the cells "
            f"as the log did ({listed([*plain_names, *self._roots], 30)}), with None for one "
            "that is empty."
        )


def _is_tag(column: Coded) -> bool:
    return column.optional and "=" in column.name and column.fill == 0 and not column.flagged


@lru_cache(maxsize=4096)
def _alike(name: str, other: str) -> bool:
    return SequenceMatcher(None, _key(name), _key(other[:200])).ratio() >= _ALIKE
