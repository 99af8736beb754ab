"""What the article's text may ask of the workflow's outputs."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from rebandit_papers.tidy import read_csvs


class Results:
    """`files` are the outputs by their path under paper_outputs/.

    Another config may lack a row that the text asks for. That gives NaN, which bears nothing out.
    """

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        self._table = cache(lambda name: read_csvs([files[f"{name}.csv"]]))

    def rows(self, table: str, **keys: Any) -> pd.DataFrame:
        """The rows that have these values, or one of those in a list."""
        rows = self._table(table)
        for column, value in keys.items():
            rows = rows[rows[column].isin(value if isinstance(value, list) else [value])]
        return rows

    def value(self, table: str, column: str = "value", **keys: Any) -> Any:
        found: Any = self.rows(table, **keys)[column] if f"{table}.csv" in self._files else ()
        return found.item() if len(found) else math.nan

    def claim(self, claim: str, column: str = "verdict") -> Any:
        return self.value("claims", column, claim=claim)
