"""One Yahoo file into one store, a block at a time."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rebandit._utils.files import PathLike
from rebandit._utils.parallel import progress_bar
from rebandit._utils.yahoo_datasets import Kind
from rebandit.errors import InputError
from rebandit.logs.contexts import SparseContexts
from rebandit.logs.pools import from_arrays, pool_of
from rebandit.logs.store import Piece, write_store
from rebandit.readers.opening import open_bytes
from rebandit.readers.yahoo.detect import kind_of
from rebandit.readers.yahoo.scan import Visits, scan

BLOCK_BYTES, _LONGEST_LINE = 2**22, 2**20
_FORMS = {"r6a": "1 8 0 |user 1:1 ... 6:0.1 |8 1:1 |9", "r6b": "1 id-8 0 |user 136 |id-8 |id-9"}


def convert(source: PathLike, store: PathLike, progress: bool = False) -> list[str]:
    """Parse a file into a store and return its warnings, or leave no store."""
    if (kind := kind_of(path := Path(source))) is None:
        raise InputError(f"{path} holds no visit: a time, an article, a click and '|user'.")
    note = (
        f"Yahoo {kind.name.upper()} format: the arm is the article shown, the reward is the click, "
        f"and the context is the user's {kind.n_features} features, the first of them constant. "
        + ("" if kind.sparse else f"The articles' {kind.n_features} features are the arms'. ")
        + "Times are left out."
    )
    features = [f"user_{index + 1}" for index in range(kind.n_features)]
    warnings: list[str] = []
    write_store(_pieces(path, kind, progress, warnings), store, features, [note], warnings)
    return warnings


def _pieces(path: Path, kind: Kind, progress: bool, warnings: list[str]) -> Iterator[Piece]:
    articles: dict[int, list[float]] = {}
    n_lines, n_kept, n_skipped, first_skipped, pool = 0, 0, 0, 0, list[object]()
    for text, is_ended in _blocks(path, progress):
        out, before = _buffers(len(text), kind), pool
        at, lines, kept, portions, skipped, first = scan(
            np.frombuffer(text, np.uint8), out, kind.n_features, kind.sparse
        )
        if at < len(text):
            word = text[at : text.index(b"\n", at)].split(b" ")[0][:40]
            raise InputError(
                f"{path}, line {n_lines + lines + 1}: expected {kind.name.upper()}'s form "
                f"({_FORMS[kind.name]}), found {repr(word)[1:] if word else 'the line end'}. "
                "Correct or delete the line, end lines with LF or CRLF, or copy the file again."
            )
        first_skipped = first_skipped if n_skipped else n_lines + first + 1
        n_lines, n_kept, n_skipped = n_lines + lines, n_kept + kept, n_skipped + skipped
        if kept:
            yield (piece := _piece(out, kept, portions, kind, text, articles))
            pool = [piece.arm_names[arm] for arm in pool_of(piece.pools, portions - 1)]
        # A cut in the pool can leave a line that parses, with an article lost or misnamed.
        if not is_ended and before and (skipped or pool != before):
            cause = f"line {n_lines}: the file stops inside this line, whose pool seems cut short"
            raise InputError(f"{path}, {cause}. Copy it again, or end the line if it is whole.")
    if len(articles) < 2:
        found = "only one article" if n_kept else "no visit that shows an article of its pool"
        raise InputError(f"{path} holds {found}, so there is nothing to evaluate")
    if n_skipped:
        warnings.append(
            f"{path.name}: skipped {n_skipped:,} of {n_skipped + n_kept:,} visits whose shown "
            f"article is not in their pool, the first on line {first_skipped}."
        )


def _blocks(path: Path, progress: bool) -> Iterator[tuple[bytes, bool]]:
    """Whole lines, and whether the file ended them. A last line that it did not comes alone."""
    size, label = path.stat().st_size, path.name if progress else None
    with open_bytes(path) as (content, raw), progress_bar(size, label, "B") as bar:
        while block := content.read(BLOCK_BYTES) + content.readline(_LONGEST_LINE):
            block = block.removeprefix(BOM_UTF8)
            end = block.rfind(b"\n") + 1
            yield block[:end], True
            if end < len(block):
                yield block[end:] + b"\n", False
            bar.update(raw.tell() - bar.n)


def _piece(
    out: Visits, kept: int, portions: int, kind: Kind, text: bytes, known: dict[int, list[float]]
) -> Piece:
    offsets = out.pool_offsets[: portions + 1]
    articles, arms = np.unique(out.pool_articles[: offsets[-1]], return_inverse=True)
    pools, names = from_arrays(out.pool_starts[: portions + 1], offsets, arms), articles.tolist()
    for article in set(names) - known.keys():
        # From the article's first block, which `scan` has checked. Features that it lacks are 0.
        block = None if kind.sparse else re.search(rb"\|0*%d\b([^|\n]*)" % article, text)
        pairs = (word.split(b":") for word in (block[1].split() if block else ()))
        given = {int(index): float(value) for index, value in pairs}
        known[article] = [given.get(index + 1, 0.0) for index in range(kind.n_features)]
    features = None if kind.sparse else np.array([known[each] for each in names])
    sparse = SparseContexts(out.offsets[: kept + 1], out.columns, kind.n_features)
    contexts = sparse if kind.sparse else out.dense[:kept]
    actions = np.searchsorted(articles, out.shown[:kept]).astype(np.int32)
    return Piece(contexts, actions, out.clicks[:kept], pools, names, arm_features=features)


def _buffers(n_bytes: int, kind: Kind) -> Visits:
    """Arrays for the most that so many bytes can hold. Pages that stay untouched cost nothing."""
    visits, words = n_bytes // len("1 id-1 0 |user |id-1\n") + 2, n_bytes // 2 + 1
    shown, offsets, pool_starts, pool_offsets = np.empty((4, visits), np.int64)
    clicks, dense = np.empty(visits), np.empty((visits, 0 if kind.sparse else kind.n_features))
    columns, articles = np.empty(words, np.uint16), np.empty(words, np.int64)
    return Visits(shown, clicks, dense, offsets, columns, pool_starts, pool_offsets, articles)
