"""The layout of the Open Bandit Dataset (Saito, Aihara, Matsutani and Narita 2020)."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rebandit._utils.column_names import key
from rebandit._utils.files import PathLike
from rebandit.logs.log import Log
from rebandit.readers.delimited import open_delimited
from rebandit.readers.tables.assemble import assemble
from rebandit.readers.tables.source import Options, Table

FEATURES = tuple(f"user_feature_{index}" for index in range(4))
LAYOUT, ITEMS_FILE = "Open Bandit layout", "item_context.csv"
_ROLES = ("arm", "reward", "propensity", "time", "pool", "cluster", "weight", "position", "page")
ITEM_CATEGORIES = tuple(f"item_feature_{index}" for index in (1, 2, 3))


def is_open_bandit(columns: Iterable[str]) -> bool:
    return set(map(key, ("item_id", "click", "position", *FEATURES))) <= set(map(key, columns))


def read_open_bandit(path: PathLike) -> Log:
    """One campaign's file. Its categories are coded from this file alone."""
    with open_delimited(Path(path), Options(), False) as table:
        return assemble_open_bandit(table, Options())


def assemble_open_bandit(table: Table, options: Options) -> Log:
    """The log of a table in this layout. The layout's features yield to the user's options."""
    others = (getattr(options, role) for role in _ROLES)
    taken = {key(str(name)) for name in (*options.ignore, *others)}
    features = options.features
    if features is None:
        features = [name for name in FEATURES if key(name) not in taken]
    coded = [name for name in FEATURES if key(name) in set(map(key, features))]
    if "position" in map(key, features):
        coded.append("position")
    elif options.position is None and "position" not in {*taken, *map(key, options.categorical)}:
        options = replace(options, position="position")
    table.notes.append(f"{LAYOUT}.")
    return assemble(
        table, replace(options, features=features, categorical=(*options.categorical, *coded))
    )
