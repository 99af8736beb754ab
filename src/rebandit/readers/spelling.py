"""Single cells as people write them: numbers in either decimal style, booleans and column names."""

import math
import re
import unicodedata
from datetime import timedelta
from decimal import Decimal
from typing import Any

from rebandit.logs.labels import EMPTY, label, tidy

TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
NO_VALUE = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "-", "?"}

_NUMBER = {
    mark: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)(\{mark}\d*)?([eE][-+]?\d+)?", re.ASCII
    )
    for mark, other in (".,", ",.")
}
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_DURATION = re.compile(r"(-?\d+) days?,? \+?(\d+):(\d\d):(\d\d\.?\d*)", re.ASCII)


def category(cell: Any) -> str:
    """A feature's label. NA may be Namibia, but only a program writes NaN, for no value."""
    text = label(cell)
    return EMPTY if text in ("", "NaN", "nan", "<NA>", "\\N") else text


def is_missing(cell: Any) -> bool:
    """Whether a cell among numbers says that there is none."""
    return label(cell).lower() in NO_VALUE


def in_order(labels: list[str]) -> list[str]:
    """Labels sorted, numerically if all are numbers."""
    if all(map(_PLAIN_NUMBER.fullmatch, labels)):
        return sorted(labels, key=lambda text: (Decimal(text), text))
    return sorted(labels)


def number(cell: Any, mark: str) -> float:
    """The number in a cell whose decimal mark is `mark`, or NaN. A duration is in seconds."""
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    text = unicodedata.normalize("NFKC", tidy(str(cell))).replace("−", "-")
    if parts := _DURATION.fullmatch(text):
        days, hours, minutes, seconds = map(float, parts.groups())
        return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    if _NUMBER[mark].fullmatch(text):
        try:
            return float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        except ValueError:
            pass
    return math.nan


def words(name: str) -> str:
    """A column's name as lower-case words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def key(name: object) -> str:
    """A column's name without its case, spacing and punctuation."""
    return words(str(name)).replace(" ", "")
