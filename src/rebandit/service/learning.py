"""Checking the outcomes that an agent is told of, teaching them, and keeping a record of them."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils.column_names import key
from rebandit.checks import LARGEST_VALUE, Floats, Indices, frozen
from rebandit.errors import InputError
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import State, update
from rebandit.logs.labels import label
from rebandit.logs.pages import LAST_POSITION, MOST_SLOTS
from rebandit.policies._overlap import Seen, arm_hashes
from rebandit.policies._slot_effects import SlotEffects
from rebandit.readers.spelling import TRUTH
from rebandit.service import growth
from rebandit.service.agent_file import Contents
from rebandit.service.batches import Block, row_by_row
from rebandit.service.choosing import label_of
from rebandit.service.roster import Roster
from rebandit.service.row_forms import each_row, named_cells

Pool = tuple[Any, ...] | None
Outcome = tuple[Any, float, int | None]  # the arm's label, the reward and the position

_EVENT_VALUES, _UNRECORDED_VALUES = 32, 2**17
_NO_NEW_ARM = "A reward makes no new arm: correct the label, or call add_arm first."


@Loop
def _update_each(
    state: State,
    contexts: Floats,
    context: Floats,
    arms: Indices,
    rewards: Floats,
    start: int,
    stop: int,
) -> None:
    for row in range(start, stop):
        for feature in range(len(context)):
            context[feature] = contexts[row, feature]
        update(state, context, int(arms[row]), rewards[row])


class Teacher:
    """`positions` are those of the training log. The caller holds the lock."""

    def __init__(self, roster: Roster, contents: Contents) -> None:
        self._roster, self._seen, self.positions = roster, contents.seen, contents.positions
        self.effects = SlotEffects.from_plain(contents.slot_effects)
        self.unrecorded: list[tuple[Any, int, float]] = []
        self._column = key(getattr(roster.learner._problem.coding, "position", None) or "position")
        self.page_sizes: set[int] = set()  # of what this copy has served

    def one(self, row: Any, context: Any, arm: Any, reward: Any, position: Any, pool: Pool) -> None:
        arm, reward, position = label_of(arm), _reward(reward), self._position(position, row)
        (number,), learner = self._numbers([arm], pool), self._roster.learner
        learner.update(context, number, self._corrected(number, reward, position))
        self._keep([(learner._context.copy(), number, reward)])

    def checked(self, rows: Any, *columns: list[Any], pool: Pool) -> list[Outcome]:
        """A batch's arms, rewards and positions, once nothing in them can be refused."""
        passed = set()

        def outcome(arm: Any, reward: Any, position: Any, row: Any = None) -> Outcome:
            if (own := _key(arm := label_of(arm))) not in passed:
                self._check_arm(arm, pool)
                passed.add(own)
            return arm, _reward(reward), self._position(position, row)

        needs_rows = len(self.positions) > 1 and any(each is None for each in columns[2])
        cells = [each_row(rows)] if needs_rows else []
        outcomes: list[Outcome] = row_by_row(outcome, *columns, *cells)
        slots = {*self.effects.positions, *(each[2] for each in outcomes)} - {None}
        checks.count("the number of positions", len(slots), 0, MOST_SLOTS)
        return outcomes

    def many(self, block: Block, outcomes: list[Outcome], pool: Pool) -> None:
        arms, rewards, positions = zip(*outcomes[block.start : block.stop], strict=True)
        distinct = dict(zip(keys := list(map(_key, arms)), arms, strict=True))
        known = dict(zip(distinct, self._numbers(distinct.values(), pool), strict=True))
        numbers, learner = list(map(known.__getitem__, keys)), self._roster.learner
        taught = frozen(list(map(self._corrected, numbers, rewards, positions)), np.float64)
        data = block.contexts, learner._context, frozen(numbers, np.int32), taught
        run, start = _update_each.bind(learner._state, *data), 0
        # An arm that the latest pool lacks joins it at its first event, as in Learner.update.
        for stop in sorted(map(numbers.index, {*numbers} - {*learner._pool.tolist()})):
            run(start, stop)
            learner._offer(np.union1d(learner._pool, [numbers[start := stop]]))
        run(start, len(numbers))
        self._keep(zip(block.contexts.copy(), numbers, rewards, strict=True))

    def record(self) -> Seen:
        """Hashing events one by one would take longer than learning from them."""
        if self.unrecorded:
            contexts, arms, rewards = map(np.array, zip(*self.unrecorded, strict=True))
            problem = growth.problem_of(self._roster.learner, self._roster.arms)
            self._seen = self._seen.adding(problem, contexts, arm_hashes(problem)[arms], rewards)
            self.unrecorded = []
        return self._seen

    def _keep(self, events: Iterable[tuple[Any, int, float]]) -> None:
        if (learner := self._roster.learner)._policy.learns:
            self.unrecorded += events
            if len(self.unrecorded) * (_EVENT_VALUES + learner.n_features) > _UNRECORDED_VALUES:
                self.record()

    def _check_arm(self, arm: Any, pool: Pool) -> None:
        if pool is None:
            self._roster.arms.number(arm, _NO_NEW_ARM)
        elif not self._roster.arms.lists(pool, arm):
            raise InputError(f"arm {arm!r} is not in the pool")

    def _numbers(self, arms: Any, pool: Pool) -> list[int]:
        """Those of some arms, once the learner has them and their pool."""
        roster = self._roster
        if pool is not None:
            for arm in arms:
                self._check_arm(arm, pool)
            named = roster.offer(pool).named
            roster.learner._offer(named)
        numbers = [roster.arms.number(arm, _NO_NEW_ARM) for arm in arms]
        roster.fit()
        return numbers

    def _corrected(self, arm: int, reward: float, position: int | None) -> float:
        if position is None:
            return reward
        self.effects.observe(arm, position, reward)
        within_range = self._roster.learner._policy.is_user_code
        return float(self.effects.corrected(reward, position, within_range).item())

    def _position(self, given: Any, row: Any) -> int | None:
        """That given, or else the row's own, or else a single choice's: the first."""
        known = self.positions
        if given is None and len(known) > 1:
            cells = (named_cells(row) or {}).items()
            given = next((cell for name, cell in cells if key(name) == self._column), None)
            if given is None and self.page_sizes != {1}:
                raise InputError(
                    "the position is missing. This agent was trained on pages, and would take a "
                    "low slot for a poor arm. Give position (positions, for learn_many), counted "
                    f"as in its log: from {known[0]} to {known[-1]}."
                )
            given = known[0] if given is None else given
        if given is None:
            return None
        if not re.fullmatch("[0-9]{1,10}", text := label(given)) or int(text) > LAST_POSITION:
            raise InputError(f"position must be a whole number from 0 or 1, not {repr(given)[:60]}")
        if known and int(text) < known[0]:
            raise InputError(
                f"position is {text}, but the first slot of this agent's log is {known[0]}, so "
                f"rewards would go to the wrong slots. Count from {known[0]}."
            )
        return int(text)


def _reward(given: Any) -> float:
    if type(given) in (float, int) and abs(given) <= LARGEST_VALUE:
        return float(given)
    value = TRUTH.get(str(given).lower(), given)
    return checks.number("reward", value, -LARGEST_VALUE, LARGEST_VALUE)


def _key(arm: Any) -> tuple[type, str]:
    """A label may not be hashable, and 1 is not the label True."""
    return type(arm), str(arm)
