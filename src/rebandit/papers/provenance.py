"""What the outputs were made from: config, seeds, package versions and checksums of the inputs.

The record holds no path of this machine and no time, so equal set-ups give equal files.
"""

import hashlib
import json
import platform
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rebandit.errors import InputError
from rebandit.files import write_text

FORMAT_VERSION = 1
# The packages that compute, store or draw a result.
_PACKAGES = ("llvmlite", "matplotlib", "numba", "numpy", "pandas", "pyarrow", "scipy", "seaborn")


def versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"python": python, **{name: version(name) for name in (*_PACKAGES, "snakemake")}}


def write_provenance(
    config: Mapping[str, Any],
    packages: Mapping[str, str],
    inputs: Mapping[str, str],
    path: Path | str,
) -> None:
    """`inputs` gives each file or folder a name. A config value that is its path gets that name."""
    public = _renamed(config, {str(place): f"<{name}>" for name, place in inputs.items()})
    record = {
        "format_version": FORMAT_VERSION,
        "seeds": {key: value for key, value in _flat(public) if key.split(".")[-1] == "seed"},
        "packages": dict(packages),
        "input_sha256": dict(_checksums(inputs)),
        "config": public,
    }
    write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", path)


def read_provenance(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        later = record["format_version"] > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is missing or is no provenance record ({error}): "
            "restore it from git or run `make reproduce`"
        ) from None
    if later:
        raise InputError(f"{path} was written by a later rebandit: upgrade to read it")
    return record


def changed_entries(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """A line for each setting, version or checksum in which two records differ."""
    old, new = (dict(_flat({**record, "seeds": {}})) for record in (before, after))
    return [
        f"{key} was {old.get(key, 'absent')} and is {new.get(key, 'absent')}"
        for key in sorted(old.keys() | new.keys())
        if old.get(key) != new.get(key)
    ]


def _checksums(inputs: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, place in sorted(inputs.items()):
        root = Path(place).expanduser()
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            inner = path.relative_to(root)
            if not path.is_dir() and not any(part.startswith(".") for part in inner.parts):
                with path.open("rb") as file:
                    yield (name / inner).as_posix(), hashlib.file_digest(file, "sha256").hexdigest()


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, Mapping):
        return {key: _renamed(value[key], names) for key in sorted(value, key=str)}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    if isinstance(value, str):
        return names.get(value, "<a local path>" if value.startswith(("/", "~")) else value)
    return value


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
