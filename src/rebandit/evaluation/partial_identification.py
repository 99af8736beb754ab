"""Widening an estimate's interval to all the values that a doubtful log leaves open."""

from dataclasses import replace

import numpy as np

from rebandit.checks import Floats
from rebandit.diagnostics.log_checks import Diagnostics
from rebandit.evaluation.estimate import Errors, Estimate, Result
from rebandit.logs.log import Log

# The weights of a policy average 1 over a log that shows every arm it plays.
_LEAST_SUPPORT, _NOTABLE_SUPPORT, _SIGMAS = 0.75, 0.95, 4


def widened(
    estimate: Estimate,
    errors: Errors,
    log: Log,
    found: Diagnostics,
    weights: Floats,
    support: float,
    contextual: bool,
) -> Result:
    """The policy's `weights` on the log's events average `support` over its steps.

    A choice that the log never shows may earn anything from the least to the greatest reward
    (Manski's bounds).
    """
    low, high = estimate.interval
    warnings = [*found.warnings, *estimate.warnings]
    if found.ratios is not None:
        mended = weights / found.ratios[log.actions].clip(1e-9)
        support *= mended.sum() / weights.sum()
        value = np.average(log.rewards, weights=mended)
        noise = np.sqrt(np.square(mended * (log.rewards - value)).sum()) / mended.sum()
        shift = value - np.average(log.rewards, weights=weights)
        if estimate.method == "ips":
            shift = value - estimate.value
        low, high = min(low, low + shift - noise), max(high, high + shift + noise)
    doubtful = found.positivity_violated or found.ratios is not None or log.propensities is not None
    noise = support * np.sqrt(max(1 / estimate.effective_size - 1 / len(log), 0))
    sure = support < _NOTABLE_SUPPORT and (
        found.positivity_violated or 1 - support > _SIGMAS * noise
    )
    unseen = 1 - support if doubtful and (sure or support < _LEAST_SUPPORT) else 0.0
    if found.unidentified or (found.leakage and contextual):
        unseen = 1.0
    elif unseen or support < _LEAST_SUPPORT:
        effect = "allows for any reward there" if unseen else "may miss"
        warnings.append(
            f"The log vouches for only {support:.0%} of the policy's choices: it seldom or never "
            f"shows the rest, and the interval {effect}. Log with more exploration."
        )
    least, most = min(log.rewards.min(), estimate.value), max(log.rewards.max(), estimate.value)
    low = min(estimate.interval[0], max(least, low - unseen * (low - least)))
    high = max(estimate.interval[1], min(most, high + unseen * (most - high)))
    beyond = (float(estimate.interval[0] - low), float(high - estimate.interval[1]))
    wider = replace(estimate, interval=(float(low), float(high)), warnings=tuple(warnings))
    return wider, replace(errors, bounds=beyond)
