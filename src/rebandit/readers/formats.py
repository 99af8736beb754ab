"""The formats of a log on disk. To add one, write its module and give it a line in `FORMATS`."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.logs.sources import is_parquet
from rebandit.logs.store import is_store, open_store
from rebandit.readers import delimited, frames, json_lines, parts, workbooks
from rebandit.readers.folders import filled_files
from rebandit.readers.open_bandit import assemble_open_bandit, is_open_bandit
from rebandit.readers.tables.assemble import assemble
from rebandit.readers.tables.source import Options, Table, option
from rebandit.readers.vw.read import format_of, read_vw
from rebandit.readers.yahoo.cached import read_yahoo
from rebandit.readers.yahoo.detect import kind_of


class TableFormat(NamedTuple):
    """Named columns, to which every option applies."""

    matches: Callable[[Path], object]
    open: Callable[[Path, Options, bool], parts.Opened]


class LogFormat(NamedTuple):
    """A format that itself says what is arm, reward and context. It takes only its `options`."""

    name: str
    matches: Callable[[Path], object]
    read: Callable[[Path, Options, bool], Log]
    options: tuple[str, ...] = ()


_STORE = LogFormat("a stored log", is_store, lambda path, *_: open_store(path))
# The first that matches a file reads it. A `LogFormat` also gets a folder that begins with one.
FORMATS: list[TableFormat | LogFormat] = [
    TableFormat(is_parquet, frames.open_parquet),
    TableFormat(workbooks.is_workbook, workbooks.open_workbook),
    LogFormat("Vowpal Wabbit's log", format_of, read_vw, ("drop_bad_rows", "encoding", "labels")),
    # After Vowpal Wabbit's, whose lines are these with labels.
    LogFormat("Yahoo's format", kind_of, lambda path, _, bar: read_yahoo(path, progress=bar)),
    TableFormat(json_lines.is_json, json_lines.open_json),
    TableFormat(lambda path: True, delimited.open_delimited),
]


def read_path(path: Path, options: Options, progress: bool) -> Log:
    """The log in a file or folder of any format."""
    found = _STORE if is_store(path) else _format(filled_files(path)[0])
    if isinstance(found, TableFormat):
        with (open_table if path.is_dir() else found.open)(path, options, progress) as table:
            return read_table(table, options)
    for name, default in vars(Options()).items():
        if getattr(options, name) != default and name not in (*found.options, "items_have"):
            cause = f"this is {found.name}, to which {option(name)} does not apply"
            raise InputError(f"{path}: {cause}. Leave the option out.")
    return found.read(path, options, progress)


def open_table(path: Path, options: Options, progress: bool = False) -> parts.Opened:
    """A file or folder that must be a table, such as one of items."""
    if path.is_dir():
        own = ((f.relative_to(path), open_table(f, options, progress)) for f in filled_files(path))
        return nullcontext(parts.join(path, own, options))
    if isinstance(found := _format(path), LogFormat):
        raise InputError(f"{path}: this is {found.name}, not a table. Read it by itself.")
    return found.open(path, options, progress)


def read_table(table: Table, options: Options) -> Log:
    return (assemble_open_bandit if is_open_bandit(table.columns) else assemble)(table, options)


def _format(file: Path) -> TableFormat | LogFormat:
    return next(each for each in FORMATS if each.matches(file))
