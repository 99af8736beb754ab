"""The tables of the long runs, which are committed, and the config that each was made under.

The default run reads such a table as it stands. Beside it lies NAME.config.json, with the values of
the config that it rests on, so that whatever shows the table can say when they are not today's.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rebandit._utils.files import PathLike, write_text
from rebandit.errors import InputError
from rebandit_papers.provenance import flat, public_config

FORMAT_VERSION = 1
# For each table under paper_outputs/: the keys of the config that can change it, besides the seed.
RESTS_ON: dict[str, tuple[str, ...]] = {}


def config_behind(table: str, config: Mapping[str, Any]) -> dict[str, Any]:
    """The values that a table rests on, by their dotted keys."""
    wanted = tuple(f"{key}." for key in ("seed", *RESTS_ON[table]))
    values = {
        key: value for key, value in flat(public_config(config)) if f"{key}.".startswith(wanted)
    }
    return json.loads(json.dumps(values))


def write_record(values: Mapping[str, Any], path: PathLike) -> None:
    """One value to a line, so that a diff shows what changed."""
    lines = ",\n".join(f"    {json.dumps(key)}: {json.dumps(values[key])}" for key in values)
    write_text(
        f'{{\n  "format_version": {FORMAT_VERSION},\n  "config": {{\n{lines}\n  }}\n}}\n', path
    )


def changed_keys(table: str, record: Path, config: Mapping[str, Any]) -> list[str]:
    """The keys whose values in a table's `record` are not those of `config`."""
    stored = json.loads(record.read_bytes())
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"{record} was written by a later rebandit: upgrade to read it")
    then, now = stored["config"], config_behind(table, config)
    return sorted(key for key in then.keys() | now.keys() if then.get(key) != now.get(key))
