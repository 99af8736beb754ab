"""The one pass over a table's rows, and the search for rows that cannot be used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rebandit._utils.column_names import key
from rebandit.checks import Mask
from rebandit.logs.labels import EMPTY
from rebandit.readers.spelling import SHORTENED, category, is_missing, pool_cell
from rebandit.readers.tables import cells, guesses
from rebandit.readers.tables.columns import (
    Column,
    Labels,
    Numbers,
    Users,
    not_on_offer,
    pool_members,
)
from rebandit.readers.tables.features import check_width
from rebandit.readers.tables.roles import Roles
from rebandit.readers.tables.source import Batch, Options, Table, listed, option

_TOTALS = {"total", "totals", "grandtotal", "sum"}
# Text that hardly ever repeats is an identifier, unless the table is too short to show it.
_FEW_LABELS = 20
_IDENTIFIER_SHARE = 0.9


@dataclass
class Gathered:
    """A table's columns by position. `offered` has the arms of each different pool cell."""

    table: Table
    roles: Roles
    columns: dict[int, Any] = field(default_factory=dict)
    times: list[Any] = field(default_factory=list)
    places: list[Sequence[Any]] = field(default_factory=list)
    offered: list[list[str]] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(map(len, self.places))

    def of(self, role: str) -> Any:
        """The column that has a role, or None."""
        return self.columns.get(self.roles.taken.get(role, -1))

    @property
    def features(self) -> dict[int, Column]:
        return {at: self.columns[at] for at in self.roles.features if at in self.columns}

    @property
    def items(self) -> dict[int, Column]:
        return {at: self.columns[at] for at in self.roles.items}

    def place(self, row: int) -> Any:
        """The line that a row came from."""
        for places in self.places:
            if row < len(places):
                break
            row -= len(places)
        return places[row]


def gather(table: Table, roles: Roles, options: Options) -> Gathered:
    """Read every batch, and leave out the columns that turn out to be of no use."""
    found = Gathered(table, roles)
    for batch in table.batches:
        if not batch.places:
            continue
        if not found.places:
            guesses.check_names(table, roles, batch, options)
            found.columns = _new_columns(table, roles, batch, options)
        for at, column in found.columns.items():
            column.add(batch.columns[at])
        if "time" in roles.taken:
            found.times.append(batch.columns[roles.taken["time"]])
        found.places.append(batch.places)
        check_width(table, found.features | found.items)
    if not found.places:
        raise table.error("there is a header but no usable row, so the log is empty.")
    _leave_out_useless(found)
    if found.of("pool") is not None:
        found.offered = [
            pool_members(cell, found.of("arm").code_of) for cell in found.of("pool").code_of
        ]
        for code, names in enumerate(found.offered):
            if "..." in names and "..." not in found.of("arm").code_of:
                row = int(np.argmax(found.of("pool").codes(slice(None)) == code))
                raise table.error(
                    f"{SHORTENED} or as a|b|c.", found.place(row), roles.taken["pool"]
                )
    return found


def good_rows(found: Gathered, drop: bool) -> Mask:
    """The usable rows. Any other is refused, unless `drop` allows leaving it out."""
    bad = np.zeros(len(found), dtype=bool)
    first: tuple[int, int, str] | None = None
    for at, rows, fault in _faults(found):
        if rows.any():
            bad |= rows
            if first is None or rows.argmax() < first[0]:
                first = (int(rows.argmax()), at, fault)
    table = found.table
    if first is not None and (not drop or bad.all()):
        row, at, fault = first
        remedy = f"Correct it, or leave out such rows ({bad.sum():,} of {len(bad):,}) with "
        remedy = "No row is usable" if bad.all() else remedy + option("drop_bad_rows")
        if at in found.features | found.items:
            missing = is_missing(found.columns[at].first_bad_cell)
            if missing:
                remedy += f". To fill in missing numbers, use {option('fill_missing')}"
            remedy += f". To leave out the column, use {option('ignore')}"
            if not missing:
                remedy += f"; if it holds categories, {option('categorical')}"
        raise table.error(f"{fault}. {remedy}.", found.place(row), at)
    dropped = int(bad.sum()) + len(table.skipped)
    if dropped:
        places = [found.place(row) for row in np.flatnonzero(bad)[:5]] + table.skipped[:5]
        table.warnings.append(
            f"Dropped {dropped:,} of {len(bad) + len(table.skipped):,} rows as unusable "
            f"({table.unit} {listed(sorted(places)[:5])}{', ...' * (dropped > 5)})."
        )
    return ~bad


def _new_columns(table: Table, roles: Roles, batch: Batch, options: Options) -> dict[int, Any]:
    columns: dict[int, Any] = {roles.taken["arm"]: Labels()}
    if "pool" in roles.taken:
        columns[roles.taken["pool"]] = Labels(pool_cell)
    if "cluster" in roles.taken:
        columns[roles.taken["cluster"]] = Labels() if options.cluster else Users()
    numeric = ("reward", "propensity", "count", "weight")
    allows_booleans = {
        roles.taken[role]: role == "reward" for role in numeric if role in roles.taken
    }
    for at in (*roles.features, *roles.items):
        sample = table.samples.get(table.columns[at], batch.columns[at])
        kind = "categories" if at in roles.categorical else cells.kind_of(sample)
        if kind in ("numbers", "booleans"):
            allows_booleans[at] = kind == "booleans"
        elif kind == "times" and at not in roles.asked:
            guesses.leave_out(table, roles, at, "a time")
        else:
            columns[at] = Labels(category)
    marks = cells.decimal_marks(table, batch, allows_booleans, options.decimal)
    fills = {at: options.fill_missing and at not in roles.taken.values() for at in allows_booleans}
    return columns | {
        at: Numbers(marks[at], allows_booleans[at], fills[at]) for at in allows_booleans
    }


def _leave_out_useless(found: Gathered) -> None:
    table, roles = found.table, found.roles
    most_labels = max(_FEW_LABELS, _IDENTIFIER_SHARE * len(found))
    for role in ("propensity", "pool", "weight"):
        if found.of(role) is not None and found.of(role).is_empty:
            at = roles.taken.pop(role)
            roles.left_out[at] = "empty"
            table.warnings.append(f"The {role} column {table.title(at)} is empty.")
    for at, column in found.features.items():
        if at in roles.asked:
            continue
        labels = list(column.code_of) if isinstance(column, Labels) else []
        if column.is_empty or labels == [EMPTY]:
            roles.left_out[at] = "empty"
            table.warnings.append(f"Column {table.title(at)} is empty, and is left out.")
        elif len(labels) > most_labels:
            guesses.leave_out(table, roles, at, "an identifier")
        elif len(labels) == 1:
            roles.left_out[at] = "the same text in every row"
        else:
            guesses.check_categories(table, at, labels)
    for at in roles.left_out:
        found.columns.pop(at, None)


def _faults(found: Gathered) -> Iterator[tuple[int, Mask, str]]:
    """Columns, each with the rows that it spoils and what is wrong with the first of them."""
    arms, taken = found.of("arm"), found.roles.taken
    last = arms.codes(slice(None)) == arms.chunks[-1][-1]
    if last.sum() == 1 and key(["", *arms.code_of][arms.chunks[-1][-1] + 1]) in _TOTALS:
        yield taken["arm"], last, "this is a row of totals, not an event"
    for at, column in sorted(found.columns.items()):
        if at != taken.get("propensity"):
            hint = " (perhaps this is a row of totals or units)" * (column is arms)
            yield at, column.bad_rows(), column.fault() + hint
    if found.offered:
        outside = not_on_offer(arms, found.of("pool"), found.offered)
        yield taken["pool"], outside, "the arm shown is not in this pool (write a pool as a|b|c)"
