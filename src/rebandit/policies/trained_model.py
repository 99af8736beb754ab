"""A model that was trained elsewhere, as action probabilities for a block of contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from rebandit import checks
from rebandit.checks import Floats, Mask
from rebandit.errors import InputError
from rebandit.logs.cells import LogCells
from rebandit.logs.labelled import (
    Labelled,
    arm_places,
    find_arms,
    in_row_order,
    is_pandas,
    labelled,
    listed_arms,
)
from rebandit.logs.labels import label
from rebandit.logs.log import Log
from rebandit.policies._click_models import may_predict_clicks
from rebandit.policies._model_inputs import ask, fitted_columns
from rebandit.policies._problem import Problem

READINGS = ("names", "numbers")
_CHECKED_EVENTS, _CHECKED_VALUES = 2**15, 2**22
_NOT_A_REWARD = "A policy must predict the arm to show, or a score for each arm, and not a reward."


def is_model(candidate: object) -> bool:
    return any(callable(getattr(candidate, name, None)) for name in ("predict_proba", "predict"))


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """`arms` says how to read the integers among its answers, if the user has said."""

    model: Any
    greedy: bool
    arms: str | None = None

    def __repr__(self) -> str:
        return type(self.model).__name__

    def probabilities(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask | None
    ) -> Floats:
        """Not yet rescaled to the pools, which matter here only to which arm scores highest."""
        answer, rows = self._answer(problem, contexts, events), np.arange(len(contexts))
        found = np.zeros((len(contexts), problem.n_arms))
        if answer.values.ndim == 1:
            found[rows, self._arms_chosen(answer.values, problem)] = 1
            return found
        scores = checks.finite_array("the model's answer", answer.values, ("events", "arms"))
        arms = np.array(self._arms_scored(answer, problem))
        if hasattr(self.model, "predict_proba") and not self.greedy:
            np.add.at(found.T, arms, scores.T)  # two spellings may name one arm
            return found
        on_offer = scores if offered is None else np.where(offered[:, arms], scores, -np.inf)
        found[rows, arms[on_offer.argmax(axis=1)]] = 1
        if offered is not None:  # it has no preference among arms that it does not score
            found[~offered[:, arms].any(axis=1)] = 1 / problem.n_arms
        return found

    def check(self, log: Log) -> None:
        """Refuse a model that sees the outcome, or predicts it."""
        problem = Problem.of(log)._replace(cells=(cells := LogCells(log)))
        cells.refuse_outcomes(fitted_columns(self.model) or ())
        if (classes := self._classes) is None:
            return
        arms = self._read(classes, problem)
        if self.arms or len(classes) != 2 or list(classes) != [0, 1]:
            return
        most = min(_CHECKED_EVENTS, _CHECKED_VALUES // max(log.n_features, 1))
        events = slice(None, None, -(-len(log) // most))
        answer = self._answer(problem, np.asarray(log.contexts[events]), events).values
        last = answer[:, -1] if answer.ndim == 2 else answer
        second = checks.finite_array("the model's answer", last, ("events",))
        shown = np.select([log.actions == arm for arm in arms], [0, 1], -1)
        # A model of the arms that earn a reward would have a class for any other that does.
        lacks_arms = log.rewards[shown < 0].any()
        if lacks_arms or may_predict_clicks(self.model, second, shown[events], log.rewards[events]):
            first, other = (log.arm_names[arm] for arm in arms)
            reading = READINGS[None in find_arms(classes, log.arm_names)]
            raise InputError(
                f"the model's classes are 0 and 1, and on this log it looks like a classifier of "
                f"clicks. {_NOT_A_REWARD} If its classes do stand for the arms {first!r} and "
                f"{other!r}, give from_model arms={reading!r}."
            )

    @property
    def _classes(self) -> list[Any] | None:
        classes = getattr(self.model, "classes_", None)
        if classes is None:
            return None
        if any(np.ndim(each) for each in classes):
            raise InputError(
                "the model has several outputs, each with classes of its own. Give it a predict "
                "that returns one score for each arm."
            )
        return [each.item() if isinstance(each, np.generic) else each for each in classes]

    def _answer(self, problem: Problem, contexts: Floats, events: slice) -> Labelled:
        """An arm for each event, or a row of scores."""
        soft = hasattr(self.model, "predict_proba")
        method = self.model.predict_proba if soft else self.model.predict
        given = in_row_order(ask(self.model, method, problem, contexts, events))
        # A Series has an arm for each row, unless its index names the arms.
        of_rows = is_pandas(given) and given.ndim == 1 and len(given) == len(contexts)
        answer = Labelled(given) if of_rows else labelled(given)
        try:
            values = np.asarray(answer.values)
        except ValueError:
            raise InputError("the model gave rows of different lengths") from None
        if values.ndim == 1 and answer.labels and len(contexts) == 1:
            values = values[None]
        if values.shape == (len(contexts), 1) and not soft:
            values = values[:, 0]
        if values.ndim not in (1 + soft, 2) or len(values) != len(contexts):
            raise InputError(
                f"the model gave shape {values.shape} for {len(contexts)} rows. {_NOT_A_REWARD}"
            )
        return answer._replace(values=values)

    def _arms_chosen(self, answers: Any, problem: Problem) -> list[int]:
        listed, classes = answers.tolist(), self._classes
        if not self.arms and _is_regressor(self.model):
            raise InputError(f"the model is a regressor of one number. {_NOT_A_REWARD}")
        try:
            labels = list(dict.fromkeys([*(classes or ()), *listed]))
        except TypeError:
            raise InputError(f"the model gives {listed[0]!r}. {_NOT_A_REWARD}") from None
        if classes is None:  # an argmax may come as floats
            labels = [int(n) if isinstance(n, float) and n.is_integer() else n for n in labels]
        arms = dict(zip(labels, self._read(labels, problem), strict=True))
        return [arms[each] for each in listed]

    def _arms_scored(self, answer: Labelled, problem: Problem) -> Sequence[int]:
        classes, width = self._classes, answer.values.shape[1]
        listed = classes is not None and list(answer.labels or ()) == classes
        if answer.labels and not (classes is not None and (answer.default or listed)):
            if self.arms or (classes is not None and set(answer.labels) == set(classes)):
                return self._read(answer.labels, problem)
            return arm_places("the model's answer", answer.labels, problem.names, answer.default)
        arms = range(problem.n_arms) if classes is None else self._read(classes, problem)
        if width != len(arms):
            raise InputError(f"the model scores {width} arms, not {len(arms)}. {_NOT_A_REWARD}")
        return arms

    def _read(self, labels: Sequence[Any], problem: Problem) -> list[int]:
        """The arms that the labels name, or else whose numbers they are."""
        named: list[Any] = find_arms(labels, problem.names)
        numbers = {str(arm): arm for arm in range(problem.n_arms)}
        # Rewards are floats or booleans, and text is a name.
        numbered: list[Any] = [
            numbers.get(label(each)) if self.arms or _is_integer(each) else None for each in labels
        ]
        readings = dict(zip(READINGS, (named, numbered), strict=True))
        tried = [readings[self.arms]] if self.arms else [named, numbered]
        if not (fitting := [each for each in tried if None not in each]):
            closest = min(tried, key=lambda each: each.count(None))
            raise InputError(
                f"the model gives {labels[closest.index(None)]!r}, which is none of the arms "
                f"{listed_arms(problem.names)}. {_NOT_A_REWARD}"
            )
        if fitting[0] != fitting[-1]:
            each = next(n for n, a, b in zip(labels, named, numbered, strict=True) if a != b)
            raise InputError(
                f"the model gives {each!r}, which is the name of one arm and the number of "
                f"another, {problem.names[each]!r}. If it was fitted on the table's column, give "
                "from_model arms='names'; if on log.actions, arms='numbers'."
            )
        return fitting[0]


def _is_regressor(model: Any) -> bool:
    is_scikit = hasattr(model, "__sklearn_tags__")
    return is_scikit and model.__sklearn_tags__().estimator_type == "regressor"


def _is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
