"""What a log must pass before an estimate from it is trusted, with a remedy for each failure."""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from rebandit.checks import Floats
from rebandit.diagnostics import groups, leakage, propensity_fit
from rebandit.diagnostics.propensity_fit import Assignments, Deviation, deviations
from rebandit.diagnostics.sampling import sample_columns, separate_assignments, unweighted_events
from rebandit.logs.log import Log, is_weighted

_IGNORE = "leave it out with the option ignore (--ignore)"
_ITEMS = "name it with the option item_columns (--item-columns)"
_ESTIMATE = "estimate them with assume_propensities (--estimate-propensities)"
_SHARES = "give the arms' shares to assume_propensities (--shares)"


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """The `warnings` about a log, and which estimates they affect.

    If `unidentified`, the log tells the value of no policy; with `leakage`, of none that reads the
    context. If `positivity_violated`, some events could not get some arms. `ratios` are given if
    the arms have other shares than stated: each arm's, as a multiple of the stated one.
    """

    warnings: tuple[str, ...]
    unidentified: bool = False
    leakage: bool = False
    positivity_violated: bool = False
    ratios: Floats | None = None

    def adding(self, *warnings: str, **flags: Any) -> "Diagnostics":
        return replace(self, warnings=(*self.warnings, *warnings), **flags)


_CHECKED: WeakKeyDictionary[Log, tuple[tuple[int, ...], Diagnostics]] = WeakKeyDictionary()


def diagnose(log: Log) -> Diagnostics:
    """Checked once for each log, and again if one of its arrays has been replaced."""
    parts = tuple(map(id, (log.contexts, log.actions, log.rewards, log.propensities, log.pools)))
    parts += (id(log.clusters), *(log._seal or ()))
    if log not in _CHECKED or _CHECKED[log][0] != parts:
        # Thinning by reward would make the better arms seem to have been shown more often.
        plain = log[unweighted_events(log, 0)] if is_weighted(log) else log
        _CHECKED[log] = parts, _check(separate_assignments(plain))
    return _CHECKED[log][1]


def _check(log: Log) -> Diagnostics:
    events, columns = sample_columns(log)
    if counts := tuple(leakage.event_counts(columns)):
        return Diagnostics(counts, unidentified=True)
    shown = Assignments.at(log, events)
    later = list(leakage.later_outcomes(columns, shown.actions, log.rewards[events]))
    # An outcome depends on the arm whatever the logging policy did.
    columns = [(name, values) for name, values in columns if name not in later]
    found = _check_logging(log, shown, columns)
    if log.propensities is None:
        named = tuple(leakage.unnamed_propensities(columns, shown, bool(found.warnings)))
        found = Diagnostics(named, unidentified=True) if named else found
    return found.adding(*map(_outcome_leakage, later), leakage=bool(later))


def _check_logging(log: Log, shown: Assignments, columns: leakage.Columns) -> Diagnostics:
    """Whether the arms fit their propensities: overall, given the context, and through time."""
    uniform, size, found = log.propensities is None, len(shown.actions), Diagnostics(())
    too_often, too_seldom = deviations(shown, [groups.whole(size)])
    skewed = propensity_fit.most_skewed_arm(log) if uniform else None
    if too_often or skewed is not None or (too_seldom and uniform):
        ratios = shown.ratios()
        found = Diagnostics((_wrong_shares(log, too_often or too_seldom, skewed),), ratios=ratios)
        # What remains to be asked is whether those other shares hold for everyone, and throughout.
        offered = shown.offered.multiply(ratios > 0).tocsr()
        shown = replace(shown, weights=shown.weights / ratios[shown.actions], offered=offered)
        too_seldom = None
    favoured, denied = deviations(shown, groups.by_context(columns))
    if unexplained := favoured or (denied if uniform else None):
        names = list(leakage.arm_descriptions(columns, shown.actions))
        return Diagnostics(
            (_arm_leakage(names) if names else _confounding(log, unexplained),), unidentified=True
        )
    if deficit := max(filter(None, (too_seldom, denied)), default=None):
        return found.adding(_positivity_violation(log, deficit), positivity_violated=True)
    at_times, deficit = deviations(shown, [groups.by_time(size)])
    if changing := at_times or deficit:
        return found.adding(_changing_shares(log, changing), positivity_violated=bool(deficit))
    return found


def _wrong_shares(log: Log, deviation: Deviation | None, skewed: int | None) -> str:
    if deviation and log.propensities is not None:
        return (
            f"The estimate is BIASED on this log: {_describe(log, deviation)} as its "
            f"propensities say. Correct the propensity column, or else {_SHARES} or "
            f"{_ESTIMATE}."
        )
    arm = deviation.arm if deviation and skewed is None else skewed or 0
    expected = propensity_fit.uniform_counts(log)[arm]
    return (
        "The estimate is BIASED on this log: its arms were not shown uniformly "
        f"(arm {log.arm_names[arm]} {log._arm_counts[arm]:,} times, where uniform logging "
        f"gives about {expected:,.0f}) and it has no propensities. Add the logging "
        f"policy's propensities or the pool on offer at each event, or {_SHARES}."
    )


def _arm_leakage(names: list[str]) -> str:
    return (
        f"The estimate is BIASED on this log: the arm shown can be read off "
        f"{', '.join(map(repr, names[:5]))}. If such a column describes the item shown, "
        f"{_ITEMS}, or {_IGNORE}. If a rule chose the arm by it, the log cannot tell what other "
        "choices would earn: log with exploration."
    )


def _confounding(log: Log, deviation: Deviation) -> str:
    stated = (
        "uniform logging does not allow"
        if log.propensities is None
        else "its propensities do not show"
    )
    return (
        "The estimate is BIASED on this log: the arm depends on the context in a way that "
        f"{stated} ({_describe(log, deviation)} as it should be). If the column describes the item "
        f"shown or follows from it, {_IGNORE}. Otherwise add the true propensities or "
        f"pools, or {_ESTIMATE}. If a rule chose the arms with no exploration, nothing can repair "
        "the log."
    )


def _outcome_leakage(name: str) -> str:
    return (
        f"Column {name!r} predicts the reward whichever arm was shown, so it looks like leakage: a "
        f"later outcome, which a policy would not know when it chooses. If it is one, {_IGNORE}."
    )


def _positivity_violation(log: Log, deviation: Deviation) -> str:
    return (
        "Some events had little or no chance of some arms (a positivity violation): "
        f"{_describe(log, deviation)} as the propensities imply. The log cannot tell what an arm "
        "earns where it is never shown. If it was not on offer, add a pool column (--pool). "
        "Otherwise log with more exploration."
    )


def _changing_shares(log: Log, deviation: Deviation) -> str:
    return (
        f"The arms' shares change along the log: {_describe(log, deviation)} as it should be, "
        "which biases the estimate. If the rows are sorted by arm, put them in order of time. If "
        "arms came and went, add a pool column (--pool). Otherwise add the true propensities, or "
        f"{_ESTIMATE}."
    )


def _describe(log: Log, deviation: Deviation) -> str:
    arm = log.arm_names[deviation.arm]
    return f"{deviation.where}, arm {arm} is shown {deviation.ratio:.2f} times as often"
