"""A sample of a log's events with its columns dense, small enough to test at once."""

import numpy as np
from scipy import sparse

from rebandit._utils import seeds
from rebandit.checks import Floats, Offsets
from rebandit.logs.contexts import Contexts, SparseContexts
from rebandit.logs.log import Log, row_weights

_FEWEST_EVENTS, _EVENTS_AN_ARM, _MOST_VALUES = 2**15, 1000, 2**22
_MOST_SPARSE_COLUMNS, _MOST_DENSE_COLUMNS = 128, 512
_SIGMAS = 4


def sample_columns(log: Log) -> tuple[Offsets, list[tuple[str, Floats]]]:
    """The positions of some events, and by name each feature that varies among them.

    They are drawn at random, since a stride could fall in step with arms that take turns.
    """
    is_sparse = isinstance(log.contexts, SparseContexts)
    width = min(log.n_features, _MOST_SPARSE_COLUMNS if is_sparse else _MOST_DENSE_COLUMNS)
    size = min(max(_FEWEST_EVENTS, _EVENTS_AN_ARM * log.n_arms), _MOST_VALUES // max(width, 1))
    events = np.arange(min(len(log), size))
    if len(log) > size:
        events = spread_events(len(log), size, seeds.generator(0, "checks"))
    contexts = log.contexts[events]
    features = commonest_features(contexts, width)
    rows = dense_columns(contexts, features)
    named = zip((log.feature_names[at] for at in features), rows.T.copy(), strict=True)
    return events, [(name, values) for name, values in named if np.ptp(values) > 0]


def table_columns(log: Log) -> dict[str, str]:
    """For each feature, the column of the table that it came from."""
    coded = {name: own.name for own in log._columns.columns for name in own.feature_names}
    return {name: coded.get(name, name) for name in log.feature_names}


def spread_events(n_events: int, size: int, rng: np.random.Generator) -> Offsets:
    """One event at random from each of `size` equal parts of a log."""
    bounds = np.arange(size + 1) * n_events // size
    return rng.integers(bounds[:-1], bounds[1:])


def unweighted_events(log: Log, seed: int) -> Offsets:
    """A plain sample of the population behind a weighted log, by rejection sampling."""
    weights, rng = row_weights(log), seeds.generator(seed, "unweighted")
    return np.flatnonzero(rng.random(len(log)) * weights.max() < weights)


def commonest_features(contexts: Contexts, most: int) -> Offsets:
    """Of sparse contexts, those that are most often set; of dense ones, the first."""
    if not isinstance(contexts, SparseContexts):
        return np.arange(min(most, contexts.shape[1]))
    used = contexts.columns[contexts.offsets[0] : contexts.offsets[-1]]
    counts = np.bincount(used, minlength=contexts.n_features)
    return np.sort(np.argsort(-counts, kind="stable")[:most])


def dense_columns(contexts: Contexts, features: Offsets) -> Floats:
    if not isinstance(contexts, SparseContexts):
        return contexts[:, features]
    used = slice(contexts.offsets[0], contexts.offsets[-1])
    columns = contexts.columns[used].astype(np.int32)
    values = np.ones(len(columns)) if contexts.values is None else contexts.values[used]
    matrix = sparse.csr_array((values, columns, contexts.offsets - used.start), contexts.shape)
    return matrix[:, features].toarray()


def separate_assignments(log: Log) -> Log:
    """One event of each cluster and slot, if it tends to keep its arm, as in a test by user."""
    if log.clusters is None:
        return log
    slots = np.zeros(len(log), dtype=np.int32) if log._slots is None else log._slots
    order = np.lexsort((log.clusters, slots))
    repeats = (np.diff(log.clusters[order]) == 0) & (np.diff(slots[order]) == 0)
    kept = np.count_nonzero(np.diff(log.actions[order])[repeats] == 0)
    counts = sparse.csr_array((np.ones(len(log)), (slots, log.actions)))
    alike = counts.power(2).sum(axis=1) / counts.sum(axis=1).clip(1) ** 2
    by_chance = alike[slots[order][1:][repeats]].sum()
    if kept <= by_chance + _SIGMAS * np.sqrt(by_chance):
        return log
    return log[np.sort(order[np.append(True, ~repeats)])]
