"""Which column of a table is what, by option or by its usual name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rebandit._utils.column_names import key, words
from rebandit._utils.formatting import listed
from rebandit.readers.tables.source import Options, Table, option

# Beside a count of trials, a reward is a row's total, and may have one of these names.
TRIALS, TOTALS = ("impressions", "nimpressions", "trials"), ("clicks", "conversions", "rewards")
_COUNTED = ("n_events", "num_events", "event_count", "row_count", "count_star")
_WEIGHTED = ("sample", "sampling", "survey", "row", "case", "event", "example", "instance", "obs")
# These may as well be the weight of a person or a parcel.
PLAIN_WEIGHTS = ("weight", "weights", "wt", "wgt")
# For each role, its usual names, then names that count only when none of those is there.
_NAMES = {
    "arm": (
        ("arm", "action", "item_id"),
        ("arm_id", "action_id", "article_id", "item", "article", "variant", "treatment"),
    ),
    "reward": (("reward", "click"), ("clicked", "is_click", "conversion", "converted", "outcome")),
    "propensity": (
        ("propensity", "pscore", "propensity_score", "action_prob"),
        ("action_probability", "logging_prob"),
    ),
    "pool": (("pool", "candidates", "available_arms", "available_actions", "arms_on_offer"), ()),
    "time": ((), ()),  # this and the next are chosen by their cells, in guesses.py
    "cluster": ((), ()),
    "weight": (
        (*(f"{kind}_{word}" for kind in _WEIGHTED for word in ("weight", "weights")), "pweight"),
        PLAIN_WEIGHTS,
    ),
    "count": ((), (*TRIALS, "count", "cnt", "n", "len", "freq", *_COUNTED)),
    "position": ((), ()),  # this and the next are chosen by their cells, in slots.py
    "page": ((), ()),
}
POSITION = re.compile(
    r"(item|product|ad|display(ed)?|shown|impression|list|page|slate|slot|carousel|feed|widget|"
    r"result|rec(ommendation)?)?(position|pos|slot|rank)(index|idx|id|no|num|number|name|inpage)?"
)
PAGE = re.compile(
    r"page|slate|(page(view|load)?|slate|request|impression|decision|event|query|search|"
    r"rec(ommendation)?|session)(uu)?id"
)
_COSTS, _OUTCOMES = {"cost", "loss"}, (*TOTALS, "ctr", "cvr", "clickrate", "conversionrate")
_LEFT_OUT = {
    "an index": re.compile(r"|unnamed( \d+)?|index( level \d+)?|idx|row( num(ber)?)?"),
    "an identifier": re.compile(r"(.* )?(id|uuid|guid)|(user|session|event|request|visitor)id"),
    "a time": re.compile(r"(.* )?(timestamp|datetime|date)|.*ed at|time|ts"),
}


@dataclass
class Roles:
    """Positions of columns. `asked` are the features that an option names.

    Those in `maybe` are named like a position or a page, and have whichever role the rows allow.
    """

    taken: dict[str, int] = field(default_factory=dict)
    features: list[int] = field(default_factory=list)
    items: list[int] = field(default_factory=list)
    categorical: set[int] = field(default_factory=set)
    asked: set[int] = field(default_factory=set)
    left_out: dict[int, str] = field(default_factory=dict)
    maybe: list[int] = field(default_factory=list)
    time_name: str | None = None  # if it is a usual one


def header_score(cells: Sequence[str], options: Options) -> int:
    """How many of the two columns that every log needs, arm and reward, this row names."""
    keys = {key(cell) for cell in set(cells) if len(cell) < 500 and cell.strip("0123456789.-\n")}
    score = 0
    for role in ("arm", "reward"):
        given, (usual, other) = _named(options, role), _NAMES[role]
        names = (*usual, *other, *[given] * bool(given), *[*TOTALS, *_COSTS] * (role == "reward"))
        score += any(key(name) in keys for name in names)
    return score


def kept_whole(options: Options) -> set[str]:
    """The keys of the columns whose cells, if they are lists, are no features."""
    given = [name for role in _NAMES if (name := _named(options, role)) is not None]
    usual = (name for role in ("arm", "pool") for names in _NAMES[role] for name in names)
    return set(map(key, [*given, *usual, *options.ignore, *options.categorical]))


def item_roles(table: Table, arm: str | None, options: Options) -> Roles:
    """In a table of items, the column of their labels; the options apply to the columns it has."""
    keys = list(map(key, table.columns))
    names = (*[arm] * bool(arm), *_NAMES["arm"][0], *_NAMES["arm"][1], "id", "name")
    at = next((keys.index(key(name)) for name in names if key(name) in keys), None)
    if at is None:
        cause = f"no column names the items; the columns are {_all_titles(table)}"
        raise table.error(f"{cause}. Give that column the same name as the log's arm column.")
    ignored, coded = (
        {column for name in names for column in _matches(table, name)} - {at}
        for names in (options.ignore, options.categorical)
    )
    left_out = dict.fromkeys(ignored, "as asked")
    roles = Roles({"arm": at}, categorical=coded, asked=coded, left_out=left_out)
    _take_features(table, roles, False)
    return roles


def class_roles(table: Table, options: Options) -> Roles:
    """In a classification table, the column of labels. No name gives any other column a role."""
    roles = _as_asked(table, options)
    if not _matches(table, str(options.arm)):
        cause = f"no column is called {options.arm!r}; the columns are {_all_titles(table)}"
        raise table.error(f"{cause}. Name that of the labels, as in table.csv:label=species.")
    _take(table, roles, "arm", _find(table, str(options.arm), "label"))
    _take_features(table, roles, options.features is not None)
    return roles


def _named(options: Options, role: str) -> str | None:
    given = getattr(options, role)
    return options.cost if role == "reward" and given is None else given


def _as_asked(table: Table, options: Options) -> Roles:
    for name, count in Counter(filter(None, table.columns)).items():
        if count > 1:
            raise table.error(f"{count} columns are called {name!r}. Rename all but one.")
    roles = Roles()
    ignored, categorical = (
        [name for name in names if key(name) not in options.items_have or _matches(table, name)]
        for names in (options.ignore, options.categorical)
    )
    roles.left_out = dict.fromkeys(_find_all(table, ignored, "ignore"), "as asked")
    roles.categorical = _find_all(table, categorical, "categorical")
    roles.items = sorted(_find_all(table, options.item_columns, "item_columns"))
    chosen = _find_all(table, options.features or (), "features")
    roles.asked = chosen | roles.categorical | set(roles.items)
    return roles


def _take(table: Table, roles: Roles, role: str, column: int) -> None:
    if column in {*roles.taken.values(), *roles.left_out, *roles.asked}:
        raise table.error("two options name this column. Remove it from one.", None, column)
    roles.taken[role] = column


def assign_roles(table: Table, options: Options) -> Roles:
    """Give every column a role, make it a feature, or leave it out for a stated reason."""
    roles = _as_asked(table, options)
    for role in _NAMES:
        if (given := _named(options, role)) is not None:
            column = _find(table, str(given), role if getattr(options, role) else "cost")
            _take(table, roles, role, column)
    for role in _NAMES:
        _take_usual_column(table, roles, role)
    if options.cost is None and key(table.columns[roles.taken["reward"]]) in _COSTS:
        table.warnings.append(
            f"Column {table.title(roles.taken['reward'])} is taken as the reward, so higher is "
            f"better. If lower is better, name it with {option('cost')}."
        )
    used = {*roles.left_out, *roles.asked, *(at for r, at in roles.taken.items() if r != "cluster")}
    named = (POSITION.fullmatch(name) or PAGE.fullmatch(name) for name in map(key, table.columns))
    roles.maybe = [at for at, found in enumerate(named) if found and at not in used]
    _take_features(table, roles, options.features is not None)
    return roles


def _take_features(table: Table, roles: Roles, only_asked: bool) -> None:
    used = {*roles.taken.values(), *roles.left_out, *roles.items}
    for column, name in enumerate(table.columns):
        if column in used:
            continue
        reasons = [why for why, pattern in _LEFT_OUT.items() if pattern.fullmatch(words(name))]
        if name and not words(name):
            reasons = []  # a name of signs alone, such as % or €
        if name in table.indexes:
            reasons = ["an index"]
        if only_asked:
            reasons = ["not among the features asked for"]
        if reasons and column not in roles.asked:
            roles.left_out[column] = reasons[0]
        else:
            roles.features.append(column)


def _take_usual_column(table: Table, roles: Roles, role: str) -> None:
    used = {*roles.taken.values(), *roles.left_out, *roles.asked}
    free = [(at, key(name)) for at, name in enumerate(table.columns) if at not in used]
    usual, other = (
        [at for name in names for at, found in free if found == key(name)] for names in _NAMES[role]
    )
    if role not in roles.taken:
        matches = usual or other
        if role == "reward" and not matches:
            matches = [at for at, found in free if found in TOTALS]
        if len(matches) > 1 and role != "count":
            titles = " and ".join(map(table.title, matches))
            raise table.error(f"{titles} could each be the {role}. Choose one with {option(role)}.")
        if matches:
            roles.taken[role] = matches[0]
        elif role == "reward" and (costs := [at for at, found in free if found in _COSTS]):
            remedy = f"If this is a cost, name it with {option('cost')}, which negates it"
            raise table.error(f"no column is called reward or click. {remedy}.", column=costs[0])
        elif role in ("arm", "reward"):
            remedy = f"Add a header line near the top, or name the column with {option(role)}"
            if len(table.columns) == 1:
                remedy = f"Separate the cells by commas or, if garbled, use {option('encoding')}"
            cause = f"no column is called {' or '.join(_NAMES[role][0])}"
            raise table.error(f"{cause}; the columns are {_all_titles(table)}. {remedy}.")
    # As a feature, a second outcome or a copy of the arm would show a policy the answer.
    outcomes = [at for at, own in free if own in _OUTCOMES and role == "count" in roles.taken]
    for column in usual + other * (role == "reward") + outcomes:
        if column != roles.taken[role]:
            kind = "reward" if column in outcomes else role
            roles.left_out[column] = f"another {kind} column"
            table.warnings.append(
                f"Column {table.title(column)} looks like a second {kind} column, so it is left "
                "out: as a feature it could give away the answer. If it was known before the arm "
                f"was chosen, list it in {option('features')}."
            )


def _matches(table: Table, name: str) -> list[int]:
    """The column of this name, or the entries of a nested one."""
    if name in table.columns:
        return [table.columns.index(name)]
    entries = [at for at, own in enumerate(table.columns) if own in table.parents]
    entries = [at for at in entries if key(table.parents[table.columns[at]]) == key(name)]
    alike = [at for at, column in enumerate(table.columns) if key(column) == key(name)]
    return entries or alike * (len(alike) == 1)


def _find(table: Table, name: str, setting: str) -> int:
    if len(found := _find_all(table, [name], setting)) > 1:
        cause = f"{option(setting)} names {name!r}, whose cells are lists or records"
        raise table.error(f"{cause}. Name a column with one value in each cell.")
    return found.pop()


def _find_all(table: Table, names: Sequence[str], setting: str) -> set[int]:
    for name in (name for name in names if not _matches(table, name)):
        cause = f"{option(setting)} names {name!r}, but the columns are {_all_titles(table)}."
        raise table.error(cause)
    return {at for name in names for at in _matches(table, name)}


def _all_titles(table: Table) -> str:
    return listed([table.title(column)[:40] for column in range(len(table.columns))], most=30)
