"""A user's frames, Series and dicts, matched to arms and to each other by their labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rebandit._utils.formatting import listed
from rebandit.checks import Offsets
from rebandit.errors import InputError
from rebandit.logs.labels import LabelIndex, label


class Labelled(NamedTuple):
    """`labels` name the last axis of `values`, and `rows` is a frame's index.

    If `default`, the labels are the 0, 1, 2... that pandas gives to what has none.
    """

    values: Any
    labels: tuple[Any, ...] | None = None
    rows: NDArray[Any] | None = None
    default: bool = False


def is_pandas(given: object) -> bool:
    return hasattr(given, "iloc")


def column_names(given: Any) -> list[Any] | None:
    """Those of a pandas, Polars or Arrow table. Anything else has none."""
    if is_pandas(given):
        return list(given.columns) if given.ndim == 2 else None
    names = getattr(given, "column_names", None) or getattr(given, "columns", None)
    return names if isinstance(names, list) else None


def labelled(given: Any) -> Labelled:
    """The values and labels of a table, a Series, a dict, or a list of dicts."""
    is_list = type(given) in (list, tuple) and not (given and hasattr(given[0], "keys"))
    if is_list or (isinstance(given, np.ndarray) and not given.dtype.names):
        return Labelled(given)
    if is_pandas(given):
        axis, index = given.axes[-1], given.index.to_numpy() if given.ndim == 2 else None
        return Labelled(given.to_numpy(), tuple(axis), index, hasattr(axis, "step"))
    if isinstance(given, Mapping):
        columns, index = in_one_order(dict(given))
        return Labelled(_side_by_side(list(columns.values())), tuple(given), index)
    if names := given.dtype.names if isinstance(given, np.ndarray) else column_names(given):
        unnamed = list(names) == [f"column_{at}" for at in range(len(names))]  # as by Polars
        values = _side_by_side([np.asarray(given[name]) for name in names])
        return Labelled(values, None if unnamed else tuple(names))
    if isinstance(given, list | tuple) and given and all(hasattr(row, "keys") for row in given):
        keys = tuple(given[0].keys())
        if any(set(row.keys()) != set(keys) for row in given):
            raise InputError("the rows name different arms. Give each row a number for every arm.")
        rows = [[row[key] for key in keys] for row in given]
        return Labelled(rows, keys, default=labelled(given[0]).default)
    return Labelled(given)


def _side_by_side(columns: list[Any]) -> NDArray[Any]:
    try:
        return np.transpose(columns)
    except ValueError:
        raise InputError("the columns differ in length. Give each one as many numbers.") from None


def find_arms(labels: Sequence[Any], arm_names: Sequence[Any]) -> list[int | None]:
    """The number of the arm that each label names."""
    exact = {(type(name), name): arm for arm, name in enumerate(arm_names)}
    found = [exact.get((type(each), each)) if type(each) in (str, int) else None for each in labels]
    if None in found:
        found = list(map(LabelIndex(arm_names).get, labels))
    if None in found:
        # pandas reads the arm 007 of a file as the number 7.
        values: dict[float, int | None] = {}
        for arm, name in enumerate(arm_names):
            with suppress(ValueError):
                values[float(label(name))] = None if float(label(name)) in values else arm
        for at, each in enumerate(labels):
            if found[at] is None and isinstance(each, Real) and not isinstance(each, bool):
                found[at] = values.get(each)  # type: ignore[call-overload]
    return found


def listed_arms(arm_names: Sequence[Any]) -> str:
    return listed([repr(label(name)) for name in arm_names], most=20)


def arm_places(
    what: str, labels: Sequence[Any], arm_names: Sequence[Any], default: bool = False
) -> list[int]:
    """The arm of each label, by name. The labels 0 to K - 1 may be positions, if not names."""
    named: list[Any] = find_arms(labels, arm_names)
    if len(labels) == len(arm_names) and all(label(n) == str(at) for at, n in enumerate(labels)):
        if None in named:
            return list(range(len(labels)))
        if default and named != sorted(named):
            raise InputError(
                f"{what} has the labels 0, 1, ... that pandas gives by default, and the arms are "
                f"{listed_arms(arm_names)}. As names and as positions they mean different arms. "
                "Label it with the arms' names as text, or give it as an array."
            )
    if None in named:
        raise InputError(
            f"there is no arm {labels[named.index(None)]!r}, which {what} names: the arms are "
            f"{listed_arms(arm_names)}"
        )
    if len(set(named)) < len(named):
        twice = arm_names[Counter(named).most_common(1)[0][0]]
        raise InputError(f"{what} names the arm {twice!r} twice. Keep one of them.")
    return named


def is_numbered(index: NDArray[Any]) -> bool:
    """Whether rows are labelled 0, 1, 2..., as pandas labels those that have no labels."""
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def places_in(index: NDArray[Any], wanted: NDArray[Any]) -> Offsets | None:
    """Where each of the `wanted` labels is, if the index has them all and repeats none."""
    if np.array_equal(index, wanted):
        return np.arange(len(index))
    places = {name: at for at, name in enumerate(index.tolist())}
    found = np.array([places.get(name, -1) for name in wanted.tolist()])
    return found if len(places) == len(index) and found.min(initial=0) >= 0 else None


def in_row_order(answer: Any) -> Any:
    """A model's answer to rows that were labelled 0, 1, 2..., whichever order it is in."""
    if not is_pandas(answer) or is_numbered(index := answer.index.to_numpy()):
        return answer
    places = places_in(index, np.arange(len(index)))
    return answer if places is None else answer.iloc[places]


def in_one_order(inputs: dict[Any, Any]) -> tuple[dict[Any, Any], NDArray[Any] | None]:
    """The inputs, with each pandas object's rows in the order of the first's, and their index."""
    indexes = {name: each.index.to_numpy() for name, each in inputs.items() if is_pandas(each)}
    if len(set(map(len, indexes.values()))) != 1:
        return inputs, None
    own = [name for name, index in indexes.items() if not is_numbered(index)]
    first, ordered = (own or list(indexes))[0], dict(inputs)
    for name, index in indexes.items():
        if np.array_equal(index, indexes[first]):
            continue
        places = places_in(index, indexes[first])
        if places is None and name not in own:
            continue
        # Beside an array or a default index, nothing says which of the orders is the events'.
        arrays = [n for n, each in inputs.items() if each is not None and n not in indexes]
        if places is None or len(own) < len(indexes) or arrays:
            raise InputError(
                f"the row indexes of {first} and {name} differ, so it is not clear which rows "
                "belong together. Take both from one frame, match them by label with "
                ".loc[other.index], or match them by position with .to_numpy()."
            )
        ordered[name] = inputs[name].iloc[places]
    return ordered, indexes[first]


def by_feature(contexts: Any, feature_names: Sequence[str] | None) -> tuple[Any, Any]:
    """A table of contexts gives the features' names, or takes their order."""
    columns = column_names(contexts)
    if not columns or len({name for name in columns if isinstance(name, str)}) < len(columns):
        return contexts, feature_names
    if feature_names is None:
        return contexts, labelled(contexts[:0]).labels
    if sorted(columns) == sorted(map(str, feature_names)):
        names = list(feature_names)
        contexts = contexts[names] if is_pandas(contexts) else contexts.select(names)
    return contexts, feature_names


def refuse_names_as_numbers(actions: Any, arm_names: Sequence[Any] | None) -> None:
    """A table's column of arms holds their names, and `actions` their numbers."""
    if arm_names is None or not hasattr(actions, "unique"):
        return
    shown = np.asarray(actions.unique()).tolist()
    named = find_arms(shown, arm_names)
    if None not in named and list(map(str, named)) != list(map(label, shown)):
        raise InputError(
            "actions holds the arms' names, but is taken for their positions in arm_names. Give "
            "those positions, as an array; or give the table to read_log, which takes names."
        )


def by_arm(arm_names: Sequence[Any] | None, pools: Any, arm_features: Any) -> tuple[Any, Any]:
    """A mask of pools with its columns, and the arms' features with their rows, in order."""
    mask = labelled(pools if column_names(pools) else None)
    if mask.labels and not all(isinstance(each, bool | np.bool_) for each in mask.values[:1].flat):
        mask = Labelled(None)  # each row lists its arms
    rows = labelled(arm_features.T if is_pandas(arm_features) else None)
    if arm_names is None:
        arm_names = _implied_names(mask.labels, rows.labels)
    if mask.labels:
        places = arm_places("pools", mask.labels, arm_names, mask.default)
        if mask.values.dtype == object and set(map(type, mask.values.flat)) - {bool, np.bool_}:
            raise InputError("pools is a mask with cells that are not True or False. Fill them in.")
        pools = np.zeros((len(mask.values), len(arm_names)), dtype=bool)
        pools[:, places] = mask.values
    if rows.labels:
        arm_features = arm_features.to_numpy()[_rows_of_arms(rows, arm_names)]
    return pools, arm_features


def _implied_names(*given: tuple[Any, ...] | None) -> Sequence[Any]:
    """Where the arms have no names, labels are their numbers, or else stand in their order."""
    found = [each for each in given if each]
    if not found or set(map(label, found[0])) == set(map(str, range(len(found[0])))):
        return range(len(found[0]) if found else 0)
    if found[0] != found[-1] and set(found[0]) & set(found[-1]):
        raise InputError(
            "pools and arm_features list the arms in different orders, so it is not clear which "
            "arm a number in actions means. Give arm_names."
        )
    return found[0]


def _rows_of_arms(rows: Labelled, arm_names: Sequence[Any]) -> Offsets:
    labels: Any = rows.labels
    kept = np.arange(len(labels))
    if len(labels) > len(arm_names) and not rows.default:  # a catalogue may list other items too
        kept = kept[[arm is not None for arm in find_arms(labels, arm_names)]]
    places = arm_places("arm_features", [labels[at] for at in kept], arm_names, rows.default)
    if missing := sorted(set(range(len(arm_names))) - set(places)):
        raise InputError(f"arm_features has no row for the arm {arm_names[missing[0]]!r}. Add one.")
    return kept[np.argsort(places)]
