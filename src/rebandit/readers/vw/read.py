"""Telling the formats apart, and reading a file or a folder event by event."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.readers.folders import filled_files
from rebandit.readers.opening import head_text, open_text
from rebandit.readers.parts import refuse_copies
from rebandit.readers.tables.source import Options, option
from rebandit.readers.vw import parse
from rebandit.readers.vw.build import LogBuilder, tags_name_arms

_PARSERS = {"cb": parse.cb_event, "cb_adf": parse.adf_event, "JSON": parse.json_event}
_FIRST_EVENTS = 2000  # which show what the tags name
_REPEAT, _NO_ID = "they repeat an EventId", "00000000-0000-0000-0000-000000000000"
_DROP = f" Correct it, or leave out such events with {option('drop_bad_rows')}."
_JSON = re.compile(r'(?i)"_(label_(cost|pr\w+|ca)|multi|slots)" ?:|"_label": ?("\w+:|\{.*"cost")')
# Unlike a time of day's seconds, a probability does not begin with two digits.
_PLAYED = re.compile(r"(?m)^(?=.*\|)[^|\n]*?(?<!\S)[^\s:,;|]+:[-+.\deE]+:(?!\d\d)[-+.\deE]")
# A word fits in one way only, or the time to reject other formats would grow exponentially.
_LABEL = r"\d+|[^\s|,;][^\s|,;:]*:\S+"
_START = re.compile(rf"\s*+((shared|ccb|slates|ca) [^|]*|(({_LABEL})\s++)*[^\s|,;]*\s*)\|")
_NO_EVENT = re.compile(r'\s*(#|//|```|\[)(?!.*(\||"_))')  # a comment, or DSJSON's checkpoint


def format_of(path: Path) -> str | None:
    if _JSON.search(head := head_text(path)) and re.search(r"(?m)^[^\S\n]*[\[{]", head):
        return "JSON"
    events = [text for _, text in _texts(re.sub(r"\r\n?", "\n", head).splitlines(True), "cb_adf")]
    if not (events and _START.match(events[0])):
        return None
    played = max(len(_PLAYED.findall(text)) for text in events)
    if re.search(r"(?m)^[^\S\n]*(ccb |slates )?shared\b", head):
        return "cb_adf" if played or len(events) > 1 or " shared" in events[0] else None
    is_spread = played == 1 and any("\n" in text.strip() for text in events)
    return "cb_adf" if is_spread else "cb" if played else None


def read_vw(path: Path, options: Options, progress: bool) -> Log:
    hashes = {file: array("q") for file in filled_files(path)}
    form, skipped = str(format_of(next(iter(hashes)))), Counter[str]()
    events = _events(hashes, form, options, progress, skipped)
    if not (first := list(islice(events, _FIRST_EVENTS))):
        raise InputError(f"{path}: no event has a cost and a probability ({form} format).")
    try:
        builder = LogBuilder(tags_name_arms(first))
        for event in chain(first, events):
            builder.add(event)
        refuse_copies(path, {file.relative_to(path): own for file, own in hashes.items()})
        total = sum(map(len, hashes.values())) + skipped.total()
        said = [f"Skipped {n:,} of {total:,} events: {why}." for why, n in skipped.items()]
        note = f"Read as Vowpal Wabbit's {form} format. The reward is minus the cost."
        return builder.finish([note], said, options.labels == "exact")
    except InputError as error:
        is_placed = str(error).startswith(str(path))  # the builder does not know the file
        raise InputError(str(error) if is_placed else f"{path}: {error}.") from None


def _events(
    hashes: dict[Path, Any], form: str, options: Options, progress: bool, skipped: Counter[str]
) -> Iterator[parse.Event]:
    """Each file's `hashes` get its events' texts, and `skipped` counts the others by cause."""
    seen: dict[str, int] = {}
    for file, own in hashes.items():
        if format_of(file) != form:
            raise InputError(f"{file}: this is not in the others' format ({form}). Move it away.")
        with open_text(file, options.encoding, progress) as (lines, show_progress):
            for line, text in _texts(lines, form):
                try:
                    if (event := _PARSERS[form](text)) and not _is_repeat(event, seen):
                        own.append(hash(text.strip()))
                        yield event
                    else:
                        skipped[_REPEAT if event else "no action, or marked to skip"] += 1
                except (parse.MalformedError, InputError) as error:
                    bad = isinstance(error, parse.MalformedError)
                    if not (bad and options.drop_bad_rows):
                        raise InputError(f"{file}, line {line}: {error}.{_DROP * bad}") from None
                    skipped["unusable"] += 1
                show_progress()


def _texts(lines: Iterable[str], form: str) -> Iterator[tuple[int, str]]:
    """The number of each event's first line, and its text."""
    numbered = (each for each in enumerate(lines, start=1) if not _NO_EVENT.match(each[1]))
    for filled, own in groupby(numbered, lambda each: bool(each[1].strip())):
        for line, text in own if filled else ():
            yield line, text + "".join(more for _, more in own) if form == "cb_adf" else text


def _is_repeat(event: parse.Event, seen: dict[str, int]) -> bool:
    if event.id in ("", _NO_ID):
        return False
    content = hash((frozenset(event.context.items()), event.played, event.cost, event.probability))
    is_known = event.id in seen
    if seen.setdefault(event.id, content) != content:
        raise InputError(f"the EventId {event.id!r} came before, with other values. Keep one")
    return is_known
