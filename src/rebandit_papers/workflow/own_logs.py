"""The tables that the workflow writes for an evaluation of a user's own log."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from rebandit._utils.files import PathLike
from rebandit._utils.formatting import printable
from rebandit.reporting.story import Story
from rebandit.reporting.units import unmarked
from rebandit_papers.presentation.tables import write_table

_LATER_FIELDS = ("events_needed", "lift", "chosen", "trained")
_TRAINED_FIELDS = (
    *("value", "interval", "lift", "lift_interval"),
    *("method", "accepted", "effective_size", "chosen"),
    *("difference", "difference_interval", "verdict", "control_lift", "control_lift_interval"),
)


def write_tables(report: dict[str, Any], csv: PathLike, readable: Sequence[PathLike]) -> None:
    """The results as CSV, and the report's table of policies as Markdown and LaTeX."""
    ranked = sorted(report["results"], key=lambda result: result["rank"])
    table = pd.DataFrame(map(_cells, ranked)).astype({"events_needed": "Int64"})
    # Later fields go last, so that a program may count on the places of the others.
    table = table[sorted(table, key=lambda name: name.startswith(_LATER_FIELDS))]
    story = Story(report)
    shown, warnings = story.policies(), (f"Warning: {each}" for each in report["warnings"])
    opening = f"{report['log']}: {story.size}. {unmarked(story.opening().title)}"
    caption = " ".join([opening, *warnings, *shown.notes])
    columns = [[unmarked(cell) for cell in (each.title, *each.cells)] for each in shown.table]
    head, *rows = zip(*columns, strict=True)
    write_table(table, pd.DataFrame(rows, columns=head), [csv, *readable], caption)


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
