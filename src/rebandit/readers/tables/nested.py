"""Columns of lists or records give way to a column for each of their entries."""

from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from rebandit.errors import InputError
from rebandit.readers.entries import entries, is_nested, is_tag, parsed
from rebandit.readers.spelling import is_missing, key
from rebandit.readers.tables import cells
from rebandit.readers.tables.records import Record, Records
from rebandit.readers.tables.roles import kept_whole
from rebandit.readers.tables.source import Batch, Options, Table, option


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
    table.batches = (_widened(table, batches.popleft(), nested) for _ in range(len(batches)))


def _is_wanted(name: str, options: Options) -> bool:
    given = (options.arm, options.reward, options.cost, options.propensity, options.time)
    named = (*(options.features or ()), *options.item_columns, *filter(None, given))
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
            raise table.error(
                f"{str(cell)[:60]!r} is no list or record, as the other cells are. Mend it, or "
                f"leave out the column with {option('ignore')}.",
                place,
                at,
            )
        yield entries(table.columns[at], value) if is_nested(value) else ()


def _widened(table: Table, batch: Batch, nested: dict[int, Records]) -> Batch:
    parts = (
        nested[at].next_columns() if at in nested else [c] for at, c in enumerate(batch.columns)
    )
    columns = [
        array.is_valid() if name in table.parents and is_tag(name, table.parents[name]) else array
        for name, array in zip(table.columns, chain.from_iterable(parts), strict=True)
    ]
    return Batch(columns, batch.places)
