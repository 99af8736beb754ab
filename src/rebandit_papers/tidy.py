"""How jobs share their work: its parts, the CSV files that they hand on, and means over rows."""

from collections.abc import Sequence

import pandas as pd

from rebandit._utils.files import PathLike, write_text


def write_csv(table: pd.DataFrame, path: PathLike) -> None:
    """Eight significant digits: more than any result deserves, fewer than rounding can reach."""
    write_text(table.to_csv(index=False, float_format="%.8g", lineterminator="\n"), path)


def read_csvs(paths: Sequence[PathLike]) -> pd.DataFrame:
    """The rows of several CSV files with like columns. Only an empty cell is missing."""
    tables = [pd.read_csv(path, keep_default_na=False, na_values=[""]) for path in paths]
    return pd.concat(tables, ignore_index=True)


def mean_and_se(table: pd.DataFrame, keys: Sequence[str], column: str = "value") -> pd.DataFrame:
    """For each combination of `keys`, in order of appearance, the mean `value` and its `se`."""
    groups = table.groupby(list(keys), sort=False, dropna=False)[column]
    return groups.agg(value="mean", se="sem").reset_index()


def parts(count: int) -> list[str]:
    """The names of the jobs that share a list of work.

    >>> parts(2)
    ['1of2', '2of2']
    """
    return [f"{index + 1}of{count}" for index in range(count)]


def share(part: str) -> slice:
    """The items that a job takes, when they are dealt out in turn.

    >>> "abcde"[share("2of3")]
    'be'
    """
    index, count = map(int, part.split("of"))
    return slice(index - 1, None, count)
