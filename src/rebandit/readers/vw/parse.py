"""Parsing one event of each format.

cb has a line for each event, and cb_adf a line for each arm. DSJSON has an object for each event,
with the context under `c` and the arms under `c._multi`.
"""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from rebandit.checks import LARGEST_VALUE

Named = dict[str, float]
Lines = Sequence[tuple[int, str]]

# Unlike a time of day's seconds, a probability does not begin with two digits.
_PLAYED = re.compile(r"^[^|]*?(?<!\S)\d+:[-+.\deE]+:(?!\d\d)[-+.\deE]+[^|]*\|")
_START = re.compile(r"\s*(shared\b|(\d+(:\S+)?\s+)*)[^\s|,;]*\s*\|")
_NUMBERS = ("nan", "inf", "infinity")
_LABEL = re.compile(r"(\d{1,9})(?::([^:]*))?(?::([^:]*))?", re.ASCII)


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


def _finite(what: str, given: Any, name: str | None = None) -> float:
    """A `name` follows `what` in the message, which is seldom needed and slow to make."""
    try:
        value = math.nan if type(given) is str and "_" in given else float(given)
    except (TypeError, ValueError, OverflowError):
        value = math.nan
    if not abs(value) <= LARGEST_VALUE:
        what += "" if name is None else f" {name!r}"
        raise MalformedError(f"{what} must be a finite number, not {str(given)[:40]!r}")
    return value


def _probability(given: Any) -> float:
    if not 0 < (value := _finite("the probability", given)) <= 1:
        raise MalformedError(f"the probability must be above 0 and at most 1, not {value:g}")
    return value


def _add(features: Named, namespace: str, name: str, value: float) -> None:
    """A feature that is listed twice adds up, and one of 0 is none."""
    if value:
        full = f"{namespace}^{name}" if namespace else name
        total = features.get(full, 0.0) + value
        features[full] = total if abs(total) <= LARGEST_VALUE else _finite(repr(full), total)


class Line(NamedTuple):
    """`labels` are (action, cost, probability), the last two as written or None."""

    shared: bool
    labels: list[tuple[int, str | None, str | None]]
    tag: str
    features: Named


def text_format(head: Sequence[str]) -> str | None:
    """The format that a file's first lines are in, if it is one of the two."""
    lines = [line for line in head if line.strip()]
    if not (lines and _START.match(lines[0])):
        return None
    if any(line.lstrip().startswith("shared") for line in lines):
        return "cb_adf" if any(map(_PLAYED.match, lines)) or "" in map(str.strip, head) else None
    groups = [[text for _, text in own] for own in paragraphs(enumerate(head))]
    played = [sum(bool(_PLAYED.match(line)) for line in own) for own in groups]
    if not any(played):
        return None
    return "cb_adf" if max(played) == 1 and len(lines) > len(groups) else "cb"


def paragraphs(lines: Iterable[tuple[int, str]]) -> Iterator[Lines]:
    """The runs of numbered lines between blank ones."""
    return (
        list(own) for filled, own in groupby(lines, lambda each: bool(each[1].strip())) if filled
    )


def cb_event(lines: Lines) -> Event | None:
    """The label with a probability was played. Several labels list the arms on offer."""
    line = parse_line(lines[0][1])
    played = [
        place for place, (_, _, propensity) in enumerate(line.labels) if propensity is not None
    ]
    actions = [action for action, _, _ in line.labels]
    if line.shared or 0 in actions or len(set(actions)) < len(actions):
        raise MalformedError("a line of the cb format names each action once, counting from 1")
    if len(played) > 1:
        raise MalformedError("only the action that was played can have a probability")
    if not played:
        return None
    _, cost, propensity = line.labels[played[0]]
    offers = [Offer(action, {}) for action in actions]
    outcome = _finite("the cost", cost), _probability(propensity)
    return Event(line.features, offers, played[0], *outcome, offers_all=len(actions) == 1)


def adf_event(lines: Lines) -> Event | None:
    """The labelled line was played, whatever its action's number."""
    parsed = [parse_line(text) for _, text in lines]
    context = parsed.pop(0).features if parsed[0].shared else {}
    if any(line.shared for line in parsed):
        raise MalformedError("a shared line must begin its event: a blank line is missing")
    played = [
        (place, label)
        for place, line in enumerate(parsed)
        for label in line.labels
        if label[2] is not None
    ]
    if len(played) > 1:
        raise MalformedError(
            "two arms of this event have a probability: a blank line may be missing"
        )
    if not played:
        return None
    place, (_, cost, propensity) = played[0]
    offers = [
        Offer(line.tag or (None if line.features else at + 1), line.features)
        for at, line in enumerate(parsed)
    ]
    return Event(context, offers, place, _finite("the cost", cost), _probability(propensity))


def parse_line(text: str) -> Line:
    start, bar, rest = text.partition("|")
    if not bar:
        raise MalformedError("the line has no '|' before its features")
    words, tag = start.split(), ""
    if words and (words[-1].startswith("'") or not start[-1].isspace()) and words != ["shared"]:
        tag = words.pop().removeprefix("'")
        if _LABEL.fullmatch(tag) and ":" in tag:
            raise MalformedError("a label that touches the '|' is a tag: put a space between them")
    if words == ["shared"]:
        return Line(True, [], tag, _features(rest))
    labels = []
    for word in words:
        if not (parts := _LABEL.fullmatch(word)):
            raise MalformedError(f"expected action:cost:probability, found {word[:40]!r}")
        labels.append((int(parts[1]), parts[2], parts[3]))
    return Line(False, labels, tag, _features(rest))


@lru_cache(maxsize=4096)
def _features(text: str) -> Named:
    """Arms repeat, so most of their lines are parsed once. The result is never changed."""
    found: Named = {}
    for part in text.split("|"):
        words, namespace, scale = part.split(), "", 1.0
        if words and not part[0].isspace():
            namespace, colon, given = words.pop(0).partition(":")
            scale = _finite("the scale of", given, namespace) if colon else 1.0
        unnamed = 0
        for word in words:
            name, colon, given = word.partition(":")
            if not name:
                name, unnamed = f"[{unnamed}]", unnamed + 1
            value = 1.0
            if given[:1].isalpha() and given.lower() not in _NUMBERS:  # name:text is a category
                name = f"{name}={given}"
            elif colon:
                value = _finite("the value of", given, name)
            _add(found, namespace, name, scale * value)
    return found


def is_dsjson(head: Sequence[str]) -> bool:
    keys = ('"_label_cost"', '"_label_probability"', '"_multi"')
    return any(line.lstrip().startswith("{") and any(key in line for key in keys) for line in head)


def dsjson_event(lines: Lines) -> Event | None:
    with suppress(json.JSONDecodeError, RecursionError):
        if isinstance(record := json.loads(lines[0][1]), dict):
            return _json_event(record)
    raise MalformedError("this is not a complete JSON object")


def _json_event(record: dict[str, Any]) -> Event | None:
    context = record.get("c")
    if isinstance(context, dict) and "_slots" in context:
        raise MalformedError("slates and conditional bandits (_slots) are not supported")
    if record.get("_skipLearn") or "_label_cost" not in record:
        return None
    arms = context.get("_multi") if isinstance(context, dict) else None
    if not (isinstance(arms, list) and arms and all(isinstance(arm, dict) for arm in arms)):
        raise MalformedError("an event needs its arms as a list of objects under c._multi")
    if "_labelIndex" in record:
        played = _finite("_labelIndex", record["_labelIndex"])
    else:
        played = _finite("_label_Action", record.get("_label_Action")) - 1
    if played not in range(len(arms)):
        raise MalformedError(
            f"the label is for arm {played:g} counting from 0, of only {len(arms)}"
        )
    if not 0 <= (dropped := _finite("pdrop", record.get("pdrop", 0))) < 1:
        raise MalformedError(f"pdrop must be from 0 to below 1, not {dropped:g}")
    offers = []
    for place, arm in enumerate(arms):
        features, tag = _json_features(arm, "", {}), arm.get("_tag")
        offers.append(Offer(str(tag) if tag else None if features else place + 1, features))
    cost, time = _finite("_label_cost", record["_label_cost"]), record.get("Timestamp")
    outcome = cost, _probability(record.get("_label_probability"))
    shared, weight = _json_features(context, "", {}), 1 / (1 - dropped)
    return Event(shared, offers, int(played), *outcome, False, weight, time and str(time))


def _json_features(record: Any, namespace: str, found: Named) -> Named:
    """An object's key names a namespace, and a key that begins with _ is no feature."""
    for name, value in record.items():
        if name == "_text" and isinstance(value, str):
            for word in value.split():
                _add(found, namespace, word, 1.0)
        elif name.startswith("_") or value is None:
            continue
        elif isinstance(value, dict):
            _json_features(value, name, found)
        elif isinstance(value, list):
            for place, item in enumerate(value):
                _json_features(
                    item if isinstance(item, dict) else {f"[{place}]": item}, name, found
                )
        elif isinstance(value, str):
            _add(found, namespace, f"{name}={value}", 1.0)
        else:
            _add(found, namespace, name, _finite("the value of", value, name))
    return found
