"""An Arrow column's cells: what kind they are, and their values as numbers or labels.

Arrow's `to_numpy` and its Python scalars import pandas, which takes longer than reading a small
log. Nothing here uses them.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rebandit.checks import Floats, Indices, Mask
from rebandit.logs.labels import label, tidy
from rebandit.readers.spelling import NO_VALUE, TRUTH, is_missing, number
from rebandit.readers.tables.source import Batch, Table, option

_SAMPLE, _INFINITE = 500, ("inf", "-inf")
_NO_VALUE = f"^({'|'.join(map(re.escape, sorted(NO_VALUE)))})$"
Kind = Literal["numbers", "booleans", "categories", "times"]

# An amount such as 5% or $3 is refused as a number, since nobody means it as a category.
_UNITS = "%$€£¥ "
_ADDRESS = re.compile(r"((25[0-5]|2[0-4]\d|1?\d?\d)(\.(?!$)|$)){4}")
_DATE = re.compile(
    r"([A-Za-z]{3,9},? )?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?(\.|[a-z]{2})?[ -]MONTH,?[ -]\d{2,4}|MONTH \d\d?([a-z]{2})?,? \d{4})(,?[ T]\d\d?:.*)?"
    r"|.{0,30}\d.{0,30} \d\d?:\d\d.{0,20}|\d\d?:\d\d:\d\d".replace("MONTH", r"[^\W\d]{3,9}\.?")
)


def numbers(array: Any, mark: str, booleans: bool) -> Floats:
    """A column's cells as numbers, with NaN for each that is none."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if is_number_type(array.type):
        return to_numpy(array.cast(pa.float64(), safe=False), np.float64, np.nan)
    if is_text_type(array.type) and (mark == "." or not contains(array, r"\.")):
        pointed = array if mark == "." else pc.replace_substring(array, ",", ".")
        for prepare in (lambda cells: cells, pc.utf8_trim_whitespace):
            with suppress(pa.ArrowInvalid):
                return to_numpy(prepare(pointed).cast(pa.float64()), np.float64, np.nan)
    codes, cells = distinct(array)
    words = TRUTH if booleans else {}
    found = [words.get(str(cell).strip().lower(), number(cell, mark)) for cell in cells]
    return np.array(found)[codes]


def distinct(array: Any) -> tuple[Indices, list[Any]]:
    """A column's different cells, with None for a missing one, and each row's place among them."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if pa.types.is_null(array.type):
        return np.zeros(len(array), dtype=np.int32), [None]
    if pa.types.is_nested(array.type) or pa.types.is_float16(array.type):
        seen: dict[Any, int] = {}
        cells = (
            tuple(map(label, c)) if isinstance(c, list) else label(c) for c in array.to_pylist()
        )
        return np.array([seen.setdefault(cell, len(seen)) for cell in cells], np.int32), list(seen)
    encoded = pc.dictionary_encode(array, null_encoding="encode")
    return to_numpy(encoded.indices, np.int32, 0), encoded.dictionary.to_pylist()


def as_text(array: Any) -> Any:
    """A column of any type as trimmed text, in which 12.0 is 12."""
    try:
        text = pc.utf8_trim_whitespace(array.cast(pa.large_string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array(list(map(label, array.to_pylist())), pa.large_string())
    if pc.any(pc.match_substring(text, ".")).as_py():
        return pc.replace_substring_regex(text, r"^(-?\d+)\.0*$", r"\1")
    return text


def label_codes(texts: list[Any]) -> Indices:
    """A number from 0 for each different cell of some `as_text` arrays; -1 for a missing one."""
    encoded = pc.dictionary_encode(pa.concat_arrays(texts))
    codes = to_numpy(encoded.indices, np.int32, -1)
    codes[np.isin(codes, np.flatnonzero(missing(encoded.dictionary)))] = -1
    return codes


def missing(array: Any) -> Mask:
    """Which cells say that there is no value."""
    if is_number_type(array.type):
        return np.isnan(numbers(array, ".", False))
    found = pc.match_substring_regex(as_text(array), _NO_VALUE, ignore_case=True)
    return to_numpy(found.cast(pa.int8()), np.int8, 1) > 0


def sample(array: Any) -> list[str]:
    """Cells from all over a text column, since a sorted one begins with one kind of value."""
    present = array.drop_null()
    step = max(1, len(present) // _SAMPLE)
    return [tidy(present[row].as_py()) for row in range(0, len(present), step)]


def to_numpy(array: Any, dtype: Any, missing: float) -> NDArray[Any]:
    """A copy of a numeric Arrow array."""
    validity, data = array.buffers()
    rows = slice(array.offset, array.offset + len(array))
    values = np.frombuffer(data, dtype, rows.stop)[rows].copy()
    if array.null_count:
        present = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[rows]
        values[present == 0] = missing
    return values


def contains(array: Any, pattern: str) -> bool:
    """Whether any cell of a text column matches."""
    return bool(pc.any(pc.match_substring_regex(array, pattern)).as_py())


def is_text_type(kind: Any) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def is_number_type(kind: Any) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_decimal)
    return any(test(kind) for test in tests)


def kind_of(array: Any) -> Kind:
    """A column holds numbers if half its cells are numbers: the rest are then mistakes."""
    if pa.types.is_dictionary(array.type):
        return "times" if kind_of(array.dictionary) == "times" else "categories"
    kind = array.type
    if is_number_type(kind) or pa.types.is_null(kind):
        return "numbers"
    if pa.types.is_temporal(kind):
        return "times"
    if not is_text_type(kind):
        return "categories"
    counts = Counter(c for c in sample(array) if not is_missing(c) and c.lower() not in _INFINITE)
    if counts and all(map(_ADDRESS.fullmatch, counts)):
        return "categories"
    words = {cell.lower() for cell in counts} - {"0", "1"}
    if words and words <= TRUTH.keys():
        return "booleans"
    if 2 * sum(n for cell, n in counts.items() if _DATE.fullmatch(cell)) > counts.total():
        return "times"
    numeric = sum(n for cell, n in counts.items() if _values_by_mark(cell.strip(_UNITS)))
    return "numbers" if 2 * numeric >= counts.total() else "categories"


def decimal_marks(
    table: Table, batch: Batch, columns: Iterable[int], given: str | None
) -> dict[int, str]:
    """Each column's decimal mark: as given, as its own cells show, or as the other columns' do."""
    if given is not None:
        return dict.fromkeys(columns, given)
    votes: dict[int, Counter[str]] = {column: Counter() for column in columns}
    ambiguous: dict[int, str] = {}
    decisive = set()
    for column in votes:
        array = batch.columns[column]
        if not is_text_type(array.type):
            continue
        for cell in set(sample(array.filter(pc.match_substring_regex(array, "[.,]")))):
            readings = _values_by_mark(cell)
            if len(readings) == 1:
                votes[column].update(readings.keys())
                # Groups of digits alone may be a code or a version, which says nothing of others.
                if table.separator == ";" or next(iter(readings)) in cell:
                    decisive.add(column)
            elif len(set(readings.values())) == 2:
                ambiguous[column] = min(cell, ambiguous.get(column, cell))
    shown = {column: max(".,", key=tally.__getitem__) for column, tally in votes.items() if tally}
    agreed = {shown[column] for column in decisive}
    for column, cell in ambiguous.items():
        # A point is a decimal point unless semicolons hint otherwise. In a CSV, commas group.
        plain = not agreed and (table.separator != ";" if "." in cell else table.separator == ",")
        if column not in shown and len(agreed) != 1 and not plain:
            row = [c and tidy(c) for c in batch.columns[column].to_pylist()].index(cell)
            cause = "{!r} could be {:g} or {:g}".format(cell, *_values_by_mark(cell).values())
            remedy = f"Give the decimal mark with {option('decimal')}"
            raise table.error(f"{cause}. {remedy}.", batch.places[row], column)
    default = agreed.pop() if len(agreed) == 1 else "."
    return {column: shown.get(column, default) for column in votes}


def _values_by_mark(cell: str) -> dict[str, float]:
    found = {mark: number(cell, mark) for mark in ".,"}
    return {mark: value for mark, value in found.items() if not math.isnan(value)}
