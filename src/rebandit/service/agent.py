"""A policy in service."""

import copy
import pickle
from collections import deque
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any, cast

import numpy as np

from rebandit import checks
from rebandit._utils.files import PathLike
from rebandit._utils.formatting import printable
from rebandit.errors import InputError
from rebandit.logs.coding import Coding
from rebandit.policies._overlap import Seen
from rebandit.policies._served import Served
from rebandit.policies.custom import CustomPolicy
from rebandit.service import batches, draws, growth
from rebandit.service.agent_file import Contents, write_agent
from rebandit.service.arms import Standing, as_pool
from rebandit.service.choosing import Choice as Choice
from rebandit.service.choosing import Chooser, label_of
from rebandit.service.draws import serving
from rebandit.service.learning import Teacher
from rebandit.service.roster import Roster
from rebandit.service.row_coder import RowCoder
from rebandit.service.row_forms import each_row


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
        learner, self._name, self._floor, self._exploration, catalogue = contents[:5]
        self._roster = Roster(learner, catalogue, contents.standings)
        self._coder = RowCoder(cast(Coding, learner._problem.coding))
        self._teacher = Teacher(self._roster, contents)
        seed = draws.fresh_seed() if seed is None else seed
        self._chooser = Chooser(self._roster, self._exploration, self._floor, seed)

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
        """Older pickles have no slots, then no standings, then no record of the events seen."""
        learner = saved["_learner"]
        learner._policy = saved.get("_policy", learner._policy)
        saved = {"_seen": Seen.nothing(), "_standings": bytes(learner.n_arms)} | saved
        parts = {name: saved[f"_{name}"] for name in Contents._fields if f"_{name}" in saved}
        Agent.__init__(self, Contents(**parts), None)
        self._teacher.unrecorded = saved.get("_unrecorded", [])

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
            self._chooser.offer(as_pool(pool))
            self._teacher.page_sizes.add(1)
            return self._chooser.one(row, context)

    def choose_many(self, rows: Any, pool: Iterable[Hashable] | None = None) -> list[Choice]:
        """Choose an arm for each row, as `choose` would in turn.

        Parameters
        ----------
        rows : DataFrame or list of dicts
            A pandas or Polars frame, a list of any rows that `choose` takes, or a 2-D array of
            coded rows.
        pool : list of labels, optional
            As for `choose`. It is that of every row.

        Returns
        -------
        list of Choice
            In the order of the rows.
        """
        listed, choices = batches.shared_pool(pool, self._roster.arms), list[Choice]()
        n_arms = len(self._roster.arms.labels) + len(listed or ())
        for block in batches.blocks(batches.as_batch(rows), self._coder, n_arms):
            with serving:
                self._chooser.offer(listed)
                self._teacher.page_sizes.add(1)
                try:
                    choices += self._chooser.many(block.rows, block.contexts)
                except InputError:  # to name the row
                    each = each_row(block.rows), block.contexts
                    choices += batches.row_by_row(self._chooser.one, *each, start=block.start)
        return choices

    def rank(self, row: Any, k: int, pool: Iterable[Hashable] | None = None) -> list[Choice]:
        """Fill a page of several slots with distinct arms.

        Parameters
        ----------
        row : dict
            As for `choose`.
        k : int
            The number of slots, which is at most that of the arms on offer.
        pool : list of labels, optional
            As for `choose`.

        Returns
        -------
        list of Choice
            One for each slot, best first. A `probability` is that of its arm in its slot, whatever
            the other slots hold.
        """
        context, k = self._coder.code(row), checks.count("k", k)
        with serving:
            self._chooser.offer(as_pool(pool))
            self._teacher.page_sizes.add(k)
            return self._chooser.page(row, context, k)

    def learn(
        self,
        row: Any,
        arm: Hashable,
        reward: float,
        pool: Iterable[Hashable] | None = None,
        position: int | None = None,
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
        position : int, optional
            The arm's slot, counted as in the log, whose effect is taken out of the reward. After
            training on pages it is needed, unless the row holds it or only `choose` has been used.
        """
        context = self._coder.code(row)
        with serving:
            self._teacher.one(row, context, arm, reward, position, as_pool(pool))

    def learn_many(
        self,
        rows: Any,
        arms: Iterable[Hashable],
        rewards: Iterable[float],
        pool: Iterable[Hashable] | None = None,
        positions: Iterable[int] | None = None,
    ) -> None:
        """Learn from each event, as `learn` would in turn. If one is refused, none is learnt.

        Parameters
        ----------
        rows : DataFrame or list of dicts
            As for `choose_many`.
        arms, rewards : list, array or Series
            A label or Choice, and a reward, for each row. A Series is matched to a frame's index.
        pool : list of labels, optional
            As for `learn`. It is that of every row.
        positions : list, array or Series, optional
            Each row's `position`, as for `learn`.
        """
        rows, columns = batches.beside(rows, arms=arms, rewards=rewards, positions=positions)
        listed = batches.shared_pool(pool, self._roster.arms)
        # Blocks are coded again when they are learnt, so that only the last need be kept.
        last = deque(batches.blocks(rows, self._coder), maxlen=1)
        with serving:
            outcomes = self._teacher.checked(rows, *columns, pool=listed)
            for block in batches.blocks(rows, self._coder) if last and last[0].start else last:
                self._teacher.many(block, outcomes, listed)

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
            self._roster.add(label_of(arm), features, exact)

    def remove_arm(self, arm: Hashable) -> None:
        """Never choose this arm, even from a pool that names it, until `add_arm` puts it back.

        Parameters
        ----------
        arm : label
            Its late rewards can still be learnt.
        """
        with serving:
            self._roster.remove(label_of(arm))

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
        roster, teacher = self._roster, self._teacher
        roster.fit()
        return Contents(
            growth.trimmed(roster.learner, roster.arms),
            *(self._name, self._floor, self._exploration, roster.catalogue, teacher.record()),
            *(bytes(roster.arms.standings), teacher.positions, teacher.effects.plain()),
        )
