"""Rows that each stand for several events, as a GROUP BY leaves them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.column_names import key
from rebandit.checks import Floats, Mask
from rebandit.logs.log import Log
from rebandit.readers.tables.columns import Numbers
from rebandit.readers.tables.gather import Gathered
from rebandit.readers.tables.roles import TOTALS, TRIALS
from rebandit.readers.tables.source import Options, option, question

_MOST_EVENTS, _MOST_VALUES = 10**8, 10**9
_NEARLY_ALL, _SURE_PAIRS, _FIRST_ROWS, _LAST_COLUMNS = 0.9, 6, 20_000, 4
_UNSURE = "this may count each row's events, or be a feature"
_TOTAL_OR_EACH = (
    "beside a count, this may be each event's reward or the row's total. If it is a number of "
    "clicks, up to the count, call it clicks. Otherwise give each event its own row."
)
_FEWER = "Use fewer features, or a shorter period."


def counted_clicks(found: Gathered, good: Mask, options: Options) -> Floats | None:
    """Each row's clicks, or None if all its events get its reward. A count must be borne out."""
    table, taken = found.table, found.roles.taken
    counts, rewards = found.of("count").values(), found.of("reward").values()
    bad = good & ((counts < 0) | (counts % 1 > 0))
    cause = f"a count of events is a whole number from 0, not {counts[bad.argmax()]:g}."
    found.refuse("count", bad, f"{cause} If it is a weight, name it with {option('weight')}.")
    name, reward = (key(table.columns[taken[role]]) for role in ("count", "reward"))
    n, r, is_binary = counts[good], rewards[good], np.isin(rewards[good], (0, 1)).all()
    n_paired, is_grid = _layout(found, good & (counts > 0), found.features)
    is_rate = not is_binary and reward.endswith(("ctr", "rate"))
    is_total = reward in TOTALS or is_rate or (not is_binary and name in TRIALS)
    is_crosstab = (is_binary or not is_total) and n_paired > 1
    if is_total and not is_binary and 0 <= r.min() <= r.max() <= 1:
        rewards = (rewards * counts).round()
    fits = ((rewards >= 0) & (rewards <= counts) & (rewards % 1 == 0))[good].all()
    is_named = name in TRIALS and not is_binary and reward.startswith(("click", "conver", "ctr"))
    is_grouped = is_crosstab or (is_total and fits and (is_grid or is_named)) or (n == 1).all()
    if options.count is None and not is_grouped:
        raise table.error(question(_UNSURE, "count"), column=taken["count"])
    if not 0 < n.sum() <= _MOST_EVENTS:
        cause = f"the counts add up to {n.sum():,.0f} events, not from 1 to {_MOST_EVENTS:,}."
        raise table.error(cause, column=taken["count"])
    is_each = is_crosstab or n.max() == 1 or (is_binary and not is_total and name not in TRIALS)
    if fits != is_total and not is_each:
        raise table.error(_TOTAL_OR_EACH, column=taken["reward"])
    return rewards if is_total and not is_crosstab else None


def ask_about_unnamed_counts(found: Gathered, good: Mask) -> None:
    """Whatever they call it, tools that group rows put the count among the last columns."""
    rows = np.flatnonzero(good)[:_FIRST_ROWS]
    rewards = found.of("reward").values()[rows]
    is_total = key(found.table.columns[found.roles.taken["reward"]]) in TOTALS and rewards.max() > 1
    numeric = [at for at, column in found.features.items() if isinstance(column, Numbers)]
    for at in sorted({*numeric[-_LAST_COLUMNS:]} - found.roles.asked):
        if (counts := found.columns[at].values()[rows]).min() >= 0 and not (counts % 1).any():
            n_paired, is_grid = _layout(found, rows, found.features.keys() - {at})
            if n_paired >= _SURE_PAIRS or (is_grid and is_total and (rewards <= counts).all()):
                raise found.table.error(question(_UNSURE, "count"), column=at)


def _layout(found: Gathered, rows: Any, features: Iterable[int]) -> tuple[int, bool]:
    """How many rewarded rows a cross-tabulation pairs, if it is one; whether it is a grid instead.

    The one lists each arm and context once for each reward, and the other just once.
    """
    contexts = found.row_keys(["time", "cluster", "position"], features, rows)
    rewards = found.of("reward").values()[rows]
    cells = contexts + np.pi * found.of("arm").values()[rows]
    paired, is_once = _repeated(cells)[rewards != 0], not _repeated(cells + np.e * rewards).any()
    is_crosstab = is_once and paired.sum() >= _NEARLY_ALL * len(paired)
    is_grid = 2 * _repeated(contexts).sum() > len(cells) and not _repeated(cells).any()
    return int(paired.sum()) * is_crosstab, bool(is_grid)


def expand_counts(log: Log, counts: Floats, clicks: Floats | None, found: Gathered) -> Log:
    """Every event by itself, shuffled within its time: they cannot have come in blocks."""
    table, at = found.table, found.roles.taken["count"]
    size = f"{counts.sum():,.0f} events of {log.n_features:,} features"
    if counts.sum() * min(log.n_features, len(found.features) * 64 + 1) > _MOST_VALUES:
        raise table.error(f"{size} are over {_MOST_VALUES:,} values. {_FEWER}", None, at)
    if clicks is not None:  # a row for the clicks, and one for the rest
        log = log[np.arange(2 * len(log)) // 2]._replace(rewards=np.tile([1.0, 0.0], len(log)))
        counts = np.column_stack([clicks, counts - clicks]).ravel()
    times = np.zeros(len(log)) if log.times is None else log.times
    order = np.argsort(times, kind="stable").astype(np.min_scalar_type(len(log)))
    sizes, rng = counts[order].astype(np.int64), seeds.generator(0, "counted rows")
    meaning = "which all get its reward" if clicks is None else "and the reward gives their clicks"
    note = f"Column {table.title(at)} counts the events in each row, {meaning}. They are shuffled."
    try:
        rows = np.repeat(order, sizes)
        for period in np.split(rows, sizes.cumsum()[np.flatnonzero(np.diff(times[order]))]):
            rng.shuffle(period)
        return log._replace(notes=[*log.notes, note])[rows]
    except MemoryError:
        raise table.error(f"{size} do not fit in memory. {_FEWER}", None, at) from None


def _repeated(keys: Floats) -> Mask:
    _, places, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return sizes[places] > 1
