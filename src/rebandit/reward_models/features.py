"""The features of the reward models: a constant, the log's own on a common scale, and any slot."""

import numpy as np

from rebandit.checks import Floats, Indices, Offsets
from rebandit.logs.contexts import Contexts
from rebandit.logs.log import Log

_MOST_FEATURES = 160
_MOST_MODEL_VALUES = 2**23  # arms × features²
_SAMPLE_EVENTS, _SAMPLE_VALUES = 2**15, 2**22
_CACHED_VALUES = 2**24
# An outlier would otherwise get a reward that no event supports.
_MOST_DEVIATIONS = 6.0
_BASIS_FUNCTIONS = 40
_HAT_HEIGHT = 2.0  # as for an indicator


class Features:
    """`features[events]` is a dense block. Too many columns give way to their principal components.

    `sampled` are evenly spaced events, few enough for their rows to be held at once. `n_selected`
    counts the features that were selected by the rewards which they are to predict.
    """

    n_selected = 0

    def __init__(self, log: Log, contextual: bool, cached: bool = True) -> None:
        self._contexts, self._slots = log.contexts, log._slots
        most_events = min(_SAMPLE_EVENTS, _SAMPLE_VALUES // max(log.n_features, 1))
        self.sampled = np.arange(0, len(log), -(-len(log) // most_events))
        sample = np.asarray(log.contexts[self.sampled]) if contextual else np.empty((1, 0))
        self._columns = np.flatnonzero(np.ptp(sample, axis=0) > 1e-12 * np.abs(sample).max(axis=0))
        sample = sample[:, self._columns]
        self._centres = sample.mean(axis=0)
        # Standardising a rare indicator would make its few events look all-important.
        indicators = ((sample == 0) | (sample == 1)).all(axis=0)
        self._scales = np.where(indicators, 0.5, sample.std(axis=0).clip(1e-150))
        most = min(_MOST_FEATURES, int(np.sqrt(_MOST_MODEL_VALUES / log.n_arms)))
        self._components, self.size = None, 1 + len(self._columns)
        if len(self._columns) > most:
            rows = self._standardised(sample[:: -(-len(sample) // (8 * most))])
            self._components = np.linalg.svd(rows, full_matrices=False)[2][:most].T
            self.size = 1 + self._components.shape[1]
        self._n_slots = 0 if log._slots is None else len(log._slot_names)
        self.size += self._n_slots
        self._cache: Floats | None = None
        if cached:
            self.fill_cache()

    def __getitem__(self, events: Offsets) -> Floats:
        return self._rows(events) if self._cache is None else self._cache.take(events, axis=0)

    def of(self, contexts: Contexts, slots: Indices | None, events: Offsets) -> Floats:
        """The linear features of some `events`, which may be those of another log."""
        block, end = np.ones((len(events), self.size)), self.size - self._n_slots
        if end > 1:
            rows = self._standardised(np.asarray(contexts[events])[:, self._columns])
            block[:, 1:end] = rows if self._components is None else rows @ self._components
        if slots is not None:
            block[:, end:] = (slots[events, None] == np.arange(self._n_slots)) - 1 / self._n_slots
        return block

    def fill_cache(self) -> None:
        """Keep every row, if they are few."""
        n_events, n_features = self._contexts.shape
        small = n_events * max(self.size, n_features) <= _CACHED_VALUES
        self._cache = self._rows(np.arange(n_events)) if small else None

    def _rows(self, events: Offsets) -> Floats:
        return self.of(self._contexts, self._slots, events)

    def _standardised(self, rows: Floats) -> Floats:
        return ((rows - self._centres) / self._scales).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


class RadialBasisFeatures(Features):
    """`linear` features, and radial basis functions around some logged contexts."""

    def __init__(self, linear: Features, rng: np.random.Generator) -> None:
        self._linear, self._contexts, self.sampled = linear, linear._contexts, linear.sampled
        rows = linear[self.sampled[:: -(-len(self.sampled) // 4096)]]
        self._landmarks = rows[
            rng.choice(len(rows), min(_BASIS_FUNCTIONS, len(rows)), replace=False)
        ]
        self._width = float(rows.var(axis=0).sum())
        basis = self._basis(rows)
        self._linear_part = np.linalg.lstsq(rows, basis, rcond=1e-9)[0]
        # They share the linear features' prior, so their nonlinear part gets half the variance.
        remaining = float((basis - rows @ self._linear_part).var(axis=0).sum())
        self._gain = np.sqrt(0.5 * self._width / remaining) if remaining > 1e-12 else 0.0
        self.size, self._cache = linear.size + len(self._landmarks), None

    def _rows(self, events: Offsets) -> Floats:
        rows = self._linear[events]
        return np.hstack([rows, self._gain * (self._basis(rows) - rows @ self._linear_part)])

    def _basis(self, rows: Floats) -> Floats:
        norms = np.einsum("ij,ij->i", rows, rows)[:, None] + np.square(self._landmarks).sum(axis=1)
        return np.exp((rows @ self._landmarks.T - 0.5 * norms) / self._width)


class TimeVaryingFeatures(Features):
    """`stationary` features, and a hat function at each of `knots` evenly spaced times.

    Each hat function multiplies the first `moving` stationary features, the constant among them.
    """

    def __init__(self, stationary: Features, knots: int, moving: int = 1) -> None:
        self._stationary, self._contexts = stationary, stationary._contexts
        self.sampled, self.n_selected = stationary.sampled, stationary.n_selected
        self._knots, self._moving = np.arange(knots), moving
        self.size, self._cache = stationary.size + knots * moving, None

    def _rows(self, events: Offsets) -> Floats:
        places = events * self._knots[-1] / max(len(self._contexts) - 1, 1)
        hats = (1 - np.abs(places[:, None] - self._knots)).clip(0) - 1 / len(self._knots)
        rows = self._stationary[events]
        heights = np.where(np.arange(self._moving), 1, _HAT_HEIGHT) * rows[:, : self._moving]
        return np.hstack([rows, (hats[:, :, None] * heights[:, None]).reshape(len(rows), -1)])
