"""One way in for every format of log."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rebandit._utils.column_names import key
from rebandit._utils.formatting import printable
from rebandit.errors import InputError, LogWarning
from rebandit.logs.log import Log
from rebandit.logs.sources import expanded, keep
from rebandit.readers.formats import open_table, read_path, read_table
from rebandit.readers.frames import frame_table, is_frame
from rebandit.readers.open_bandit import ITEM_CATEGORIES, ITEMS_FILE, LAYOUT
from rebandit.readers.tables.items import with_items
from rebandit.readers.tables.nested import expand_nested
from rebandit.readers.tables.roles import assign_roles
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
    position: str | None = None,
    page: str | None = None,
    features: Sequence[str] | None = None,
    categorical: Sequence[str] = (),
    ignore: Sequence[str] = (),
    items: Any = None,
    item_columns: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
    labels: str | None = None,
    date_order: str | None = None,
    scale: bool = False,
    sort_by_time: bool = False,
    drop_bad_rows: bool = False,
    fill_missing: bool = False,
    progress: bool = False,
) -> Log:
    """Read a DataFrame or a path, whose format is told from its content.

    A table has one event a row. Its text columns are one-hot coded, and a constant is added.

    Parameters
    ----------
    source : path or DataFrame
        A table, a log of Vowpal Wabbit, Open Bandit or Yahoo, or a folder of such files.
    arm, reward, propensity, time, pool, cluster, weight, count : str, optional
        The columns with these roles, where their usual names do not tell. A cluster says whose
        event each is, a weight how much its row counts, and a count how many events it stands for.
    position, page : str, optional
        Likewise, where a page shows several items: each row's slot, the lowest first, and which
        view of a page it is part of. A position in `features` or `categorical` is only a feature.
    cost : str, optional
        A column to negate, in place of the reward.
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
    encoding : str, optional
        A text file's encoding, such as "cp1251", in place of the one detected.
    labels : "exact" or "loose", optional
        Whether labels that differ only in case, spacing or a last full stop stay apart.
    date_order : "dmy", "mdy" or "ymd", optional
        For dates such as 01/02/24, where the cells do not show it.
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
        Its `notes` say what was taken for what. Its `warnings` are also issued, as `LogWarning`.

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
        log = _with_open_bandit_items(_read_events(source, options, progress), source)
    elif options.item_columns:
        raise InputError("give the arms' features either as items or as item_columns, not both")
    else:
        shared = Options(arm=arm, encoding=encoding, labels=labels, drop_bad_rows=drop_bad_rows)
        with open_source(items, shared) as table:
            # A column that only the items have is not looked for in the log.
            own = replace(options, items_have=tuple(map(key, table.columns)))
            log = with_items(_read_events(source, own, progress), table, options)
    for message in log.warnings:
        warnings.warn(printable(message), LogWarning, stacklevel=2)
    return log


def _read_events(source: Any, options: Options, progress: bool) -> Log:
    kept = keep(source, partial(open_source, options=options), partial(_outcomes, options=options))
    if is_frame(source):
        log = read_table(frame_table(source), options)
    else:
        with _existing(source) as path:
            log = read_path(path, options, progress)
    if kept and log._rows is not None and not log._columns.sparse:
        log._source, kept.used = kept, log._rows
    return log


def _outcomes(source: Any, options: Options) -> set[str]:
    """The columns that are known only once the arm is chosen."""
    with open_source(source, options) as table:
        expand_nested(table, options)
        roles = assign_roles(table, options)
    later = [at for role, at in roles.taken.items() if role in ("arm", "reward", "propensity")]
    later += [at for at, reason in roles.left_out.items() if reason.startswith("another")]
    return {table.columns[at] for at in (*later, *roles.items)}


def _with_open_bandit_items(log: Log, source: Any) -> Log:
    if is_frame(source) or not any(note.startswith(LAYOUT) for note in log.notes):
        return log
    path = expanded(source).with_name(ITEMS_FILE)
    if log.arm_features is not None or not path.is_file():
        return log
    with open_source(path, Options()) as table:
        return with_items(log, table, Options(categorical=ITEM_CATEGORIES))


@contextmanager
def open_source(source: Any, options: Options) -> Iterator[Table]:
    if is_frame(source):
        yield frame_table(source)
    else:
        with _existing(source) as path, open_table(path, options) as table:
            yield table


@contextmanager
def _existing(source: Any) -> Iterator[Path]:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"read_log takes a path or a DataFrame, not {type(source).__name__}")
    path = expanded(source)
    try:
        if not (path.is_file() or path.is_dir()):
            cause = "this is a pipe or a device. Save it" if path.exists() else "no such file"
            raise InputError(f"{path}: {cause}.")
        yield path
    except RecursionError:
        raise InputError(f"{path}: its lists or records are nested too deeply.") from None
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None
