"""Records whose keys may differ, as columns: JSON, and the cells of a nested column."""

import json
from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from rebandit._utils.parallel import progress_bar
from rebandit.logs.labels import tidy
from rebandit.readers.entries import is_nested
from rebandit.readers.tables.opening import head_text, open_text
from rebandit.readers.tables.source import Batch, Options, Table, option

MOST_KEYS = 10_000
_BATCH_ROWS = 2**14
Record = Iterable[tuple[str, Any]]


class Records:
    """Batches of records. `samples` has, for each key in order, the first array that holds it."""

    def __init__(self, table: Table, remedy: str) -> None:
        self._table, self._remedy = table, remedy
        self._batches: deque[tuple[dict[str, Any], int]] = deque()
        self.samples: dict[str, Any] = {}

    def add(self, records: Iterable[Record], size: int) -> None:
        cells: dict[str, list[Any]] = {}
        for row, record in enumerate(records):
            for name, cell in record:
                if name not in cells:
                    cells[name] = [None] * size
                    if len(cells.keys() | self.samples.keys()) > MOST_KEYS:
                        raise self._table.error(
                            f"there are over {MOST_KEYS:,} keys, the limit. {self._remedy}"
                        )
                cells[name][row] = cell
        arrays = {name: _as_array(own) for name, own in cells.items()}
        self._batches.append((arrays, size))
        for name, own in arrays.items():
            if name not in self.samples or pa.types.is_null(self.samples[name].type):
                self.samples[name] = own

    def next_columns(self) -> list[Any]:
        """The earliest batch, which is then forgotten, so that no row is held twice."""
        pa.default_memory_pool().release_unused()
        arrays, size = self._batches.popleft()
        return [arrays[name] if name in arrays else pa.nulls(size) for name in self.samples]


def is_json(path: Path) -> bool:
    return path.is_file() and "".join(head_text(path)[:200].split()).startswith(('{"', '[{"'))


def read_json(path: Path, options: Options, progress: bool) -> Table:
    """JSON Lines, or one array of objects."""
    table, places = Table(str(path), [], iter(()), "line", notes=["Read as JSON."]), []
    records = Records(table, "Save the table with fewer.")
    label = f"reading {path.name}" if progress else None
    with open_text(path) as (text, raw), progress_bar(path.stat().st_size, label, "B") as bar:
        objects = _objects(table, text, head_text(path).lstrip().startswith("["), options)
        while batch := list(islice(objects, _BATCH_ROWS)):
            places.append(array("q", (place for place, _ in batch)))
            records.add((each.items() for _, each in batch), len(batch))
            bar.update(raw.tell() - bar.n)
    table.columns = list(map(tidy, records.samples))
    table.samples = dict(zip(table.columns, records.samples.values(), strict=True))
    table.batches = (Batch(records.next_columns(), own) for own in places)
    return table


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
                "this is no whole JSON object. Write one event on each line, check that the file "
                f"is whole, or leave such lines out with {option('drop_bad_rows')}.",
                place,
            )


def _as_array(cells: list[Any]) -> Any:
    """Numbers stay numbers. Anything else becomes the text that a CSV of it would hold."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {bool} or kinds <= {int, float}:
        try:
            return pa.array(cells)
        except (pa.ArrowException, OverflowError):
            pass
    texts = (json.dumps(c, default=str) if is_nested(c) else c for c in cells)
    # JSON can spell half of a character, which no text may hold.
    return pa.array(
        [c if c is None else str(c).encode(errors="backslashreplace") for c in texts], pa.string()
    )
