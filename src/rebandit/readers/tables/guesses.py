"""Warnings for what the reader decides on a guess, each with the option that settles it."""

import math
import re
import unicodedata

from rebandit._utils.column_names import key
from rebandit.logs.labels import EMPTY
from rebandit.readers.spelling import number
from rebandit.readers.tables import cells
from rebandit.readers.tables.roles import Roles
from rebandit.readers.tables.source import Batch, Options, Table, option

_FEW_NUMBERS = 5


def leave_out(table: Table, roles: Roles, at: int, reason: str) -> None:
    roles.left_out[at] = reason
    table.warnings.append(
        f"Column {table.title(at)} looks like {reason}, so it is left out of the features. To keep "
        f"it as categories, name it with {option('categorical')}. To leave it out without this "
        f"warning, name it with {option('ignore')}."
    )


def check_names(table: Table, roles: Roles, batch: Batch, options: Options) -> None:
    """What a column's name suggests is no guess if its cells agree."""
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
            del roles.taken["count"]
            if options.features is None:
                roles.features = sorted([*roles.features, at])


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
