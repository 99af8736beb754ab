"""The features of the reward model: a constant, then the log's own on a common scale."""

import numpy as np

from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log

_MOST_FEATURES = 160
_MOST_MODEL_VALUES = 2**24  # arms × features²
_SAMPLE_VALUES = 2**22
_CACHED_VALUES = 2**23
# An outlier would otherwise get a reward that no event vouches for.
_MOST_DEVIATIONS = 6.0


class Features:
    """`features[events]` is a dense block. Too many columns give way to their main components."""

    def __init__(self, log: Log, contextual: bool) -> None:
        self._contexts = log.contexts
        step = -(-len(log) * max(log.n_features, 1) // _SAMPLE_VALUES)
        sample = np.asarray(log.contexts[::step]) if contextual else np.empty((1, 0))
        self._columns = np.flatnonzero(np.ptp(sample, axis=0) > 1e-12 * np.abs(sample).max(axis=0))
        sample = sample[:, self._columns]
        self._centres = sample.mean(axis=0)
        # Standardising a rare indicator would make its few events look all-important.
        indicators = ((sample == 0) | (sample == 1)).all(axis=0)
        self._scales = np.where(indicators, 0.5, sample.std(axis=0).clip(1e-150))
        most = min(_MOST_FEATURES, int(np.sqrt(_MOST_MODEL_VALUES / log.n_arms)))
        self._components = None
        if len(self._columns) > most:
            rows = self._standardised(sample[:: -(-len(sample) // (8 * most))])
            self._components = np.linalg.svd(rows, full_matrices=False)[2][:most].T
        self.size = 1 + (
            len(self._columns) if self._components is None else len(self._components.T)
        )
        self._cache = None
        if len(log) * max(self.size, log.n_features) <= _CACHED_VALUES:
            self._cache = self[np.arange(len(log))]

    def __getitem__(self, events: Offsets) -> Floats:
        if self._cache is not None:
            return self._cache.take(events, axis=0)
        block = np.ones((len(events), self.size))
        if self.size > 1:
            rows = self._standardised(np.asarray(self._contexts[events])[:, self._columns])
            block[:, 1:] = rows if self._components is None else rows @ self._components
        return block

    def _standardised(self, rows: Floats) -> Floats:
        return ((rows - self._centres) / self._scales).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
