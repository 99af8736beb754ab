"""Columns' names in a form that can be compared."""

import re
import unicodedata


def words(name: str) -> str:
    """A column's name as lower-case words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def key(name: object) -> str:
    """A column's name without its case, spacing and punctuation."""
    return words(str(name)).replace(" ", "")
