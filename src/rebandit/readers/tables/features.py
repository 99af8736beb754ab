"""From feature columns to contexts: a constant, the numbers, and a 0 or 1 for each category."""

from typing import Any, NamedTuple

import numpy as np

from rebandit.checks import Floats, Mask
from rebandit.logs.coding import Coded, Coding
from rebandit.logs.contexts import MOST_SPARSE_FEATURES, Contexts, SparseContexts
from rebandit.logs.labels import EMPTY
from rebandit.readers.spelling import in_order, is_tag
from rebandit.readers.tables.columns import GAP, Column, Labels
from rebandit.readers.tables.guesses import check_labels
from rebandit.readers.tables.source import Table, option

DENSE_UP_TO_BYTES = 2**28


class Features(NamedTuple):
    contexts: Contexts
    coding: Coding


def check_width(table: Table, features: dict[int, Column]) -> None:
    """Refuse more features than a log can index, naming the column that is to blame."""
    widths = {at: len(c.code_of) if isinstance(c, Labels) else 1 for at, c in features.items()}
    if 1 + sum(widths.values()) <= MOST_SPARSE_FEATURES:
        return
    widest = max(widths, key=widths.__getitem__)
    limit = f"A log holds {MOST_SPARSE_FEATURES:,} features."
    if widths[widest] <= len(features):
        raise table.error(
            f"there are too many columns. {limit} Choose some with {option('features')}."
        )
    raise table.error(
        f"it has at least {widths[widest]:,} different values, as an identifier would. {limit} "
        f"Leave it out with {option('ignore')}.",
        column=widest,
    )


def build_features(
    table: Table, columns: dict[int, Column], good: Mask, order: Any, scale: bool
) -> Features:
    """The contexts of the `good` rows, in `order` if one is given. This empties the columns."""
    coded, width, n_rows = {}, 1, int(good.sum())
    for at, column in columns.items():
        coded[at] = _coded(table, at, column, width, good, scale)
        width += len(coded[at].feature_names)
        check_labels(table, at, list(coded[at].levels or ()))
    coding = Coding(tuple(coded.values()), width)
    if not columns:
        return Features(np.ones((n_rows, 1)), coding)
    ranks = {at: c.ranks(coded[at].levels) for at, c in columns.items() if isinstance(c, Labels)}
    firsts = [
        0,
        *(each.first + flag for each in coded.values() for flag in range(1 + each.flagged)),
    ]
    n_entries = len(firsts)
    sparse = n_rows * width * 8 > DENSE_UP_TO_BYTES and width > 2 * n_entries
    values = np.zeros((n_rows, n_entries if sparse else width))
    places = np.zeros((n_rows, n_entries if sparse else 0), dtype=np.uint16)
    targets = None if order is None else np.argsort(order)

    # Each chunk is freed as it is copied, so the table and the contexts are never both held whole.
    read = written = 0
    while read < len(good):
        chunks = {at: column.chunks.pop(0) for at, column in columns.items()}
        size = len(next(iter(chunks.values())))
        kept = good[read : read + size]
        rows = slice(written, written + int(kept.sum()))
        entries = np.ones((n_entries, rows.stop - rows.start))
        features = np.repeat(np.array(firsts)[:, np.newaxis], entries.shape[1], axis=1)
        entry = 1
        for at, chunk in chunks.items():
            own, cells = coded[at], chunk[kept]
            if at in ranks:
                features[entry] += np.take(ranks[at], cells.astype(np.intp))
            else:
                if own.flagged:
                    entries[entry + 1] = cells == GAP
                    cells = np.where(cells == GAP, own.fill or 0.0, cells)
                entries[entry] = (cells - own.mean) / own.spread
            entry += 1 + own.flagged
        where = rows if targets is None else targets[rows]
        if sparse:
            values[where], places[where] = entries.T, features.T
        elif ranks:
            block = np.zeros((entries.shape[1], width))
            np.put_along_axis(block, features.T, entries.T, axis=1)
            values[where] = block
        else:
            values[where] = entries.T
        read, written = read + size, rows.stop
    if not sparse:
        return Features(values, coding)
    offsets = np.arange(n_rows + 1, dtype=np.int64) * n_entries
    stored = None if len(ranks) == len(columns) else values.ravel()
    return Features(SparseContexts(offsets, places.ravel(), width, stored), coding)


def _coded(table: Table, at: int, column: Column, first: int, good: Mask, scale: bool) -> Coded:
    name = table.columns[at]
    optional = name in table.parents
    if isinstance(column, Labels):
        used = column.used(good)
        levels = in_order([each for each in used if each != EMPTY]) + [EMPTY] * (EMPTY in used)
        return Coded(name, first, tuple(levels), optional=optional)
    mean, spread, flagged = 0.0, 1.0, False
    fill = 0.0 if optional and is_tag(name, table.parents[name]) else None
    if scale or column.fills:
        values: Floats = np.concatenate(column.chunks)[good]
        flagged, values = bool((values == GAP).any()), values[values != GAP]
        centre = float(values.mean()) if len(values) else 0.0
        fill = centre if column.fills and fill is None else fill
        if scale and len(values):
            flat = values.min() == values.max()
            mean, spread = (float(values[0]), 1.0) if flat else (centre, float(values.std()) or 1.0)
    return Coded(name, first, None, mean, spread, column.mark, fill, flagged, optional)
