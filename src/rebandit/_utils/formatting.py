"""Labels and numbers, as they are printed."""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence

# Controls, surrogates, line separators, and the marks that turn the direction of text.
_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LONGEST_LABEL, WIDEST_CELL, LONGEST_NAME, _LONGEST_LINE = 60, 84, 150, 3000


def printable(label: object) -> str:
    r"""A label with every character that could control a terminal or a page escaped.

    >>> print(printable("a\u202eb\x1b"))
    a\u202eb\x1b
    """
    return _CONTROL_CHARACTERS.sub(lambda sign: ascii(sign[0])[1:-1], str(label))


def shortened(label: object, most: int = _LONGEST_LABEL) -> str:
    """A long label's ends, around a hash of the whole that tells it from others.

    >>> shortened("x" * 20_000, 24)
    'xxxxxxxx…42e8bc96…xxxxxx'
    """
    text = str(label)
    if len(text) <= most:
        return text
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]
    tail = (most - len(digest) - 2) // 2 - 1
    return f"{text[: most - len(digest) - 2 - tail]}…{digest}…{text[-tail:]}"


def narrowed(message: str) -> str:
    """A message in which no label, quoted or not, takes more than a line or two."""
    for pattern in (
        rf"(?<=(?<!\w)')[^'\n]{{{LONGEST_NAME},}}(?='(?!\w))",
        rf"\S{{{LONGEST_NAME},}}",
    ):
        message = re.sub(pattern, lambda found: shortened(found[0]), message)
    return "\n".join(shortened(line, _LONGEST_LINE) for line in message.split("\n"))


def decimals(values: Iterable[float]) -> int:
    """Enough for four significant digits of the largest value, or three of a small one."""
    magnitude = math.floor(math.log10(max(map(abs, values), default=0) or 0.1))
    return min(max(3 - magnitude - (magnitude < -1), 0), 12)


def listed(items: Sequence[object], most: int = 12) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more
