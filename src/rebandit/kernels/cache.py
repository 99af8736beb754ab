"""Where compiled loops are kept between processes.

A folder holds one loop compiled for one state class. Its name covers all the source that went in,
the versions and the processor, so an edit or an unlike cluster node never meets stale code.
"""

import hashlib
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numba
import numpy as np
from filelock import FileLock
from llvmlite import binding
from platformdirs import user_cache_path

from rebandit._utils.files import remove, write_text
from rebandit._utils.fingerprint import dependencies, fingerprint

_IMPORTED_AT = time.time()


def cache_root() -> Path:
    """REBANDIT_CACHE_DIR if set, else the user's cache folder: never inside the installation."""
    return Path(os.environ.get("REBANDIT_CACHE_DIR") or user_cache_path("rebandit")).absolute()


def kernel_folder(name: str, *modules: str) -> Path | None:
    """The folder for code built from `modules`, or None if there can be none."""
    files = [Path(str(sys.modules[module].__file__)) for module in (*modules, __name__)]
    # After an edit, this process may hold older code than the files do.
    if any(_IMPORTED_AT < file.stat().st_mtime <= time.time() for file in dependencies(*files)):
        return None
    folder = cache_root() / "kernels" / _target() / f"{name}-{fingerprint(*files)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


@contextmanager
def sealed(folder: Path) -> Iterator[None]:
    """Use a folder alone, emptied first unless its files are as the last user left them.

    numba would load damaged machine code. Jobs that start together wait here for the first to
    compile, and then load its work.
    """
    seal = folder / "seal"
    with FileLock(folder / "lock"):
        found = _digest(folder)
        if not seal.is_file() or seal.read_bytes() != found.encode():
            for path in _contents(folder):
                remove(path)
            found = ""
        yield
        if (digest := _digest(folder)) != found:
            write_text(digest, seal)


def _contents(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.name not in ("lock", "seal"))
    return sorted(filter(Path.is_file, files))


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in _contents(folder):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


@cache
def _target() -> str:
    processor = numba.config.CPU_NAME or binding.get_host_cpu_name()
    features = numba.config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    options = f"{numba.config.OPT!r} {numba.config.BOUNDSCHECK}"
    details = f"{sys.version} {numba.__version__} {np.__version__} {features} {options}"
    return f"{processor}-{hashlib.sha256(details.encode()).hexdigest()[:12]}"
