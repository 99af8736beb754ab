"""The logs that replay and BRED refuse, having no interval that could carry the doubt."""

import numpy as np

from rebandit.diagnostics.drift import refuse_lost_order
from rebandit.diagnostics.log_checks import ALL, FALSE_ALARM, Diagnostics, diagnose
from rebandit.errors import InputError
from rebandit.evaluation.target_probabilities import target_probabilities
from rebandit.evaluation.weights import importance_weights
from rebandit.logs.log import Log
from rebandit.policies.always import Always
from rebandit.policies.base import Policy

_FULL_SUPPORT = 0.95


def refuse_biased(
    estimator: str, policy: Policy, log: Log, trusted: tuple[str, ...]
) -> tuple[str, ...]:
    """Refuse a log on which the estimate would be biased. Else give the checks' other warnings."""
    if ALL in trusted:
        return ()
    if policy.learns:
        refuse_lost_order(log)
    found = diagnose(log, trusted)
    reasons = [*found.leaks * (policy.uses_context and found.clear_leak)]
    # A deviation that faint biases the number by less than its noise.
    if found.logging and not found.faint and not _unaffected(policy, log, found):
        reasons += [*found.logging, FALSE_ALARM]
    elif policy.unidentified_share(log):
        reasons += [*policy.cautions(log), FALSE_ALARM]
    if reasons:
        raise InputError(
            f"{estimator} would give a biased number. {' '.join(reasons)} evaluate (--method auto) "
            "gives an interval that allows for the doubt."
        )
    return found.warnings


def _unaffected(policy: Policy, log: Log, found: Diagnostics) -> bool:
    """Whether a fixed policy keeps to choices that the log shows as it says."""
    if policy.learns or found.unidentified or found.shares_change:
        return False
    if found.ratios is not None:
        # One arm's mean does not depend on how often the others were shown.
        steady = len(log.pools.starts) == 2 and not found.positivity_violated
        return isinstance(policy, Always) and steady and log._slots is None
    weights = importance_weights(log, None) * target_probabilities(policy, log, 0, None)
    return bool(np.mean(weights) >= _FULL_SUPPORT)
