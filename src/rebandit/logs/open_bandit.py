"""The layout of the Open Bandit Dataset (Saito, Aihara, Matsutani and Narita 2020)."""

from collections.abc import Iterable
from pathlib import Path

from rebandit.files import PathLike
from rebandit.logs.log import Log
from rebandit.logs.tables.assemble import assemble
from rebandit.logs.tables.delimited import open_delimited
from rebandit.logs.tables.source import Options

# The slot is known before the item is chosen, so each row is an event with its slot as a category.
FEATURES = ("position", *(f"user_feature_{index}" for index in range(4)))


def is_open_bandit(columns: Iterable[str]) -> bool:
    return {"item_id", "click", *FEATURES} <= set(columns)


def read_open_bandit(path: PathLike) -> Log:
    """One campaign's file. Its categories are coded from this file alone."""
    options = Options(arm="item_id", reward="click", features=FEATURES, categorical=FEATURES)
    with open_delimited(Path(path), "utf-8", options, False) as table:
        return assemble(table, options)
