"""The rows that are no events: with a bad value, of totals, or logged twice."""

import re
from collections.abc import Iterator

import numpy as np

from rebandit._utils.column_names import key, words
from rebandit._utils.formatting import listed
from rebandit.checks import Mask
from rebandit.readers.spelling import is_missing
from rebandit.readers.tables.columns import Identifiers, Labels, Tags, not_on_offer
from rebandit.readers.tables.gather import Gathered
from rebandit.readers.tables.slots import slot_faults
from rebandit.readers.tables.source import Options, option

_WORD = (
    r"((sub)?tota+l[es]?|gesamt\w*|sum(me|a)?|somme|overall|итого|всего|[合总總]计|[合総總]計|합계)"
)
_MAYBE = re.compile(rf"{_WORD}( .*)?|.* {_WORD}|alle?|empty|average|mean")
_SURELY = re.compile(rf"(grand )?{_WORD}( g[eé]n[eé]ral| geral)?")
_ROUNDED = re.compile(r"\d[.,]\d+E\+[1-9]\d")
_FEW_ROWS, _MANY = 20, 0.1


def good_rows(found: Gathered, options: Options) -> Mask:
    """The usable rows. Any other is refused, unless an option allows leaving it out."""
    table, bad, firsts = found.table, np.zeros(len(found), dtype=bool), []
    for at, rows, fault in _faults(found, options):
        if rows.any():
            bad |= rows
            firsts.append((int(rows.argmax()), at, fault))
    if firsts and (not options.drop_bad_rows or bad.all()):
        row, at, fault = min(firsts, key=lambda first: first[0])
        remedy = f"Correct it, or leave out such rows ({bad.sum():,} of {len(bad):,}) with "
        remedy += option("drop_bad_rows") + ", at a risk of bias" * int(bad.mean() > _MANY)
        remedy = "No row is usable" if bad.all() else remedy
        if at in found.features | found.items:
            missing = is_missing(found.columns[at].first_bad_cell)
            remedy += f". To fill in missing numbers, use {option('fill_missing')}" * missing
            remedy += f". To leave out the column, use {option('ignore')}"
            remedy += f"; if it holds categories, {option('categorical')}" * (not missing)
        raise table.error(f"{fault}. {remedy}.", found.place(row), at)
    if dropped := int(bad.sum()) + len(table.skipped):
        places = [found.place(row) for row in np.flatnonzero(bad)[:5]] + table.skipped[:5]
        table.warnings.append(
            f"Dropped {dropped:,} of {len(bad) + len(table.skipped):,} rows as unusable "
            f"({table.unit} {listed(sorted(places)[:5])}{', ...' * (dropped > 5)})."
        )
    return ~bad


def _faults(found: Gathered, options: Options) -> Iterator[tuple[int, Mask, str]]:
    """Columns, each with the rows that it spoils and what is wrong with the first of them."""
    arms, taken = found.of("arm"), found.roles.taken
    if "reward" in taken and options.labels != "exact":
        cause = f"this is a row of totals (if it is none, give {option('labels')} as exact)"
        yield taken["arm"], _totals(found), cause
    rounded = [code for name, code in arms.code_of.items() if _ROUNDED.fullmatch(name)]
    cause = "a spreadsheet has cut this identifier's digits, which merges arms. Export it as text."
    found.refuse("arm", np.isin(arms.values(), rounded), cause)
    for at, column in sorted(found.columns.items()):
        is_exempt = at in (taken.get("propensity"), taken.get("clock"))
        if not (is_exempt or isinstance(column, Tags | Identifiers)):
            hint = " (perhaps this is a row of totals or units)" * (column is arms)
            yield at, column.bad_rows(), column.fault() + hint
    if found.offered:
        outside = not_on_offer(arms, found.of("pool"), found.offered)
        yield taken["pool"], outside, "the arm shown is not in this pool (write a pool as a|b|c)"
    if "event" in taken and "reward" in taken:
        yield taken["event"], _repeats(found), "this event was logged before, and would count twice"
    if "position" in taken:
        yield from slot_faults(found)


def _totals(found: Gathered) -> Mask:
    """Told by a label whose rows add up the others or, in any language, by the reward alone."""
    arms, counts = found.of("arm"), found.of("count")
    amounts, totals = np.nan_to_num((counts or found.of("reward")).values()), arms.bad_rows()
    columns = [c for c in found.features.values() if counts and type(c) is Labels]
    for column in (arms, *columns):
        codes, names = column.values() + 1, ["", *map(words, column.code_of)]
        sizes, sums = (np.bincount(codes, ~totals * each, len(names)) for each in (1, amounts))
        named, sure = np.array([[*map(p.fullmatch, names)] for p in (_MAYBE, _SURELY)], bool)
        # Subtotals and a grand total each add up to the rest once.
        times = sums[named].sum() / (sums[~named].sum() or np.nan)
        adds_up = times > 0.5 and np.isclose(times, np.rint(times)) and (sums > sizes)[named].any()
        is_total = (sure & (sizes == 1) & (column is arms)) | (named & adds_up)
        if counts is None:
            is_sum = np.isclose(2 * sums, sums.sum()) & (sizes == 1) & (len(codes) > _FEW_ROWS)
            # Among clicks, a rare label without any 0 or 1 is a sum or a mean.
            odd = np.bincount(codes, (amounts != 0) & (amounts != 1), len(names))
            is_rare = (sizes * _FEW_ROWS < len(codes)) & ((sums < 1) | (4 * sums > sums.sum()))
            is_odd = (odd > 0) & (odd == sizes) & (named | is_rare)
            is_odd &= odd[is_odd].sum() == odd.sum() and np.count_nonzero(sizes - odd) > 1
            is_total |= is_odd | (is_sum & (np.count_nonzero(sums) > 2) & (sums > 1))
        totals |= is_total[codes]
    return totals & ~arms.bad_rows()


def _repeats(found: Gathered) -> Mask:
    """Rows with an earlier one's identifier, arm and position."""
    is_plain = len(key(found.table.columns[found.roles.taken["event"]])) <= len("uuid")
    keys = found.row_keys(["event", "arm", "position", *["time"] * is_plain], (), slice(None))
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    earlier, rewards = firsts[places], np.nan_to_num(found.of("reward").values())
    differ = (rewards != rewards[earlier]).any() or len(firsts) < _FEW_ROWS
    if differ and (is_plain or 4 * len(firsts) < len(keys)):  # these name users or concerts
        return np.zeros(len(keys), dtype=bool)
    cause = (
        "this event was logged before, with another reward. Keep one row for each event or, if "
        f"these are different events, leave out the column with {option('ignore')}."
    )
    found.refuse("event", rewards != rewards[earlier], cause)
    return earlier != np.arange(len(keys))
