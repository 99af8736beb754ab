"""SupLinPRUCB and SupLinUCB: the variants for which Chou et al. 2014 prove a regret bound.

Their Algorithm 2 refits a stage's model from its index set at every call. The set only grows, in
order, so one model a stage that is kept up to date gives the same numbers in linear time.
"""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit import checks
from rebandit.checks import Arrays, Floats, Indices
from rebandit.errors import InputError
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
from rebandit.kernels.ties import best_arm, tie_threshold
from rebandit.policies.base import Problem, ScoringPolicy, bounded

_STALE = -1
_LONGEST_HORIZON = 2**62
_MARGIN = 2.0  # line 11 of Algorithm 3


class StagedState(NamedTuple):
    """Stages count from 0 here. `estimates`, `widths` and `reached` describe the latest round."""

    slots: Slots  # a block holds one model for each stage, one below the other
    stage_depth: int
    work: Floats
    estimates: Floats  # wᵀx, by stage, block and lane
    widths: Floats
    reached: Indices  # by arm: the last stage at which it was a candidate
    latest: Floats  # the latest round's context
    outcome: Indices  # its stage (stale after learning or a new pool), and whether it explores
    multiple: float  # 1 + α + ρ
    narrow: float  # 1/√T
    margin: float  # an arm goes on within this many times 2^-s of the highest upper bound
    imputes: bool
    beta: float
    eta: float
    ridge: float
    random_ties: bool
    rng: np.random.Generator

    def offer(self, pool: Indices) -> None:
        slots.assign_slots(self.slots, pool)
        self.outcome[0] = _STALE

    def select(self, context: Floats, pool: Indices) -> int:
        scores, slot_of = self.slots.scores, self.slots.slot_of
        stage, explores = _outcome(self, context)
        for arm in pool:
            estimate, width = estimate_and_width(self, stage, arm)
            # Exploring by the upper bound would let a stage's rewards decide its members.
            score = width if explores else estimate + width
            scores.flat[slot_of[arm]] = score if self.reached[arm] == stage else -np.inf
        return best_arm(scores.flat, slot_of, pool, self.random_ties, self.rng)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        stage, explores = _outcome(self, context)
        if explores:
            slot = self.slots.slot_of[arm]
            for block in range(slots.blocks_in_use(self.slots)):
                if self.imputes or block == slot // WIDTH:
                    _learn(self, stage, block, context, only(slot - block * WIDTH), splat(reward))

    def update_all(self, context: Floats, pool: Indices, rewards: Floats) -> None:
        stage, explores = _outcome(self, context)
        if explores:
            slots.scatter_values(self.slots, pool, rewards)
            for block in range(slots.blocks_in_use(self.slots)):
                observed = slots.occupied(self.slots, block)
                _learn(self, stage, block, context, observed, load(self.slots.scores, block))


@kernel
def estimate_and_width(state: StagedState, stage: int, arm: int) -> tuple[float, float]:
    """What a stage that the latest round visited made of an arm."""
    slot = state.slots.slot_of[arm]
    place = (stage, slot // WIDTH, slot % WIDTH)
    return state.estimates[place], state.widths[place]


@kernel
def first_row(state: StagedState, stage: int, block: int) -> int:
    """Where a stage's models for a block of arms begin in the table."""
    return block * state.slots.depth + stage * state.stage_depth


@kernel
def _outcome(state: StagedState, context: Floats) -> tuple[int, bool]:
    """Descend, unless that was just done: an update may or may not follow its own selection."""
    known = state.outcome[0] != _STALE
    for feature in range(len(context)):
        known &= state.latest[feature] == context[feature]
        state.latest[feature] = context[feature]
    if not known:
        state.outcome[0], state.outcome[1] = _descend(state, context)
    return state.outcome[0], state.outcome[1] == 1


@kernel
def _descend(state: StagedState, context: Floats) -> tuple[int, bool]:
    """Algorithm 3: the stage at which this round ends, and whether it is stored there."""
    pool = state.slots.arm_at[: state.slots.taken[0]]
    for arm in pool:
        state.reached[arm] = 0
    stage, threshold = 0, 0.5
    while True:
        _score_stage(state, stage, context)
        widest, highest = 0.0, -np.inf
        for arm in pool:
            if state.reached[arm] == stage:
                estimate, width = estimate_and_width(state, stage, arm)
                widest, highest = max(widest, width), max(highest, estimate + width)
        explores = tie_threshold(widest) > threshold
        if explores or tie_threshold(widest) <= state.narrow or stage + 1 == len(state.widths):
            return stage, explores
        for arm in pool:
            estimate, width = estimate_and_width(state, stage, arm)
            close = estimate + width >= tie_threshold(highest - state.margin * threshold)
            state.reached[arm] += close and state.reached[arm] == stage
        stage, threshold = stage + 1, threshold / 2


@kernel
def _score_stage(state: StagedState, stage: int, context: Floats) -> None:
    """BaseLinPRUCB's answer: lines 17 and 18 of Algorithm 2."""
    table = state.slots.table
    for block in range(slots.blocks_in_use(state.slots)):
        first = first_row(state, stage, block)
        store(state.estimates[stage], block, dot(table, first, context, len(context)))
        uncertainty = pseudo_ridge_width(table, first, context, state.work)
        store(state.widths[stage], block, state.multiple * uncertainty)


@kernel
def _learn(
    state: StagedState, stage: int, block: int, context: Floats, observed: Lanes, rewards: Lanes
) -> None:
    """BaseLinPRUCB's fit: lines 6 to 15 of Algorithm 2, for one more round."""
    state.outcome[0] = _STALE
    imputed = slots.occupied(state.slots, block) - observed if state.imputes else splat(0.0)
    table, first = state.slots.table, first_row(state, stage, block)
    bounds = dot(table, first, context, len(context))
    bounds += state.beta * pseudo_ridge_width(table, first, context, state.work)
    pseudo_ridge_add(table, first, context, observed, rewards, imputed, bounds, state.eta)
    pseudo_ridge_refit(table, first, 1, len(context), state.ridge)


@dataclass(frozen=True)
class StagedPolicy(ScoringPolicy):
    """Algorithm 3, over the base learner that a subclass describes."""

    assumes_unit_rewards: ClassVar[bool] = True
    horizon: int
    alpha: float | None = bounded(None)
    delta: float = bounded(0.05, high=1.0, above=True, kw_only=True)
    ridge: float = bounded(1.0, above=True, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "horizon", checks.count("horizon", self.horizon))
        if self.horizon > _LONGEST_HORIZON:
            raise InputError(f"horizon must be at most 2^62, not {self.horizon}")

    def width_multiple(self, n_arms: int) -> float:
        """What the uncertainty term is multiplied by to give the width."""
        if self.alpha is not None:
            return 1 + self.alpha
        return 1 + math.sqrt((math.log(2 * self.horizon * n_arms) - math.log(self.delta)) / 2)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> StagedState:
        n_arms, n_features = problem.n_arms, problem.n_features
        # No round passes the first stage with 2^-s <= 1/√T, which is within the paper's ⌈ln T⌉.
        stages = max(1, ((self.horizon - 1).bit_length() + 1) // 2)
        slots.check_model_size(n_arms, n_features, stages * pseudo_ridge_depth(n_features))
        prior = np.tile(pseudo_ridge_prior(n_features, self.ridge), stages)
        models = slots.new_slots(n_arms, prior)
        return StagedState(
            models,
            pseudo_ridge_depth(n_features),
            new_table(n_features),
            new_table(stages, len(models.scores)),
            new_table(stages, len(models.scores)),
            np.zeros(n_arms, dtype=np.int32),
            np.zeros(n_features),
            np.array([_STALE, 0], dtype=np.int32),
            self.width_multiple(n_arms),
            1 / math.sqrt(self.horizon),
            _MARGIN,
            *self._imputation(),
            self.ridge,
            self.ties == "random",
            rng,
        )

    def learnt(self, state: StagedState) -> Arrays:
        """A model for each arm and stage."""
        models = slots.models_by_arm(state.slots).reshape(len(state.reached), -1, state.stage_depth)
        return pseudo_ridge_arrays(models, len(state.latest))

    def restore(self, state: StagedState, arrays: Arrays) -> None:
        slots.set_models(state.slots, pseudo_ridge_models(arrays).reshape(len(state.reached), -1))

    def _imputation(self) -> tuple[bool, float, float]:
        """Whether the arms not played get pseudo-rewards, and with what β and η."""
        return False, 0.0, 0.0


@dataclass(frozen=True)
class SupLinUCB(StagedPolicy):
    """SupLinPRUCB without pseudo-rewards: plain ridge at each stage, of width (1 + α)√(xᵀQ⁻¹x).

    Parameters
    ----------
    horizon : int
        T, the number of rounds that the run is planned for.
    alpha : float, optional
        α, at least 0; by default √(½ ln(2TK/δ)).
    delta : float
        δ, the probability of failure that the default α allows.
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """


@dataclass(frozen=True)
class SupLinPRUCB(StagedPolicy):
    """Algorithms 2 and 3 of Chou et al. 2014, for a run of `horizon` rounds.

    Stage s = 1, 2, ... has a LinPRUCB model of its own, of width (1 + α + ρ)√(xᵀQ̂⁻¹x), where
    ρ = (2 + β)/√(1 − η). If a candidate is wider than 2^-s, the widest is played and that stage
    alone learns. If none is wider than 1/√T, the highest upper bound is played and nothing is
    learnt. Otherwise the arms within 2^(1-s) of the highest upper bound go on to the next stage.

    The regret bound needs the default α, λ = 1, rewards in [0, 1], norms of at most 1 and at most
    `horizon` rounds. It explores for far longer than LinPRUCB.

    Parameters
    ----------
    horizon : int
        T, the number of rounds that the run is planned for.
    alpha : float, optional
        α, at least 0; by default √(½ ln(2TK/δ)).
    beta : float
        β, at least 0: the optimism of a pseudo-reward.
    eta : float
        η, from 0 to below 1: the share of earlier pseudo-rewards that each new one leaves.
    delta : float
        δ, the probability of failure that the default α allows.
    ridge : float
        λ, above 0: how hard the weights are pulled towards 0.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.

    Examples
    --------
    >>> learner = SupLinPRUCB(horizon=1000).start(n_arms=3, n_features=1)
    >>> learner.select([1.0])
    0
    """

    beta: float = bounded(0.4)
    eta: float = bounded(0.9, high=1.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.eta == 1:
            raise InputError("eta must be below 1 for SupLinPRUCB, or its width is infinite")

    def width_multiple(self, n_arms: int) -> float:
        return super().width_multiple(n_arms) + (2 + self.beta) / math.sqrt(1 - self.eta)

    def _imputation(self) -> tuple[bool, float, float]:
        return True, self.beta, self.eta
