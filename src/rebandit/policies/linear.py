"""Policies that fit one ridge regression for each arm, w = (λI + XᵀX)⁻¹Xᵀr, on its own rewards."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.kernels.jit import kernel
from rebandit.kernels.lanes import WIDTH, Lanes, load, new_table, only, splat, sqrt
from rebandit.kernels.ridge import dot, ridge_depth, ridge_prior, ridge_update, ridge_variance
from rebandit.kernels.seats import (
    Seats,
    accepts_seated,
    blocks_in_use,
    check_model_size,
    new_seats,
    occupied,
    seat_pool,
    seat_values,
    select_seated,
)
from rebandit.kernels.ties import draw_index
from rebandit.policies.base import Problem, ScoringPolicy


class LinearState(NamedTuple):
    """Scores an arm as wᵀx + α·√(xᵀQ⁻¹x), with α times a fresh normal draw if `thompson`."""

    seats: Seats
    work: Floats
    draws: Floats
    alpha: float
    epsilon: float
    thompson: bool
    random_ties: bool
    rng: np.random.Generator

    def offer(self, pool: Indices) -> None:
        seat_pool(self.seats, pool)

    def score_block(self, context: Floats, block: int) -> Lanes:
        table, first = self.seats.table, block * self.seats.depth
        scores = dot(table, first, context, len(context))
        if self.alpha > 0:
            bonus = self.alpha * sqrt(ridge_variance(table, first, context))
            scores += bonus * load(self.draws, block) if self.thompson else bonus
        return scores

    def select(self, context: Floats, pool: Indices) -> int:
        explored = _draw_randomness(self, pool)
        return explored if explored >= 0 else select_seated(self, context, pool)

    def accepts(self, context: Floats, pool: Indices, arm: int) -> bool:
        explored = _draw_randomness(self, pool)
        return explored == arm if explored >= 0 else accepts_seated(self, context, pool, arm)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        seats = self.seats
        seat = seats.seat_of[arm]
        first = seat // WIDTH * seats.depth
        ridge_update(seats.table, first, context, only(seat % WIDTH), splat(reward), self.work)

    def update_all(self, context: Floats, pool: Indices, rewards: Floats) -> None:
        seats = self.seats
        seat_values(seats, pool, rewards)
        for block in range(blocks_in_use(seats)):
            observed, seated = occupied(seats, block), load(seats.scores, block)
            ridge_update(seats.table, block * seats.depth, context, observed, seated, self.work)


@kernel
def _draw_randomness(state: Any, pool: Indices) -> int:
    """Make this step's draws; return the arm that ε-greedy explores, or -1."""
    if state.thompson:
        for arm in pool:
            seat = state.seats.seat_of[arm]
            state.draws[seat // WIDTH, seat % WIDTH] = state.rng.standard_normal()
    if state.epsilon > 0 and state.rng.random() < state.epsilon:
        return pool[draw_index(state.rng, len(pool))]
    return -1


class _LinearPolicy(ScoringPolicy):
    ridge: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_number("ridge", above=True)

    def _state(
        self,
        problem: Problem,
        rng: np.random.Generator,
        alpha: float = 0.0,
        epsilon: float = 0.0,
        thompson: bool = False,
    ) -> Any:
        n_arms, n_features = problem.n_arms, problem.n_features
        check_model_size(n_arms, n_features, ridge_depth(n_features))
        seats = new_seats(n_arms, ridge_prior(n_features, self.ridge))
        work, draws = new_table(n_features), new_table(len(seats.scores))
        return LinearState(seats, work, draws, alpha, epsilon, thompson, self.ties == "random", rng)


@dataclass(frozen=True)
class LinUCB(_LinearPolicy):
    """Plays argmax wᵀx + α√(xᵀQ⁻¹x), with Q = λI + XᵀX (Li et al. 2010, disjoint models)."""

    alpha: float = 1.0
    ridge: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_number("alpha")

    def new_state(self, problem: Problem, rng: np.random.Generator) -> Any:
        return self._state(problem, rng, alpha=self.alpha)


@dataclass(frozen=True)
class LinGreedy(_LinearPolicy):
    """Plays argmax wᵀx: LinUCB with α = 0, at O(d) an arm."""

    ridge: float = 1.0

    def new_state(self, problem: Problem, rng: np.random.Generator) -> Any:
        return self._state(problem, rng)


@dataclass(frozen=True)
class EpsilonGreedy(_LinearPolicy):
    """Plays a uniform arm of the pool with probability ε, and LinGreedy's arm otherwise."""

    epsilon: float = 0.1
    ridge: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_number("epsilon", high=1.0)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> Any:
        return self._state(problem, rng, epsilon=self.epsilon)


@dataclass(frozen=True)
class LinTS(_LinearPolicy):
    """Thompson sampling: plays argmax w̃ᵀx with w̃ ~ N(w, α²Q⁻¹) for each arm.

    Only w̃ᵀx ~ N(wᵀx, α²·xᵀQ⁻¹x) matters, so one normal draw an arm stands for the whole vector.
    """

    alpha: float = 1.0
    ridge: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_number("alpha")

    def new_state(self, problem: Problem, rng: np.random.Generator) -> Any:
        return self._state(problem, rng, alpha=self.alpha, thompson=True)
