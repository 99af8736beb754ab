"""Drawing an agent's arms and pages, each with the probability that it had."""

import os
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.kernels.loop import is_compiled
from rebandit.policies._choices import as_probabilities
from rebandit.policies._pages import tiers
from rebandit.policies._static import StaticPolicy
from rebandit.policies.learner import MOST_DRAWS
from rebandit.policies.staged import StagedPolicy
from rebandit.service import draws, growth
from rebandit.service.pages import draw_by_tiers, draw_pages, tiers_of_ties
from rebandit.service.roster import Roster
from rebandit.service.row_forms import named_cells


class Choice(NamedTuple):
    """The `arm` to show, by its label, and the `probability` with which it was drawn. Log both."""

    arm: Any
    probability: float


class Chooser:
    """It draws from the pool of the latest `offer`. The caller holds the lock from then on."""

    def __init__(self, roster: Roster, exploration: float, floor: float, seed: int) -> None:
        self._roster, self._exploration, self._floor = roster, exploration, floor
        policy, inner = roster.learner._policy, growth.innermost(roster.learner)[0]
        self._is_static = isinstance(policy, StaticPolicy)
        self._counts_ties = draws.draws_only_for_ties(inner)
        self._n_draws = MOST_DRAWS if policy.draws_at_random and not self._counts_ties else 1
        # A staged policy's scores depend on the pool, so one slot's say nothing of the next's.
        self._ranks_ties = self._counts_ties and not isinstance(inner, StagedPolicy)
        self._reseed(seed)

    def offer(self, pool: tuple[Any, ...] | None) -> None:
        self._offered = self._roster.offer(pool).playable
        if not (size := len(self._offered)):
            raise InputError(
                "every arm of this pool has been removed, so there is none to choose. To put "
                "one back, use add_arm."
            )
        if self._pid != os.getpid():
            self._reseed(draws.seed_after_fork(self._rng))
        self._roster.learner._offer(self._offered)
        self._uniform = 1 - (1 - self._exploration) * (1 - min(self._floor * size, 1.0))

    def one(self, row: Any, context: Any) -> Choice:
        learner = self._roster.learner
        learner._context[:] = context
        if self._is_static:
            return self._by_probabilities([_cells(row)], learner._context[None].copy())[0]
        try:
            drawn = learner._draw(self._n_draws)
        except FloatingPointError as error:
            raise InputError(str(error)) from None
        if self._counts_ties:
            drawn = self._offered[draws.tied(self._latest_scores())].tolist()
        return self._play(drawn)

    def many(self, rows: Any, contexts: Floats) -> list[Choice]:
        if self._is_static:
            rows = list(map(_cells, rows)) if isinstance(rows, list) else rows
            return self._by_probabilities(rows, contexts.copy())
        learner = self._roster.learner
        if not is_compiled(learner._state):
            return [self.one(None, context) for context in contexts]
        if self._counts_ties:
            scores, places = draws.scores_of(growth.innermost(learner)[1], self._offered)
            tied = draws.tied(draw_pages(learner, contexts, 1, scores=scores)[1][:, places])
            arms, ends = self._offered[tied.nonzero()[1]].tolist(), tied.sum(1).cumsum().tolist()
            return [self._play(arms[start:stop]) for start, stop in pairwise([0, *ends])]
        drawn = draw_pages(learner, contexts, self._n_draws)[0][:, :, 0]
        if self._n_draws > 1:
            return list(map(self._play, drawn.tolist()))
        # Making a Choice takes longer than scoring the arms, so rows share theirs.
        arms, uniform, random = drawn.ravel().tolist(), self._uniform, self._random
        own = {arm: self._choice(arm, 1) for arm in set(arms)}
        return [
            self._explore([arm]) if uniform and random() < uniform else own[arm] for arm in arms
        ]

    def page(self, row: Any, context: Any, k: int) -> list[Choice]:
        learner, size = self._roster.learner, len(self._offered)
        if k > size:
            raise InputError(
                f"k is {k:,}, but a page shows distinct arms and only {size:,} can be chosen here. "
                "Lower k, or offer more arms."
            )
        if k == 1:
            return [self.one(row, context)]
        learner._context[:] = context
        contexts = learner._context[None].copy()
        if self._is_static:
            weights = tiers(*self._question([_cells(row)], contexts), k)
            page, own = draw_by_tiers(weights, k, self._rng)
        elif self._ranks_ties:
            draw_pages(learner, contexts, 1)
            scores = np.full(learner.n_arms, -np.inf)
            scores[self._offered] = self._latest_scores()
            page, own = draw_by_tiers(tiers_of_ties(scores), k, self._rng)
        else:
            count = MOST_DRAWS if self._counts_ties else self._n_draws
            pages = draw_pages(learner, contexts, count, k)[0][0]
            page = pages[int(self._random() * count)]
            own = as_probabilities(pages.T, learner.n_arms)
        if self._random() < self._uniform:
            page = self._rng.permutation(self._offered)[:k]
        return [self._choice(arm, own.item(slot, arm)) for slot, arm in enumerate(page.tolist())]

    def _play(self, drawn: list[int]) -> Choice:
        """Any draw is as likely to be played, so its share is exact however the policy drew."""
        if self._uniform and self._random() < self._uniform:
            return self._explore(drawn)
        arm = drawn[int(self._random() * len(drawn)) if len(drawn) > 1 else 0]
        return self._choice(arm, drawn.count(arm) / len(drawn))

    def _explore(self, drawn: list[int]) -> Choice:
        arm = self._offered.item(int(self._random() * len(self._offered)))
        return self._choice(arm, drawn.count(arm) / len(drawn))

    def _choice(self, arm: int, own: float) -> Choice:
        """`own` is the arm's probability where the agent does not explore."""
        probability = (1 - self._uniform) * own + self._uniform / len(self._offered)
        return Choice(self._roster.arms.labels[arm], probability if probability < 1 else 1.0)

    def _by_probabilities(self, rows: Any, contexts: Floats) -> list[Choice]:
        offered, choices = self._offered, []
        policy, *question = self._question(rows, contexts)
        given = policy.action_probabilities(*question).take(offered, axis=1)
        shares = (1 - self._uniform) * given + self._uniform / len(offered)
        for row, totals in enumerate(shares.cumsum(axis=1)):
            place = totals.searchsorted(self._random() * totals.item(-1), "right")
            choices.append(self._choice(offered.item(place), given.item(row, place)))
        return choices

    def _question(self, rows: Any, contexts: Floats) -> tuple[Any, Any, Floats, slice, Any]:
        """A fixed policy, and what it is asked about."""
        learner = self._roster.learner
        mask = np.zeros((len(contexts), learner.n_arms), dtype=bool)
        mask[:, self._offered] = True
        return learner._policy, learner._problem.with_rows(rows), contexts, slice(len(mask)), mask

    def _latest_scores(self) -> Floats:
        scores, places = draws.scores_of(growth.innermost(self._roster.learner)[1], self._offered)
        return scores[places]

    def _reseed(self, seed: int) -> None:
        self._rng, self._pid = seeds.generator(seed, "exploration"), os.getpid()
        # The same numbers as one call for each would give, and sooner.
        ahead = map(np.ndarray.tolist, map(self._rng.random, repeat(64)))
        self._random = chain.from_iterable(ahead).__next__
        self._roster.learner._reseed(seeds.generator(seed, "policy"))


def _cells(row: Any) -> Any:
    """A model gets the row's own cells, and from a frame their types too."""
    return row if type(row) is dict or hasattr(row, "columns") else named_cells(row) or row


def label_of(arm: Any) -> Any:
    return arm.arm if isinstance(arm, Choice) else arm
