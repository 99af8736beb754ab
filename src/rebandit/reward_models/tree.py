"""Features for rewards that jump between segments of the contexts: the splits of a greedy tree."""

import math
from typing import NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices, Offsets
from rebandit.logs.log import Log
from rebandit.reward_models.features import Features

_MOST_SPLITS = 24
_CUTS = 31  # thresholds tried on a feature
_SIGMAS = 2.5
_PRIOR_EVENTS = 10
_BLOCK_VALUES = 2**16


class Split(NamedTuple):
    """A node's events whose feature `column` is above `threshold`, against its others.

    The root is node 0, and split i makes nodes 2i + 1 and 2i + 2.
    """

    sigmas: float
    node: int
    column: int
    threshold: float
    share_above: float


class TreeFeatures(Features):
    """`linear` features, and a contrast for each split of one tree that all the arms share."""

    def __init__(self, linear: Features, log: Log) -> None:
        self._linear, self._contexts, self.sampled = linear, log.contexts, linear.sampled
        rewards = log.rewards[self.sampled] / np.abs(log.rewards).max()
        self.splits = grow(linear[self.sampled], log.actions[self.sampled], rewards)
        self.n_selected = len(self.splits)
        self.size, self._cache = linear.size + self.n_selected, None

    def _rows(self, events: Offsets) -> Floats:
        rows = self._linear[events]
        contrasts = np.empty((len(self.splits), len(rows)))
        inside = [np.ones(len(rows), dtype=bool)]
        for contrast, split in zip(contrasts, self.splits, strict=True):
            here, above = inside[split.node], rows[:, split.column] > split.threshold
            contrast[:] = 2 * here * (above - split.share_above)
            inside += [here & ~above, here & above]
        return np.hstack([rows, contrasts.T])


def grow(rows: Floats, actions: Indices, rewards: Floats, n_cuts: int = _CUTS) -> list[Split]:
    """Take the clearest split of any leaf, for as long as one stands out from noise."""
    levels = np.arange(1, n_cuts + 1) / (n_cuts + 1)
    cuts = [np.unique(np.quantile(column, levels, method="lower")) for column in rows.T]
    bins = np.array(list(map(np.searchsorted, cuts, rows.T)), dtype=np.int16)
    arms = np.unique(actions, return_inverse=True)[1]
    nodes, splits = [np.arange(len(rows))], list[Split]()

    def best_split(node: int) -> Split:
        events = nodes[node]
        own_arms = arms[events]
        residuals = _standardised_by_arm(own_arms, rewards[events])
        step = max(_BLOCK_VALUES // max(len(events), (n_cuts + 1) * (own_arms.max() + 1)), 1)
        blocks = (bins[at : at + step].take(events, axis=1) for at in range(0, len(bins), step))
        found = np.hstack([_best_cuts(block, own_arms, residuals) for block in blocks])
        column = int(found[0].argmax())
        sigmas, cut = float(found[0, column]), int(found[1, column])
        share = float(np.mean(bins[column][events] > cut))
        return Split(sigmas, node, column, cuts[column][cut], share)

    candidates = [best_split(0)]
    while len(splits) < _MOST_SPLITS and max(candidates).sigmas > _SIGMAS:
        splits.append(split := max(candidates))
        candidates.remove(split)
        above = rows[nodes[split.node], split.column] > split.threshold
        nodes += [nodes[split.node][~above], nodes[split.node][above]]
        candidates += [best_split(len(nodes) - 2), best_split(len(nodes) - 1)]
    return splits


def _standardised_by_arm(arms: Offsets, rewards: Floats) -> Floats:
    """Rewards less their arm's mean, over its deviation, which is shrunk to the pooled one."""
    counts = np.bincount(arms)
    residuals = rewards - (np.bincount(arms, rewards) / counts.clip(1))[arms]
    squares = np.bincount(arms, residuals**2) + _PRIOR_EVENTS * np.mean(residuals**2)
    return residuals / np.sqrt(squares / (counts + _PRIOR_EVENTS)).clip(1e-12)[arms]


def _best_cuts(bins: np.ndarray, arms: Offsets, residuals: Floats) -> Floats:
    """For each row of bins: by how many deviations the arms' means differ most, and after which."""
    shape = (len(bins), int(bins.max()) + 1, int(arms.max()) + 1)
    cells = ((np.arange(len(bins))[:, None] * shape[1] + bins) * shape[2] + arms).ravel()
    below, sums = (
        np.bincount(cells, values, math.prod(shape)).reshape(shape).cumsum(axis=1)
        for values in (None, np.tile(residuals, len(bins)))
    )
    variances = below * (below[:, -1:] - below) / below[:, -1:].clip(1)
    dof = np.count_nonzero(variances, axis=2).clip(1)
    statistics = np.divide(sums**2, variances, out=np.zeros(shape), where=variances > 0).sum(axis=2)
    # Cuts are ranked by the standardised cube root, since a clear split's p-value underflows to 0.
    variance = 2 / (9 * dof)
    sigmas = (np.cbrt(statistics / dof) - 1 + variance) / np.sqrt(variance)
    return np.array([sigmas.max(axis=1), sigmas.argmax(axis=1)])
