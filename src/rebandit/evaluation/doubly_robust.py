"""The doubly robust estimate (Dudík, Langford and Li 2011), for policies that do not learn."""

from dataclasses import replace
from typing import Any

import numpy as np

from rebandit._utils.parallel import one_blas_thread
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import Trust, trusted_columns
from rebandit.evaluation.alignment import in_time
from rebandit.evaluation.estimate import Estimate, Result, Settings, sampling_errors
from rebandit.evaluation.ips import ips_result, refuse_learner
from rebandit.evaluation.target_probabilities import action_probabilities
from rebandit.evaluation.weights import inverse_propensities
from rebandit.logs.log import Log, as_log, row_weights
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy
from rebandit.reward_models.cross_fit import CrossFit


def doubly_robust(
    policy: Policy,
    log: Log,
    reward_model: Any = None,
    *,
    level: float = 0.9,
    propensity_floor: float | None = None,
    seed: int = 0,
    trust: Trust = (),
    progress: bool = False,
) -> Estimate:
    """The mean over the events of Σₐ π(a | x)·q(x, a) + w·(r − q(x, arm)), with w as in `ips`.

    The model q of an event's rewards is fitted on the other two of three folds. Given the right
    propensities the estimate is unbiased, however poor q is; a good q makes it more precise.

    Parameters
    ----------
    policy : Policy
        One that does not learn.
    log : Log
        The events, as `read_log` or `Log` gives them.
    reward_model : regressor, optional
        Anything with `fit` and `predict`, such as scikit-learn's. Each arm gets an unfitted clone;
        or, if the arms have features, one clone gets those beside the context. One whose settings
        name columns gets the table's own cells. By default, our own regression.
    level : float
        The share of logs in which an interval should hold the truth.
    propensity_floor : float, optional
        Smaller propensities are raised to it, which trades variance for bias.
    seed : int
        Fixes the folds.
    trust : list of str, or "all"
        Columns that were known before the arm was chosen, though they look like later outcomes.
        "all" runs no check of the log.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Estimate
        As from `ips`.

    Examples
    --------
    >>> from rebandit import Always
    >>> rng = np.random.default_rng(0)
    >>> x, actions = rng.normal(size=(2000, 1)), rng.integers(2, size=2000)
    >>> log = Log(x, actions, x[:, 0] + actions)
    >>> round(doubly_robust(Always(1), log).value - float(x.mean()), 2)
    1.0
    """
    policy, given = as_policy(policy), as_log(log)
    label, trusted = "doubly robust" if progress else None, trusted_columns(given, trust)
    settings = Settings(level, len(given), seed, propensity_floor, label, trusted)
    refuse_learner("doubly_robust", policy)
    policy, log, _ = in_time(policy, given)
    inverse_propensities(log, propensity_floor)  # its refusals come before the fit
    with one_blas_thread():
        model = CrossFit(log, reward_model, seed)
    (estimate, _), _ = doubly_robust_and_snips(policy, log, model, settings)
    estimate_checks.warn(estimate.warnings, given)
    return estimate


def doubly_robust_and_snips(
    policy: Policy, log: Log, model: CrossFit, settings: Settings
) -> tuple[Result, Result]:
    """The doubly robust result and that of self-normalised IPS, from one pass over the log."""
    shown, expected, predicted = np.empty((3, len(log)))
    for events, probabilities in action_probabilities(policy, log, settings.seed, settings.label):
        rewards = model.predict(events, probabilities > 0)
        logged = np.arange(len(probabilities)), log.actions[events]
        shown[events], predicted[events] = probabilities[logged], rewards[logged]
        expected[events] = np.einsum("ij,ij->i", probabilities, rewards)
    snips, snips_errors = ips_result(policy, log, settings, shown)
    weights = shown * inverse_propensities(log, settings.floor)
    terms, counts = expected + weights * (log.rewards - predicted), row_weights(log)
    value = float(np.mean(counts * terms))
    errors = sampling_errors(counts * (terms - value) / len(log), log)
    errors = replace(errors, extra_variance=snips_errors.extra_variance)
    low, high = errors.interval(value, snips.effective_size, settings.level, log)
    if any(snips_errors.bounds):
        # No model can narrow the partial-identification bounds.
        bounds = max(low - snips.interval[0], 0.0), max(snips.interval[1] - high, 0.0)
        low, high, errors = low - bounds[0], high + bounds[1], replace(errors, bounds=bounds)
    curve = settings.flat_curve(value)
    estimate = replace(
        snips, value=value, interval=(low, high), method="doubly_robust", curve=curve
    )
    return (estimate, errors), (snips, snips_errors)
