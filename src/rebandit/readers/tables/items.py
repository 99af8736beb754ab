"""The arms' features: from a table of items, or from a log's columns about the item shown."""

import numpy as np
from scipy import sparse

from rebandit._utils.formatting import listed
from rebandit.checks import Floats, Indices
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.contexts import dense_blocks
from rebandit.logs.labels import LabelIndex
from rebandit.logs.log import Log
from rebandit.readers.tables.bad_rows import good_rows
from rebandit.readers.tables.features import Features, build_features
from rebandit.readers.tables.gather import gather
from rebandit.readers.tables.nested import expand_nested
from rebandit.readers.tables.roles import item_roles
from rebandit.readers.tables.source import Options, Table, option

MOST_VALUES = 2**27  # arms × their features


def with_items(log: Log, table: Table, options: Options) -> Log:
    """The log, with each arm's row of the table as its features."""
    expand_nested(table, Options(ignore=options.ignore, categorical=options.categorical))
    found = gather(table, item_roles(table, options.arm, options), options)
    good, items = good_rows(found, options), found.of("arm")
    if not found.features:
        raise table.error(f"no column describes the items. Name one with {option('categorical')}.")
    names, codes = list(items.code_of), items.values()[good]
    features = build_features(table, found.features, good, options.scale)
    means, counts = _means(table, features, codes, len(names))
    rows = {name: row for name, row, count in zip(names, means, counts, strict=True) if count}
    names, index = list(rows), LabelIndex(rows)
    if missing := [repr(arm) for arm in log.arm_names if index.get(arm) is None]:
        raise table.error(f"it has no row for the log's arms {listed(missing, 5)}. Add each.")
    arms = [names[index.get(arm) or 0] for arm in log.arm_names]
    unshown = {name: rows[name].tolist() for name in sorted(rows.keys() - set(arms))}
    notes = [*log.notes, f"The arms' features, from {table.name}: {_listed(features)}."]
    if unshown:
        notes.append(f"{len(unshown):,} of its items are not in the log, so they are no arms.")
    return log._replace(
        arm_features=np.array([rows[arm] for arm in arms]),
        _catalogue=Catalogue(features.coding, unshown),
        notes=notes,
        warnings=[*log.warnings, *(f"{table.name}: {each}" for each in table.warnings)],
    )


def with_item_columns(log: Log, table: Table, features: Features) -> Log:
    """The log, with the `features` that each arm had when it was shown."""
    before = len(table.warnings)
    means, counts = _means(table, features, log.actions, log.n_arms)
    if unshown := [repr(log.arm_names[arm]) for arm in np.flatnonzero(counts == 0).tolist()]:
        means[counts == 0] = means[counts > 0].mean(axis=0)
        table.warnings.append(
            f"The arms {listed(unshown, most=5)} were never shown, so they get the others' mean "
            f"features. Give a table of them all with {option('items')}."
        )
    return log._replace(
        arm_features=means,
        _catalogue=Catalogue(features.coding, {}),
        notes=[*log.notes, f"The arms' features, from the log's own columns: {_listed(features)}."],
        warnings=[*log.warnings, *table.warnings[before:]],
    )


def _means(table: Table, features: Features, items: Indices, n_items: int) -> tuple[Floats, Floats]:
    """Each item's features and number of rows. Where its rows differ, it gets their mean."""
    if n_items * features.coding.width > MOST_VALUES:
        cause = f"{n_items:,} items with {features.coding.width:,} features each are over the limit"
        raise table.error(f"{cause} of {MOST_VALUES:,} values. Use fewer of their columns.")
    present, first = np.unique(items, return_index=True)
    firsts, drifts = np.zeros((2, n_items, features.coding.width))
    firsts[present], start = np.asarray(features.contexts[first]), 0
    varies = np.zeros(features.coding.width, dtype=bool)
    for block in dense_blocks(features.contexts):
        own, start = items[start : start + len(block)], start + len(block)
        apart = block - firsts[own]
        varies |= apart.any(axis=0)
        drifts += sparse.eye_array(n_items, format="csr")[own].T @ apart
    if varies.any():
        table.warnings.append(
            f"{features.coding.feature_names[varies.argmax()]!r} differs between the rows of one "
            "item, so the item gets their mean. If it does not describe the item, leave it out."
        )
    counts = np.bincount(items, minlength=n_items).astype(np.float64)
    return firsts + drifts / counts.clip(1)[:, None], counts


def _listed(features: Features) -> str:
    return listed(["a constant", *(repr(column.name) for column in features.coding.columns)])
