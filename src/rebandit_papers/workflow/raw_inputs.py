"""Telling that a file was replaced. Snakemake goes by dates, and misses an older one."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from rebandit._utils.files import PathLike, state_of

# A larger file goes by its state, so that planning a run does not read gigabytes.
_MOST_HASHED_BYTES = 2**25


def identity(paths: Iterable[PathLike]) -> str:
    """For `params:`. It changes with the content of any of these files."""
    found = [_identity(Path(path)) for path in paths if Path(path).is_file()]
    return sha256(repr(found).encode()).hexdigest()[:16]


def _identity(file: Path) -> object:
    if file.stat().st_size > _MOST_HASHED_BYTES:
        return state_of(file)
    return sha256(file.read_bytes()).hexdigest()
