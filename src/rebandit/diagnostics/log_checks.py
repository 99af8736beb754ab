"""What a log must pass before an estimate from it, or an agent trained on it, is trusted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from rebandit._utils.formatting import listed
from rebandit.checks import Floats
from rebandit.diagnostics import causes, groups, leakage, propensity_fit
from rebandit.diagnostics.causes import Evidence
from rebandit.diagnostics.drift import refuse_lost_order
from rebandit.diagnostics.groups import Groups
from rebandit.diagnostics.propensity_fit import Assignments, Deviation, deviations
from rebandit.diagnostics.sampling import (
    sample_columns,
    separate_assignments,
    table_columns,
    unweighted_events,
)
from rebandit.diagnostics.treatment import one_arms_probability
from rebandit.errors import InputError
from rebandit.logs.log import Log, as_log, is_weighted
from rebandit.logs.order import in_time_order, order_warnings
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.trained import Trained

# Columns that were known before the arm was chosen, or "all" to run no check.
Trust = str | Iterable[str]
ALL = "all"
FALSE_ALARM = 'If you know this to be a false alarm, give trust="all" (--trust all).'


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """What is wrong with a log, and which estimates it affects.

    `logging` are warnings that the arms were not chosen as stated, on evidence that may be `faint`.
    If `unidentified`, the log then tells the value of no policy. If `positivity_violated`, some
    events could not get some arms. `ratios` are given if the arms have other shares than stated:
    each arm's, as a multiple of the stated one. `leaks` are warnings of later outcomes, which void
    the estimate of a policy that reads the context. Only a `clear_leak` is reason to refuse one.
    """

    logging: tuple[str, ...] = ()
    leaks: tuple[str, ...] = ()
    clear_leak: bool = False
    unidentified: bool = False
    positivity_violated: bool = False
    shares_change: bool = False
    faint: bool = False
    ratios: Floats | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.leaks, *self.logging)

    @property
    def leakage(self) -> bool:
        return bool(self.leaks)


_CHECKED: WeakKeyDictionary[Log, tuple[tuple[Any, ...], Diagnostics]] = WeakKeyDictionary()


def diagnose(log: Log, trust: Trust = ()) -> Diagnostics:
    """Checked once for each log, and again if one of its arrays has been replaced."""
    trusted = trusted_columns(log, trust)
    if ALL in trusted:
        return Diagnostics()
    parts = (log.contexts, log.actions, log.rewards, log.propensities, log.pools)
    key = (*map(id, (*parts, log.clusters, log.times)), *(log._seal or ()), *trusted)
    if log not in _CHECKED or _CHECKED[log][0] != key:
        plain = in_time_order(log)
        # Thinning by reward would make the better arms seem to have been shown more often.
        plain = plain[unweighted_events(plain, 0)] if is_weighted(log) else plain
        _CHECKED[log] = key, _check(plain, trusted)
    return _CHECKED[log][1]


def trusted_columns(log: Log, trust: Trust) -> tuple[str, ...]:
    """The checked value of the option `trust`."""
    if not isinstance(trust, Iterable):
        raise InputError(f'trust must be "all" or the names of some columns, not {trust!r}')
    names = (trust,) if isinstance(trust, str) else tuple(map(str, trust))
    known = dict.fromkeys(table_columns(log).values()) if set(names) - {ALL} else {}
    if unknown := [name for name in names if name != ALL and name not in known]:
        columns = listed(list(map(repr, known)), 20)
        raise InputError(f"trust names {unknown[0]!r}, but the features' columns are {columns}")
    return names


def refuse_void(policy: Policy, log: Log, trust: Trust = ()) -> tuple[str, ...]:
    """Refuse to train on a log whose checks would void the agent's estimate. Else the warnings."""
    trusted = trusted_columns(log, trust)
    if isinstance(policy, Trained):
        return refuse_void(policy.policy, log, trusted)
    if isinstance(policy, BestOf):
        for each in policy.policies:
            refuse_void(each, log, trusted)
    elif not policy.learns:
        return ()
    if ALL not in trusted:
        refuse_lost_order(log)
    _refuse_earlier_logs(policy, trusted)
    found = diagnose(log, trusted)
    # What picks among fixed policies cannot learn to lean on a leak, but may pick one that does.
    tried = policy.policies if isinstance(policy, BestOf) else [policy]
    _refuse(found, any(each.uses_context for each in tried), "the log")
    return (*order_warnings(log), *found.warnings)


def _refuse_earlier_logs(policy: Policy, trusted: tuple[str, ...]) -> None:
    """A warm start is training too."""
    for log in map(as_log, policy.earlier_logs):
        own = [name for name in trusted if name == ALL or name in table_columns(log).values()]
        _refuse(diagnose(log, own), policy.uses_context, "the warm start's earlier log")


def _refuse(found: Diagnostics, contextual: bool, subject: str) -> None:
    reasons = [
        *found.leaks * (contextual and found.clear_leak),
        *(*found.logging, FALSE_ALARM) * found.unidentified,
    ]
    if reasons:
        opening = f"{subject} fails its checks, so a policy trained on it would be misled."
        raise InputError(" ".join([opening, *reasons]))


def _check(log: Log, trusted: tuple[str, ...]) -> Diagnostics:
    seen = _evidence(log, trusted)
    later = dict(leakage.later_outcomes(seen.doubted, seen.shown.actions, seen.rewards))
    leaks = tuple(dict.fromkeys(causes.outcome_leakage(seen, name) for name in later))
    if (separate := separate_assignments(log)) is not log:
        seen = _evidence(separate, trusted)
    if causes.are_estimated(log) and (used := [*later, *_affected_outcomes(seen)]):
        return Diagnostics((causes.estimated_from_outcomes(seen, used),), unidentified=True)
    # An outcome depends on the arm whatever the logging policy did.
    seen = replace(seen, columns=[(name, own) for name, own in seen.columns if name not in later])
    return replace(_check_logging(seen), leaks=leaks, clear_leak=any(later.values()))


def _evidence(log: Log, trusted: tuple[str, ...]) -> Evidence:
    events, columns = sample_columns(log)
    return Evidence(log, Assignments.at(log, events), log.rewards[events], columns, trusted)


def _affected_outcomes(seen: Evidence) -> list[str]:
    shown = seen.shown
    if causes.are_estimated(seen.log):  # such weights balance an outcome too
        shown = replace(shown, weights=shown.weights**0)
    return list(leakage.affected_outcomes(seen.doubted, shown, seen.rewards))


def _check_logging(seen: Evidence) -> Diagnostics:
    log = seen.log
    if log.n_arms == 2 and log.propensities is not None and log._slots is None:
        one = one_arms_probability(seen.shown.actions, 1 / seen.shown.weights, is_trial=False)
        if one is not None and one.is_sure:
            return Diagnostics((causes.probability_of_treatment(log, one.arm),), unidentified=True)
    found, deviation = _check_fit(seen)
    grouped = causes.randomised_groups(seen, deviation)
    if log.propensities is None:

        def deviation_without(name: str) -> Deviation | None:
            others = [each for each in seen.columns if each[0] != name]
            return _check_fit(replace(seen, columns=others))[1]

        unexplained = deviation_without if deviation and not grouped else None
        if warnings := tuple(leakage.unnamed_propensities(seen.columns, seen.shown, unexplained)):
            return Diagnostics(warnings, unidentified=True)
    if grouped:
        return Diagnostics((grouped,), unidentified=True)
    if not found.unidentified and (outcomes := _affected_outcomes(seen)):
        return Diagnostics((causes.affected_outcome(seen, outcomes),), unidentified=True)
    return found


def _check_fit(seen: Evidence) -> tuple[Diagnostics, Deviation | None]:
    """Whether the arms fit their propensities: overall, given the context, and through time."""
    log, shown, size = seen.log, seen.shown, len(seen.rewards)
    uniform, found = log.propensities is None, Diagnostics()
    if shown.slots is not None and (misfit := _check_slots(seen, shown.slots)):
        return misfit
    too_often, too_seldom = deviations(shown, [groups.whole(size)])
    overall = (propensity_fit.skew(log, size) if uniform else None) or too_often
    overall = overall or (too_seldom if uniform else None)
    if not overall:
        favoured, denied = deviations(shown, groups.by_context(seen.columns))
        if uniform and (favoured or denied or any(deviations(shown, [groups.by_time(size)]))):
            overall = _slight_skew(seen)
    if overall:
        found = Diagnostics((causes.wrong_shares(log, overall),), ratios=shown.ratios())
        # What remains to be asked is whether those other shares hold for everyone, and throughout.
        shown, too_seldom = shown.at_own_shares(), None
        favoured, denied = deviations(shown, groups.by_context(seen.columns))
    at_times, absent = deviations(shown, [groups.by_time(size)])
    if main := favoured or (denied if uniform else None):
        warning = causes.dependence_on_context(replace(seen, shown=shown), main)
        found = Diagnostics((warning,), unidentified=True)
    elif main := max(filter(None, (too_seldom, denied)), default=None):
        warnings = (*found.logging, causes.positivity_violation(log, main))
        found = replace(found, logging=warnings, positivity_violated=True)
    elif main := at_times or absent:
        # The overall shares are then beside the point.
        warning = causes.changing_shares(seen, main, bool(absent and not absent.ratio))
        found = replace(
            found, logging=(warning,), shares_change=True, positivity_violated=bool(absent)
        )
    every = filter(None, (overall, too_seldom, favoured, denied, at_times, absent))
    return replace(found, faint=all(each.faint for each in every)), main or overall


def _check_slots(seen: Evidence, slots: Groups) -> tuple[Diagnostics, Deviation | None] | None:
    """On pages no other shares can stand in, since an arm's share differs from slot to slot."""
    log, shown, size = seen.log, replace(seen.shown, slots=None), len(seen.rewards)
    (too_often, too_seldom), overall = (
        deviations(shown, [by]) for by in (slots, groups.whole(size))
    )
    found = too_often or overall[0]
    if log.propensities is None:
        found = too_often or too_seldom or found or overall[1] or propensity_fit.skew(log, size)
    if found:
        warning = causes.wrong_in_slot(log, found)
        return Diagnostics((warning,), unidentified=True, faint=found.faint), found
    # A slot that never gets some arm has fewer to choose from, too.
    is_stated = not (causes.are_estimated(log) or (too_seldom and not too_seldom.ratio))
    if is_stated and propensity_fit.are_conditional(shown, slots):
        return Diagnostics((causes.CONDITIONAL,), unidentified=True), too_seldom
    too_large = None if causes.are_estimated(log) else overall[1]
    if too_large and propensity_fit.are_for_any_slot(shown, slots):
        return Diagnostics((causes.ANY_SLOT,), unidentified=True), too_large
    return None


def _slight_skew(seen: Evidence) -> Deviation | None:
    """Shares too near to even to count by themselves, if they explain a deviation in some group."""
    skew = propensity_fit.skew(seen.log, len(seen.rewards), slight=True)
    shown = seen.shown.at_own_shares()
    families = groups.by_context(seen.columns), [groups.by_time(len(seen.rewards))]
    skew = None if shown.slots else skew
    return skew if skew and not any(any(deviations(shown, each)) for each in families) else None
