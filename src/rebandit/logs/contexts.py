"""The contexts of a log, dense or sparse, and the one form in which a loop reads them."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from rebandit import checks
from rebandit.checks import Floats, Offsets
from rebandit.errors import InputError
from rebandit.kernels.jit import kernel
from rebandit.kernels.unroll import unrolled

MOST_SPARSE_FEATURES = 2**16
_BLOCK_VALUES = 2**20


@dataclass(frozen=True, eq=False)
class SparseContexts:
    """Row t has `values` at `columns[offsets[t]:offsets[t + 1]]`; without `values`, ones.

    `np.asarray` of it, or of a slice of it, gives the dense rows.
    """

    offsets: Offsets
    columns: NDArray[np.uint16]
    n_features: int
    values: Floats | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.n_features

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: int | slice | NDArray[Any]) -> Any:
        if isinstance(rows, int | np.integer):
            row = range(len(self))[rows]
            return np.asarray(self[row : row + 1])[0]
        if isinstance(rows, slice):
            span = range(len(self))[rows]
            if span.step == 1:
                offsets = self.offsets[span.start : span.start + len(span) + 1]
                return SparseContexts(offsets, self.columns, self.n_features, self.values)
            rows = np.array(span, dtype=np.int64)
        starts = self.offsets[:-1][rows]
        sizes = self.offsets[1:][rows] - starts
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        entries = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
        values = None if self.values is None else self.values[entries]
        return SparseContexts(offsets, self.columns[entries], self.n_features, values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        entries = slice(self.offsets[0], self.offsets[-1])
        rows = np.repeat(np.arange(len(self)), np.diff(self.offsets))
        dense = np.zeros(self.shape, dtype=dtype)
        dense[rows, self.columns[entries]] = 1 if self.values is None else self.values[entries]
        return dense


Contexts = Floats | SparseContexts


def with_ones(contexts: Contexts, rows: Offsets, features: Offsets) -> Contexts:
    """The contexts with 1 at these places, where they had 0. Dense ones are changed in place."""
    if not isinstance(contexts, SparseContexts):
        contexts[rows, features] = 1
        return contexts
    width, own = contexts.n_features, np.repeat(np.arange(len(contexts)), np.diff(contexts.offsets))
    places = np.concatenate([own * width + contexts.columns, rows * width + features])
    places, firsts = np.unique(places, return_index=True)
    values = contexts.values
    values = values if values is None else np.append(values, np.ones(len(rows)))[firsts]
    offsets = np.searchsorted(places, np.arange(len(contexts) + 1) * width)
    return SparseContexts(offsets, (places % width).astype(np.uint16), width, values)


class Rows(NamedTuple):
    """Either kind of contexts as one type, the unused arrays empty, so a loop compiles once."""

    dense: Floats
    offsets: Offsets
    columns: NDArray[np.uint16]
    values: Floats


@kernel
def read_row(rows: Rows, event: int, context: Floats) -> None:
    """Copy an event's features into `context`, which is empty for a policy that ignores them."""
    if len(rows.offsets) == 0:
        _copy_feature(event, len(context), (rows.dense[event], context))
    elif len(context) > 0:
        for feature in range(len(context)):
            context[feature] = 0.0
        for entry in range(rows.offsets[event], rows.offsets[event + 1]):
            context[rows.columns[entry]] = rows.values[entry] if len(rows.values) else 1.0


@unrolled
def _copy_feature(event: int, feature: int, data: tuple[Floats, Floats]) -> int:
    row, context = data
    context[feature] = row[feature]
    return event


def as_rows(contexts: Contexts) -> Rows:
    """The form that `read_row` takes, sharing the contexts' memory."""
    parts: tuple[Any, ...] = (contexts, [], [], [])
    if isinstance(contexts, SparseContexts):
        values: Any = [] if contexts.values is None else contexts.values
        parts = (np.empty((0, 0)), contexts.offsets, contexts.columns, values)
    return Rows(*map(checks.frozen, parts, (np.float64, np.int64, np.uint16, np.float64)))


def as_contexts(contexts: ArrayLike | SparseContexts) -> Contexts:
    """Checked contexts from an (events, features) array or a SciPy sparse matrix."""
    if hasattr(contexts, "tocsr"):
        contexts = _from_scipy(contexts)
    if not isinstance(contexts, SparseContexts):
        return checks.finite_array("contexts", contexts, ("events", "features"))
    offsets, columns = contexts.offsets, contexts.columns
    ordered = all(
        (np.diff(offsets[start : start + _BLOCK_VALUES + 1]) >= 0).all()
        for start in range(0, len(offsets), _BLOCK_VALUES)
    )
    if not (ordered and len(offsets) and offsets[0] >= 0 and offsets[-1] <= len(columns)):
        raise InputError("contexts has row offsets that do not fit its entries")
    used = slice(offsets[0], offsets[-1])
    if offsets[-1] > offsets[0] and columns[used].max() >= contexts.n_features:
        raise InputError(f"contexts has a column beyond its {contexts.n_features} features")
    if contexts.values is not None:
        checks.same_length(columns=len(columns), values=len(contexts.values))
        checks.finite_array("contexts.values", contexts.values[used], ("entries",))
    return contexts


def dense_blocks(contexts: Contexts) -> Any:
    """The rows as a series of small dense arrays, so that a scan of a long log stays small."""
    step = max(1, _BLOCK_VALUES // max(1, contexts.shape[1]))
    for start in range(0, len(contexts), step):
        yield np.asarray(contexts[start : start + step])


def is_binary(contexts: Contexts) -> bool:
    """Whether every feature is 0 or 1."""
    if isinstance(contexts, SparseContexts):
        return contexts.values is None
    # The first row settles it for most contexts that are not.
    blocks = chain([np.asarray(contexts[:1])], dense_blocks(contexts))
    return all(((block == 0) | (block == 1)).all() for block in blocks)


def varying_features(contexts: Contexts) -> NDArray[np.int32]:
    """The features that are not the same in every row."""
    first = contexts[0]
    varies = np.zeros(contexts.shape[1], dtype=bool)
    for block in dense_blocks(contexts):
        undecided = np.flatnonzero(~varies)
        varies[undecided] = (block[:, undecided] != first[undecided]).any(axis=0)
    return checks.frozen(np.flatnonzero(varies), np.int32)


def _from_scipy(matrix: Any) -> SparseContexts:
    if matrix.ndim != 2 or matrix.shape[1] > MOST_SPARSE_FEATURES:
        raise InputError(
            f"contexts must have shape (events, at most {MOST_SPARSE_FEATURES} features), "
            f"not {matrix.shape}"
        )
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    values = checks.finite_array("contexts.data", rows.data, ("entries",))
    return SparseContexts(
        rows.indptr.astype(np.int64),
        rows.indices.astype(np.uint16),
        rows.shape[1],
        None if (values == 1).all() else values,
    )
