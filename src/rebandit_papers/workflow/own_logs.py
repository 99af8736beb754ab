"""The tables that the workflow writes for an evaluation of a user's own log."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from rebandit._utils.files import PathLike
from rebandit._utils.formatting import printable
from rebandit.reporting.advice import as_trained, ranked, rows
from rebandit.reporting.text import ranking, trained_table
from rebandit_papers.presentation.tables import write_table

_LATER_FIELDS = ("events_needed", "lift", "chosen", "trained")
_TRAINED_FIELDS = (
    *("value", "interval", "lift", "lift_interval"),
    *("method", "accepted", "effective_size", "chosen"),
)


def write_tables(report: dict[str, Any], csv: PathLike, readable: Sequence[PathLike]) -> None:
    """The ranking as CSV, and as Markdown and LaTeX with the warnings in the caption."""
    table = pd.DataFrame(map(_cells, ranked(report))).astype({"events_needed": "Int64"})
    # Later fields go last, so that a program may count on the places of the others.
    table = table[sorted(table, key=lambda name: name.startswith(_LATER_FIELDS))]
    columns, meaning = ranking(report)
    if report["decision"]:
        trained, first = trained_table(report, list(map(as_trained, rows(report))))
        cold = [(f"{head}, from cold", cells) for head, cells in columns[2:]]
        columns, meaning = [*trained, columns[1], *cold], f"{first} {meaning}"
    warnings = (f"Warning: {message}" for message in report["warnings"])
    caption = " ".join([f"{report['log']}: {report['events']:,} events.", meaning, *warnings])
    write_table(table, pd.DataFrame(dict(columns)), [csv, *readable], caption)


def _cells(result: dict[str, Any]) -> dict[str, Any]:
    row: dict[str, Any] = result | {
        name: _no_formula(result[name]) for name in ("policy", "chosen")
    }
    trained = row.pop("trained") or {}
    for name in ("interval", "difference_interval", "lift_interval"):
        row[f"{name}_low"], row[f"{name}_high"] = row.pop(name) or (None, None)
    for name in _TRAINED_FIELDS:
        head, value = f"trained_{name}".removesuffix("_value"), trained.get(name)
        if name.endswith("interval"):
            row[f"{head}_low"], row[f"{head}_high"] = value or (None, None)
        else:
            row[head] = _no_formula(value) if name == "chosen" else value
    return row


def _no_formula(label: str | None) -> str | None:
    """A spreadsheet takes a leading apostrophe to mean that the cell is text."""
    return label and "'" * label.lstrip().startswith(("=", "+", "-", "@")) + printable(label)
