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

from rebandit._utils.files import PathLike, write_text
from rebandit.errors import InputError

FORMAT_VERSION = 1
# The packages that compute, store or draw a result.
_PACKAGES = ("llvmlite", "matplotlib", "numba", "numpy", "pandas", "pyarrow", "scipy", "seaborn")
_PATH_KEYS = ("yahoo.r6a", "yahoo.r6b", "real_data.open_bandit.folder")


def versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"python": python, **{name: version(name) for name in (*_PACKAGES, "snakemake")}}


def checksum(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_checksums(files: Mapping[str, str], path: PathLike) -> None:
    """The SHA-256 of each file, under the name that the record will know it by."""
    write_text(json.dumps({name: checksum(files[name]) for name in sorted(files)}), path)


def public_config(config: Mapping[str, Any], prefix: str = "") -> Any:
    """The config in a fixed order, with a mark in place of each path that the user gave."""
    public = {}
    for key, value in sorted(config.items()):
        if isinstance(value, Mapping):
            value = public_config(value, f"{prefix}{key}.")
        if isinstance(value, str) and value.startswith(("/", "~")):
            value = Path(value).name
        public[key] = "<a local path>" if value and f"{prefix}{key}" in _PATH_KEYS else value
    return public


def write_provenance(
    config: Mapping[str, Any], packages: Mapping[str, str], checksums: PathLike, path: PathLike
) -> None:
    record = {
        "format_version": FORMAT_VERSION,
        "seeds": {key: value for key, value in flat(config) if key.split(".")[-1] == "seed"},
        "packages": dict(packages),
        "input_sha256": json.loads(Path(checksums).read_text(encoding="utf-8")),
        "config": config,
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
    old, new = (dict(flat({**record, "seeds": {}})) for record in (before, after))
    return [
        f"{key} was {old.get(key, 'absent')} and is {new.get(key, 'absent')}"
        for key in sorted(old.keys() | new.keys())
        if old.get(key) != new.get(key)
    ]


def flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        # An empty mapping is a value: `uniform: {}` names a policy.
        if value and isinstance(value, Mapping):
            yield from flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
