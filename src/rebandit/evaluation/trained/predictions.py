"""What a cross-fitted reward model expects a policy's choices to earn, event by event."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from rebandit.checks import Floats, Indices, Offsets
from rebandit.evaluation.target_probabilities import action_probabilities
from rebandit.logs.log import Log, mean_reward
from rebandit.policies._choices import as_probabilities
from rebandit.policies.base import Policy
from rebandit.policies.uniform import Uniform
from rebandit.reward_models.cross_fit import CrossFit

_BLOCK_VALUES = 2**19


class Predictions:
    """Without a `model` they are the log's mean reward, which makes the estimate a plain IPS."""

    def __init__(self, log: Log, model: CrossFit | None, seed: int) -> None:
        self._log, self.model, self._seed, self._mean = log, model, seed, mean_reward(log)

    def of_choices(self, events: Offsets, drawn: Indices) -> Floats:
        """The mean over each event's row of arms."""
        found, n_arms = np.full(len(events), self._mean), self._log.n_arms
        step = max(1, _BLOCK_VALUES // max(n_arms, self._log.n_features))
        for start in range(0, len(events) if self.model else 0, step):
            part = slice(start, start + step)
            found[part] = self._expected(events[part], as_probabilities(drawn[part], n_arms))
        return found

    def of_static(self, policy: Policy) -> Floats:
        """At every event, for a policy that does not learn."""
        found = np.full(len(self._log), self._mean)
        if self.model:
            for events, block in action_probabilities(policy, self._log, self._seed, None):
                found[events] = self._expected(events, block)
        return found

    @cached_property
    def at_random(self) -> Floats:
        return self.of_static(Uniform())

    @cached_property
    def residuals(self) -> Floats:
        log = self._log
        return log.rewards - self.of_choices(np.arange(len(log)), log.actions[:, None])

    def _expected(self, events: slice | Offsets, probabilities: Floats) -> Floats:
        predict: Callable[..., Floats] = self.model.predict  # type: ignore[union-attr]
        return np.einsum("ij,ij->i", probabilities, predict(events, probabilities > 0))
