"""UCB, which ignores the context."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rebandit import checks
from rebandit.checks import Arrays, Floats, Indices
from rebandit.kernels.ties import best_arm
from rebandit.policies._version1 import Version1Tuple
from rebandit.policies.base import Problem, ScoringPolicy, bounded

_UNTRIED = 1e300
_STALE = -1


class ArmMeans(NamedTuple):
    counts: Floats
    sums: Floats
    means: Floats
    widths: Floats  # 1/√n
    scores: Floats
    arms: Indices
    steps: Floats  # one entry: the rewards seen so far
    choice: Indices  # one entry: it stands until an update or a new pool
    alpha: float
    grows_with_time: bool
    random_ties: bool
    rng: np.random.Generator

    def offer(self, pool: Indices) -> None:
        self.choice[0] = _STALE

    def select(self, context: Floats, pool: Indices) -> int:
        if self.choice[0] == _STALE or self.random_ties:
            scale = self.alpha
            if self.grows_with_time:
                scale *= np.sqrt(np.log(max(self.steps[0], 1.0)))
            for arm in pool:
                self.scores[arm] = self.means[arm] + scale * self.widths[arm]
            self.choice[0] = best_arm(self.scores, self.arms, pool, self.random_ties, self.rng)
        return self.choice[0]

    def update(self, context: Floats, arm: int, reward: float) -> None:
        self.counts[arm] += 1
        self.sums[arm] += reward
        self.means[arm] = self.sums[arm] / self.counts[arm]
        self.widths[arm] = 1 / np.sqrt(self.counts[arm])
        self.steps[0] += 1
        self.choice[0] = _STALE


@dataclass(frozen=True)
class UCB(ScoringPolicy):
    """Plays an untried arm if there is one, and else the highest mean reward plus a bonus.

    For an arm played n times in t rewards seen, the bonus is α/√n with `bonus="constant"` and
    α√(ln t / n) with `bonus="log"`. The latter with α = √2 is UCB1.

    Parameters
    ----------
    alpha : float
        α, at least 0: the weight of the bonus.
    bonus : {"constant", "log"}
        The form of the bonus.
    ties : {"lowest", "random"}
        Which of the arms that tie for the best score is played.
    """

    uses_context: ClassVar[bool] = False
    alpha: float = bounded(1.0)
    bonus: str = "constant"

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.option("bonus", self.bonus, ("constant", "log"))

    def new_state(self, problem: Problem, rng: np.random.Generator) -> ArmMeans:
        n_arms = problem.n_arms
        return ArmMeans(
            counts=np.zeros(n_arms),
            sums=np.zeros(n_arms),
            means=np.full(n_arms, _UNTRIED),
            widths=np.zeros(n_arms),
            scores=np.zeros(n_arms),
            arms=np.arange(n_arms, dtype=np.int32),
            steps=np.zeros(1),
            choice=np.array([_STALE], dtype=np.int32),
            alpha=self.alpha,
            grows_with_time=self.bonus == "log",
            random_ties=self.ties == "random",
            rng=rng,
        )

    def learnt(self, state: ArmMeans) -> Arrays:
        return {"counts": state.counts, "sums": state.sums}

    def restore(self, state: ArmMeans, arrays: Arrays) -> None:
        super().restore(state, arrays)
        tried = state.counts > 0
        state.means[tried] = state.sums[tried] / state.counts[tried]
        state.widths[tried] = 1 / np.sqrt(state.counts[tried])
        state.steps[0] = state.counts.sum()


class UCBState(Version1Tuple):
    """Only a name for version 1 pickles."""
