"""A time column, as numbers by which the events can be put in order."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rebandit.readers.tables import cells

_DATES = (
    "%d/%m/%y",
    "%m/%d/%y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%Y/%m/%d",
    "%Y-%m-%d",
    "%d %b %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


class Reading(NamedTuple):
    """Whole `ticks` keep an order that seconds as floats would lose. Plain numbers are seconds."""

    ticks: NDArray[Any]
    per_second: float


def readings(chunks: list[Any], rows: Any) -> list[Reading]:
    """These rows' times as numbers, in every way that reads them all; 01/02/2024 has two."""
    kind = next((c.type for c in chunks if not pa.types.is_null(c.type)), pa.string())
    if pa.types.is_nested(kind):
        return []
    if pa.types.is_temporal(kind):
        plans: Any = [
            lambda chunk: chunk.cast(pa.timestamp("s") if pa.types.is_date(kind) else kind)
        ]
    else:
        if not cells.is_number_type(kind):
            chunks = [
                _plain_zones(pc.utf8_trim_whitespace(chunk.cast(pa.string()))) for chunk in chunks
            ]
        plans = _plans(next((c.drop_null()[:1] for c in chunks if c.null_count < len(c)), None))
    found = []
    for plan in plans:
        with suppress(pa.ArrowException):
            values = [plan(chunk) for chunk in chunks]
            unit = getattr(values[0].type, "unit", "s")
            if whole := pa.types.is_temporal(values[0].type):
                width = pa.int32() if values[0].type.bit_width == 32 else pa.int64()
                values = [part.view(width).cast(pa.int64()) for part in values]
            dtype, gap = (np.int64, np.iinfo(np.int64).min) if whole else (np.float64, -np.inf)
            times = np.concatenate([cells.to_numpy(part, dtype, gap) for part in values])[rows]
            if (times > gap).all():
                found.append(Reading(times, PER_SECOND[unit]))
    return found


def _plain_zones(texts: Any) -> Any:
    """A time without a zone is read as UTC, and Arrow takes no space before an offset."""
    if not cells.contains(texts[:1000], r"\d\s*(UTC|GMT)$|:\d\d(\.\d+)? [-+]\d"):
        return texts
    joined = pc.replace_substring_regex(texts, r" ([-+]\d\d:?\d*)( \w+)?$", r"\1")
    return pc.replace_substring_regex(joined, r"\s*(UTC|GMT)$", "")


def _plans(first: Any) -> Iterator[Any]:
    """The conversions that succeed on a column's first cell."""
    if first is None:
        return
    plans: list[Any] = [lambda chunk: chunk.cast(pa.float64(), safe=False)]
    if cells.is_text_type(first.type):
        plans.append(lambda chunk: pc.replace_substring(chunk, ",", ".").cast(pa.float64()))
        plans += [
            lambda chunk, zone=zone: chunk.cast(pa.timestamp("ns", zone)) for zone in (None, "UTC")
        ]
        plans += [
            lambda chunk, form=date + clock: pc.strptime(chunk, form, "s")
            for date, clock in product(_DATES, _CLOCKS)
        ]
    for plan in plans:
        with suppress(pa.ArrowException):
            plan(first)
            yield plan
