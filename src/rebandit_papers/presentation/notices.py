"""Telling the reader that a long run's table was made under another config than this run's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rebandit_papers.long_runs import RESTS_ON, changed_keys

# The default run makes nothing in these folders of paper_outputs/.
OPTIONAL_FOLDERS = ("evaluation", "real_data", "search")
# Tables that have no record of their own, and the table whose record they share.
_MADE_WITH = {
    "search/shares": "search/readings",
    "search/confirmed": "search/readings",
    "evaluation/logs": "evaluation/study",
    "evaluation/targets": "evaluation/study",
    "evaluation/trained": "evaluation/study",
}
_MOST_KEYS = 3


def is_long_run(name: str) -> bool:
    return name.partition("/")[0] in OPTIONAL_FOLDERS


def with_records(names: Iterable[str]) -> list[str]:
    """
    >>> with_records(["search/shares.csv", "search/readings.png"])
    ['search/readings.config.json', 'search/readings.png', 'search/shares.csv']
    """
    return sorted({each for name in names for each in (name, f"{_recorded_as(name)}.config.json")})


def record_beside(name: str, path: Path) -> Path:
    """The record of the output `name`, in the folder where that output was found."""
    return path.with_name(f"{Path(_recorded_as(name)).name}.config.json")


def config_notices(files: Mapping[str, Path], config: Mapping[str, Any]) -> dict[str, str]:
    """A notice for each of `files` that another config made. Code is between backticks."""
    notices = {}
    for name, path in files.items():
        table = _recorded_as(name)
        if table in RESTS_ON and (how := _difference(table, record_beside(name, path), config)):
            notices[name] = (
                f"`{name.partition('.')[0]}` {how}. It is used as it stands; "
                f"the target `{_target(name)}` remakes it."
            )
    return notices


def missing_message(name: str) -> str:
    command = f"make reproduce ARGS={_target(name)}" if is_long_run(name) else "make reproduce"
    return f"paper_outputs/{name} is missing: restore it from git, or run `{command}`"


def _target(name: str) -> str:
    return "search" if name.startswith("search/") else _recorded_as(name).replace("/", "_")


def _difference(table: str, record: Path, config: Mapping[str, Any]) -> str:
    if not record.is_file():
        return "has no record of its config, and may come from another config than this run's"
    keys = changed_keys(table, record, config)
    named = ", ".join(f"`{key}`" for key in keys[:_MOST_KEYS])
    more = f" and {len(keys) - _MOST_KEYS} more" * (len(keys) > _MOST_KEYS)
    return named and f"was made under another config than this run's, differing in {named}{more}"


def _recorded_as(name: str) -> str:
    table = name.partition(".")[0]
    return _MADE_WITH.get(table, table)
