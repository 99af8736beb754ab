"""From a stream of events to a Log. Only the log's own arrays grow with the file."""

import re
from array import array
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from rebandit.checks import MOST_ARMS
from rebandit.errors import InputError
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import CONSTANT, Coding
from rebandit.logs.contexts import MOST_SPARSE_FEATURES, Contexts, SparseContexts
from rebandit.logs.labels import in_order, own_names, spellings
from rebandit.logs.log import Log
from rebandit.logs.pools import coded_pools
from rebandit.readers.tables.features import DENSE_UP_TO_BYTES
from rebandit.readers.tables.items import MOST_VALUES
from rebandit.readers.tables.source import option
from rebandit.readers.vw.parse import Event, Line, Named

_LONGEST_NAME, _MOST_DENSE_FEATURES = 60, 512
_EVERY_ARM, _PLACE = (), re.compile(r"(slot|pos|position|rank)[-_]?\d+|\d\d?", re.IGNORECASE)
_SUBSAMPLED = "Events were subsampled at different rates, so each has the weight 1 / (1 - pdrop)."
_LISTED_TWICE = "Where the arm played is listed several times, its probability counts as often."
_CHANGING = "Some arms' features change between events, so each such arm has their mean."


class LogBuilder:
    """Arms are known `by_name` or else by their features; without either, by their place."""

    def __init__(self, by_name: bool) -> None:
        self._by_name, self._notes, self._warnings = by_name, set[str](), set[str]()
        self._columns, self._arm_keys = {CONSTANT: 0}, {CONSTANT: 0}
        self._offsets, self._entries, self._values = array("q", [0]), array("H"), array("d")
        self._arms: dict[Any, int] = {}
        self._means: list[Named] = []
        self._listings: Counter[int] = Counter()
        self._pools: dict[tuple[int, ...], int] = {}
        self._numbers = array("d")  # arm, pool, cost, probability, weight and time of each event

    def add(self, event: Event) -> None:
        arms = [self._arm(offer, place) for place, offer in enumerate(event.offers, start=1)]
        columns = [self._columns.setdefault(n, len(self._columns)) for n in event.context]
        if len(self._columns) > MOST_SPARSE_FEATURES:
            raise InputError(f"there are over {MOST_SPARSE_FEATURES:,} features, the limit")
        self._entries.extend([0, *columns])
        self._values.extend([1.0, *event.context.values()])
        self._offsets.append(len(self._entries))
        pool, played = _EVERY_ARM if event.offers_all else sorted(set(arms)), arms[event.played]
        if arms.count(played) > 1:
            self._notes.add(_LISTED_TWICE)
        probability = min(event.probability * arms.count(played), 1.0)
        code = self._pools.setdefault(tuple(pool), len(self._pools))
        self._numbers.extend((played, code, event.cost, probability, event.weight, event.time))

    def finish(self, notes: list[str], warnings: list[str], exact: bool) -> Log:
        if _EVERY_ARM in self._pools:
            for action in range(1, max((n for n in self._arms if type(n) is int), default=0)):
                self._arm(Line(action, {}), action)
        ordered = in_order(names := self._names())
        words = Counter([*names, *(name for name in self._arm_keys if "=" in name)])
        if not exact and (twins := spellings(words)):
            cause = f"the spellings {twins[0]} could make two arms of one. Spell them alike"
            raise InputError(f"{cause}, or set {option('labels')} to exact")
        rank_of = {name: rank for rank, name in enumerate(ordered)}
        ranks = np.array([rank_of[name] for name in names])
        offered = [ranks[list(pool or range(len(names)))].tolist() for pool in self._pools]
        played, pools, costs, probabilities, weights, times = np.reshape(self._numbers, (-1, 6)).T
        if 0 < (untimed := np.isnan(times)).sum() < len(times):
            cause = f"event {untimed.argmax() + 1:,} has no Timestamp, so its place is unknown"
            raise InputError(f"{cause}. Give one to every event, or to none")
        arm_features = np.zeros((len(ranks), len(self._arm_keys)))
        arm_features[:, 0], has_features = 1, len(self._arm_keys) > 1
        for row, mean in zip(ranks, self._means, strict=True):
            arm_features[row, [self._arm_keys[name] for name in mean]] = [*mean.values()]
        arm_coding = Coding.as_named(list(self._arm_keys), sparse=True)
        return Log(
            self._contexts(),
            ranks[played.astype(int)],
            0.0 - costs,
            pools=coded_pools(pools.astype(np.int32), offered),
            propensities=probabilities,
            weights=weights if np.ptp(weights) else None,
            arm_features=arm_features if has_features else None,
            times=None if untimed.all() else times,
            arm_names=own_names(ordered),
            feature_names=list(self._columns),
            notes=[*notes, *self._notes, *[_SUBSAMPLED] * bool(np.ptp(weights))],
            warnings=[*warnings, *self._warnings],
            _coding=Coding.as_named(list(self._columns), sparse=True),
            _catalogue=Catalogue(arm_coding, {}) if has_features else None,
        )

    def _arm(self, offer: Line, place: int) -> int:
        name, features, _ = offer
        identity = (self._by_name and name) or frozenset(features.items()) or name or place
        arm = self._arms.setdefault(identity, len(self._arms))
        self._listings[arm] += 1
        if arm == len(self._means):
            self._means.append(dict(features))
        elif features == (mean := self._means[arm]):
            return arm
        else:
            self._warnings.add(_CHANGING)
            for each, old in (dict.fromkeys(features, 0.0) | mean).items():
                mean[each] = old + (features.get(each, 0.0) - old) / self._listings[arm]
        for each in features:
            self._arm_keys.setdefault(each, len(self._arm_keys))
        count = max(len(self._arms), name if isinstance(name, int) else 0)
        if count > MOST_ARMS or count * len(self._arm_keys) > MOST_VALUES:
            cause = f"{count:,} arms with {len(self._arm_keys):,} features are over the limit"
            raise InputError(f"{cause}. Give each arm a tag, or share the features that change")
        return arm

    def _names(self) -> list[str]:
        """An arm's tag or number, or else its features; numbered where two would be alike."""
        names = []
        for identity, features in zip(self._arms, self._means, strict=True):
            words = ((n.partition("^")[2] or n) + f":{v:g}" * (v != 1) for n, v in features.items())
            text = " ".join(words)
            text = text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 3]}..."
            names.append(text if isinstance(identity, frozenset) else str(identity))
        counts = Counter(names)
        return [f"{name} #{at + 1}" if counts[name] > 1 else name for at, name in enumerate(names)]

    def _contexts(self) -> Contexts:
        values, width = np.asarray(self._values), len(self._columns)
        offsets, entries = np.frombuffer(self._offsets, np.int64), np.asarray(self._entries)
        sparse = SparseContexts(offsets, entries, width, None if (values == 1).all() else values)
        small = len(sparse) * width * 8 <= DENSE_UP_TO_BYTES and width <= _MOST_DENSE_FEATURES
        return np.asarray(sparse) if small else sparse


def tags_name_arms(events: Sequence[Event]) -> bool:
    """Else they name events or positions, under which the same arms' features come and go."""
    places = {(own.name, at) for event in events for at, own in enumerate(event.offers)}
    names = dict(places)
    if None in names or any(len(e.offers) > len({o.name for o in e.offers}) == 1 for e in events):
        return False
    are_new = len(names) == sum(len(e.offers) for e in events)
    numbered = are_new or all(_PLACE.fullmatch(str(name)) for name in names)
    few = 0 if numbered else 2  # values that may come and go under an arm's tag, as a price does
    for mark in (frozenset, lambda own: frozenset(own.items() if len(own) > few else own)):
        apart = all(len({mark(own.features) for own in e.offers}) == len(e.offers) for e in events)
        pairs = {(mark(o.features), o.name) for e in events for o in e.offers if o.features}
        if apart and len(places) == len(names) and len(pairs) > 1.5 * len(dict(pairs)):
            if not numbered or (mark is not frozenset and not are_new and "1" in names):
                cause = "features move between the tags, which may name arms or positions"
                raise InputError(f"{cause}. Remove them, or give each arm a feature that names it")
            return False
    return True
