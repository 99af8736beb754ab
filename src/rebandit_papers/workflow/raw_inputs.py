"""Telling that a file was replaced. Snakemake goes by dates, and misses an older one."""

from collections.abc import Iterable, Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from rebandit._utils.files import PathLike, state_of
from rebandit.specs.parse import data_files

# A larger file goes by its state, so that planning a run does not read gigabytes.
_MOST_HASHED_BYTES = 2**25


def identity(paths: Iterable[PathLike]) -> str:
    """For `params:`. It changes with the content of any of these files."""
    found = [_identity(Path(path)) for path in paths if Path(path).is_file()]
    return sha256(repr(found).encode()).hexdigest()[:16]


def files_of_entry(entry: Mapping[str, Any]) -> list[str]:
    """All the data that an entry of `evaluations` reads."""
    named = [entry["log"], *filter(None, [entry.get("items")]), *entry.get("depends_on", ())]
    paths = [Path(name).expanduser() for name in named]
    paths += [path for spec in specs_of_entry(entry) for path in data_files(spec)]
    paths += filter(Path.is_file, [paths[0].parent / "item_context.csv"])
    within = (filter(Path.is_file, sorted(p.rglob("*"))) if p.is_dir() else [p] for p in paths)
    return [str(file) for files in within for file in files]


def specs_of_entry(entry: Mapping[str, Any]) -> list[str]:
    return [*entry["policies"], *filter(None, [entry.get("train", {}).get("policy")])]


@cache
def _identity(file: Path) -> object:
    if file.stat().st_size > _MOST_HASHED_BYTES:
        return state_of(file)
    return sha256(file.read_bytes()).hexdigest()
