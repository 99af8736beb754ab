"""A hash of some source files and of every rebandit module that they import, however indirectly.

Neither numba nor Snakemake notices an edit to an imported module; both are keyed on this.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

_SOURCE_ROOT = Path(__file__).parent.parent
# A pattern is enough for the imports that ruff allows, and far quicker than parsing.
_IMPORT = re.compile(
    r"^[ \t]*(?:import (rebandit[\w.]*)|from (rebandit[\w.]*) import (\([^)]*\)|.*))", re.MULTILINE
)


def fingerprint(*files: Path) -> str:
    """Sixteen hex digits that change when the files, or what they import, change."""
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in dependencies(*files))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def dependencies(*files: Path) -> set[Path]:
    """The files themselves and the rebandit modules that they reach."""
    found: set[Path] = set()
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += _imported_files(path)
    return found


@cache
def _imported_files(path: Path) -> list[Path]:
    files = []
    for plain, parent, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        modules = [f"{parent}.{name}" for name in re.findall(r"(?<!as )\b\w+", names)]
        submodules = [_file_of(module) for module in modules]
        files += submodules
        if plain or None in submodules:
            files.append(_file_of(plain or parent))
    return [file for file in files if file is not None]


def _file_of(module: str) -> Path | None:
    stem = _SOURCE_ROOT.joinpath(*module.split("."))
    candidates = (stem.with_suffix(".py"), stem / "__init__.py")
    return next((path for path in candidates if path.is_file()), None)
