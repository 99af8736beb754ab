"""A log on disk: a folder of flat arrays that opens memory-mapped, and a manifest."""

import json
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import ArrayLike, NDArray

from rebandit._utils.files import PathLike, atomic
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import Coding
from rebandit.logs.contexts import Contexts, SparseContexts
from rebandit.logs.log import Log
from rebandit.logs.pools import Pools, from_arrays, pool_of

VERSION = 2
_FORMAT = "rebandit-log"
_MANIFEST = "log.json"
_BLOCK_VALUES = 2**20
_BY_EVENT = ("propensities", "times", "clusters", "positions", "pages")
_TYPES = {
    "actions": "<i4",
    "rewards": "<f8",
    "propensities": "<f8",
    "times": "<f8",
    "clusters": "<i4",
    "positions": "<i4",
    "pages": "<i4",
    "arm_features": "<f8",
    "contexts": "<f8",
    "context_offsets": "<i8",
    "context_columns": "<u2",
    "context_values": "<f8",
    "pool_starts": "<i8",
    "pool_offsets": "<i8",
    "pool_arms": "<i4",
}


class Piece(NamedTuple):
    """Consecutive events with a numbering of arms of their own. Unlike a Log, it is unchecked."""

    contexts: Contexts
    actions: Indices
    rewards: Floats
    pools: Pools
    arm_names: Sequence[Hashable]
    propensities: Floats | None = None
    times: Floats | None = None
    clusters: Indices | None = None
    arm_features: Floats | None = None
    positions: Indices | None = None
    pages: Indices | None = None


def is_store(path: PathLike) -> bool:
    """Whether `path` is a folder that claims to hold a stored log, of whatever version."""
    try:
        return _FORMAT.encode() in (Path(path) / _MANIFEST).read_bytes()
    except OSError:
        return False


def open_store(path: PathLike) -> Log:
    """The stored log, memory-mapped and read-only."""
    folder = Path(path)
    if not is_store(folder):
        raise InputError(f"{folder} is not a stored log: it has no {_MANIFEST} of rebandit's")
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["version"] in range(1, VERSION + 1):
            return _load(folder, manifest)
    except (KeyError, IndexError, TypeError, ValueError, OSError) as error:
        cause = f"{_MANIFEST} lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{folder} is damaged: {cause}. Make it again from its source.") from None
    raise InputError(
        f"{folder} is a stored log of version {manifest['version']}, and this rebandit reads "
        f"up to version {VERSION}. Upgrade rebandit, or make the store again from its source."
    )


def save_store(log: Log, path: PathLike) -> None:
    """Write a log. Arm names that are neither text nor numbers are kept as their text."""
    if log.weights is not None:
        raise InputError("a stored log cannot hold row weights: keep this log as a table")
    write_store(
        _pieces(log), path, log.feature_names, log.notes, log.warnings, log._coding, log._catalogue
    )


def merge_stores(
    sources: Sequence[PathLike], path: PathLike, limit: int | None = None, contexts: bool = True
) -> None:
    """Join stores end to end, up to `limit` events, with or without their contexts.

    Arms are matched by name, and keep their first features. Clusters and pages stay apart.
    """
    if not sources:
        raise InputError("there are no stores to merge")
    features = open_store(sources[0]).feature_names
    notes: list[str] = []
    warnings: list[str] = []

    def pieces() -> Iterator[Piece]:
        room, start = math.inf if limit is None else limit, 0
        for source in sources:
            if room <= 0:
                return
            log = open_store(source)
            if log.feature_names != features:
                raise InputError(
                    f"{source} has other features than {sources[0]}, so they cannot be merged"
                )
            notes.extend(log.notes)
            warnings.extend(log.warnings)
            for piece in _pieces(log if len(log) <= room else log[: int(room)]):
                if piece.clusters is not None:
                    piece = piece._replace(clusters=piece.clusters + start)
                if piece.pages is not None:
                    piece = piece._replace(pages=piece.pages + start)
                no_contexts = np.empty((len(piece.actions), 0))
                yield piece if contexts else piece._replace(contexts=no_contexts)
            room -= len(log)
            start += len(log)  # beyond every code of its clusters and pages

    write_store(pieces(), path, features if contexts else [], notes, warnings)


def write_store(
    pieces: Iterable[Piece],
    path: PathLike,
    feature_names: Sequence[str],
    notes: Sequence[str] = (),
    warnings: Sequence[str] = (),
    coding: Coding | None = None,
    catalogue: Catalogue | None = None,
) -> None:
    """Stream pieces to disk. `notes` and `warnings` are read last, so `pieces` may add to them.

    If the pieces do not all name the same arms, the store orders its arms by name.
    """
    target = Path(path)
    if target.exists() and not is_store(target) and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} exists and is not a stored log: give another path")
    with atomic(target) as folder:
        folder.mkdir()
        writer = _Writer(folder)
        for piece in pieces:
            writer.append(piece)
        manifest = {
            "format": _FORMAT,
            "version": VERSION,
            "arm_names": writer.finish(),
            "lengths": writer.lengths,
            "checksums": {name: _checksum(folder, name) for name in writer.lengths},
            "coding": coding and coding.plain(),
            "catalogue": catalogue and catalogue.plain(),
            "feature_names": list(feature_names),
            "notes": list(dict.fromkeys(notes)),
            "warnings": list(warnings),
        }
        (folder / _MANIFEST).write_bytes(json.dumps(manifest, indent=1).encode() + b"\n")


class _Writer:
    """Appends to the arrays, numbering arms as they first appear."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lengths: dict[str, int] = {}
        self.codes: dict[Any, int] = {}
        self.namings: set[int] = set()
        self.layouts: set[tuple[str, ...]] = set()
        self.last_pool: list[int] = []
        self.arm_features: dict[Any, Floats] = {}

    def append(self, piece: Piece) -> None:
        names = tuple(map(plain_name, piece.arm_names))
        if len(set(names)) < len(names):
            raise InputError("a log can be stored only if its arms have distinct names")
        self.namings.add(hash(names))
        codes = np.array([self.codes.setdefault(name, len(self.codes)) for name in names])
        arrays = {"actions": codes[piece.actions], "rewards": piece.rewards}
        arrays |= self._context_arrays(piece.contexts) | self._pool_arrays(piece.pools, codes)
        for name in _BY_EVENT:
            if getattr(piece, name) is not None:
                arrays[name] = getattr(piece, name)
        if piece.arm_features is not None:
            self.arm_features = (
                dict(zip(names, piece.arm_features, strict=True)) | self.arm_features
            )
        self.layouts.add(tuple(arrays))
        if len(self.layouts) > 1:
            raise InputError(
                "logs can be merged only if all are sparse or all dense, "
                f"and all hold the same of {', '.join(_BY_EVENT)}"
            )
        for name, values in arrays.items():
            self._put(name, values)

    def finish(self) -> list[Any]:
        """Close the offset arrays, and return the arms' names in their final order."""
        if not self.lengths:
            raise InputError("there are no events to store")
        self._put("pool_starts", [self.lengths["actions"]])
        self._put("pool_offsets", [self.lengths["pool_arms"]])
        if "context_offsets" in self.lengths:
            self._put("context_offsets", [self.lengths["context_columns"]])
        names = list(self.codes)
        if len(self.namings) > 1:
            names.sort(key=lambda name: (isinstance(name, str), name))
            self._renumber(np.argsort([self.codes[name] for name in names]))
        if len(self.arm_features) == len(names):
            self._put("arm_features", [self.arm_features[name] for name in names])
        return names

    def _context_arrays(self, contexts: Contexts) -> dict[str, Any]:
        if not isinstance(contexts, SparseContexts):
            return {"contexts": contexts}
        entries = slice(contexts.offsets[0], contexts.offsets[-1])
        shift = self.lengths.get("context_columns", 0) - entries.start
        arrays: dict[str, Any] = {
            "context_offsets": contexts.offsets[:-1] + shift,
            "context_columns": contexts.columns[entries],
        }
        if contexts.values is not None:
            arrays["context_values"] = contexts.values[entries]
        return arrays

    def _pool_arrays(self, pools: Pools, codes: NDArray[Any]) -> dict[str, Any]:
        # A portion that runs on from the piece before is stored once.
        first = int(sorted(codes[pool_of(pools, 0)].tolist()) == self.last_pool)
        self.last_pool = sorted(codes[pool_of(pools, len(pools.starts) - 2)].tolist())
        skipped = pools.offsets[first]
        return {
            "pool_starts": pools.starts[first:-1] + self.lengths.get("actions", 0),
            "pool_offsets": pools.offsets[first:-1] - skipped + self.lengths.get("pool_arms", 0),
            "pool_arms": codes[pools.arms[skipped:]],
        }

    def _put(self, name: str, values: ArrayLike) -> None:
        array = np.ascontiguousarray(values, dtype=_TYPES[name]).reshape(-1)
        with (self.folder / f"{name}.bin").open("ab") as file:
            file.write(array.data)
        self.lengths[name] = self.lengths.get(name, 0) + array.size

    def _renumber(self, arm_of_code: NDArray[Any]) -> None:
        actions, offsets, arms = (
            _map(self.folder, name, self.lengths[name], "r+")
            for name in ("actions", "pool_offsets", "pool_arms")
        )
        for start in range(0, len(actions), _BLOCK_VALUES):
            block = actions[start : start + _BLOCK_VALUES]
            block[:] = arm_of_code[block]
        for start, stop in pairwise(offsets):
            arms[start:stop] = np.sort(arm_of_code[arms[start:stop]])


def plain_name(name: Any) -> Any:
    """A label as JSON can hold it."""
    value = name.item() if isinstance(name, np.generic) else name
    return value if isinstance(value, str | int | float) else str(value)


def _pieces(log: Log) -> Iterator[Piece]:
    for start in range(0, len(log), _BLOCK_VALUES):
        events = slice(start, start + _BLOCK_VALUES)
        # A slice numbers its clusters and pages anew, so they come from the whole log.
        own = {name: v[events] for name in _BY_EVENT if (v := getattr(log, name)) is not None}
        part = log[events]
        parts = part.contexts, part.actions, part.rewards, part.pools, log.arm_names
        yield Piece(*parts, arm_features=log.arm_features, **own)


def _checksum(folder: Path, name: str) -> int:
    found = 0
    with (folder / f"{name}.bin").open("rb") as file:
        while block := file.read(_BLOCK_VALUES):
            found = crc32(block, found)
    return found


def _map(folder: Path, name: str, length: int, mode: Any = "r") -> NDArray[Any]:
    path, dtype = folder / f"{name}.bin", np.dtype(_TYPES[name])
    size = path.stat().st_size
    if size != length * dtype.itemsize:
        raise ValueError(f"{path.name} has {size:,} bytes, not {length * dtype.itemsize:,}")
    return np.asarray(np.memmap(path, dtype, mode)) if length else np.empty(0, dtype)


def _load(folder: Path, manifest: dict[str, Any]) -> Log:
    arrays = {name: _map(folder, name, length) for name, length in manifest["lengths"].items()}
    for name in arrays if manifest["version"] > 1 else ():
        if _checksum(folder, name) != manifest["checksums"][name]:
            raise ValueError(f"{name}.bin has changed since it was written")
    n_features, arm_rows = len(manifest["feature_names"]), arrays.get("arm_features")
    contexts: Contexts
    if "contexts" in arrays:
        contexts = arrays["contexts"].reshape(len(arrays["actions"]), n_features)
    else:
        offsets, columns = arrays["context_offsets"], arrays["context_columns"]
        contexts = SparseContexts(offsets, columns, n_features, arrays.get("context_values"))
    coding, catalogue = manifest.get("coding"), manifest.get("catalogue")
    return Log(
        contexts,
        arrays["actions"],
        arrays["rewards"],
        pools=from_arrays(arrays["pool_starts"], arrays["pool_offsets"], arrays["pool_arms"]),
        propensities=arrays.get("propensities"),
        arm_features=None if arm_rows is None else arm_rows.reshape(len(manifest["arm_names"]), -1),
        times=arrays.get("times"),
        clusters=arrays.get("clusters"),
        positions=arrays.get("positions"),
        pages=arrays.get("pages"),
        **{key: manifest[key] for key in ("arm_names", "feature_names", "notes", "warnings")},
        _coding=Coding.from_plain(coding) if coding else None,
        _catalogue=Catalogue.from_plain(catalogue) if catalogue else None,
    )
