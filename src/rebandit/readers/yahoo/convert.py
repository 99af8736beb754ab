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
from rebandit.readers.yahoo.detect import kind_of
from rebandit.readers.yahoo.inflate import ArchiveError, inflate
from rebandit.readers.yahoo.scan import EXPECTED, Visits, scan

BLOCK_BYTES = 2**22
_LONGEST_LINE = 2**20
_SHORTEST_VISIT = len("1 id-1 0 |user |id-1\n")


def convert(source: PathLike, store: PathLike, progress: bool = False) -> list[str]:
    """Parse a plain, gz or bz2 file into a store and return its warnings, or leave no store."""
    path = Path(source)
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    kind = kind_of(path)
    if kind is None:
        raise InputError(
            f"{path}, line 1: no Yahoo visit can be read here. A file of R6A or R6B has lines "
            "that begin with a time, an article, a click and '|user'."
        )
    parser = _Parser(path, kind)
    note = (
        f"Yahoo {kind.name.upper()} format: the arm is the article shown, the reward is the click, "
        f"and the context is the user's {kind.n_features} features, the first of them constant. "
        + ("" if kind.sparse else f"The articles' {kind.n_features} features are the arms'. ")
        + "Times are left out."
    )
    features = [f"user_{index + 1}" for index in range(kind.n_features)]
    write_store(parser.pieces(progress), store, features, [note], parser.warnings)
    return parser.warnings


class _Parser:
    def __init__(self, path: Path, kind: Kind) -> None:
        self.path, self.kind = path, kind
        self.lines = self.kept = self.skipped = self.first_skipped = 0
        self.articles: dict[int, list[float]] = {}
        self.last_pool: list[int] = []
        self.warnings: list[str] = []

    def pieces(self, progress: bool) -> Iterator[Piece]:
        rest = b""
        for block in self._blocks(progress):
            text = rest + block
            end = text.rfind(b"\n") + 1
            yield from self._parse(text, end)
            rest = text[end:]
            if len(rest) > _LONGEST_LINE:
                raise self._error(1, "the line has no end", "End lines with LF or CRLF.")
        if rest.strip():
            # A cut in the pool can leave a line that parses, with an article lost or misnamed.
            before = (self.last_pool, self.skipped)
            yield from self._parse(rest + b"\n", len(rest) + 1)
            if before[0] and before != (self.last_pool, self.skipped):
                cause = "the file stops inside this line, whose pool seems cut short"
                raise self._error(0, cause, "Copy the file again, or end the line if it is whole.")
        if len(self.articles) < 2:
            found = (
                "only one article" if self.kept else "no visit that shows an article of its pool"
            )
            raise InputError(f"{self.path} holds {found}, so there is nothing to evaluate")
        if self.skipped:
            self.warnings.append(
                f"{self.path.name}: skipped {self.skipped:,} of {self.skipped + self.kept:,} "
                "visits whose shown article is not in their pool, the first on line "
                f"{self.first_skipped}."
            )

    def _blocks(self, progress: bool) -> Iterator[bytes]:
        label = self.path.name if progress else None
        with (
            self.path.open("rb") as file,
            progress_bar(self.path.stat().st_size, label, "B") as bar,
        ):
            try:
                for block in inflate(file, BLOCK_BYTES):
                    yield block
                    bar.update(file.tell() - bar.n)
            except ArchiveError as error:
                raise self._error(1, str(error), "Copy the file again.") from None

    def _parse(self, text: bytes, end: int) -> Iterator[Piece]:
        start = len(BOM_UTF8) if self.lines == 0 and text.startswith(BOM_UTF8) else 0
        out = _buffers(end, self.kind)
        fault, at, lines, kept, portions, skipped, first_skipped = scan(
            np.frombuffer(text, np.uint8)[start:end], out, self.kind.n_features, self.kind.sparse
        )
        if fault:
            words = text[start + at : text.index(b"\n", start + at)].split(maxsplit=1)
            found = repr(words[0][:40])[1:] if words else "the end of the line"
            cause = f"expected {EXPECTED[fault]} ({self.kind.name.upper()} format), found {found}"
            raise self._error(
                lines + 1, cause, "Correct or delete the line, or copy the file again."
            )
        if skipped and not self.skipped:
            self.first_skipped = self.lines + first_skipped + 1
        self.lines += lines
        self.kept += kept
        self.skipped += skipped
        if kept:
            yield self._piece(out, kept, portions, text)

    def _piece(self, out: Visits, kept: int, portions: int, text: bytes) -> Piece:
        offsets = out.pool_offsets[: portions + 1]
        articles, arms = np.unique(out.pool_articles[: offsets[-1]], return_inverse=True)
        pools = from_arrays(out.pool_starts[: portions + 1], offsets, arms)
        names = articles.tolist()
        for article in set(names) - self.articles.keys():
            self.articles[article] = [] if self.kind.sparse else self._features(article, text)
        arm_features = (
            None if self.kind.sparse else np.array([self.articles[each] for each in articles])
        )
        self.last_pool = articles[pool_of(pools, portions - 1)].tolist()
        sparse = SparseContexts(out.offsets[: kept + 1], out.columns, self.kind.n_features)
        contexts = sparse if self.kind.sparse else out.dense[:kept]
        actions = np.searchsorted(articles, out.shown[:kept]).astype(np.int32)
        return Piece(contexts, actions, out.clicks[:kept], pools, names, arm_features=arm_features)

    def _features(self, article: int, text: bytes) -> list[float]:
        """From the article's first block, which `scan` has checked. Those it lacks are 0."""
        block = re.search(rb"\|0*%d\b([^|\n]*)" % article, text)
        pairs = (word.split(b":") for word in (block[1].split() if block else ()))
        given = {int(index): float(value) for index, value in pairs}
        return [given.get(index + 1, 0.0) for index in range(self.kind.n_features)]

    def _error(self, lines_on: int, cause: str, remedy: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines + lines_on}: {cause}. {remedy}")


def _buffers(n_bytes: int, kind: Kind) -> Visits:
    """Arrays for the most that so many bytes can hold. Pages that stay untouched cost nothing."""
    visits, words = n_bytes // _SHORTEST_VISIT + 2, n_bytes // 2 + 1
    return Visits(
        shown=np.empty(visits, np.int64),
        clicks=np.empty(visits),
        dense=np.empty((visits, 0 if kind.sparse else kind.n_features)),
        offsets=np.empty(visits, np.int64),
        columns=np.empty(words, np.uint16),
        pool_starts=np.empty(visits, np.int64),
        pool_offsets=np.empty(visits, np.int64),
        pool_articles=np.empty(words, np.int64),
    )
