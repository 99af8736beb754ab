"""Score tests, much cheaper than a fit: do an arm's residuals follow some added features?"""

import numpy as np

from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log, cluster_sums
from rebandit.reward_models.features import Features, TimeVaryingFeatures

KNOTS, _TESTED_KNOTS = (3, 5, 9, 17, 33, 65), (5, 33)
SIGMAS_OF_CHANGE = 3.5
_MOST_VARYING_FEATURES = 100


def knots_for_slopes(width: int) -> list[int]:
    """Those numbers of knots at which the slopes of so many features may all move."""
    return [knots for knots in KNOTS if 1 < width <= _MOST_VARYING_FEATURES / knots]


def follows_time(log: Log, base: Features, width: int, residuals: Floats) -> bool:
    """Whether the arms' levels change, or their slopes in the first `width` features."""
    tested = [TimeVaryingFeatures(base, knots) for knots in _TESTED_KNOTS]
    tested += [
        TimeVaryingFeatures(base, knots, width) for knots in knots_for_slopes(width)[:2][-1:]
    ]
    return any(evidence(log, base, each, residuals) > SIGMAS_OF_CHANGE for each in tested)


def evidence(
    log: Log, base: Features, richer: Features, residuals: Floats, events: Offsets | None = None
) -> float:
    """In standard errors, how well each residual is predicted by those of its arm's other events.

    `richer` features begin with the `base` ones. By default the sampled `events` are tested.
    """
    events = richer.sampled if events is None else events
    events = events[np.argsort(log.actions[events], kind="stable")]
    linear, added = np.hsplit(richer[events], [base.size])
    terms = added - linear @ np.linalg.lstsq(linear.T @ linear, linear.T @ added, 1e-13)[0]
    terms *= residuals[events, None] / (np.abs(residuals).max() or 1.0)
    ends = np.flatnonzero(np.diff(log.actions[events])) + 1
    agreement = variance = 0.0
    for own, positions in zip(np.split(terms, ends), np.split(events, ends), strict=True):
        sums = own if log.clusters is None else cluster_sums(own, log.clusters[positions])
        lengths = np.square(sums).sum(axis=1)
        # Sums over pairs of events or clusters, of the product of their terms and of its square.
        agreement += np.square(sums.sum(axis=0)).sum() - lengths.sum()
        variance += 2 * (np.square(sums.T @ sums).sum() - np.square(lengths).sum())
    return float(agreement / np.sqrt(max(variance, 1e-18)))
