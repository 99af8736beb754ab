"""A user's policy, made to look like a built-in one to every evaluator."""

import copy
import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from rebandit._utils.user_code import call_user_code
from rebandit.checks import Arrays
from rebandit.errors import InputError
from rebandit.kernels.protocol import State
from rebandit.policies import custom_states
from rebandit.policies._problem import NEEDS_ARM_FEATURES
from rebandit.policies.base import Policy, Problem
from rebandit.policies.learner import StoredPolicy

_SUPPLIED = ("n_arms", "n_features", "arm_features", "rng", "seed")
_NOT_A_POLICY = (
    "policy must be a policy such as LinUCB(alpha=1), or a class or an object with the methods "
    "select(context, pool) and update(context, arm, reward)"
)


class CustomPolicy(Policy):
    """Makes a fresh learner for each run: by calling a class or a function, or by a deep copy."""

    def __init__(self, source: Any, settings: Mapping[str, Any]) -> None:
        self._source = source
        self._settings = dict(settings)
        self._name = getattr(source, "__name__", type(source).__name__)
        self._is_recipe = isinstance(source, type) or not hasattr(source, "select")
        self._supplied: list[str] = []
        self._latest: Any = None
        if not self._is_recipe or isinstance(source, type):
            _check_methods(source, self._name)
        if self._is_recipe:
            self._supplied = _supplied_arguments(source, self._name, self._settings)
        elif settings:
            raise InputError(f"{self._name} is an object, not a class, so it takes no settings")

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._settings.items())
        return f"{self._name}({settings})"

    @property
    def is_user_code(self) -> bool:
        return True

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        learner = self._make(problem, rng) if self._is_recipe else self._copy()
        name = type(learner).__name__
        _check_methods(learner, name if self._name == name else f"what {self._name} returns")
        style = pool_style(learner.select)
        if isinstance(learner, tuple) and hasattr(learner, "_fields"):
            return custom_states.compiled_state(learner, problem.n_features, style)
        return custom_states.InterpretedState(learner, style)

    def stored(self, state: Any) -> StoredPolicy:
        """The user's learner is stored whole, as an object of which a run takes a copy."""
        return StoredPolicy(type(self).__name__, {"source": state.learner, "settings": {}}, {})

    def learnt(self, state: Any) -> Arrays:
        return custom_states.numeric_attributes(state.learner)

    def restore(self, state: Any, arrays: Arrays) -> None:
        custom_states.set_attributes(state.learner, arrays)

    def _make(self, problem: Problem, rng: np.random.Generator) -> Any:
        known: dict[str, Any] = {"n_arms": problem.n_arms, "n_features": problem.n_features}
        rows = problem.arm_features
        known |= {"rng": rng, "arm_features": None if rows is None else rows.copy()}
        if "seed" in self._supplied:
            known["seed"] = int(rng.integers(2**31))
        supplied = {name: known[name] for name in self._supplied}
        # Without arm features, the parameter's default applies.
        if "arm_features" in supplied and rows is None:
            parameter = inspect.signature(self._source).parameters["arm_features"]
            if parameter.default is parameter.empty:
                raise InputError(f"{self._name} {NEEDS_ARM_FEATURES}")
            del supplied["arm_features"]
        learner = call_user_code(self._source, **supplied, **copy.deepcopy(self._settings))
        if learner is self._latest and hasattr(learner, "select"):
            raise InputError(
                f"{self._name} returns the same object twice: each run needs a new one"
            )
        self._latest = learner
        return learner

    def _copy(self) -> Any:
        try:
            return copy.deepcopy(self._source)
        except (TypeError, copy.Error) as error:
            raise InputError(
                f"each run needs a copy of this {self._name}, which cannot be copied ({error}). "
                "Pass its class, or a function that makes one."
            ) from None


def as_policy(source: Any, settings: Mapping[str, Any] | None = None) -> Policy:
    """The policy itself, or one for a class, a function that makes a learner, or a learner."""
    settings = dict(settings or {})
    if isinstance(source, partial) and not source.args:
        return as_policy(source.func, source.keywords | settings)
    if isinstance(source, type) and issubclass(source, Policy):
        _supplied_arguments(source, source.__name__, settings)
        return call_user_code(source, **settings).simplified()
    if hasattr(source, "_as_it_stands") and not isinstance(source, type):
        source = source._as_it_stands()  # an agent
    if isinstance(source, Policy):
        if settings:
            raise InputError(f"{source!r} is an object, not a class, so it takes no settings")
        return source.simplified()
    if not (callable(source) or hasattr(source, "select")):
        raise InputError(f"{_NOT_A_POLICY}, not {source!r}")
    return CustomPolicy(source, settings)


def with_settings(factory: Callable[..., Any], settings: Mapping[str, Any]) -> Any:
    """`factory(**settings)`, put off until each run if the factory asks for what a run supplies."""
    awaited = inspect.signature(factory).parameters.keys() - settings.keys()
    return partial(factory, **settings) if awaited & set(_SUPPLIED) else factory(**settings)


def pool_style(select: Callable[..., Any]) -> str:
    """How a bound `select` takes the pool: "position", "keyword" or "none"."""
    try:
        parameters = list(inspect.signature(select).parameters.values())
    except ValueError:
        return "position"
    for place, parameter in enumerate(parameters):
        second = place == 1 and parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        if parameter.name == "pool":
            return "position" if second else "keyword"
    for parameter in parameters[:2]:
        if parameter.kind == parameter.VAR_POSITIONAL:
            return "position"
    # Under another name, a second argument with a real default is a setting, not the pool.
    spare = [p for p in parameters[1:2] if p.kind <= p.POSITIONAL_OR_KEYWORD]
    return "position" if spare and spare[0].default in (None, spare[0].empty) else "none"


def _check_methods(learner: Any, name: str) -> None:
    for method in ("select", "update"):
        if not callable(getattr(learner, method, None)):
            raise InputError(f"{_NOT_A_POLICY}, but {name} has no method {method}")
    if isinstance(learner, type):
        return
    style = pool_style(learner.select)
    calls = {
        "select(context, pool)": (learner.select, 1 + (style == "position"), style == "keyword"),
        "update(context, arm, reward)": (learner.update, 3, False),
    }
    for form, (bound, n_arguments, pool_by_name) in calls.items():
        try:
            inspect.signature(bound).bind(
                *range(n_arguments), **{"pool": 0} if pool_by_name else {}
            )
        except TypeError as error:
            raise InputError(f"{name} cannot be called as {form}: {error}") from None
        except ValueError:
            continue  # written in C, without a signature


def _supplied_arguments(factory: Any, name: str, settings: Mapping[str, Any]) -> list[str]:
    """Which of `_SUPPLIED` the factory takes. It is refused if it cannot be called."""
    try:
        signature = inspect.signature(factory)
    except ValueError:
        return []
    supplied = [key for key in _SUPPLIED if key in signature.parameters and key not in settings]
    try:
        signature.bind(**dict.fromkeys(supplied), **settings)
    except TypeError as error:
        raise InputError(
            f"{name}({', '.join(signature.parameters)}) cannot be made: {error}. Each run supplies "
            f"{', '.join(_SUPPLIED)} to arguments of those names. Give any other argument as "
            "a setting, or with functools.partial."
        ) from None
    return supplied
