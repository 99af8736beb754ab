"""How much each event counts in a reward model's likelihood."""

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.logs.log import Log, is_weighted, row_weights

_POWERS = (1e-4, 1e3)  # beyond these the fit loses its precision


def likelihood_powers(log: Log, inverse_propensities: Floats | None = None) -> Floats:
    """Give the inverse propensities for a model that ignores the context."""
    powers = np.ones(len(log))
    if inverse_propensities is not None:
        powers = _balancing_powers(log, inverse_propensities)
    if is_weighted(log):
        powers = powers * _informative_weights(log)
    return powers if log.clusters is None else powers / _design_effects(log, log.clusters)


def _informative_weights(log: Log) -> Floats:
    """Row weights on the scale at which the posterior of a mean has its sampling variance."""
    weights = row_weights(log)
    squares = ((log.rewards - np.average(log.rewards, weights=weights)) / np.ptp(log.rewards)) ** 2
    scale = weights @ squares / (weights**2 @ squares) if weights @ squares else 1
    return np.where(weights > 0, (scale * weights).clip(*_POWERS), 0)


def _balancing_powers(log: Log, weights: Floats) -> Floats:
    """Importance weights that add up to each arm's effective number of events.

    A logger that read the context showed an arm to other users than a context-free policy would.
    """
    scaled = weights / weights.max()
    sums, squares = (np.bincount(log.actions, scaled**power)[log.actions] for power in (1, 2))
    return scaled * sums / squares.clip(1e-300)


def _design_effects(log: Log, clusters: Indices) -> Floats:
    """Kish's 1 + (n − 1)ρ, for the n events that share an event's cluster and arm."""
    means = np.bincount(log.actions, log.rewards, log.n_arms) / log._arm_counts.clip(1)
    residuals = (log.rewards - means[log.actions]) / np.ptp(log.rewards)
    pairs = clusters.astype(np.int64) * log.n_arms + log.actions
    _, cells, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    products = np.square(np.bincount(cells, residuals)).sum() - residuals @ residuals
    most = (sizes @ (sizes - 1)) * np.mean(residuals**2)
    return 1 + (sizes[cells] - 1) * (np.clip(products / most, 0, 1) if most else 0.0)
