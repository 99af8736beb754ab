"""Labels and numbers, as they are printed."""

import math
import re
from collections.abc import Iterable

# Controls, surrogates, line separators, and the marks that turn the direction of text.
_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(label: object) -> str:
    r"""A label with every character that could control a terminal or a page escaped.

    >>> print(printable("a\u202eb\x1b"))
    a\u202eb\x1b
    """
    return _CONTROL_CHARACTERS.sub(lambda sign: ascii(sign[0])[1:-1], str(label))


def decimals(values: Iterable[float]) -> int:
    """Enough for four significant digits of the largest value, or three of a small one."""
    magnitude = math.floor(math.log10(max(map(abs, values), default=0) or 0.1))
    return min(max(3 - magnitude - (magnitude < -1), 0), 12)
