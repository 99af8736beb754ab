"""From feature columns to contexts: a constant, the numbers, and a 0 or 1 for each category."""

from typing import NamedTuple

import numpy as np

from rebandit.checks import Floats, Mask
from rebandit.logs.coding import Coded, Coding
from rebandit.logs.contexts import MOST_SPARSE_FEATURES, Contexts, SparseContexts, with_ones
from rebandit.logs.labels import EMPTY, in_order
from rebandit.readers.tables.columns import GAP, Column, Labels, Tags
from rebandit.readers.tables.source import Table, option

DENSE_UP_TO_BYTES = 2**28


class Features(NamedTuple):
    contexts: Contexts
    coding: Coding


def check_width(table: Table, features: dict[int, Column]) -> None:
    """Refuse more features than a log can index, naming the column that is to blame."""
    widths = {at: len(c.code_of) if isinstance(c, Labels) else 1 for at, c in features.items()}
    if 1 + sum(widths.values()) > MOST_SPARSE_FEATURES:
        widest = max(widths, key=widths.__getitem__)
        cause = f"it has {widths[widest]:,} values or more. A log holds {MOST_SPARSE_FEATURES:,}"
        raise table.error(f"{cause} features. Leave it out with {option('ignore')}.", None, widest)


def build_features(table: Table, columns: dict[int, Column], good: Mask, scale: bool) -> Features:
    """The contexts of the `good` rows. This empties the columns."""
    every: list[Coded] = []
    coded, tagged, width = {}, [], 1
    for at, column in columns.items():
        if isinstance(column, Tags):
            kept = good[rows := column.rows()]
            words = sorted(column.counts(kept))
            every += [Coded(w, width + n, fill=0.0, optional=True) for n, w in enumerate(words)]
            features = width + column.ranks(words)[column.values()[kept]]
            tagged.append(np.stack([rows[kept], features]))
            width += len(words)
        else:
            coded[at] = _coded(table, at, column, width, good, scale)
            every.append(coded[at])
            width += len(coded[at].feature_names)
    contexts = _contexts({at: columns[at] for at in coded}, coded, width, good)
    if tagged:
        rows, features = np.hstack(tagged)
        contexts = with_ones(contexts, good.cumsum()[rows] - 1, features)
    return Features(contexts, Coding(tuple(every), width))


def _contexts(
    columns: dict[int, Column], coded: dict[int, Coded], width: int, good: Mask
) -> Contexts:
    n_rows = int(good.sum())
    ranks = {at: c.ranks(coded[at].levels) for at, c in columns.items() if isinstance(c, Labels)}
    firsts = [0, *(own.first + flag for own in coded.values() for flag in range(1 + own.flagged))]
    n_entries = len(firsts)
    sparse = n_rows * width * 8 > DENSE_UP_TO_BYTES and width > 2 * n_entries
    values = np.zeros((n_rows, n_entries if sparse else width))
    places = np.zeros((n_rows, n_entries if sparse else 0), dtype=np.uint16)

    # Each chunk is freed as it is copied, so the table and the contexts are never both held whole.
    read = written = 0
    while read < len(good):
        chunks = {at: column.chunks.pop(0) for at, column in columns.items()}
        size = max(map(len, chunks.values()), default=len(good))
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
        if sparse:
            values[rows], places[rows] = entries.T, features.T
        elif width > n_entries:
            block = np.zeros((entries.shape[1], width))
            np.put_along_axis(block, features.T, entries.T, axis=1)
            values[rows] = block
        else:
            values[rows] = entries.T
        read, written = read + size, rows.stop
    if not sparse:
        return values
    offsets = np.arange(n_rows + 1, dtype=np.int64) * n_entries
    stored = None if len(ranks) == len(columns) else values.ravel()
    return SparseContexts(offsets, places.ravel(), width, stored)


def _coded(table: Table, at: int, column: Column, first: int, good: Mask, scale: bool) -> Coded:
    name = table.columns[at]
    optional = name in table.parents
    if isinstance(column, Labels):
        used = column.counts(good)
        levels = in_order([each for each in used if each != EMPTY]) + [EMPTY] * (EMPTY in used)
        return Coded(name, first, tuple(levels), optional=optional)
    mean, spread, flagged, fill = 0.0, 1.0, False, None
    if scale or column.fills:
        values: Floats = column.values()[good]
        flagged, values = bool((values == GAP).any()), values[values != GAP]
        centre = float(values.mean()) if len(values) else 0.0
        fill = centre if column.fills else None
        if scale and len(values):
            flat = values.min() == values.max()
            mean, spread = (float(values[0]), 1.0) if flat else (centre, float(values.std()) or 1.0)
    return Coded(name, first, None, mean, spread, column.mark, fill, flagged, optional)
