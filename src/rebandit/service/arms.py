"""An agent's arms: their labels, their features, and which of them are on offer."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from rebandit import checks
from rebandit._utils.formatting import listed
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.logs.labels import LabelIndex, label, may_be_codes
from rebandit.logs.pools import Pools
from rebandit.service.departures import probability_of_having_left
from rebandit.service.row_forms import plain

_REMEMBERED_POOLS, _SAMPLED_LABELS = 1024, 100
_DOUBT, _BEYOND_DOUBT = 0.5, 0.75


class Standing(IntEnum):
    """Files hold these numbers."""

    ON_OFFER = 0
    IN_DOUBT = 1  # the log cannot tell whether it has left
    LEFT = 2  # the log's pools have dropped it, but a pool may still name it
    REMOVED = 3


def standings_after(pools: Pools, n_arms: int) -> bytes:
    """Each arm's standing at the end of a log."""
    left = probability_of_having_left(pools, n_arms)
    return np.digitize(left, [_DOUBT, _BEYOND_DOUBT]).astype(np.uint8).tobytes()


class Offer(NamedTuple):
    """The arms that a pool names, and those of them that are not removed."""

    named: Indices
    playable: Indices


class Arms:
    """An arm keeps its number for good, so that a late reward finds it."""

    def __init__(self, labels: Sequence[Any], features: Floats | None, standings: bytes) -> None:
        self.labels, self.standings = list(labels), bytearray(standings)
        self._index = LabelIndex(labels)
        self._features, self._added_features = features, list[Floats]()
        self._feature_sums = None if features is None else features.sum(axis=0)
        self._offers: dict[Any, Offer] = {}

    def find(self, arm: Any) -> int | None:
        if type(arm) is not str and isinstance(arm, list | dict | set | np.ndarray | None):
            raise InputError(f"an arm must be a label, not {repr(arm)[:60]}")
        return self._index.get(arm)

    def number(self, arm: Any, consequence: str) -> int:
        if (found := self.find(arm)) is None:
            raise InputError(
                f"the agent has no arm {repr(arm)[:60]}; its arms are {_some(self.labels)}. "
                f"{consequence}"
            )
        return found

    def on_offer(self) -> tuple[Any, ...]:
        pairs = zip(self.labels, self.standings, strict=True)
        return tuple(name for name, standing in pairs if standing < Standing.LEFT)

    def lists(self, pool: tuple[Any, ...], arm: Any) -> bool:
        if (number := self.find(arm)) is None:
            return LabelIndex(pool).get(arm) is not None
        return number in map(self.find, pool)

    def offer(self, pool: tuple[Any, ...] | None) -> Offer | None:
        """None if the pool names a new arm."""
        if (found := self._offers.get(pool)) is None:
            if pool is None:
                found = Offer(*[self._all_on_offer()] * 2)
            elif None in (numbers := list(map(self.member, pool))):
                return None
            else:
                named = np.unique(np.array(numbers, np.int32))
                kept = [self.standings[arm] != Standing.REMOVED for arm in named.tolist()]
                found = Offer(named, named[kept])
            if len(self._offers) >= _REMEMBERED_POOLS:
                self._offers.clear()
            self._offers[pool] = found
        return found

    def add(self, arm: Any, features: Any) -> None:
        """`features` are None only if the other arms have none."""
        name = plain(arm) if isinstance(arm, np.generic) else arm
        if isinstance(name, bool) or not label(plain(name)):
            raise InputError(f"an arm must be a label, not {arm!r}")
        checks.count("the number of arms", len(self.labels) + 1, most=checks.MOST_ARMS)
        self.labels.append(label(name) if isinstance(name, bytes) else name)
        self._index.add(self.labels[-1])
        self.standings.append(Standing.ON_OFFER)
        if self._feature_sums is not None:
            self._added_features.append(np.array(features, dtype=np.float64))
            self._feature_sums = self._feature_sums + self._added_features[-1]
        self._offers.clear()

    def set_standing(self, number: int, standing: Standing) -> None:
        self.standings[number] = standing
        self._offers.clear()

    def first(self, count: int) -> "Arms":
        features = None if (every := self.features()) is None else every[:count]
        return Arms(self.labels[:count], features, bytes(self.standings[:count]))

    def mean_features(self) -> Floats | None:
        return None if self._feature_sums is None else self._feature_sums / len(self.labels)

    def features_of(self, number: int) -> Floats | None:
        if self._features is None:
            return None
        added = number - len(self._features)
        return self._features[number] if added < 0 else self._added_features[added]

    def features(self) -> Floats | None:
        if self._features is not None and self._added_features:
            self._features = np.vstack([self._features, self._added_features])
            self._added_features = []
        return self._features

    def member(self, arm: Any) -> int | None:
        """A pool may bring a new arm, so there another spelling is not always the same one."""
        number = self.find(arm)
        if number is not None and (known := self.labels[number]) != arm:
            pair, some = [label(known), label(arm)], map(label, self.labels[:_SAMPLED_LABELS])
            if len(pair[0]) > 1 and pair[0] != pair[1] and may_be_codes(pair, some):
                raise InputError(
                    f"the pool has {arm!r} and the agent {known!r}, which may be one arm or two "
                    f"identifiers. Spell it {known!r}, or call add_arm({arm!r}, exact=True)."
                )
        return number

    def _all_on_offer(self) -> Indices:
        standings = np.array(self.standings, dtype=np.uint8)
        if len(doubtful := np.flatnonzero(standings == Standing.IN_DOUBT)):
            raise InputError(
                f"the log's last pools lack {_some([self.labels[each] for each in doubtful])}, but "
                "arms came and went there, so it cannot tell what is still on offer. Give choose "
                "a pool, or settle each such arm with add_arm or remove_arm."
            )
        return np.flatnonzero(standings == Standing.ON_OFFER).astype(np.int32)


def as_pool(pool: Any) -> tuple[Any, ...] | None:
    if pool is None:
        return None
    if isinstance(pool, str | bytes) or not isinstance(pool, Iterable) or hasattr(pool, "columns"):
        raise InputError(f"pool must list the arms on offer, not be {repr(pool)[:60]}")
    labels = tuple(pool)
    try:
        hash(labels)
    except TypeError:
        raise InputError(f"pool must list the arms' labels, not be {repr(pool)[:60]}") from None
    if not labels:
        raise InputError("pool is empty: every event needs an arm on offer")
    return labels


def _some(labels: list[Any]) -> str:
    return listed([repr(each)[:60] for each in labels])
