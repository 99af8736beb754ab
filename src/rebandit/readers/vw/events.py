"""What each of the three parsers gives."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rebandit.checks import LARGEST_VALUE

Named = dict[str, float]


class MalformedError(ValueError):
    """A line that cannot be read. The message is the cause."""


class Offer(NamedTuple):
    """An arm is known by its `features`. Without any, it is known by its `name`."""

    name: int | str | None
    features: Mapping[str, float]


class Event(NamedTuple):
    """`played` is a place in `offers`. If `offers_all`, the other arms were on offer too."""

    context: Named
    offers: Sequence[Offer]
    played: int
    cost: float
    probability: float
    offers_all: bool = False
    weight: float = 1.0
    time: str | None = None


def finite(what: str, given: Any, name: str | None = None) -> float:
    """A `name` follows `what` in the message, which is seldom needed and slow to make."""
    try:
        value = math.nan if type(given) is str and "_" in given else float(given)
    except (TypeError, ValueError, OverflowError):
        value = math.nan
    if not abs(value) <= LARGEST_VALUE:
        what += "" if name is None else f" {name!r}"
        raise MalformedError(f"{what} must be a finite number, not {str(given)[:40]!r}")
    return value


def probability(given: Any) -> float:
    if not 0 < (value := finite("the probability", given)) <= 1:
        raise MalformedError(f"the probability must be above 0 and at most 1, not {value:g}")
    return value


def add(features: Named, namespace: str, name: str, value: float) -> None:
    """A feature that is listed twice adds up, and one of 0 is none."""
    if value:
        full = f"{namespace}^{name}" if namespace else name
        total = features.get(full, 0.0) + value
        features[full] = total if abs(total) <= LARGEST_VALUE else finite(repr(full), total)
