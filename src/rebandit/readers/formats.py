"""The formats of a log on disk. `READERS` are tried in order, and the first that knows it reads."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.logs.store import is_store, open_store
from rebandit.readers.open_bandit import assemble_open_bandit, is_open_bandit
from rebandit.readers.tables.assemble import assemble
from rebandit.readers.tables.files import open_table
from rebandit.readers.tables.source import Options, Table, option
from rebandit.readers.tables.workbooks import is_workbook
from rebandit.readers.vw.read import read_vw, vw_format
from rebandit.readers.yahoo.cached import read_yahoo
from rebandit.readers.yahoo.detect import is_yahoo


class Reader(Protocol):
    def knows(self, path: Path) -> bool:
        """Whether the file or folder is in this format, by its content."""

    def read(self, path: Path, options: Options, progress: bool) -> Log:
        """The log, or an InputError that names the place and the cause."""


class StoreReader:
    def knows(self, path: Path) -> bool:
        return is_store(path)

    def read(self, path: Path, options: Options, progress: bool) -> Log:
        _refuse_options(path, options, "a stored log")
        return open_store(path)


class YahooReader:
    def knows(self, path: Path) -> bool:
        return is_yahoo(path)

    def read(self, path: Path, options: Options, progress: bool) -> Log:
        _refuse_options(path, options, "Yahoo's format")
        return read_yahoo(path, progress=progress)


class VowpalWabbitReader:
    def knows(self, path: Path) -> bool:
        return not is_workbook(path) and vw_format(path) is not None

    def read(self, path: Path, options: Options, progress: bool) -> Log:
        _refuse_options(path, replace(options, drop_bad_rows=False), "Vowpal Wabbit's format")
        return read_vw(path, options.drop_bad_rows, progress)


class TableReader:
    def knows(self, path: Path) -> bool:
        return True

    def read(self, path: Path, options: Options, progress: bool) -> Log:
        with open_table(path, options, progress) as table:
            return read_table(table, options)


# Yahoo's lines are Vowpal Wabbit's without its labels, so they are tried after those.
READERS: tuple[Reader, ...] = (StoreReader(), VowpalWabbitReader(), YahooReader(), TableReader())


def read_table(table: Table, options: Options) -> Log:
    return (assemble_open_bandit if is_open_bandit(table.columns) else assemble)(table, options)


def _refuse_options(path: Path, options: Options, form: str) -> None:
    for name, default in vars(Options()).items():
        if getattr(options, name) != default and name != "items_have":
            raise InputError(f"{path}: this is {form}, to which {option(name)} does not apply.")
