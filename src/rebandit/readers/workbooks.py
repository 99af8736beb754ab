"""Spreadsheets: the one sheet that holds a log, read as the CSV that it would be saved as."""

import csv
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from rebandit.errors import InputError
from rebandit.readers.delimited import HEADER_WITHIN_LINES, text_table
from rebandit.readers.tables.roles import header_score
from rebandit.readers.tables.source import Options, Table, listed


def is_workbook(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(128)
    if start.startswith(b"PK") and zipfile.is_zipfile(path):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))
    return start.startswith(b"\xd0\xcf\x11\xe0")


@contextmanager
def open_workbook(path: Path, options: Options, progress: bool) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
            sheets = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise InputError(
            f"{path}: the workbook cannot be read ({error}). Save it as CSV."
        ) from None
    scores = {name: _score(rows, options) for name, rows in sheets.items() if rows}
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) != 1:
        cause = f"the sheets {listed(list(map(repr, best)))} could each be the table"
        raise InputError(f"{path}: {cause if best else 'the workbook is empty'}. Keep one sheet.")
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in sheets[best[0]])
    text.seek(0)
    table = text_table(path, text, options, f"the sheet {best[0]!r} of a workbook", ",")
    table.unit = "row"
    yield table


def _score(rows: list[list[Any]], options: Options) -> int:
    return max(header_score(list(map(str, row)), options) for row in rows[:HEADER_WITHIN_LINES])


def _cell(value: Any) -> Any:
    return value.total_seconds() if isinstance(value, timedelta) else value
