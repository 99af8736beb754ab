"""A model that was trained elsewhere, as action probabilities for a block of contexts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils.user_code import call_user_code
from rebandit.checks import Floats, Mask, Offsets
from rebandit.errors import InputError
from rebandit.logs.labels import label
from rebandit.policies._problem import Problem


def is_model(candidate: object) -> bool:
    return any(callable(getattr(candidate, name, None)) for name in ("predict_proba", "predict"))


@dataclass(frozen=True, eq=False)
class TrainedModel:
    model: Any
    greedy: bool

    def __repr__(self) -> str:
        return type(self.model).__name__

    def probabilities(self, contexts: Floats, problem: Problem, offered: Mask | None) -> Floats:
        """Not yet rescaled to the pools, which matter here only to which arm scores highest."""
        rows, soft = self._inputs(contexts, problem), hasattr(self.model, "predict_proba")
        predict = self.model.predict_proba if soft else self.model.predict
        given = np.asarray(call_user_code(predict, rows))
        if given.shape == (len(contexts), 1) and not soft:
            given = given[:, 0]
        if given.ndim not in (1, 2) or len(given) != len(contexts):
            raise InputError(f"the model gave shape {given.shape} for {len(contexts)} rows")
        if given.ndim == 1 and not soft:
            labels, places = np.unique(given, return_inverse=True)
            return _one_hot(self._arms(labels, problem)[places], problem.n_arms)
        scores = checks.finite_array("the model's answer", given, ("events", "arms"))
        if soft and hasattr(self.model, "classes_"):
            arms = self._arms(self.model.classes_, problem)
            if not np.array_equal(arms, np.arange(problem.n_arms)):
                scores = np.zeros((len(scores), problem.n_arms))
                scores[:, arms] = given
        if scores.shape[1] != problem.n_arms:
            raise InputError(f"the model scores {scores.shape[1]} arms, not {problem.n_arms}")
        if soft and not self.greedy:
            return scores
        on_offer = scores if offered is None else np.where(offered, scores, -np.inf)
        return _one_hot(on_offer.argmax(axis=1), problem.n_arms)

    def _inputs(self, contexts: Floats, problem: Problem) -> Any:
        """The columns that the model says it was trained on."""
        coding, names = problem.coding, getattr(self.model, "feature_names_in_", None)
        if names is not None and coding is not None:
            import pandas as pd  # a model has names only if it was trained on a frame

            places = {name: place for place, name in enumerate(coding.feature_names)}
            if missing := [name for name in names if name not in places | coding.by_name]:
                raise InputError(
                    f"the model was trained on the column {missing[0]!r}, which is not among the "
                    f"log's features: {', '.join(list(coding.by_name)[:30])}"
                )
            raw = coding.by_name
            return pd.DataFrame(
                {n: raw[n].cells(contexts) if n in raw else contexts[:, places[n]] for n in names}
            )
        width = getattr(self.model, "n_features_in_", problem.n_features)
        if coding is not None and coding.constant and width == problem.n_features - 1:
            return contexts[:, 1:]
        if width != problem.n_features:
            raise InputError(f"the model takes {width} features, not {problem.n_features}")
        return contexts

    def _arms(self, answers: Any, problem: Problem) -> Offsets:
        """By name, or by number if the model's answers are not all names."""
        known = {name: arm for arm, name in enumerate(problem.labels)}
        numbers = {str(arm): arm for arm in range(problem.n_arms)}
        # Without its classes, a block's few answers could not tell which of the two is meant.
        classes = getattr(self.model, "classes_", None)
        if classes is None:
            by_number = not any(name.lstrip("-").isdecimal() for name in known)
        else:
            by_number = not set(map(label, classes)) <= known.keys()
        places = known | numbers if by_number else known
        if unknown := [each for each in map(label, answers) if each not in places]:
            raise InputError(
                f"the model gives {unknown[0]!r}, which is no arm's name or number. It must "
                "predict the arm to show, or a score for each arm, and not a reward."
            )
        return np.array([places[label(each)] for each in answers])


def _one_hot(arms: Offsets, n_arms: int) -> Floats:
    rows = np.zeros((len(arms), n_arms))
    rows[np.arange(len(arms)), arms] = 1
    return rows
