"""Which warnings void a comparison, so that it recommends nothing."""

from dataclasses import replace

from rebandit.diagnostics.estimate_checks import TooFew
from rebandit.diagnostics.log_checks import Diagnostics
from rebandit.evaluation.decision import WORSE, gap_between
from rebandit.evaluation.estimate import Estimate, Result
from rebandit.evaluation.trained.estimator import outcomes_of
from rebandit.policies._overlap import OVERLAP
from rebandit.policies.base import Policy


def biases(policy: Policy, estimate: Estimate, found: Diagnostics) -> list[str]:
    """The warnings that this estimate is biased.

    Either the arms were not chosen as the log states, or the policy could use a leak, or it has
    learnt from the log. Choices that the log seldom shows only widen the interval.
    """
    misstated = found.unidentified or found.shares_change or found.ratios is not None
    contextual = any(each.uses_context for each in outcomes_of(policy))
    faults = (*found.logging * misstated, *found.leaks * contextual, OVERLAP)
    return [each for each in estimate.warnings if each in faults]


def voiding(
    name: str,
    warnings: tuple[str, ...],
    candidates: dict[str, Result],
    biased: dict[str, list[str]],
) -> tuple[str, ...]:
    """For a decision about the candidate of this `name`, which has these `warnings`.

    It is void if that candidate rests on too few events or rewards, or if any candidate's estimate
    is biased. Only one that surely loses to it, with its bias left in, voids nothing.
    """

    def loses(other: str) -> bool:
        pair = [
            (e, replace(own, bounds=(0.0, 0.0))) for e, own in (candidates[other], candidates[name])
        ]
        return gap_between(pair[0], pair[1], pair[0][0].level, 0).verdict == WORSE

    faults = [each for other, own in biased.items() if own and not loses(other) for each in own]
    too_few = [each for each in warnings if isinstance(each, TooFew)]
    return tuple(dict.fromkeys([*faults, *too_few[:1]]))
