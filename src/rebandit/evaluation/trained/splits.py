"""Which of a log's events an agent learns from, and on which others it is scored."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rebandit.checks import Mask, Offsets
from rebandit.logs.log import Log, assign_folds

_STEPS, _FOLDS_OF_A_STEP = 8, 4


class Split(NamedTuple):
    learnt: Mask
    scored: Offsets


def folds(log: Log, among: Mask, n_folds: int, rng: np.random.Generator) -> Iterator[Split]:
    """Cross-validation: each event is scored by an agent that learnt the other folds."""
    fold_of = assign_folds(log, n_folds, rng)
    for fold in range(n_folds):
        if len(scored := np.flatnonzero(among & (fold_of == fold))):
            yield Split(among & (fold_of != fold), scored)


def later_events(among: Mask, share: float) -> Offsets:
    """The last `share` of them, which stand for the source as it is now."""
    events = np.flatnonzero(among)
    return events[int((1 - share) * len(events)) :]


def forward(log: Log, among: Mask, share: float, rng: np.random.Generator) -> Iterator[Split]:
    """Progressive validation: the later events, in steps, by agents that learnt earlier ones.

    A cluster may run through the whole log, so each step's clusters are left out in turns.
    """
    fold_of = None if log.clusters is None else assign_folds(log, _FOLDS_OF_A_STEP, rng)
    for step in filter(len, np.array_split(later_events(among, share), _STEPS)):
        earlier = among & (np.arange(len(log)) < step[0])
        if log.clusters is None or fold_of is None:
            yield Split(earlier, step)
            continue
        for fold in np.unique(fold_of[step]):
            scored = step[fold_of[step] == fold]
            yield Split(earlier & ~np.isin(log.clusters, log.clusters[scored]), scored)
