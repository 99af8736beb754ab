"""From a stream of events to a Log. Only the log's own arrays grow with the file."""

from array import array
from collections import Counter
from datetime import UTC, datetime
from typing import Any

import numpy as np

from rebandit.checks import MOST_ARMS, Floats
from rebandit.errors import InputError
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import CONSTANT, Coding
from rebandit.logs.contexts import MOST_SPARSE_FEATURES, Contexts, SparseContexts
from rebandit.logs.labels import own_names
from rebandit.logs.log import Log
from rebandit.readers.spelling import in_order
from rebandit.readers.tables.columns import coded_pools
from rebandit.readers.tables.features import DENSE_UP_TO_BYTES
from rebandit.readers.tables.items import MOST_VALUES
from rebandit.readers.vw.parse import Event, Offer

_LONGEST_NAME, _MOST_DENSE_FEATURES = 60, 512
_EVERY_ARM = ()
_SUBSAMPLED = "Events were subsampled at different rates, so each has the weight 1 / (1 - pdrop)."


class LogBuilder:
    def __init__(self) -> None:
        self._columns, self._arm_keys = {CONSTANT: 0}, {CONSTANT: 0}
        self._offsets, self._entries, self._values = array("q", [0]), array("H"), array("d")
        self._arms: dict[Any, int] = {}
        self._offers: list[Offer] = []
        self._pools: dict[tuple[int, ...], int] = {}
        self._played, self._pool_codes = array("i"), array("i")
        self._numbers = array("d")  # cost, probability, weight and time, for each event
        self._repeats = 0

    def __len__(self) -> int:
        return len(self._played)

    def add(self, event: Event) -> None:
        arms = list(map(self._arm, event.offers))
        row = {0: 1.0}
        for name, value in event.context.items():
            row[self._columns.setdefault(_escaped(name), len(self._columns))] = value
        if len(self._columns) > MOST_SPARSE_FEATURES:
            raise InputError(
                f"there are over {MOST_SPARSE_FEATURES:,} different features, the limit"
            )
        self._entries.extend(row)
        self._values.extend(row.values())
        self._offsets.append(len(self._entries))
        pool = _EVERY_ARM if event.offers_all else tuple(sorted(set(arms)))
        self._pool_codes.append(self._pools.setdefault(pool, len(self._pools)))
        self._played.append(arms[event.played])
        # Each of an arm's n lines stands for 1/n of the events that show it.
        lines = arms.count(arms[event.played])
        self._repeats += lines > 1
        probability = min(event.probability * lines, 1.0)
        self._numbers.extend((event.cost, probability, event.weight, _seconds(event.time)))

    def finish(self, notes: list[str], warnings: list[str]) -> Log:
        if _EVERY_ARM in self._pools:
            for action in range(1, max(int(offer.name or 0) for offer in self._offers)):
                self._arm(Offer(action, {}))
        names = self._names()
        ordered = in_order(names)
        rank_of = {name: rank for rank, name in enumerate(ordered)}
        ranks = np.array([rank_of[name] for name in names])
        offered = [ranks[list(pool or range(len(names)))].tolist() for pool in self._pools]
        costs, probabilities, weights, times = np.frombuffer(self._numbers).reshape(-1, 4).T
        arm_features = self._arm_features(ranks)
        arm_coding = Coding.as_named(list(self._arm_keys), sparse=True)
        return Log(
            self._contexts(),
            ranks[np.frombuffer(self._played, np.int32)],
            0.0 - costs,
            pools=coded_pools(np.frombuffer(self._pool_codes, np.int32), offered),
            propensities=probabilities,
            weights=weights if np.ptp(weights) else None,
            arm_features=arm_features,
            times=None if np.isnan(times).any() else times,
            arm_names=own_names(ordered),
            feature_names=list(self._columns),
            notes=notes + self._notes() + [_SUBSAMPLED] * bool(np.ptp(weights)),
            warnings=warnings,
            _coding=Coding.as_named(list(self._columns), sparse=True),
            _catalogue=None if arm_features is None else Catalogue(arm_coding, {}),
        )

    def _arm(self, offer: Offer) -> int:
        identity = frozenset(offer.features.items()) or offer.name
        if (arm := self._arms.get(identity)) is not None:
            return arm
        for name in offer.features:
            self._arm_keys.setdefault(_escaped(name), len(self._arm_keys))
        self._offers.append(offer)
        count = max(len(self._offers), offer.name if isinstance(offer.name, int) else 0)
        if count > MOST_ARMS or count * len(self._arm_keys) > MOST_VALUES:
            raise InputError(
                f"there are {count:,} arms with {len(self._arm_keys):,} features, over the limit "
                f"of {MOST_ARMS:,} arms or {MOST_VALUES:,} values. An arm is identified by its "
                "features: move those that change with the event to the shared ones"
            )
        return self._arms.setdefault(identity, len(self._arms))

    def _names(self) -> list[str]:
        """An arm's tag or number, or else its features; numbered where two would be alike."""
        names = []
        for name, features in self._offers:
            words = (n.partition("^")[2] or n for n in features)
            spelt = (
                w + f":{v:g}" * (v != 1) for w, v in zip(words, features.values(), strict=True)
            )
            text = " ".join(spelt) if name is None else str(name)
            names.append(text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 3]}...")
        counts = Counter(names)
        return [f"{name} #{at + 1}" if counts[name] > 1 else name for at, name in enumerate(names)]

    def _contexts(self) -> Contexts:
        values, width = np.frombuffer(self._values), len(self._columns)
        offsets = np.frombuffer(self._offsets, np.int64)
        entries = np.frombuffer(self._entries, np.uint16)
        sparse = SparseContexts(offsets, entries, width, None if (values == 1).all() else values)
        small = len(self) * width * 8 <= DENSE_UP_TO_BYTES and width <= _MOST_DENSE_FEATURES
        return np.asarray(sparse) if small else sparse

    def _arm_features(self, ranks: Any) -> Floats | None:
        if len(self._arm_keys) == 1:
            return None
        rows = np.zeros((len(ranks), len(self._arm_keys)))
        rows[:, 0] = 1
        for rank, offer in zip(ranks, self._offers, strict=True):
            for name, value in offer.features.items():
                rows[rank, self._arm_keys[_escaped(name)]] = value
        return rows

    def _notes(self) -> list[str]:
        notes = ["The reward is minus the cost. A constant feature is added."]
        if len(self._arm_keys) > 1:
            notes.append(
                f"Arms are identified by their features, {len(self._arm_keys) - 1:,} in all."
            )
        if self._repeats:
            notes.append(
                f"At {self._repeats:,} events the arm played was listed more than once, and its "
                "probability counts that many times."
            )
        return notes


def _escaped(name: str) -> str:
    """A feature of the log's own must not pass for the constant that is added."""
    return f"^{name}" if name == CONSTANT else name


def _seconds(time: str | None) -> float:
    try:
        moment = datetime.fromisoformat(time or "")
    except ValueError:
        return np.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
