"""The compiled parser: lines of R6A or R6B, as bytes, into arrays.

The text ends with a line feed, at which every loop stops, so no read needs a bounds check. Each
helper takes a position and returns the position after what it read, and whether it was sound.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rebandit.checks import Floats, Offsets
from rebandit.kernels.jit import kernel
from rebandit.kernels.loop import standalone

Bytes = NDArray[np.uint8]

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
def scan(text: Bytes, out: Visits, n_features: int, sparse: bool) -> tuple[int, ...]:
    """Fill `out`, up to any malformed word.

    Return the position and line reached, the visits kept, their portions of constant pool, the
    visits skipped, and the first such line.
    """
    listed_on = np.full(n_features + 1, -1)  # the last line that listed each feature
    pools, offsets = out.pool_articles, out.pool_offsets
    at = line = kept = portions = skipped = first_skipped = pool_text = pool_length = 0
    start = stop = out.offsets[0] = offsets[0] = 0  # the line's pool is pools[start:stop]
    while at < len(text):
        at = _blank(text, at)
        if text[at] != _FEED:
            at, sound = _visit(text, at, sparse, listed_on, line, out, kept)
            # Most lines end as the one before did, and comparing is much quicker than parsing.
            if sound and pool_length and _repeats(text, pool_text, at, pool_length):
                at += pool_length - 1
            elif sound:
                pool_text, start = at, offsets[portions]
                at, sound, stop = _pool(text, at, sparse, pools, start)
                pool_length, last = at + 1 - pool_text, offsets[max(portions - 1, 0)]
                if stop - start == start - last and _repeats(pools, last, start, stop - start):
                    start, stop = last, start
            if not sound:
                break
            if out.shown[kept] not in pools[start:stop]:
                first_skipped, skipped = first_skipped if skipped else line, skipped + 1
            else:
                if start == offsets[portions]:
                    out.pool_starts[portions], offsets[portions + 1] = kept, stop
                    portions += 1
                kept += 1
        at, line = at + 1, line + 1
    out.pool_starts[portions] = kept
    return at, line, kept, portions, skipped, first_skipped


@kernel
def _blank(text: Bytes, at: int) -> int:
    while (text[at] == _SPACE) | (text[at] == _RETURN) | (text[at] == _TAB):
        at += 1
    return at


@kernel
def _ends_word(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _RETURN) | (byte == _TAB) | (byte == _FEED)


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
def _visit(
    text: Bytes, at: int, sparse: bool, listed_on: Offsets, line: int, out: Visits, visit: int
) -> tuple[int, bool]:
    """Up to the pool. R6A gives each of the user's features once, and R6B lists those set."""
    at, time = _whole(text, at, False)
    at, out.shown[visit] = _whole(text, at, sparse)
    after, click = _whole(text, at, False)
    if time < 0 or out.shown[visit] < 0 or not 0 <= click <= 1:
        return at, False
    if not (_word(text, after, _USER_WORD) and _ends_word(text[after + len(_USER_WORD)])):
        return after, False
    at, entry, out.clicks[visit] = _blank(text, after + len(_USER_WORD)), out.offsets[visit], click
    while text[at] != _BAR:
        after, index, value = (*_whole(text, at, False), 1.0) if sparse else _pair(text, at)
        if not 0 < index < len(listed_on) or (listed_on[index] == line and not sparse):
            return at, False
        if not sparse:
            out.dense[visit, index - 1] = value
        if listed_on[index] != line:
            listed_on[index], out.columns[entry], entry = line, index - 1, entry + 1
        at = after
    out.offsets[visit + 1] = entry
    return at, sparse or entry - out.offsets[visit] == len(listed_on) - 1


@kernel
def _repeats(values: Bytes | Offsets, earlier: int, at: int, length: int) -> bool:
    before, here = values[earlier : earlier + length], values[at : at + length]
    differs = np.uint8(0)
    for position in range(len(here)):  # without an early exit, so that it is vectorised
        differs = np.uint8(differs | np.uint8(before[position] != here[position]))
    return len(here) == length and not differs


@kernel
def _pool(text: Bytes, at: int, sparse: bool, pools: Offsets, start: int) -> tuple[int, bool, int]:
    """Read the line's articles into `pools`, sorted, and give their end. Features are checked."""
    stop, index = start, 0
    while text[at] == _BAR:
        (after, article), place = _whole(text, at + 1, sparse), stop
        while place > start and pools[place - 1] > article:
            pools[place], place = pools[place - 1], place - 1
        if article < 0 or (place > start and pools[place - 1] == article):
            break
        pools[place], stop, at = article, stop + 1, after
        while not sparse and index >= 0 and text[at] != _BAR and text[at] != _FEED:
            at, index, _ = _pair(text, at)
    return at, text[at] == _FEED, stop
