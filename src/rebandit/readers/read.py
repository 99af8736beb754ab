"""One way in for every format of log."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rebandit._utils.column_names import key
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.readers.formats import open_table, read_path, read_table
from rebandit.readers.frames import frame_table, is_frame
from rebandit.readers.open_bandit import ITEM_CATEGORIES, ITEMS_FILE, LAYOUT
from rebandit.readers.tables.cells import decimal_marks, numbers
from rebandit.readers.tables.items import with_items
from rebandit.readers.tables.source import Options, Table


def read_log(
    source: Any,
    *,
    arm: str | None = None,
    reward: str | None = None,
    cost: str | None = None,
    count: str | None = None,
    propensity: str | None = None,
    time: str | None = None,
    pool: str | None = None,
    cluster: str | None = None,
    weight: str | None = None,
    features: Sequence[str] | None = None,
    categorical: Sequence[str] = (),
    ignore: Sequence[str] = (),
    items: Any = None,
    item_columns: Sequence[str] = (),
    decimal: str | None = None,
    scale: bool = False,
    sort_by_time: bool = False,
    drop_bad_rows: bool = False,
    fill_missing: bool = False,
    progress: bool = False,
) -> Log:
    """Read a DataFrame or a path, whose format is told from its content.

    A table (CSV, JSON Lines, Parquet or a workbook) has one event a row. Its text columns are
    one-hot coded, and a constant feature is added. The Open Bandit layout, Vowpal Wabbit's logs and
    Yahoo's R6A and R6B files are recognised too.

    Parameters
    ----------
    source : path or DataFrame
        A file, or a folder of a table's parts or of Yahoo's daily files.
    arm, reward, propensity, time, pool : str, optional
        The columns with these roles, where their usual names do not tell.
    cost : str, optional
        A column to negate, in place of the reward.
    count : str, optional
        The number of events that each row stands for.
    cluster : str, optional
        The column that says whose event each is, if not one such as user_id. Intervals allow for
        their repeated events.
    weight : str, optional
        The column of row weights, if not one such as sample_weight.
    features : list of str, optional
        By default every other column, except indexes, times and identifiers.
    categorical : list of str
        Columns to code one-hot, though they hold numbers or identifiers.
    ignore : list of str
        Columns to leave out.
    items : path or DataFrame, optional
        A table with a row for each arm, whose other columns become `arm_features`.
    item_columns : list of str
        Or the log's own columns that describe the item shown.
    decimal : "." or ",", optional
        The decimal mark, for a file in which it is ambiguous.
    scale : bool
        Give numeric features mean 0 and variance 1.
    sort_by_time : bool
        Otherwise events keep the table's order.
    drop_bad_rows : bool
        Otherwise a row with a missing or mistyped value is refused.
    fill_missing : bool
        A feature's missing number becomes its mean, and sets another feature that says so.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Log
        Its `notes` say what was taken for what, and its `warnings` what was lost.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"action": ["b", "a"], "click": [1, 0], "device": ["pc", "phone"]})
    >>> log = read_log(frame)
    >>> log.arm_names, log.feature_names
    (('a', 'b'), ('constant', 'device=pc', 'device=phone'))
    """
    given = dict(locals())  # nothing but the arguments, so far
    options = Options(**{name: given[name] for name in vars(Options()) if name in given})
    if items is None:
        log = _read_events(source, options, progress)
        return log if options.item_columns else _with_open_bandit_items(log, source)
    if options.item_columns:
        raise InputError("give the arms' features either as items or as item_columns, not both")
    with _opened(items, Options(arm=arm, drop_bad_rows=drop_bad_rows)) as table:
        # A column that only the items have is not looked for in the log.
        own = replace(options, items_have=tuple(map(key, table.columns)))
        return with_items(_read_events(source, own, progress), table, options)


def read_numbers(source: Any) -> dict[str, Floats]:
    """Each named column of a table of numbers."""
    with _opened(source, Options()) as table:
        batches = [batch for batch in table.batches if batch.places]
    if not batches:
        raise table.error("there is a header but no row.")
    marks = decimal_marks(table, batches[0], range(len(table.columns)), None)
    return {
        name: np.concatenate([numbers(batch.columns[at], marks[at], True) for batch in batches])
        for at, name in enumerate(table.columns)
        if name and name not in table.indexes
    }


def _read_events(source: Any, options: Options, progress: bool) -> Log:
    if is_frame(source):
        return read_table(frame_table(source), options)
    with _existing(source) as path:
        return read_path(path, options, progress)


def _with_open_bandit_items(log: Log, source: Any) -> Log:
    if is_frame(source) or not any(note.startswith(LAYOUT) for note in log.notes):
        return log
    path = Path(source).expanduser().with_name(ITEMS_FILE)
    if log.arm_features is not None or not path.is_file():
        return log
    with _opened(path, Options()) as table:
        return with_items(log, table, Options(categorical=ITEM_CATEGORIES))


@contextmanager
def _opened(source: Any, options: Options) -> Iterator[Table]:
    if is_frame(source):
        yield frame_table(source)
    else:
        with _existing(source) as path, open_table(path, options) as table:
            yield table


@contextmanager
def _existing(source: Any) -> Iterator[Path]:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"read_log takes a path or a DataFrame, not {type(source).__name__}")
    path = Path(source).expanduser()
    try:
        if not (path.is_file() or path.is_dir()):
            cause = (
                "this is a pipe or a device. Save it to a file" if path.exists() else "no such file"
            )
            raise InputError(f"{path}: {cause}.")
        yield path
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None
