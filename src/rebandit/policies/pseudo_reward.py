"""Chou et al.'s policies, which also update the arms not played, with optimistic pseudo-rewards."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit.checks import Arrays, Floats, Indices
from rebandit.kernels import slots
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import WIDTH, Lanes, load, new_table, only, splat, store
from rebandit.kernels.pseudo_ridge import (
    pseudo_ridge_add,
    pseudo_ridge_arrays,
    pseudo_ridge_depth,
    pseudo_ridge_models,
    pseudo_ridge_prior,
    pseudo_ridge_refit,
    pseudo_ridge_width,
)
from rebandit.kernels.ridge import dot
from rebandit.kernels.slots import Slots
from rebandit.kernels.small_cholesky import SMALL
from rebandit.policies._version1 import Version1Tuple
from rebandit.policies.base import Problem, ScoringPolicy, bounded


class PseudoRewardModels(NamedTuple):
    slots: Slots
    work: Floats
    widths: Floats  # a row for each block
    measured: Floats  # the context that all the widths are for, or NaN: an update can reuse them
    alpha: float
    beta: float
    eta: float
    ridge: float
    random_ties: bool
    rng: np.random.Generator

    def offer(self, pool: Indices) -> None:
        slots.assign_slots(self.slots, pool)
        self.measured[0] = np.nan

    def score_block(self, context: Floats, block: int) -> Lanes:
        scores = dot(self.slots.table, block * self.slots.depth, context, len(context))
        if self.alpha > 0:
            _measure(self, context, block)
            scores += self.alpha * load(self.widths, block)
        return scores

    def select(self, context: Floats, pool: Indices) -> int:
        arm = slots.select_by_blocks(self, context, pool)
        _remember(self, context, True)
        return arm

    def accepts(self, context: Floats, pool: Indices, arm: int) -> bool:
        accepted = slots.accepts_by_blocks(self, context, pool, arm)
        _remember(self, context, accepted)
        return accepted

    def update(self, context: Floats, arm: int, reward: float) -> None:
        known = True
        for feature in range(len(context)):
            known &= self.measured[feature] == context[feature]
        if self.beta > 0 and not known:
            for block in range(slots.blocks_in_use(self.slots)):
                _measure(self, context, block)
        for block in range(slots.blocks_in_use(self.slots)):
            played = only(self.slots.slot_of[arm] - block * WIDTH)
            slots.learn_block(self, context, block, played, splat(reward))

    def update_all(self, context: Floats, pool: Indices, rewards: Floats) -> None:
        slots.update_all_by_blocks(self, context, pool, rewards)

    def learn_block(self, context: Floats, block: int, observed: Lanes, rewards: Lanes) -> None:
        table, first = self.slots.table, block * self.slots.depth
        imputed = slots.occupied(self.slots, block) - observed
        bounds = dot(table, first, context, len(context)) + self.beta * load(self.widths, block)
        pseudo_ridge_add(table, first, context, observed, rewards, imputed, bounds, self.eta)
        # Blocks are updated in order. A large one is refitted while it is still in the cache.
        if len(context) > SMALL:
            pseudo_ridge_refit(table, first, 1, len(context), self.ridge)
        elif block + 1 == slots.blocks_in_use(self.slots):
            pseudo_ridge_refit(table, 0, block + 1, len(context), self.ridge)
        self.measured[0] = np.nan


@kernel
def _measure(state: PseudoRewardModels, context: Floats, block: int) -> None:
    width = pseudo_ridge_width(state.slots.table, block * state.slots.depth, context, state.work)
    store(state.widths, block, width)


@kernel
def _remember(state: PseudoRewardModels, context: Floats, all_scored: bool) -> None:
    state.measured[0] = np.nan
    if all_scored and state.alpha > 0:
        for feature in range(len(context)):
            state.measured[feature] = context[feature]


class _PseudoRewardPolicy(ScoringPolicy):
    assumes_unit_rewards: ClassVar[bool] = True
    alpha: float
    beta: float
    eta: float
    ridge: float

    def new_state(self, problem: Problem, rng: np.random.Generator) -> PseudoRewardModels:
        n_arms, n_features = problem.n_arms, problem.n_features
        slots.check_model_size(n_arms, n_features, pseudo_ridge_depth(n_features))
        models = slots.new_slots(n_arms, pseudo_ridge_prior(n_features, self.ridge))
        settings = (self.alpha, self.beta, self.eta, self.ridge, self.ties == "random")
        work, widths = new_table(n_features), new_table(len(models.scores))
        return PseudoRewardModels(models, work, widths, np.full(n_features, np.nan), *settings, rng)

    def learnt(self, state: PseudoRewardModels) -> Arrays:
        return pseudo_ridge_arrays(slots.models_by_arm(state.slots), len(state.work))

    def restore(self, state: PseudoRewardModels, arrays: Arrays) -> None:
        slots.set_models(state.slots, pseudo_ridge_models(arrays))
        state.measured[0] = np.nan


@dataclass(frozen=True)
class LinPRUCB(_PseudoRewardPolicy):
    """Algorithm 1 of Chou et al. 2014: plays argmax wᵀx + α√(xᵀQ̂⁻¹x).

    Every other arm of the pool learns from the pseudo-reward min(wᵀx + β√(xᵀQ̂⁻¹x), 1), and its
    earlier pseudo-rewards fade by the factor η. The paper's regret bound is for SupLinPRUCB only.

    Parameters
    ----------
    alpha : float
        α, at least 0: the weight of the uncertainty term.
    beta : float
        β, at least 0: the optimism of a pseudo-reward.
    eta : float
        η, from 0 to 1: the share of earlier pseudo-rewards that each new one leaves.
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """

    alpha: float = bounded(0.4)
    beta: float = bounded(0.4)
    eta: float = bounded(0.9, high=1.0)
    ridge: float = bounded(1.0, above=True)


@dataclass(frozen=True)
class LinPRGreedy(_PseudoRewardPolicy):
    """LinPRUCB with α = 0: it explores through its updates, and selects in O(d) an arm.

    Parameters
    ----------
    beta : float
        β, at least 0: the optimism of a pseudo-reward.
    eta : float
        η, from 0 to 1: the share of earlier pseudo-rewards that each new one leaves.
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """

    alpha = 0.0
    beta: float = bounded(0.4)
    eta: float = bounded(0.9, high=1.0)
    ridge: float = bounded(1.0, above=True)


class PseudoRewardState(Version1Tuple):
    """Only a name for version 1 pickles."""
