"""Widening an interval to the partial-identification bounds of a log that fails its checks."""

from dataclasses import replace

import numpy as np

from rebandit.checks import Floats
from rebandit.diagnostics.log_checks import Diagnostics
from rebandit.evaluation.estimate import Result
from rebandit.logs.log import Log, is_weighted

# The weights of a policy average 1 over a log that shows every arm it plays.
_LEAST_SUPPORT, _NOTABLE_SUPPORT, _SIGMAS = 0.75, 0.95, 4


def with_bounds(
    result: Result,
    log: Log,
    found: Diagnostics,
    weights: Floats,
    support: float,
    contextual: bool,
    unidentified: float,
) -> Result:
    """The policy's `weights` on the log's events average `support` over its steps.

    A choice that the log never shows may earn anything from the least to the greatest reward
    (Manski's bounds). So may the share of its choices that the policy knows to be `unidentified`.
    """
    estimate, errors = result
    low, high = estimate.interval
    warnings = [*log.warnings, *found.warnings, *estimate.warnings]
    if found.ratios is not None:
        reweighted = weights / found.ratios[log.actions].clip(1e-9)
        support *= reweighted.sum() / weights.sum()
        value = np.average(log.rewards, weights=reweighted)
        noise = np.sqrt(np.square(reweighted * (log.rewards - value)).sum()) / reweighted.sum()
        shift = value - np.average(log.rewards, weights=weights)
        if estimate.method == "ips":
            shift = value - estimate.value
        low, high = min(low, low + shift - noise), max(high, high + shift + noise)
    violated = found.positivity_violated
    uneven = found.ratios is not None or log.propensities is not None or is_weighted(log)
    may_lack_support = violated or uneven
    noise = support * np.sqrt(max(1 / max(estimate.effective_size, 1) - 1 / len(log), 0))
    sure = support < _NOTABLE_SUPPORT and (violated or 1 - support > _SIGMAS * noise)
    unsupported = 1 - support if may_lack_support and (sure or support < _LEAST_SUPPORT) else 0.0
    if found.unidentified or (found.leakage and contextual):
        unsupported = 1.0
    elif unsupported or support < _LEAST_SUPPORT:
        effect = "allows for any reward there" if unsupported else "may miss the true value"
        warnings.append(
            f"The log covers only {support:.0%} of the policy's choices and seldom or never shows "
            f"the rest, so the interval {effect}. Log with more exploration."
        )
    unsupported = max(unsupported, unidentified)
    least, most = min(log.rewards.min(), estimate.value), max(log.rewards.max(), estimate.value)
    low = min(estimate.interval[0], max(least, low - unsupported * (low - least)))
    high = max(estimate.interval[1], min(most, high + unsupported * (most - high)))
    below, above = estimate.interval[0] - low, high - estimate.interval[1]
    bounds = errors.bounds[0] + float(below), errors.bounds[1] + float(above)
    wider = replace(
        estimate, interval=(float(low), float(high)), warnings=tuple(dict.fromkeys(warnings))
    )
    return wider, replace(errors, bounds=bounds)
