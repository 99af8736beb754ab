"""The text formats: cb, with a line for each event, and cb_adf, with a line for each arm."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rebandit.readers.vw.events import (
    Event,
    MalformedError,
    Named,
    Offer,
    add,
    finite,
    probability,
)

Lines = Sequence[tuple[int, str]]

# Unlike a time of day's seconds, a probability does not begin with two digits.
_PLAYED = re.compile(r"^[^|]*?(?<!\S)\d+:[-+.\deE]+:(?!\d\d)[-+.\deE]+[^|]*\|")
_START = re.compile(r"\s*(shared\b|(\d+(:\S+)?\s+)*)[^\s|,;]*\s*\|")
_NUMBERS = ("nan", "inf", "infinity")
_LABEL = re.compile(r"(\d{1,9})(?::([^:]*))?(?::([^:]*))?", re.ASCII)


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
    outcome = finite("the cost", cost), probability(propensity)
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
    return Event(context, offers, place, finite("the cost", cost), probability(propensity))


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
            scale = finite("the scale of", given, namespace) if colon else 1.0
        unnamed = 0
        for word in words:
            name, colon, given = word.partition(":")
            if not name:
                name, unnamed = f"[{unnamed}]", unnamed + 1
            value = 1.0
            if given[:1].isalpha() and given.lower() not in _NUMBERS:  # name:text is a category
                name = f"{name}={given}"
            elif colon:
                value = finite("the value of", given, name)
            add(found, namespace, name, scale * value)
    return found
