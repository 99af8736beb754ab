"""What a column's name suggests, held against its cells. The rest is asked, or warned of."""

import math
import re
from typing import Any

import numpy as np

from rebandit._utils.column_names import key, words
from rebandit._utils.formatting import listed
from rebandit.checks import Floats
from rebandit.logs.labels import EMPTY, MERGED, may_be_codes, spellings
from rebandit.readers.spelling import number
from rebandit.readers.tables import cells
from rebandit.readers.tables.roles import PLAIN_WEIGHTS, Roles
from rebandit.readers.tables.source import Batch, Options, Table, option, question

_FEW_NUMBERS, _MOSTLY = 5, 0.6
_PEOPLE = (
    "user|customer|client|visitor|member|subscriber|account|household|person|patient|player|"
    "participant|respondent|subject|student|cookie|session"
)
_USER = re.compile(rf"({_PEOPLE})(id|uuid|guid|hash|key)?|(u|anonymous|distinct|userpseudo)id")
_FEW_USERS = 20
_EVENT = re.compile(r"(event|decision|impression|request|exposure|insert|message|uu|gu|)(uu)?id")
# In order of preference. Any other column of dates may as well be about the user or the item.
_EVENT_TIMES = ["timestamp", "datetime", "eventtime", "eventtimestamp", "time", "ts", "loggedat"]
_EVENT_TIMES += ["timestampms", "occurredat", "shownat", "date", "eventdate", "createdat"]
_OTHER_TIME = re.compile(
    r"birth|born|\bdob|sign ?(ed )?up|join|regist|since|install|expir|first(?! expos)|last|prev"
    r"|publish|releas|updat|modif|\bend|(user|account|member)(?! timestamp)"
)
_EPOCH = r"\b((unix)?time|timestamp|ts|at|epoch|created)\b"
_CLOCK_NAME = re.compile(r"(event|visit|order|local)?time(ofday|utc)?|hour|clock|(uhr)?zeit|hora")


def leave_out(table: Table, roles: Roles, at: int, reason: str) -> None:
    roles.left_out[at] = reason
    table.warnings.append(
        f"Column {table.title(at)} looks like {reason}, so it is left out of the features. To keep "
        f"it as categories, name it with {option('categorical')}. To leave it out without this "
        f"warning, name it with {option('ignore')}."
    )


def check_names(table: Table, roles: Roles, batch: Batch, options: Options) -> None:
    """What a column's name suggests is no guess if its cells agree."""
    if "cluster" not in roles.taken:
        _take_users(table, roles, batch)
    if "reward" in roles.taken:
        _take_times(table, roles, batch, options)
    ids = [at for at in _free(roles) if _EVENT.fullmatch(key(table.columns[at]))]
    # A plain id may be a user's, so it shows a repeat only together with a time.
    if ids := [at for at in ids if "time" in roles.taken or len(key(table.columns[at])) > 4]:
        take(roles, "event", max(ids, key=lambda at: _n_different(batch, at)))
    for at, reason in list(roles.left_out.items()):
        array = batch.columns[at]
        if reason == "an identifier":
            uncertain = 2 <= _n_different(batch, at) <= len(array) // 2
        else:
            stamp = key(table.columns[at]).endswith(("timestamp", "ts"))
            uncertain = reason == "a time" and not stamp and cells.kind_of(array) != "times"
        if uncertain:
            leave_out(table, roles, at, reason)
    if "count" in roles.taken and options.count is None:
        array = batch.columns[roles.taken["count"]]
        readings = (cells.numbers(array, mark, False)[~cells.missing(array)] for mark in ".,")
        if all(((n >= 0) & (n % 1 == 0)).sum() < _MOSTLY * len(n) for n in readings):
            _make_feature(roles, "count", options)
    if (at := roles.taken.get("weight", -1)) >= 0 and options.weight is None:
        plain = key(table.columns[at]) in PLAIN_WEIGHTS
        if plain and cells.kind_of(batch.columns[at]) != "numbers":
            _make_feature(roles, "weight", options)


def _n_different(batch: Batch, *columns: int) -> int:
    codes = [cells.label_codes([cells.as_text(batch.columns[at])]) for at in columns]
    return len(np.unique(sum(each * np.pi**power for power, each in enumerate(codes))))


def _make_feature(roles: Roles, role: str, options: Options) -> None:
    at = roles.taken.pop(role)
    if options.features is None:
        roles.features = sorted([*roles.features, at])


def _free(roles: Roles) -> list[int]:
    """The columns that no option names, and that have no role."""
    left_out = (at for at, why in roles.left_out.items() if why != "as asked")
    return sorted({*roles.features, *left_out} - roles.asked)


def take(roles: Roles, role: str, at: int) -> None:
    roles.taken[role] = at
    roles.left_out.pop(at, None)
    roles.features = [each for each in roles.features if each != at]


def _take_times(table: Table, roles: Roles, batch: Batch, options: Options) -> None:
    """The likeliest column of times, and any column of the clock that goes with its dates."""
    given, ranks, clock = roles.taken.get("time"), {}, None
    for at in _free(roles) if given is None else [*_free(roles), given]:
        name, array = table.columns[at], table.samples.get(table.columns[at], batch.columns[at])
        is_named = at == given or _CLOCK_NAME.fullmatch(key(name))
        if is_named and cells.contains(cells.as_text(array), r"^\d\d?(:\d\d[^/]{0,16}| ?[AP]M)$"):
            clock = at
        elif (rank := -1 if at == given else _time_rank(name, array)) is not None:
            ranks[at] = rank
    if not ranks and clock is None and options.sort_by_time:
        raise table.error(f"there is no time column to sort by. Name it with {option('time')}.")
    if (best := min(ranks, key=ranks.__getitem__, default=clock)) is None:
        return
    texts, name = {at: cells.as_text(batch.columns[at]) for at in ranks}, key(table.columns[best])
    # Beside other dates, or if users come back with the same one, created_at may be the account's.
    user, doubted = roles.taken.get("cluster"), name == "createdat" and len(ranks) > 1
    if name == "createdat" and user is not None:
        doubted |= _n_different(batch, user, best) == _n_different(batch, user) < len(batch.places)
    roles.time_name = name if name in _EVENT_TIMES and not doubted else None
    if best in texts and not cells.contains(texts[best], r"[1-9]\d?:\d|:0?[1-9]|^\d{9}"):
        days = {at: [day and day[:10] for day in own[:99].to_pylist()] for at, own in texts.items()}
        if clock is not None:
            take(roles, "clock", clock)
        elif given is None:  # a column with the same dates may have their times of day too
            best = next((at for at in days if at != best and days[at] == days[best]), best)
    take(roles, "time", best)


def _time_rank(name: str, array: Any) -> int | None:
    """The lower, the likelier a column is to say when events happened; None if it cannot."""
    kind, last = cells.kind_of(array), len(_EVENT_TIMES)
    is_named = kind == "numbers" and re.search(_EPOCH, words(name))
    is_moment = kind == "times" or (is_named and (cells.numbers(array, ".", False) > 1e8).any())
    if key(name) in _EVENT_TIMES and cells.contains(cells.as_text(array), r"\d"):
        return _EVENT_TIMES.index(key(name)) if is_moment or key(name) != "time" else last
    # A column that is mostly empty times the click, not the choice.
    is_full = is_moment and cells.missing(array).mean() < 0.5
    return last if is_full and not _OTHER_TIME.search(words(name)) else None


def _take_users(table: Table, roles: Roles, batch: Batch) -> None:
    """The column that identifies users becomes the cluster; of several, the one of largest groups.

    A column of few values may name platforms or sites, so it counts only if each has one arm.
    One of fractions is a feature, unless its name says id.
    """
    counts, sizes = {}, {}
    for at in _free(roles):
        if _USER.fullmatch(key(table.columns[at])) and (found := _users(table, roles, at, batch)):
            counts[at], sizes[at] = found
    if counts:
        # A few large groups make a poor interval, so they count only if no smaller ones do.
        at = max(counts, key=lambda at: (sizes[at] > 1, min(counts[at], _FEW_USERS), sizes[at]))
        take(roles, "cluster", at)


def _users(table: Table, roles: Roles, at: int, batch: Batch) -> tuple[int, float] | None:
    """How many users a column names, and their mean number of rows; None if it holds no users."""
    codes = cells.label_codes([cells.as_text(batch.columns[at])])
    n_users = int(np.count_nonzero(np.bincount(codes[codes >= 0])))
    if not key(table.columns[at]).endswith("id"):
        amounts = cells.numbers(batch.columns[at], ".", False)
        if n_users < _FEW_USERS or (amounts[np.isfinite(amounts)] % 1).any():
            return None
    elif n_users < _FEW_USERS and "arm" in roles.taken:
        arms = cells.label_codes([cells.as_text(batch.columns[roles.taken["arm"]])])
        if np.unique([codes[codes >= 0], arms[codes >= 0]], axis=1).shape[1] > n_users:
            return None
    return n_users, len(codes) / (n_users + int(np.count_nonzero(codes < 0)))


def check_plain_weights(table: Table, at: int, weights: Floats, rewards: Floats) -> None:
    """A column called weight holds row weights if the reward fixes it, as thinning does."""
    known = np.isfinite(weights) & np.isfinite(rewards)
    weights, rewarded = weights[known], rewards[known] != 0
    _, first, kinds = np.unique(rewarded, return_index=True, return_inverse=True)
    is_fixed = (weights > 0).all() and (weights == weights[first][kinds]).all()
    if key(table.columns[at]) in PLAIN_WEIGHTS and not is_fixed:
        cause = "this may say how much each row counts, or be a feature such as a body weight"
        raise table.error(question(cause, "weight"), column=at)


def check_categories(table: Table, at: int, labels: list[str]) -> None:
    numeric = sum(math.isfinite(number(each, ".")) for each in labels)
    texts = [each for each in labels if each != EMPTY and not math.isfinite(number(each, "."))]
    if texts and numeric >= max(_FEW_NUMBERS, 2 * len(texts)):
        table.warnings.append(
            f"Column {table.title(at)} holds {numeric:,} different numbers, but is taken as "
            f"categories because of {texts[0]!r}. If that marks a missing value, leave those cells "
            f"empty. If they are categories, name the column with {option('categorical')}."
        )


def merged_spellings(table: Table, at: int, counts: Any, options: Options, are_arms: bool) -> Any:
    """For labels that differ only in case, width, spacing or a last full stop, the commonest."""
    groups = [] if options.labels == "exact" else spellings(counts)
    codes = [group for group in groups if options.labels is None and may_be_codes(group, counts)]
    if codes and are_arms:
        cause = f"{codes[0][0]!r} and {codes[0][1]!r} may be one label or two identifiers"
        remedy = f"Give {option('labels')} as loose to merge such labels, or as exact to part them"
        raise table.error(f"{cause}. {remedy}.", column=at)
    groups = [] if codes else groups  # categories that stay apart cost only a feature
    if groups:
        merged = [" = ".join(map(repr, group)) for group in groups]
        table.notes.append(f"{MERGED} {table.title(at)}: {listed(merged, most=3)}.")
    return {name: group[0] for group in groups for name in group}


def check_lists_of_arms(table: Table, at: int, arms: list[str]) -> None:
    """Arms that are lists: by their bars or brackets, or as the same items in another order."""
    lists = [arm for arm in arms if re.search(r"\S\s*\|\s*\S|^[\[({].[^, ]*[, ].+[\])}]$", arm)]
    members = {frozenset(map(str.strip, re.split("[,;]", arm))) for arm in arms}
    if 2 * len(lists) >= len(arms) or len(members) < len(arms):
        table.warnings.append(
            f"Column {table.title(at)} seems to list several arms, as in {(lists or arms)[0]!r}. "
            "Each different list counts as one arm. To judge the items of a page, give each a row "
            "of its own, and its slot in a column called position."
        )
