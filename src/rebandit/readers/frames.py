"""Tables whose columns already have types: Parquet files and DataFrames."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


def is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def is_frame(source: object) -> bool:
    """Whether this is a pandas DataFrame, or any table that speaks Arrow, such as Polars'."""
    return hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns")


@contextmanager
def open_parquet(path: Path, options: Options, progress: bool) -> Iterator[Table]:
    from pyarrow import parquet

    try:
        with path.open("rb") as raw:
            file = parquet.ParquetFile(raw, pre_buffer=False)
            title = f"reading {path.name}" if progress else None
            with progress_bar(file.metadata.num_rows, title, " rows") as bar:
                parts = (part.columns for part in file.iter_batches(_BATCH_ROWS, use_threads=False))
                names = list(map(tidy, file.schema_arrow.names))
                table = Table(str(path), names, _numbered(parts, bar), _UNIT)
                table.notes, table.indexes = ["Read as Parquet."], _indexes(file.schema_arrow)
                yield table
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"{path}: the Parquet file is truncated or damaged ({error}). Write or copy it again."
        ) from None


def frame_table(frame: Any, name: str = "the DataFrame") -> Table:
    """A DataFrame's columns, without a pandas index. Messages call the table by its `name`."""
    indexes: set[str] = set()
    if hasattr(frame, "iloc"):
        names = [tidy(str(column)) for column in frame.columns]
        parts = (
            [_from_pandas(series) for _, series in frame.iloc[start : start + _BATCH_ROWS].items()]
            for start in range(0, len(frame), _BATCH_ROWS)
        )
    else:
        arrow = _as_arrow(frame)
        names, indexes = list(map(tidy, arrow.column_names)), _indexes(arrow.schema)
        parts = (part.columns for part in arrow.to_batches(_BATCH_ROWS))
    return Table(name, names, _numbered(parts), _UNIT, indexes=indexes)


def _as_arrow(frame: Any) -> Any:
    try:
        return pa.table(frame)
    except pa.ArrowException:
        if len(frame.columns) > 1:
            return pa.table({name: _as_arrow(frame[[name]])[0] for name in frame.columns})
    # A type that Arrow lacks is read as the text that a CSV of it would hold.
    (name,) = frame.columns
    return pa.table({name: pa.array([label(cell) or None for cell in frame[name]], pa.string())})


def _indexes(schema: Any) -> set[str]:
    listed = (schema.pandas_metadata or {}).get("index_columns", ())
    return {tidy(name) for name in listed if isinstance(name, str)}


def _numbered(parts: Iterable[list[Any]], bar: Any = None) -> Iterator[Batch]:
    start = 0
    for columns in parts:
        yield Batch(list(map(_plain, columns)), range(start, start + len(columns[0])))
        start += len(columns[0])
        if bar is not None:
            bar.update(len(columns[0]))


def _plain(array: Any) -> Any:
    """The array in a type that Arrow's functions take: they know neither views nor extensions."""
    coded = pa.types.is_dictionary(array.type)
    values = array.dictionary if coded else array
    if pa.types.is_binary_view(values.type):
        values = values.cast(pa.large_binary())
    elif pa.types.is_string_view(values.type):
        values = values.cast(pa.large_string())
    elif isinstance(values.type, pa.BaseExtensionType):
        values = pa.array([label(cell) or None for cell in values.to_pylist()], pa.string())
    elif pa.types.is_duration(values.type):
        ticks = values.view(pa.int64()).cast(pa.float64(), safe=False)
        values = pc.divide(ticks, PER_SECOND[values.type.unit])
    return pa.DictionaryArray.from_arrays(array.indices, values) if coded else values


def _as_text(cell: Any) -> str:
    return json.dumps(cell, default=_as_plain) if is_nested(cell) else str(cell)


def _as_plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if is_nested(value) else str(value)


def _from_pandas(series: Any) -> Any:
    try:
        array = pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        array = None
    if array is None or isinstance(array.type, pa.BaseExtensionType):
        # Mixed or unusual objects are read as the text that a CSV of them would hold.
        cells = [
            None if gap else _as_text(cell) for cell, gap in zip(series, series.isna(), strict=True)
        ]
        return pa.array(cells, pa.string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
