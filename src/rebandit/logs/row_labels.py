"""Lining a user's table up with a log's events, by the labels of their rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.cells import LogCells
from rebandit.logs.labelled import is_numbered, is_pandas, places_in

_BY_POSITION = 'To match its rows by position, give table.to_dict("list").'


class RowLabels(NamedTuple):
    """If `default`, they were 0, 1, 2... when given, and so may be no labels at all."""

    labels: NDArray[Any]
    default: bool


def lined_up(values: Floats, given: RowLabels, cells: LogCells) -> Floats:
    """The row of `values` for each event; or all as they are, if only positions can be meant."""
    source, rows, fits = cells.source, cells.log._rows, len(values) == len(cells.log)
    if rows is None:  # the events have no labels
        return values
    from_pandas = is_pandas(getattr(source, "frame", None))
    if given.default and not from_pandas and (fits or source is None):
        index = np.arange(max(int(rows.max()) + 1, len(rows)))
    elif source is not None:
        index = source.index()
    else:
        raise InputError(
            "the table of probabilities has row labels, but the log has lost those of its own "
            f"table, which has changed or was not saved with it. {_BY_POSITION}"
        )
    if given.default and (len(values) != len(index) or not (fits or source)):
        return values
    if np.array_equal(given.labels, index[rows]):
        return values
    places: Any = rows  # only the very same index may repeat a label
    if not np.array_equal(given.labels, index):
        distinct = len(set(index.tolist())) == len(index)
        places = places_in(given.labels, index[rows]) if distinct else None
    if places is None:
        if fits and not given.default and _of_other_rows(given.labels, index, rows):
            raise InputError(
                "the row labels of the table of probabilities are not those of the log's events, "
                "so its rows may belong to other events. Give it the index of the log's frame. "
                + _BY_POSITION
            )
        return values
    # Where one side has only positions for labels, they may have been counted afresh.
    unsure = given.default or (not from_pandas and is_numbered(index))
    if fits and unsure and not np.array_equal(values[places], values):
        raise InputError(
            "the table of probabilities has the row labels of the log's events in another order, "
            "and one side's are just 0, 1, 2... By label and by position its rows go to "
            "different events. To match them by label, put them in the events' order, as with "
            f"table.loc[frame.index]. {_BY_POSITION}"
        )
    return values[places]


def _of_other_rows(labels: NDArray[Any], index: NDArray[Any], rows: NDArray[Any]) -> bool:
    """Unless the log's rows were only counted afresh, in the order of these labels."""
    if not is_numbered(index) or places_in(index, labels) is not None:
        return True
    ordered = labels[np.argsort(rows, kind="stable")]
    return ordered.dtype == object or bool((ordered[1:] < ordered[:-1]).any())
