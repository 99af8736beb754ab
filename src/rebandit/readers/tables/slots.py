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
_RARELY, _MOSTLY, _FEW, _LARGE, _SAMPLE = 0.2, 0.9, 10, 100, 20_000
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


def leave_out_slot_features(found: Gathered) -> None:
    """A policy that saw the slot would fill each by itself, and could put one arm in them all."""
    slots, page = found.of("position").values(), found.of("page")
    some = seeds.generator(0, "slots").permutation(len(found))[:_SAMPLE]
    firsts = page_starts(page.values()) if page else np.arange(len(found))
    for at, column in found.features.items():
        values = column.keys() if isinstance(column, Tags) else column.values()
        known, own, shown = np.isfinite(values), values[some], slots[some]
        varies = (known & known[firsts] & (values != values[firsts])).any()
        if varies or _clings(own, shown) or _clings(shown, _bins(own)):
            found.roles.left_out[at] = BY_SLOT
            del found.columns[at]
            found.table.warnings.append(
                f"Column {found.table.title(at)} {BY_SLOT}, so it is left out: a page is filled "
                f"once, for all its slots. If it describes the item, name it with "
                f"{option('item_columns')}, and if it is the item's probability, with "
                f"{option('propensity')}. Otherwise, name it with {option('ignore')}."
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
    times = [_bins(found.of("time").values())] if found.of("time") else []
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
        fills = pages is not None and np.unique(pages, return_counts=True)[1].max() >= n_slots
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
    later = len(groups) - _n_different(groups)
    by_chance = _pairs(groups) * _pairs(values) / max(_pairs(0 * groups), 1)
    repeats = len(groups) - _n_different(_joined(values, groups))
    return later > 0 and by_chance >= least and repeats <= most * min(by_chance, later)


def _clings(values: Any, groups: Any) -> bool:
    """Whether two rows of a group differ in value far less often than any two rows."""
    together, every = _pairs(groups), max(_pairs(np.zeros(len(groups))), 1)
    by_chance = 1 - _pairs(values) / every
    is_shown = min(together, len(groups) - _n_different(groups)) * by_chance >= _FEW
    return is_shown and together - _pairs(_joined(values, groups)) < 0.1 * by_chance * together


def _bins(values: Any) -> Any:
    """Groups of a few neighbouring values. Equal ones stay together."""
    return np.searchsorted(np.sort(values), values) // 4


def _joined(values: Any, groups: Any) -> Any:
    one, other = (np.unique(each, return_inverse=True)[1] for each in (values, groups))
    return one * len(one) + other


def _pairs(keys: Any) -> float:
    sizes = np.unique(keys, return_counts=True)[1]
    return float(sizes @ (sizes - 1) / 2)


def _n_different(keys: Any) -> int:
    return len(np.unique(keys))
