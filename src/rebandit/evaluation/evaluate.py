"""The recommended estimate of a policy's mean reward, with an interval and nothing to tune."""

from dataclasses import replace
from functools import cached_property

from rebandit import checks
from rebandit._utils.parallel import one_blas_thread, thread_count
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.drift import refuse_lost_order
from rebandit.diagnostics.log_checks import ALL, Trust, diagnose, trusted_columns
from rebandit.evaluation.alignment import aligned
from rebandit.evaluation.baselines import BestArm, logged_value
from rebandit.evaluation.doubly_robust import doubly_robust_and_snips
from rebandit.evaluation.estimate import Estimate, Result, Settings
from rebandit.evaluation.ips import ips_result, refuse_learner
from rebandit.evaluation.posterior.estimator import PosteriorEstimator
from rebandit.evaluation.selection_bias import select_best
from rebandit.evaluation.trained.change import Change, find_change
from rebandit.evaluation.trained.estimator import TrainedEstimator, best_single_arm
from rebandit.evaluation.trained.predictions import Predictions
from rebandit.evaluation.weights import importance_weights, is_uniform
from rebandit.logs.log import Log, as_log
from rebandit.logs.order import reordered, time_order
from rebandit.policies._served import Served
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.custom import as_policy
from rebandit.policies.trained import Trained
from rebandit.policies.uniform import Uniform
from rebandit.reward_models.cross_fit import CrossFit

_MOST_HORIZON = 10**8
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
    trust: Trust = (),
    progress: bool = False,
) -> Estimate:
    """Estimate the mean reward of a fresh policy over `horizon` steps, by default the log's length.

    A learner runs on the log's contexts, in posterior draws of a Bayesian model of the rewards.
    Wherever it picks the logged arm, the logged reward corrects the model's, as in a doubly robust
    estimate. A policy that does not learn gets `doubly_robust` where that is clearly the more
    precise, and else self-normalised `ips`. So does an agent, as it stands.

    For the agent that `train` would give from this log, pass `Trained(policy)`.

    Parameters
    ----------
    policy : Policy
        A built-in policy, a class or object with `select` and `update`, or an agent.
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
    >>> import numpy as np
    >>> from rebandit import UCB
    >>> rng = np.random.default_rng(0)
    >>> actions = rng.integers(2, size=2000)
    >>> log = Log(np.ones((2000, 1)), actions, rng.random(2000) < 0.2 + 0.4 * actions)
    >>> low, high = evaluate(UCB(), log).interval
    >>> 0.5 < low < 0.6 < high < 0.7
    True
    """
    policy = as_policy(policy)
    evaluator = Evaluator(
        log, level, horizon, seed, propensity_floor, threads, progress, trust=trust
    )
    estimate, _ = evaluator(policy)
    estimate_checks.warn(estimate.warnings, log)
    return estimate


class Evaluator:
    """Chooses the estimator for each policy. All the policies share the log's reward models."""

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
        trust: Trust = (),
    ) -> None:
        """`method` may insist on "ips" or "doubly_robust", and so on policies that do not learn."""
        self._method = method
        self._given = log = as_log(log)
        self._order = time_order(log)
        self.log = log = reordered(log, self._order)
        most = max(_MOST_HORIZON, len(log))
        horizon = len(log) if horizon is None else checks.count("horizon", horizon, most=most)
        seed, label = checks.count("seed", seed, low=0), "evaluating" if progress else None
        self.settings = Settings(
            level, horizon, seed, propensity_floor, label, trusted_columns(log, trust)
        )
        self._threads = thread_count(threads)
        importance_weights(log, propensity_floor)  # its refusals come before any fit

    def __call__(self, policy: Policy) -> Result:
        if isinstance(policy, BestOf):
            results = list(map(self, policy.policies))
            place, estimate, errors = select_best(results, self.log, self.settings.seed)
            return replace(estimate, chosen=policy.policies[place]), errors
        if isinstance(policy, BestArm):
            return best_single_arm(self.log, self.settings)
        if self._method != "auto":
            refuse_learner(self._method, policy)
        if isinstance(policy, Trained):
            return self.trained(policy.policy, policy.floor)
        if policy.learns:
            self._refuse_lost_order()
            return self._posterior(policy, self._threads)
        return self._fixed(policy)

    def snips(self, policy: Policy) -> Result:
        """By self-normalised IPS."""
        return ips_result(policy, self.log, self.settings)

    def trained(self, policy: Policy, floor: float = 0.0, known: Result | None = None) -> Result:
        """The agent that `train` would give. The result `known` from cold may be just that."""
        floor = 0.0 if isinstance(policy, Served) else floor
        if (isinstance(policy, BestArm) or not policy.learns) and not (floor or self.changes):
            return known or self(policy)
        return self.held_out(policy, floor)

    def held_out(self, policy: Policy, floor: float = 0.0) -> Result:
        """On the events that score trained agents, whether the policy learns or not."""
        if policy.learns and not isinstance(policy, BestArm):
            self._refuse_lost_order()
        estimate, errors = self._trained(given := aligned(policy, self.log, self._order), floor)
        if isinstance(policy, BestOf) and isinstance(given, BestOf):
            place = [each is estimate.chosen for each in given.policies].index(True)
            estimate = replace(estimate, chosen=policy.policies[place])
        return estimate, errors

    def best_of(self, policy: BestOf) -> Policy:
        """The one that `train` trains."""
        with one_blas_thread():
            given = aligned(policy, self.log, self._order)
            picked = self._trained.pick(given)
        return policy.policies[[each is picked for each in given.policies].index(True)]

    def logged(self, later: bool = False) -> Result:
        """What the log itself earned, at all its events or at the `later` ones."""
        return self._trained.logged if later else logged_value(self.log, self.settings)

    @property
    def changes(self) -> bool:
        """Whether the rewards, the pools or the logging policy change with time."""
        return self._change is not None

    @cached_property
    def _change(self) -> Change | None:
        with one_blas_thread():
            return find_change(self.log, self._predictions.residuals)

    @cached_property
    def _posterior(self) -> PosteriorEstimator:
        return PosteriorEstimator(self.log, self.settings)

    @cached_property
    def _trained(self) -> TrainedEstimator:
        return TrainedEstimator(self.log, self.settings, self._predictions, self._change)

    @cached_property
    def _predictions(self) -> Predictions:
        return Predictions(
            self.log, self._cross_fit if self._modelled else None, self.settings.seed
        )

    @property
    def _modelled(self) -> bool:
        log = self.log
        futile = (
            len(log) * log.n_arms > _MOST_PREDICTIONS
            or diagnose(log, self.settings.trusted).warnings
        )
        return self._method == "doubly_robust" or (self._method == "auto" and not futile)

    def _refuse_lost_order(self) -> None:
        if self._order is not None and ALL not in self.settings.trusted:
            refuse_lost_order(self._given)

    def _fixed(self, policy: Policy) -> Result:
        log, policy = self.log, aligned(policy, self.log, self._order)
        is_logger = isinstance(policy, Uniform) and is_uniform(log)
        if not self._modelled or (is_logger and self._method == "auto"):
            return self.snips(policy)
        robust, snips = doubly_robust_and_snips(policy, log, self._cross_fit, self.settings)
        if self._method == "doubly_robust":
            return robust
        possible = log.rewards.min() <= robust[0].value <= log.rewards.max()
        precise = robust[1].total_sd < _MORE_PRECISE * snips[1].total_sd
        return robust if possible and precise and not any(snips[1].bounds) else snips

    @cached_property
    def _cross_fit(self) -> CrossFit:
        with one_blas_thread():
            return CrossFit(self.log, None, self.settings.seed)
