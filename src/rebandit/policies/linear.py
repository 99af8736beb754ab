"""Policies that fit one ridge regression for each arm, w = (λI + XᵀX)⁻¹Xᵀr, on its own rewards."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rebandit.checks import Arrays, Floats, Indices, Offsets
from rebandit.kernels import slots
from rebandit.kernels.binary_ridge import (
    binary_depth,
    binary_mean,
    binary_moments,
    binary_prior,
    binary_update,
    find_set_features,
    suits_binary_form,
)
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import Lanes, load, new_table, only, splat, sqrt
from rebandit.kernels.normals import standard_normal
from rebandit.kernels.protocol import State, state_method
from rebandit.kernels.ridge import (
    dot,
    ridge_arrays,
    ridge_depth,
    ridge_models,
    ridge_moments,
    ridge_prior,
    ridge_update,
)
from rebandit.kernels.slots import Slots
from rebandit.kernels.ties import draw_index
from rebandit.policies._version1 import Version1Tuple
from rebandit.policies.base import Problem, ScoringPolicy, bounded


@state_method
def prepare_context(state: State, context: Floats) -> None:
    """Work on a context that all blocks share, done before any is scored or updated."""


class LinearModels(NamedTuple):
    """Scores an arm as wᵀx + α·√(xᵀQ⁻¹x), with α times a fresh normal draw if `thompson`."""

    slots: Slots
    work: Floats
    draws: Floats
    alpha: float
    epsilon: float
    thompson: bool
    random_ties: bool
    rng: np.random.Generator

    def offer(self, pool: Indices) -> None:
        slots.assign_slots(self.slots, pool)

    def select(self, context: Floats, pool: Indices) -> int:
        prepare_context(self, context)
        explored = _draw_randomness(self, pool)
        return explored if explored >= 0 else slots.select_by_blocks(self, context, pool)

    def accepts(self, context: Floats, pool: Indices, arm: int) -> bool:
        prepare_context(self, context)
        explored = _draw_randomness(self, pool)
        if explored >= 0:
            return explored == arm
        return slots.accepts_by_blocks(self, context, pool, arm)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        prepare_context(self, context)
        block, lane = slots.place_of(self.slots, arm)
        slots.learn_block(self, context, block, only(lane), splat(reward))

    def update_all(self, context: Floats, pool: Indices, rewards: Floats) -> None:
        prepare_context(self, context)
        slots.update_all_by_blocks(self, context, pool, rewards)

    def score_block(self, context: Floats, block: int) -> Lanes:
        table, first = self.slots.table, block * self.slots.depth
        if self.alpha == 0:
            return dot(table, first, context, len(context))
        return _with_bonus(self, block, ridge_moments(table, first, context))

    def learn_block(self, context: Floats, block: int, observed: Lanes, rewards: Lanes) -> None:
        first = block * self.slots.depth
        ridge_update(self.slots.table, first, context, observed, rewards, self.work)


class BinaryLinearModels(NamedTuple):
    """The same policy on many features that are 0 or 1, working only on those that are set."""

    slots: Slots
    work: Floats
    draws: Floats
    alpha: float
    epsilon: float
    thompson: bool
    random_ties: bool
    rng: np.random.Generator
    found: Offsets  # the positions of the context's ones; the last entry is their number

    # A NamedTuple cannot inherit methods, and mypy takes these for fields.
    offer = LinearModels.offer  # type: ignore[misc]
    select = LinearModels.select  # type: ignore[misc]
    accepts = LinearModels.accepts  # type: ignore[misc]
    update = LinearModels.update  # type: ignore[misc]
    update_all = LinearModels.update_all  # type: ignore[misc]

    def prepare_context(self, context: Floats) -> None:
        self.found[-1] = find_set_features(context, self.found)

    def score_block(self, context: Floats, block: int) -> Lanes:
        table, first = self.slots.table, block * self.slots.depth
        features = self.found[: self.found[-1]]
        if self.alpha == 0:
            return binary_mean(table, first, features)
        return _with_bonus(self, block, binary_moments(table, first, len(context), features))

    def learn_block(self, context: Floats, block: int, observed: Lanes, rewards: Lanes) -> None:
        table, first = self.slots.table, block * self.slots.depth
        features = self.found[: self.found[-1]]
        binary_update(table, first, len(context), features, observed, rewards, self.work)


_Models = LinearModels | BinaryLinearModels


@kernel
def _with_bonus(state: _Models, block: int, moments: tuple[Lanes, Lanes]) -> Lanes:
    mean, variance = moments
    bonus = state.alpha * sqrt(variance)
    return mean + (bonus * load(state.draws, block) if state.thompson else bonus)


@kernel
def _draw_randomness(state: _Models, pool: Indices) -> int:
    """Make this step's draws; return the arm that ε-greedy explores, or -1."""
    if state.thompson:
        for arm in pool:
            state.draws[slots.place_of(state.slots, arm)] = standard_normal(state.rng)
    if state.epsilon > 0 and state.rng.random() < state.epsilon:
        return pool[draw_index(state.rng, len(pool))]
    return -1


class _LinearPolicy(ScoringPolicy):
    ridge: float
    # A subclass turns on its own kind of exploration.
    alpha = epsilon = 0.0
    thompson = False

    def learnt(self, state: LinearModels) -> Arrays:
        return ridge_arrays(slots.models_by_arm(state.slots), len(state.work))

    def restore(self, state: LinearModels, arrays: Arrays) -> None:
        slots.set_models(state.slots, ridge_models(arrays))

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        n_arms, n_features = problem.n_arms, problem.n_features
        binary = problem.binary and suits_binary_form(n_features, self.ridge)
        depth = (binary_depth if binary else ridge_depth)(n_features)
        slots.check_model_size(n_arms, n_features, depth)
        prior = (binary_prior if binary else ridge_prior)(n_features, self.ridge)
        models = slots.new_slots(n_arms, prior)
        scratch = (new_table(n_features), new_table(len(models.scores)))
        settings = (self.alpha, self.epsilon, self.thompson, self.ties == "random")
        fields = (models, *scratch, *settings, rng)
        if binary:
            found = np.zeros(n_features + 1, dtype=np.int64)
            return BinaryLinearModels(*fields, found)  # type: ignore[call-arg]
        return LinearModels(*fields)


@dataclass(frozen=True)
class LinUCB(_LinearPolicy):
    """Plays argmax wᵀx + α√(xᵀQ⁻¹x), with Q = λI + XᵀX (Li et al. 2010, disjoint models).

    Parameters
    ----------
    alpha : float
        α, at least 0: the weight of the uncertainty term.
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """

    alpha: float = bounded(1.0)
    ridge: float = bounded(1.0, above=True)


@dataclass(frozen=True)
class LinGreedy(_LinearPolicy):
    """Plays argmax wᵀx: LinUCB with α = 0, at O(d) an arm.

    Parameters
    ----------
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """

    ridge: float = bounded(1.0, above=True)


@dataclass(frozen=True)
class EpsilonGreedy(_LinearPolicy):
    """Plays a uniform arm of the pool with probability ε, and LinGreedy's arm otherwise.

    Parameters
    ----------
    epsilon : float
        ε, from 0 to 1.
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """

    epsilon: float = bounded(0.1, high=1.0)
    ridge: float = bounded(1.0, above=True)
    draws_at_random = True

    def without_exploration(self) -> tuple[LinGreedy, float]:
        return LinGreedy(self.ridge, ties=self.ties), self.epsilon


@dataclass(frozen=True)
class LinTS(_LinearPolicy):
    """Thompson sampling: plays argmax w̃ᵀx with w̃ ~ N(w, α²Q⁻¹) for each arm.

    Only w̃ᵀx ~ N(wᵀx, α²·xᵀQ⁻¹x) matters, so one normal draw an arm stands for the whole vector.

    Parameters
    ----------
    alpha : float
        α, at least 0: the scale of the draws.
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """

    alpha: float = bounded(1.0)
    ridge: float = bounded(1.0, above=True)
    thompson = True
    draws_at_random = True


class LinearState(Version1Tuple):
    """Only a name for version 1 pickles."""
