"""CSV and TSV: finding the header and the separator, then reading block by block.

Arrow parses each block. One with blank rows, rows of the wrong length or cells that span lines is
first tidied by Python's slower reader, which knows the line that each row began on.
"""

import csv
import io
import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from pyarrow import csv as arrow_csv

from rebandit.errors import InputError
from rebandit.logs.labels import tidy
from rebandit.readers.opening import open_text
from rebandit.readers.spelling import number
from rebandit.readers.tables.roles import header_score
from rebandit.readers.tables.source import Batch, Options, Table, option

BLOCK_CHARACTERS = 2**22
HEADER_WITHIN_LINES = 50
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_LONGEST_CELL = 2**24
_UNCLOSED = "a quote opens a cell here and does not close. Close or remove it."
_END = "\ufffe"  # no text holds it, so it shows whether a block ends inside a cell

csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))


@contextmanager
def open_delimited(path: Path, options: Options, progress: bool) -> Iterator[Table]:
    """The file as a table of text cells."""
    with open_text(path, progress) as (text, show_progress):
        encoding = text.encoding.upper().removesuffix("-SIG").replace("WINDOWS", "Windows")
        table = text_table(path, text, options, f"{encoding} text", _SEPARATORS)

        def shown(batches: Iterator[Batch]) -> Iterator[Batch]:
            for batch in batches:
                yield batch
                show_progress()

        table.batches = shown(table.batches)
        yield table


def text_table(
    path: Path, text: IO[str], options: Options, form: str, separators: Collection[str]
) -> Table:
    head = list(islice(text, HEADER_WITHIN_LINES))
    separator, names, first, end = _find_header(path, head, options, separators)
    table = Table(str(path), names, iter(()), "line", separator)
    between = f" separated by {_SEPARATORS[separator]}" * (len(separators) > 1)
    table.notes.append(f"Read as {form}{between}, with the header on line {first}.")

    def batches() -> Iterator[Batch]:
        line = end + 1
        for block in _blocks("".join(head[end:]), text):
            lines = range(line, line + block.count("\n"))
            yield _parse(table, block, lines, options.drop_bad_rows)
            line = lines.stop

    table.batches = batches()
    return table


def _find_header(
    path: Path, head: list[str], options: Options, separators: Collection[str]
) -> tuple[str, list[str], int, int]:
    """The separator, the names, and the first and last line of the row most like a header."""
    best: tuple[Any, ...] = ()
    for separator in separators:
        rows = []
        for start in range(len(head)):
            # Each line gets a fresh start, so that a quote in a title cannot hide the header.
            reader = csv.reader(head[start:], delimiter=separator, skipinitialspace=True)
            try:
                cells = [tidy(cell) for cell in next(reader)]
            except csv.Error:
                continue
            if any(cells):
                rows.append((cells, start + 1, start + reader.line_num))
        for cells, first, end in rows:
            score = header_score(cells, options)
            alike = sum(len(other) == len(cells) > 1 for other, *_ in rows)
            # Any title is words between spaces, so these count only if nothing else names both.
            spaced = separator == " " and (score < 2 or any(c[-1:] in tuple(",;|") for c in cells))
            rank = (not spaced, score == 2, alike, sum(map(bool, cells)) > 1, -first)
            if not best or rank > best[0]:
                best = (rank, separator, cells, first, end)
    if not best:
        raise InputError(f"{path}: the file is empty. It needs a header and a row for each event.")
    return best[1:]


def _blocks(start: str, text: IO[str]) -> Iterator[str]:
    """Whole lines, never cut inside a quoted cell."""
    while block := start + text.read(BLOCK_CHARACTERS) + text.readline():
        start, pieces, quotes, room = "", [block], block.count('"'), _LONGEST_CELL
        while quotes % 2 and room > 0 and (line := text.readline()):
            pieces.append(line)
            quotes, room = quotes + line.count('"'), room - len(line)
        block = "".join(pieces)
        yield block if block.endswith("\n") else block + "\n"


def _parse(table: Table, block: str, lines: range, drop: bool) -> Batch:
    separator = str(table.separator)
    padded = "  " in block or "\n " in block if separator == " " else f'{separator} "' in block
    if not (padded or block.count('"') % 2):
        with suppress(pa.ArrowInvalid):
            columns = _arrow_columns(block, separator, len(table.columns))
            blank = rf'(?m)^[\s"{separator}]*\n'
            if len(columns[0]) == len(lines) and not (
                any(column.null_count for column in columns) and re.search(blank, block)
            ):
                return Batch(columns, lines)
    tidied, places = io.StringIO(), []
    writer = csv.writer(tidied, lineterminator="\n")
    for line, cells in _rows(table, block, lines.start, drop):
        writer.writerow(cells)
        places.append(line)
    return Batch(
        _arrow_columns(tidied.getvalue(), ",", len(table.columns)) if places else [], places
    )


def _rows(table: Table, block: str, start: int, drop: bool) -> Iterator[tuple[int, list[str]]]:
    separator, width = str(table.separator), len(table.columns)
    named = max(at for at, name in enumerate(table.columns) if name) + 1
    reader = csv.reader(io.StringIO(block + _END), delimiter=separator, skipinitialspace=True)
    line = start
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise table.error(_UNCLOSED, line)
            inside = chain.from_iterable(cell.split("\n")[1:] for cell in cells if "\n" in cell)
            if not table.warnings and any(
                _is_like_a_row(part, separator, named) for part in inside
            ):
                table.warnings.append(
                    f"A quoted cell on line {line} holds lines that look like rows. If a stray "
                    "quote opened it, those rows are lost."
                )
            if not any(map(str.strip, cells)) or cells == ["```"]:
                pass
            elif len(cells) >= named and not any(map(str.strip, cells[width:])):
                yield line, (cells + [""] * width)[:width]
            elif drop:
                table.skipped.append(line)
            else:
                raise table.error(
                    f"the row has {len(cells)} cells and the header {width}. Quote any cell that "
                    f"holds {separator!r}, check that the file is whole, or leave such rows out "
                    f"with {option('drop_bad_rows')}.",
                    line,
                )
            line = start + reader.line_num
    except csv.Error:
        raise table.error(_UNCLOSED, line) from None


def _is_like_a_row(line: str, separator: str, width: int) -> bool:
    cells = line.split(separator)
    return len(cells) >= width and any(math.isfinite(number(cell, ".")) for cell in cells)


def _arrow_columns(block: str, separator: str, width: int) -> list[Any]:
    data, names = block.encode(), list(map(str, range(width)))
    parsed = arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        arrow_csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return [pa.concat_arrays(c.chunks) if c.num_chunks > 1 else c.chunk(0) for c in parsed.columns]
