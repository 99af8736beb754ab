"""Inverse propensity scoring, for policies that do not learn."""

from dataclasses import replace

import numpy as np

from rebandit.checks import Floats
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import Trust, diagnose, trusted_columns
from rebandit.errors import InputError
from rebandit.evaluation.alignment import in_time
from rebandit.evaluation.estimate import (
    Estimate,
    Result,
    Settings,
    sampling_errors,
    unseen_variance,
)
from rebandit.evaluation.partial_identification import with_bounds
from rebandit.evaluation.target_probabilities import target_probabilities
from rebandit.evaluation.weights import importance_weights, refuse_unmatched
from rebandit.logs.log import Log, as_log, row_weights
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy


def ips(
    policy: Policy,
    log: Log,
    *,
    normalised: bool = True,
    level: float = 0.9,
    propensity_floor: float | None = None,
    seed: int = 0,
    trust: Trust = (),
    progress: bool = False,
) -> Estimate:
    """The mean reward of a policy that does not learn, such as `Fixed` or `Uniform`.

    Each event has the weight w = π(arm | context) / propensity, times any row weight.

    Parameters
    ----------
    policy : Policy
        One that does not learn.
    log : Log
        The events, as `read_log` or `Log` gives them.
    normalised : bool
        Σwr / Σw, which has a bias of order 1/T and, as a rule, less variance than the unbiased
        Σwr / T.
    level : float
        The share of logs in which an interval should hold the truth.
    propensity_floor : float, optional
        Smaller propensities are raised to it, which trades variance for bias.
    seed : int
        Fixes every random draw.
    trust : list of str, or "all"
        Columns that were known before the arm was chosen, though they look like later outcomes.
        "all" runs no check of the log.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Estimate
        With `value`, `interval`, `method`, `accepted`, `effective_size`, `warnings` and a `curve`.

    Examples
    --------
    >>> from rebandit import Uniform
    >>> log = Log(np.ones((500, 1)), [0, 0, 0, 0, 1] * 100, [0, 0, 0, 0, 1] * 100,
    ...           propensities=[0.8, 0.8, 0.8, 0.8, 0.2] * 100)
    >>> result = ips(Uniform(), log)
    >>> result.value, round(result.effective_size)
    (0.5, 320)
    """
    policy, given = as_policy(policy), as_log(log)
    label, trusted = "IPS" if progress else None, trusted_columns(given, trust)
    settings = Settings(level, len(given), seed, propensity_floor, label, trusted)
    refuse_learner("ips", policy)
    policy, log, _ = in_time(policy, given)
    estimate, _ = ips_result(policy, log, settings, normalised=bool(normalised))
    estimate_checks.warn(estimate.warnings, given)
    return estimate


def refuse_learner(estimator: str, policy: Policy) -> None:
    if policy.learns:
        raise InputError(
            f"{estimator} is only for policies that do not learn, and {policy!r} learns: "
            "use evaluate (--method auto)"
        )


def ips_result(
    policy: Policy,
    log: Log,
    settings: Settings,
    shown: Floats | None = None,
    normalised: bool = True,
) -> Result:
    """`ips` and its errors. `shown` are the policy's probabilities of the logged arms, if known."""
    if shown is None:
        shown = target_probabilities(policy, log, settings.seed, settings.label)
    weights = importance_weights(log, settings.floor) * shown
    refuse_unmatched(log, weights)
    size, total = estimate_checks.effective_size(weights), weights.sum() if normalised else len(log)
    value = float((weights * log.rewards).sum() / total)
    terms = weights * log.rewards - (weights if normalised else row_weights(log)) * value
    extra = unseen_variance(log, value, size)
    errors = replace(sampling_errors(terms / total, log), extra_variance=extra)
    estimate = Estimate(
        value=value,
        interval=errors.interval(value, size, settings.level, log),
        level=settings.level,
        method="snips" if normalised else "ips",
        horizon=settings.horizon,
        accepted=int(np.count_nonzero(weights)),
        effective_size=size,
        warnings=(
            *estimate_checks.weight_warnings(log, weights, settings.floor),
            *policy.cautions(log),
        ),
        curve=settings.flat_curve(value),
    )
    unseen = policy.unidentified_share(log)
    found, contextual = diagnose(log, settings.trusted), policy.uses_context
    return with_bounds((estimate, errors), log, found, weights, weights.mean(), contextual, unseen)
