"""What a policy that does not learn would do at each event of a log."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.evaluation.events import refuse_slot_features, start_on
from rebandit.evaluation.simulate import play
from rebandit.evaluation.weights import pool_sizes
from rebandit.logs.log import Log, as_log, offered_arms
from rebandit.logs.pools import window
from rebandit.policies._static import NO_ARM_ON_OFFER, StaticPolicy
from rebandit.policies.base import Policy, Problem

_BLOCK_VALUES = 2**20


def target_probabilities(policy: Policy, log: Log, seed: int, label: str | None) -> Floats:
    """The policy's probability of each logged arm, on pages in its slot."""
    if isinstance(policy, StaticPolicy):
        _, uniform_share = policy.without_exploration()
        if uniform_share == 1:
            return 1 / pool_sizes(log)
        constant = policy.constant_probabilities(Problem.of(log))
        if constant is not None and log._slots is None:
            masses = np.repeat(offered_arms(log) @ constant, np.diff(log.pools.starts))
            if not (masses.all() or policy.falls_back_to_uniform):
                raise InputError(NO_ARM_ON_OFFER)
            uniform = 1 / pool_sizes(log)
            return np.divide(constant[log.actions], masses, out=uniform, where=masses > 0)
    found = np.empty(len(log))
    for events, block in action_probabilities(policy, log, seed, label):
        found[events] = block[np.arange(len(block)), log.actions[events]]
    return found


def action_probabilities(
    policy: Policy, log: Log, seed: int, label: str | None
) -> Iterator[tuple[slice, Floats]]:
    """Every arm's probability, block by block. A policy that does not know them is run once."""
    if isinstance(policy, StaticPolicy):
        policy.for_log(log)  # which refuses a model that is no policy
        refuse_slot_features(policy, log)
        yield from policy.probability_blocks(Problem.at_events(log), log.contexts, log.pools, label)
        return
    state, _ = start_on(policy, log, seeds.generator(seed, "policy"))
    step = max(1, _BLOCK_VALUES // log.n_arms)
    for start in range(0, len(log), step):
        events = slice(start, min(start + step, len(log)))
        block = np.zeros((events.stop - start, log.n_arms))
        pools, slots = window(log.pools, start, events.stop), log._slots
        slots = None if slots is None else slots[events]
        arms = play(policy, state, log.contexts[events], block, pools, slots=slots)
        block[np.arange(len(arms)), arms] = 1
        yield events, block


class _DrawsInRange(NamedTuple):
    rng: np.random.Generator

    def accepts(self, context: Floats, pool: Indices, arm: int) -> bool:
        return context[0] <= self.rng.random() < context[1]

    def select(self, context: Floats, pool: Indices) -> int:
        raise NotImplementedError("it only accepts or rejects")

    def update(self, context: Floats, arm: int, reward: float) -> None:
        """It learns nothing."""


@dataclass(frozen=True)
class _Accepting(Policy):
    """Its context is the part of [0, 1) in which a draw gives the logged arm."""

    learns: ClassVar[bool] = False

    def new_state(self, problem: Problem, rng: np.random.Generator) -> _DrawsInRange:
        return _DrawsInRange(rng)


def for_replay(policy: Policy, log: Log) -> tuple[Policy, Log]:
    """A table or a model is asked on blocks, and its answers take the place of the contexts.

    On pages, so is any policy that knows its probabilities.
    """
    paged = log._slots is not None
    if not (isinstance(policy, StaticPolicy) and (policy.works_on_blocks or paged)):
        return policy, log
    ranges = np.empty((len(log), 2))
    for events, block in action_probabilities(policy, log, 0, None):
        shown = np.arange(len(block)), log.actions[events]
        ranges[events, 1] = block.cumsum(axis=1)[shown]
        ranges[events, 0] = ranges[events, 1] - block[shown]
    stand_in = copy(log)
    stand_in.contexts, stand_in.positions, stand_in.pages = ranges, None, None
    return _Accepting(), as_log(stand_in)
