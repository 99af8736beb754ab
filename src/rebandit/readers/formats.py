"""The formats of a log on disk. To add one, write its module and give it a line in `FORMATS`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.logs.store import is_store, open_store
from rebandit.readers import delimited, folders, frames, json_lines, workbooks
from rebandit.readers.open_bandit import assemble_open_bandit, is_open_bandit
from rebandit.readers.tables.assemble import assemble
from rebandit.readers.tables.source import Options, Table, option
from rebandit.readers.vw.read import is_vw, read_vw
from rebandit.readers.yahoo.cached import read_yahoo
from rebandit.readers.yahoo.detect import is_yahoo


class TableFormat(NamedTuple):
    """Named columns, to which every option applies. In a folder, its files have the `suffixes`."""

    matches: Callable[[Path], bool]
    open: Callable[[Path, Options, bool], AbstractContextManager[Table]]
    suffixes: tuple[str, ...] = ()


class LogFormat(NamedTuple):
    """A format that itself says what is arm, reward and context. It takes only its `options`."""

    name: str
    matches: Callable[[Path], bool]
    read: Callable[[Path, Options, bool], Log]
    options: tuple[str, ...] = ()


@contextmanager
def _open_folder(path: Path, options: Options, progress: bool) -> Iterator[Table]:
    suffixes = [suffix for each in _table_formats() for suffix in each.suffixes]
    yield folders.join_parts(path, suffixes, lambda part: open_table(part, options, progress))


# The first that matches a file or folder reads it.
FORMATS: list[TableFormat | LogFormat] = [
    LogFormat("a stored log", is_store, lambda path, *_: open_store(path)),
    TableFormat(workbooks.is_workbook, workbooks.open_workbook, ("xlsx",)),
    LogFormat("Vowpal Wabbit's format", is_vw, read_vw, ("drop_bad_rows",)),
    # After Vowpal Wabbit's, whose lines are these with labels.
    LogFormat("Yahoo's format", is_yahoo, lambda path, _, bar: read_yahoo(path, progress=bar)),
    TableFormat(Path.is_dir, _open_folder),
    TableFormat(json_lines.is_json, json_lines.open_json, ("jsonl", "ndjson")),
    TableFormat(frames.is_parquet, frames.open_parquet, ("parquet", "pq")),
    TableFormat(lambda path: True, delimited.open_delimited, ("csv", "tsv")),
]


def read_path(path: Path, options: Options, progress: bool) -> Log:
    """The log in a file or folder of any format."""
    found = next(each for each in FORMATS if each.matches(path))
    if isinstance(found, TableFormat):
        with found.open(path, options, progress) as table:
            return read_table(table, options)
    for name, default in vars(Options()).items():
        if getattr(options, name) != default and name not in (*found.options, "items_have"):
            raise InputError(
                f"{path}: this is {found.name}, to which {option(name)} does not apply. "
                "Leave the option out."
            )
    return found.read(path, options, progress)


def open_table(
    path: Path, options: Options, progress: bool = False
) -> AbstractContextManager[Table]:
    """A file or folder that must be a table, such as one of items."""
    found = next(each for each in _table_formats() if each.matches(path))
    return found.open(path, options, progress)


def read_table(table: Table, options: Options) -> Log:
    return (assemble_open_bandit if is_open_bandit(table.columns) else assemble)(table, options)


def _table_formats() -> list[TableFormat]:
    return [each for each in FORMATS if isinstance(each, TableFormat)]
