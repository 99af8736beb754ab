"""The labels of arms and categories as text, so that 12, 12.0 and "12" name the same thing."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

EMPTY = "(empty)"  # the category of a cell without a value
_WHOLE = re.compile(r"(0|-?[1-9]\d{0,99})(\.0*)?", re.ASCII)


def tidy(cell: str) -> str:
    """A label without padding, and with its accents in one form."""
    return unicodedata.normalize("NFC", cell.strip().strip("\0\ufeff").strip())


def label(cell: Any) -> str:
    """A cell of any type as a label; 12 and 12.0 are the same one."""
    if isinstance(cell, bytes):
        cell = cell.decode(errors="backslashreplace")
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    text = tidy(format(cell, "f") if isinstance(cell, Decimal) else str(cell))
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def own_names(labels: list[str]) -> list[Any]:
    """Integers if every label is one as written, and else the text."""
    return list(map(int, labels)) if all(map(_WHOLE.fullmatch, labels)) else list(labels)
