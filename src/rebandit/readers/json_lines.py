"""JSON Lines, or one JSON array of objects."""

import json
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rebandit.logs.labels import tidy
from rebandit.readers.opening import head_text, open_text
from rebandit.readers.tables.nested import Records
from rebandit.readers.tables.source import Batch, Options, Table, option

_BATCH_ROWS = 2**14


def is_json(path: Path) -> bool:
    return path.is_file() and "".join(head_text(path)[:200].split()).startswith(('{"', '[{"'))


@contextmanager
def open_json(path: Path, options: Options, progress: bool) -> Iterator[Table]:
    table, places = Table(str(path), [], iter(()), "line", notes=["Read as JSON."]), []
    records = Records(table, "Save the table with fewer.")
    with open_text(path, progress) as (text, show_progress):
        objects = _objects(table, text, head_text(path).lstrip().startswith("["), options)
        while batch := list(islice(objects, _BATCH_ROWS)):
            places.append(array("q", (place for place, _ in batch)))
            records.add((each.items() for _, each in batch), len(batch))
            show_progress()
    table.columns = list(map(tidy, records.samples))
    table.samples = dict(zip(table.columns, records.samples.values(), strict=True))
    table.batches = (Batch(records.next_columns(), own) for own in places)
    yield table


def _objects(
    table: Table, text: IO[str], is_array: bool, options: Options
) -> Iterator[tuple[int, dict[str, Any]]]:
    found: Any = ((line, each) for line, each in enumerate(text, start=1) if each.strip())
    if is_array:
        try:
            found, table.unit = enumerate(json.load(text), start=1), "object"
        except json.JSONDecodeError as error:
            raise table.error(f"the JSON is cut or damaged ({error.msg}).", error.lineno) from None
    for place, each in found:
        try:
            record = each if is_array else json.loads(each)
        except (json.JSONDecodeError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield place, record
        elif options.drop_bad_rows:
            table.skipped.append(place)
        else:
            raise table.error(
                "this is not a complete JSON object. Write one event on each line, check that the "
                f"file is whole, or leave such lines out with {option('drop_bad_rows')}.",
                place,
            )
