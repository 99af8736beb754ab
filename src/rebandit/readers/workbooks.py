"""Spreadsheets: the sheets that hold a log, each read as the CSV that it would be saved as."""

import csv
import io
import re
import zipfile
import zlib
from calendar import month_abbr, month_name
from contextlib import nullcontext, suppress
from datetime import timedelta
from itertools import product
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from rebandit._utils.column_names import key
from rebandit._utils.formatting import listed
from rebandit.errors import InputError
from rebandit.readers.delimited import HEADER_WITHIN_LINES, text_table
from rebandit.readers.parts import join
from rebandit.readers.tables.roles import header_score
from rebandit.readers.tables.source import Options, Table, option

Rows = list[list[Any]]
_MOST_NOTES, _COMPARED_ROWS, _MOST_EMPTY_CELLS = 10, 1000, 10**6
_VALUE = re.compile(r"[-+]?[\d.,]+|true|false|yes|no", re.IGNORECASE)
_NUMBERING = re.compile("|".join([r"[\W\d_]", *month_name[1:], *month_abbr[1:]]), re.IGNORECASE)
_EXTENT, _CELL = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)'), re.compile(r' r="([A-Z]*)(\d+)')


def is_workbook(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))
    with path.open("rb") as file:
        return file.read(4) == b"\xd0\xcf\x11\xe0"


def open_workbook(path: Path, options: Options, progress: bool) -> nullcontext[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_compacted(path)))
        sheets = {n: book.get_sheet_by_name(n).to_python(False) for n in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{path}: the workbook is unreadable ({error}). Save it as CSV.") from None
    shown = {own.name for own in book.sheets_metadata if own.visible == SheetVisibleEnum.Visible}
    chosen = {n: _table(path, n, sheets[n], options) for n in _chosen(path, sheets, shown, options)}
    parts = [(Path(name), nullcontext(own)) for name, own in chosen.items()]
    table = join(path, parts, options) if len(chosen) > 1 else next(iter(chosen.values()))
    if others := [repr(name) for name in sheets if sheets[name] and name not in chosen]:
        table.notes.append(f"Sheets that are no part of the table: {listed(others)}.")
    return nullcontext(table)


def _chosen(path: Path, sheets: dict[str, Rows], shown: set[str], options: Options) -> list[str]:
    """The sheet with the best header, and any that continue it, as Log2 or Feb would."""
    given = {key(name) for name in (options.arm, options.reward, options.cost) if name}
    wide = {n: [row for row in rows if len(row) - row.count("") > 1] for n, rows in sheets.items()}
    data, ranks = {name: list(filter(_has_value, rows)) for name, rows in wide.items()}, {}
    for name, rows in sheets.items():
        heads = ([*filter(None, map(key, row))] for row in rows[:HEADER_WITHIN_LINES])
        head = max(heads, key=lambda row: (given <= {*row}, header_score(row, options)), default=[])
        rank = given <= {*head}, header_score(head, options), bool(data[name]), bool(head)
        ranks[name] = rank, sorted(head), _NUMBERING.sub("", name), name in shown
    main = max(sheets, key=lambda name: ranks[name][0])
    known = {own for row in data[main][:_COMPARED_ROWS] for own in enumerate(row) if own[1] != ""}
    for name, rows in ((name, rows) for name, rows in wide.items() if ranks[name] != ranks[main]):
        alike = sum(not known.isdisjoint(enumerate(row)) for row in data[name])
        is_data = len(data[name]) > min(len(data[main]), _MOST_NOTES) or 2 * alike > len(rows)
        is_rival = ranks[name][0][1] == 2 and given & {*ranks[name][1]}
        is_settled = given and ranks[main][0][0] and rows[:1] != data[name][:1] and not is_rival
        if (rows and ranks[name][0] == ranks[main][0]) or (is_data and not is_settled):
            raise InputError(
                f"{path}: the sheets {main!r} and {name!r} both hold data. Delete one, or name "
                f"columns that only the log has with {option('arm')} and {option('reward')}. To "
                "join them, show both, with one header and names such as Log1 and Log2."
            )
    return [name for name in sheets if ranks[name] == ranks[main]]


def _has_value(row: list[Any]) -> bool:
    return any(_VALUE.fullmatch(str(cell)) for cell in row)


def _table(path: Path, name: str, rows: Rows, options: Options) -> Table:
    if len(rows) > 2 and set(rows[-1][:-1]) == {""} and all(row[-1] == "" for row in rows[:-1]):
        rows.pop()  # a stray cell, alone in its row and its column
    cells = ((c.total_seconds() if isinstance(c, timedelta) else c for c in row) for row in rows)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(cells)
    text.seek(0)
    table = text_table(path, text, options, f"the sheet {name!r} of a workbook", ",", lambda: None)
    table.unit = "row"
    return table


def _compacted(path: Path) -> bytes:
    """Calamine fills a sheet's whole rectangle, which one stray cell can make gigabytes large."""
    if not (original := path.read_bytes()).startswith(b"PK"):
        return original
    with zipfile.ZipFile(path) as book, zipfile.ZipFile(copy := io.BytesIO(), "w") as compact:
        for member in book.namelist():
            extent = _EXTENT.search(xml := book.read(member), 0, 4096)
            if extent and int(extent[1], 36) * int(extent[2]) > len(xml) + _MOST_EMPTY_CELLS:
                xml = _without_gaps(xml.decode("latin-1")).encode("latin-1")
            compact.writestr(member, xml)
    return copy.getvalue()


def _without_gaps(xml: str) -> str:
    letters = ("".join(each) for n in range(4) for each in product(ascii_uppercase, repeat=n))
    used = sorted({"", *(column for column, _ in _CELL.findall(xml))}, key=lambda c: (len(c), c))
    columns, rows = dict(zip(used, letters, strict=False)), dict[str, int]()
    return _CELL.sub(lambda at: f' r="{columns[at[1]]}{rows.setdefault(at[2], len(rows) + 1)}', xml)
