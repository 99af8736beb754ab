"""Tables whose columns already have types: Parquet files and DataFrames."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rebandit._utils.parallel import progress_bar
from rebandit.errors import InputError
from rebandit.logs.labels import label, tidy
from rebandit.readers.spelling import is_nested
from rebandit.readers.tables.source import Batch, Options, Table
from rebandit.readers.tables.times import PER_SECOND

_BATCH_ROWS = 2**16
_UNIT = "row at position"
_TIMES = ("datetime64", "datetime", "date", "period")


def is_frame(source: object) -> bool:
    """Whether this is a pandas DataFrame, or any table that speaks Arrow, such as Polars'."""
    return hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns")


@contextmanager
def open_parquet(path: Path, options: Options, progress: bool) -> Iterator[Table]:
    from pyarrow import parquet

    title = f"reading {path.name}" if progress else None
    try:
        with path.open("rb") as raw, progress_bar(None, title, " rows") as bar:
            file = parquet.ParquetFile(raw, pre_buffer=False)
            bar.total = file.metadata.num_rows
            batches = _numbered(file.iter_batches(_BATCH_ROWS, use_threads=False), bar)
            table = Table(str(path), list(map(tidy, file.schema_arrow.names)), batches, _UNIT)
            saved = (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
            table.indexes = {tidy(name) for name in saved if isinstance(name, str)}
            table.notes.append("Read as Parquet.")
            yield table
    except (pa.ArrowException, OSError) as error:
        cause = f"the Parquet file is truncated or damaged ({error})"
        raise InputError(f"{path}: {cause}. Write or copy it again.") from None


def frame_table(frame: Any, name: str = "the DataFrame") -> Table:
    """A DataFrame's columns, and an index that has a name or times. Messages use the `name`."""
    if not hasattr(frame, "iloc"):
        with suppress(pa.ArrowException):
            arrow = pa.table(frame)
            return whole_table(name, arrow.column_names, arrow.columns, range(len(arrow)))
        return frame_table(pa.table({n: texts(frame[n]) for n in frame.columns}), name)
    levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    index = ((own.name or "timestamp" * (own.inferred_type in _TIMES), own) for own in levels)
    named = [*((n, own) for n, own in index if n and n not in frame), *frame.items()]
    columns = [_from_pandas(series) for _, series in named]
    table = whole_table(name, [str(n) for n, _ in named], columns, range(len(frame)))
    table.indexes = set(table.columns[: len(named) - frame.shape[1]])
    return table


def whole_table(name: str, names: list[str], columns: list[Any], places: Any) -> Table:
    """The table of some chunked arrays."""
    spans = [slice(start, start + _BATCH_ROWS) for start in range(0, len(places), _BATCH_ROWS)]
    batches = (Batch([_plain(c[at].combine_chunks()) for c in columns], places[at]) for at in spans)
    late = {tidy(n): c for n, c in zip(names, columns, strict=True) if c.null_count >= _BATCH_ROWS}
    samples = {n: _plain(c.drop_null()[:_BATCH_ROWS].combine_chunks()) for n, c in late.items()}
    return Table(name, list(map(tidy, names)), batches, _UNIT, samples=samples)


def _from_pandas(series: Any) -> Any:
    with suppress(pa.ArrowException, OverflowError, TypeError):
        if not isinstance((array := pa.array(series, from_pandas=True)).type, pa.BaseExtensionType):
            return pa.chunked_array(getattr(array, "chunks", [array]), array.type)
    cells = (None if gap else cell for cell, gap in zip(series, series.isna(), strict=True))
    return pa.chunked_array([texts(cells)])


def _numbered(parts: Iterable[Any], bar: Any) -> Iterator[Batch]:
    start = 0
    for part in parts:
        yield Batch(list(map(_plain, part.columns)), range(start, start := start + len(part)))
        bar.update(len(part))


def _plain(array: Any) -> Any:
    """The array in a type that Arrow's functions take: they know neither views nor extensions."""
    coded = pa.types.is_dictionary(array.type)
    values = array.dictionary if coded else array
    if pa.types.is_string_view(values.type):
        values = values.cast(pa.large_string())
    elif isinstance(values.type, pa.BaseExtensionType) or pa.types.is_binary_view(values.type):
        values = texts(values.to_pylist())
    elif pa.types.is_duration(values.type):
        ticks = values.view(pa.int64()).cast(pa.float64(), safe=False)
        values = pc.divide(ticks, PER_SECOND[values.type.unit])
    return pa.DictionaryArray.from_arrays(array.indices, values) if coded else values


def texts(cells: Iterable[Any]) -> Any:
    """Mixed or unusual objects, as the text that a CSV of them would hold."""
    texts = (json.dumps(c, default=_as_plain) if is_nested(c) else label(c) for c in cells)
    return pa.array([text or None for text in texts], pa.string())


def _as_plain(value: Any) -> Any:
    other = list if is_nested(value) else str
    return value.tolist() if hasattr(value, "tolist") else other(value)
