"""Parsing one event of each format.

cb has a line for each event, and cb_adf a line for each arm. JSON has an object for each event,
with the arms under `_multi`; DSJSON keeps those and the context under `c`.
"""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

from rebandit.checks import LARGEST_VALUE
from rebandit.errors import InputError
from rebandit.logs.coding import CONSTANT
from rebandit.logs.labels import label
from rebandit.readers.json_lines import objects_in

Named = dict[str, float]
Label = tuple[int | str, Any, Any]  # the action, and its cost and probability as written or None

_WORD = re.compile(r"[^ \t\n]+")  # other spaces, such as a no-break one, are part of a word
_NUMBER = re.compile(r"[-+]?(\.?\d|(nan|inf|infinity)$)", re.IGNORECASE)
_LABEL = re.compile(r"(?:(\d{1,9})|([^\s:,;]+))(?::([^:]*))?(?::([^:]*))?", re.ASCII)
_OTHER_TASKS = (
    "conditional bandits (ccb), slates and continuous actions (ca) are not supported. Write pages "
    "as a table with a row for each slot: its page, position, item, reward and propensity"
)
_NO_FEATURES = ("Timestamp", "EventId", "pdrop")
_NO_COST = "an action was taken but has no cost, which may stand for no click"


class MalformedError(ValueError):
    """An event that cannot be read, and so may be dropped. The message is the cause."""


class Line(NamedTuple):
    """A line of text, or an arm on offer. Its `name` is its tag, or else its action."""

    name: int | str | None
    features: Named
    labels: Sequence[Label] = ()


class Event(NamedTuple):
    """`played` is a place in `offers`. If `offers_all`, the other arms were on offer too."""

    context: Named
    offers: Sequence[Line]
    played: int
    cost: float
    probability: float
    offers_all: bool = False
    weight: float = 1.0
    time: float = math.nan
    id: str = ""


def adf_event(text: str) -> Event | None:
    lines = list(map(parse_line, text.removesuffix("\n").split("\n")))
    shared = [("shared", None, None) in line.labels for line in lines]
    if any(shared[1:]):
        raise MalformedError("a shared line must begin its event: a blank line is missing")
    return _event(lines.pop(0).features if shared[0] else {}, lines)


def cb_event(given: str | Line) -> Event | None:
    """From text, or from the line that JSON spells. Several labels list the arms on offer."""
    line = parse_line(given) if isinstance(given, str) else given
    actions = [action for action, _, _ in line.labels]
    if len(actions) == 2 and line.labels[0] == (actions[1], None, None):
        cause = "this is the format of --eval, whose first number is no arm on offer"
        raise InputError(f"{cause} but another policy's action. Remove it from each line")
    if 0 in actions or len(set(actions)) < len(actions) or len(set(map(type, actions))) > 1:
        raise InputError("a cb line lists each action once, by name or counting from 1, not 0")
    return _event(line.features, [Line(own[0], {}, [own]) for own in line.labels], len(actions) < 2)


def _event(context: Named, offers: list[Line], offers_all: bool = False) -> Event | None:
    """The arm whose label has a probability above 0 was played."""
    labels = [(at, cost, p) for at, line in enumerate(offers) for _, cost, p in line.labels]
    if all(cost is None and p is None for _, cost, p in labels):
        return None
    played = [(at, cost, float(p)) for at, cost, p in labels if _finite("probability", p or 0)]
    if len(played) != 1:
        cause = "only the action that was played has a probability above 0"
        raise MalformedError(f"{cause}, but here {len(played)} do")
    ((at, cost, probability),) = played
    if not 0 < probability <= 1:
        raise MalformedError(f"the probability must be above 0 and at most 1, not {probability:g}")
    if cost is None:
        raise MalformedError(_NO_COST)
    return Event(context, offers, at, _finite("cost", cost), probability, offers_all)


def parse_line(text: str) -> Line:
    start, bar, rest = text.partition("|")
    if not bar:
        raise MalformedError("the line has no '|' before its features")
    words, tag = _WORD.findall(start), None
    if len(words) > 1 and words[0] in ("ccb", "slates", "ca"):
        raise InputError(_OTHER_TASKS)
    if words and (words[-1].startswith("'") or start.endswith(words[-1])) and words != ["shared"]:
        tag = words.pop().removeprefix("'")
        if re.fullmatch(r"\w+(:[-+.\deE]+){2}\s*", tag):
            raise MalformedError("a label that touches the '|' is a tag: put a space between them")
    return Line(tag or None, _features(rest), list(map(_label, words)))


def _label(word: str) -> Label:
    if not (parts := _LABEL.fullmatch(word)):
        raise MalformedError(f"expected action:cost:probability, found {word[:40]!r}")
    return parts[2] or int(parts[1]), parts[3], parts[4]


@lru_cache(maxsize=4096)
def _features(text: str) -> Named:
    """Arms repeat, so most of their lines are parsed once. The result is never changed."""
    found: Named = {}
    for part in text.split("|"):
        words, namespace, scale = _WORD.findall(part), "", 1.0
        if words and _WORD.match(part):
            namespace, colon, given = words.pop(0).partition(":")
            scale = _finite(namespace, given) if colon else 1.0
        unnamed = 0
        for word in words:
            name, colon, given = word.partition(":")
            if not name:
                name, unnamed = f"[{unnamed}]", unnamed + 1
            if given and not _NUMBER.match(given):  # name:text is a category
                name, colon = f"{name}={given}", ""
            value = _finite(name, given) if colon else 1.0
            _add(found, namespace, name, scale * value)
    return found


def json_event(text: str) -> Event | None:
    try:
        (record,) = objects_in(text)
    except ValueError as error:
        cause = "it is an array of events" if text.lstrip().startswith("[") else error
        raise MalformedError(f"each line must be one event's JSON: {cause}") from None
    context = record.get("c")
    if not (isinstance(context, dict) and ("_multi" in context or "a" in record)):
        context = {name: own for name, own in record.items() if name not in _NO_FEATURES}
    if "_slots" in context or record.keys() & {"_outcomes", "_label_ca"}:
        raise InputError(_OTHER_TASKS)
    if not 0 <= (dropped := _finite("pdrop", record.get("pdrop", 0))) < 1:
        raise MalformedError(f"pdrop must be from 0 to below 1, not {dropped:g}")
    if record.get("_skipLearn"):
        return None
    labels, shared = _json_labels(record), json_features(context)
    if "_multi" in context:
        event = _event(shared, _json_offers(context["_multi"], labels, record.get("_labelIndex")))
    else:
        event = cb_event(Line(None, shared, labels))
    if not event and "p" in record and "p" not in context:
        raise MalformedError(_NO_COST)
    time, name = _seconds(record.get("Timestamp")), str(record.get("EventId") or "")
    return event and event._replace(weight=1 / (1 - dropped), time=time, id=name)


def _json_offers(arms: Any, labels: list[Label], index: Any) -> list[Line]:
    """The event's `labels` go to the arm at `index`. Without any, the arms have their own."""
    if not (isinstance(arms, list) and all(isinstance(arm, dict) for arm in arms)):
        raise MalformedError("an event needs its arms as a list of objects under _multi")
    index = _finite("action", labels[0][0]) - 1 if labels and index is None else index
    if labels and (index := _finite("index", index)) not in range(len(arms)):
        raise MalformedError(f"the label is for arm {index:g} counting from 0, of only {len(arms)}")
    own = (labels * (at == index) if labels else _json_labels(arm) for at, arm in enumerate(arms))
    return [Line(label(arm.get("_tag")) or None, json_features(arm), next(own)) for arm in arms]


def _json_labels(record: dict[str, Any]) -> list[Label]:
    """From "_label": "1:0:0.5", from "_label": {"Cost": 0, ...}, or from "_label_cost": 0, ..."""
    if isinstance(given := record.get("_label"), str):
        return list(map(_label, given.split()))
    prefix, fields = ("", given) if isinstance(given, dict) else ("_label_", record)
    own = {name.lower(): value for name, value in fields.items()}
    action, cost, p = (own.get(prefix + name) for name in ("action", "cost", "probability"))
    return [] if cost is p is None else [(int(_finite("action", action or 0)), cost, p)]


def json_features(record: Any, namespace: str = "", found: Named | None = None) -> Named:
    """An object's key names a namespace, and a key that begins with _ is no feature."""
    found = {} if found is None else found
    for name, value in record.items():
        if name == "_text" and isinstance(value, str):
            for word in value.split():
                _add(found, namespace, word, 1.0)
        elif name.startswith("_") or value is None:
            continue
        elif isinstance(value, dict):
            json_features(value, name, found)
        elif isinstance(value, list):
            for place, item in enumerate(value):
                json_features(item if isinstance(item, dict) else {f"[{place}]": item}, name, found)
        elif isinstance(value, str):
            _add(found, namespace, f"{name}={value}", 1.0)
        else:
            _add(found, namespace, name, _finite(name, value))
    return found


def _add(features: Named, namespace: str, name: str, value: float) -> None:
    """A feature listed twice adds up, one of 0 is none, and none may pass for the constant."""
    if value:
        full = normalize("NFC", f"{namespace}^{name}" if namespace or name == CONSTANT else name)
        total = features.get(full, 0.0) + value
        features[full] = total if abs(total) <= LARGEST_VALUE else _finite(full, total)


def _finite(name: str, given: Any) -> float:
    try:
        value = math.nan if type(given) is str and "_" in given else float(given)
    except (TypeError, ValueError, OverflowError):
        value = math.nan
    if not abs(value) <= LARGEST_VALUE:
        raise MalformedError(f"{name!r} must be a finite number, not {str(given)[:40]!r}")
    return value


def _seconds(time: Any) -> float:
    if not isinstance(time, str):
        return math.nan if time is None else _finite("Timestamp", time)
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        raise MalformedError(f"the Timestamp {time[:40]!r} is unlike 2024-01-31T09:30Z") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
