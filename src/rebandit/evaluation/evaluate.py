"""The recommended estimate of a policy's mean reward, with an interval and nothing to tune."""

import numpy as np
from threadpoolctl import threadpool_limits

from rebandit import checks, seeds
from rebandit.errors import InputError
from rebandit.evaluation import diagnostics
from rebandit.evaluation.estimate import (
    Curve,
    Errors,
    Estimate,
    checked_level,
    effective_size,
    interval,
)
from rebandit.evaluation.events import as_log, start_on
from rebandit.evaluation.ips import weigh
from rebandit.evaluation.rehearsal import Rehearsal, rehearse
from rebandit.evaluation.reward_model import RewardModel, fit_rewards
from rebandit.evaluation.weights import cautions, inverse_propensities, refuse_unmatched
from rebandit.kernels.loop import is_compiled
from rebandit.logs.contexts import SparseContexts
from rebandit.logs.log import Log
from rebandit.parallel import thread_count
from rebandit.policies.base import Policy, as_policy

# The steps that a learner makes over all its runs, unless the horizon demands more.
_COMPILED_STEPS = 160_000
_INTERPRETED_STEPS = 30_000
_CONTEXT_FREE_FACTOR = 4
_FEWEST_RUNS, _MOST_RUNS = 6, 128
# A longer log is sampled, so that memory stays bounded.
_MOST_EVENTS, _MOST_VALUES = 2**21, 2**25
_ALLOWANCE = 0.3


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
    estimate. A policy that does not learn gets self-normalised `ips`. The result has `value`,
    `interval`, `method`, `accepted`, `effective_size`, `warnings` and a learning `curve`, and does
    not depend on `threads`.

    >>> from rebandit import UCB
    >>> rng = np.random.default_rng(0)
    >>> actions = rng.integers(2, size=2000)
    >>> log = Log(np.ones((2000, 1)), actions, rng.random(2000) < 0.2 + 0.4 * actions)
    >>> low, high = evaluate(UCB(), log).interval
    >>> 0.55 < low < 0.6 < high < 0.65
    True
    """
    policy = as_policy(policy)
    evaluator = Evaluator(log, level, horizon, seed, propensity_floor, threads, progress)
    estimate, _ = evaluator(policy)
    diagnostics.announce(estimate.warnings)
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
    ) -> None:
        self.log, self.level = as_log(log), checked_level(level)
        self.horizon = len(log) if horizon is None else checks.count("horizon", horizon)
        self._seed, self._floor = checks.count("seed", seed, low=0), propensity_floor
        self._threads, self._progress = thread_count(threads), progress
        self._positions = _sample_positions(log, seed)
        self._sample = log[self._positions]
        self._weights = inverse_propensities(self._sample, propensity_floor)
        self._models: dict[bool, RewardModel] = {}

    def __call__(self, policy: Policy) -> tuple[Estimate, Errors]:
        if not policy.learns:
            options = (self.level, self.horizon, self._seed, self._floor, self._progress)
            return weigh(policy, self.log, True, *options)
        # BLAS on several threads would round in a way that depends on their number.
        with threadpool_limits(1):
            runs = self._runs(policy)
            model = self._model(policy.uses_context)
            label = "evaluating" if self._progress else None
            options = (self.horizon, runs, self._seed, self._threads, label)
            rehearsal = rehearse(policy, self._sample, model, self._weights, *options)
        return self._conclude(policy, model, rehearsal)

    def _runs(self, policy: Policy) -> int:
        state, _ = start_on(policy, self._sample, seeds.generator(self._seed, "policy"))
        steps = _INTERPRETED_STEPS
        if is_compiled(state):
            steps = _COMPILED_STEPS * (1 if policy.uses_context else _CONTEXT_FREE_FACTOR)
        return min(max(steps // self.horizon, _FEWEST_RUNS), _MOST_RUNS)

    def _model(self, contextual: bool) -> RewardModel:
        rewards = self._sample.rewards
        if rewards.min() == rewards.max():
            raise InputError(
                f"every reward in the log is {rewards[0]:g}, so it cannot tell what a policy would "
                "learn. Use a longer log, or check the reward column."
            )
        if contextual not in self._models:
            label = "fitting rewards" if self._progress else None
            self._models[contextual] = fit_rewards(self._sample, contextual, label)
        return self._models[contextual]

    def _conclude(
        self, policy: Policy, model: RewardModel, rehearsal: Rehearsal
    ) -> tuple[Estimate, Errors]:
        sample, steps = self._sample, rehearsal.steps
        weights = self._weights * rehearsal.matches
        refuse_unmatched(sample, weights)
        earned = rehearsal.earned.mean(axis=0).cumsum() / steps
        credited = rehearsal.credited.sum(axis=1) / self.horizon
        missed, matched = (
            rehearsal.missed.sum(axis=0).cumsum(),
            rehearsal.matched.sum(axis=0).cumsum(),
        )
        corrections = np.divide(missed, matched, out=np.zeros(len(steps)), where=matched > 0)
        curve = (earned + corrections).clip(sample.rewards.min(), sample.rewards.max())
        shares = np.zeros(len(self.log))
        shares[self._positions] = weights * model.surprises / weights.sum()
        errors = Errors(
            shares, credited, _ALLOWANCE * np.array([earned[-1] - credited.mean(), corrections[-1]])
        )
        value, size = float(curve[-1]), effective_size(weights)
        support = float(weights.sum()) / (self.horizon * len(credited))
        warnings = (
            *cautions(sample, weights, support, self._floor),
            *diagnostics.reward_range(policy, self.log),
        )
        estimate = Estimate(
            value=value,
            interval=interval(value, errors.deviation, size, self.level, sample),
            level=self.level,
            method="posterior",
            horizon=self.horizon,
            accepted=int(np.count_nonzero(weights)),
            effective_size=size,
            warnings=warnings,
            curve=Curve(steps, curve),
        )
        return estimate, errors


def _sample_positions(log: Log, seed: int) -> slice | np.ndarray:
    """Every event, or one at random from each of as many equal stretches as memory allows."""
    width = float(log.n_features)
    if isinstance(log.contexts, SparseContexts):
        # Copying sparse rows takes about three words an entry.
        width = 3 * (log.contexts.offsets[-1] - log.contexts.offsets[0]) / len(log)
    size = min(_MOST_EVENTS, int(_MOST_VALUES / max(width, 1)))
    if len(log) <= size:
        return slice(None)
    bounds = np.arange(size + 1) * len(log) // size
    return seeds.generator(seed, "sample").integers(bounds[:-1], bounds[1:])
