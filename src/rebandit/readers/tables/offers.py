"""A pool column: the arms on offer at each event, as a list or as text."""

import ast
from collections.abc import Container
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from rebandit.checks import Indices
from rebandit.logs.labels import label
from rebandit.logs.pools import Pools, from_arrays
from rebandit.readers.tables.columns import Labels, Mask


def pool_cell(cell: Any) -> Any:
    """A tuple of labels, or text that is split once the arms are known."""
    return cell if isinstance(cell, tuple) else label(cell)


def members(cell: str | tuple[str, ...], shown: Container[str]) -> list[str]:
    """The arms of `a|b`, `a;b`, `a,b`, `a b` or `["a", "b"]`."""
    if isinstance(cell, tuple):
        return sorted(set(filter(None, cell)))
    if cell in shown:
        return [cell]
    if cell[0] + cell[-1] in ("[]", "()", "{}"):
        # Without a comma this is NumPy's way to print, whose strings Python would join.
        with suppress(ValueError, SyntaxError, TypeError):
            if "," in cell:
                return members(tuple(map(label, ast.literal_eval(cell))), shown)
        cell = cell[1:-1].replace("' '", "'|'").strip()
    separator = next((sign for sign in "|;," if sign in cell), None)
    whole = separator is None and (cell in shown or cell.startswith(("'", '"')))
    parts = [cell] if whole else cell.split(separator)
    return members(tuple(label(part.strip().strip("'\"")) for part in parts), shown)


def not_on_offer(arms: Labels, pools: Labels, offered: list[list[str]]) -> Mask:
    """The rows whose arm is missing from their own pool."""
    stride = len(arms.code_of)
    allowed = [
        pool * stride + arms.code_of[name]
        for pool, names in enumerate(offered)
        for name in names
        if name in arms.code_of
    ]
    shown, pool_codes = arms.codes(slice(None)), pools.codes(slice(None)).astype(np.int64)
    return ~np.isin(pool_codes * stride + shown, allowed) & (shown >= 0) & (pool_codes >= 0)


def offered_pools(codes: Indices, offered: list[list[str]], order: list[str]) -> Pools:
    """Pools from each event's code into `offered`, with arms numbered as in `order`."""
    rank_of = {name: rank for rank, name in enumerate(order)}
    return coded_pools(codes, [[rank_of.get(name, -1) for name in names] for names in offered])


def coded_pools(codes: Indices, offered: list[list[int]]) -> Pools:
    """Pools from each event's code into a list of the different ones."""
    distinct: dict[tuple[int, ...], int] = {}
    pools = (tuple(sorted(arms)) for arms in offered)
    codes = np.array([distinct.setdefault(pool, len(distinct)) for pool in pools])[codes]
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    bounds = np.cumsum([0, *map(len, distinct)])
    sizes = np.diff(bounds)[codes[starts]]
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    entries = np.repeat(bounds[codes[starts]] - offsets[:-1], sizes) + np.arange(offsets[-1])
    arms = np.fromiter(chain.from_iterable(distinct), np.int32)[entries]
    return from_arrays(np.append(starts, len(codes)), offsets, arms)
