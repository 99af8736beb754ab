"""CSV and TSV: finding the header and the separator, then reading block by block.

Arrow parses each block. One with blank rows, rows of the wrong length or cells that span lines is
first tidied by Python's slower reader, which knows the line that each row began on.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

import pyarrow as pa
from pyarrow import csv as arrow_csv

from rebandit.errors import InputError
from rebandit.logs.labels import tidy
from rebandit.readers.opening import open_text
from rebandit.readers.spelling import is_value
from rebandit.readers.tables.roles import header_score
from rebandit.readers.tables.source import Batch, Options, Table, option

BLOCK_CHARACTERS = 2**22
HEADER_WITHIN_LINES, _HEAD_CHARACTERS = 50, 2**18
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_LONGEST_CELL = 2**24
_UNCLOSED = "a quote opens a cell here and does not close. Close or remove it."
_STRAY = (
    "a quote opens a cell here that would swallow the rows below. Close or remove it. If the cell "
    "does span those lines, save the table as Parquet or JSON Lines."
)
_BACKSLASH = (
    "a quote is escaped by a backslash, as Spark writes it, so cells would be split wrongly. "
    "Write the table as Parquet, or with quotes doubled: in Spark, option('escape', '\"')."
)
_LENGTH = (
    "the row has {} cells and the header {}. Quote any cell that holds {!r}, check that the file "
    f"is whole, or leave such rows out with {option('drop_bad_rows')}."
)
_END = "\ufffe"  # no text holds it, so it shows whether a block ends inside a cell

csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))


@contextmanager
def open_delimited(path: Path, options: Options, progress: bool) -> Iterator[Table]:
    """The file as a table of text cells."""
    with open_text(path, options.encoding, progress) as (text, show_progress):
        encoding = text.encoding.upper().removesuffix("-SIG").replace("WINDOWS", "Windows")
        yield text_table(path, text, options, f"{encoding} text", _SEPARATORS, show_progress)


def text_table(
    path: Path, text: IO[str], options: Options, form: str, separators: Collection[str], tick: Any
) -> Table:
    head = text.readlines(_HEAD_CHARACTERS)
    separator, names, first, end = _find_header(path, head, options, separators)
    table = Table(str(path), names, iter(()), "line", separator)
    between = f" separated by {_SEPARATORS[separator]}" * (len(separators) > 1)
    table.notes.append(f"Read as {form}{between}, with the header on line {first}.")
    for line, title in enumerate(head[: first - 1], start=1):
        if _are_rows(table, [title], head[end : end + 99]):
            cause = f"this looks like a row, but the header is on line {first}"
            raise table.error(f"{cause}. Put the header first, or delete what is above it.", line)

    def batches() -> Iterator[Batch]:
        line = end + 1
        for block in _blocks("".join(head[end:]), text):
            lines = range(line, line + block.count("\n"))
            yield _parse(table, block, lines, options.drop_bad_rows)
            line = lines.stop
            tick()

    table.batches = batches()
    return table


def _find_header(
    path: Path, head: list[str], options: Options, separators: Collection[str]
) -> tuple[str, list[str], int, int]:
    """The separator, the names, and the first and last line of the row most like a header."""
    scores = (header_score(re.split("[,;\t|]", line), options) for line in head)
    named = next((at for at, score in enumerate(scores) if score == 2), 0)
    begin, best = named * (named >= HEADER_WITHIN_LINES), cast(Any, ())
    for separator in separators:
        rows = []
        for start in range(begin, min(len(head), begin + HEADER_WITHIN_LINES)):
            # Each line gets a fresh start, so that a quote in a title cannot hide the header.
            reader = csv.reader(head[start:], delimiter=separator, skipinitialspace=True)
            with suppress(csv.Error):
                if any(cells := [tidy(cell) for cell in next(reader)]):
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
    separator, width = str(table.separator), len(table.columns)
    ends = f"[{separator}\n]"
    escaped = rf'(^|{ends})"[^"\n]*\\"(?!{ends}|"(?!{ends}))'
    if '\\"' in block and (odd := re.search(escaped, block)):
        raise table.error(_BACKSLASH, lines[block.count("\n", 0, odd.end())])
    padded = "  " in block or "\n " in block if separator == " " else f'{separator} "' in block
    if not (padded or block.count('"') % 2):
        with suppress(pa.ArrowInvalid):
            columns = _arrow_columns(block, separator, width)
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
    return Batch(_arrow_columns(tidied.getvalue(), ",", width) if places else [], places)


def _rows(table: Table, block: str, start: int, drop: bool) -> Iterator[tuple[int, list[str]]]:
    separator, width = str(table.separator), len(table.columns)
    named = max(at for at, name in enumerate(table.columns) if name) + 1
    lines, latest = io.StringIO(block + _END).readlines(), deque[str](maxlen=30)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), start
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise table.error(_UNCLOSED, line)
            first, *others = lines[line - start : reader.line_num]
            latest.appendleft(first)
            if others and _are_rows(table, others, list(latest)):
                raise table.error(_STRAY, line)
            if not any(map(str.strip, cells)) or cells == ["```"]:
                pass
            elif len(cells) >= named and not any(map(str.strip, cells[width:])):
                yield line, (cells + [""] * width)[:width]
            elif drop:
                table.skipped.append(line)
            else:
                raise table.error(_LENGTH.format(len(cells), width, separator), line)
            line = start + reader.line_num
    except csv.Error:
        raise table.error(_UNCLOSED, line) from None


def _are_rows(table: Table, lines: list[str], rows: list[str]) -> bool:
    """Whether, quotes aside, some line is like the first of the `rows`, and has a cell of any."""
    width = max(sum(map(bool, table.columns)), 2)
    own, known = ([_cells(table, each) for each in some] for some in (lines, rows or [""]))
    values = [at for at, cell in enumerate(known[0][:width]) if is_value(cell)]
    full = [cells for cells in own if min(len(cells), len(known[0])) >= width]
    like = [cells for cells in full if any(is_value(cells[at]) for at in values)]
    return any(a == b != "" for c in like for row in known for a, b in zip(c, row, strict=False))


def _cells(table: Table, line: str) -> list[str]:
    return line.rstrip("\n").replace('"', "").split(table.separator)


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
