"""Parsing one cell as people write it: a number, a boolean, a list, a record or a name."""

import ast
import json
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

import numpy as np

from rebandit.errors import InputError
from rebandit.logs.labels import EMPTY, label, tidy

TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
NO_VALUE = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "-", "?"}

_NUMBER = {
    mark: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)(\{mark}\d*)?([eE][-+]?\d+)?", re.ASCII
    )
    for mark, other in (".,", ",.")
}
_DURATION = re.compile(r"(-?\d+) days?,? \+?(\d+):(\d\d):(\d\d\.?\d*)", re.ASCII)
SHORTENED = "the list was cut short with '...' when it was printed. Save it whole, as JSON"
# NumPy prints a scalar inside a list as np.float64(0.5), and an array without commas.
_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_BARE_LIST = re.compile(r"[\[{]([^\[\]{}:]*)[\]}]")


def category(cell: Any) -> str:
    """A feature's label. NA may be Namibia, but only a program writes NaN, for no value."""
    text = label(cell)
    return EMPTY if text in ("", "NaN", "nan", "<NA>", "#N/A", "\\N") else text


def arm_cell(cell: Any) -> str:
    return "" if (text := category(cell)) == EMPTY else text


def pool_cell(cell: Any) -> Any:
    """A tuple of labels, or text that is split once the arms are known."""
    return cell if isinstance(cell, tuple) else label(cell)


def is_missing(cell: Any) -> bool:
    """Whether a cell among numbers says that there is none."""
    return label(cell).lower() in NO_VALUE


def number(cell: Any, mark: str) -> float:
    """The number in a cell whose decimal mark is `mark`, or NaN. A duration is in seconds."""
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    text = unicodedata.normalize("NFKC", tidy(str(cell))).replace("−", "-")
    if parts := _DURATION.fullmatch(text):
        days, hours, minutes, seconds = map(float, parts.groups())
        return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    if _NUMBER[mark].fullmatch(text):
        with suppress(ValueError):
            return float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    return math.nan


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a truth value, as a reward is."""
    return tidy(cell).lower() in TRUTH or any(math.isfinite(number(cell, mark)) for mark in ".,")


def parsed(cell: Any) -> Any:
    """The list or record that some text spells, in JSON or as Python prints it; else the cell."""
    if not (isinstance(cell, str) and cell.lstrip().startswith(("[", "{", "("))):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    text = _SCALAR.sub(r"\1", cell.strip())
    if re.search(r"[\s,]\.\.\.[\s,]", re.sub(r"'[^']*'|\"[^\"]*\"", "", text)):
        raise InputError(SHORTENED)
    if "," in text or ":" in text:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(text)
    if bare := _BARE_LIST.fullmatch(text):
        items = re.findall(r"'[^']*'|\"[^\"]*\"|[^\s,]+", bare[1])
        return list(map(_scalar, items))
    return cell


def is_nested(cell: Any) -> bool:
    return isinstance(cell, Mapping | list | tuple | set | np.ndarray)


def entries(name: str, cell: Any) -> Iterator[tuple[str, Any]]:
    """A record gives `name.key`, a list of numbers `name[0]`, and one of words `name=word`.

    >>> dict(entries("user", {"age": 30, "taste": [0.5], "tags": ["new"]}))
    {'user.age': 30, 'user.taste[0]': 0.5, 'user.tags=new': True}
    """
    if isinstance(cell, Mapping):
        for part, value in cell.items():
            yield from entries(f"{name}.{label(part)}", value)
    elif not is_nested(cell):
        yield name, cell
    elif all(isinstance(item, str) for item in cell):
        yield from ((f"{name}={label(item)}", True) for item in cell)
    else:
        for place, value in enumerate(cell):
            yield from entries(f"{name}[{place}]", value)


def is_tag(entry: str, column: str) -> bool:
    """Whether an entry stands for a word of a list, so that its absence means 0."""
    return "=" in entry.removeprefix(column)


def _scalar(item: str) -> Any:
    try:
        return float(item)
    except ValueError:
        return item.strip("'\"")
