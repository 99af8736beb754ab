"""The likeliest cause of each failed check, as a warning that gives only the remedies that fit."""

import shlex
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rebandit._utils.formatting import shortened
from rebandit.checks import Floats
from rebandit.diagnostics import groups, leakage
from rebandit.diagnostics.propensity_fit import Assignments, Deviation, deviations, uniform_counts
from rebandit.diagnostics.sampling import table_columns
from rebandit.logs.log import Log, is_weighted
from rebandit.logs.order import is_grouped, is_grouped_by_arm, is_timed

_BIASED = "The estimate is BIASED on this log:"
_IGNORE = "leave it out with the option ignore (--ignore)"
_TRUST = "If it was known before the arm was chosen, name it with the option trust (--trust)"
_ESTIMATE = "estimate them with assume_propensities (--estimate-propensities)"
_IN_SLOT = (
    "A propensity is the probability that this arm is in this slot: not that of the whole page, of "
    "being anywhere on it, or given the earlier slots."
)
_MEND = f"Correct the column or, if pages were uniformly random, {_IGNORE}. Otherwise {_ESTIMATE}."
CONDITIONAL = (
    f"{_BIASED} its propensities seem to be conditional on the earlier slots, as each slot has one "
    f"arm fewer to choose from. {_IN_SLOT} {_MEND}"
)
ANY_SLOT = (
    f"{_BIASED} its propensities seem to be those of being anywhere on the page, as they are too "
    f"large by the number of slots. {_IN_SLOT} {_MEND}"
)
_MOST_NAMED, _MOST_SHARES, _FEW_EVENTS = 5, 6, 3
_FEWEST_GROUPS, _NEARLY_ALL, _SAME_ARM, _BY_CHANCE = 6, 0.95, 0.7, 9


@dataclass(frozen=True, eq=False)
class Evidence:
    """A sample of a log's events. The `trusted` columns of its table are no later outcomes."""

    log: Log
    shown: Assignments
    rewards: Floats
    columns: leakage.Columns
    trusted: tuple[str, ...]

    @cached_property
    def column_of(self) -> dict[str, str]:
        return table_columns(self.log)

    @cached_property
    def labels(self) -> dict[str, Floats]:
        """For each column of the table, numbers that are equal where its cells are."""
        labels = dict[str, Floats]()
        for place, (name, values) in enumerate(self.columns, start=1):
            column = self.column_of[name]
            labels[column] = labels.get(column, 0) + values * (1 if column == name else place)
        return labels

    @cached_property
    def sorted_by(self) -> str | None:
        """The column, if rows without times are sorted by a column and then by arm."""
        if is_timed(self.log):
            return None
        arms = self.shown.actions
        found = (name for name, own in self.labels.items() if is_grouped(arms, np.diff(own) == 0))
        return next(found, None)

    @property
    def doubted(self) -> leakage.Columns:
        return [each for each in self.columns if self.column_of[each[0]] not in self.trusted]

    def named(self, features: list[str]) -> str:
        """The features' columns, as an option takes them."""
        names = list(dict.fromkeys(map(self.column_of.get, features)))[:_MOST_NAMED]
        first, *others = (repr(shortened(name)) for name in names)
        return first + f" (as with {', '.join(others)})" * bool(others)


def are_estimated(log: Log) -> bool:
    """Whether `assume_propensities` fitted the log's propensities."""
    return any(note.startswith("Propensities: estimated") for note in log.notes)


def wrong_shares(log: Log, deviation: Deviation) -> str:
    if log.propensities is not None:
        return (
            f"{_BIASED} {_describe(log, deviation)} as its propensities say. Correct the "
            f"propensity column or, if the arms had fixed shares, {_give_shares(log)}."
        )
    arm = deviation.arm
    return (
        f"{_BIASED} its arms were not shown uniformly (arm {shortened(log.arm_names[arm])} "
        f"{log._arm_counts[arm]:,} times, where uniform logging gives about "
        f"{uniform_counts(log)[arm]:,.0f}) and it has no propensities. Most likely the traffic was "
        f"split unevenly: {_give_shares(log)}. Otherwise add the logging policy's propensities, or "
        "the pool on offer at each event (--pool)."
    )


def wrong_in_slot(log: Log, deviation: Deviation) -> str:
    found = f"{_BIASED} {_describe(log, deviation)} as"
    if are_estimated(log):
        return f"{found} the estimated propensities say. Add the true propensities or pools."
    if log.propensities is not None:
        return f"{found} its propensities say. {_IN_SLOT} {_MEND}"
    return (
        f"{found} uniform logging gives, and the log has no propensities. Most likely a ranker "
        "filled the pages, so an arm's rewards are mixed up with its slots'. Add each arm's "
        f"probability of being in its slot, or the pool on offer (--pool), or {_ESTIMATE}."
    )


def probability_of_treatment(log: Log, arm: int) -> str:
    treated, other = (shortened(log.arm_names[each]) for each in (arm, 1 - arm))
    return (
        f"{_BIASED} its propensities are the probability of arm {treated} in every row, and must "
        f"be that of the arm shown. Where arm {other} was shown, give one minus that probability."
    )


def dependence_on_context(seen: Evidence, deviation: Deviation) -> str:
    """The column may describe the arm, follow from it, or have had a part in choosing it."""
    log, shown = seen.log, seen.shown
    # A logger that seldom explores has propensities too uneven to be tested against its arms.
    if log.propensities is None and (names := leakage.named_like_propensities(seen.columns)):
        return (
            f"{_BIASED} the arm depends on the context ({_describe(log, deviation)} as uniform "
            f"logging gives), and column {seen.named(names)} is taken as a feature. Most likely it "
            "is the probability of the arm shown: name it with the option propensity "
            "(--propensity). Otherwise add the true propensities or pools."
        )
    uneven = [each for each in seen.columns if any(deviations(shown, groups.by_context([each])))]
    outcomes = leakage.likely_outcomes(uneven, seen.column_of, shown, seen.rewards)
    if names := list(leakage.arm_descriptions(seen.columns, shown.actions)):
        return (
            f"{_BIASED} the arm shown can be read off {seen.named(names)}. If such a column "
            f"describes the item shown, name it with the option item_columns (--item-columns), or "
            f"{_IGNORE}. If a rule chose the arm by it, the log cannot tell what other choices "
            "would earn: log with exploration."
        )
    if names := [name for name in outcomes if seen.column_of[name] not in seen.trusted]:
        return affected_outcome(seen, names)
    stated, remedy = "its propensities do not show", "correct the propensities"
    if log.propensities is None:
        stated, remedy = "uniform logging does not allow", "add the true propensities or pools"
    if are_estimated(log):
        stated, remedy = "the estimated propensities miss", "add the true propensities or pools"
    elif not is_weighted(log):
        remedy += f", or {_ESTIMATE}"
    return (
        f"{_BIASED} the arm depends on the context in a way that {stated} "
        f"({_describe(log, deviation)} as it should be). Most likely the logging policy used the "
        f"context: {remedy}. But if the column describes the item shown or follows from it, "
        f"{_IGNORE} instead."
        + " If whole groups of events got one arm, name their column with the option cluster "
        "(--cluster)." * (log.clusters is None and leakage.repeats_values(uneven))
    )


def affected_outcome(seen: Evidence, features: list[str]) -> str:
    return (
        f"{_BIASED} column {seen.named(features)} differs between the arms and goes with the "
        "reward. Most likely it is a later outcome, which a policy would not know when it chooses: "
        f"{_IGNORE}. {_TRUST}; if the logging policy used it, also add that policy's propensities."
    )


def outcome_leakage(seen: Evidence, feature: str) -> str:
    return (
        f"Column {seen.named([feature])} predicts the reward whichever arm was shown, so it looks "
        "like leakage: a later outcome, which a policy would not know when it chooses. If it is "
        f"one, {_IGNORE}. {_TRUST}."
    )


def estimated_from_outcomes(seen: Evidence, features: list[str]) -> str:
    return (
        f"{_BIASED} its propensities were estimated from column {seen.named(features)}, which "
        "looks like a later outcome. That hides part of the arms' effect. If it is one, "
        f"{_IGNORE}. {_TRUST}."
    )


def positivity_violation(log: Log, deviation: Deviation) -> str:
    return (
        "Some events had little or no chance of some arms (a positivity violation): "
        f"{_describe(log, deviation)} as the propensities imply. The log cannot tell what an arm "
        "earns where it is never shown. If it was not on offer, add a pool column (--pool). "
        "Otherwise log with more exploration." + f" {_IN_SLOT}" * (log._slots is not None)
    )


def changing_shares(seen: Evidence, deviation: Deviation, absent: bool) -> str:
    """If `absent`, some arm is not shown at all in some part of the log."""
    log = seen.log
    if is_grouped_by_arm(log):
        if is_timed(log) or log.propensities is not None:
            return (
                f"{_BIASED} its arms were shown one after another along the log, so their effect "
                "cannot be told from that of time. Log with the arms side by side."
            )
        return (
            f"{_BIASED} each arm's rows come in one block along the log, and have no times. Most "
            f"likely they were sorted by arm: if the arms were randomised, {_give_shares(log)}, or "
            "give the events' times (--time). If the arms were shown one after another, their "
            "effect cannot be told from that of time."
        )
    if column := seen.sorted_by:
        return (
            f"{_BIASED} within each value of {shortened(column)!r}, each arm's rows come in one "
            "block. Most likely they were sorted: if the arms were randomised, give the events' "
            "times (--time), or shuffle the rows. If the arms were shown one after another, their "
            "effect cannot be told from that of time."
        )
    found = (
        f"The arms' shares change along the log: {_describe(log, deviation)} as it should be, "
        "which biases the estimate."
    )
    if not is_timed(log):
        found += " If the rows are not in order of time, give the events' times (--time)."
    estimate = f", or {_ESTIMATE}" * (not are_estimated(log) and not is_weighted(log))
    if absent:
        return (
            f"{found} Most likely arms came and went: add a pool column (--pool). Otherwise add "
            f"the true propensities{estimate}."
        )
    return f"{found} Most likely the split was changed: add the true propensities{estimate}."


def randomised_groups(seen: Evidence, deviation: Deviation | None) -> str | None:
    """Groups that each got one arm make chance look like bias, or like a difference of the arms."""
    log = seen.log
    if log.clusters is not None or is_grouped_by_arm(log):
        return None
    # Propensities may state a rule that gives each category its arm.
    if log.propensities is not None and (not deviation or log.propensities.max() >= _NEARLY_ALL):
        return None
    by_column = _groups_of_column(seen)
    size, sign = by_column or _groups_of_rows(seen)
    if not (
        deviation.evidence <= _BY_CHANCE * size if deviation else by_column and size > _FEW_EVENTS
    ):
        return None
    return (
        f"The log's events are not independent: {sign}. If a rule chose those arms, the log cannot "
        "tell what others would earn. More likely whole groups were randomised, so that the arms "
        "differ by chance more than an interval would allow. Name the groups' column with the "
        "option cluster (--cluster)."
    )


def _groups_of_column(seen: Evidence) -> tuple[float, str] | None:
    """The groups' size, if a column has many values and each keeps to an arm, in no order."""
    actions, found = seen.shown.actions, []
    for column, values in seen.labels.items():
        _, first, own, sizes = np.unique(
            values, return_index=True, return_inverse=True, return_counts=True
        )
        arms, repeats = actions[first], len(actions) - len(sizes)
        # A rule's thresholds would give each arm one stretch of the values.
        mixed = np.count_nonzero(np.diff(arms)) >= max(seen.log.n_arms, len(sizes) / 5)
        many = len(sizes) >= max(_FEWEST_GROUPS, 2 * seen.log.n_arms) and repeats >= len(sizes)
        if many and mixed and np.count_nonzero(actions != arms[own]) < (1 - _NEARLY_ALL) * repeats:
            found.append((float(sizes @ sizes) / len(actions), column))
    if not found:
        return None
    size, column = max(found)
    return size, f"those with one value of {shortened(column)!r} have the same arm"


def _groups_of_rows(seen: Evidence) -> tuple[float, str]:
    """The groups' size, if neighbouring rows have the same arm far more often than by chance."""
    log = seen.log
    sizes = np.diff(np.flatnonzero(np.diff(log.actions, prepend=-1, append=-1)))
    by_chance = 1 - np.square(log._arm_counts / len(log)).sum()
    # A logger that favours an arm for a while still shows the others, one at a time.
    blocks = np.median(sizes) > 2 and len(sizes) < (1 - _SAME_ARM) * by_chance * len(log)
    if not blocks or seen.sorted_by:
        return 0.0, ""
    sampled = len(seen.rewards) / len(log)
    return max(sampled * (sizes @ sizes) / len(log), 1), "neighbouring rows have the same arm"


def _give_shares(log: Log) -> str:
    """With the observed shares for an example, where they can be typed as they stand."""
    shares = log._arm_counts / len(log)
    names = list(map(str, log.arm_names))
    example = ""
    if len(names) <= _MOST_SHARES and shares.all() and all(n == shortened(n) for n in names):
        pairs = ",".join(f"{name}={share:.3g}" for name, share in zip(names, shares, strict=True))
        example = f" {shlex.quote(pairs)}" * (len(log.pools.starts) == 2)
    return f"give the arms' shares to assume_propensities (--shares{example})"


def _describe(log: Log, deviation: Deviation) -> str:
    arm = shortened(log.arm_names[deviation.arm])
    return f"{deviation.where}, arm {arm} is shown {deviation.ratio:.2f} times as often"
