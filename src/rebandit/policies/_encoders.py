"""What a scikit-learn model's encoders and imputers tell of the frame that it was fitted on.

An encoder takes a cell of another type for an unknown category, and may do so in silence: to it, 7
is not "7", nor is pandas' NaN Polars' None.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rebandit.errors import InputError
from rebandit.logs.labelled import is_pandas

_MOST_MEMBERS, _DEEPEST = 32, 12


def steps_of(model: Any) -> list[Any]:
    """Those of a pipeline that do something, also within a search. Other models have none."""
    steps = getattr(getattr(model, "best_estimator_", model), "steps", None)
    listed = steps if isinstance(steps, list) else []
    return [step[1] for step in listed if isinstance(step, tuple) and hasattr(step[1], "fit")]


def categories(step: Any, names: list[str]) -> Iterator[tuple[str, Any]]:
    """Each column that reaches an encoder as it is, with the categories known for it."""
    for each in steps_of(step):
        yield from categories(each, names)
        if not hasattr(each, "statistics_"):  # only an imputer keeps the columns
            break
    for _, each, _ in getattr(step, "transformers_", ()):
        yield from categories(each, list(getattr(each, "feature_names_in_", ())))
    if isinstance(known := getattr(step, "categories_", None), list) and len(known) == len(names):
        yield from zip(names, known, strict=True)


def as_fitted(frame: Any, model: Any, known: Mapping[str, Any]) -> Any:
    """The frame, with missing text as the model knows it. Cells of another type are refused."""
    for name in known.keys() & set(frame.columns):
        present = frame[name].dropna() if is_pandas(frame) else frame[name].drop_nulls()
        own, cells = np.asarray(known[name])[:1].tolist(), present.head(1).to_list()
        if cells and not _is_gap(own[0]) and isinstance(cells[0], str) != isinstance(own[0], str):
            raise InputError(
                f"the model knows {name!r} as values such as {own[0]!r}, but here it holds "
                f"{cells[0]!r}, so no category would match. Give the column the type that it had "
                "when the model was fitted."
            )
    if not (gappy := _text_with_gaps(frame)):
        return frame
    inner = list(parts(model))
    imputers = [part for part in inner if np.asarray(getattr(part, "statistics_", 0)).dtype == "O"]
    lists = (each for part in inner for each in getattr(part, "categories_", ()))
    lasts = [each[-1] for each in lists if isinstance(each, np.ndarray) and each.dtype == "O"]
    lasts += [None for part in imputers if getattr(part, "missing_values", "") is None]
    gaps = {"None" if each is None else "NaN" for each in lasts if _is_gap(each)}
    if is_pandas(frame):
        for name in gappy if gaps == {"None"} else ():
            frame[name] = frame[name].astype(object).where(frame[name].notna(), None)
        return frame
    imputed = {name for part in imputers for name in getattr(part, "feature_names_in_", ())}
    if not gaps and (unsure := imputed.intersection(gappy)):
        raise InputError(
            f"{min(unsure)!r} has Polars' nulls, which the model's imputer does not take for "
            "missing, and which the model has never seen. Give frame.to_pandas() in its place."
        )
    return frame.to_pandas() if gaps == {"NaN"} else frame


def _is_gap(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell)


def _text_with_gaps(frame: Any) -> list[str]:
    if is_pandas(frame):
        return [name for name, own in frame.items() if own.dtype.kind == "O" and own.hasnans]
    return [own.name for own in frame if own.null_count() and not own.dtype.is_numeric()]


def parts(given: Any, depth: int = _DEEPEST) -> Iterator[Any]:
    """Every estimator within an estimator, or within the first members of an ensemble."""
    inner: Any = given[:_MOST_MEMBERS] if isinstance(given, list | tuple) else ()
    if any(hasattr(type(given), name) for name in ("fit", "predict", "predict_proba")):
        yield given
        inner = getattr(given, "__dict__", {}).values()
    for each in inner if depth else ():
        yield from parts(each, depth - 1)
