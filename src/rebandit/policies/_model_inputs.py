"""What a trained model is given: the columns that it was fitted on, in the form that it knows."""

import sys
from collections.abc import Callable
from typing import Any

from rebandit._utils.formatting import listed
from rebandit._utils.user_code import call_user_code
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.cells import RowCells, coded_frame
from rebandit.logs.coding import CONSTANT, Coding
from rebandit.logs.labelled import is_pandas
from rebandit.logs.sources import PANDAS, POLARS
from rebandit.policies._encoders import as_fitted, categories, steps_of
from rebandit.policies._problem import Problem

# As scikit-learn, CatBoost and LightGBM call them.
_NAMES = ("feature_names_in_", "feature_names_", "feature_name_")
_NAME_THEM = (
    "If it takes a DataFrame, list the columns as feature_names_in_ of the model, or of a "
    "pipeline's first step."
)


def fitted_columns(model: Any) -> list[str] | None:
    """None for a model that was fitted on an array, though some make names up."""
    first = (steps_of(model) or [model])[0]
    found = (getattr(each, name, None) for each in (model, first) for name in _NAMES)
    given = next((names for names in found if names is not None), ())
    names = list(map(str, given))
    made_up = all(name.removeprefix("Column_") == str(at) for at, name in enumerate(names))
    return None if made_up else names


def takes_cells(model: Any, problem: Problem) -> bool:
    """Whether it was fitted on the table's columns, rather than on our features."""
    names, coding = fitted_columns(model), problem.coding
    if names is None or coding is None:
        return names is not None
    if coding.sparse:
        return False
    columns = {c.name for c in coding.columns if not (c.optional and "=" in c.name)}
    if not (ours := [name for name in set(coding.feature_names) - columns if name in names]):
        return True
    scaled = [c.name for c in coding.columns if (c.mean, c.spread) != (0, 1) and c.name in names]
    if scaled and CONSTANT not in ours:
        raise InputError(
            f"the model was trained on {min(ours)!r}, which is one of the log's coded features, "
            f"and on {scaled[0]!r}, which could be the table's number or the scaled one. Read the "
            "log without scale (--scale), or fit the model on all of log.feature_names."
        )
    return False


def ask(
    model: Any, method: Callable[..., Any], problem: Problem, contexts: Floats, events: Any
) -> Any:
    """What the model's method answers at a block of events."""
    names, coding, cells = fitted_columns(model), problem.coding, problem.cells
    if isinstance(cells, RowCells) and not cells.has_names:
        cells = None
    if names is None or (coding is None and cells is None):
        rows = _array(model, contexts, problem)
        try:
            return call_user_code(method, rows)
        except Exception as error:
            error.add_note(f"The model was given an array of the log's features. {_NAME_THEM}")
            raise
    own = takes_cells(model, problem)
    if own and cells is not None:
        known = dict(categories(model, names))
        text = {n: {c for c in each if isinstance(c, str)} for n, each in known.items()}
        frame = cells.frame(names, events, {n: each for n, each in text.items() if each})
        return _call_on_frame(method, as_fitted(frame, model, known))
    assert coding is not None
    if own and coding.constant:
        raise InputError(
            "the model was trained on the table's own columns, which a vector of coded features "
            f"does not give. Give each row as a dict of {listed(names, 30)}."
        )
    return _call_on_frame(method, coded_frame(names, contexts, coding))


def _array(model: Any, contexts: Floats, problem: Problem) -> Floats:
    first, *later = steps_of(model) or [model]
    coding, width = problem.coding, getattr(first, "n_features_in_", 0)
    if coding is not None and not width and any(map(fitted_columns, later)):
        raise InputError(
            "the pipeline's later steps were fitted on a DataFrame, but its first step does not "
            f"say which columns it takes. {_NAME_THEM} If it takes log.contexts, set that step's "
            f"n_features_in_ to {problem.n_features}."
        )
    width = width or problem.n_features
    if coding is not None and coding.constant and width == problem.n_features - 1:
        if not _as_in_the_table(coding):
            raise InputError(
                f"the model takes {width} unnamed features, and the log has {problem.n_features}. "
                "The table's own numbers differ from the log's features in scale or order, and "
                "the model could have been fitted on either. Fit it on a DataFrame, or on all of "
                "log.contexts."
            )
        return contexts[:, 1:]
    if width != problem.n_features:
        raise InputError(
            f"the model takes {width} features, not {problem.n_features}. Fit it on a DataFrame, "
            "whose columns are matched by name, or on log.contexts."
        )
    return contexts


def _as_in_the_table(coding: Coding) -> bool:
    """Whether the features are unscaled, and in the order that `pandas.get_dummies` gives."""
    coded = [column.levels is not None for column in coding.columns]
    plain = all((c.mean, c.spread, c.flagged) == (0, 1, False) for c in coding.columns)
    return plain and coded == sorted(coded)


def _call_on_frame(method: Callable[..., Any], frame: Any) -> Any:
    """A model does not say whose frames it was fitted on, but may work with one library's only."""
    try:
        return call_user_code(method, frame)
    except Exception as error:
        other = POLARS if is_pandas(frame) else PANDAS
        if other not in sys.modules:
            raise
        try:
            twin = sys.modules[POLARS].from_pandas(frame) if other == POLARS else frame.to_pandas()
            return call_user_code(method, twin)
        except Exception:
            raise error from None
