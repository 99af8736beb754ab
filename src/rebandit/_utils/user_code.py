"""User code: finding it, loading it, and telling its errors from ours."""

import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from rebandit._utils.fingerprint import dependencies
from rebandit.errors import InputError

# mymodule:name or folder/mine.py:name, and perhaps settings.
REFERENCE = re.compile(r"(?P<module>.+?\.py|[\w.]+):(?P<name>\w+)(?:[:,](?P<settings>.*))?")
_LIBRARY_PACKAGES = ("contextlib", "importlib", "numba", "rebandit")


def call_user_code(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Call a user's function. This frame marks where their part of a traceback begins."""
    return function(*arguments, **keywords)


@contextmanager
def user_code_errors(subject: str = "policy") -> Iterator[None]:
    """Turn an error raised under `call_user_code` into one message that gives its file and line."""
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        frames = list(traceback.walk_tb(error.__traceback__))
        marker = call_user_code.__code__
        marks = [at for at, (frame, _) in enumerate(frames) if frame.f_code is marker]
        if not marks:
            raise
        theirs = [
            (frame.f_code.co_filename, line)
            for frame, line in frames[marks[0] :]
            if frame.f_globals.get("__name__", "").partition(".")[0] not in _LIBRARY_PACKAGES
        ]
        if isinstance(error, InputError) and not theirs:
            raise
        # Machine code leaves no frame.
        places = [f"{file}, line {line}: " for file, line in theirs if file == theirs[0][0]] or [""]
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{places[-1]}your {subject} raised {cause}") from error


def load(module: str, name: str) -> Any:
    """What a module calls `name`: from a path, the working directory or the installed packages."""
    loaded = _load_module(module)
    if not hasattr(loaded, name):
        raise InputError(f"{loaded.__file__} defines no {name}")
    return getattr(loaded, name)


def source_files(reference: str) -> list[Path]:
    """The file that a reference to a user's code names, or none for any other text."""
    if not (parts := REFERENCE.fullmatch(reference.strip())):
        return []
    if (path := _path_of(parts["module"])).is_file():
        return [path]
    _search_also(Path.cwd())
    with suppress(ImportError):
        found = importlib.util.find_spec(parts["module"])
        if found and found.has_location:
            return [Path(str(found.origin))]
    return []


def _path_of(module: str) -> Path:
    return Path(module if module.endswith(".py") else f"{module}.py").expanduser().absolute()


def _load_module(module: str) -> ModuleType:
    if (path := _path_of(module)).is_file():
        return _load_file(path)
    if module.endswith(".py"):
        raise InputError(f"there is no file {module}")
    _search_also(Path.cwd())
    try:
        return call_user_code(importlib.import_module, module)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        raise InputError(f"no module {module} is installed or in the working directory") from None


@cache
def _load_file(path: Path) -> ModuleType:
    _search_also(path.parent)
    name = path.stem
    while name in sys.modules:
        name += "_"
    found: Any = importlib.util.spec_from_file_location(name, path)
    sys.modules[name] = importlib.util.module_from_spec(found)
    call_user_code(found.loader.exec_module, sys.modules[name])
    for own in set(path.parent.glob("*.py")) - {path}:
        other = Path(getattr(sys.modules.get(own.stem), "__file__", None) or own)
        if other.resolve() != own.resolve() and {own, other} <= dependencies(path):
            raise InputError(
                f"{path} imports {own.stem}, which is both {own} and {other}. Rename one."
            )
    return sys.modules[name]


def _search_also(folder: Path) -> None:
    # Last, so that a stray numpy.py among the user's files cannot replace the real one.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
