"""Rows that each stand for many events."""

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.logs.log import Log, as_log
from rebandit.readers.spelling import key
from rebandit.readers.tables.columns import Mask
from rebandit.readers.tables.gather import Gathered
from rebandit.readers.tables.roles import TOTALS, TRIALS
from rebandit.readers.tables.source import option

MOST_EVENTS, _MOST_VALUES = 10**8, 10**9


def row_counts(found: Gathered, good: Mask) -> Floats | None:
    """Each row's number of events, if the table says."""
    if found.of("count") is None:
        return None
    counts, at = np.concatenate(found.of("count").chunks), found.roles.taken["count"]
    if (bad := good & ((counts < 0) | (counts != counts.round()))).any():
        cause = f"a count of events is a whole number from 0, not {counts[bad.argmax()]:g}."
        raise found.table.error(cause, found.place(int(bad.argmax())), at)
    if not 0 < (total := counts[good].sum()) <= MOST_EVENTS:
        cause = f"the counts add up to {total:,.0f} events, and must be from 1 to {MOST_EVENTS:,}."
        raise found.table.error(cause, column=at)
    return counts


def repeated(log: Log, counts: Floats, found: Gathered, guessed: bool) -> Log:
    """Every event by itself, shuffled within its time: they cannot have come in blocks."""
    table, at, reward = found.table, found.roles.taken["count"], found.roles.taken["reward"]
    if counts.sum() * min(log.n_features, len(found.features) * 64 + 1) > _MOST_VALUES:
        raise table.error(
            f"{counts.sum():,.0f} events of {log.n_features:,} features are over the limit of "
            f"{_MOST_VALUES:,} values. Use fewer features.",
            column=at,
        )
    sizes = counts.astype(np.int64)
    rows = np.repeat(np.arange(len(log)), sizes)
    rewards, meaning = log.rewards[rows], "each with its reward"
    clicks = _clicks(log.rewards, counts, key(table.columns[reward]), key(table.columns[at]))
    if clicks is not None:
        if ((clicks < 0) | (clicks > counts) | (clicks != clicks.round())).any():
            raise table.error(
                f"beside {table.title(at)} this is read as a row's number of clicks, but it is not "
                "always a whole number up to that count. Totals of other rewards do not say how "
                "single events varied: give each event a row.",
                column=reward,
            )
        within = np.arange(len(rows)) - np.repeat(sizes.cumsum() - sizes, sizes)
        rewards = 1.0 * (within < clicks[rows])
        meaning = f"of which {table.title(reward)} gives the clicks"
    order = seeds.generator(0, "counted rows").permutation(len(rows))
    if sizes.max() == 1:
        order.sort()
    elif log.times is not None:
        order = order[np.argsort(log.times[rows[order]], kind="stable")]
    events = log[rows[order]]
    events.rewards = rewards[order]
    said = (
        f"Column {table.title(at)} counts a row's events, {meaning}. They are put in random order."
    )
    events.notes += (said,)
    if guessed:
        events.warnings += (
            f"{said} That is a guess from its name: agree with {option('count')}, or name it among "
            f"{option('features')}.",
        )
    return as_log(events)


def _clicks(rewards: Floats, counts: Floats, reward: str, count: str) -> Floats | None:
    """Each row's clicks, if the names and values say that the reward is a total or a rate."""
    trials, single = count in map(key, TRIALS), np.isin(rewards, (0, 1)).all()
    if reward in TOTALS or (trials and not single and (rewards == rewards.round()).all()):
        return rewards
    if (trials or reward.endswith(("ctr", "rate"))) and not single:
        return (rewards * counts).round() if 0 <= rewards.min() <= rewards.max() <= 1 else rewards
    return None
