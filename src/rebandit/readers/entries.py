"""The entries of a cell that holds a list or a record, each under a name of its own."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from rebandit.errors import InputError
from rebandit.logs.labels import label

SHORTENED = "the list was cut short with '...' when it was printed. Save it whole, as JSON"
# NumPy prints a scalar inside a list as np.float64(0.5), and an array without commas.
_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_BARE_LIST = re.compile(r"[\[{]([^\[\]{}:]*)[\]}]")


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
