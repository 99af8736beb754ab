"""Chou et al.'s policies, which also teach the arms not played, with optimistic pseudo-rewards."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.kernels.lanes import WIDTH, Lanes, new_table, only, splat
from rebandit.kernels.pseudo_ridge import (
    pseudo_ridge_bound,
    pseudo_ridge_depth,
    pseudo_ridge_prior,
    pseudo_ridge_update,
)
from rebandit.kernels.seats import (
    Seats,
    accepts_seated,
    blocks_in_use,
    check_model_size,
    learn_block,
    new_seats,
    occupied,
    seat_pool,
    select_seated,
    update_all_seated,
)
from rebandit.policies.base import Problem, ScoringPolicy


class PseudoRewardState(NamedTuple):
    seats: Seats
    work: Floats
    alpha: float
    beta: float
    eta: float
    ridge: float
    random_ties: bool
    rng: np.random.Generator

    def offer(self, pool: Indices) -> None:
        seat_pool(self.seats, pool)

    def score_block(self, context: Floats, block: int) -> Lanes:
        seats = self.seats
        return pseudo_ridge_bound(seats.table, block * seats.depth, context, self.alpha, self.work)

    def select(self, context: Floats, pool: Indices) -> int:
        return select_seated(self, context, pool)

    def accepts(self, context: Floats, pool: Indices, arm: int) -> bool:
        return accepts_seated(self, context, pool, arm)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        for block in range(blocks_in_use(self.seats)):
            played = only(self.seats.seat_of[arm] - block * WIDTH)
            learn_block(self, context, block, played, splat(reward))

    def update_all(self, context: Floats, pool: Indices, rewards: Floats) -> None:
        update_all_seated(self, context, pool, rewards)

    def learn_block(self, context: Floats, block: int, observed: Lanes, rewards: Lanes) -> None:
        seats = self.seats
        pseudo_ridge_update(
            seats.table,
            block * seats.depth,
            context,
            observed,
            rewards,
            occupied(seats, block) - observed,
            self.beta,
            self.eta,
            self.ridge,
            self.work,
        )


class _PseudoRewardPolicy(ScoringPolicy):
    assumes_unit_rewards: ClassVar[bool] = True
    alpha: float
    beta: float
    eta: float
    ridge: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_number("beta")
        self._check_number("eta", high=1.0)
        self._check_number("ridge", above=True)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> PseudoRewardState:
        n_arms, n_features = problem.n_arms, problem.n_features
        check_model_size(n_arms, n_features, pseudo_ridge_depth(n_features))
        seats = new_seats(n_arms, pseudo_ridge_prior(n_features, self.ridge))
        settings = (self.alpha, self.beta, self.eta, self.ridge, self.ties == "random")
        return PseudoRewardState(seats, new_table(n_features), *settings, rng)


@dataclass(frozen=True)
class LinPRUCB(_PseudoRewardPolicy):
    """Algorithm 1 of Chou et al. 2014: plays argmax wᵀx + α√(xᵀQ̂⁻¹x).

    Every other arm of the pool learns from the pseudo-reward min(wᵀx + β√(xᵀQ̂⁻¹x), 1), and its
    earlier pseudo-rewards fade by the factor η. The paper's regret bound is for SupLinPRUCB only.
    """

    alpha: float = 0.4
    beta: float = 0.4
    eta: float = 0.9
    ridge: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_number("alpha")


@dataclass(frozen=True)
class LinPRGreedy(_PseudoRewardPolicy):
    """LinPRUCB with α = 0: it explores through its updates, and selects in O(d) an arm."""

    alpha = 0.0
    beta: float = 0.4
    eta: float = 0.9
    ridge: float = 1.0
