"""Features that leak the reward or the arm, or are really counts or propensities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rebandit._utils.column_names import key
from rebandit.checks import Floats, Indices
from rebandit.diagnostics import groups
from rebandit.diagnostics.propensity_fit import Assignments

Columns = Sequence[tuple[str, Floats]]

_COUNT = re.compile(
    r"((n|num|number|total)(of)?)?(counts?|cnt|n|freq(uency)?|weights?|impressions|events|rows|trials)"
    r"|(event|row|impression|sample)(count|weight)"
)
_PROPENSITY = re.compile(
    r"(action|arm|assignment|display|exploration|logg(ed|ing)|policy|sampling|selection|shown?"
    r"|treatment|inverse|importance)*(prob(a|ability)?|propensity|chance|pi?|ip[sw]|weight)"
    r"(score|pct|percent|shown)?"
)
_FEWEST_EVENTS = 25
_NEARLY_ALL, _CLOSE_CORRELATION, _BEYOND_CHANCE = 0.98, 0.9, 1e-9
_MORE_THAN_A_TAIL = 0.1


def event_counts(columns: Columns) -> Iterator[str]:
    for name, values in columns:
        if _COUNT.fullmatch(key(name)) and _are_counts(name, values):
            yield (
                f"Column {name!r} looks like a count of events, but each row is taken as one "
                "event. Name it with the option count (--count) or, if it is a feature, rename it."
            )


def unnamed_propensities(
    columns: Columns, shown: Assignments, any_deviation: bool
) -> Iterator[str]:
    """Columns that fit as propensities. Without `any_deviation`, the name must say so too."""
    for name, values in columns:
        named = _PROPENSITY.fullmatch(key(name))
        if values.min() <= 0 or not (any_deviation or named):
            continue
        # An item's price or rank fits a short log by chance too easily.
        if (
            not named
            and values.max() > 1
            and any(arm_descriptions([(name, values)], shown.actions))
        ):
            continue
        for weights, what, step in (
            (1 / values.clip(1e-100), "the propensity", ""),
            (100 / values.clip(1e-100), "the propensity in percent", "Divide it by 100. "),
            (values.clip(max=1e100), "one over the propensity", "Invert it. "),
        ):
            if weights.min() >= 1 and _fits(replace(shown, weights=weights)):
                yield (
                    f"Column {name!r} looks like {what} of the arm shown, but is taken as a "
                    f"feature, which biases the estimate. {step}Name it with the option "
                    "propensity (--propensity)."
                )
                break


def arm_descriptions(columns: Columns, actions: Indices) -> Iterator[str]:
    """Columns that are all but constant within each arm."""
    counts = np.bincount(actions)
    for name, values in columns:
        centred = _centred(values)
        between = (np.bincount(actions, centred) ** 2 / counts.clip(1)).sum()
        if between > _NEARLY_ALL * np.square(centred).sum():
            yield name


def later_outcomes(columns: Columns, actions: Indices, rewards: Floats) -> Iterator[str]:
    """Columns that predict the reward, whichever arm was shown."""
    if len(rewards) < 2 * _FEWEST_EVENTS or np.ptp(rewards) == 0:
        return
    rewarded, scaled = rewards > rewards.min(), _centred(rewards)
    for name, values in columns:
        own = _centred(values)
        leaks = abs(own @ scaled) > _CLOSE_CORRELATION * np.sqrt((own @ own) * (scaled @ scaled))
        # Values that only rewarded events have, such as the amount of a purchase after a click.
        for beyond in (values > values[~rewarded].max(), values < values[~rewarded].min()):
            count = np.count_nonzero(beyond)
            many = count >= max(_FEWEST_EVENTS, _MORE_THAN_A_TAIL * rewarded.sum())
            sure = many and rewarded.mean() ** count < _BEYOND_CHANCE
            leaks |= sure and np.ptp(actions[beyond]) > 0
        if leaks:
            yield name


def _fits(shown: Assignments) -> bool:
    """Whether the arms fit these weights. They must be even enough to show a deviation."""
    total, squares, offers = shown.sums(groups.whole(len(shown.actions)))
    allowed = 4 * np.sqrt(squares) + 0.02 * offers
    precise = np.sqrt(squares.sum()) < 0.1 * offers.sum()
    overall = abs(total.sum() - offers.sum()) < 4 * np.sqrt(squares.sum())
    return bool(precise and overall and (np.abs(total - offers) <= allowed).all())


def _are_counts(name: str, values: Floats) -> bool:
    # A weight is as often a body's or a parcel's, and those do not start at 1.
    plausible = not key(name).startswith("weight") or values.min() == 1
    return bool(plausible and values.min() >= 0 and (values == values.round()).all())


def _centred(values: Floats) -> Floats:
    return (values - values.mean()) / np.ptp(values)
