"""Events as rows of their table's own cells, for a model that was fitted on a DataFrame."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from rebandit._utils.column_names import key
from rebandit._utils.formatting import listed
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.coding import Coded, Coding
from rebandit.logs.contexts import dense_blocks
from rebandit.logs.labelled import column_names, is_pandas
from rebandit.logs.labels import BY_SLOT, MERGED, label, own_names, spellings, tidy
from rebandit.logs.log import Log
from rebandit.logs.sources import (
    PANDAS,
    POLARS,
    Categories,
    FrameSource,
    Source,
    frame_of,
    usual_library,
)

_EXACT_INTEGERS = 2**53
_STEP = re.compile(r"\.([^.\[]+)|\[(\d+)\]")


class Cells(ABC):
    @abstractmethod
    def frame(self, names: Sequence[str], events: Any, categories: Categories) -> Any:
        """A pandas or Polars frame of these columns at these events. Its rows count from 0."""


class LogCells(Cells):
    """From the log's `source`, or else from its features, where they are the cells exactly."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self._decoded: dict[str, Any] = {}

    @cached_property
    def source(self) -> Source | None:
        source = None if self.log._rows is None else self.log._source
        return source if source is not None and source.is_intact() else None

    def refuse_outcomes(self, names: Sequence[str]) -> None:
        others = [name for name in names if name not in self.log._columns.by_name]
        for name in others if self.source else ():
            is_left_out = f"Column {tidy(name)!r} {BY_SLOT}" in "".join(self.log.warnings)
            if is_left_out or tidy(name) == self.log._columns.position:
                raise InputError(
                    f"the model was trained on the column {name!r}, which {BY_SLOT}. A page is "
                    "filled once, for all its slots. Fit the model without that column, or give "
                    "it a predict that sets the column itself."
                )
            if tidy(name) in self.source.outcomes:  # type: ignore[union-attr]
                raise InputError(
                    f"the model was trained on the column {name!r}, which is known only once the "
                    "arm is chosen, so no policy can see it. Fit it on the context's columns, to "
                    "predict the arm or a score for each arm. To choose by predicted reward, "
                    "give it a predict that tries every arm."
                )

    def frame(self, names: Sequence[str], events: Any, categories: Categories) -> Any:
        source, rows = self.source, self.log._rows
        parents = [_parent(name, source.names) if source else None for name in names]
        if source is None or rows is None or None in parents:
            self._refuse_absent([n for n, p in zip(names, parents, strict=True) if p is None])
            cells = {name: self._decode(name, categories.get(name))[events] for name in names}
            return frame_of(cells, usual_library())
        self.refuse_outcomes([*names, *filter(None, parents)])
        whole = source.columns(list(dict.fromkeys(filter(None, parents))), categories, self._mark)
        picked = rows[events]
        own = whole.iloc[picked].reset_index(drop=True) if is_pandas(whole) else whole[picked]
        return _with_entries(own, names, parents)

    def _mark(self, name: str) -> str:
        numbers = {c.name: c.mark for c in self.log._columns.columns if c.levels is None}
        return numbers.get(name, "," if "," in numbers.values() else ".")

    def _refuse_absent(self, names: Sequence[str]) -> None:
        features = self.log._columns.by_name
        if absent := [name for name in names if name not in features]:
            remedy = self._cause() if self.log._coding else "Name them with feature_names."
            raise InputError(
                f"the model was trained on the column {absent[0]!r}, which the log lacks: its "
                f"features are {listed(list(features), 30)}. {remedy}"
            )

    def _decode(self, name: str, known: Collection[str] | None) -> Any:
        if name not in self._decoded:
            column = self.log._columns.by_name[name]
            decode = _exact_numbers if column.levels is None else partial(_exact_text, known)
            self._decoded[name] = decode(self.log, column)
        if self._decoded[name] is None:
            raise InputError(
                f"the model was trained on the column {name!r}, whose cells cannot be told "
                f"exactly from the log's features. {self._cause()}"
            )
        return self._decoded[name]

    def _cause(self) -> str:
        if self.source is not None:
            return "Give read_log a table that has all of the model's columns."
        cause = "A log that was stored, pickled or given new contexts does not keep its table"
        if self.log._source is not None:
            cause = "The log's table has changed since it was read, or is gone"
        return f"{cause}. Read it again with read_log."


def _exact_text(known: Collection[str] | None, log: Log, column: Coded) -> Any:
    """Categories come back whole if each is `known` to the model as spelt, and none was merged."""
    levels = list(column.levels or ())
    merged = any(note.startswith(f"{MERGED} {column.name!r}") for note in log.notes)
    if merged or known is None or not {*levels} <= {*known} or spellings(Counter(known)):
        return None
    own = slice(column.first, column.first + len(levels))
    places = [block[:, own].argmax(axis=1) for block in dense_blocks(log.contexts)]
    return np.array(levels)[np.concatenate(places)]


def _exact_numbers(log: Log, column: Coded) -> Floats | None:
    if (column.mean, column.spread) != (0, 1):
        return None
    own = slice(column.first, column.first + 1 + column.flagged)
    found = np.concatenate([block[:, own].copy() for block in dense_blocks(log.contexts)])
    values = np.where(found[:, -1], np.nan, found[:, 0]) if column.flagged else found[:, 0]
    if log._coding is None or log._coding.sparse:
        return values
    # A reader makes 0 and 1 of no and yes, and rounds the longest integers.
    present = values[~np.isnan(values)]
    if np.isin(present, (0, 1)).all() or np.abs(present).max() >= _EXACT_INTEGERS:
        return None
    return values if (values % 1).any() else values.astype(np.int64)


class RowCells(Cells):
    """Rows that are given one by one, or as a frame. `coding` is that of their log."""

    def __init__(self, rows: Any, coding: Coding | None) -> None:
        self._rows, self._coding = rows, coding

    @property
    def has_names(self) -> bool:
        if (names := column_names(self._rows)) is not None:
            return all(isinstance(name, str) for name in names)
        rows = self._rows if isinstance(self._rows, list | tuple) else [None]
        return all(hasattr(row, "keys") or column_names(row) for row in rows)

    def frame(self, names: Sequence[str], events: Any, categories: Categories) -> Any:
        rows = self._rows
        if column_names(rows) is None and len(rows) == 1 and column_names(rows[0]):
            rows = rows[0]
        if (columns := column_names(rows)) and set(names) <= set(columns):
            own = FrameSource(rows[events]).columns(names, categories, None)
            return own.reset_index(drop=True) if is_pandas(own) else own
        records = _records(rows[events]) if columns else rows[events]
        records = [_records(row)[0] if column_names(row) else row for row in records]
        cells = {name: [self._cell(row, name) for row in records] for name in names}
        return _frame_of_cells(cells, usual_library(), self._text_columns(names, categories))

    def _cell(self, row: Any, name: str) -> Any:
        if (parent := _parent(name, row)) is not None:
            return _entry(row[parent], name.removeprefix(parent))
        if alike := [own for own in row.keys() if key(own) == key(name)]:  # noqa: SIM118
            return row[alike[0]]
        column = self._coding and self._coding.by_name.get(name)
        if column and column.optional:
            return None
        raise InputError(f"the row lacks {name!r}, a column that the model was trained on. Add it.")

    def _text_columns(self, names: Sequence[str], categories: Categories) -> set[str]:
        coded = self._coding.by_name if self._coding else {}
        levels = {name: coded[name].levels for name in names if name in coded}
        text = (n for n, own in levels.items() if own and isinstance(own_names([own[0]])[0], str))
        return {*categories, *text}


def coded_frame(names: Sequence[str], contexts: Floats, coding: Coding) -> Any:
    """The features of these names, as they are."""
    places = {name: place for place, name in enumerate(coding.feature_names)}
    if missing := [name for name in names if name not in places]:
        raise InputError(
            f"the model was trained on the column {missing[0]!r}, which is not among the "
            f"features: {listed(list(places), 30)}"
        )
    return frame_of({name: contexts[:, places[name]] for name in names}, usual_library())


def _parent(name: str, columns: Any) -> str | None:
    """The column of this name, or the one that holds the entry `user.age` or `taste[0]`."""
    if name in columns:
        return name
    starts = (name[: step.start()] for step in _STEP.finditer(name))
    return next((start for start in starts if start in columns), None)


def _entry(cell: Any, path: str) -> Any:
    for part, place in _STEP.findall(path):
        if isinstance(cell, Mapping):
            cell = cell.get(part)
        elif isinstance(cell, list | tuple | np.ndarray) and place:
            cell = cell[int(place)] if int(place) < len(cell) else None
        elif not _is_missing(cell):
            raise InputError(
                f"the model was trained on a column that ends in {path!r}, but the table has "
                f"{str(cell)[:40]!r} in place of a list or record. Give the entries columns of "
                "their own, as for the model."
            )
    return cell


def _with_entries(frame: Any, names: Sequence[str], parents: Sequence[Any]) -> Any:
    if list(names) == list(parents):
        return frame
    library = PANDAS if is_pandas(frame) else POLARS
    entries = {
        name: [_entry(cell, name.removeprefix(parent)) for cell in frame[parent].to_list()]
        for name, parent in zip(names, parents, strict=True)
        if name != parent
    }
    made = _frame_of_cells(entries, library, set())
    return frame_of({name: (made if name in entries else frame)[name] for name in names}, library)


def _records(frame: Any) -> list[dict[str, Any]]:
    if is_pandas(frame):
        return frame.to_dict("records")
    return frame.to_dicts() if hasattr(frame, "to_dicts") else frame.to_pylist()


def _is_missing(cell: Any) -> bool:
    return not isinstance(cell, str) and label(cell) in ("", "nan", "<NA>", "NaT")


def _frame_of_cells(cells: dict[str, list[Any]], library: str, text: set[str]) -> Any:
    """A column of `text` stays one, though all its cells be missing."""
    gap = np.nan if library == PANDAS else None
    columns: dict[str, Any] = {}
    for name, own in cells.items():
        columns[name] = [gap if _is_missing(cell) else cell for cell in own]
        if library == PANDAS and name in text and all(map(_is_missing, own)):
            columns[name] = np.array(columns[name], dtype=object)
    return frame_of(columns, library)
