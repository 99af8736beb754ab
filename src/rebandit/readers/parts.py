"""Files or sheets as one table. A subfolder called key=value gives its rows a column."""

import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rebandit._utils.column_names import key
from rebandit._utils.formatting import listed
from rebandit.errors import InputError
from rebandit.readers.frames import whole_table
from rebandit.readers.tables.cells import as_text, contains, is_text_type
from rebandit.readers.tables.roles import header_score
from rebandit.readers.tables.source import Options, Table

Opened = AbstractContextManager[Table]
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_SPELLING = r"([t ]00:00:00)?(\.0+)?z?$|[t ]"
_FEW_ROWS, _RUN = 20, 8  # unless times tell events apart, only a run of rows does
_SUMMARY = re.compile(r"summary|total|pivot|report|stats", re.IGNORECASE)
_COPY = re.compile(r"(?i) ?\(\d\d?\)| (- )?copy( \d+)?|copy of |~$|[-_.](bak|backup|orig)\b")
_CLOCK = re.compile(r"(event)?(time|ts)|.*timestamp.*|datetime|(created|logged|shown)at")
_COMMA = (r"^-?[\d.]*\d,(\d\d?|\d{4,})$", r"^-?[\d.]*\d,\d+$")  # the latter among semicolons


@dataclass
class _Places(Sequence[Any]):
    parts: list[Path]
    pairs: Any  # each row's part and line

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return _Places(self.parts, self.pairs[at])
        return f"{self.pairs[at, 1]} of {self.parts[self.pairs[at, 0]]}"


def join(path: Path, parts: Iterable[tuple[Path, Opened]], options: Options) -> Table:
    """All parts are read first, since any may bring a column or settle a column's type."""
    tables, batches, places, titles = {}, [], [], dict[str, str]()
    for at, (part, opened) in enumerate(parts):
        with opened as tables[part]:
            keys = _keys(tables[part])
            titles |= {k: n for k, n in keys.items() if k not in titles}
            for batch in filter(lambda batch: batch.places, tables[part].batches):
                batches.append(dict(zip(keys, batch.columns, strict=True)))
                lines = batch.places.pairs[:, 1] if type(batch.places) is _Places else batch.places
                places.append(np.column_stack(np.broadcast_arrays(at, lines)))
    if not batches:
        raise InputError(f"{path}: no part has a row, so the log is empty.")
    main, separators = _main(tables, options), {own.separator or "" for own in tables.values()}
    sizes, pairs, rows = list(map(len, places)), np.concatenate(places), np.zeros(1, np.int64)
    shared = [name for name in titles if name and all(name in batch for batch in batches)]
    columns = [_joined([batch.pop(each, None) for batch in batches], sizes) for each in titles]
    for name, column in zip(titles, columns, strict=True):
        rows = rows * 1_000_003 + (_codes(column) if name in shared else 0)
        has_commas = is_text_type(column.type) and contains(column, _COMMA[";" in separators])
        if has_commas and (len(separators) > 1 or contains(column, r"^-?\d*\.\d+$")):
            cause = f"{titles[name]!r} has decimal commas, but not every part is written that way"
            raise InputError(f"{path}: {cause}. Save all with one separator and decimal mark.")
    hashes = np.split(rows, np.searchsorted(pairs[:, 0], range(1, len(tables))))
    times = (columns[[*titles].index(name)] for name in shared if _CLOCK.fullmatch(name))
    run = 1 if any(len(own.unique()) > 0.95 * len(np.unique(rows)) for own in times) else _RUN
    refuse_copies(path, dict(zip(tables, hashes, strict=True)), run)
    partitions = list(map(_partitions, tables))
    for name in (name for own in partitions for name in own if key(name) not in titles):
        values, titles[key(name)] = pa.array([own.get(name) for own in partitions], "string"), name
        columns.append(pa.chunked_array([values.take(pairs[:, 0])]))
    table = whole_table(str(path), list(titles.values()), columns, _Places(list(tables), pairs))
    table.unit, table.indexes, table.separator = main.unit, main.indexes, max(separators) or None
    table.notes = [f"Its parts are read as one table: {listed(list(tables), 3)}.", *main.notes]
    table.skipped = [f"{line} of {part}" for part, own in tables.items() for line in own.skipped]
    table.warnings = [f"{part}: {each}" for part, own in tables.items() for each in own.warnings]
    return table


def refuse_copies(path: Path, hashes: dict[Path, Any], run: int = _RUN) -> None:
    """A part is named as a copy, equals another, or shares more runs of rows than chance gives."""
    mix, seen = (2**31 - 1) ** np.arange(run), dict[Any, Path]()
    hashes, runs = {part: own for part, own in hashes.items() if len(own)}, {}
    for part, own in hashes.items():
        place = hash(str(_partitions(part))) * (run > 1)
        runs[part] = np.unique(np.convolve(own, mix)[run - 1 : len(own)] + place)
    known, holders = np.unique(np.hstack([*runs.values()]), return_counts=True)
    sizes = np.array([max(len(own) - run + 1, 0) for own in hashes.values()])
    chance = 2 * (sizes.sum() - holders.sum() + 1) / max(sizes @ sizes, 1)  # as within the parts
    for (part, own), size in zip(hashes.items(), sizes, strict=True):
        order = own.tobytes() * (len(own) < len(hashes) ** 2)  # many short parts tally by chance
        extra = len(set(own[:100])) < _FEW_ROWS and (str(_partitions(part)), order)
        other = seen.setdefault((np.sort(own).tobytes(), extra), part)
        shared = runs[part][holders[np.searchsorted(known, runs[part])] > 1]
        if len(shared) > max(2 * run, 4 * chance * size * (sizes.sum() - size)):
            other = max(runs.keys() - {part}, key=lambda n: np.isin(shared, runs[n]).sum())
        for each in {other, Path(_COPY.sub("", str(part)))} & hashes.keys() - {part}:
            cause = f"by its rows or name, {part} repeats {each}, so events would count twice"
            raise InputError(f"{path}: {cause}. If so, remove one. If not, rename or join them.")


def _main(tables: dict[Path, Table], options: Options) -> Table:
    """The part with the best header, whose arm, reward and time every other must have too."""
    heads = {part: list(_keys(own)) for part, own in tables.items()}
    best = max(tables, key=lambda n: (_score(heads[n], options), not _SUMMARY.search(n.name)))
    for part, own in tables.items():
        shared = _score([name for name in heads[part] if name in heads[best]], options)
        is_summary = _SUMMARY.search(part.name) and not _SUMMARY.search(best.name)
        if own.columns and (is_summary or shared < _score(heads[best], options)):
            cause = f"its name, or its arm, reward or time column, is unlike that of {best}"
            remedy = f"Read {best} by itself, name them alike, or move it."
            raise own.error(f"{cause}, so it seems no part of the log. {remedy}")
    return tables[best]


def _score(keys: list[str], options: Options) -> int:
    return 2 * header_score(keys, options) + any(map(_CLOCK.fullmatch, keys)) + min(len(keys), 2)


def _keys(table: Table) -> dict[str, str]:
    """Columns match whatever their case and spacing. Those of one key match in their order."""
    found: dict[str, str] = {}
    for name in table.columns:
        found[key(name) + f" {len(found)}" * (key(name) in found)] = name
    return found


def _joined(arrays: list[Any], sizes: list[int]) -> Any:
    """One column of several arrays, as text if their types differ. None is an array of nulls."""
    filled = {at: a for at, a in enumerate(arrays) if a is not None and a.null_count < len(a)}
    if len(kinds := {array.type for array in filled.values()}) > 1:
        kind = "f8" if kinds == {pa.int64(), pa.float64()} else "string"
        for at, array in filled.items():
            filled[at] = (array if is_text_type(array.type) else as_text(array)).cast(kind)
    kind = next((array.type for array in filled.values()), pa.null())
    return pa.chunked_array(filled.get(at) or pa.nulls(n, kind) for at, n in enumerate(sizes))


def _codes(column: Any) -> Any:
    """A number for each different cell, however a format spells a number, a truth or a time."""
    if column.type not in (pa.int64(), pa.float64()):
        column = pc.replace_substring_regex(pc.ascii_lower(as_text(column)), _SPELLING, "")
    return np.asarray(pc.index_in(column, pc.unique(column)))


def _partitions(part: Path) -> dict[str, str | None]:
    pairs = (map(unquote, name.split("=", 1)) for name in part.parts[:-1] if "=" in name)
    return {name: None if value == _NO_VALUE else value for name, value in pairs}
