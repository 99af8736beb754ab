"""Writing a log in Yahoo's formats, for simulated files that take the real files' route."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from isal import igzip

from rebandit._utils import seeds
from rebandit._utils.files import PathLike, atomic
from rebandit._utils.yahoo_datasets import Kind
from rebandit.logs.contexts import SparseContexts
from rebandit.logs.log import Log
from rebandit.logs.pools import portions

_FIRST_SECOND = 1_000_000_000
_BLOCK_VISITS = 4096
_SIX_FEATURES = b"2:%.6f 3:%.6f 4:%.6f 5:%.6f 6:%.6f 1:%.6f"
_CONSTANT_LAST = [1, 2, 3, 4, 5, 0]


def write_yahoo(logs: Iterable[Log], kind: Kind, path: PathLike) -> None:
    """Write consecutive logs, whose arms are named by numbers, as one gzipped daily file."""
    with (
        atomic(path) as partial,
        partial.open("wb") as raw,
        igzip.IGzipFile("", "wb", compresslevel=1, fileobj=raw, mtime=0) as file,
    ):
        for log in logs:
            file.writelines(text_blocks(log, kind))


def text_blocks(log: Log, kind: Kind) -> Iterator[bytes]:
    """The log's lines, a few thousand at a time. Times and articles' features are invented."""
    names = [(b"id-%d" if kind.sparse else b"%d") % name for name in log.arm_names]
    for start, stop, pool in portions(log.pools):
        ending = b"".join(b" |" + _article(names[arm], kind) for arm in pool) + b"\n"
        for first in range(start, stop, _BLOCK_VISITS):
            visits = slice(first, min(first + _BLOCK_VISITS, stop))
            fields = log.actions[visits].tolist(), log.rewards[visits].tolist()
            lines = [
                b"%d %s %d |user %s" % (_FIRST_SECOND, names[arm], click, user)
                for arm, click, user in zip(*fields, _users(log.contexts[visits]), strict=True)
            ]
            yield ending.join([*lines, b""])


def _article(name: bytes, kind: Kind) -> bytes:
    if kind.sparse:
        return name
    memberships = seeds.generator(0, "article", name).dirichlet(np.ones(5))
    return name + b" " + _SIX_FEATURES % (*memberships, 1)


def _users(contexts: Any) -> Sequence[bytes]:
    if not isinstance(contexts, SparseContexts):
        return [_SIX_FEATURES % tuple(row) for row in contexts[:, _CONSTANT_LAST].tolist()]
    words = np.array([b"%d" % (column + 1) for column in range(contexts.n_features)], object)
    listed = words[contexts.columns[contexts.offsets[0] : contexts.offsets[-1]]].tolist()
    bounds = (contexts.offsets - contexts.offsets[0]).tolist()
    return [b" ".join(listed[start:stop]) for start, stop in pairwise(bounds)]
