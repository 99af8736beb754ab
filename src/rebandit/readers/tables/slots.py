"""The columns that say in which slot of which page each item was shown, held against their cells.

A page has distinct slots and distinct arms. What describes a visitor is the same in all its rows.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.column_names import key
from rebandit.checks import Mask
from rebandit.diagnostics.leakage import named_like_propensities
from rebandit.logs.labels import BY_SLOT
from rebandit.logs.pages import page_starts
from rebandit.readers.tables import guesses
from rebandit.readers.tables.columns import Tags
from rebandit.readers.tables.gather import Gathered
from rebandit.readers.tables.roles import PAGE, POSITION
from rebandit.readers.tables.source import Options, option, question

# These may as well be a visitor's or an item's rank, a point of sale, or a banner's identifier.
_VAGUE = re.compile(r".*(rank.*|id)|pos")
_PLACE = r"(?i)^(top|middle|bottom|left|right|first|second|1st|(slot|pos\w*|#)[\W_]?\d+)$"
_RARELY, _MOSTLY, _FEW, _LARGE, _SAMPLE, _DAY = 0.2, 0.9, 10, 100, 20_000, 86_400
_UNORDERED = (
    "these slots are not numbered, so their order is unknown. Write 1 for the first slot of a "
    "page, 2 for the next, and so on. If each row is a choice of its own, list the column in "
    f"{option('categorical')}."
)
_UNSURE = question("this may be the item's slot on a page of several, or a feature", "position")
# For each column that may identify pages, its codes.
Pages = dict[int, Any]


def find_slots(found: Gathered, options: Options) -> None:
    """Give the position and the page their roles, where the rows bear the usual names out."""
    table, taken = found.table, found.roles.taken
    names = {at: key(table.columns[at]) for at in found.maybe}
    pages = {at: found.maybe[at].values() for at in names if PAGE.fullmatch(names[at])}
    if found.of("count") and (found.of("count").values() > 1).any():
        if options.page:
            cause = f"a row that counts several events is on no one page. Drop {option('page')}."
            raise table.error(cause, column=taken["page"])
        pages = {}
    # A session may be one page, but several rows of it do not show that.
    views = {at: own for at, own in pages.items() if "session" not in names[at]}
    if options.page:
        pages = views = {taken["page"]: found.of("page").values()}
    if not options.position:
        _take_position(found, [at for at in names if POSITION.fullmatch(names[at])], views)
    if "position" not in taken:
        _refuse_pages_without_slots(found, views, options)
        return
    if not _is_numbered(found.of("position")):
        raise table.error(_UNORDERED, column=taken["position"])
    slots = found.of("position").values()
    fitting = [
        at
        for at, own in pages.items()
        if _are_apart(slots, own, _RARELY * (at in views)) and (at in views or own.min() >= 0)
    ]
    if fitting and not options.page:
        _take(found, "page", min(fitting, key=lambda at: _n_different(pages[at])))
    elif not options.position and any(_are_single(pages[at], names.get(at, "")) for at in pages):
        raise table.error(f"each page has one row: {_UNSURE}", column=taken["position"])
    elif not {"page", "cluster"} & {*taken}:
        # An identifier that restarts, as each day, still keeps every page's rows together.
        reused = (at for at in views if at in found.roles.left_out and _has_several(views[at]))
        if (at := next(reused, None)) is not None:
            _take(found, "cluster", at)


def leave_out_slot_features(found: Gathered) -> None:
    """A policy that saw the slot would fill each by itself, and could put one arm in them all."""
    table, roles, page = found.table, found.roles, found.of("page")
    some = seeds.generator(0, "slots").permutation(len(found))[:_SAMPLE]
    slots, firsts = found.of("position").values()[some], page and page_starts(page.values())
    for at, column in found.features.items():
        values: Any = column.keys() if isinstance(column, Tags) else column.values()
        known = np.isfinite(values)
        if page:
            varies = (known & known[firsts] & (values != values[firsts])).any()
        else:
            varies = _clings(values[some], slots) or _clings(slots, _bins(values[some]))
        if not varies:
            continue
        is_open = "propensity" not in roles.taken and at not in roles.asked
        if is_open and named_like_propensities([(table.columns[at], values[known])]):
            raise table.error(question("this may be the arm's propensity", "propensity"), None, at)
        roles.left_out[at] = BY_SLOT
        del found.columns[at]
        table.warnings.append(
            f"Column {table.title(at)} {BY_SLOT}, so it is left out: a page is filled once, for "
            f"all its slots. If it describes the item, name it with {option('item_columns')}. "
            f"Otherwise, name it with {option('ignore')}."
        )


def slot_faults(found: Gathered) -> Iterator[tuple[int, Mask, str]]:
    """The rows that have no slot or page, or do not fit their page."""
    taken, slots = found.roles.taken, found.of("position").numbers()
    yield taken["position"], np.isnan(slots), "the position is missing, or no whole number from 0"
    if "page" not in taken:
        return
    pages = found.of("page").values()
    yield taken["page"], pages < 0, "the page is missing"
    places: Any = found.row_keys(["page", "position"], (), slice(None))
    again = (page_starts(places) != np.arange(len(found))) & ~np.isnan(slots)
    if again.sum() > 1 and not _are_apart(found.of("position").values(), pages):
        cause = "positions repeat within its values, so it does not identify one view of a page"
        found.refuse("page", again, f"{cause}. For a user or a session, use {option('cluster')}.")
    yield taken["page"], again, "this page already has a row in this position"


def _take_position(found: Gathered, columns: list[int], views: Pages) -> None:
    claims = {at: claim for at in columns if (claim := _claim(found, at, views))}
    if not claims:
        return
    best, *rivals = sorted(claims, key=lambda at: claims[at][0], reverse=True)
    if doubt := claims[best][1]:
        raise found.table.error(doubt, column=best)
    for at in (at for at in rivals if claims[at] == claims[best]):
        if np.nanstd(found.maybe[at].numbers() - found.maybe[best].numbers()):
            cause = f"{found.table.title(best)} and {found.table.title(at)} could each be"
            raise found.table.error(f"{cause} the position. Choose one with {option('position')}.")
    _take(found, "position", best)


def _claim(found: Gathered, at: int, views: Pages) -> tuple[tuple[bool, ...], str | None] | None:
    """How strongly a column claims to be the position, and any doubt; None for a feature."""
    column, arms = found.maybe[at], found.of("arm").values()
    slots, name = column.values().clip(-1), key(found.table.columns[at])
    n_slots, is_vague = _n_different(slots[slots >= 0]), bool(_VAGUE.fullmatch(name))
    if n_slots < 2 or (is_vague and _clings(slots, arms)):
        return None
    pages = next(_evident_pages(found, at, slots, views), None)
    # A slot of the day stays the same for a while, and comes back a day later.
    times = [np.nan_to_num(found.of("time").values())] if found.of("time") else []
    times = [_bins(each) for own in times for each in (own, own % _DAY)]
    users = [found.of("cluster").values()] if found.of("cluster") else []
    if pages is None and any(_clings(slots, each) for each in (*views.values(), *users, *times)):
        return None
    doubt: str | None = _UNORDERED
    if _is_numbered(column):
        numbers = column.numbers()
        usual = np.unique(numbers[numbers <= np.nanquantile(numbers, _MOSTLY)])
        is_counted = usual[0] <= 1 or (pages is not None and not name.endswith("id"))
        if pages is None and (len(usual) > _n_arms(found) or usual[-1] > _LARGE):
            return None
        # The rank of each item among all candidates has more values than a page has rows.
        fills = pages is not None and _others(pages).max() + 1 >= n_slots
        doubt = None if is_counted and (fills or not is_vague) else _UNSURE
    elif pages is None and not column.contains(_PLACE):
        return None
    return (pages is not None, doubt is None, not is_vague), doubt


def _evident_pages(found: Gathered, at: int, slots: Any, views: Pages) -> Iterator[Any]:
    """Ways to group the rows in which a slot, and without an identifier an arm, hardly repeats."""
    yield from (own for own in views.values() if _has_several(own) and _are_apart(slots, own))
    arms, numbers, every = found.of("arm").values(), found.maybe[at].numbers(), slice(None)
    steps = np.diff(slots if np.isnan(numbers).all() else numbers, prepend=np.inf)
    others = [each for each in found.features if each not in found.maybe][:_FEW]
    for own in (
        np.cumsum(steps <= 0),
        found.row_keys(["time", "cluster"], (), every),
        found.row_keys(["cluster"], others, every),
    ):
        if _are_apart(slots, own) and _are_apart(arms, own, least=_FEW):
            yield own


def _refuse_pages_without_slots(found: Gathered, views: Pages, options: Options) -> None:
    """Unless an option makes the position a feature or ignores it, or calls the pages clusters."""
    table, roles = found.table, found.roles
    told = {*roles.asked, *(at for at, why in roles.left_out.items() if why == "as asked")}
    is_meant = any(POSITION.fullmatch(key(table.columns[at])) for at in told)
    for at, own in views.items():
        is_free = not is_meant and at != roles.taken.get("cluster") and _has_several(own)
        least = _FEW * (key(table.columns[at]) == "page")  # which is more often a kind of page
        if options.page or (is_free and _are_apart(found.of("arm").values(), own, least=least)):
            raise table.error(
                "its pages show several arms, but no column gives their slots, so one arm might be "
                f"advised for them all. Add a column that numbers the slots, or name it with "
                f"{option('position')}. If each row is a choice of its own, name this column with "
                f"{option('cluster')} or {option('ignore')}.",
                column=at,
            )


def _take(found: Gathered, role: str, at: int) -> None:
    guesses.take(found.roles, role, at)
    found.columns[at], said = found.maybe[at], f"Column {found.table.title(at)} "
    found.table.warnings[:] = [each for each in found.table.warnings if not each.startswith(said)]


def _n_arms(found: Gathered) -> int:
    return len({*found.of("arm").code_of}.union(*found.offered))


def _is_numbered(column: Any) -> bool:
    return bool(np.isfinite(column.numbers()).sum() > (column.values() >= 0).sum() / 2)


def _are_single(pages: Any, name: str) -> bool:
    """An impression or an event may be one slot's, so only these names tell."""
    is_whole = name.startswith(("page", "slate", "request")) and name != "page"
    return is_whole and _FEW < _n_different(pages) == len(pages) and pages.min() >= 0


def _has_several(pages: Any) -> bool:
    return len(pages) - _n_different(pages) >= max(1, min(_FEW, len(pages) / 4))


def _are_apart(values: Any, groups: Any, most: float = _RARELY, least: int = 0) -> bool:
    """Whether a group repeats a value far less than by chance, which is at `least` so often."""
    if not (later := len(groups) - _n_different(groups)):
        return False
    by_chance = _others(groups).sum() / 2 * _others(values).mean() / (len(values) - 1)
    repeats = len(groups) - _n_different(groups, values)
    return by_chance >= least and repeats <= most * min(by_chance, later)


def _clings(values: Any, groups: Any) -> bool:
    """Whether a row differs in value far less often from those of its group than from any."""
    others, alike = _others(groups), _others(groups, values)
    by_chance = np.count_nonzero(others) * (1 - _others(values).mean() / max(len(values) - 1, 1))
    return by_chance >= 2 * _FEW and ((others - alike) / others.clip(1)).sum() < 0.1 * by_chance


def _bins(values: Any) -> Any:
    """Groups of a few neighbouring values. Equal ones stay together."""
    return np.searchsorted(np.sort(values), values) // 4


def _others(groups: Any, values: Any = None) -> Any:
    """For each row, how many others have its group, and its value too if there are any."""
    if values is not None:
        one, other = (np.unique(each, return_inverse=True)[1] for each in (groups, values))
        groups = one * len(one) + other
    _, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return sizes[places] - 1


def _n_different(groups: Any, values: Any = None) -> int:
    return round((1 / (1 + _others(groups, values))).sum())
