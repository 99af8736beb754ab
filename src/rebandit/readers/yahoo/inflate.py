"""The bytes of a plain, gzip or bzip2 file, told apart by content, in blocks of bounded size."""

import bz2
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

from isal import igzip_lib

_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"\x1f\x8b": partial(igzip_lib.IgzipDecompressor, flag=igzip_lib.DECOMP_GZIP),
    b"BZ": bz2.BZ2Decompressor,
}
_CORRUPTION: Any = (OSError, igzip_lib.IsalError)


class ArchiveError(Exception):
    """An archive that is cut short or corrupt."""


def inflate(file: BinaryIO, size: int) -> Iterator[bytes]:
    """Blocks of at most `size` bytes. A cut archive gives all that it holds before it fails.

    The decompressors are driven directly because the file-like wrappers drop a partly filled
    block at a cut, and with it the number of the line.
    """
    start = _DECOMPRESSORS.get(file.read(2))
    file.seek(0)
    if start is None:
        yield from iter(partial(file.read, size), b"")
        return
    waiting = file.read(size)
    while waiting:
        decompressor = start()
        while not decompressor.eof:
            needs_input = decompressor.needs_input
            if needs_input and not waiting:
                waiting = file.read(size)
            try:
                block = decompressor.decompress(waiting, size)
            except _CORRUPTION as error:
                raise ArchiveError(f"the archive is corrupt from about here ({error})") from None
            if needs_input and not (waiting or block or decompressor.eof):
                raise ArchiveError("the archive is cut short")
            waiting = b""
            if block:
                yield block
        # Archives joined with `cat` or written by pbzip2 hold several streams; zeros may follow.
        waiting = decompressor.unused_data.lstrip(b"\0")
        while not waiting and (more := file.read(size)):
            waiting = more.lstrip(b"\0")
