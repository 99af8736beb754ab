"""Telling Yahoo's files from others, and R6A from R6B."""

import re
from pathlib import Path

from rebandit._utils.yahoo_datasets import R6A, R6B, Kind
from rebandit.errors import InputError
from rebandit.readers.folders import data_files
from rebandit.readers.opening import head_text

_VISIT = re.compile(r"^[ \t]*\d+[ \t]+(id-)?\d+[ \t]+\S+[ \t]+\|user\s", re.MULTILINE)


def kind_of(path: Path) -> Kind | None:
    """The kind of a file, by its first lines."""
    visit = _VISIT.search(head_text(path))
    return None if visit is None else R6B if visit[1] else R6A


def daily_files(path: Path) -> list[Path]:
    """The file itself, or the files of a folder in the order of their names."""
    if not (path.exists() and (files := data_files(path))):
        raise InputError(f"{path} holds no daily file, such as {R6A.stem}.20090501.gz")
    kind, seen = kind_of(files[0]), dict[str, Path]()
    for file in files:
        if kind is None or kind_of(file) != kind:
            wanted = f"{kind.name.upper()}, as {files[0]} does" if kind else "R6A or R6B"
            raise InputError(f"{file} holds no visit of {wanted}. Copy it again, or move it away.")
        for mark in (day_of(file), head_text(file)):
            if (other := seen.setdefault(mark, file)) != file:
                raise InputError(f"{path} holds one day twice, as {other} and {file}: keep one")
    return files


def day_of(path: Path) -> str:
    """A file's name, whatever its compression."""
    return re.sub(r"\.(gz|bz2|xz|zst|zip)$", "", path.name, flags=re.IGNORECASE)
