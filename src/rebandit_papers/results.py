"""The outputs, as the article and the notebooks read them to bear a sentence out."""

import hashlib
import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from rebandit.errors import InputError
from rebandit_papers import stated
from rebandit_papers.presentation.notices import missing_message, record_beside
from rebandit_papers.tidy import read_csvs

_SIMULATED = ("chou2014/fig*", "chou2014/table3*", "nicol2014/*fig[12]*", "nicol2014/bandwidth*")


class Results:
    """`files` are the outputs by their path under paper_outputs/.

    Another config may lack a row that the text asks for. That gives NaN, which bears nothing out.
    """

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        self._table = cache(lambda name: read_csvs([files[f"{name}.csv"]]))

    def rows(self, table: str, **keys: Any) -> pd.DataFrame:
        """The rows that have these values, or one of those in a list."""
        if f"{table}.csv" not in self._files:
            raise InputError(missing_message(f"{table}.csv"))
        rows = self._table(table)
        for column, value in keys.items():
            rows = rows[rows[column].isin(value if isinstance(value, list) else [value])]
        return rows

    def value(self, table: str, column: str = "value", **keys: Any) -> Any:
        found: Any = self.rows(table, **keys)[column] if f"{table}.csv" in self._files else ()
        return found.item() if len(found) else math.nan

    def claim(self, claim: str, column: str = "verdict") -> Any:
        return self.value("claims", column, claim=claim)

    def made_under(self, table: str, key: str) -> Any:
        """The value that a key of the config had when a long run's table was made."""
        record = record_beside(table, self._files[f"{table}.csv"])
        recorded = json.loads(record.read_bytes())["config"] if record.is_file() else {}
        return recorded.get(key, math.nan)


def config_digest(config: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()


def is_written_for(config: Mapping[str, Any], article: Path) -> bool:
    """Whether this is the config that the article and the notebooks were written for."""
    return config_digest(config) == (article / "config.sha256").read_text("utf-8").strip()


def remade_since(folder: Path, config: Mapping[str, Any]) -> dict[str, str]:
    """The papers' figures and tables whose reading is none that `config` gives, with that reading.

    A run for a single figure leaves the provenance and the verdicts as they were.
    """
    remade = {}
    for path in sorted(path for each in _SIMULATED for path in folder.glob(f"{each}.csv")):
        reading = pd.read_csv(path, nrows=1)["reading"].item()
        if reading not in stated.configured_readings(config, path.stem.partition("_")[0]):
            remade[path.relative_to(folder).as_posix()] = reading
    return remade
