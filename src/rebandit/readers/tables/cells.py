"""An Arrow column's cells, as numbers or as labels.

Arrow's `to_numpy` and its Python scalars import pandas, which takes longer than reading a small
log. Nothing here uses them.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rebandit.checks import Floats, Indices
from rebandit.logs.labels import label, tidy
from rebandit.readers.spelling import TRUTH, number

_SAMPLE = 500


def numbers(array: Any, mark: str, truths: bool) -> Floats:
    """A column's cells as numbers, with NaN for each that is none."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if is_number_type(array.type):
        return to_numpy(array.cast(pa.float64(), safe=False), np.float64, np.nan)
    if is_text_type(array.type) and (mark == "." or not contains(array, r"\.")):
        pointed = array if mark == "." else pc.replace_substring(array, ",", ".")
        for prepare in (lambda cells: cells, pc.utf8_trim_whitespace):
            try:
                return to_numpy(prepare(pointed).cast(pa.float64()), np.float64, np.nan)
            except pa.ArrowInvalid:
                continue
    codes, cells = distinct(array)
    words = TRUTH if truths else {}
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
