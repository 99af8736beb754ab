"""Which warnings void a comparison, so that it recommends nothing."""

from rebandit.diagnostics.estimate_checks import TooFew
from rebandit.diagnostics.log_checks import Diagnostics
from rebandit.evaluation.estimate import Estimate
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
    name: str, warnings: tuple[str, ...], values: dict[str, float], biased: dict[str, list[str]]
) -> tuple[str, ...]:
    """For a decision about the candidate of this `name`, which has these `warnings`.

    It is void if that candidate rests on too few events or rewards, or if its estimate or a higher
    one is biased. A fault of a losing policy voids nothing.
    """
    leading = (each for each in values if values[each] >= values[name])
    faults = [fault for each in leading for fault in biased[each]]
    return tuple(dict.fromkeys([*faults, *(w for w in warnings if isinstance(w, TooFew))]))
