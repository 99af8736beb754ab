"""JSON objects: one on each line, pretty-printed, in an array, or in an array under one key."""

import json
import re
from array import array
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rebandit.logs.labels import tidy
from rebandit.readers.opening import head_text, open_text
from rebandit.readers.tables.nested import Records
from rebandit.readers.tables.roles import header_score
from rebandit.readers.tables.source import Batch, Options, Table, option

_BATCH_ROWS = 2**12  # few, since each row gets a cell for every key
_COMMENTS = re.compile(r"(?:\s|(?:#|//|```).*)*+")
_START = re.compile(_COMMENTS.pattern + r'(\[\s*\]\s*$|\[\s*\[|\[?\s*\{\s*")')
_LINE = re.compile(r'^\{"[^"\t].*\}\r?$', re.MULTILINE)
_SPANS_LINES = re.compile(_COMMENTS.pattern + r"(\[|[^\r\n]*[{\[,][ \t]*[\r\n])")


def is_json(path: Path) -> bool:
    return bool(_START.match(head := head_text(path)) or _LINE.search(head))


def open_json(path: Path, options: Options, progress: bool) -> nullcontext[Table]:
    table = Table(str(path), [], iter(()), notes=["Read as JSON."])
    records, places = Records(table, "Save the table with fewer."), list[Any]()
    with open_text(path, options.encoding, progress) as (text, show_progress):
        objects = _objects(table, text, bool(_SPANS_LINES.match(head_text(path))), options)
        while batch := list(islice(objects, _BATCH_ROWS)):
            is_paged = isinstance(batch[0][1].get("data"), list) and len(batch) < _BATCH_ROWS
            if (len(batch) == 1 or is_paged) and not places:
                events = (own for _, page in batch for own in _unwrapped(table, page, options))
                table.unit, batch = "object", list(enumerate(events, start=1))
            places.append(array("q", (place for place, _ in batch)))
            records.add((each.items() for _, each in batch), len(batch))
            show_progress()
    table.columns = list(map(tidy, records.samples))
    table.samples = dict(zip(table.columns, records.samples.values(), strict=True))
    table.batches = (Batch(records.next_columns(), own) for own in places)
    return nullcontext(table)


def _objects(table: Table, text: IO[str], whole: bool, options: Options) -> Iterator[Any]:
    table.unit = "object" if whole else "line"
    remedy = "Correct it" + f", or drop such lines with {option('drop_bad_rows')}" * (not whole)
    for line, each in enumerate([text.read()] if whole else text, start=1):
        try:
            yield from ((n if whole else line, own) for n, own in enumerate(objects_in(each), 1))
        except ValueError as error:
            if whole or not options.drop_bad_rows:
                raise table.error(f"{error}. {remedy}.", None if whole else line) from None
            table.skipped.append(line)


def objects_in(text: str) -> list[dict[str, Any]]:
    """The objects of some JSON, whose arrays are opened. A ValueError says what is wrong."""
    found, at = [], 0
    try:
        while (gap := _COMMENTS.match(text, at)) and gap.end() < len(text):
            value, at = _DECODER.raw_decode(text, gap.end())
            found += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        where = f" on line {error.lineno}" * ("\n" in text.strip())
        raise ValueError(f"this is not a complete JSON object ({error.msg}{where})") from None
    if not all(isinstance(each, dict) for each in found):
        raise ValueError("each event must be a JSON object, as pandas' orient='records' writes it")
    return found


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        for name in (name for name, value in pairs if value != found[name]):
            raise ValueError(f"an object has two values for the key {name!r}")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_unique)


def _unwrapped(table: Table, page: dict[str, Any], options: Options) -> Any:
    """An object is an event, or holds them: in its only list of objects, or under "data"."""
    lists = {k: v for k, v in page.items() if v and type(v) is list and {*map(type, v)} == {dict}}
    if (len(lists) == 1 or "data" in lists) and header_score(list(page), options) < 2:
        return lists.get("data") or lists.popitem()[1]
    if all(isinstance(value, dict | list) for value in page.values()):
        raise table.error("this is no list of events. In pandas, save it with orient='records'.")
    return [page]
