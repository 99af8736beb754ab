"""A folder of files as one table. A subfolder called key=value gives its rows a column."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa

from rebandit._utils.files import natural_order
from rebandit.errors import InputError
from rebandit.readers.tables.source import Batch, Table, listed

Opener = Callable[[Path], AbstractContextManager[Table]]

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class _Place(NamedTuple):
    part: str
    line: int

    def __str__(self) -> str:
        return f"{self.line} of {self.part}"


class _Places(Sequence[_Place]):
    def __init__(self, part: str, lines: Sequence[int]) -> None:
        self._part, self._lines = part, lines

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, row: Any) -> Any:
        return _Place(self._part, self._lines[row])


def _parts(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """In the order of their names, without the markers and checksums that writers leave."""
    table_name = re.compile(
        rf"(?!readme).*\.({'|'.join(suffixes)})(\.(gz|bz2|xz|zst|zip))?|part-\d.*|\d+_\d+",
        re.IGNORECASE,
    )
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    shown = (path for path in found if not any(n.startswith((".", "_", "~$")) for n in path.parts))
    tables = (
        path for path in shown if table_name.fullmatch(path.name) and (folder / path).stat().st_size
    )
    return sorted(tables, key=natural_order)


def join_parts(folder: Path, suffixes: Sequence[str], opener: Opener) -> Table:
    """The table of the files that have one of the `suffixes`, or are named as Spark's parts are."""
    parts = _parts(folder, suffixes)
    if not parts:
        raise InputError(f"{folder}: this folder holds no tables and no Yahoo files. Name a file.")
    with opener(folder / parts[0]) as first:
        names = [*first.columns, *(n for n in _partitions(parts[0]) if n not in first.columns)]
    note = f"{len(parts):,} files are read as one table: {listed(parts, most=3)}."
    table = Table(str(folder), names, iter(()), first.unit, first.separator, [note, *first.notes])
    table.indexes = first.indexes

    def batches() -> Iterator[Batch]:
        for part in parts:
            with opener(folder / part) as own:
                keys = {n: v for n, v in _partitions(part).items() if n not in own.columns}
                if odd := {*own.columns, *keys} ^ set(names):
                    raise table.error(
                        f"{part} and {parts[0]} differ in the column {min(odd)!r}, so they are not "
                        "parts of one table. Move one away, or name a single file."
                    )
                for batch in filter(lambda batch: batch.places, own.batches):
                    found = dict(zip(own.columns, batch.columns, strict=True))
                    for name, value in keys.items():
                        found[name] = pa.repeat(pa.scalar(value, pa.string()), len(batch.places))
                    yield Batch([found[name] for name in names], _Places(str(part), batch.places))
                table.skipped += [_Place(str(part), line) for line in own.skipped]
                table.warnings += [f"{part}: {each}" for each in own.warnings]

    table.batches = batches()
    return table


def _partitions(part: Path) -> dict[str, str | None]:
    pairs = (map(unquote, name.split("=", 1)) for name in part.parts[:-1] if "=" in name)
    return {name: None if value == _NO_VALUE else value for name, value in pairs}
