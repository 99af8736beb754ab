"""A policy in service."""

import copy
import os
import pickle
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, cast

import numpy as np

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.files import PathLike
from rebandit._utils.formatting import printable
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.logs.coding import Coding
from rebandit.policies._overlap import Seen, arm_hashes
from rebandit.policies._served import Served
from rebandit.policies._static import StaticPolicy
from rebandit.policies.custom import CustomPolicy
from rebandit.policies.learner import MOST_DRAWS
from rebandit.readers.spelling import TRUTH
from rebandit.service import draws, growth
from rebandit.service.agent_file import Contents, write_agent
from rebandit.service.arms import Standing, as_pool
from rebandit.service.draws import serving
from rebandit.service.roster import Roster
from rebandit.service.row_coder import RowCoder
from rebandit.service.row_forms import named_cells

_EVENT_VALUES, _UNRECORDED_VALUES = 32, 2**17
_NO_NEW_ARM = "A reward makes no new arm: correct the label, or call add_arm first."


class Choice(NamedTuple):
    """The `arm` to show, by its label, and the `probability` with which it was drawn. Log both."""

    arm: Any
    probability: float


class Agent:
    """Made by `train` or `load`. It takes rows as the log's table had them.

    A copy, a pickle and a forked process each make random draws of their own.

    >>> import pandas as pd
    >>> from rebandit import LinUCB, read_log, train
    >>> rows = {"arm": ["a", "b"] * 20, "click": [0, 1] * 20, "device": ["pc"] * 20 + ["tv"] * 20}
    >>> agent = train(LinUCB(), read_log(pd.DataFrame(rows)), floor=0.001)
    >>> agent.choose({"device": "tv"})
    Choice(arm='b', probability=0.999)
    """

    def __init__(self, contents: Contents, seed: int | None) -> None:
        learner, self._name, self._floor, self._exploration, catalogue, self._seen = contents[:6]
        self._roster = Roster(learner, catalogue, contents.standings)
        self._unrecorded: list[tuple[Any, int, float]] = []
        self._coder = RowCoder(cast(Coding, learner._problem.coding))
        self._is_static = isinstance(learner._policy, StaticPolicy)
        self._counts_ties = draws.draws_only_for_ties(growth.innermost(learner)[0])
        sampled = learner._policy.draws_at_random and not self._counts_ties
        self._n_draws = MOST_DRAWS if sampled else 1
        self._reseed(draws.fresh_seed() if seed is None else seed)

    def __getstate__(self) -> dict[str, Any]:
        with serving:
            contents = self._contents()
            saved = {f"_{name}": part for name, part in contents._asdict().items()}
            # A learner's pickle holds a user's object, but more arms need the class that made it.
            if isinstance(growth.innermost(contents.learner)[0], CustomPolicy):
                with suppress(pickle.PicklingError, AttributeError, TypeError):
                    pickle.dumps(contents.learner._policy)
                    saved["_policy"] = contents.learner._policy
            return saved

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """An older pickle has no standings, and the oldest no record of the events seen."""
        learner = saved["_learner"]
        learner._policy = saved.get("_policy", learner._policy)
        saved = {"_seen": Seen.nothing(), "_standings": bytes(learner.n_arms)} | saved
        Agent.__init__(self, Contents(*(saved[f"_{name}"] for name in Contents._fields)), None)
        self._unrecorded = saved.get("_unrecorded", [])

    def __copy__(self) -> "Agent":
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        return f"Agent({printable(self._name)}, {len(self.arms):,} arms, floor={self._floor:g})"

    @property
    def arms(self) -> tuple[Any, ...]:
        """The labels of its arms, but for those that are removed or had left the log's pools."""
        with serving:
            return self._roster.arms.on_offer()

    def choose(self, row: Any, pool: Iterable[Hashable] | None = None) -> Choice:
        """Choose an arm.

        Parameters
        ----------
        row : dict
            The features' columns, as in the log; or a Series, a named tuple or a frame of one row.
            Other keys are ignored, and an unseen category counts as none of the known ones. A
            vector is taken to be coded already.
        pool : list of labels, optional
            The arms on offer; by default `arms`. A new label becomes a new arm, and a removed arm
            is passed over.

        Returns
        -------
        Choice
            With the `arm` and its `probability`.
        """
        context = self._coder.code(row)
        with serving:
            roster = self._roster
            offered = roster.offer(None if pool is None else as_pool(pool)).playable
            if not (size := len(offered)):
                raise InputError(
                    "every arm of this pool has been removed, so there is none to choose. To put "
                    "one back, use add_arm."
                )
            if self._pid != os.getpid():
                self._reseed(draws.seed_after_fork(self._rng))
            learner, random = roster.learner, self._rng.random
            learner._offer(offered)
            learner._context[:] = context
            uniform = 1 - (1 - self._exploration) * (1 - min(self._floor * size, 1.0))
            if self._is_static:
                given = self._static_probabilities(row, offered)
                probabilities = (1 - uniform) * given + uniform / size
                totals = probabilities.cumsum()
                place = np.searchsorted(totals, random() * totals[-1], side="right")
                arm, probability = offered[place], float(probabilities[place])
                return Choice(roster.arms.labels[arm], min(probability, 1.0))
            try:
                drawn = learner._draw(self._n_draws)
            except FloatingPointError as error:
                raise InputError(str(error)) from None
            if self._counts_ties:
                drawn = draws.tied_arms(growth.innermost(learner)[1], offered)
            # Any draw is as likely to be played, so its share is exact however the policy drew.
            if uniform and random() < uniform:
                arm = int(offered[int(random() * size)])
            else:
                arm = drawn[int(random() * len(drawn)) if len(drawn) > 1 else 0]
            probability = (1 - uniform) * drawn.count(arm) / len(drawn) + uniform / size
            return Choice(roster.arms.labels[arm], min(probability, 1.0))

    def learn(
        self, row: Any, arm: Hashable, reward: float, pool: Iterable[Hashable] | None = None
    ) -> None:
        """Learn from an event, however long after its choice.

        Parameters
        ----------
        row : dict
            As for `choose`.
        arm : label or Choice
            The arm shown, which may have been removed since. An unknown one is refused.
        reward : float
        pool : list of labels, optional
            The arms that were on offer, which pseudo-rewards need; by default the latest pool.
        """
        context, arm = self._coder.code(row), _label_of(arm)
        value = TRUTH.get(str(reward).lower(), reward)
        value = checks.number("reward", value, -checks.LARGEST_VALUE, checks.LARGEST_VALUE)
        with serving:
            roster = self._roster
            if pool is not None:
                if not roster.arms.lists(listed := as_pool(pool), arm):
                    raise InputError(f"arm {arm!r} is not in the pool")
                named = roster.offer(listed).named
                roster.learner._offer(named)
            number = roster.arms.number(arm, _NO_NEW_ARM)
            roster.fit()
            roster.learner.update(context, number, value)
            if roster.learner._policy.learns:
                self._unrecorded.append((roster.learner._context.copy(), number, value))
                if len(self._unrecorded) * (_EVENT_VALUES + len(context)) > _UNRECORDED_VALUES:
                    self._record()

    def add_arm(self, arm: Hashable, features: Any = None, *, exact: bool = False) -> None:
        """Put a new arm on offer, or an earlier one with all that was learnt of it.

        Parameters
        ----------
        arm : label
        features : dict or vector, optional
            Its row of the table of items. By default that table's own row, if it has one, and else
            the mean of the known arms' features.
        exact : bool
            Add it even if it differs from a known arm only in case, spaces or a last full stop.
            From then on, every arm must be spelt exactly.
        """
        with serving:
            self._roster.add(_label_of(arm), features, exact)

    def remove_arm(self, arm: Hashable) -> None:
        """Never choose this arm, even from a pool that names it, until `add_arm` puts it back.

        Parameters
        ----------
        arm : label
            Its late rewards can still be learnt.
        """
        with serving:
            self._roster.remove(_label_of(arm))

    def save(self, path: PathLike) -> None:
        """Write an .npz file, which holds no pickle, in one step. `load` reads it."""
        with serving:
            write_agent(self._contents(), path)

    def _as_it_stands(self) -> Served:
        """What an evaluator makes of an agent."""
        with serving:
            contents = self._contents()
            standings = np.frombuffer(contents.standings, np.uint8)
            barred = standings >= Standing.LEFT, standings == Standing.REMOVED
            mixture = self._exploration, self._floor
            return Served(contents.learner, *mixture, contents.seen, repr(self), *barred)

    def _contents(self) -> Contents:
        self._roster.fit()
        learner, standings = (
            growth.trimmed(self._roster.learner, self._roster.arms),
            bytes(self._roster.arms.standings),
        )
        settings = self._name, self._floor, self._exploration
        return Contents(learner, *settings, self._roster.catalogue, self._record(), standings)

    def _reseed(self, seed: int) -> None:
        self._rng, self._pid = seeds.generator(seed, "exploration"), os.getpid()
        self._roster.learner._reseed(seeds.generator(seed, "policy"))

    def _record(self) -> Seen:
        """Hashing events one by one would take longer than learning from them."""
        if self._unrecorded:
            contexts, arms, rewards = map(np.array, zip(*self._unrecorded, strict=True))
            problem, self._unrecorded = (
                growth.problem_of(self._roster.learner, self._roster.arms),
                [],
            )
            self._seen = self._seen.adding(problem, contexts, arm_hashes(problem)[arms], rewards)
        return self._seen

    def _static_probabilities(self, row: Any, offered: Indices) -> Floats:
        learner = self._roster.learner
        mask = np.zeros((1, learner.n_arms), dtype=bool)
        mask[0, offered] = True
        # A model gets the row's own cells, and from a frame their types too.
        if type(row) is not dict and not hasattr(row, "columns"):
            row = named_cells(row) or row
        problem, contexts = learner._problem.with_rows([row]), learner._context[None].copy()
        rows = learner._policy.action_probabilities(problem, contexts, slice(1), mask)
        return np.asarray(rows[0, offered])


def _label_of(arm: Any) -> Any:
    return arm.arm if isinstance(arm, Choice) else arm
