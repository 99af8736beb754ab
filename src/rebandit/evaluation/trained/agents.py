"""Training an agent on some of a log's events, and asking for its choices at others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats, Mask
from rebandit.evaluation.baselines import BestArm, best_arm
from rebandit.evaluation.events import start_on
from rebandit.evaluation.target_probabilities import target_probabilities
from rebandit.evaluation.trained.change import REWARDS, Change
from rebandit.evaluation.trained.predictions import Predictions
from rebandit.evaluation.trained.splits import Split, folds, forward, later_events
from rebandit.evaluation.weights import pool_sizes
from rebandit.logs.log import Log
from rebandit.policies._choices import checked_floor, draw_choices, uniform_share
from rebandit.policies._pretraining import PretrainingData
from rebandit.policies.base import Policy, Problem
from rebandit.policies.best_of import BestOf
from rebandit.policies.trained import Trained

_PICKING_FOLDS = 4
_RECENT = 0.25  # the share of the events that tell the best arm, if rewards change
_KEPT_VALUES = 2**23


class Choices(NamedTuple):
    """At each scored event: the logged arm's probability, and the reward that the model expects."""

    shown: Floats
    expected: Floats


class Agents:
    """`weights` are importance weights. After a `change`, only later events are scored."""

    def __init__(self, log: Log, weights: Floats, change: Change | None, seed: int) -> None:
        self._log, self._weights, self._change, self._seed = log, weights, change, seed
        self._sizes, self._plain = pool_sizes(log), Predictions(log, None, seed)
        self._data: dict[tuple[bool, bool], PretrainingData] = {}
        self._static: dict[tuple[object, bool], tuple[Policy, Choices]] = {}

    def splits(self, among: Mask, n_folds: int, *key: object) -> Iterator[Split]:
        rng = seeds.generator(self._seed, "splits", *key)
        if self._change is None:
            return folds(self._log, among, n_folds, rng)
        return forward(self._log, among, self._change.share, rng)

    def pick(self, policy: Policy, among: Mask) -> Policy:
        """What a choice that is left to the log comes to, from these events alone."""
        if isinstance(policy, BestArm):
            if self._change is REWARDS:
                among = among & (np.arange(len(among)) >= later_events(among, _RECENT)[:1].sum())
            return best_arm(self._log, self._weights * among)
        if not isinstance(policy, BestOf):
            return policy
        log, splits = self._log, list(self.splits(among, _PICKING_FOLDS, "pick"))
        if not splits:
            return policy.policies[0]
        scored = np.concatenate([split.scored for split in splits])
        # No reward model: it has seen other events than these.
        rewards, values = log.rewards[scored], []
        centre = np.average(rewards, weights=self._weights[scored] + 1e-300)
        for each in policy.policies:
            shown = [self.choices(each, 0.0, split, self._plain, "pick").shown for split in splits]
            weights = np.concatenate(shown) * self._weights[scored]
            # One more event of average reward keeps a few lucky ones from winning.
            values.append(weights @ (rewards - centre) / (weights.sum() + weights.max() + 1e-300))
        return policy.policies[int(np.argmax(values))]

    def choices(
        self, policy: Policy, floor: float, split: Split, predictions: Predictions, *key: object
    ) -> Choices:
        """Those of the agent that `train` gives from the events that the split lets it learn."""
        log, scored = self._log, split.scored
        while isinstance(policy := self.pick(policy, split.learnt), Trained):
            policy, floor = policy.policy, max(floor, checked_floor(policy.floor, log))
        core, exploration = policy.for_log(log, split.learnt).without_exploration()
        if core.learns:
            state, _ = start_on(core, log, seeds.generator(self._seed, "agent", scored[0], *key))
            if (kind := (core.uses_context, core.is_user_code)) not in self._data:
                self._data[kind] = PretrainingData(log, Problem.of(log), core)
            self._data[kind].pretrain(state, only=split.learnt)
            drawn = draw_choices(core, state, log.contexts, log.pools, scored, log._slots)
            shown = (drawn == log.actions[scored, None]).mean(axis=1)
            expected = predictions.of_choices(scored, drawn)
        else:
            shown, expected = (each[scored] for each in self._of_static(core, predictions))
        if not (floor or exploration):
            return Choices(shown, expected)
        uniform = uniform_share(exploration, floor, self._sizes[scored])
        return Choices(
            shown + uniform * (1 / self._sizes[scored] - shown),
            expected + uniform * (predictions.at_random[scored] - expected),
        )

    def _of_static(self, policy: Policy, predictions: Predictions) -> Choices:
        """At every event. A user's code is asked once, however many the splits."""
        key = id(policy), predictions.model is None
        if key not in self._static:
            if len(self._static) * len(self._log) > _KEPT_VALUES:
                self._static.clear()
            shown = target_probabilities(policy, self._log, self._seed, None)
            self._static[key] = policy, Choices(shown, predictions.of_static(policy))
        return self._static[key][1]
