"""Files: their order, their state, and writing them so that nothing half done looks finished."""

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

if sys.platform != "win32":
    import fcntl

PathLike = str | os.PathLike[str]
_PARTIAL = re.compile(r"\.partial-[0-9a-f]{8}-(.*)", re.DOTALL)
_LONGEST_NAME = 50  # with its prefix, within any file system's limit


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a private place to write a file or a folder to; it becomes `path` on success.

    A link is followed, and what is replaced passes on its mode and owner.
    """
    given, final = Path(path), Path(os.path.realpath(path))
    if given.exists() and not (given.is_file() or given.is_dir()):
        yield given  # a device or a pipe must not be replaced
        return
    final.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(final)
    with _private_folder(final) as folder:
        partial = folder / f"new{given.suffix}"  # some writers take the format from it
        if final.is_file():
            partial.touch(0o600)
        yield partial
        if final.exists():
            _inherit_access(partial, final)
        if partial.is_dir() and final.is_dir():
            final.rename(folder / "old")
        partial.replace(final)


def _hidden_sibling(final: Path) -> Path:
    return final.with_name(f".partial-{uuid4().hex[:8]}-{final.name[:_LONGEST_NAME]}")


@contextmanager
def _private_folder(final: Path) -> Iterator[Path]:
    """A hidden sibling, under a lock that ends with this process, however that ends."""
    while True:
        folder = _hidden_sibling(final)
        folder.mkdir(0o700)
        with _claim(folder, final, without_locks=True) as ours:
            # Until it was locked, another writer could take it for abandoned.
            if ours:
                yield folder
                return


def _clear_abandoned(final: Path) -> None:
    """Delete what killed writers of this path left."""
    with suppress(OSError):
        for name in os.listdir(final.parent):  # noqa: PTH208 (no Path for each of many files)
            if (found := _PARTIAL.fullmatch(name)) and found[1] == final.name[:_LONGEST_NAME]:
                leftover = final.with_name(name)
                with suppress(OSError):
                    if stat.S_ISDIR(leftover.lstat().st_mode):
                        with _claim(leftover, final, without_locks=False):
                            continue
                    leftover.unlink()  # earlier releases wrote a bare file


@contextmanager
def _claim(folder: Path, final: Path, without_locks: bool) -> Iterator[bool]:
    """Whether nobody else holds the folder, in which case it is deleted afterwards."""
    lock, descriptor, ours = folder / "lock", None, without_locks
    try:
        if sys.platform != "win32":
            try:
                descriptor = os.open(lock, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                ours = os.path.samestat(os.fstat(descriptor), lock.stat())
            except (BlockingIOError, FileNotFoundError):
                ours = False
            except OSError:
                pass  # this file system has no locks
        yield ours
    finally:
        if ours:
            # Deleted in place, it would lose its lock first, and its writer could make another.
            with suppress(OSError):
                folder = folder.rename(_hidden_sibling(final))
            shutil.rmtree(folder, ignore_errors=True)
        if descriptor is not None:
            os.close(descriptor)
            if ours:
                shutil.rmtree(folder, ignore_errors=True)  # NFS keeps a file while it is open


def _inherit_access(partial: Path, final: Path) -> None:
    old = final.stat()
    if sys.platform != "win32":
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(partial, *owner)
    with suppress(OSError):  # some file systems have no modes
        shutil.copystat(final, partial)  # with any access control list
        if partial.stat().st_gid != old.st_gid:
            # Another group gets no more than everybody does.
            partial.chmod(stat.S_IMODE(old.st_mode) & (~0o070 | (old.st_mode & 0o007) << 3))
    os.utime(partial)


def write_text(text: str, path: PathLike) -> None:
    """Write UTF-8 with the same line ends on every system."""
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def natural_order(path: Path) -> str:
    """A key that sorts day9 before day10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())


def state_of(file: Path) -> tuple[object, ...]:
    """What changes when a file does, even to an older one or by an edit that restores its date."""
    status = file.stat()
    return file.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
