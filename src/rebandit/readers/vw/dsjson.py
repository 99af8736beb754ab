"""DSJSON: an object for each event, with the context under `c` and the arms under `c._multi`."""

import json
from collections.abc import Sequence
from typing import Any

from rebandit.readers.vw.events import (
    Event,
    MalformedError,
    Named,
    Offer,
    add,
    finite,
    probability,
)
from rebandit.readers.vw.text import Lines


def is_dsjson(head: Sequence[str]) -> bool:
    keys = ('"_label_cost"', '"_label_probability"', '"_multi"')
    return any(line.lstrip().startswith("{") and any(key in line for key in keys) for line in head)


def dsjson_event(lines: Lines) -> Event | None:
    try:
        if isinstance(record := json.loads(lines[0][1]), dict):
            return _event(record)
    except (json.JSONDecodeError, RecursionError):
        pass
    raise MalformedError("this is not a complete JSON object")


def _event(record: dict[str, Any]) -> Event | None:
    context = record.get("c")
    if isinstance(context, dict) and "_slots" in context:
        raise MalformedError("slates and conditional bandits (_slots) are not supported")
    if record.get("_skipLearn") or "_label_cost" not in record:
        return None
    arms = context.get("_multi") if isinstance(context, dict) else None
    if not (isinstance(arms, list) and arms and all(isinstance(arm, dict) for arm in arms)):
        raise MalformedError("an event needs its arms as a list of objects under c._multi")
    if "_labelIndex" in record:
        played = finite("_labelIndex", record["_labelIndex"])
    else:
        played = finite("_label_Action", record.get("_label_Action")) - 1
    if played not in range(len(arms)):
        raise MalformedError(
            f"the label is for arm {played:g} counting from 0, of only {len(arms)}"
        )
    if not 0 <= (dropped := finite("pdrop", record.get("pdrop", 0))) < 1:
        raise MalformedError(f"pdrop must be from 0 to below 1, not {dropped:g}")
    offers = []
    for place, arm in enumerate(arms):
        features, tag = _features(arm, "", {}), arm.get("_tag")
        offers.append(Offer(str(tag) if tag else None if features else place + 1, features))
    cost, propensity = record["_label_cost"], record.get("_label_probability")
    outcome, time = (finite("_label_cost", cost), probability(propensity)), record.get("Timestamp")
    shared, weight = _features(context, "", {}), 1 / (1 - dropped)
    return Event(shared, offers, int(played), *outcome, False, weight, time and str(time))


def _features(record: Any, namespace: str, found: Named) -> Named:
    """An object's key names a namespace, and a key that begins with _ is no feature."""
    for name, value in record.items():
        if name == "_text" and isinstance(value, str):
            for word in value.split():
                add(found, namespace, word, 1.0)
        elif name.startswith("_") or value is None:
            continue
        elif isinstance(value, dict):
            _features(value, name, found)
        elif isinstance(value, list):
            for place, item in enumerate(value):
                _features(item if isinstance(item, dict) else {f"[{place}]": item}, name, found)
        elif isinstance(value, str):
            add(found, namespace, f"{name}={value}", 1.0)
        else:
            add(found, namespace, name, finite("the value of", value, name))
    return found
