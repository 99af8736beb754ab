"""Records whose keys may differ, as columns: for JSON, and for columns of lists or records."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from rebandit._utils.column_names import key
from rebandit.errors import InputError
from rebandit.readers.spelling import entries, is_missing, is_nested, is_tag, parsed
from rebandit.readers.tables import cells
from rebandit.readers.tables.roles import kept_whole
from rebandit.readers.tables.source import Batch, Options, Table, option

MOST_KEYS = 10_000
Record = Iterable[tuple[str, Any]]


class Records:
    """Batches of records. `samples` has, for each key in order, the first array that holds it."""

    def __init__(self, table: Table, remedy: str) -> None:
        self._table, self._remedy = table, remedy
        self._batches: deque[tuple[dict[str, Any], int]] = deque()
        self.samples: dict[str, Any] = {}

    def add(self, records: Iterable[Record], size: int) -> None:
        by_key: defaultdict[str, dict[int, Any]] = defaultdict(dict)
        for row, record in enumerate(records):
            for name, cell in record:
                by_key[name][row] = cell
            if len(by_key) > MOST_KEYS:
                break
        if len(by_key.keys() | self.samples.keys()) > MOST_KEYS:
            raise self._table.error(f"there are over {MOST_KEYS:,} keys, the limit. {self._remedy}")
        arrays = {name: _spread(own, size) for name, own in by_key.items()}
        self._batches.append((arrays, size))
        for name, own in arrays.items():
            if name not in self.samples or pa.types.is_null(self.samples[name].type):
                self.samples[name] = own

    def next_columns(self) -> list[Any]:
        """The earliest batch, which is then forgotten, so that no row is held twice."""
        pa.default_memory_pool().release_unused()
        arrays, size = self._batches.popleft()
        return [arrays[name] if name in arrays else pa.nulls(size) for name in self.samples]


def expand_nested(table: Table, options: Options) -> None:
    """A table that has such a column is read to its end, since any row may bring a new key."""
    first = next((batch for batch in table.batches if batch.places), None)
    if first is None:
        return
    table.batches, whole = chain([first], table.batches), kept_whole(options)
    nested = {
        at: Records(table, f"Leave out column {table.title(at)} with {option('ignore')}.")
        for at, name in enumerate(table.columns)
        if key(name) not in whole
        and _is_wanted(name, options)
        and _holds_nested(table.samples.get(name, first.columns[at]))
    }
    if not nested:
        return
    batches: deque[Batch] = deque()
    for batch in filter(lambda batch: batch.places, table.batches):
        for at, records in nested.items():
            records.add(_records(table, batch, at), len(batch.places))
            batch.columns[at] = None
        batches.append(batch)
    names = [
        list(nested[at].samples) if at in nested else [n] for at, n in enumerate(table.columns)
    ]
    for at, records in nested.items():
        table.parents |= dict.fromkeys(records.samples, table.columns[at])
        table.samples |= records.samples
        table.notes.append(f"The entries of column {table.title(at)} are columns of their own.")
    table.columns = list(chain.from_iterable(names))
    table.batches = (_widened(batches.popleft(), nested) for _ in range(len(batches)))


def _is_wanted(name: str, options: Options) -> bool:
    given = (options.arm, options.reward, options.cost, options.propensity, options.time)
    slots = (options.position, options.page)
    named = (*(options.features or ()), *options.item_columns, *filter(None, (*given, *slots)))
    return options.features is None or any(key(each).startswith(key(name)) for each in named)


def _holds_nested(array: Any) -> bool:
    if not cells.is_text_type(array.type):
        return bool(pa.types.is_nested(array.type))
    if not cells.contains(array[:1000], r"^\s*[\[{(]") and not array.null_count:
        return False
    try:
        found = [is_nested(parsed(cell)) for cell in cells.sample(array) if not is_missing(cell)]
    except InputError:
        return True  # and refused with its line
    return 10 * sum(found) > 9 * len(found)


def _records(table: Table, batch: Batch, at: int) -> Iterator[Record]:
    is_map = pa.types.is_map(batch.columns[at].type)
    for place, cell in zip(batch.places, batch.columns[at].to_pylist(), strict=True):
        try:
            value = dict(cell or ()) if is_map else parsed(cell)
        except InputError as error:
            raise table.error(f"{error}.", place, at) from None
        if not (is_nested(value) or is_missing(value)):
            cause = f"{str(cell)[:60]!r} is not a list or record, unlike the other cells"
            raise table.error(f"{cause}. Correct it, or use {option('ignore')}.", place, at)
        name = table.columns[at]
        found = dict(entries(name, value)) if is_nested(value) else {}
        # Words stay together in one column: there may be thousands, and few in each row.
        tags = frozenset(each for each, own in found.items() if own is True and is_tag(each, name))
        yield [*(e for e in found.items() if e[0] not in tags), *[(name, tags)] * bool(tags)]


def _widened(batch: Batch, nested: dict[int, Records]) -> Batch:
    parts = (
        nested[at].next_columns() if at in nested else [c] for at, c in enumerate(batch.columns)
    )
    return Batch(list(chain.from_iterable(parts)), batch.places)


def _spread(cells: dict[int, Any], size: int) -> Any:
    """An array with these cells in their rows, and nulls between."""
    places = np.full(size, -1)
    places[list(cells)] = np.arange(len(cells))
    return _as_array(list(cells.values())).take(pa.array(places, mask=places < 0))


def _as_array(values: list[Any]) -> Any:
    """Numbers stay numbers. Anything else becomes the text that a CSV of it would hold."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {bool} or kinds <= {int, float} or kinds == {frozenset}:
        with suppress(pa.ArrowException, OverflowError):
            return pa.array(list(map(list, values)) if frozenset in kinds else values)
    texts = (json.dumps(c, default=str) if is_nested(c) else c for c in values)
    # JSON can spell half of a character, which no text may hold.
    return pa.array(
        [c if c is None else str(c).encode(errors="backslashreplace") for c in texts], pa.string()
    )
