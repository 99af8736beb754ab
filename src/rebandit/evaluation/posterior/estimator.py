"""A learner's value: its mean reward in posterior draws, corrected by the log's residuals."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.parallel import forecast, one_blas_thread
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.drift import drift_size, drift_warning
from rebandit.diagnostics.log_checks import diagnose
from rebandit.diagnostics.sampling import spread_events
from rebandit.evaluation.estimate import Curve, Errors, Estimate, Result, Settings, sampling_errors
from rebandit.evaluation.events import in_windows, start_on
from rebandit.evaluation.partial_identification import with_bounds
from rebandit.evaluation.posterior.budget import plan_budget
from rebandit.evaluation.posterior.models import Models, checked_models
from rebandit.evaluation.posterior.rollouts import REPEATS, Rollouts, Runner
from rebandit.evaluation.weights import inverse_propensities, refuse_unmatched
from rebandit.kernels.loop import is_compiled
from rebandit.logs.contexts import SparseContexts
from rebandit.logs.log import Log, row_weights
from rebandit.policies.base import Policy

# A longer log is sampled, so that memory stays bounded.
_MOST_EVENTS, _MOST_VALUES = 2**21, 2**25
_MOST_ARMS = 50_000
_NOTABLE_SHARE, _SIGMAS = 0.5, 2
_WINDOWS = 128
_SLIGHT, _HOPEFUL_DRAWS = 0.05, 4
_OF_SHIFT = 1.5  # the error in a shift, which is measured on another learner


class PosteriorEstimator:
    """Estimates for any number of learners on one log, which share its reward models."""

    def __init__(self, log: Log, settings: Settings) -> None:
        self._log, self._settings = log, settings
        self._positions = _sample_positions(log, settings.seed)
        self._sample = log[self._positions]
        self._weights = inverse_propensities(self._sample, settings.floor)
        self._models: dict[bool, Models] = {}

    def __call__(self, policy: Policy, threads: int) -> Result:
        horizon, seed, label = self._settings.horizon, self._settings.seed, self._settings.label
        checks.count("the number of arms for a learner", self._log.n_arms, most=_MOST_ARMS)
        ready = policy.for_log(self._log)
        state, _ = start_on(ready, self._sample, seeds.generator(seed, "policy"))
        # Plain Python gains nothing from threads, and may not be safe on them.
        threads = threads if is_compiled(state) else 1
        budget = plan_budget(policy, self._log, horizon, is_compiled(state))
        with one_blas_thread():
            models = self._models_for(policy.uses_context, seed, label)
            log = self._windowed if models.time_varying else self._sample
            runner = Runner(ready, log, self._weights, horizon, seed)
            draws = range(budget.first)
            while draws:
                with forecast(len(draws) * REPEATS * horizon, f"Evaluating {policy!r}"):
                    runs = runner.roll_out(list(map(models.for_draw, draws)), threads, label)
                errors = self._errors(runs, models, policy.uses_context)
                draws = budget.more_draws(errors)
            if models.softmax and models.doubt > _SLIGHT:
                # What the learner would earn if those winners were real widens the interval alone.
                other = Runner(ready, log, self._weights, horizon, seed)
                hoped = other.roll_out([models.softmax] * _HOPEFUL_DRAWS, threads, label).earned
                lead = hoped.sum(axis=2).mean(axis=1).max() - runs.earned.sum(axis=2).mean()
                errors = replace(errors, bounds=(0.0, models.doubt * max(lead, 0) / horizon))
        return self._result(policy, runs, errors, models)

    def _models_for(self, contextual: bool, seed: int, label: str | None) -> Models:
        if contextual not in self._models:
            self._models[contextual] = checked_models(
                self._sample, self._weights, contextual, seed, label, self._drift > 0
            )
        return self._models[contextual]

    @cached_property
    def _drift(self) -> float:
        return drift_size(self._sample, self._weights * row_weights(self._sample))

    @cached_property
    def _windowed(self) -> Log:
        """Runs shuffle events within a portion, so short portions keep them in their time."""
        return in_windows(self._sample, -(-len(self._sample) // _WINDOWS))

    def _errors(self, runs: Rollouts, models: Models, contextual: bool) -> Errors:
        refuse_unmatched(self._sample, runs.weights)
        weights = runs.weights / runs.weights.sum()
        # The posterior has seen the log, so its in-sample residuals would understate the noise.
        centred = models.loo_residuals - weights @ models.loo_residuals
        influence = np.zeros(len(self._log))
        influence[self._positions] = weights * centred + runs.context_influence
        errors = sampling_errors(influence, self._log)
        matched = runs.matched_weights.sum(axis=(1, 2))
        residuals = runs.weighted_residuals.sum(axis=(1, 2))
        correction = residuals.sum() / matched.sum()
        # The model's bias is as much of the correction as neither kind of noise can explain.
        departures = (residuals - correction * matched) / matched.mean()
        monte_carlo = np.linalg.norm(departures) / len(departures)
        bias = max(abs(correction) - max(errors.sampling_sd, _SIGMAS * monte_carlo), 0)
        earned = runs.earned.sum(axis=2).mean(axis=1) / self._settings.horizon
        errors = replace(errors, gains=runs.gains, by_draw=earned + departures)
        # The contextual model and the context-free one err independently.
        misfit = np.array([np.sign(correction) * bias, 0.0, 0.0])
        check, mean = models.check, earned.mean()
        shift = check.excess(mean) * (mean - check.at_random)
        misfit[1 + contextual] = np.hypot(
            _OF_SHIFT * shift, min(check.noise(mean), errors.total_sd)
        )
        return replace(errors, misfit=misfit)

    def _result(self, policy: Policy, runs: Rollouts, errors: Errors, models: Models) -> Result:
        sample, settings, weights = self._sample, self._settings, runs.weights
        matched = runs.matched_weights.sum(axis=(0, 1)).cumsum()
        residuals = runs.weighted_residuals.sum(axis=(0, 1)).cumsum()
        corrections = np.divide(residuals, matched, out=np.zeros(len(matched)), where=matched > 0)
        curve = runs.earned.mean(axis=(0, 1)).cumsum() / runs.steps
        curve += corrections + models.check.excess(curve[-1]) * (curve - models.check.at_random)
        curve = curve.clip(sample.rewards.min(), sample.rewards.max())
        value, size = float(curve[-1]), estimate_checks.effective_size(weights)
        warnings = [
            *estimate_checks.weight_warnings(sample, weights, settings.floor),
            *drift_warning(self._log, self._drift, models.time_varying),
            *estimate_checks.policy_warnings(policy, self._log),
        ]
        if (
            errors.misfit is not None
            and errors.misfit[0] ** 2 > _NOTABLE_SHARE * errors.total_sd**2
        ):
            warnings.append(
                "The reward model predicts this policy's rewards poorly, so the log does not "
                "settle what the policy would learn, and most of the interval's width allows for "
                "the model's bias. Use a longer log or a shorter horizon (--horizon)."
            )
        if len(sample) < len(self._log):
            warnings.append(
                f"To bound memory, the estimate and its interval use {len(sample):,} of the log's "
                f"{len(self._log):,} events, spread evenly over it."
            )
        low, high = errors.interval(value, size, settings.level, sample)
        reach = min(errors.bounds[1], max(float(sample.rewards.max()) - high, 0.0))
        estimate = Estimate(
            value=value,
            interval=(low, high + reach),
            level=settings.level,
            method="posterior",
            horizon=settings.horizon,
            accepted=int(np.count_nonzero(weights)),
            effective_size=size,
            warnings=tuple(warnings),
            curve=Curve(runs.steps, curve),
        )
        support = matched[-1] / (settings.horizon * runs.gains.size)
        found, unseen = diagnose(self._log, settings.trusted), policy.unidentified_share(self._log)
        result = estimate, replace(errors, bounds=(0.0, reach))
        return with_bounds(result, sample, found, weights, support, policy.uses_context, unseen)


def _sample_positions(log: Log, seed: int) -> slice | np.ndarray:
    """Every event, or one at random from each of as many equal parts as memory allows."""
    width = float(log.n_features)
    if isinstance(log.contexts, SparseContexts):
        # Copying sparse rows takes about three words an entry.
        width = 3 * (log.contexts.offsets[-1] - log.contexts.offsets[0]) / len(log)
    size = min(_MOST_EVENTS, int(_MOST_VALUES / max(width, 1)))
    if len(log) <= size:
        return slice(None)
    return spread_events(len(log), size, seeds.generator(seed, "sample"))
