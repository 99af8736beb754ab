"""The table that a log was made from, kept aside in case a trained model asks for its cells.

Nothing is copied or read until then, and a pickle holds none of it.
"""

import io
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import NDArray

from rebandit._utils.files import state_of
from rebandit.errors import InputError
from rebandit.logs.labelled import column_names, is_numbered, is_pandas
from rebandit.logs.labels import tidy

PANDAS, POLARS = "pandas", "polars"
_TEXT_TYPES = ("object", "str", "String")
_IN_NUMPY = re.compile(r"(u?int|float)(|8|16|32|64)|double", re.IGNORECASE)
# For some columns, the text that a model knows as categories.
Categories = Mapping[str, Collection[str]]
# Each takes a path or a frame.
Opener = Callable[[Any], AbstractContextManager[Any]]
Outcomes = Callable[[Any], set[str]]


def keep(source: Any, opener: Opener, outcomes: Outcomes) -> "Source | None":
    """For a path or a frame that is about to be read."""
    if isinstance(source, str | os.PathLike):
        return FileSource(expanded(source).absolute(), opener, outcomes)
    return FrameSource(source, outcomes) if _can_keep(source) else None


def expanded(path: Any) -> Path:
    """A name such as ~$log.xlsx, which is no user's home, stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def usual_library() -> str:
    if library := next(filter(find_spec, (PANDAS, POLARS)), None):
        return library
    raise InputError("the model was fitted on a DataFrame, so it needs one: pip install pandas")


class Source(ABC):
    """`outcomes` gives the names of the columns that were not known before the arm was chosen.

    `used` are the rows that became events.
    """

    used: Any = None

    def __init__(self, outcomes: Callable[[], set[str]]) -> None:
        self._outcomes = outcomes

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()

    def __deepcopy__(self, memo: Any) -> "Source":
        return self

    @cached_property
    def outcomes(self) -> set[str]:
        return self._outcomes()

    @abstractmethod
    def is_intact(self) -> bool:
        """Whether it still holds what the log was made from."""

    @property
    @abstractmethod
    def names(self) -> Collection[str]:
        """Its columns."""

    @abstractmethod
    def index(self) -> NDArray[Any]:
        """The rows' labels, or else their positions."""

    @abstractmethod
    def columns(self, names: Sequence[str], categories: Categories, marks: Any) -> Any:
        """A pandas or Polars frame. `marks` gives a column's decimal mark."""


class FrameSource(Source):
    """A copy that shares the frame's memory. Its library copies a column before any write."""

    def __init__(self, frame: Any, outcomes: Outcomes = lambda frame: set()) -> None:
        self.frame = _snapshot(frame)
        super().__init__(partial(outcomes, self.frame))
        # A frame may itself be a view of an array, and a write to that goes unnoticed.
        self._checksum = _checksum(self.frame)

    def is_intact(self) -> bool:
        return self._checksum == _checksum(self.frame)

    @cached_property
    def names(self) -> Collection[str]:
        return set(column_names(self.frame) or ())

    def index(self) -> NDArray[Any]:
        return self.frame.index.to_numpy() if is_pandas(self.frame) else np.arange(len(self.frame))

    def columns(self, names: Sequence[str], categories: Categories, marks: Any) -> Any:
        if is_pandas(self.frame):
            return self.frame[list(names)]
        picked = self.frame.select(list(names))
        return picked if hasattr(picked, "clone") else _from_arrow(picked)


def keep_events(contexts: Any, feature_names: Sequence[str], index: Any) -> Source | None:
    """For a Log of a user's objects: their frame of contexts, or else just their pandas index."""
    if _can_keep(contexts) and column_names(contexts) == list(feature_names):
        relabel = index is not None and is_pandas(contexts) and not is_numbered(index)
        return FrameSource(contexts.set_axis(index) if relabel else contexts)
    if index is None:
        return None
    import pandas as pd

    return FrameSource(pd.DataFrame(index=index))


def _can_keep(frame: Any) -> bool:
    """Whether it holds its rows, unlike a query, which may give others the next time."""
    kinds = ("iloc", "clone", "num_rows")
    return column_names(frame) is not None and any(hasattr(type(frame), each) for each in kinds)


def _snapshot(frame: Any) -> Any:
    if not is_pandas(frame):
        return frame.clone() if hasattr(frame, "clone") else frame  # Arrow's are immutable
    import pandas as pd

    writes_in_place = pd.__version__.startswith("2.") and pd.options.mode.copy_on_write is not True
    return frame.copy(deep=writes_in_place)


def _checksum(frame: Any) -> int:
    if is_pandas(frame):
        plain = (c for _, c in frame.items() if isinstance(c.dtype, np.dtype) and c.dtype != object)
    elif hasattr(frame, "clone"):
        plain = (c for c in frame.get_columns() if _IN_NUMPY.fullmatch(str(c.dtype)))
    else:
        plain = (c for c in frame.columns if _IN_NUMPY.fullmatch(str(c.type)))
    found = 0
    for column in plain:
        found = crc32(np.ascontiguousarray(column).view(np.uint8).data, found)
    return found


class FileSource(Source):
    """A file or folder, which `opener` gives as a reader's table. Its cells get pandas' types."""

    def __init__(self, path: Path, opener: Opener, outcomes: Outcomes) -> None:
        super().__init__(partial(outcomes, path))
        self._path, self._reopen, self._stamps = path, partial(opener, path), _stamps(path)
        self._latest: tuple[Any, Any] = None, None

    def is_intact(self) -> bool:
        return self._stamps == _stamps(self._path)

    @cached_property
    def names(self) -> Collection[str]:
        with self._reopen() as table:
            return _Names(_titles(table))

    def index(self) -> NDArray[Any]:
        """The index that pandas saved with the rows, if it did."""
        with self._reopen() as table:
            saved = list(table.indexes) or _titles(table)[: not table.columns[0]]
            if len(saved) != 1:
                return np.arange(sum(len(batch.places) for batch in table.batches))
        return np.asarray(self._read(saved, {}, lambda name: ".")[saved[0]])

    def columns(self, names: Sequence[str], categories: Categories, marks: Any) -> Any:
        asked, (known, frame) = (tuple(names), categories), self._latest
        if asked != known:
            self._latest = asked, (frame := self._read(names, categories, marks))
        return frame

    def _read(self, names: Sequence[str], categories: Categories, marks: Any) -> Any:
        with self._reopen() as table:
            titles, is_text = _titles(table), table.separator is not None
            places = [titles.index(tidy(name)) for name in names]
            batches = [[b.columns[at] for at in places] for b in table.batches if b.places]
        files = [Path(name) for name in self._stamps]
        has_parquet = any(map(is_parquet, files))
        if has_parquet and self._path.is_file():
            from pyarrow import parquet  # its metadata holds the dtypes that Arrow lacks

            whole = parquet.read_table(self._path, columns=list(names))
            if whole.column_names == list(names):
                if len((frame := _from_arrow(whole)).columns) == len(names):
                    return frame
                return _from_arrow(whole.replace_schema_metadata())  # one was saved as the index
        keys = {part.partition("=")[0] for file in files for part in file.parts if "=" in part}
        found = {}
        for name, chunks in zip(names, zip(*batches, strict=True), strict=True):
            cells = _joined(chunks)
            if is_text or name in keys:
                typed = partial(_as_from_csv, categories.get(name), marks(name))
            elif has_parquet:
                typed = partial(_as_from_parquet, name)
            else:
                typed = partial(_as_from_json, name, name in categories)
            found[name] = typed(cells)
            if str(found[name].dtype) in _TEXT_TYPES and self.used is not None:
                # A word in a row that was dropped does not make the column text.
                rows = np.full(len(cells), self.used[0])
                rows[self.used] = self.used
                if (rows != np.arange(len(rows))).any():
                    found[name] = typed(cells.take(rows))
        return frame_of(found, usual_library())


class _Names(frozenset[str]):
    """A reader tidies a header, and pandas does not."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(tidy(str(name)))


def frame_of(columns: dict[str, Any], library: str) -> Any:
    if library == POLARS:
        import polars as pl

        return pl.DataFrame(columns, nan_to_null=True, strict=False)
    import pandas as pd

    return pd.DataFrame(columns)


def _stamps(path: Path) -> dict[str, tuple[object, ...]]:
    """Each file's size and times of change."""
    found: dict[str, tuple[object, ...]] = {}
    folders, left = set(), [path]
    while left:
        with suppress(OSError, ValueError):
            if not (each := left.pop()).is_dir():
                found[os.fspath(each)] = state_of(each)
            elif (real := each.resolve()) not in folders:
                folders.add(real)
                left += sorted(own for own in each.iterdir() if not own.name.startswith("."))
    return found


def _titles(table: Any) -> list[str]:
    return [name or f"Unnamed: {at}" for at, name in enumerate(table.columns)]


def is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _from_arrow(table: Any) -> Any:
    if usual_library() == PANDAS:
        return table.to_pandas()
    import polars as pl

    return pl.from_arrow(table)


def _joined(chunks: Sequence[Any]) -> Any:
    """One column of a table's parts, whose types may differ."""
    import pyarrow as pa

    try:
        return pa.concat_tables([pa.table({"": c}) for c in chunks], promote_options="permissive")[
            0
        ]
    except pa.ArrowException:
        return pa.chunked_array([chunk.cast(pa.large_string()) for chunk in chunks])


def _as_from_parquet(name: str, cells: Any) -> Any:
    import pyarrow as pa

    return _from_arrow(pa.table({name: cells}))[name]


def _as_from_csv(categories: Collection[str] | None, mark: str, cells: Any) -> Any:
    """What a model knows as text stays text, be it 007 or NA."""
    import pyarrow as pa
    from pyarrow import csv

    text = cells.cast(pa.large_string())
    # A second column keeps a row with an empty cell from being a blank line.
    csv.write_csv(pa.table({"cell": text, "pad": pa.nulls(len(text))}), written := io.BytesIO())
    written.seek(0)
    if usual_library() == POLARS:
        import polars as pl

        types = {"cell": pl.String} if categories else None
        settings: dict[str, Any] = {"infer_schema_length": None, "decimal_comma": mark == ","}
        return pl.read_csv(written, schema_overrides=types, **settings)["cell"]
    import pandas as pd

    settings = {"dtype": str if categories else None, "decimal": mark, "low_memory": False}
    typed = pd.read_csv(written, usecols=["cell"], **settings)["cell"]
    if not categories:
        return typed
    raw = text.to_pandas()
    return typed.mask(raw.isin(list(categories)), raw)


def _as_from_json(name: str, is_text: bool, array: Any) -> Any:
    cells = array.to_pylist()
    for at, cell in enumerate(cells):
        if isinstance(cell, str) and cell.startswith(("[", "{")):
            with suppress(ValueError, RecursionError):
                cells[at] = json.loads(cell)  # the reader holds a list or a record as its text
    if usual_library() == POLARS or is_text:
        return frame_of({name: cells}, usual_library())[name]
    import pandas as pd

    lines = io.StringIO(json.dumps([{name: cell} for cell in cells]))
    return pd.read_json(lines, orient="records", convert_axes=False)[name]
