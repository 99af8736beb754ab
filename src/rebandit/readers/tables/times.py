"""The column that says when each event happened, and the order that it gives them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser, tz

from rebandit.checks import LARGEST_VALUE, Floats, Mask
from rebandit.errors import InputError
from rebandit.readers.spelling import is_missing
from rebandit.readers.tables import cells
from rebandit.readers.tables.columns import GAP
from rebandit.readers.tables.source import DATE_ORDERS, option, question

PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
_DAY, _YEAR = 86_400, 366 * 86_400
# Read with its days as years, a log spans hundreds of times as long.
_MOST_STRETCH = 50
_EVEN, _FEW_TIMES = 0.35, 100
_MINUTES = r":(?P<minutes>[0-5]\d)(?::(?P<seconds>\d\d(?:[.,]\d+)?))?"
_PLACE = r"\[?([A-Z][a-z]+/[A-Z][\w/]+)\]?$"
_THREE_NUMBERS = re.compile(r"(?<![\d:])(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)(?![\d:])")
_ZONES = {"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2}
_ZONES |= {"EEST": 3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONES |= {"PDT": -7, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}


class Times:
    """Seconds under each order of day, month and year. NaN is no time, and GAP an empty cell."""

    def __init__(self, mark: str | None, order: str | None) -> None:
        self._mark, self._orders = mark, [order] if order else DATE_ORDERS
        self._chunks: list[Floats] = []
        self._zones: set[str] = set()
        self._hour = cache(self._parse_hour)
        self.is_numeric, self.is_empty = False, True

    def add(self, array: Any) -> None:
        self._chunks.append(np.atleast_2d(self._seconds(array)))
        self.is_empty = self.is_empty and bool((self._chunks[-1] == GAP).all())

    def values(self) -> Floats:
        """Once they are settled."""
        return self._chunks[0]

    def bad_rows(self) -> Mask:
        return ~np.isfinite(self.values())

    def fault(self) -> str:
        return "the time is missing or unlike 2024-01-31 09:30, so the event has no place in order"

    def settle(self, clocks: "Times | None", name: str | None, is_given: bool) -> None:
        """Rows in order of time, either way, bear out a reading and place an empty cell.

        Other rows need a column that `is_given`, or whose `name` is a usual one.
        """
        readings = self._readings()
        if clocks is not None:
            readings = readings + clocks._readings()[0] / (_DAY if self.is_numeric else 1)
        # Far below a cluster of moments lie placeholders, such as 0, and times in another unit.
        top = readings[np.isfinite(readings)].max(initial=0)
        if top > _YEAR and not ((readings > top / 100) & (readings < top / 2)).any():
            readings[(readings > GAP) & (readings <= top / 100)] = np.nan
        known: Any = np.isfinite(readings).all(axis=0)
        if not known.any():
            remedy = f"If the rows run oldest first, leave it out with {option('ignore')}"
            raise InputError(f"no cell is a time such as 2024-01-31 09:30. {remedy}.")
        steps = np.diff(readings[:, known])
        rising, falling = (steps >= 0).all(axis=1), (steps <= 0).all(axis=1)
        self._chunks = [times := readings[(rising | falling).argmax()]]
        if rising.any() != falling.any() or (rising & falling).any():
            gaps = np.flatnonzero(times == GAP)
            times[gaps] = np.interp(gaps, np.flatnonzero(known), times[known])
        elif np.ptp(np.argsort(readings[:, known], kind="stable"), axis=0).any():
            cause = "day and month could be either way round, and the events' order depends on it"
            raise InputError(f"{cause}. Give {option('date_order')} as dmy or mdy.")
        elif not is_given and (name is None or self._are_vague(times[known], name)):
            cause = "the rows are not in its order, and either may be the events' own"
            raise InputError(question(cause, "time"))

    def _readings(self) -> Floats:
        """A row for each way to read the column that is as good as any other."""
        most = max(map(len, self._chunks))
        found = np.hstack([np.broadcast_to(c, (most, c.shape[1])) for c in self._chunks])
        unread = np.isnan(found).sum(axis=1)
        found = found[unread == unread.min()]
        spans = np.array([np.ptp(own) if len(own := r[np.isfinite(r)]) else 0 for r in found])
        return found[np.argsort(spans)[np.sort(spans) <= _MOST_STRETCH * max(spans.min(), _DAY)]]

    def _are_vague(self, times: Floats, name: str) -> bool:
        """Whether these may be times of day, durations, or times in unknown zones."""
        # Events spread over a log's span, and durations crowd at one end or in the middle.
        spread = np.ptp(np.percentile(times, [25, 75])) >= _EVEN * np.ptp(times)
        even = spread and len(np.unique(times)) >= min(len(times), _FEW_TIMES)
        is_partial = times.max() < _YEAR and not (self.is_numeric and (even or name != "time"))
        return is_partial or (len(self._zones) > 1 and not self._zones <= _ZONES.keys())

    def _seconds(self, array: Any) -> Floats:
        if not pa.types.is_timestamp(array.type):
            if cells.kind_of(array) == "numbers":
                self.is_numeric |= array.null_count < len(array)
                commas = cells.is_text_type(array.type) and cells.contains(array, r"\d{4},\d")
                values = cells.numbers(array, self._mark or ".,"[commas], False)
                # As a number, a date such as 31012024 would sort after 01022024.
                years = ((values > 1e6) & (values < 4e7) & (abs(values % 1e4 - 2030) < 50)).all()
                values[(np.abs(values) > LARGEST_VALUE) | years] = np.nan
                return np.where(cells.missing(array), GAP, values)
            array = cells.as_text(array)
            for zone in (None, "UTC"):
                with suppress(pa.ArrowInvalid):
                    return self._seconds(array.cast(pa.timestamp("ns", zone)))
            return self._parsed(array)
        ticks = cells.numbers(array.view(pa.int64()), ".", False)
        return np.nan_to_num(ticks / PER_SECOND[array.type.unit], nan=GAP)

    def _parsed(self, texts: Any) -> Floats:
        """dateutil takes long over a cell, so it gets each different hour once."""
        texts = pc.replace_substring_regex(texts, r"(\d) (\d\d)\.(\d\d)\.(\d\d)", r"\1 \2:\3:\4")
        texts = pc.replace_substring_regex(texts, r"([a-zA-Z/]\d{4}):| @", r"\1 ")
        whole_hours = pc.replace_substring_regex(texts, _MINUTES, ":00", max_replacements=1)
        codes, hours = cells.distinct(whole_hours)
        found = np.array([[self._hour(hour, order) for hour in hours] for order in self._orders])
        parts = pc.extract_regex(pc.replace_substring(texts, ",", "."), _MINUTES).flatten()
        minutes, seconds = (np.nan_to_num(cells.numbers(part, ".", False)) for part in parts)
        return found[:, codes] + 60 * minutes + seconds

    def _parse_hour(self, text: str | None, order: str) -> float:
        if text is None or is_missing(text):
            return GAP
        # dateutil takes GMT+1 for an hour behind, and falls back on whichever order fits.
        zone = (place := re.search(_PLACE, text)) and tz.gettz(place[1])
        text = re.sub(rf"(GMT|UTC)(?=[-+])|\(.*\)|{_PLACE}", " ", text)
        three = _THREE_NUMBERS.search(text)
        firsts = {"dayfirst": order == "dmy", "yearfirst": order == "ymd"} if three else {}
        with suppress(ValueError, OverflowError):
            when = parser.parse(text, default=datetime(1970, 1, 1), tzinfos=self._offset, **firsts)
            stated = three and [int(three[order.index(part) + 1]) for part in "md"]
            if stated in (None, [when.month, when.day]) and re.search(r"\d", text):
                return when.replace(tzinfo=when.tzinfo or zone or UTC).timestamp()
        return np.nan

    def _offset(self, name: str | None, offset: int | None) -> int | None:
        self._zones |= {name} if name and offset is None else set()
        return 3600 * _ZONES.get(name, 0) if name and offset is None else offset
