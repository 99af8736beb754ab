"""Features that leak the reward or the arm, or are really propensities."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.special import chdtrc

from rebandit._utils.column_names import key, words
from rebandit._utils.formatting import shortened
from rebandit.checks import Floats, Indices
from rebandit.diagnostics import groups
from rebandit.diagnostics.propensity_fit import Assignments, Deviation

Columns = Sequence[tuple[str, Floats]]

_PROPENSITY = re.compile(
    r"(action|arm|assignment|display|exploration|logg(ed|ing)|policy|sampling|selection|shown?"
    r"|slot|position|treatment|inverse|importance)*(prob(a|ability)?|propensity|chance|pi?|ip[sw]|weight)"
    r"(score|pct|percent|shown)?"
)
_LATER = re.compile(
    r"\b(after|post|later|next|follow ?up|endline|outcome|result|conver(sion|t)|visit|spen[dt]|"
    r"purchas|bought|order|revenue|sale|click|open|dwell|duration|watch|engag|bounce|cart|checkout|"
    r"sign(ed)? ?up|subscri|churn|retain|retention|respon[sd]|repl[yi]|donat|complet|attend)"
)
_EARLIER = re.compile(
    r"\b(pre|prior|prev(ious)?|past|last|before|baseline|hist(ory|orical)?|lifetime|recency|tenure|"
    r"age|birth|sex|gender|(fe)?male|race|married|educ(ation)?|income|country|region|state|city|zip|"
    r"language|device|mobile|browser|os|platform|channel|segment|tier|plan|risk|hour|(week)?day|"
    r"position|slot)\b"
)
_LOOSE_TIE, _SURE_TIE, _AFFECTED, _MOST_OUTCOMES = 2.5, 4, 1e-3, 3
_FINE_BINS, _STEP_SHARE, _CLEAR_STEP = 16, 0.9, 3
_BARRED_BINS, _BARRED_EVENTS = 4, 10
_FEWEST_EVENTS = 25
_NEARLY_ALL, _CLOSE_CORRELATION, _BEYOND_CHANCE = 0.98, 0.9, 1e-9
_MORE_THAN_A_TAIL, _MOSTLY_REWARDED, _BALANCED = 0.1, 0.8, 0.01


def unnamed_propensities(
    columns: Columns,
    shown: Assignments,
    deviation_without: Callable[[str], Deviation | None] | None,
) -> Iterator[str]:
    """Columns that fit as propensities, and have the name of one or explain the arms' misfit.

    `deviation_without` is given if they do misfit, and finds how by the other columns.
    """
    for name, values in columns:
        named = _PROPENSITY.fullmatch(key(name))
        if values.min() <= 0 or not (
            named or (deviation_without and not _EARLIER.search(words(name)))
        ):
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
            tried = replace(shown, weights=weights)
            if weights.min() < 1 or not _fits(tried):
                continue
            other = None if named or not deviation_without else deviation_without(name)
            # Many a column of numbers under 100 fits as percentages, so those need more to show.
            if named or (_explains(tried, other) if other else "percent" not in what):
                yield (
                    f"Column {shortened(name)!r} looks like {what} of the arm shown, but is taken "
                    f"as a feature, which biases the estimate. {step}Name it with the option "
                    "propensity (--propensity)."
                )
                break


def named_like_propensities(columns: Columns) -> list[str]:
    return [
        name
        for name, values in columns
        if _PROPENSITY.fullmatch(key(name)) and 0 < values.min() <= values.max() <= 1
    ]


def affected_outcomes(columns: Columns, shown: Assignments, rewards: Floats) -> Iterator[str]:
    """Columns that are named like an outcome, go with the reward, and differ between the arms."""
    for name, values in columns:
        if _sounds_later(name) and _tie(values, shown.actions, rewards) > _SURE_TIE:
            own = _centred(values)
            terms = shown.weights * (own - np.average(own, weights=shown.weights))
            sums, squares = (np.bincount(shown.actions, each) for each in (terms, terms**2))
            # With pools, an arm's events are of other kinds than the rest even so.
            full = shown.offered.nnz == np.prod(shown.offered.shape)
            used = np.bincount(shown.actions) >= _FEWEST_EVENTS
            statistic = (sums[used] ** 2 / squares[used].clip(1e-300)).sum()
            if full and used.sum() > 1 and chdtrc(used.sum() - 1, statistic) < _AFFECTED:
                yield name


def likely_outcomes(
    uneven: Columns, column_of: dict[str, str], shown: Assignments, rewards: Floats
) -> list[str]:
    """Of the features that differ between the arms, those likelier to be effects than causes.

    The data cannot prove either. To adjust for an effect gives a wrong estimate with a narrow
    interval, so a lone column that goes with the reward is doubted unless something clears it.
    """
    tied = [each for each in uneven if _tie(each[1], shown.actions, rewards) > _LOOSE_TIE]
    if named := [name for name, _ in tied if _sounds_later(column_of[name])]:
        return named
    columns = {column_of[name] for name, _ in uneven}
    # A logger's scores draw on unrelated columns; a trial's outcomes go together.
    alike = len(columns) <= 1 or (
        len(columns) <= _MOST_OUTCOMES
        and all(
            _tie(one, within, other) > _SURE_TIE
            for within in (shown.actions, 0 * shown.actions)
            for (_, one), (_, other) in combinations(uneven, 2)
        )
    )
    cleared = any(
        _EARLIER.search(words(column_of[name])) or _is_threshold(values, shown.actions)
        for name, values in (uneven if alike else ())
    )
    return [name for name, _ in tied] if alike and not cleared else []


def repeats_values(columns: Columns) -> bool:
    """Whether some column may describe groups of events, having many values that all repeat."""
    return any(2 < len(np.unique(values)) <= len(values) / 2 for _, values in columns)


def arm_descriptions(columns: Columns, actions: Indices) -> Iterator[str]:
    """Columns that are all but constant within each arm."""
    counts = np.bincount(actions)
    for name, values in columns:
        centred = _centred(values)
        between = (np.bincount(actions, centred) ** 2 / counts.clip(1)).sum()
        if between > _NEARLY_ALL * np.square(centred).sum():
            yield name


def later_outcomes(
    columns: Columns, actions: Indices, rewards: Floats
) -> Iterator[tuple[str, bool]]:
    """Columns that predict the reward whichever arm was shown, and whether that is a clear sign.

    It is not where few events have the least reward, as with ratings: a good feature keeps those
    out of its tail too. Nor is it where the arms move the reward and leave the column behind.
    """
    if len(rewards) < 2 * _FEWEST_EVENTS or np.ptp(rewards) == 0:
        return
    rewarded, scaled = rewards > rewards.min(), _centred(rewards)
    for name, values in columns:
        own = _centred(values)
        close = leaks = abs(own @ scaled) > _CLOSE_CORRELATION * np.sqrt(
            (own @ own) * (scaled @ scaled)
        )
        # Values that only rewarded events have, such as the amount of a purchase after a click.
        for beyond in (values > values[~rewarded].max(), values < values[~rewarded].min()):
            count = np.count_nonzero(beyond)
            many = count >= max(_FEWEST_EVENTS, _MORE_THAN_A_TAIL * rewarded.sum())
            sure = many and rewarded.mean() ** count < _BEYOND_CHANCE
            leaks |= sure and np.ptp(actions[beyond]) > 0
        if leaks:
            fixed = np.count_nonzero(~rewarded) > 1 and np.ptp(values[~rewarded]) == 0
            clear = close or rewarded.mean() < _MOSTLY_REWARDED
            earlier = not _sounds_later(name) and _ignores_the_arm(own, actions, scaled)
            yield name, bool(fixed or (clear and not earlier))


def _ignores_the_arm(values: Floats, actions: Indices, rewards: Floats) -> bool:
    """Whether a column lacks the arms' effect on the reward, which a leak of it would share."""
    rest = values - rewards * (values @ rewards) / (rewards @ rewards)
    own, earned, unshared = (_p_of_equal_means(each, actions) for each in (values, rewards, rest))
    return own > _BALANCED and earned < _BALANCED * own and unshared < _BEYOND_CHANCE


def _p_of_equal_means(centred: Floats, actions: Indices) -> float:
    counts = np.bincount(actions)
    between = (np.bincount(actions, centred) ** 2 / counts.clip(1)).sum()
    return float(chdtrc(np.count_nonzero(counts) - 1, between / (centred.var() or 1.0)))


def _fits(shown: Assignments) -> bool:
    """Whether the arms fit these weights. They must be even enough to show a deviation."""
    total, squares, offers = shown.sums(groups.whole(len(shown.actions)))
    allowed = 4 * np.sqrt(squares) + 0.02 * offers
    precise = np.sqrt(squares.sum()) < 0.1 * offers.sum()
    overall = abs(total.sum() - offers.sum()) < 4 * np.sqrt(squares.sum())
    return bool(precise and overall and (np.abs(total - offers) <= allowed).all())


def _explains(shown: Assignments, deviation: Deviation) -> bool:
    """Whether these weights undo most of a deviation. Noise would only make it less sure."""
    total, _, offers = shown.sums(deviation.by)
    place = deviation.group, deviation.arm
    ratio = total[place] / offers[place] / shown.ratios().mean()
    return bool(abs(ratio - 1) < abs(deviation.ratio - 1) / 2)


def _sounds_later(name: str) -> bool:
    return bool(_LATER.search(words(name))) and not _EARLIER.search(words(name))


def _tie(values: Floats, actions: Indices, rewards: Floats) -> float:
    """In standard errors, how well a column goes with the reward among the events of one arm."""
    counts = np.bincount(actions).clip(1)
    own, earned = (
        each - (np.bincount(actions, each) / counts)[actions]
        for each in (_centred(values), _centred(rewards) if np.ptp(rewards) else 0 * rewards)
    )
    return float(abs(own @ earned) / (np.linalg.norm(own * earned) or 1.0))


def _is_threshold(values: Floats, actions: Indices) -> bool:
    """Whether the arms' shares jump at one value of many, as a rule makes them and no effect."""
    bins = np.searchsorted(edges := groups.bin_edges(values, _FINE_BINS), values)
    if len(edges) < _FINE_BINS - 2:
        return False
    table = np.zeros((len(edges) + 1, actions.max() + 1))
    np.add.at(table, (bins, actions), 1)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    for tail in (table[:_BARRED_BINS], table[-_BARRED_BINS:]):
        expected = tail.sum() * table.sum(axis=0) / table.sum()
        if ((tail.sum(axis=0) == 0) & (expected > _BARRED_EVENTS)).any():
            return True
    below = table.cumsum(axis=0)[:-1]
    step = max(_pearson(np.array([each, table.sum(axis=0) - each])) for each in below)
    by_chance = (len(table) - 2) * (table.shape[1] - 1)
    return step > _STEP_SHARE * (_pearson(table) - by_chance) and step > _CLEAR_STEP * by_chance


def _pearson(table: Floats) -> float:
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float((np.square(table - expected) / expected).sum())


def _centred(values: Floats) -> Floats:
    return (values - values.mean()) / np.ptp(values)
