"""What a policy that does not learn would do at each event of a log."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.evaluation.events import start_on
from rebandit.evaluation.simulate import play
from rebandit.evaluation.weights import pool_sizes
from rebandit.logs.log import Log, as_log, offered_arms
from rebandit.logs.pools import window
from rebandit.policies.always import Always
from rebandit.policies.base import Policy, Problem
from rebandit.policies.chances import (
    NO_ARM_ON_OFFER,
    chance_blocks,
    constant_chances,
    has_exact_chances,
)
from rebandit.policies.fixed import Fixed
from rebandit.policies.uniform import Uniform

_BLOCK_VALUES = 2**20


def target_probabilities(policy: Policy, log: Log, seed: int, label: str | None) -> Floats:
    """The policy's probability of each logged arm."""
    if isinstance(policy, Uniform):
        return 1 / pool_sizes(log)
    if (constant := constant_chances(policy, Problem.of(log))) is not None:
        masses = np.repeat(offered_arms(log) @ constant, np.diff(log.pools.starts))
        if not (masses.all() or isinstance(policy, Always)):
            raise InputError(NO_ARM_ON_OFFER)
        return np.divide(constant[log.actions], masses, out=1 / pool_sizes(log), where=masses > 0)
    found = np.empty(len(log))
    for events, chances in choices(policy, log, seed, label):
        found[events] = chances[np.arange(len(chances)), log.actions[events]]
    return found


def choices(
    policy: Policy, log: Log, seed: int, label: str | None
) -> Iterator[tuple[slice, Floats]]:
    """Every arm's probability, block by block. A policy that cannot tell them plays once."""
    if has_exact_chances(policy):
        yield from chance_blocks(policy, Problem.of(log), log.contexts, log.pools, label)
        return
    state, _ = start_on(policy, log, seeds.generator(seed, "policy"))
    step = max(1, _BLOCK_VALUES // log.n_arms)
    for start in range(0, len(log), step):
        events = slice(start, min(start + step, len(log)))
        chances = np.zeros((events.stop - start, log.n_arms))
        arms = play(
            policy, state, log.contexts[events], chances, window(log.pools, start, events.stop)
        )
        chances[np.arange(len(arms)), arms] = 1
        yield events, chances


class _DrawsInShare(NamedTuple):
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

    def new_state(self, problem: Problem, rng: np.random.Generator) -> _DrawsInShare:
        return _DrawsInShare(rng)


def for_replay(policy: Policy, log: Log) -> tuple[Policy, Log]:
    """A table or a model is asked on blocks, and its answers take the place of the contexts."""
    if not (isinstance(policy, Fixed) and policy.works_on_blocks):
        return policy, log
    shares = np.empty((len(log), 2))
    for events, chances in choices(policy, log, 0, None):
        shown = np.arange(len(chances)), log.actions[events]
        shares[events, 1] = chances.cumsum(axis=1)[shown]
        shares[events, 0] = shares[events, 1] - chances[shown]
    stand_in = copy(log)
    stand_in.contexts = shares
    return _Accepting(), as_log(stand_in)
