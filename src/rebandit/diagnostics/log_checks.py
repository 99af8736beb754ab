"""What a log must pass before an estimate from it is trusted, with a remedy for each failure."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from rebandit.checks import Floats
from rebandit.diagnostics import groups, leakage
from rebandit.diagnostics.propensity_fit import (
    Misfit,
    Shown,
    misfits,
    most_skewed_arm,
    uniform_counts,
)
from rebandit.diagnostics.sampling import sample_columns, separate_assignments
from rebandit.logs.log import Log

_IGNORE = "leave it out with the option ignore (--ignore)"
_ITEMS = "name it with the option item_columns (--item-columns)"
_ESTIMATE = "estimate them with assume_propensities (--estimate-propensities)"
_SHARES = "give the arms' shares to assume_propensities (--shares)"


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """The `warnings`, and how far they reach.

    A log is `unsound` if it tells the value of no policy, and `leaks` if it tells that of none that
    reads the context. It `lacks` arms if some events could not get them. `ratios` are given if the
    arms have other shares than stated: each arm's, as a multiple of the stated one.
    """

    warnings: tuple[str, ...]
    unidentified: bool = False
    leakage: bool = False
    positivity_violated: bool = False
    ratios: Floats | None = None


_CHECKED: WeakKeyDictionary[Log, tuple[tuple[int, ...], Diagnostics]] = WeakKeyDictionary()


def diagnose(log: Log) -> Diagnostics:
    """Checked once for each log, and again if one of its arrays has been replaced."""
    parts = tuple(map(id, (log.contexts, log.actions, log.rewards, log.propensities, log.pools)))
    parts += (id(log.clusters), *(log._seal or ()))
    if log not in _CHECKED or _CHECKED[log][0] != parts:
        _CHECKED[log] = parts, _check(separate_assignments(log))
    return _CHECKED[log][1]


def _check(log: Log) -> Diagnostics:
    events, columns = sample_columns(log)
    if counts := tuple(leakage.event_counts(columns)):
        return Diagnostics(counts, unidentified=True)
    shown = Shown.at(log, events)
    later = list(leakage.later_outcomes(columns, shown.actions, log.rewards[events]))
    # An outcome depends on the arm whatever the logging policy did.
    columns = [(name, values) for name, values in columns if name not in later]
    found = _check_logging(log, shown, columns)
    if log.propensities is None:
        named = tuple(leakage.unnamed_propensities(columns, shown, bool(found.warnings)))
        found = Diagnostics(named, unidentified=True) if named else found
    return replace(found, warnings=(*found.warnings, *map(_leak, later)), leakage=bool(later))


def _check_logging(log: Log, shown: Shown, columns: leakage.Columns) -> Diagnostics:
    """Whether the arms fit their propensities: overall, given the context, and through time."""
    uniform, size, found = log.propensities is None, len(shown.actions), Diagnostics(())
    too_often, too_seldom = misfits(shown, [groups.whole(size)])
    skewed = most_skewed_arm(log) if uniform else None
    if too_often or skewed is not None or (too_seldom and uniform):
        ratios = shown.ratios()
        found = Diagnostics((_wrong_shares(log, too_often or too_seldom, skewed),), ratios=ratios)
        # What remains to be asked is whether those other shares hold for everyone, and throughout.
        offered = shown.offered.multiply(ratios > 0).tocsr()
        shown = replace(shown, weights=shown.weights / ratios[shown.actions], offered=offered)
        too_seldom = None
    favoured, denied = misfits(shown, groups.by_context(columns))
    if unexplained := favoured or (denied if uniform else None):
        names = list(leakage.arm_descriptions(columns, shown.actions))
        return Diagnostics(
            (_gives_arm_away(names) if names else _by_context(log, unexplained),), unidentified=True
        )
    if lack := max(filter(None, (too_seldom, denied)), default=None):
        return replace(
            found, warnings=(*found.warnings, _lack(log, lack)), positivity_violated=True
        )
    at_times, lack = misfits(shown, [groups.by_time(size)])
    if changing := at_times or lack:
        return replace(
            found,
            warnings=(*found.warnings, _by_time(log, changing)),
            positivity_violated=bool(lack),
        )
    return found


def _wrong_shares(log: Log, misfit: Misfit | None, skewed: int | None) -> str:
    if misfit and log.propensities is not None:
        return (
            f"The estimate is BIASED on this log: {_shown(log, misfit)} as its propensities say. "
            f"Mend the propensity column, or else {_SHARES} or {_ESTIMATE}."
        )
    arm = misfit.arm if misfit and skewed is None else skewed or 0
    return (
        "The estimate is BIASED on this log: its arms were not shown uniformly "
        f"(arm {log.arm_names[arm]} {log._arm_counts[arm]:,} times, where uniform logging "
        f"gives about {uniform_counts(log)[arm]:,.0f}) and it has no propensities. Add the logging "
        f"policy's propensities or the pool on offer at each event, or {_SHARES}."
    )


def _gives_arm_away(names: list[str]) -> str:
    return (
        f"The estimate is BIASED on this log: the arm shown can be read off "
        f"{', '.join(map(repr, names[:5]))}. If such a column describes the item shown, "
        f"{_ITEMS}, or {_IGNORE}. If a rule chose the arm by it, the log cannot tell what other "
        "choices would earn: log with exploration."
    )


def _by_context(log: Log, misfit: Misfit) -> str:
    stated = (
        "uniform logging does not allow"
        if log.propensities is None
        else "its propensities do not show"
    )
    return (
        "The estimate is BIASED on this log: the arm depends on the context in a way that "
        f"{stated} ({_shown(log, misfit)} as it should be). If the column describes the item "
        f"shown or follows from it, {_IGNORE}. Otherwise add the true propensities or "
        f"pools, or {_ESTIMATE}. If a rule chose the arms with no exploration, nothing can mend "
        "the log."
    )


def _leak(name: str) -> str:
    return (
        f"Column {name!r} tells the reward whichever arm was shown, so it looks like a later "
        f"outcome, which a policy would not know in time. If it is one, {_IGNORE}."
    )


def _lack(log: Log, misfit: Misfit) -> str:
    return (
        f"Some events had little or no chance of some arms: {_shown(log, misfit)} as the "
        "propensities call for. The log cannot tell what an arm earns where it is never shown. If "
        "it was not on offer, add a pool column (--pool); else log with exploration."
    )


def _by_time(log: Log, misfit: Misfit) -> str:
    return (
        f"The arms' shares change along the log: {_shown(log, misfit)} as it should be, which "
        "biases the estimate. If the rows are sorted by arm, put them in order of time. If arms "
        "came and went, add a pool column (--pool). Otherwise add the true propensities, or "
        f"{_ESTIMATE}."
    )


def _shown(log: Log, misfit: Misfit) -> str:
    arm = log.arm_names[misfit.arm]
    return f"{misfit.where}, arm {arm} is shown {misfit.ratio:.2f} times as often"
