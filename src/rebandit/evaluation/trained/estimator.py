"""A doubly robust estimate from the choices of agents at events that they did not learn from."""

import time
from dataclasses import replace
from functools import cached_property

import numpy as np

from rebandit._utils.parallel import announce_if_long, one_blas_thread, progress_bar
from rebandit.checks import Floats
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import diagnose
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
from rebandit.evaluation.trained.predictions import Predictions
from rebandit.evaluation.trained.splits import later_events
from rebandit.evaluation.weights import importance_weights
from rebandit.logs.log import Log, row_weights
from rebandit.policies._choices import checked_floor
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.trained import Trained

# Folds and repeats. Over a long log, learning from a fifth less makes little difference.
_SHORT, _LONG, _LONG_EVENTS = (10, 3), (5, 2), 2**17
_COVARIANCE = 0.5
_FEWEST_EVENTS = 5
CHANGES = (
    "The rewards or the arms on offer change along the log, so trained agents are scored on its "
    "last quarter alone, having learnt from earlier events. They may fare otherwise if the change "
    "goes on."
)


class TrainedEstimator:
    """Estimates for any number of agents on one log, which are scored on the same splits.

    If `in_order`, the source changes with time, and only later events are scored.
    """

    def __init__(
        self, log: Log, settings: Settings, predictions: Predictions, in_order: bool
    ) -> None:
        self._log, self._settings, self._predictions = log, settings, predictions
        self.in_order, self._every = in_order, np.ones(len(log), dtype=bool)
        self._weights = importance_weights(log, settings.floor)
        self._agents = Agents(log, self._weights, in_order, settings.seed)
        self._scored = later_events(self._every) if in_order else np.arange(len(log))

    def __call__(self, policy: Policy, floor: float = 0.0) -> Result:
        log, floor = self._log, checked_floor(floor, self._log)
        # The best arm is a baseline that a reader can check against the arms' means.
        plain = isinstance(policy, BestArm)
        predictions = Predictions(log, None, 0) if plain else self._predictions
        with one_blas_thread():
            shown, expected = self._cross_validate(policy, floor, predictions)
            chosen = self.pick(policy)
        weights = shown * self._weights
        value, errors = self._score(expected, weights, predictions.residuals)
        weights, warnings = weights.mean(axis=0), [CHANGES] * self.in_order
        size = estimate_checks.effective_size(weights)
        errors = replace(errors, extra_variance=unseen_variance(log, value, size))
        tried = _candidates(chosen if plain else policy)
        warnings += dict.fromkeys(
            message for each in tried for message in estimate_checks.policy_warnings(each, log)
        )
        warnings += estimate_checks.weight_warnings(log, weights, self._settings.floor)
        estimate = replace(
            self._estimate(
                value, errors, weights, "progressive" if self.in_order else "cross_validation"
            ),
            warnings=tuple(warnings),
            chosen=None if chosen is policy else chosen,
        )
        unseen = max(each.unidentified_share(log) for each in tried) if size else 1.0
        support = weights.sum() / row_weights(log)[self._scored].sum() if size else 1.0
        contextual = any(each.uses_context for each in tried)
        weights = weights if size else self._weights
        return with_bounds(
            (estimate, errors), log, diagnose(log), weights, support, contextual, unseen
        )

    def pick(self, policy: Policy) -> Policy:
        """What `train` makes of a choice that is left to the log."""
        return self._agents.pick(policy, self._every)

    @cached_property
    def logged(self) -> Result:
        """What the logging policy earned on the scored events."""
        weights = np.zeros((1, len(self._log)))
        weights[0, self._scored] = row_weights(self._log)[self._scored]
        value, errors = self._score(self._log.rewards[None], weights, np.zeros(len(self._log)))
        return self._estimate(value, errors, weights[0], "mean"), errors

    def _cross_validate(self, policy: Policy, floor: float, predictions: Predictions) -> Floats:
        """The two parts of `Choices`, each by repeat and event."""
        n_folds, repeats = self._plan
        found = np.zeros((2, repeats, len(self._log)))
        total = repeats * len(self._scored)
        with progress_bar(total, self._settings.label, " events") as bar:
            for repeat in range(repeats):
                for number, split in enumerate(self._agents.splits(self._every, n_folds, repeat)):
                    began = time.perf_counter()
                    choices = self._agents.choices(policy, floor, split, predictions, repeat)
                    found[:, repeat, split.scored] = choices
                    bar.update(len(split.scored))
                    # The first split also compiles.
                    if (repeat, number) == (0, 1):
                        seconds = (time.perf_counter() - began) * total / len(split.scored)
                        announce_if_long(f"Training {policy!r} on parts of the log", seconds)
        return found

    @property
    def _plan(self) -> tuple[int, int]:
        n_folds, repeats = _SHORT if len(self._log) <= _LONG_EVENTS else _LONG
        return n_folds, 1 if self.in_order else repeats

    def _score(self, expected: Floats, weights: Floats, residuals: Floats) -> tuple[float, Errors]:
        log, (n_folds, repeats) = self._log, self._plan
        value, terms = self._doubly_robust(self._scored, expected, weights, residuals)
        errors = sampling_errors(terms.mean(axis=0), log)
        if self.in_order:
            latest = self._scored[len(self._scored) // 2 :]
            recent, others = self._doubly_robust(latest, expected, weights, residuals)
            influence = sampling_errors(others[0] - terms[0], log).influence
            errors = replace(errors, trend=np.append(recent - value, influence))
        elif len(terms) > 1:
            terms -= terms.mean(axis=0)
            terms *= np.sqrt(_COVARIANCE * (n_folds - 1) / (repeats - 1))
            if log.clusters is not None:
                terms = np.array([sampling_errors(each, log).influence for each in terms])
            errors = replace(errors, instability=terms if terms.any() else None)
        return float(np.clip(value, log.rewards.min(), log.rewards.max())), errors

    def _doubly_robust(
        self, events: np.ndarray, expected: Floats, weights: Floats, residuals: Floats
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

    def _estimate(self, value: float, errors: Errors, weights: Floats, method: str) -> Estimate:
        settings, size = self._settings, estimate_checks.effective_size(weights)
        ends = errors.interval(value, max(size, 1), settings.level, self._log)
        counts = settings.horizon, int(np.count_nonzero(weights)), size
        return Estimate(
            value, ends, settings.level, method, *counts, (), settings.flat_curve(value)
        )


def best_single_arm(log: Log, settings: Settings) -> Result:
    """The arm that looks best over the whole log, as `chosen`, at its value on unseen events."""
    return TrainedEstimator(log, settings, Predictions(log, None, 0), False)(BestArm())


def _candidates(policy: Policy) -> list[Policy]:
    """The policies that training may end with."""
    if isinstance(policy, BestOf):
        return [each for own in policy.policies for each in _candidates(own)]
    return _candidates(policy.policy) if isinstance(policy, Trained) else [policy]
