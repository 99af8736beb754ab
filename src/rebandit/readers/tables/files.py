"""Any source of a table, opened by what it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rebandit.readers.tables.delimited import open_delimited
from rebandit.readers.tables.frames import is_parquet, open_parquet
from rebandit.readers.tables.parts import join_parts
from rebandit.readers.tables.records import is_json, read_json
from rebandit.readers.tables.source import Options, Table
from rebandit.readers.tables.workbooks import is_workbook, read_workbook


@contextmanager
def open_table(path: Path, options: Options, progress: bool = False) -> Iterator[Table]:
    if path.is_dir():
        yield join_parts(path, lambda part: open_table(part, options, progress))
    elif is_workbook(path):
        yield read_workbook(path, options)
    elif is_json(path):
        yield read_json(path, options, progress)
    else:
        with (
            open_parquet(path, progress)
            if is_parquet(path)
            else open_delimited(path, options, progress)
        ) as table:
            yield table
