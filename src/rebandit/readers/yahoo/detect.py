"""Telling Yahoo's files from others, and R6A from R6B."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from rebandit._utils.files import PathLike, natural_order
from rebandit._utils.yahoo_datasets import KINDS, R6A, R6B, Kind
from rebandit.errors import InputError
from rebandit.readers.yahoo.inflate import ArchiveError, inflate

_HEAD_BYTES = 8192
_VISIT = re.compile(rb"^[ \t]*\d+[ \t]+(id-)?\d+[ \t]+\S+[ \t]+\|user\s", re.MULTILINE)


def is_yahoo(path: PathLike) -> bool:
    """Whether `path` is a file of R6A or R6B visits, or a folder that holds such files."""
    source = Path(path)
    if source.is_dir():
        return any(map(_is_daily, source.iterdir()))
    return source.is_file() and kind_of(source) is not None


def kind_of(path: Path) -> Kind | None:
    """The kind of a file, by its first lines or, if those are damaged, by its name."""
    head = _head(path)
    if head[257:262] == b"ustar":  # a tar archive, whose members may be visits
        return None
    if visit := _VISIT.search(head):
        return R6B if visit[1] else R6A
    return _kind_by_name(path)


def daily_files(path: PathLike) -> list[Path]:
    """The file itself, or the daily files of a folder in the order of their names."""
    source = Path(path)
    if not source.exists():
        raise InputError(f"{source} does not exist")
    if not source.is_dir():
        return [source]
    files = sorted(filter(_is_daily, source.iterdir()), key=natural_order)
    if not files:
        raise InputError(
            f"{source} holds no file of Yahoo visits: give the folder that has the daily files, "
            f"such as {R6A.stem}.20090501.gz"
        )
    days: dict[str, Path] = {}
    for file in files:
        if (other := days.setdefault(day_of(file), file)) != file:
            raise InputError(
                f"{source} holds one day twice, as {other.name} and {file.name}: keep one"
            )
        if kind_of(file) != kind_of(files[0]):
            raise InputError(
                f"{source} mixes R6A and R6B ({files[0].name}, {file.name}): give each a folder"
            )
    return files


def day_of(path: Path) -> str:
    """A file's name, whatever its compression."""
    return re.sub(r"\.(gz|bz2)$", "", path.name, flags=re.IGNORECASE)


def _is_daily(path: Path) -> bool:
    # Only the first line counts here, since a README may quote a visit. A damaged or unreadable
    # day still counts by its name, so that it is reported and not passed over.
    if path.name.startswith(".") or path.is_dir():
        return False
    return bool(_kind_by_name(path) or (path.is_file() and _VISIT.match(_head(path).lstrip())))


def _kind_by_name(path: Path) -> Kind | None:
    named = (kind for kind in KINDS.values() if re.fullmatch(rf"{kind.stem}\.\d+", day_of(path)))
    return next(named, None)


def _head(path: Path) -> bytes:
    head = b""
    with suppress(OSError, ArchiveError), path.open("rb") as file:
        for block in inflate(file, _HEAD_BYTES):
            head += block
            if len(head) >= _HEAD_BYTES:
                break
    return head.removeprefix(BOM_UTF8)
