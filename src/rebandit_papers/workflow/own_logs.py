"""The tables that the workflow writes for an evaluation of a user's own log."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from rebandit._utils.files import PathLike
from rebandit._utils.formatting import printable
from rebandit.reporting.advice import ranked
from rebandit.reporting.text import ranking
from rebandit_papers.presentation.tables import write_table

_LATER_FIELDS = ("events_needed", "lift", "chosen")


def write_tables(report: dict[str, Any], csv: PathLike, readable: Sequence[PathLike]) -> None:
    """The ranking as CSV, and as Markdown and LaTeX with the warnings in the caption."""
    rows = []
    for result in ranked(report):
        row: dict[str, Any] = result | {
            name: result[name] and _no_formula(result[name]) for name in ("policy", "chosen")
        }
        for name in ("interval", "difference_interval", "lift_interval"):
            row[f"{name}_low"], row[f"{name}_high"] = row.pop(name) or (None, None)
        rows.append(row)
    table = pd.DataFrame(rows).astype({"events_needed": "Int64"})
    # Later fields go last, so that a program may count on the places of the others.
    table = table[sorted(table, key=lambda name: name.startswith(_LATER_FIELDS))]
    columns, meaning = ranking(report)
    warnings = (f"Warning: {message}" for message in report["warnings"])
    caption = " ".join([f"{report['log']}: {report['events']:,} events.", meaning, *warnings])
    write_table(table, pd.DataFrame(dict(columns)), [csv, *readable], caption)


def _no_formula(label: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean that the cell is text."""
    return "'" * label.lstrip().startswith(("=", "+", "-", "@")) + printable(label)
