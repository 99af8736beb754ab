"""The one pass over a table's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from rebandit._utils import seeds
from rebandit.checks import Floats, Mask
from rebandit.errors import InputError
from rebandit.logs.labels import EMPTY
from rebandit.readers.spelling import SHORTENED, arm_cell, category, pool_cell
from rebandit.readers.tables import cells, guesses
from rebandit.readers.tables.columns import Column, Identifiers, Labels, Numbers, Tags, pool_members
from rebandit.readers.tables.features import check_width
from rebandit.readers.tables.roles import Roles
from rebandit.readers.tables.source import Batch, Options, Table
from rebandit.readers.tables.times import Times

# Text that hardly ever repeats is an identifier, unless the table is too short to show it.
_FEW_LABELS, _IDENTIFIER_SHARE = 20, 0.9


@dataclass
class Gathered:
    """A table's columns by position. `offered` has the arms of each different pool cell.

    `maybe` holds, as labels, the columns that may turn out to be the position or the page.
    """

    table: Table
    roles: Roles
    columns: dict[int, Any] = field(default_factory=dict)
    places: list[Sequence[Any]] = field(default_factory=list)
    offered: list[list[str]] = field(default_factory=list)
    maybe: dict[int, Identifiers] = field(default_factory=dict)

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

    def refuse(self, role: str, rows: Mask, cause: str) -> None:
        """Stop at the first of these rows, if there is one."""
        if rows.any():
            raise self.table.error(cause, self.place(int(rows.argmax())), self.roles.taken[role])

    def row_keys(self, roles: Iterable[str], others: Iterable[int], rows: Any) -> Floats:
        """A number for each row, which is the same where these columns are."""
        keys, rng = np.zeros(len(self))[rows], seeds.generator(0, "row keys")
        for column in [*map(self.of, roles), *map(self.columns.get, others)]:
            if column is not None and not isinstance(column, Tags):
                keys += rng.random() * np.unique(column.values()[rows], return_inverse=True)[1]
        return keys


def gather(table: Table, roles: Roles, options: Options) -> Gathered:
    """Read every batch, leave out the columns of no use, and spell each label one way."""
    found = Gathered(table, roles)
    for batch in filter(lambda batch: batch.places, table.batches):
        if not found.places:
            guesses.check_names(table, roles, batch, options)
            found.columns = _new_columns(table, roles, batch, options)
            found.maybe = {
                at: own if isinstance(own := found.columns.get(at), Identifiers) else Identifiers()
                for at in roles.maybe
            }
        for at, column in {*found.columns.items(), *found.maybe.items()}:
            column.add(batch.columns[at])
        found.places.append(batch.places)
        sure = {at: own for at, own in found.features.items() if at not in found.maybe}
        check_width(table, sure | found.items)
    if not found.places:
        raise table.error("there is a header but no usable row, so the log is empty.")
    _leave_out_useless(found)
    for at, column in (found.features | found.items).items():
        if isinstance(column, Labels):
            column.respell(guesses.merged_spellings(table, at, column.counts(), options, False))
    arms, pools = found.of("arm"), found.of("pool")
    counts = arms.counts()
    offered = [pool_members(cell, counts) for cell in pools.code_of] if pools else []
    if "..." not in counts and (cut := [at for at, names in enumerate(offered) if "..." in names]):
        found.refuse("pool", np.isin(pools.values(), cut), f"{SHORTENED} or as a|b|c.")
    counts.update({name: 0 for names in offered for name in names})
    spelt = guesses.merged_spellings(table, roles.taken["arm"], counts, options, True)
    arms.respell(spelt)
    found.offered = [list({spelt.get(name, name) for name in names}) for names in offered]
    if (dates := found.of("time")) is not None:
        is_given = options.time is not None or options.sort_by_time
        try:
            dates.settle(found.of("clock"), roles.time_name, is_given)
        except InputError as error:
            raise table.error(str(error), column=roles.taken["time"]) from None
    return found


def _new_columns(table: Table, roles: Roles, batch: Batch, options: Options) -> dict[int, Any]:
    kinds: dict[str, Any] = {
        "arm": Labels(arm_cell),
        "pool": Labels(pool_cell),
        "cluster": Labels() if options.cluster else Identifiers(),
        **{role: Identifiers() for role in ("event", "position", "page")},
        "time": Times(options.decimal, options.date_order),
        "clock": Times(None, None),
    }
    columns = {at: kinds[role] for role, at in roles.taken.items() if role in kinds}
    booleans = {at: role == "reward" for role, at in roles.taken.items() if role not in kinds}
    for at in (*roles.features, *roles.items):
        sample = table.samples.get(table.columns[at], batch.columns[at])
        kind = "categories" if at in roles.categorical else cells.kind_of(sample)
        if table.columns[at] in table.parents and pa.types.is_list(sample.type):
            columns[at] = Tags()
        elif kind in ("numbers", "booleans"):
            booleans[at] = kind == "booleans"
        elif kind == "times" and at not in roles.asked:
            guesses.leave_out(table, roles, at, "a time")
        else:
            columns[at] = Labels(category)
    marks = cells.decimal_marks(table, batch, booleans, options.decimal)
    fills = {at: options.fill_missing and at not in roles.taken.values() for at in booleans}
    return columns | {at: Numbers(marks[at], booleans[at], fills[at]) for at in booleans}


def _leave_out_useless(found: Gathered) -> None:
    table, roles = found.table, found.roles
    most_labels = max(_FEW_LABELS, _IDENTIFIER_SHARE * len(found))
    for role in ("propensity", "pool", "weight", "count", "time"):
        if found.of(role) is not None and found.of(role).is_empty:
            at = roles.taken.pop(role)
            roles.left_out[at] = "empty"
            table.warnings.append(f"The {role} column {table.title(at)} is empty.")
    for at, column in found.features.items():
        if at in roles.asked or isinstance(column, Tags):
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
