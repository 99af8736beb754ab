"""Policies that do not learn, and know their action probabilities exactly."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from rebandit._utils.parallel import progress_bar
from rebandit.checks import Floats, Mask
from rebandit.errors import InputError
from rebandit.logs.contexts import Contexts
from rebandit.logs.pools import Pools, as_mask, window
from rebandit.policies._pages import slot_probabilities
from rebandit.policies.base import Policy, Problem

_BLOCK_VALUES = 2**20
NO_ARM_ON_OFFER = (
    "probabilities gives 0 to every arm of an event's pool, so there is no arm to play. Give some "
    "probability to an arm of each pool."
)


class StaticPolicy(Policy):
    """A subclass gives `constant_probabilities`, or else overrides `unscaled_probabilities`."""

    learns: ClassVar[bool] = False
    # At an event whose pool has probability 0: play uniformly, or else refuse.
    falls_back_to_uniform: ClassVar[bool] = False

    @property
    def works_on_blocks(self) -> bool:
        """Whether it is a table or a model, which no compiled loop can ask event by event."""
        return False

    def reads_cells(self, problem: Problem) -> bool:
        """Whether it takes the problem's `cells`, and so needs none of its features."""
        return False

    @abstractmethod
    def constant_probabilities(self, problem: Problem) -> Floats | None:
        """The probabilities when every arm is on offer, if they are the same at every event."""

    def unscaled_probabilities(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask | None
    ) -> Floats:
        """A row for each of a block of events, not yet rescaled to the arms on offer."""
        constant = np.asarray(self.constant_probabilities(problem))
        return np.broadcast_to(constant, (len(contexts), problem.n_arms))

    def action_probabilities(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask | None
    ) -> Floats:
        """A row for each of a block of events, which adds up to 1 over the arms on offer."""
        rows = self.unscaled_probabilities(problem, contexts, events, offered)
        if offered is not None:
            rows = rows * offered
            empty = ~rows.any(axis=1)
            if empty.any() and not self.falls_back_to_uniform:
                raise InputError(NO_ARM_ON_OFFER)
            rows[empty] = offered[empty]
        return rows / (rows @ np.ones(problem.n_arms))[:, None]

    def in_own_slots(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask | None
    ) -> Floats:
        """`action_probabilities`, or on pages those in each event's slot."""
        if problem.slots is None:
            return self.action_probabilities(problem, contexts, events, offered)
        return slot_probabilities(self, problem, contexts, events, offered, problem.slots[events])

    def probability_blocks(
        self, problem: Problem, contexts: Contexts, pools: Pools, label: str | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        """`in_own_slots` at every event, in blocks of bounded size."""
        step = max(1, _BLOCK_VALUES // max(problem.n_arms, problem.n_features))
        with progress_bar(len(contexts), label, " events") as bar:
            for start in range(0, len(contexts), step):
                events = slice(start, min(start + step, len(contexts)))
                offered = as_mask(window(pools, start, events.stop), problem.n_arms)
                block = np.asarray(contexts[events])
                yield events, self.in_own_slots(problem, block, events, offered)
                bar.update(events.stop - start)
