"""Files: their order, their state, and writing them so that nothing half done looks finished."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

PathLike = str | os.PathLike[str]


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a hidden sibling to write a file or a folder to; it becomes `path` on success."""
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    partial = final.with_name(f".partial-{uuid4().hex[:8]}-{final.name}")
    try:
        yield partial
        if partial.is_dir() and final.is_dir():
            shutil.rmtree(final)
        partial.replace(final)
    finally:
        remove(partial)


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
