"""The table that `fixed:FILE` names: a column for each arm, and a row for each event or for all."""

from typing import Any

import numpy as np

from rebandit.errors import InputError
from rebandit.policies.given_numbers import Numbers, as_numbers
from rebandit.readers.read import open_source
from rebandit.readers.tables.cells import decimal_marks, distinct, numbers
from rebandit.readers.tables.source import Options


def read_probabilities(path: str, log_is_sorted: bool) -> Numbers:
    with open_source(path, Options()) as table:
        batches = [batch for batch in table.batches if batch.places]
    if not batches:
        raise table.error("there is a header but no row.")
    marks = decimal_marks(table, batches[0], range(len(table.columns)), None)
    columns, index = {}, None
    for at, name in enumerate(table.columns):
        chunks = [batch.columns[at] for batch in batches]
        values = np.concatenate([numbers(chunk, marks[at], True) for chunk in chunks])
        if name in columns:
            raise table.error(f"two columns are called {name!r}. Keep one of them.")
        if name and name not in table.indexes:
            columns[name] = values
        elif not (values % 1).any():
            index = values.astype(np.int64)
        elif name or at == 0:
            index = np.concatenate(list(map(_cells, chunks)))
    if all(len(column) == 1 for column in columns.values()):
        return as_numbers({arm: column[0] for arm, column in columns.items()})
    if log_is_sorted:
        raise InputError(
            "the table's rows are in the order of the log's file, so after sorting by time they "
            "would belong to other events. Leave out --sort-by-time (sort_by_time)."
        )
    return as_numbers(columns, index)


def _cells(column: Any) -> Any:
    codes, cells = distinct(column)
    return np.array(cells, dtype=object)[codes]
