"""The recommended estimate of a policy's mean reward, with an interval and nothing to tune."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.parallel import forecast, one_blas_thread, thread_count
from rebandit.checks import Floats
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.drift import drift_size, drift_warning
from rebandit.diagnostics.log_checks import diagnose
from rebandit.diagnostics.sampling import spread_events
from rebandit.evaluation.baselines import best_single_arm, logged_value
from rebandit.evaluation.doubly_robust import corrected_and_weighed
from rebandit.evaluation.estimate import (
    Curve,
    Errors,
    Estimate,
    Result,
    checked_level,
    interval,
    sampling_errors,
)
from rebandit.evaluation.events import in_windows, start_on, time_order
from rebandit.evaluation.ips import refuse_learner, weigh
from rebandit.evaluation.partial_identification import widened
from rebandit.evaluation.posterior.budget import plan_effort
from rebandit.evaluation.posterior.rollouts import REPEATS, Rollouts, Runner
from rebandit.evaluation.selection_bias import pick_without_luck
from rebandit.evaluation.target_probabilities import target_probabilities
from rebandit.evaluation.weights import inverse_propensities, refuse_unmatched
from rebandit.kernels.loop import is_compiled
from rebandit.logs.contexts import SparseContexts
from rebandit.logs.log import Log, as_log
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.custom import as_policy
from rebandit.policies.fixed import Fixed
from rebandit.policies.uniform import Uniform
from rebandit.reward_models.cross_fit import CrossFit
from rebandit.reward_models.selection import Models, fit_reward_models

# A longer log is sampled, so that memory stays bounded.
_MOST_EVENTS, _MOST_VALUES = 2**21, 2**25
_NOTABLE_SHARE, _SIGMAS = 0.5, 2
_WINDOWS = 128
MOST_HORIZON, MOST_LEARNERS_ARMS = 10**8, 50_000
# The doubly robust estimate must be clearly the more precise, or picking it would pick noise.
_MORE_PRECISE, _MOST_PREDICTIONS = 0.95, 2**28


def evaluate(
    policy: Policy,
    log: Log,
    *,
    level: float = 0.9,
    horizon: int | None = None,
    seed: int = 0,
    propensity_floor: float | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Estimate:
    """Estimate the mean reward of a fresh policy over `horizon` steps, by default the log's length.

    A learner runs on the log's contexts, in worlds drawn from a Bayesian model of the rewards.
    Wherever it picks the logged arm, the logged reward corrects the world's, as in a doubly robust
    estimate. A policy that does not learn gets `doubly_robust` where that is clearly the more
    precise, and else self-normalised `ips`.

    Parameters
    ----------
    policy : Policy
        A built-in policy, or a class or object with `select` and `update`.
    log : Log
        The events, as `read_log` or `Log` gives them.
    level : float
        The share of logs in which an interval should hold the truth.
    horizon : int, optional
        The number of steps to average over, up to 10⁸; by default the log's length.
    seed : int
        Fixes every random draw.
    propensity_floor : float, optional
        Smaller propensities are raised to it, which trades variance for bias.
    threads : int, optional
        By default every core. The result does not depend on it.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Estimate
        With `value`, `interval`, `method`, `accepted`, `effective_size`, `warnings` and a `curve`.

    Examples
    --------
    >>> from rebandit import UCB
    >>> rng = np.random.default_rng(0)
    >>> actions = rng.integers(2, size=2000)
    >>> log = Log(np.ones((2000, 1)), actions, rng.random(2000) < 0.2 + 0.4 * actions)
    >>> low, high = evaluate(UCB(), log).interval
    >>> 0.5 < low < 0.6 < high < 0.7
    True
    """
    policy = as_policy(policy)
    evaluator = Evaluator(log, level, horizon, seed, propensity_floor, threads, progress)
    estimate, _ = evaluator(policy)
    estimate_checks.warn(estimate.warnings)
    return estimate


class Evaluator:
    """Estimates and errors of any number of policies on one log, which share its reward models."""

    def __init__(
        self,
        log: Log,
        level: float = 0.9,
        horizon: int | None = None,
        seed: int = 0,
        propensity_floor: float | None = None,
        threads: int | None = None,
        progress: bool = False,
        method: str = "auto",
    ) -> None:
        """`method` may insist on "ips" or "doubly_robust", and so on policies that do not learn."""
        self._method = method
        self._order = time_order(log := as_log(log))
        log = log if self._order is None else log[self._order]
        self.log, self.level = log, checked_level(level)
        most = max(MOST_HORIZON, len(log))
        self.horizon = len(log) if horizon is None else checks.count("horizon", horizon, most=most)
        self._seed, self._floor = checks.count("seed", seed, low=0), propensity_floor
        self._threads = thread_count(threads)
        self._label = "evaluating" if progress else None
        self._positions = _sample_positions(log, seed)
        self._sample = log[self._positions]
        self._weights = inverse_propensities(self._sample, propensity_floor)
        self._models: dict[bool, Models] = {}

    def __call__(self, policy: Policy) -> Result:
        if isinstance(policy, BestOf):
            results = list(map(self, policy.policies))
            place, estimate, errors = pick_without_luck(results, self.log, self._seed)
            return replace(estimate, chosen=policy.policies[place]), errors
        if self._method != "auto":
            refuse_learner(self._method, policy)
        return self._simulated(policy) if policy.learns else self._fixed(policy)

    def snips(self, policy: Policy) -> Result:
        """By self-normalised IPS."""
        chances = target_probabilities(policy, self.log, self._seed, self._label)
        return weigh(policy, self.log, chances, True, self.level, self.horizon, self._floor)

    def baselines(self) -> tuple[Result, Result]:
        """What the log itself earned, and the best single arm."""
        settings = (self.log, self.level, self.horizon)
        return logged_value(*settings), best_single_arm(*settings, self._seed, self._floor)

    def _fixed(self, policy: Policy) -> Result:
        log = self.log
        if isinstance(policy, Fixed):
            policy = policy.for_events(len(log), self._order)
        is_logger = isinstance(policy, Uniform) and log.propensities is None
        futile = is_logger or len(log) * log.n_arms > _MOST_PREDICTIONS or diagnose(log).warnings
        if self._method == "ips" or (futile and self._method == "auto"):
            return self.snips(policy)
        settings = (self.level, self.horizon, self._seed, self._floor, self._label)
        corrected, weighed = corrected_and_weighed(policy, log, self._cross_fit, *settings)
        if self._method == "doubly_robust":
            return corrected
        possible = log.rewards.min() <= corrected[0].value <= log.rewards.max()
        precise = corrected[1].deviation < _MORE_PRECISE * weighed[1].deviation
        return corrected if possible and precise and not any(weighed[1].bounds) else weighed

    @cached_property
    def _cross_fit(self) -> CrossFit:
        with one_blas_thread():
            return CrossFit(self.log, None, self._seed)

    def _simulated(self, policy: Policy) -> Result:
        checks.count("the number of arms for a learner", self.log.n_arms, most=MOST_LEARNERS_ARMS)
        state, _ = start_on(policy, self._sample, seeds.generator(self._seed, "policy"))
        # Plain Python gains nothing from threads, and may not be safe on them.
        threads = self._threads if is_compiled(state) else 1
        effort = plan_effort(policy, self.log, self.horizon, is_compiled(state))
        with one_blas_thread():
            models = self._models_for(policy)
            log = self._windowed if models.timed else self._sample
            runner = Runner(policy, log, self._weights, self.horizon, self._seed)
            worlds = range(effort.first)
            while worlds:
                with forecast(len(worlds) * REPEATS * self.horizon, f"Evaluating {policy!r}"):
                    runs = runner.roll_out(list(map(models.of_world, worlds)), threads, self._label)
                errors = self._errors(runs, models.surprises)
                worlds = effort.more_worlds(errors)
        return self._conclude(policy, runs, errors, models.timed)

    def _models_for(self, policy: Policy) -> Models:
        contextual = policy.uses_context
        if contextual not in self._models:
            self._models[contextual] = fit_reward_models(
                self._sample, self._weights, contextual, self._seed, self._label, self._drift > 0
            )
        return self._models[contextual]

    @cached_property
    def _drift(self) -> float:
        return drift_size(self._sample, self._weights)

    @cached_property
    def _windowed(self) -> Log:
        """Runs shuffle events within a portion, so short portions keep them in their time."""
        return in_windows(self._sample, -(-len(self._sample) // _WINDOWS))

    def _errors(self, runs: Rollouts, surprises: Floats) -> Errors:
        refuse_unmatched(self._sample, runs.weights)
        weights = runs.weights / runs.weights.sum()
        shares = np.zeros(len(self.log))
        # A world has seen the log, so its own errors there would understate the noise.
        shares[self._positions] = weights * (surprises - weights @ surprises) + runs.contexts
        errors = sampling_errors(shares, self.log)
        told, missed = runs.bin_weights.sum(axis=(1, 2)), runs.bin_residuals.sum(axis=(1, 2))
        correction = missed.sum() / told.sum()
        # The worlds are wrong by as much of the correction as neither noise can explain.
        simulation = np.linalg.norm((missed - correction * told) / told.sum())
        misfit = max(abs(correction) - max(errors.sampling, _SIGMAS * simulation), 0)
        return replace(errors, gains=runs.gains, misfit=float(np.sign(correction) * misfit))

    def _conclude(self, policy: Policy, runs: Rollouts, errors: Errors, timed: bool) -> Result:
        sample, weights = self._sample, runs.weights
        told, missed = (
            each.sum(axis=(0, 1)).cumsum() for each in (runs.bin_weights, runs.bin_residuals)
        )
        corrections = np.divide(missed, told, out=np.zeros(len(told)), where=told > 0)
        curve = runs.earned.mean(axis=(0, 1)).cumsum() / runs.steps + corrections
        curve = curve.clip(sample.rewards.min(), sample.rewards.max())
        value, size = float(curve[-1]), estimate_checks.effective_size(weights)
        warnings = [
            *estimate_checks.weight_warnings(sample, weights, self._floor),
            *drift_warning(self._drift, timed),
            *estimate_checks.policy_warnings(policy, self.log),
        ]
        if errors.misfit**2 > _NOTABLE_SHARE * errors.deviation**2:
            warnings.append(
                "Most of the interval's width is an allowance for the reward model: the log does "
                "not settle what this policy would learn. Use a longer log or a shorter horizon."
            )
        if len(sample) < len(self.log):
            warnings.append(
                f"To bound memory, the estimate and its interval use {len(sample):,} of the log's "
                f"{len(self.log):,} events, spread evenly over it."
            )
        estimate = Estimate(
            value=value,
            interval=interval(value, errors, size, self.level, sample),
            level=self.level,
            method="posterior",
            horizon=self.horizon,
            accepted=int(np.count_nonzero(weights)),
            effective_size=size,
            warnings=tuple(warnings),
            curve=Curve(runs.steps, curve),
        )
        support = told[-1] / (self.horizon * runs.gains.size)
        found = diagnose(self.log)
        if policy.has_seen(self.log):
            found = replace(found, unidentified=True)
        return widened(estimate, errors, sample, found, weights, support, policy.uses_context)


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
