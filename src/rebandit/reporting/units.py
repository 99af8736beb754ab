"""A report's numbers and labels, as a reader meets them."""

import math
from collections.abc import Sequence
from typing import Any

from rebandit._utils.formatting import WIDEST_CELL, decimals, printable, shortened

# `printable` escapes these, so only `label` can put them in a sentence.
OPEN, CLOSE = "\u2068", "\u2069"
_ROUNDING, _MOST_DIGITS, _LARGEST_PLAIN = 1e-12, 12, 1e15


def label(text: object, most: int = WIDEST_CELL) -> str:
    """The user's text, marked so that a page can keep its direction from the words around it."""
    return OPEN + shortened(printable(text), most) + CLOSE


def unmarked(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")


def share(part: float | None) -> str:
    """A percentage that reads as none or all only if it is.

    >>> [share(part) for part in (0, 0.0002, 0.125, 0.34, 0.9999, 1)]
    ['0%', '<0.1%', '12.5%', '34%', '>99.9%', '100%']
    """
    if part is None:
        return ""
    if 0 < round(part, 9) < 0.001 or 0.999 < round(part, 9) < 1:
        return "<0.1%" if part < 0.5 else ">99.9%"
    return f"{round(100 * part, 1):g}%"


class Units:
    """Rates as percentages and amounts as amounts, with digits enough to see the intervals."""

    def __init__(self, report: dict[str, Any], rows: Sequence[dict[str, Any]]) -> None:
        self.is_rate, name = report["reward"]["is_rate"], report["reward"]["name"]
        name = label(name, 40) if name else "reward"
        self.measure = f"{name} rate" if self.is_rate else f"mean {name}"
        self.measure += " a slot" * (report["slots"] > 1)
        self.interval = f"{100 * (report['level'] or 0):g}% interval"
        self.scale = 100 if self.is_rate else 1
        largest = self.scale * max(abs(row["value"]) for row in rows)
        intervals = (row["interval"] for row in rows if row["interval"])
        widths = [self.scale * (high - low) for low, high in intervals]
        least = min((each for each in widths if each > _ROUNDING * largest), default=0)
        self.digits = max(decimals([largest]) - self.is_rate * bool(largest), _first_digit(least))

    def value(self, number: float | None) -> str:
        return "" if number is None else self._number(number, self.digits) + "%" * self.is_rate

    def values(self, ends: Sequence[float] | None) -> str:
        return " to ".join(map(self.value, ends or ()))

    def tick(self, number: float) -> str:
        return f"{round(self.scale * number, self.digits + 3):z,.15g}" + "%" * self.is_rate

    def gap(self, *ends: float, unit: str = " points") -> str:
        """A difference, or an interval's ends. A small one gets more digits, to show its sign."""
        finest = max(_first_digit(self.scale * end) for end in ends)
        digits = min(max(self.digits, finest), self.digits + 2)
        return " to ".join(self._number(end, digits, "+") for end in ends) + unit * self.is_rate

    def _number(self, number: float, digits: int, sign: str = "") -> str:
        number *= self.scale
        if abs(number) >= _LARGEST_PLAIN or (number and self.digits >= _MOST_DIGITS):
            return f"{number:{sign}.4g}"
        return f"{number:{sign}z,.{digits}f}" if number or not sign else "0"


def _first_digit(number: float) -> int:
    return max(-math.floor(math.log10(abs(number) or 1)), 0)
