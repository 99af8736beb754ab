"""From a table to a Log, with a record of what was taken for what."""

from typing import Any

import numpy as np

from rebandit.checks import LARGEST_VALUE, Floats
from rebandit.logs.coding import Coding
from rebandit.logs.labels import own_names
from rebandit.logs.log import Log
from rebandit.readers.spelling import in_order
from rebandit.readers.tables import guesses, times
from rebandit.readers.tables.columns import Mask, Numbers
from rebandit.readers.tables.counts import repeated, row_counts
from rebandit.readers.tables.features import build_features
from rebandit.readers.tables.gather import Gathered, gather, good_rows
from rebandit.readers.tables.items import with_item_columns
from rebandit.readers.tables.nested import expand_nested
from rebandit.readers.tables.offers import offered_pools
from rebandit.readers.tables.roles import assign_roles
from rebandit.readers.tables.source import Options, Table, listed, option


def assemble(table: Table, options: Options) -> Log:
    """Read the table to its end and make it a log."""
    expand_nested(table, options)
    found = gather(table, assign_roles(table, options), options)
    good = good_rows(found, options.drop_bad_rows)
    if (counts := row_counts(found, good)) is not None:
        good &= counts > 0
    readings = times.readings(found.times, good) if found.times else []
    order = _order_in_time(found, readings, good, options.sort_by_time)
    found.times.clear()
    rows = good if order is None else np.flatnonzero(good)[order]
    arms = _arm_labels(found, good)
    pools = None
    if found.offered:
        pools = offered_pools(found.of("pool").codes(rows), found.offered, arms)
    propensities = _propensities(found, good, rows)
    features = build_features(table, found.features, good, order, options.scale)
    traits = build_features(table, found.items, good, order, options.scale) if found.items else None
    guesses.check_slates(table, found.roles.taken["arm"], arms)
    guesses.check_labels(table, found.roles.taken["arm"], arms)
    log = Log(
        features.contexts,
        found.of("arm").ranks(arms)[found.of("arm").codes(rows)],
        np.concatenate(found.of("reward").chunks)[rows],
        pools=pools,
        propensities=propensities,
        times=_seconds(readings, order),
        clusters=None if found.of("cluster") is None else found.of("cluster").codes(rows),
        arm_names=own_names(arms),
        feature_names=features.coding.feature_names,
        notes=[*table.notes, *_notes(found, features.coding, options)],
        warnings=found.warnings,
        _coding=features.coding,
    )
    if traits is not None:
        log = with_item_columns(log, table, traits)
    if counts is not None:
        log = repeated(log, counts[rows], found, options.count is None)
    if options.cost is not None:
        log = log._replace(rewards=0.0 - log.rewards)
    return log


def _arm_labels(found: Gathered, good: Mask) -> list[str]:
    """Every arm shown or on offer, in order."""
    labels = set(found.of("arm").used(good))
    if found.offered:
        labels.update(*(found.offered[code] for code in np.unique(found.of("pool").codes(good))))
    if len(labels) < 2:
        raise found.table.error(
            f"every event shows the one arm {labels.pop()!r}, so there is nothing to choose "
            f"between. If another column holds the arm, name it with {option('arm')}.",
            column=found.roles.taken["arm"],
        )
    return in_order(list(labels))


def _propensities(found: Gathered, good: Mask, rows: Any) -> Floats | None:
    if found.of("propensity") is None:
        return None
    values = np.concatenate(found.of("propensity").chunks)
    # These rows are never dropped: which ones lack a propensity may depend on the arm.
    bad = good & ~((values > 0) & (values <= 1))
    if bad.any():
        row = int(bad.argmax())
        fault = f"the propensity is {values[row]:.10g}"
        if np.isnan(values[row]):
            is_first = row == np.isnan(values).argmax()
            fault = found.of("propensity").fault() if is_first else "the value is no number"
        raise found.table.error(
            f"{fault}, but every event needs a propensity above 0 and at most 1 "
            f"({bad.sum():,} of {len(bad):,} rows have none). Mend the column or, if logging was "
            f"uniform, leave it out with {option('ignore')}.",
            found.place(row),
            found.roles.taken["propensity"],
        )
    return values[rows]


def _seconds(readings: list[times.Reading], order: Any) -> Floats | None:
    """The times, unless they can be read in ways that disagree."""
    if not readings:
        return None
    first, *others = (each.ticks / each.per_second for each in readings)
    if any((other != first).any() for other in others) or np.abs(first).max() > LARGEST_VALUE:
        return None
    return first if order is None else first[order]


def _order_in_time(found: Gathered, readings: list[times.Reading], good: Mask, sort: bool) -> Any:
    """The order to put the good rows in, or None to keep the table's."""
    if not found.times:
        return None
    table, at = found.table, found.roles.taken["time"]
    backwards = [values[1:] < values[:-1] for values, _ in readings]
    if not sort:
        if backwards and all(steps.any() for steps in backwards):
            row = np.flatnonzero(good)[max(steps.argmax() for steps in backwards) + 1]
            found.warnings.append(
                f"Column {table.title(at)} goes back in time ({table.unit} {found.place(row)}), "
                f"and replay takes events in the table's order. To sort them, use "
                f"{option('sort_by_time')}."
            )
        return None
    orders = [np.argsort(values, kind="stable") for values, _ in readings]
    if not orders or any((other != orders[0]).any() for other in orders):
        cause = "day and month could be either way round" if orders else "not every cell is a time"
        raise table.error(
            f"{cause}, so the rows cannot be sorted. Write times as 2024-01-31 09:30:00.", column=at
        )
    return orders[0]


def _notes(found: Gathered, coding: Coding, options: Options) -> list[str]:
    table, roles = found.table, found.roles
    notes = [
        f"{role.capitalize()}: column {table.title(roles.taken[role])}."
        for role in ("arm", "reward", "propensity", "pool", "cluster")
        if role in roles.taken
    ]
    if options.cost is not None:
        notes.append("That column is a cost, so the reward is minus it.")
    if "propensity" not in roles.taken:
        notes.append("No propensities: logging is taken to be uniform over the arms on offer.")
    if "time" in roles.taken:
        use = "are sorted by it" if options.sort_by_time else "keep the table's order"
        notes.append(f"Time: column {table.title(roles.taken['time'])}, no feature; events {use}.")
    numeric = [repr(column.name) for column in coding.columns if column.levels is None]
    if numeric:
        treatment = "scaled to mean 0 and variance 1" if options.scale else "as given"
        notes.append(f"Numeric features, {treatment}: {listed(numeric, most=40)}.")
    if filled := [repr(column.name) for column in coding.columns if column.flagged]:
        notes.append(
            f"Missing numbers get the mean, and set a feature that says so: {listed(filled)}."
        )
    for column in filter(lambda column: column.levels, coding.columns):
        shown = [
            repr(name if len(name) <= 20 else f"{name[:8]}...") for name in column.levels or ()
        ]
        notes.append(f"One-hot coded: {column.name!r} ({listed(shown, most=6)}).")
    notes.append("A constant feature is added.")
    columns = sorted(found.columns.items())
    if commas := [table.title(at) for at, c in columns if isinstance(c, Numbers) and c.mark == ","]:
        notes.append(f"Decimal commas in: {listed(commas)}.")
    for reason in dict.fromkeys(roles.left_out.values()):
        titles = [table.title(at) for at, why in roles.left_out.items() if why == reason]
        notes.append(f"Left out ({reason}): {listed(titles, most=8)}.")
    return notes
