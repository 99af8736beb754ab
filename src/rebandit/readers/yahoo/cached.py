"""Reading Yahoo's files through stores that are made once and kept."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from rebandit._utils.files import PathLike, state_of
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
    files = daily_files(Path(path))
    try:
        return open_store(_store(root, Path(path), files, progress))
    except OSError as error:
        remedy = "If that folder is full or read-only, set REBANDIT_CACHE_DIR to another."
        raise InputError(f"{path} could not be converted into {root}: {error}. {remedy}") from None


def _store(root: Path, source: Path, files: Sequence[Path], progress: bool) -> Path:
    """The store of `source`, made now unless an intact one of these very files is there."""
    home = root / _digest((source if len(files) > 1 else files[0]).resolve())
    store = home / _digest(PARSER_VERSION, *map(state_of, files))
    if _is_intact(store):
        return store
    with FileLock(home / "lock"):
        if not _is_intact(store):
            # Stores of the source's earlier states go, and whatever a killed process left.
            for stale in list(home.glob("*/")):
                shutil.rmtree(stale, ignore_errors=True)
            if len(files) > 1:
                merge_stores([_store(root, file, [file], progress) for file in files], store)
            else:
                convert(files[0], store, progress)
    return store


def _is_intact(store: Path) -> bool:
    with suppress(InputError):
        return bool(open_store(store))
    return False


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
