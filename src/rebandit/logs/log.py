"""A log of bandit events."""

from collections.abc import Hashable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import ArrayLike, NDArray

from rebandit import checks
from rebandit.checks import Floats, Indices, Offsets
from rebandit.errors import InputError
from rebandit.logs import contexts as context_forms
from rebandit.logs import labelled
from rebandit.logs import pools as pool_forms
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import Coding
from rebandit.logs.contexts import SparseContexts
from rebandit.logs.pages import as_slots, check_pages, checked_positions, page_starts
from rebandit.logs.pools import Pools, PoolsLike
from rebandit.logs.sources import Source, keep_events

_BLOCK_EVENTS = 2**20
_ARM_AXES = ("arms", "features")
_PARTS = (
    *("contexts", "actions", "rewards", "n_arms", "pools", "propensities", "arm_features"),
    *("times", "clusters", "weights", "positions", "pages", "arm_names", "feature_names"),
    *("notes", "warnings", "_coding", "_catalogue", "_rows", "_source", "_slot_names"),
)
_BY_EVENT = ("propensities", "times", "clusters", "weights", "positions", "pages")


class Log:
    """Events in the order they happened: a context, the arm shown and the reward it earned.

    Arrays are shared, not copied. An evaluator checks the log again if any has been replaced.
    Frames and Series are matched by their labels: to each other, and to the arms and features.

    Parameters
    ----------
    contexts : array of shape (T, d)
        Dense or SciPy sparse, used as given. A frame's columns name the features.
    actions : array of T integers
        The arms shown, from 0 to `n_arms` - 1.
    rewards : array of T numbers
        What each arm shown earned.
    n_arms : int, optional
        By default, as many as the names, the pools or the actions show.
    pools : lists of arms, or a (T, K) mask, optional
        The arms on offer at each event; by default all.
    propensities : array of T numbers, optional
        The logging policy's probabilities of the arms shown. Without them, logging is taken to be
        uniform over each pool.
    arm_features : array of shape (K, m), optional
        What each arm is like, used as given. `HybridLinUCB` and `evaluate`'s model learn from them.
    times : array of T numbers or datetime64, optional
        Dates are kept as seconds since 1970. `evaluate` and a windowed `bred` follow their order.
    clusters : array of T labels, optional
        Whose event each is, such as a user's. Intervals then allow for their repeated events.
    weights : array of T numbers, optional
        How much of the population each event stands for, as in a survey or a thinned log. Only
        their ratios matter.
    positions : array of T whole numbers, optional
        Each event's slot on a page of several; the lowest is the first. A propensity is then that
        of the arm in its slot, and a policy fills a page with distinct arms.
    pages : array of T labels, optional
        Which view of a page each event is part of. Without `clusters`, these are the clusters.
    arm_names, feature_names : lists, optional
        Labels for the output.
    notes, warnings : lists of str
        What a reader took for what, and what it had to leave out.

    Examples
    --------
    >>> log = Log([[1.0, 0.2], [1.0, 0.7], [1.0, 0.4]], actions=[0, 1, 0], rewards=[0, 1, 1])
    >>> len(log), log.n_arms, log[1:].rewards.tolist()
    (3, 2, [1.0, 1.0])
    """

    # Defaults for older pickles.
    times: Floats | None = None
    clusters: Indices | None = None
    weights: Floats | None = None
    positions: Indices | None = None
    pages: Indices | None = None
    _slot_names: tuple[int, ...] = ()
    _slots: Indices | None = None  # from 0; None unless a page has several
    arm_features: Floats | None = None
    _coding: Coding | None = None
    _catalogue: Catalogue | None = None
    _rows: Indices | None = None
    _source: Source | None = None
    _seal: tuple[int, ...] | None = None

    def __init__(
        self,
        contexts: ArrayLike | SparseContexts,
        actions: ArrayLike,
        rewards: ArrayLike,
        n_arms: int | None = None,
        pools: PoolsLike = None,
        propensities: ArrayLike | None = None,
        *,
        arm_features: ArrayLike | None = None,
        times: ArrayLike | None = None,
        clusters: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        positions: ArrayLike | None = None,
        pages: ArrayLike | None = None,
        arm_names: Sequence[Hashable] | None = None,
        feature_names: Sequence[str] | None = None,
        notes: Sequence[str] = (),
        warnings: Sequence[str] = (),
        # For readers: how raw columns became the contexts, and the arms' features.
        _coding: Coding | None = None,
        _catalogue: Catalogue | None = None,
        _rows: Indices | None = None,  # each event's position among its table's rows
        _source: Source | None = None,
        _slot_names: tuple[int, ...] = (),
    ) -> None:
        events, index = labelled.in_one_order(
            {"contexts": contexts, "actions": actions, "rewards": rewards, "pools": pools}
            | {"propensities": propensities, "times": times, "clusters": clusters}
            | {"weights": weights, "positions": positions, "pages": pages}
        )
        contexts, actions, rewards, pools, *optional = events.values()
        propensities, times, clusters, weights, positions, pages = optional
        contexts, feature_names = labelled.by_feature(contexts, feature_names)
        names = None if arm_names is None else list(arm_names)
        labelled.refuse_names_as_numbers(actions, names)
        pools, arm_features = labelled.by_arm(names, pools, arm_features)
        if n_arms is not None:
            n_arms = checks.count("n_arms", n_arms, 2, checks.MOST_ARMS)
        elif arm_names is not None:
            n_arms = len(arm_names)
        elif arm_features is not None:
            n_arms = len(checks.finite_array("arm_features", arm_features, _ARM_AXES))
        else:
            n_arms = pool_forms.mask_width(pools)
        self.contexts = context_forms.as_contexts(contexts)
        self.actions = checks.arm_array("actions", actions, n_arms)
        self.rewards = checks.finite_array("rewards", rewards, ("events",))
        checks.same_length(
            contexts=len(self.contexts), actions=len(self.actions), rewards=len(self.rewards)
        )
        if len(self) == 0:
            raise InputError("the log is empty: contexts, actions and rewards hold no events")
        if n_arms is None and pools is None:
            n_arms = _within_limit(int(self.actions.max()) + 1)
        self.pools = pool_forms.as_pools(pools, len(self), n_arms)
        self.n_arms = _within_limit(int(self.pools.arms.max()) + 1 if n_arms is None else n_arms)
        if pools is not None:
            _check_actions_on_offer(self.actions, self.pools, self.n_arms)
        if self.n_arms < 2:
            raise InputError("actions holds one arm, so there is nothing to choose between")
        self.n_features: int = self.contexts.shape[1]
        self.propensities = _checked_propensities(propensities, len(self))
        self.arm_features = as_arm_features(arm_features, self.n_arms)
        self.times = None if times is None else _checked_times(times, len(self))
        self.positions = None if positions is None else checked_positions(positions, len(self))
        self.pages = _numbered("pages", pages, len(self))
        if self.pages is not None:
            check_pages(self.pages, self.positions, self.pools)
        if self.positions is not None:
            self._slot_names, self._slots = as_slots(self.positions, _slot_names, self.pools)
        self.clusters = _with_pages(_numbered("clusters", clusters, len(self)), self.pages)
        self.weights = None if weights is None else _checked_weights(weights, len(self))
        self.arm_names = _names("arm_names", arm_names, range(self.n_arms))
        self.feature_names = _names(
            "feature_names", feature_names, [f"x{index}" for index in range(self.n_features)]
        )
        self.notes = tuple(notes)
        self.warnings = tuple(dict.fromkeys(warnings))
        self._coding, self._catalogue, self._rows = _coding, _catalogue, _rows
        self._source = _source
        if _rows is None and (own := keep_events(contexts, self.feature_names, index)):
            self._rows, self._source = np.arange(len(self), dtype=np.int32), own
        self._seal = self._checksums()

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if not name.startswith("_") and name not in ("notes", "warnings"):
            vars(self).pop("_seal", None)
        if name in ("contexts", "feature_names"):  # they may no longer be the table's
            vars(self).pop("_source", None)

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        return f"Log({len(self):,} events, {self.n_arms} arms, {self.n_features} features)"

    def __getitem__(self, events: slice | ArrayLike) -> "Log":
        """The events picked by a slice (without a copy), by their positions or by a mask."""
        if self._seal is None:
            self._check_again()
        picked: slice | NDArray[Any]
        if isinstance(events, slice):
            span = range(len(self))[events]
            picked = events if span.step == 1 and span else np.array(span, dtype=np.int64)
        else:
            picked = np.asarray(events)
            if picked.dtype.kind not in "iu" or picked.min(initial=0) < 0:
                picked = np.arange(len(self))[picked]
        pools = None
        if isinstance(picked, slice):
            pools = pool_forms.window(self.pools, span.start, span.stop)
        elif picked.ndim != 1:
            raise TypeError("pick events with a slice, a vector of positions or a mask")
        elif len(picked):
            pools = pool_forms.gather(self.pools, picked)
        return self._replace(
            contexts=self.contexts[picked],
            actions=self.actions[picked],
            rewards=self.rewards[picked],
            pools=pools,
            **{
                name: values[picked]
                for name in (*_BY_EVENT, "_rows")
                if (values := getattr(self, name)) is not None
            },
        )

    def _replace(self, **changes: Any) -> "Log":
        """A new, checked log with some of the constructor's arguments changed."""
        return Log(**{name: getattr(self, name) for name in _PARTS} | changes)

    def _checksums(self) -> tuple[int, ...]:
        """Of all that a compiled loop uses as an index or a size, and of the rewards."""
        arrays = [self.actions, self.rewards, *self.pools]
        optional = self.propensities, self.weights, self.positions, self.pages
        arrays += [each for each in optional if each is not None]
        if isinstance(self.contexts, SparseContexts):
            offsets = self.contexts.offsets
            arrays += [offsets, self.contexts.columns[offsets[0] : offsets[-1]]]
        sums = (crc32(np.ascontiguousarray(array).data) for array in arrays)
        return self.n_arms, self.n_features, *self.contexts.shape, *sums

    def _check_again(self) -> None:
        """Make the log anew from its present parts. Default names and one pool follow the rest."""
        contexts, pools = context_forms.as_contexts(self.contexts), self.pools
        if isinstance(pools, Pools) and len(pools.starts) == 2:
            pools = pool_forms.from_portions([np.size(self.actions)], [pools.arms])
        numbered = tuple(self.arm_names) == tuple(range(len(self.arm_names)))
        named = len(self.feature_names) == contexts.shape[1]
        # A coding is kept only while it describes the features.
        coding, catalogue = self._coding, self._catalogue
        coded = named and coding and coding.feature_names == list(self.feature_names)
        width = 0
        if self.arm_features is not None:
            width = checks.finite_array("arm_features", self.arm_features, _ARM_AXES).shape[1]
        fresh = self._replace(
            contexts=contexts,
            pools=pools,
            arm_names=None if numbered else self.arm_names,
            feature_names=self.feature_names if named else None,
            _coding=coding if coded else None,
            _rows=self._rows if self._rows is not None and len(self._rows) == len(self) else None,
            _catalogue=catalogue if catalogue and catalogue.coding.width == width else None,
        )
        self.__dict__ = vars(fresh)

    @cached_property
    def _arm_counts(self) -> Offsets:
        counts = np.zeros(self.n_arms, dtype=np.int64)
        for start in range(0, len(self), _BLOCK_EVENTS):
            counts += np.bincount(
                self.actions[start : start + _BLOCK_EVENTS], minlength=self.n_arms
            )
        return counts

    @cached_property
    def _columns(self) -> Coding:
        return self._coding or Coding.as_named(self.feature_names)

    @cached_property
    def _is_binary(self) -> bool:
        return context_forms.is_binary(self.contexts)

    @cached_property
    def _slot_features(self) -> Offsets:
        """The features that differ between the events of a page."""
        differs = np.zeros(self.n_features, dtype=bool)
        if self.pages is not None:
            firsts, step = page_starts(self.pages), max(_BLOCK_EVENTS // max(len(differs), 1), 1)
            for start in range(0, len(self), step):
                part = slice(start, start + step)
                own, first = self.contexts[part], self.contexts[firsts[part]]
                differs |= (np.asarray(own) != np.asarray(first)).any(axis=0)
        return np.flatnonzero(differs)

    @cached_property
    def _varying_features(self) -> Indices:
        return context_forms.varying_features(self.contexts)


def as_log(log: object) -> Log:
    """The log, checked again if it has changed, since the compiled loops check no index."""
    if not isinstance(log, Log):
        raise InputError(f"log must be a Log, such as read_log gives, not {type(log).__name__}")
    if log._seal is None or log._seal != log._checksums():
        try:
            log._check_again()
        except InputError as error:
            raise InputError(
                f"the log was changed after it was made, and now {error}. To pick events, use "
                "log[mask]."
            ) from None
    return log


def as_arm_features(arm_features: ArrayLike | None, n_arms: int) -> Floats | None:
    """A checked row of features for each arm."""
    if arm_features is None:
        return None
    _, arm_features = labelled.by_arm(None, None, arm_features)
    rows = checks.finite_array("arm_features", arm_features, _ARM_AXES)
    if len(rows) != n_arms or rows.size == 0:
        raise InputError(
            f"arm_features must have a row for each of {n_arms} arms, not shape {rows.shape}"
        )
    return rows


def _within_limit(n_arms: int) -> int:
    return checks.count("the number of arms", n_arms, 0, checks.MOST_ARMS)


def _check_actions_on_offer(actions: Indices, pools: Pools, n_arms: int) -> None:
    # One entry more than there are arms stands for every action beyond them.
    offered = np.zeros(n_arms + 1, dtype=bool)
    for start, stop, pool in pool_forms.portions(pools):
        if len(pool) == n_arms and actions[start:stop].max() < n_arms:
            continue
        offered[pool] = True
        for first in range(start, stop, _BLOCK_EVENTS):
            found = offered.take(actions[first : min(first + _BLOCK_EVENTS, stop)], mode="clip")
            if not found.all():
                event = first + int(found.argmin())
                raise InputError(
                    f"actions[{event}] is {actions[event]}, which pools[{event}] lacks"
                )
        offered[pool] = False


def _checked_propensities(propensities: ArrayLike | None, n_events: int) -> Floats | None:
    if propensities is None:
        return None
    values = checks.finite_array("propensities", propensities, ("events",))
    checks.same_length(actions=n_events, propensities=len(values))
    if values.min() <= 0 or values.max() > 1:
        event = int(np.argmax((values <= 0) | (values > 1)))
        raise InputError(
            f"propensities[{event}] is {values[event]}: a propensity is above 0 and at most 1"
        )
    return values


def _checked_weights(weights: ArrayLike, n_events: int) -> Floats:
    values = checks.finite_array("weights", weights, ("events",))
    checks.same_length(actions=n_events, weights=len(values))
    if values.min() < 0:
        raise InputError(f"weights[{values.argmin()}] is {values.min():g}: none may be negative")
    if not values.any():
        raise InputError("every one of the weights is 0, so no event counts")
    return values


def is_weighted(log: Log) -> bool:
    """Whether some events count for more than others."""
    return log.weights is not None and bool(np.ptp(log.weights))


def row_weights(log: Log) -> Floats:
    """How much each event counts, as a multiple of the mean."""
    if log.weights is None:
        return np.broadcast_to(1.0, len(log))
    scaled = log.weights / log.weights.max()
    return scaled / scaled.mean()


def mean_reward(log: Log) -> float:
    """What the logging policy earned."""
    return float(np.average(log.rewards, weights=log.weights))


def _names(name: str, given: Sequence[Any] | None, default: Sequence[Any]) -> Sequence[Any]:
    if given is None:
        return tuple(default)
    if len(given) != len(default):
        raise InputError(f"{name} must have {len(default)} entries, not {len(given)}")
    return tuple(given)


def offered_arms(log: Log) -> Any:
    """A sparse matrix with a row for each portion, and 1 for each arm on offer."""
    from scipy import sparse  # slow to import, and most runs never need it

    _, offsets, arms = log.pools
    return sparse.csr_array((np.ones(len(arms)), arms, offsets), (len(offsets) - 1, log.n_arms))


def _checked_times(times: ArrayLike, n_events: int) -> Floats:
    """Numbers as they are, and dates as seconds since 1970."""
    given = np.asarray(times)
    if given.dtype.kind == "O" and all(isinstance(each, datetime) for each in given.flat):
        given = np.array([each.timestamp() for each in given.flat])
    if given.dtype.kind == "M":
        given = (given - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    values = checks.finite_array("times", given, ("events",))
    checks.same_length(actions=n_events, times=len(values))
    return values


def _numbered(name: str, given: ArrayLike | None, n_events: int) -> Indices | None:
    """Any labels, as numbers from 0."""
    if given is None:
        return None
    labels = np.asarray(given)
    if labels.ndim != 1:
        raise InputError(f"{name} must have shape (events), not {labels.shape}")
    checks.same_length(actions=n_events, **{name: len(labels)})
    if labels.dtype.kind in "OfM":
        labels = labels.astype(str)
        if (missing := np.isin(labels, ("nan", "None", "NaT", "<NA>"))).any():
            raise InputError(f"{name}[{missing.argmax()}] is missing: every event needs a label")
    return checks.frozen(np.unique(labels, return_inverse=True)[1], np.int32)


def _with_pages(clusters: Indices | None, pages: Indices | None) -> Indices | None:
    """The events of a page are dependent, so they belong to one cluster."""
    if clusters is None or pages is None:
        return pages if clusters is None else clusters
    if (split := clusters != clusters[page_starts(pages)]).any():
        raise InputError(
            f"event {split.argmax()} is in another cluster than the rest of its page. A cluster, "
            "such as a user, holds whole pages: correct it, or leave the clusters out."
        )
    return clusters


def cluster_sums(values: Floats, clusters: Indices | Offsets) -> Floats:
    """The events' values, or rows of values, summed within each cluster that has any."""
    order = np.argsort(clusters, kind="stable")
    return np.add.reduceat(values[order], np.flatnonzero(np.diff(clusters[order], prepend=-1)))


def assign_folds(log: Log, n_folds: int, rng: np.random.Generator) -> NDArray[np.int8]:
    """A random fold for each event, and the same for all those of a cluster."""
    n_units = len(log) if log.clusters is None else int(log.clusters.max()) + 1
    folds = (rng.permutation(n_units) % n_folds).astype(np.int8)
    return folds if log.clusters is None else folds[log.clusters]
