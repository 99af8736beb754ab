"""Telling from a table's first rows what each column holds, and which decimal mark it uses."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from rebandit.logs.labels import tidy
from rebandit.readers import spelling
from rebandit.readers.tables import cells
from rebandit.readers.tables.source import Batch, Table, option

Kind = Literal["numbers", "truths", "categories", "times"]

# An amount such as 5% or $3 is refused as a number, since nobody means it as a category.
_UNITS = "%$€£¥ "
_ADDRESS = re.compile(r"((25[0-5]|2[0-4]\d|1?\d?\d)(\.(?!$)|$)){4}")
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4})([ T]\d\d?:.*)?"
    r"|\d\d?:\d\d:\d\d"
)


def kind_of(array: Any) -> Kind:
    """A column holds numbers if half its cells are numbers: the rest are then mistakes."""
    kind = array.type
    if cells.is_number_type(kind) or pa.types.is_null(kind):
        return "numbers"
    if pa.types.is_temporal(kind):
        return "times"
    if not cells.is_text_type(kind):
        return "categories"
    counts = Counter(cell for cell in cells.sample(array) if not spelling.is_missing(cell))
    counts = Counter({cell: n for cell, n in counts.items() if cell.lower().lstrip("-") != "inf"})
    if counts and all(map(_ADDRESS.fullmatch, counts)):
        return "categories"
    words = {cell.lower() for cell in counts} - {"0", "1"}
    if words and words <= spelling.TRUTH.keys():
        return "truths"
    if 2 * sum(n for cell, n in counts.items() if _DATE.fullmatch(cell)) > counts.total():
        return "times"
    numeric = sum(n for cell, n in counts.items() if _readings(cell.strip(_UNITS)))
    return "numbers" if 2 * numeric >= counts.total() else "categories"


def decimal_marks(
    table: Table, batch: Batch, columns: Iterable[int], given: str | None
) -> dict[int, str]:
    """Each column's decimal mark: as given, as its own cells show, or as the other columns' do."""
    if given is not None:
        return dict.fromkeys(columns, given)
    votes: dict[int, Counter[str]] = {column: Counter() for column in columns}
    doubtful: dict[int, str] = {}
    telling = set()
    for column in votes:
        array = batch.columns[column]
        if not cells.is_text_type(array.type):
            continue
        for cell in set(cells.sample(array.filter(pc.match_substring_regex(array, "[.,]")))):
            readings = _readings(cell)
            if len(readings) == 1:
                votes[column].update(readings.keys())
                # Groups of digits alone may be a code or a version, which says nothing of others.
                if table.separator == ";" or next(iter(readings)) in cell:
                    telling.add(column)
            elif len(set(readings.values())) == 2:
                doubtful[column] = min(cell, doubtful.get(column, cell))
    shown = {column: max(".,", key=tally.__getitem__) for column, tally in votes.items() if tally}
    agreed = {shown[column] for column in telling}
    for column, cell in doubtful.items():
        # A point is a decimal point unless semicolons hint otherwise. In a CSV, commas group.
        plain = not agreed and (table.separator != ";" if "." in cell else table.separator == ",")
        if column not in shown and len(agreed) != 1 and not plain:
            readings = _readings(cell)
            raise table.error(
                f"{cell!r} could be {readings['.']:g} or {readings[',']:g}. Give the decimal mark "
                f"with {option('decimal')}.",
                batch.places[
                    [c and tidy(c) for c in batch.columns[column].to_pylist()].index(cell)
                ],
                column,
            )
    default = agreed.pop() if len(agreed) == 1 else "."
    for column in doubtful.keys() - shown.keys() if default == "," else ():
        cell = doubtful[column]
        table.warnings.append(
            f"In column {table.title(column)}, {cell!r} is read as {_readings(cell)[',']:g}, since "
            f"other columns have decimal commas. To be sure, use {option('decimal')}."
        )
    return {column: shown.get(column, default) for column in votes}


def _readings(cell: str) -> dict[str, float]:
    found = {mark: spelling.number(cell, mark) for mark in ".,"}
    return {mark: value for mark, value in found.items() if not math.isnan(value)}
