"""Which warnings void a comparison, so that it recommends nothing, and whom the rest concern."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rebandit.diagnostics.estimate_checks import TooFew, floor_warnings, merged
from rebandit.diagnostics.log_checks import diagnose
from rebandit.evaluation.decision import WORSE, gap_between
from rebandit.evaluation.estimate import Estimate, Result, Settings
from rebandit.evaluation.trained.estimator import outcomes_of
from rebandit.logs.log import Log
from rebandit.policies._overlap import OVERLAP
from rebandit.policies.base import Policy

Warned = dict[str, Sequence[str]]  # by the policy's name


def biases(policy: Policy, estimate: Estimate, log: Log, settings: Settings) -> list[str]:
    """The warnings that this estimate is biased.

    The arms were not chosen as the log states, or propensities were raised, or the policy could
    use a leak, or it has learnt from the log. Choices that are seldom shown only widen intervals.
    """
    found = diagnose(log, settings.trusted)
    misstated = found.unidentified or found.shares_change or found.ratios is not None
    contextual = any(each.uses_context for each in outcomes_of(policy))
    raised = floor_warnings(log, settings.floor, 0) if settings.floor else ()
    faults = (*found.logging * misstated, *raised, *found.leaks * contextual, OVERLAP)
    return [each for each in estimate.warnings if each in faults]


def sift(
    name: str, candidates: dict[str, Result], biased: Warned, given: Warned, others: Warned
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The warnings that void a decision about the candidate of this `name`, and the rest.

    It is void if that candidate rests on too few events or rewards, or if any candidate's estimate
    is biased. Only one that surely loses to it, with its bias left in, voids nothing.
    """

    def loses(other: str) -> bool:
        pair = [
            (e, replace(own, bounds=(0.0, 0.0))) for e, own in (candidates[other], candidates[name])
        ]
        return gap_between(pair[0], pair[1], pair[0][0].level, 0).verdict == WORSE

    every = given | others
    few = {who: each for who, own in every.items() for each in own if isinstance(each, TooFew)}
    # Where the figures from cold and trained differ only in a percentage, the later one stands.
    rest = {
        who: [*{re.sub(r"\d+%", "", w): w for w in own if not isinstance(w, TooFew)}.values()]
        for who, own in every.items()
    }
    found = merged([(who, rest[who]) for who in given])
    for who in others:
        found += [f"{who}: {w}" for w in rest[who] if not any(said.endswith(w) for said in found)]
    faults = tuple(each for who, own in biased.items() if own and not loses(who) for each in own)
    voided = [each for each in found if each.endswith(faults)]
    voided += [f"{name}: {few[name]}"] if name in few else []
    if voided:
        return tuple(voided), tuple(each for each in found if each not in voided)
    # These stand under a recommendation, so they must say that they leave it standing.
    for fault in {each for own in biased.values() for each in own}:
        whose = " and ".join(who for who, own in biased.items() if fault in own)
        scoped = f"This concerns only {whose}, which would lose even so. {fault}"
        found = [scoped if each.endswith(fault) else each for each in found]
    thin = f"The log has too few events or rewards to judge {' or '.join(few)} closely."
    return (), (*found, *[f"{thin} The other figures are not affected."] * bool(few))
