"""A doubly robust estimate from the choices of agents at events that they did not learn from."""

import time
from collections.abc import Hashable
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from rebandit._utils.parallel import announce_if_long, one_blas_thread, progress_bar
from rebandit.checks import Floats, Mask, Offsets
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.drift import order_in_doubt
from rebandit.diagnostics.log_checks import ALL, Diagnostics, diagnose
from rebandit.errors import refusals_about
from rebandit.evaluation.baselines import BestArm
from rebandit.evaluation.estimate import (
    Errors,
    Estimate,
    Result,
    Settings,
    sampling_errors,
    unseen_variance,
)
from rebandit.evaluation.partial_identification import with_bounds
from rebandit.evaluation.trained.agents import Agents
from rebandit.evaluation.trained.change import REWARDS, Change
from rebandit.evaluation.trained.predictions import Predictions
from rebandit.evaluation.trained.splits import later_events
from rebandit.evaluation.weights import importance_weights, is_uniform, pool_sizes
from rebandit.logs.log import Log, is_weighted, mean_reward, offered_arms, row_weights
from rebandit.policies._choices import checked_floor
from rebandit.policies.always import Always
from rebandit.policies.base import Policy, Problem
from rebandit.policies.best_of import BestOf
from rebandit.policies.trained import Trained
from rebandit.policies.uniform import Uniform

# More folds are nearer to the agent that ships, and noisier. That is worth it only while it still
# learns fast: from the contexts of a short log.
_FOLDS, _MORE_FOLDS, _SHORT_LOG = 5, 10, 2**17
_REPEATS, _MORE_REPEATS, _CHEAP_TRAINING = 2, 3, 2**26  # events × features²
# The agents share training data, and none is quite the one that ships. These multiples of the plain
# variance, and of that between repeats, were set on the study's development environments.
_INFLATION, _INSTABILITY = 1.2, 1.5
_FEWEST_EVENTS, _SIGMAS = 5, 3


class Control(Always):
    """One arm, wherever it is on offer. On pages it is valued as if it could fill every slot."""

    @classmethod
    def called(cls, name: Hashable, log: Log) -> "Control":
        with refusals_about("control"):
            return cls(log.arm_names[Problem.of(log).arm_called(name)])

    def shown(self, log: Log) -> Floats:
        """Its probability of each logged arm."""
        own = self._mask(log)
        offered = np.repeat(offered_arms(log) @ own, np.diff(log.pools.starts))
        return np.where(offered, own[log.actions], 1 / pool_sizes(log))

    def cautions(self, log: Log) -> list[str]:
        """Only that it is not always on offer."""
        return [] if (offered_arms(log) @ self._mask(log)).all() else super().cautions(log)[:1]

    def _mask(self, log: Log) -> Mask:
        return np.arange(log.n_arms) == Problem.of(log).arm_called(self.arm)


class TrainedEstimator:
    """Estimates for any number of agents on one log. After a `change`, from later events only."""

    def __init__(
        self, log: Log, settings: Settings, predictions: Predictions, change: Change | None
    ) -> None:
        self._log, self._settings, self._predictions = log, settings, predictions
        self._change, self._every = change, np.ones(len(log), dtype=bool)
        self._weights = importance_weights(log, settings.floor)
        self._agents = Agents(log, self._weights, change, settings.seed)
        self.scored = later_events(self._every, change.share if change else 1.0)
        # Of the contextual agent that leads so far, which may be wanted again `by_part`.
        self._leading: tuple[float, tuple[Policy, float], Floats] | None = None

    def __call__(self, policy: Policy, floor: float = 0.0) -> Result:
        log, floor = self._log, checked_floor(floor, self._log)
        predictions = self._predictions_for(policy)
        with one_blas_thread():
            found = self._validate(policy, floor, predictions)
            value, errors = self._score(found, predictions.residuals, policy.learns)
            if policy.uses_context and (self._leading is None or value > self._leading[0]):
                self._leading = value, (policy, floor), found
            chosen = self.pick(policy)
            if self._change and chosen is not policy:
                # Earlier events may have favoured another pick than the one that ships.
                own = self._validate(chosen, floor, predictions)
                missed = self._score(own, predictions.residuals)[0] - value
                errors = replace(errors, selection_bias=max(missed, 0.0))
        weights = found[1].mean(axis=0)
        errors = with_unseen(log, value, errors, estimate_checks.effective_size(weights))
        tried = outcomes_of(chosen if isinstance(policy, BestArm) else policy)
        warnings = [
            *(self._change.warnings(log) if self._change else ()),
            *(line for each in tried for line in estimate_checks.policy_warnings(each, log)),
            *estimate_checks.weight_warnings(
                log, weights, self._settings.floor, "The held-out estimate"
            ),
        ]
        estimate = replace(
            self._estimate(value, errors, weights),
            warnings=tuple(dict.fromkeys(warnings)),
            chosen=None if chosen is policy else chosen,
        )
        result = self._with_bounds((estimate, errors), weights, tried)
        return self._in_any_order(result, chosen, floor) if self._order_in_doubt else result

    def by_part(self, policy: Policy, floor: float, parts: Offsets) -> list[Estimate]:
        """The agent's value in each of the events' `parts`, from the folds that value it in all."""
        predictions, found = self._predictions_for(policy), []
        kept = self._leading[2] if self._leading and self._leading[1] == (policy, floor) else None
        held = self._validate(policy, floor, predictions) if kept is None else kept
        for place in range(parts.max() + 1):
            part, own = copy(self), held[1].mean(axis=0) * (parts == place)
            part.scored = self.scored[parts[self.scored] == place]
            value, errors = part._score(held, predictions.residuals, policy.learns)
            errors = with_unseen(self._log, value, errors, estimate_checks.effective_size(own))
            found.append(part._result(value, errors, own, policy)[0])
        if not self._order_in_doubt:
            return found
        whole = TrainedEstimator(self._log, self._settings, self._predictions, None)
        return list(map(_covering, found, whole.by_part(policy, floor, parts)))

    def with_exploration(self, policy: Policy, uniform: Floats) -> tuple[Result, Result]:
        """The agent, and the same playing at random with each event's probability, `uniform`."""
        predictions, found = self._predictions_for(policy), []
        own = self._validate(policy, 0.0, predictions)
        random = np.array([predictions.at_random, self._weights / pool_sizes(self._log)])
        random[1, : self.scored[0]] = 0
        for held in (own, own + uniform * (random[:, None] - own)):
            value, errors = self._score(held, predictions.residuals, policy.learns)
            found.append(self._result(value, errors, held[1].mean(axis=0), policy))
        return found[0], found[1]

    def pick(self, policy: Policy) -> Policy:
        """What `train` makes of a choice that is left to the log."""
        return self._agents.pick(policy, self._every)

    @cached_property
    def logged(self) -> Result:
        """What the logging policy earned on the scored events."""
        weights = np.zeros((1, len(self._log)))
        weights[0, self.scored] = row_weights(self._log)[self.scored]
        held = np.array([self._log.rewards[None], weights])
        value, errors = self._score(held, np.zeros(len(self._log)))
        return replace(self._estimate(value, errors, weights[0]), method="mean"), errors

    @cached_property
    def _diagnosis(self) -> Diagnostics:
        """The later events of a log that fails its checks may lack arms that earlier ones show."""
        found = diagnose(self._log, self._settings.trusted)
        if not (self._change and found.warnings):
            return found
        later = diagnose(self._log[self.scored], self._settings.trusted)
        violated = found.positivity_violated or later.positivity_violated
        return replace(found, ratios=later.ratios, positivity_violated=violated)

    @property
    def _order_in_doubt(self) -> bool:
        checked = ALL not in self._settings.trusted
        return self._change is REWARDS and order_in_doubt(self._log) and checked

    def _predictions_for(self, policy: Policy) -> Predictions:
        # These are means that a reader can check, and that a model would only blur.
        is_logger = isinstance(policy, Uniform) and is_uniform(self._log)
        plain = is_logger or isinstance(policy, BestArm | Control)
        return Predictions(self._log, None, 0) if plain else self._predictions

    def _result(self, value: float, errors: Errors, weights: Floats, policy: Policy) -> Result:
        result = self._estimate(value, errors, weights), errors
        return self._with_bounds(result, weights, outcomes_of(policy))

    def _in_any_order(self, result: Result, policy: Policy, floor: float) -> Result:
        """The last rows may be one place's and not the latest, so allow for the value over all."""
        (estimate, errors), log = result, self._log
        whole, _ = TrainedEstimator(log, self._settings, self._predictions, None)(policy, floor)
        # Bounds widen a lift, in which the level of those rows cancels.
        excess = (estimate.value - self.logged[0].value) - (whole.value - mean_reward(log))
        bounds = errors.bounds[0] + max(excess, 0), errors.bounds[1] + max(-excess, 0)
        return _covering(estimate, whole), replace(errors, bounds=bounds)

    def _with_bounds(self, result: Result, weights: Floats, tried: list[Policy]) -> Result:
        log, size = self._log, result[0].effective_size
        contextual, support, unidentified = any(each.uses_context for each in tried), 1.0, 1.0
        if size:
            unidentified = max(each.unidentified_share(log) for each in tried)
            found = weights.sum() / row_weights(log)[self.scored].sum()
            # A few matched events may fall short of their expected weight by chance.
            support = (
                found if 1 - found > _SIGMAS * np.sqrt(found / size) or is_weighted(log) else 1
            )
        weights = weights if size else self._weights
        return with_bounds(result, log, self._diagnosis, weights, support, contextual, unidentified)

    def _validate(self, policy: Policy, floor: float, predictions: Predictions) -> Floats:
        """The rewards that the model expects, and the events' weights: a row for each repeat."""
        if isinstance(policy, Control):
            weights = np.zeros((1, len(self._log)))
            weights[0, self.scored] = (policy.shown(self._log) * self._weights)[self.scored]
            return np.array([np.full_like(weights, mean_reward(self._log)), weights])
        short = len(self._log) <= _SHORT_LOG
        contextual = any(each.learns and each.uses_context for each in outcomes_of(policy))
        n_folds = _MORE_FOLDS if short and contextual else _FOLDS
        cheap = short and len(self._log) * self._log.n_features**2 <= _CHEAP_TRAINING
        repeats = 1 if self._change else _MORE_REPEATS if cheap else _REPEATS
        found, total = np.zeros((2, repeats, len(self._log))), repeats * len(self.scored)
        with progress_bar(total, self._settings.label, " events") as bar:
            for repeat in range(repeats):
                for number, split in enumerate(self._agents.splits(self._every, n_folds, repeat)):
                    began = time.perf_counter()
                    choices = self._agents.choices(policy, floor, split, predictions, repeat)
                    found[:, repeat, split.scored] = choices
                    bar.update(len(split.scored))
                    if (repeat, number) == (0, 1):  # the first split also compiles
                        seconds = (time.perf_counter() - began) * total / len(split.scored)
                        announce_if_long(f"Training {policy!r} on parts of the log", seconds)
        found[0] *= self._weights
        return found[::-1]

    def _score(self, held: Floats, residuals: Floats, learns: bool = False) -> tuple[float, Errors]:
        """`held` is what `_validate` gives."""
        log, (expected, weights) = self._log, held
        value, terms = self._doubly_robust(self.scored, expected, weights, residuals)
        inflation = _INFLATION if learns or self._change else 1
        errors = sampling_errors(terms.mean(axis=0) * np.sqrt(inflation), log)
        if self._change:
            latest = self.scored[len(self.scored) // 2 :]
            recent, others = self._doubly_robust(latest, expected, weights, residuals)
            influence = sampling_errors(others[0] - terms[0], log).influence
            gap = np.append(recent - value, influence)
            errors = replace(errors, trend=gap, drift=gap if self._change is REWARDS else None)
        elif len(terms) > 1:
            terms -= terms.mean(axis=0)
            terms *= np.sqrt(_INSTABILITY / (len(terms) - 1))
            if log.clusters is not None:
                terms = np.array([sampling_errors(each, log).influence for each in terms])
            errors = replace(errors, instability=terms)
        return float(np.clip(value, log.rewards.min(), log.rewards.max())), errors

    def _doubly_robust(
        self, events: Offsets, expected: Floats, weights: Floats, residuals: Floats
    ) -> tuple[float, Floats]:
        """The self-normalised estimate from these events, and each repeat's influence values."""
        counts, own = np.zeros((2, len(self._log)))
        counts[events], own[events] = row_weights(self._log)[events], 1
        counts /= counts.sum() or 1.0
        direct, matched = float(expected.mean(axis=0) @ counts), weights.mean(axis=0) * own
        # Under a few matched events, the rest are taken to be as the model expects.
        size = estimate_checks.effective_size(matched)
        total = matched.sum() * max(1, _FEWEST_EVENTS / size) if size else 1.0
        correction = float(matched @ residuals / total)
        terms = (expected - direct) * counts
        terms += weights * (own * (residuals - correction) / total)
        return direct + correction, terms

    def _estimate(self, value: float, errors: Errors, weights: Floats) -> Estimate:
        settings, size = self._settings, estimate_checks.effective_size(weights)
        return Estimate(
            value=value,
            interval=errors.interval(value, max(size, 1), settings.level, self._log),
            level=settings.level,
            method="progressive_validation" if self._change else "cross_validation",
            horizon=settings.horizon,
            accepted=int(np.count_nonzero(weights)),
            effective_size=size,
            warnings=self._log.warnings,
            curve=settings.flat_curve(value),
        )


def best_single_arm(log: Log, settings: Settings) -> Result:
    """The arm that looks best over the whole log, as `chosen`, at its value on unseen events."""
    return TrainedEstimator(log, settings, Predictions(log, None, 0), None)(BestArm())


def with_unseen(log: Log, value: float, errors: Errors, size: float) -> Errors:
    """The imagined event matters less, the more variation the real ones show."""
    unseen = unseen_variance(log, value, size)
    return replace(errors, extra_variance=unseen / (unseen + errors.total_sd**2 or 1.0) * unseen)


def _covering(estimate: Estimate, other: Estimate) -> Estimate:
    ends = (*estimate.interval, *other.interval)
    return replace(estimate, interval=(min(ends), max(ends)))


def outcomes_of(policy: Policy) -> list[Policy]:
    """The policies that training may end with."""
    if isinstance(policy, BestOf):
        return [each for own in policy.policies for each in outcomes_of(own)]
    return outcomes_of(policy.policy) if isinstance(policy, Trained) else [policy]
