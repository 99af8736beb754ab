"""What the reader decides on a guess, and the warnings that name the option to settle it."""

import math
import re
import unicodedata

import numpy as np

from rebandit._utils.column_names import key
from rebandit.checks import Floats
from rebandit.logs.labels import EMPTY
from rebandit.readers.spelling import number
from rebandit.readers.tables import cells
from rebandit.readers.tables.roles import PLAIN_WEIGHTS, Roles
from rebandit.readers.tables.source import Batch, Options, Table, option

_FEW_NUMBERS = 5
_PEOPLE = (
    "user|customer|client|visitor|member|subscriber|account|household|person|patient|player|"
    "participant|respondent|subject|student|cookie|session"
)
_USER = re.compile(rf"({_PEOPLE})(id|uuid|guid|hash|key)?|(u|anonymous|distinct|userpseudo)id")
_FEW_USERS = 20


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
    for at, reason in list(roles.left_out.items()):
        array = batch.columns[at]
        if reason == "an identifier":
            uncertain = 2 <= len(cells.distinct(array)[1]) <= len(array) // 2
        else:
            stamp = key(table.columns[at]).endswith(("timestamp", "ts"))
            uncertain = reason == "a time" and not stamp and cells.kind_of(array) != "times"
        if uncertain:
            leave_out(table, roles, at, reason)
    if "count" in roles.taken and options.count is None:
        counts = cells.numbers(batch.columns[at := roles.taken["count"]], ".", False)
        if not ((counts >= 0) & (counts == counts.round())).all():
            _make_feature(roles, "count", options)
    if (at := roles.taken.get("weight", -1)) >= 0 and options.weight is None:
        plain = key(table.columns[at]) in PLAIN_WEIGHTS
        if plain and cells.kind_of(batch.columns[at]) != "numbers":
            _make_feature(roles, "weight", options)


def _make_feature(roles: Roles, role: str, options: Options) -> None:
    at = roles.taken.pop(role)
    if options.features is None:
        roles.features = sorted([*roles.features, at])


def _take_users(table: Table, roles: Roles, batch: Batch) -> None:
    """The column that identifies users becomes the cluster; of several, the one of largest groups.

    A column of few values may name platforms or sites, so it counts only if each has one arm.
    One of fractions is a feature, unless its name says id.
    """
    free = {*roles.features, *(at for at, why in roles.left_out.items() if why != "as asked")}
    counts, sizes = {}, {}
    for at in sorted(free - roles.asked):
        if _USER.fullmatch(key(table.columns[at])) and (found := _users(table, roles, at, batch)):
            counts[at], sizes[at] = found
    if counts:
        # A few large groups make a poor interval, so they count only if no smaller ones do.
        at = max(counts, key=lambda at: (sizes[at] > 1, min(counts[at], _FEW_USERS), sizes[at]))
        roles.taken["cluster"] = at
        roles.left_out.pop(at, None)
        roles.features = [each for each in roles.features if each != at]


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
    if (weights <= 0).any() or (weights != weights[first][kinds]).any():
        raise table.error(
            "this may say how much each row counts, or be a feature such as a body weight, and the "
            f"estimates differ. Name it with {option('weight')}, list it in {option('features')}, "
            f"or leave it out with {option('ignore')}.",
            column=at,
        )


def check_categories(table: Table, at: int, labels: list[str]) -> None:
    numeric = sum(math.isfinite(number(each, ".")) for each in labels)
    words = [each for each in labels if each != EMPTY and not math.isfinite(number(each, "."))]
    if words and numeric >= max(_FEW_NUMBERS, 2 * len(words)):
        table.warnings.append(
            f"Column {table.title(at)} holds {numeric:,} different numbers, but is taken as "
            f"categories because of {words[0]!r}. If that marks a missing value, leave those cells "
            f"empty. If they are categories, name the column with {option('categorical')}."
        )


def check_labels(table: Table, at: int, labels: list[str]) -> None:
    """Labels that differ only in case, width, spacing or a last full stop."""
    seen: dict[str, str] = {}
    for name in labels:
        plain = re.sub(r"\s+|\.$", "", unicodedata.normalize("NFKC", name).casefold())
        if seen.setdefault(plain, name) != name:
            table.warnings.append(
                f"Column {table.title(at)} has both {seen[plain]!r} and {name!r}, which count as "
                "different values. If they are one, spell them alike."
            )
            return


def check_slates(table: Table, at: int, arms: list[str]) -> None:
    """Arms that are lists: by their bars or brackets, or as the same items in another order."""
    lists = [arm for arm in arms if re.search(r"\S\s*\|\s*\S|^[\[({].+[, ].+[\])}]$", arm)]
    members = {frozenset(re.split(r"\s*[,;]\s*", arm)) for arm in arms}
    if 2 * len(lists) >= len(arms) or len(members) < len(arms):
        table.warnings.append(
            f"Column {table.title(at)} seems to list several arms, as in {(lists or arms)[0]!r}. "
            "Slates are not supported: each different list counts as one arm. To judge the "
            "items, give each a row of its own."
        )
