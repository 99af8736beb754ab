"""A model of the logging policy: a softmax regression of the arm on the context and the time."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from rebandit._utils import seeds
from rebandit.checks import Floats, Indices, Offsets
from rebandit.diagnostics.groups import bin_edges
from rebandit.diagnostics.sampling import commonest_features, dense_columns
from rebandit.errors import InputError, refusals_about
from rebandit.logs.log import Log, is_weighted, offered_arms
from rebandit.logs.pools import portions_at

MOST_ARMS = 500
_FOLDS, _FEWEST_EVENTS, _PERIODS = 5, 50, 48
_PENALTIES = (1e6, 300.0, 30.0, 3.0, 0.3)
_MOST_COLUMNS, _MOST_VALUES, _MOST_STEPS = 128, 2**22, 150
_MOST_DEVIATIONS = 6.0


def cross_fitted_propensities(log: Log, seed: int) -> Floats:
    """Each event's, from a fit on the other folds. The penalty is the best on the first fold."""
    if log._slots is not None:
        return _slot_by_slot(log, log._slots, seed)
    if len(log) < _FEWEST_EVENTS or log.n_arms > MOST_ARMS:
        raise InputError(
            f"estimating propensities takes at least {_FEWEST_EVENTS} events and at most "
            f"{MOST_ARMS} arms, not {len(log):,} and {log.n_arms:,}. Give the arms' shares "
            "instead (--shares)."
        )
    if is_weighted(log):
        raise InputError(
            "propensities cannot be estimated from a log with row weights. Add a propensity "
            "column, or give the arms' shares (--shares)."
        )
    order = seeds.generator(seed, "folds").permutation(len(log))
    model = _Softmax(log, order[: _MOST_VALUES // _MOST_COLUMNS])
    folds = [order[fold::_FOLDS] for fold in range(_FOLDS)]
    training = [
        np.delete(order, slice(fold, None, _FOLDS))[: model.block] for fold in range(_FOLDS)
    ]
    fits, start = {}, None
    for penalty in _PENALTIES:
        fits[penalty] = start = model.fit(training[0], penalty, start)
    penalty = max(
        fits, key=lambda each: model.log_probabilities(fits[each], folds[0][: model.block]).sum()
    )
    found = np.empty(len(log))
    for own, others in zip(folds, training, strict=True):
        weights = model.fit(others, penalty, None)
        for first in range(0, len(own), model.block):
            block = own[first : first + model.block]
            found[block] = np.exp(model.log_probabilities(weights, block))
    # An arm that was shown had a positive probability, whatever the other folds make of it.
    return found.clip(1 / len(log), 1)


def _slot_by_slot(log: Log, slots: Indices, seed: int) -> Floats:
    """A ranker treats the context differently in each slot, so each has a model of its own."""
    found = np.empty(len(log))
    for slot in np.unique(slots):
        own = log[slots == slot]._replace(positions=None, pages=None)
        with refusals_about(f"slot {log._slot_names[slot]}"):
            found[slots == slot] = cross_fitted_propensities(own, seed)
    return found


class _Softmax:
    """Its features are each column, standardised, with steps at its octiles and through time."""

    def __init__(self, log: Log, sample: Offsets) -> None:
        self._log, self._offered = log, offered_arms(log)
        self._features = commonest_features(log.contexts, _MOST_COLUMNS)
        columns = self._columns(sample)
        self._varying = np.flatnonzero(np.ptp(columns, axis=0))
        columns = columns[:, self._varying]
        self._centres, self._scales = columns.mean(axis=0), columns.std(axis=0).clip(1e-150)
        edges = [bin_edges(column) for column in columns.T[:-1]]
        edges.append(np.arange(1, _PERIODS) * len(log) / _PERIODS)
        steps = [(at, edge) for at, own in enumerate(edges) if len(own) > 1 for edge in own]
        self._stepped = np.array([at for at, _ in steps], int)
        self._edges = np.array([edge for _, edge in steps])
        self._size = 1 + len(self._varying) + len(steps)
        self.block = _MOST_VALUES // max(self._size, log.n_arms)

    def fit(self, events: Offsets, penalty: float, start: Floats | None) -> Floats:
        rows, pool_mask = self._rows(events), self._pool_mask(events)
        shown = np.arange(len(events)), self._log.actions[events]
        shape = self._size, self._log.n_arms
        # The arms' own levels are all but free.
        penalties = np.r_[0.01, np.full(self._size - 1, penalty)][:, None]
        # In these units the loss has similar curvature in every direction, which L-BFGS needs.
        units = 1 / np.sqrt(penalties + np.square(rows).sum(axis=0)[:, None] / self._log.n_arms)

        def loss(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(shape) * units
            logs = log_softmax(rows @ weights + pool_mask, axis=1)
            residuals = np.exp(logs)
            residuals[shown] -= 1
            value = (penalties * weights**2).sum() / 2 - logs[shown].sum()
            return value, ((rows.T @ residuals + penalties * weights) * units).ravel()

        first = np.zeros(shape) if start is None else start / units
        options = {"maxiter": _MOST_STEPS, "ftol": 1e-7}
        best = minimize(loss, first.ravel(), jac=True, method="L-BFGS-B", options=options)
        return best.x.reshape(shape) * units

    def log_probabilities(self, weights: Floats, events: Offsets) -> Floats:
        logs = log_softmax(self._rows(events) @ weights + self._pool_mask(events), axis=1)
        return logs[np.arange(len(events)), self._log.actions[events]]

    def _columns(self, events: Offsets) -> Floats:
        return np.column_stack([dense_columns(self._log.contexts[events], self._features), events])

    def _rows(self, events: Offsets) -> Floats:
        columns = self._columns(events)[:, self._varying]
        linear = ((columns - self._centres) / self._scales).clip(
            -_MOST_DEVIATIONS, _MOST_DEVIATIONS
        )
        steps = (columns[:, self._stepped] > self._edges) - 0.5
        return np.column_stack([np.ones(len(events)), linear, steps])

    def _pool_mask(self, events: Offsets) -> Floats:
        return np.where(
            self._offered[portions_at(self._log.pools, events)].toarray() > 0, 0.0, -np.inf
        )
