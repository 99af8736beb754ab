"""Telling the three formats apart, and reading a file event by event."""

from pathlib import Path
from typing import Any

from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.readers.opening import head_text, open_text
from rebandit.readers.tables.source import Options, option
from rebandit.readers.vw import parse
from rebandit.readers.vw.build import LogBuilder

_PARSERS = {"cb": parse.cb_event, "cb_adf": parse.adf_event, "DSJSON": parse.dsjson_event}


def is_vw(path: Path) -> bool:
    return _format(path) is not None


def _format(path: Path) -> str | None:
    head = head_text(path).splitlines() if path.is_file() else []
    return "DSJSON" if parse.is_dsjson(head) else parse.text_format(head)


def read_vw(path: Path, options: Options, progress: bool) -> Log:
    form, builder, unlabelled, dropped = str(_format(path)), LogBuilder(), 0, []
    with open_text(path, progress) as (text, show_progress):
        numbered = enumerate(text, start=1)
        single = ([each] for each in numbered if each[1].strip())
        events: Any = parse.paragraphs(numbered) if form == "cb_adf" else single
        for lines in events:
            try:
                if event := _PARSERS[form](lines):
                    builder.add(event)
                unlabelled += event is None
            except parse.MalformedError as error:
                if not options.drop_bad_rows:
                    remedy = f"Correct it, or leave out such events with {option('drop_bad_rows')}"
                    raise InputError(
                        f"{_place(path, lines)}: {error} ({form} format). {remedy}."
                    ) from None
                dropped.append(lines[0][0])
            except InputError as error:
                raise InputError(f"{_place(path, lines)}: {error}.") from None
            if len(builder) % 1024 == 0:
                show_progress()
    if not len(builder):
        raise InputError(f"{path}: no event has a cost and a probability ({form} format).")
    total, warnings = len(builder) + unlabelled + len(dropped), []
    if unlabelled:
        warnings.append(f"Skipped {unlabelled:,} of {total:,} events: no label, or marked to skip.")
    if dropped:
        warnings.append(
            f"Dropped {len(dropped):,} of {total:,} events as unusable, the first on line "
            f"{dropped[0]}."
        )
    try:
        return builder.finish([f"Read as Vowpal Wabbit's {form} format."], warnings)
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def _place(path: Path, lines: Any) -> str:
    first, last = lines[0][0], lines[-1][0]
    return f"{path}, line {first}" + f" to {last}" * (last > first)
