"""From a table to a Log, with a record of what was taken for what."""

from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.column_names import key
from rebandit.checks import LARGEST_VALUE, Floats, Indices, Mask
from rebandit.logs.coding import Coding
from rebandit.logs.labels import own_names
from rebandit.logs.log import Log, as_log
from rebandit.readers.spelling import in_order
from rebandit.readers.tables import guesses, times
from rebandit.readers.tables.columns import Numbers, offered_pools
from rebandit.readers.tables.features import build_features
from rebandit.readers.tables.gather import Gathered, gather, good_rows
from rebandit.readers.tables.items import with_item_columns
from rebandit.readers.tables.nested import expand_nested
from rebandit.readers.tables.roles import PLAIN_WEIGHTS, TOTALS, TRIALS, assign_roles
from rebandit.readers.tables.source import Options, Table, listed, option

_MOST_EVENTS, _MOST_VALUES = 10**8, 10**9


def assemble(table: Table, options: Options) -> Log:
    """Read the table to its end and make it a log."""
    expand_nested(table, options)
    found = gather(table, assign_roles(table, options), options)
    # Asked first: what to do about its missing cells depends on what the column is.
    if found.of("weight") is not None and options.weight is None:
        at = found.roles.taken["weight"]
        if key(table.columns[at]) in PLAIN_WEIGHTS:
            columns = (np.concatenate(found.of(role).chunks) for role in ("weight", "reward"))
            guesses.check_plain_weights(table, at, *columns)
    good = good_rows(found, options.drop_bad_rows)
    if (counts := _row_counts(found, good)) is not None:
        good &= counts > 0
    if (weights := _row_weights(found, good)) is not None:
        good &= weights > 0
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
    items = build_features(table, found.items, good, order, options.scale) if found.items else None
    guesses.check_slates(table, found.roles.taken["arm"], arms)
    guesses.check_labels(table, found.roles.taken["arm"], arms)
    log = Log(
        features.contexts,
        found.of("arm").ranks(arms)[found.of("arm").codes(rows)],
        np.concatenate(found.of("reward").chunks)[rows],
        pools=pools,
        propensities=propensities,
        times=_seconds(readings, order),
        clusters=_clusters(found, rows, options),
        weights=None if weights is None else weights[rows],
        arm_names=own_names(arms),
        feature_names=features.coding.feature_names,
        notes=[*table.notes, *_notes(found, features.coding, options)],
        warnings=found.table.warnings,
        _coding=features.coding,
    )
    if items is not None:
        log = with_item_columns(log, table, items)
    if counts is not None:
        log = _expand_counts(log, counts[rows], found, options.count is None)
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
            fault = found.of("propensity").fault() if is_first else "the value is not a number"
        raise found.table.error(
            f"{fault}, but every event needs a propensity above 0 and at most 1 "
            f"({bad.sum():,} of {len(bad):,} rows have none). Correct the column or, if logging "
            f"was uniform, leave it out with {option('ignore')}.",
            found.place(row),
            found.roles.taken["propensity"],
        )
    return values[rows]


def _clusters(found: Gathered, rows: Any, options: Options) -> Indices | None:
    """A column that was found by its name is used only if it has several users, and some return."""
    if found.of("cluster") is None:
        return None
    codes = found.of("cluster").codes(rows)
    if options.cluster is None:
        n_users, counted = (
            np.count_nonzero(np.bincount(codes - codes.min())),
            "count" in found.roles.taken,
        )
        if n_users == 1 or codes.max() < 0 or (n_users == len(codes) and not counted):
            found.roles.left_out[found.roles.taken.pop("cluster")] = "an identifier"
            return None
    return codes


def _row_weights(found: Gathered, good: Mask) -> Floats | None:
    if found.of("weight") is None:
        return None
    table, at = found.table, found.roles.taken["weight"]
    weights = np.concatenate(found.of("weight").chunks)
    if (bad := good & (weights < 0)).any():
        cause = f"a row's weight is a number from 0, not {weights[bad.argmax()]:g}."
        raise table.error(cause, found.place(int(bad.argmax())), at)
    if not weights[good].any():
        raise table.error("every weight is 0, so no row counts.", column=at)
    if n_zeros := np.count_nonzero(weights[good] == 0):
        table.notes.append(f"{n_zeros:,} rows of weight 0 are left out.")
    return weights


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
            table.warnings.append(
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
        for role in ("arm", "reward", "propensity", "pool", "cluster", "weight")
        if role in roles.taken
    ]
    if options.cost is not None:
        notes.append("That column is a cost, so the reward is minus it.")
    if "propensity" not in roles.taken:
        notes.append("No propensities: logging is taken to be uniform over the arms on offer.")
    if "time" in roles.taken:
        use = "are sorted by it" if options.sort_by_time else "keep the table's order"
        notes.append(
            f"Time: column {table.title(roles.taken['time'])}, not a feature; events {use}."
        )
    numeric = [repr(column.name) for column in coding.columns if column.levels is None]
    if numeric:
        treatment = "scaled to mean 0 and variance 1" if options.scale else "as given"
        notes.append(f"Numeric features, {treatment}: {listed(numeric, most=40)}.")
    if filled := [repr(column.name) for column in coding.columns if column.flagged]:
        notes.append(
            f"Missing numbers get the mean, and a 0 or 1 feature marks them: {listed(filled)}."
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


def _row_counts(found: Gathered, good: Mask) -> Floats | None:
    """Each row's number of events, if the table says."""
    if found.of("count") is None:
        return None
    counts, at = np.concatenate(found.of("count").chunks), found.roles.taken["count"]
    if (bad := good & ((counts < 0) | (counts != counts.round()))).any():
        cause = f"a count of events is a whole number from 0, not {counts[bad.argmax()]:g}."
        if counts[bad.argmax()] > 0:
            cause += f" If it says how much each row counts, name it with {option('weight')}."
        raise found.table.error(cause, found.place(int(bad.argmax())), at)
    if not 0 < (total := counts[good].sum()) <= _MOST_EVENTS:
        cause = f"the counts add up to {total:,.0f} events, and must be from 1 to {_MOST_EVENTS:,}."
        raise found.table.error(cause, column=at)
    return counts


def _expand_counts(log: Log, counts: Floats, found: Gathered, guessed: bool) -> Log:
    """Every event by itself, shuffled within its time: they cannot have come in blocks."""
    table, at, reward = found.table, found.roles.taken["count"], found.roles.taken["reward"]
    if counts.sum() * min(log.n_features, len(found.features) * 64 + 1) > _MOST_VALUES:
        raise table.error(
            f"{counts.sum():,.0f} events of {log.n_features:,} features are over the limit of "
            f"{_MOST_VALUES:,} values. Use fewer features.",
            column=at,
        )
    sizes = counts.astype(np.int64)
    rows = np.repeat(np.arange(len(log)), sizes)
    rewards, meaning = log.rewards[rows], "which all get the row's reward"
    clicks = _clicks(log.rewards, counts, key(table.columns[reward]), key(table.columns[at]))
    if clicks is not None:
        if ((clicks < 0) | (clicks > counts) | (clicks != clicks.round())).any():
            raise table.error(
                f"since {table.title(at)} counts events, this is read as each row's number of "
                "clicks, but it is not always a whole number up to that count. A total of any "
                "other reward hides how single events varied. Give each event its own row.",
                column=reward,
            )
        within = np.arange(len(rows)) - np.repeat(sizes.cumsum() - sizes, sizes)
        rewards = 1.0 * (within < clicks[rows])
        meaning = f"and {table.title(reward)} gives their clicks"
    order = seeds.generator(0, "counted rows").permutation(len(rows))
    if sizes.max() == 1:
        order.sort()
    elif log.times is not None:
        order = order[np.argsort(log.times[rows[order]], kind="stable")]
    events = log[rows[order]]
    events.rewards = rewards[order]
    note = (
        f"Column {table.title(at)} counts the events in each row, {meaning}. The events are put "
        "in random order."
    )
    events.notes += (note,)
    if guessed:
        events.warnings += (
            f"{note} That is a guess from the column's name. If it is right, name the column with "
            f"{option('count')}. If the column is a feature, list it in {option('features')}.",
        )
    return as_log(events)


def _clicks(rewards: Floats, counts: Floats, reward: str, count: str) -> Floats | None:
    """Each row's clicks, if the names and values say that the reward is a total or a rate."""
    trials, single = count in map(key, TRIALS), np.isin(rewards, (0, 1)).all()
    if reward in TOTALS or (trials and not single and (rewards == rewards.round()).all()):
        return rewards
    if (trials or reward.endswith(("ctr", "rate"))) and not single:
        return (rewards * counts).round() if 0 <= rewards.min() <= rewards.max() <= 1 else rewards
    return None
