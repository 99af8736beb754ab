"""The labels of arms and categories as text, so that 12, 12.0 and "12" name the same thing."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

EMPTY = "(empty)"  # the category of a cell without a value
MERGED = "One label each in"  # begins the note of a column whose spellings were merged
BY_SLOT = "differs between the slots of a page"  # why a column is no feature
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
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


def in_order(labels: list[str]) -> list[str]:
    """Labels sorted, numerically if all are numbers."""
    if all(map(_PLAIN_NUMBER.fullmatch, labels)):
        return sorted(labels, key=lambda text: (Decimal(text), text))
    return sorted(labels)


def own_names(labels: list[str]) -> list[Any]:
    """Integers if every label is one as written, and else the text."""
    return list(map(int, labels)) if all(map(_WHOLE.fullmatch, labels)) else list(labels)


def loose(text: str) -> str:
    """A label without its case, width, spaces and last full stop."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return re.sub(r"[\s\u200b\xad]", "", plain).removesuffix(".") or text


def spellings(counts: Mapping[str, int]) -> list[list[str]]:
    """The groups of labels that differ only loosely, each with its commonest spelling first."""
    groups = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], len(text), text)):
        groups[loose(text)].append(text)
    return [group for group in groups.values() if len(group) > 1]


def may_be_codes(group: list[str], labels: Iterable[str]) -> bool:
    """Whether spellings of one label may be different identifiers, to judge by them and the rest.

    >>> [may_be_codes(each, each) for each in (["Top 10", "top10."], ["aB3x", "Ab3x"], ["a", "A"])]
    [False, True, True]
    """
    if len({tuple(map(loose, re.findall(r"\d+", text))) for text in group}) > 1:
        return True
    cases = {"".join(filter(str.isalpha, unicodedata.normalize("NFKC", text))) for text in group}
    if len(cases) == 1:
        return False
    mixed = [
        text not in (text.lower(), text.upper(), text.title(), text.capitalize()) for text in labels
    ]
    is_word = len(min(cases)) > 1 and not any(
        re.search(r"\d[a-zA-Z]+\d|\b[a-zA-Z]+\d+[a-zA-Z]", t) for t in group
    )
    return not is_word or 2 * sum(mixed) > len(mixed)


class LabelIndex:
    """Finds a label's place, also under another spelling, unless spellings tell some labels apart.

    >>> LabelIndex(["news", "Sport", "12"]).get("sport."), LabelIndex(["a", "A", "b"]).get("B")
    (1, None)
    """

    def __init__(self, labels: Iterable[Any] = ()) -> None:
        self._exact: dict[str, int] = {}
        self._loose: dict[str, int] = {}
        self._size = 0
        for each in labels:
            self.add(each)

    def add(self, cell: Any) -> None:
        text = cell if type(cell) is str else label(cell)
        self._exact[text] = self._loose[loose(label(text))] = self._size
        self._exact.setdefault(label(text), self._size)
        self._size += 1

    def get(self, cell: Any) -> int | None:
        if type(cell) is str and cell in self._exact:
            return self._exact[cell]
        text = label(cell)
        if text in self._exact or len(self._loose) < self._size:
            return self._exact.get(text)
        return self._loose.get(loose(text))
