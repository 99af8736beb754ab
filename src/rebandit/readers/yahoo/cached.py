"""Reading Yahoo's files through stores that are made once and kept."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from rebandit._utils.files import PathLike, remove, state_of
from rebandit.errors import InputError
from rebandit.kernels.cache import cache_root
from rebandit.logs.log import Log
from rebandit.logs.store import merge_stores, open_store
from rebandit.readers.yahoo.convert import convert
from rebandit.readers.yahoo.detect import daily_files
from rebandit.readers.yahoo.version import PARSER_VERSION


def read_yahoo(path: PathLike, *, cache: PathLike | None = None, progress: bool = False) -> Log:
    """The visits of an R6A or R6B file, or of a folder of daily files, memory-mapped.

    Each file is converted once into the folder `cache`, by default in the user's cache folder, and
    again only if it changes. Arms are named by their article numbers.
    """
    root = cache_root() / "logs" if cache is None else Path(cache)
    files = daily_files(path)

    def day(file: Path) -> Path:
        return _cached_store(root, file, [file], partial(convert, file, progress=progress))

    def join(store: Path) -> None:
        merge_stores([day(file) for file in files], store)

    try:
        return open_store(
            day(files[0]) if len(files) == 1 else _cached_store(root, Path(path), files, join)
        )
    except OSError as error:
        raise InputError(
            f"{path} could not be converted into {root}: {error}. If that folder is full or "
            "read-only, set REBANDIT_CACHE_DIR to another."
        ) from None


def _cached_store(
    root: Path, source: Path, files: Sequence[Path], make: Callable[[Path], object]
) -> Path:
    """The store of `source`, made now unless an intact one of these very files is there."""
    home = root / _digest(source.resolve())
    store = home / _digest(PARSER_VERSION, *map(state_of, files))
    if _is_intact(store):
        return store
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "lock"):
        if not _is_intact(store):
            # Stores of the source's earlier states go, and whatever a killed process left.
            for stale in filter(Path.is_dir, list(home.iterdir())):
                with suppress(OSError):
                    remove(stale)
            make(store)
    return store


def _is_intact(store: Path) -> bool:
    try:
        open_store(store)
    except InputError:
        return False
    return True


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
