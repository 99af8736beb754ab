"""From a table to a Log, with a record of what was taken for what."""

import re
from dataclasses import replace

import numpy as np

from rebandit._utils.column_names import key
from rebandit._utils.formatting import listed
from rebandit.checks import Floats, Indices, Mask
from rebandit.diagnostics.treatment import one_arms_probability
from rebandit.errors import InputError
from rebandit.logs.coding import Coding
from rebandit.logs.contexts import MOST_SPARSE_FEATURES
from rebandit.logs.labels import in_order, own_names
from rebandit.logs.log import Log
from rebandit.logs.order import in_time_order
from rebandit.logs.pools import coded_pools
from rebandit.readers.tables import guesses
from rebandit.readers.tables.bad_rows import good_rows
from rebandit.readers.tables.columns import Numbers
from rebandit.readers.tables.counts import ask_about_unnamed_counts, counted_clicks, expand_counts
from rebandit.readers.tables.features import build_features, check_width
from rebandit.readers.tables.gather import Gathered, gather
from rebandit.readers.tables.items import with_item_columns
from rebandit.readers.tables.nested import expand_nested
from rebandit.readers.tables.roles import assign_roles
from rebandit.readers.tables.slots import find_slots, leave_out_slot_features
from rebandit.readers.tables.source import Options, Table, option

_TRIAL = re.compile("treat|control|placebo|holdout|exposed")


def assemble(table: Table, options: Options) -> Log:
    """Read the table to its end and make it a log."""
    if options.features is None and len(table.columns) - len(options.ignore) > MOST_SPARSE_FEATURES:
        cause = f"there are {len(table.columns):,} columns, over {MOST_SPARSE_FEATURES:,} features"
        raise table.error(f"{cause}. Choose some with {option('features')}.")
    expand_nested(table, options)
    found = gather(table, assign_roles(table, options), options)
    taken, pools = found.roles.taken, None
    find_slots(found, options)
    if "position" in taken:
        leave_out_slot_features(found)
    check_width(table, found.features | found.items)
    numeric = ("reward", "propensity", "weight", "count", "time")
    columns = {role: found.of(role).values() for role in numeric if role in taken}
    # Asked first: what to do about its missing cells depends on what the column is.
    if "weight" in taken and options.weight is None:
        guesses.check_plain_weights(table, taken["weight"], columns["weight"], columns["reward"])
    good = good_rows(found, options)
    if "count" in taken:
        if (clicks := counted_clicks(found, good, options)) is not None:
            columns["clicks"] = clicks
        good &= columns["count"] > 0
    else:
        ask_about_unnamed_counts(found, good)
    if "weight" in taken:
        good &= _has_weight(found, columns["weight"], good)
    if "propensity" in taken:
        _check_propensities(found, columns["propensity"], good)
    columns = {role: values[good] for role, values in columns.items()}
    arms = _arm_labels(found, good)
    if found.offered:
        rank_of = {name: rank for rank, name in enumerate(arms)}
        offered = [[rank_of.get(name, -1) for name in names] for names in found.offered]
        pools = coded_pools(found.of("pool").values()[good], offered)
    features = build_features(table, found.features, good, options.scale)
    guesses.check_lists_of_arms(table, taken["arm"], arms)
    log = Log(
        features.contexts,
        found.of("arm").ranks(arms)[found.of("arm").values()[good]],
        columns["reward"],
        pools=pools,
        propensities=columns.get("propensity"),
        times=columns.get("time"),
        clusters=_clusters(found, good, options),
        weights=columns.get("weight"),
        arm_names=own_names(arms),
        feature_names=features.coding.feature_names,
        notes=[*table.notes, *_notes(found, features.coding, options)],
        warnings=table.warnings,
        _coding=features.coding,
        _rows=np.arange(len(good), dtype=np.min_scalar_type(len(good)))[good],
    )
    if "position" in taken:
        log = _with_slots(log, found, good)
    if found.items:
        items = build_features(table, found.items, good, options.scale)
        log = with_item_columns(log, table, items)
    if "count" in taken and ((columns["count"] != 1).any()):
        log = expand_counts(log, columns["count"], columns.get("clicks"), found)
    if log.propensities is not None and log.n_arms == 2 and log._slots is None:
        log = _with_propensities_of_arms_shown(log, log.propensities, found, options)
    log = in_time_order(log) if options.sort_by_time else log
    return log if options.cost is None else log._replace(rewards=0.0 - log.rewards)


def _with_slots(log: Log, found: Gathered, good: Mask) -> Log:
    pages, users = found.of("page") and found.of("page").values()[good], log.clusters
    if pages is not None and users is not None:
        # A row that names no user has that of its page.
        own, latest = found.of("cluster").values()[good], np.full(pages.max() + 1, -(2**31))
        np.maximum.at(latest, pages, own)
        users = np.where(own < 0, latest[pages], own)
    at, positions = found.roles.taken["position"], found.of("position").numbers()[good]
    coding = replace(log._columns, position=found.table.columns[at])
    try:
        return log._replace(positions=positions, pages=pages, clusters=users, _coding=coding)
    except InputError as error:
        remedy = f"If each row is a choice of its own, list this column in {option('categorical')}."
        raise found.table.error(f"{error} {remedy}", column=at) from None


def _arm_labels(found: Gathered, good: Mask) -> list[str]:
    """Every arm shown or on offer, in order."""
    labels = set(found.of("arm").counts(good))
    if found.offered:
        labels.update(*(found.offered[code] for code in np.unique(found.of("pool").values()[good])))
    if len(labels) < 2:
        cause = f"every event shows the one arm {labels.pop()!r}, so there is nothing to choose"
        remedy = f"Name another column with {option('arm')}, or part labels by {option('labels')}"
        raise found.table.error(f"{cause} between. {remedy}.", column=found.roles.taken["arm"])
    return in_order(list(labels))


def _check_propensities(found: Gathered, values: Floats, good: Mask) -> None:
    """These rows are never dropped: which ones lack a propensity may depend on the arm."""
    bad = good & ~((values > 0) & (values <= 1))
    fault = f"the propensity is {values[bad.argmax()]:.10g}"
    if np.isnan(values[bad.argmax()]):
        is_first = bad.argmax() == np.isnan(values).argmax()
        fault = found.of("propensity").fault() if is_first else "the value is not a number"
    cause = (
        f"{fault}, but every event needs a propensity above 0 and at most 1 ({bad.sum():,} of "
        f"{len(bad):,} rows have none). Correct the column or, if logging was uniform, leave it "
        f"out with {option('ignore')}."
    )
    found.refuse("propensity", bad, cause)


def _with_propensities_of_arms_shown(log: Log, p: Floats, found: Gathered, options: Options) -> Log:
    table, taken = found.table, found.roles.taken
    names = map(key, (table.columns[taken["arm"]], *log.arm_names))
    one = one_arms_probability(log.actions, p, any(map(_TRIAL.match, names)))
    if one is None or (options.propensity and not one.is_sure):
        return log
    reading = f"the probability of arm {log.arm_names[one.arm]!r} in every row"
    if not one.is_sure:
        cause = f"this may be {reading}: if so, write 1 minus it in the other arm's rows"
        remedy = f"Once it is that of the arm shown, name it with {option('propensity')}"
        raise table.error(f"{cause}. {remedy}.", column=taken["propensity"])
    note = f"The arms show that the propensity is {reading}, so the other arm gets 1 minus it."
    shown = np.where((log.actions == one.arm) | (p == 1), p, 1 - p)
    return log._replace(propensities=shown, notes=[*log.notes, note])


def _clusters(found: Gathered, good: Mask, options: Options) -> Indices | None:
    """A column that was found by its name is used only if it has several users, and some return."""
    if found.of("cluster") is None:
        return None
    codes = found.of("cluster").values()[good]
    if options.cluster is None:
        n_users = np.count_nonzero(np.bincount(codes - codes.min()))
        if n_users == 1 or codes.max() < 0 or (n_users == len(codes) and not found.of("count")):
            found.roles.left_out[found.roles.taken.pop("cluster")] = "an identifier"
            return None
    return codes


def _has_weight(found: Gathered, weights: Floats, good: Mask) -> Mask:
    bad = good & (weights < 0)
    found.refuse("weight", bad, f"a weight is a number from 0, not {weights[bad.argmax()]:g}.")
    found.refuse("weight", good & ~weights[good].any(), "every weight is 0, so no row counts.")
    if n_zeros := np.count_nonzero(weights[good] == 0):
        found.table.notes.append(f"{n_zeros:,} rows of weight 0 are left out.")
    return weights > 0


def _notes(found: Gathered, coding: Coding, options: Options) -> list[str]:
    table, roles = found.table, found.roles
    taken = [
        (r, at) for r, at in roles.taken.items() if (r, at) != ("event", roles.taken.get("page"))
    ]
    notes = [f"{role.capitalize()}: column {table.title(at)}." for role, at in taken]
    notes += ["The reward's column is a cost, so the reward is minus it."] * bool(options.cost)
    if "propensity" not in roles.taken:
        notes.append("No propensities: logging is taken to be uniform over the arms on offer.")
    if "position" in roles.taken:
        are_apart = not {"page", "cluster"} & {*roles.taken}
        alone = " With no page column, slots count as independent." * are_apart
        notes.append(f"Each row is one slot of a page. A value is the mean reward a slot.{alone}")
    if "time" in roles.taken:
        use = "are sorted by time" if options.sort_by_time else "keep their places"
        notes.append(f"Rows {use}. Learners follow the times, which are no feature.")
    return notes + feature_notes(found, coding, options)


def feature_notes(found: Gathered, coding: Coding, options: Options) -> list[str]:
    """How the features are coded, and which columns are left out."""
    table, roles, notes = found.table, found.roles, []
    if numeric := [repr(column.name) for column in coding.columns if column.levels is None]:
        treatment = "scaled to mean 0 and variance 1" if options.scale else "as given"
        notes.append(f"Numeric features, {treatment}: {listed(numeric, most=40)}.")
    if filled := [repr(column.name) for column in coding.columns if column.flagged]:
        notes.append(f"Missing numbers get the mean, and a feature marks them: {listed(filled)}.")
    for column in filter(lambda column: column.levels, coding.columns):
        shown = [repr(n if len(n) <= 20 else f"{n[:8]}...") for n in column.levels or ()]
        notes.append(f"One-hot coded: {column.name!r} ({listed(shown, most=6)}).")
    notes.append("A constant feature is added.")
    columns = sorted(found.columns.items())
    if commas := [table.title(at) for at, c in columns if isinstance(c, Numbers) and c.mark == ","]:
        notes.append(f"Decimal commas in: {listed(commas)}.")
    for reason in dict.fromkeys(roles.left_out.values()):
        titles = [table.title(at) for at, why in roles.left_out.items() if why == reason]
        notes.append(f"Left out ({reason}): {listed(titles, most=8)}.")
    return notes
