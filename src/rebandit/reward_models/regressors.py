"""A user's regressor, fitted afresh on some of a log's events."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils.user_code import call_user_code
from rebandit.checks import Floats, Offsets
from rebandit.errors import InputError
from rebandit.logs.cells import LogCells
from rebandit.logs.labelled import in_row_order
from rebandit.logs.log import Log

# From some events, and a mask of the arms wanted at each, to a table with 0 elsewhere.
Predictor = Callable[[Offsets, checks.Mask], Floats]
FEWEST_EVENTS = 10


def clone(given: Any) -> Any:
    """The same settings without what was learnt, by scikit-learn's protocol. Else a deep copy."""
    if type(given) is dict:
        return {name: clone(each) for name, each in given.items()}
    if type(given) in (list, tuple, set, frozenset):
        return type(given)(map(clone, given))
    if isinstance(given, type):
        return given
    if hasattr(given, "__sklearn_clone__"):
        return call_user_code(given.__sklearn_clone__)
    if hasattr(given, "get_params"):
        return call_user_code(type(given), **clone(given.get_params(deep=False)))
    return copy.deepcopy(given)


class Regressor:
    """It gets the contexts; or the table's own cells, if its settings name columns."""

    def __init__(self, given: Any, log: Log) -> None:
        if not all(hasattr(given, name) for name in ("fit", "predict")):
            raise InputError(f"reward_model needs the methods fit and predict, unlike {given!r}")
        self._given, self._log, self._cells = given, log, LogCells(log)
        self._columns = self._needed_columns()

    def fit(self, events: Offsets) -> Predictor:
        joint = self._log.arm_features is not None and self._columns is None
        predict_arm = (self._joint if joint else self._by_arm)(events)

        def predict(events: Offsets, wanted: checks.Mask) -> Floats:
            found = np.zeros(wanted.shape)
            for arm in np.flatnonzero(wanted.any(axis=0)):
                found[wanted[:, arm], arm] = predict_arm(int(arm), events[wanted[:, arm]])
            return found

        return predict

    def _needed_columns(self) -> list[str] | None:
        """A ColumnTransformer picks by name, or with a function of a frame."""
        settings = self._given.get_params() if hasattr(self._given, "get_params") else {}
        picks = [
            step[2]
            for name, steps in settings.items()
            if name.rpartition("__")[2] == "transformers"
            for step in steps
        ]
        picks += [v for name, v in settings.items() if name.endswith("categorical_features")]
        picks = [each for each in picks if not (isinstance(each, str) and each == "from_dtype")]
        named = [n for each in picks if not callable(each) for n in np.ravel(each).tolist()]
        named = [name for name in named if isinstance(name, str)]
        if not (named or any(map(callable, picks))):
            return None
        known = [*self._log._columns.by_name]
        # Those that an earlier step makes are not the table's.
        own = self._cells.source.names if self._cells.source else ()
        return list(dict.fromkeys([*known, *(name for name in named if name in own)]))

    def _rows(self, events: Offsets) -> Any:
        if self._columns is None:
            return np.asarray(self._log.contexts[events])
        return self._cells.frame(self._columns, events, {})

    def _by_arm(self, events: Offsets) -> Callable[[int, Offsets], Any]:
        """A copy of the regressor for each arm."""
        log, means, models = self._log, {}, {}
        actions = log.actions[events]
        for arm in range(log.n_arms):
            own = events[actions == arm]
            rewards = log.rewards[own if len(own) else events]
            if len(own) < FEWEST_EVENTS or np.ptp(rewards) == 0:
                means[arm] = rewards.mean()
            else:
                models[arm] = self._fitted(self._rows(own), rewards)
        return lambda arm, at: models[arm](self._rows(at)) if arm in models else means[arm]

    def _joint(self, events: Offsets) -> Callable[[int, Offsets], Any]:
        """One copy for all arms, which sees the context and then the arm's features."""
        log, features = self._log, np.asarray(self._log.arm_features)
        rows = np.hstack([self._rows(events), features[log.actions[events]]])
        model = self._fitted(rows, log.rewards[events])
        return lambda arm, at: model(
            np.hstack([self._rows(at), np.tile(features[arm], (len(at), 1))])
        )

    def _fitted(self, rows: Any, rewards: Floats) -> Callable[[Any], Floats]:
        """A classifier gives the mean of its classes."""
        model = clone(self._given)
        call_user_code(model.fit, rows, rewards)

        def predict(rows: Any) -> Floats:
            soft = hasattr(model, "predict_proba") and hasattr(model, "classes_")
            answer = call_user_code(model.predict_proba if soft else model.predict, rows)
            answer = np.asarray(in_row_order(answer))
            given = answer @ model.classes_ if soft else answer.ravel()
            if len(given) != len(rows):
                raise InputError(
                    f"reward_model gave shape {answer.shape} for {len(rows)} rows. It must "
                    "predict one reward for each row."
                )
            return checks.finite_array("reward_model's predictions", given, ("events",))

        return predict
