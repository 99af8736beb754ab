"""The compiled parser: lines of R6A or R6B, as bytes, into arrays.

The text ends with a line feed, at which every loop stops, so no read needs a bounds check. Each
helper takes a position and returns the position after what it read, with a fault that is 0 if none.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rebandit.checks import Floats, Offsets
from rebandit.kernels.jit import kernel
from rebandit.kernels.loop import standalone

Bytes = NDArray[np.uint8]

_TIME, _SHOWN, _CLICK, _USER, _PAIR, _ALL_SIX, _FEATURE, _ARTICLE, _DISTINCT = range(1, 10)
EXPECTED = {
    _TIME: "a time in seconds",
    _SHOWN: "the article shown",
    _CLICK: "a click of 0 or 1",
    _USER: "'|user'",
    _PAIR: "a feature such as 2:0.125000",
    _ALL_SIX: "each of the user's features 1 to 6 once",
    _FEATURE: "a feature from 1 to 136",
    _ARTICLE: "'|' and an article of the pool",
    _DISTINCT: "an article that the pool does not list already",
}
_FEED, _RETURN, _TAB, _SPACE, _BAR, _COLON, _POINT, _MINUS, _ZERO = b"\n\r\t |:.-0"
_USER_WORD, _ID_WORD = tuple(b"|user"), tuple(b"id-")
_MOST_DIGITS = 18
_POWERS_OF_TEN = 10.0 ** np.arange(_MOST_DIGITS + 1)


class Visits(NamedTuple):
    """Room for a block's visits. Articles keep their own numbers."""

    shown: Offsets
    clicks: Floats
    dense: Floats
    offsets: Offsets
    columns: NDArray[np.uint16]
    pool_starts: Offsets
    pool_offsets: Offsets
    pool_articles: Offsets


@standalone
def scan(
    text: Bytes, out: Visits, n_features: int, sparse: bool
) -> tuple[int, int, int, int, int, int, int]:
    """Fill `out`. Return a fault, the position and line reached, and counts of what was found.

    The counts: visits kept, portions of constant pool, visits skipped, and the first such line.
    """
    listed_on = np.full(n_features + 1, -1)  # the last line that listed each feature
    pool, size = np.empty(len(text) // 2, np.int64), 0
    pool_text, pool_length, pool_is_new = 0, 0, True
    at = line = kept = portions = skipped = first_skipped = fault = 0
    out.offsets[0] = out.pool_offsets[0] = 0
    while at < len(text):
        at = _blank(text, at)
        if text[at] != _FEED:
            at, fault = _header(text, at, sparse, out, kept)
            if not fault and sparse:
                at, fault = _set_features(text, at, listed_on, line, out, kept)
            elif not fault:
                at, fault = _six_features(text, at, listed_on, line, out, kept)
            if fault:
                break
            # Most lines end as the one before did, and comparing is much quicker than parsing.
            if pool_length and _repeats(text, pool_text, at, pool_length):
                at += pool_length - 1
            else:
                pool_text = at
                at, fault, size = _pool(text, at, sparse, pool)
                if fault:
                    break
                pool_length, pool_is_new = at + 1 - pool_text, True
            if _holds(pool, size, out.shown[kept]):
                if pool_is_new:
                    portions = _record_pool(pool, size, out, portions, kept)
                kept, pool_is_new = kept + 1, False
            else:
                first_skipped = first_skipped if skipped else line
                skipped += 1
        at, line = at + 1, line + 1
    out.pool_starts[portions] = kept
    return fault, at, line, kept, portions, skipped, first_skipped


@kernel
def _is_blank(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _RETURN) | (byte == _TAB)


@kernel
def _blank(text: Bytes, at: int) -> int:
    while _is_blank(text[at]):
        at += 1
    return at


@kernel
def _ends_word(byte: int) -> bool:
    return _is_blank(byte) | (byte == _FEED)


@kernel
def _word(text: Bytes, at: int, word: tuple[int, ...]) -> bool:
    for letter in word:
        if text[at] != letter:
            return False
        at += 1
    return True


@kernel
def _digits(text: Bytes, at: int, value: int) -> tuple[int, int]:
    while _ZERO <= text[at] <= _ZERO + 9:
        value = 10 * value + int(text[at]) - _ZERO
        at += 1
    return at, value


@kernel
def _whole(text: Bytes, at: int, prefixed: bool) -> tuple[int, int]:
    """A word of digits, after 'id-' if `prefixed`, and the blanks that follow; else -1."""
    if prefixed and not _word(text, at, _ID_WORD):
        return at, -1
    first = at + len(_ID_WORD) if prefixed else at
    end, value = _digits(text, first, 0)
    if not (0 < end - first <= _MOST_DIGITS and _ends_word(text[end])):
        return at, -1
    return _blank(text, end), value


@kernel
def _pair(text: Bytes, at: int) -> tuple[int, int, float]:
    """A word index:decimal and the blanks that follow; else an index of -1."""
    colon, index = _digits(text, at, 0)
    if not (0 < colon - at <= _MOST_DIGITS and text[colon] == _COLON):
        return at, -1, 0.0
    first = colon + 2 if text[colon + 1] == _MINUS else colon + 1
    point, digits = _digits(text, first, 0)
    end, places = point, 0
    if text[point] == _POINT:
        end, digits = _digits(text, point + 1, digits)
        places = end - point - 1
    if not (point > first and point - first + places <= _MOST_DIGITS and _ends_word(text[end])):
        return at, -1, 0.0
    # Up to 15 digits both numbers are exact, so the quotient is what float() would give.
    value = digits / _POWERS_OF_TEN[places]
    return _blank(text, end), index, -value if first > colon + 1 else value


@kernel
def _header(text: Bytes, at: int, sparse: bool, out: Visits, visit: int) -> tuple[int, int]:
    at, time = _whole(text, at, False)
    if time < 0:
        return at, _TIME
    at, out.shown[visit] = _whole(text, at, sparse)
    if out.shown[visit] < 0:
        return at, _SHOWN
    after, click = _whole(text, at, False)
    if not 0 <= click <= 1:
        return at, _CLICK
    out.clicks[visit] = click
    if not (_word(text, after, _USER_WORD) and _ends_word(text[after + len(_USER_WORD)])):
        return after, _USER
    return _blank(text, after + len(_USER_WORD)), 0


@kernel
def _six_features(
    text: Bytes, at: int, listed_on: Offsets, line: int, out: Visits, visit: int
) -> tuple[int, int]:
    found = 0
    while text[at] != _BAR and text[at] != _FEED:
        after, index, value = _pair(text, at)
        if index < 0:
            return at, _PAIR
        if not 0 < index < len(listed_on) or listed_on[index] == line:
            return at, _ALL_SIX
        listed_on[index], out.dense[visit, index - 1] = line, value
        at, found = after, found + 1
    return at, 0 if found == len(listed_on) - 1 else _ALL_SIX


@kernel
def _set_features(
    text: Bytes, at: int, listed_on: Offsets, line: int, out: Visits, visit: int
) -> tuple[int, int]:
    entry = out.offsets[visit]
    while text[at] != _BAR and text[at] != _FEED:
        after, index = _whole(text, at, False)
        if not 0 < index < len(listed_on):
            return at, _FEATURE
        if listed_on[index] != line:
            listed_on[index], out.columns[entry] = line, index - 1
            entry += 1
        at = after
    out.offsets[visit + 1] = entry
    return at, 0


@kernel
def _repeats(text: Bytes, earlier: int, at: int, length: int) -> bool:
    if at + length > len(text):
        return False
    before, here = text[earlier : earlier + length], text[at : at + length]
    differences = np.uint8(0)
    for position in range(length):  # without an early exit, so that it is vectorised
        differences = np.uint8(differences | (before[position] ^ here[position]))
    return bool(differences == 0)


@kernel
def _pool(text: Bytes, at: int, sparse: bool, pool: Offsets) -> tuple[int, int, int]:
    """Read the line's articles into `pool`, sorted. Their features are only checked."""
    size = 0
    while size == 0 or text[at] != _FEED:
        if text[at] != _BAR:
            return at, _ARTICLE, size
        after, article = _whole(text, at + 1, sparse)
        if article < 0:
            return at, _ARTICLE, size
        place = size
        while place > 0 and pool[place - 1] > article:
            pool[place] = pool[place - 1]
            place -= 1
        if place > 0 and pool[place - 1] == article:
            return at, _DISTINCT, size
        pool[place], size, at = article, size + 1, after
        while not sparse and text[at] != _BAR and text[at] != _FEED:
            at, index, _ = _pair(text, at)
            if index < 0:
                return at, _PAIR, size
    return at, 0, size


@kernel
def _holds(pool: Offsets, size: int, article: int) -> bool:
    found = False
    for place in range(size):
        found |= pool[place] == article
    return found


@kernel
def _record_pool(pool: Offsets, size: int, out: Visits, portions: int, visit: int) -> int:
    """Begin a portion at `visit` unless the last one has this pool; return their number."""
    end = out.pool_offsets[portions]
    same = portions > 0 and end - out.pool_offsets[portions - 1] == size
    for place in range(size):
        same = same and out.pool_articles[end - size + place] == pool[place]
        out.pool_articles[end + place] = pool[place]
    if same:
        return portions
    out.pool_starts[portions], out.pool_offsets[portions + 1] = visit, end + size
    return portions + 1
