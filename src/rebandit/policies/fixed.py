"""A policy that never learns: each arm's probability, from a function, numbers or a model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import is_jitted

from rebandit import checks
from rebandit._utils.user_code import call_user_code
from rebandit.checks import Arrays, Floats, Indices, Mask, Offsets
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel
from rebandit.kernels.protocol import State
from rebandit.logs.cells import LogCells
from rebandit.logs.contexts import Contexts
from rebandit.logs.labelled import arm_places, labelled
from rebandit.logs.log import Log
from rebandit.logs.pools import Pools
from rebandit.logs.row_labels import lined_up
from rebandit.policies._model_inputs import takes_cells
from rebandit.policies._pages import refuse_table_by_slot
from rebandit.policies._static import NO_ARM_ON_OFFER, StaticPolicy
from rebandit.policies.base import Problem
from rebandit.policies.given_numbers import SUM_TOLERANCE, Numbers, as_numbers, check_rows
from rebandit.policies.learner import StoredPolicy
from rebandit.policies.trained_model import READINGS, TrainedModel, is_model

_REMEMBERED_LABELS = 256


@kernel
def _pool_mass(probabilities: Floats, pool: Indices, n_arms: int) -> float:
    """The probability of the pool's arms together, once the probabilities are checked."""
    if len(probabilities) != n_arms:
        raise InputError("probabilities must return one number for each arm")
    total = mass = 0.0
    for probability in probabilities:
        if not probability >= 0:
            raise InputError("probabilities must return no negative number and no NaN")
        total += probability
    if abs(total - 1) > SUM_TOLERANCE:
        raise InputError("probabilities must return numbers that add up to 1")
    for arm in pool:
        mass += probabilities[arm]
    if mass == 0:
        raise InputError(NO_ARM_ON_OFFER)
    return mass


@kernel
def draw_arm(probabilities: Floats, pool: Indices, n_arms: int, rng: np.random.Generator) -> int:
    remaining = rng.random() * _pool_mass(probabilities, pool, n_arms)
    drawn = pool[0]
    for arm in pool:
        if probabilities[arm] > 0 and remaining >= 0:
            drawn = arm
            remaining -= probabilities[arm]
    return drawn


class _PlainFunction:
    """What a Python function gives for its own copy of the context, in the order of the arms."""

    def __init__(self, function: Callable[[Floats], Any], problem: Problem) -> None:
        self._function, self._n_arms = function, problem.n_arms
        self._places = lru_cache(_REMEMBERED_LABELS)(
            lambda labels, default: arm_places("probabilities", labels, problem.names, default)
        )

    def __call__(self, context: Floats) -> Floats:
        values, labels, _, default = labelled(call_user_code(self._function, context.copy()))
        if labels is None:
            return checks.finite_array("probabilities", values, ("arms",))
        values = values[0] if np.shape(values) == (1, len(labels)) else values
        placed = np.zeros(self._n_arms)
        placed[self._places(labels, default)] = checks.finite_array(
            "probabilities", values, ("arms",)
        )
        return placed


@dataclass
class InterpretedFixedState:
    probabilities: Callable[..., Floats]
    n_arms: int
    rng: np.random.Generator

    def select(self, context: Floats, pool: Indices) -> int:
        return draw_arm(self.probabilities(context), pool, self.n_arms, self.rng)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        """It learns nothing."""


@cache
def _compiled_state(probabilities: Any) -> Any:
    class CompiledFixedState(NamedTuple):
        n_arms: int
        rng: np.random.Generator

        def select(self, context: Floats, pool: Indices) -> int:
            return draw_arm(probabilities(context), pool, self.n_arms, self.rng)

        def update(self, context: Floats, arm: int, reward: float) -> None:
            """It learns nothing."""

    return CompiledFixedState


# Version 1 pickles name that class with its fields, and call this to rebuild a compiled state.
_new_state = InterpretedFixedState


class ConstantProbabilities(NamedTuple):
    probabilities: Floats
    rng: np.random.Generator

    def select(self, context: Floats, pool: Indices) -> int:
        return draw_arm(self.probabilities, pool, len(self.probabilities), self.rng)

    def update(self, context: Floats, arm: int, reward: float) -> None:
        """It learns nothing."""


class _ModelState(InterpretedFixedState):
    def select(self, context: Floats, pool: Indices) -> int:
        offered = np.isin(np.arange(self.n_arms), pool)[None]
        given = self.probabilities(context[None].copy(), slice(1), offered)[0]
        return draw_arm(given, pool, self.n_arms, self.rng)


@dataclass(frozen=True)
class Fixed(StaticPolicy):
    """Draws an arm with given probabilities, rescaled to the pool on offer.

    Parameters
    ----------
    probabilities : function, vector or table
        A function from a context to K probabilities that add up to 1; one decorated with
        `numba.njit` runs at kernel speed. Or K such numbers, or a (T, K) table with a row for each
        event of one log. A dict, Series or table, given or returned, is matched to the arms by
        its labels, and a DataFrame's rows to the events by its index. On a page they are the first
        slot's probabilities, and the other slots are drawn without replacement.

    Examples
    --------
    >>> Fixed(lambda x: [0, 1] if x[0] > 0 else [1, 0]).start(2, 1).select([0.5])
    1
    >>> Fixed({"old": 0.9, "new": 0.1})
    Fixed(probabilities={'old': 0.9, 'new': 0.1})
    """

    probabilities: Any

    def __post_init__(self) -> None:
        given = self.probabilities
        if not (callable(given) or isinstance(given, Numbers | TrainedModel)):
            if is_model(given):
                raise InputError("probabilities is a model: use Fixed.from_model")
            object.__setattr__(self, "probabilities", as_numbers(given))
        if self.vector is not None:
            object.__setattr__(self, "uses_context", False)

    @classmethod
    def from_model(cls, model: Any, *, greedy: bool = False, arms: str | None = None) -> "Fixed":
        """The policy of a trained model, which is called on blocks of rows.

        Parameters
        ----------
        model : object
            With `predict_proba`, which gives each arm's probability. Or else with `predict`, which
            gives the arm, or a score for each arm. Columns are matched to the arms by their labels,
            or by `classes_`. One trained on a DataFrame gets those columns, with the own cells of
            the log's table.
        greedy : bool
            Play the likeliest arm of `predict_proba`, in place of drawing one.
        arms : "names" or "numbers", optional
            Whether the model's integers are the arms' names or their numbers, as in `log.actions`.
            It is asked for where the log cannot tell.
        """
        if not is_model(model):
            raise InputError(f"model must have predict or predict_proba, and {model!r} has neither")
        reading = None if arms is None else checks.option("arms", arms, READINGS)
        return cls(TrainedModel(model, bool(greedy), reading))

    @property
    def vector(self) -> Numbers | None:
        given = self.probabilities
        return given if isinstance(given, Numbers) and given.values.ndim == 1 else None

    @property
    def works_on_blocks(self) -> bool:
        return self.vector is None and not callable(self.probabilities)

    def for_events(self, n_events: int, order: Offsets | None = None) -> "Fixed":
        """This policy for a log of so many events, which are then put in `order`."""
        given = self.probabilities
        if not isinstance(given, Numbers) or self.vector is not None:
            return self
        if given.rows is not None and len(given.values) != n_events:
            return self  # its labels may yet tell which rows are the events'
        checks.same_length(probabilities=len(given.values), log=n_events)
        return self if order is None else Fixed(given.in_order(order))

    def for_log(self, log: Log, only: Mask | None = None) -> "Fixed":
        if isinstance(self.probabilities, TrainedModel) and only is None:
            self.probabilities.check(log)
        return self

    def reads_cells(self, problem: Problem) -> bool:
        given = self.probabilities
        return isinstance(given, TrainedModel) and takes_cells(given.model, problem)

    def constant_probabilities(self, problem: Problem) -> Floats | None:
        return None if self.vector is None else self.vector.by_arm(problem)

    def unscaled_probabilities(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask | None
    ) -> Floats:
        given = self.probabilities
        if self.vector is not None:
            return super().unscaled_probabilities(problem, contexts, events, offered)
        if isinstance(given, TrainedModel):
            rows = given.probabilities(problem, contexts, events, offered)
        elif isinstance(given, Numbers):
            rows = given.by_arm(problem, events)
        else:
            rows = np.empty((len(contexts), problem.n_arms))
            if is_jitted(given):
                call_user_code(_compiled_fill(), given, np.array(contexts), rows)
            else:
                _fill(_PlainFunction(given, problem), contexts, rows)
        check_rows(rows)
        return rows

    def probability_blocks(
        self, problem: Problem, contexts: Contexts, pools: Pools, label: str | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        policy, given = self, self.probabilities
        if isinstance(given, Numbers) and self.vector is None:
            if given.rows is not None and isinstance(problem.cells, LogCells):
                values = lined_up(given.values, given.rows, problem.cells)
                policy = Fixed(given := replace(given, values=values, rows=None))
            checks.same_length(probabilities=len(given.values), log=len(contexts))
            if isinstance(problem.cells, LogCells):
                refuse_table_by_slot(given.values, problem.cells.log)
        return StaticPolicy.probability_blocks(policy, problem, contexts, pools, label)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        given = self.probabilities
        if self.vector is not None:
            return ConstantProbabilities(np.array(given.by_arm(problem)), rng)
        if isinstance(given, TrainedModel):
            return _ModelState(partial(given.probabilities, problem), problem.n_arms, rng)
        if isinstance(given, Numbers):
            raise InputError(
                "a table of probabilities is for one log, and has no rows for new events. Give "
                "Fixed a function or a vector, or use Fixed.from_model."
            )
        if is_jitted(given):
            return _compiled_state(given)(problem.n_arms, rng)
        return InterpretedFixedState(_PlainFunction(given, problem), problem.n_arms, rng)

    def learnt(self, state: State) -> Arrays:
        return {}

    def stored(self, state: State) -> StoredPolicy:
        if self.vector is None:
            return super().stored(state)
        values, labels = self.vector.values.tolist(), self.vector.labels
        plain = dict(zip(labels, values, strict=True)) if labels else values
        return StoredPolicy("Fixed", {"probabilities": plain}, {})


def _fill(probabilities: Callable[[Floats], Floats], contexts: Floats, found: Floats) -> None:
    for event in range(len(contexts)):
        given = probabilities(contexts[event])
        if len(given) != found.shape[1]:
            raise InputError("probabilities must return one number for each arm")
        for arm in range(len(given)):
            found[event, arm] = given[arm]


@cache
def _compiled_fill() -> Any:
    """Never cached on disk: the user's function is compiled into it."""
    return njit(_fill)
