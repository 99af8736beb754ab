"""Many rows at once: in blocks of bounded size, and with refusals that name the row."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any, NamedTuple

import numpy as np

from rebandit import checks
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.labelled import column_names, in_one_order, is_pandas
from rebandit.service.arms import Arms, as_pool
from rebandit.service.row_coder import RowCoder
from rebandit.service.row_forms import each_row

_BLOCK_VALUES, _BLOCK_ROWS = 2**20, 2048


class Block(NamedTuple):
    """Some `rows` as they were given, from `start` to `stop` of the batch, and their `contexts`."""

    start: int
    stop: int
    rows: Any
    contexts: Floats


def as_batch(rows: Any) -> Any:
    """A frame, an array or a list."""
    is_table = isinstance(rows, np.ndarray) or column_names(rows) is not None
    if is_table and len(getattr(rows, "shape", ())) == 2:
        return rows
    return _as_list("rows must be a frame or a list of dicts", rows)


def shared_pool(pool: Any, arms: Arms) -> tuple[Any, ...] | None:
    """A pool for each row would otherwise become so many new arms."""
    listed = as_pool(pool)
    if listed and all(type(e) in (tuple, frozenset) and arms.find(e) is None for e in listed):
        raise InputError(
            "pool holds several pools, but a batch has one. Make a call for each pool's rows."
        )
    return listed


def blocks(rows: Any, coder: RowCoder, n_arms: int = 0) -> Iterator[Block]:
    step = min(_BLOCK_ROWS, max(1, _BLOCK_VALUES // max(coder.width, n_arms, 1)))
    for start in range(0, len(rows), step):
        some = (rows.iloc if is_pandas(rows) else rows)[start : start + step]
        if (contexts := coder.code_block(some)) is None:
            contexts = row_by_row(coder.code, each_row(some), start=start)
        yield Block(start, start + len(some), some, checks.frozen(contexts, float))


def row_by_row(work: Callable[..., Any], *columns: Iterable[Any], start: int = 0) -> Any:
    """The list of what `work` gives for each row."""
    found: list[Any] = []
    try:
        for cells in zip(*columns, strict=True):
            found.append(work(*cells))
    except InputError as error:
        raise InputError(f"row {start + len(found):,} (counting from 0): {error}") from None
    return found


def beside(rows: Any, **columns: Any) -> tuple[Any, list[list[Any]]]:
    """The batch, and a list in its order for each column. One that is None has only None."""
    given = {name: each for name, each in columns.items() if each is not None}
    given = in_one_order({"rows": rows} | given)[0]
    rows = as_batch(given.pop("rows"))
    lists = {n: _as_list(f"{n} must list one for each row", each) for n, each in given.items()}
    checks.same_length(rows=len(rows), **{name: len(each) for name, each in lists.items()})
    return rows, [lists.get(name) or [None] * len(rows) for name in columns]


def _as_list(rule: str, given: Any) -> list[Any]:
    is_single = isinstance(given, str | bytes) or getattr(given, "shape", None) == ()
    is_unordered = isinstance(given, Mapping | Set) or column_names(given) is not None
    if is_single or is_unordered or not isinstance(given, Iterable):
        raise InputError(f"{rule}, not {repr(given)[:60]}")
    return list(given)
