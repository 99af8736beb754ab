"""Opening a file as text, whatever its compression and encoding. Both are told from its bytes."""

import bz2
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import chardet
import pyarrow as pa
from isal import igzip, isal_zlib

from rebandit._utils.parallel import progress_bar
from rebandit.errors import InputError
from rebandit.readers.tables.source import option

_BLOCK_BYTES = 2**16
_DAMAGE: Any = (EOFError, OSError, zlib.error, isal_zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@contextmanager
def open_bytes(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's content, unpacked, and the file itself, whose position shows the progress."""
    with ExitStack() as stack:
        raw = stack.enter_context(path.open("rb"))
        try:
            yield stack.enter_context(_unpacked(path, raw)), raw
        except _DAMAGE as error:
            cause = f"the archive is truncated or damaged ({error})"
            raise InputError(f"{path}: {cause}. Copy or download it again.") from None


@contextmanager
def open_text(path: Path, encoding: str | None, progress: bool) -> Iterator[tuple[Any, Any]]:
    """The decoded content, with any line end as a newline, and a call that moves the bar on."""
    with open_bytes(path) as (content, _):
        encoding = encoding or _encoding(content)
    label = f"reading {path.name}" if progress else None
    remedy = f"Save it as UTF-8, or name its encoding with {option('encoding')}."
    if encoding is None:
        raise InputError(f"{path}: this is neither text nor a format that can be read. {remedy}")
    with open_bytes(path) as (content, raw), progress_bar(path.stat().st_size, label, "B") as bar:
        try:
            yield io.TextIOWrapper(content, encoding), lambda: bar.update(raw.tell() - bar.n)
        except UnicodeError:
            raise InputError(f"{path}: not all of it is {encoding} text. {remedy}") from None


def head_text(path: Path) -> str:
    """The first lines, well enough decoded to tell a format."""
    with open_bytes(path) as (content, _):
        block = content.read(_BLOCK_BYTES)
    if block[257:262] == b"ustar":
        raise InputError(f"{path}: this is a tar archive. Unpack it, and name the file or folder.")
    return block.decode(_encoding(io.BytesIO(block)) or "ascii", errors="replace")


def _encoding(content: IO[bytes]) -> str | None:
    """From the first block that is not plain ASCII, which a log may begin with for gigabytes."""
    blocks = iter(lambda: content.read(_BLOCK_BYTES), b"")
    sample = next((block for block in blocks if not block.isascii() or 0 in block), b"")
    return chardet.detect(sample, prefer_superset=True)["encoding"]


def _unpacked(path: Path, raw: Any) -> Any:
    """By content alone: xopen would trust the name, and a download is often unpacked under it."""
    magic = raw.peek(10)[:10]
    if magic.startswith(b"\x1f\x8b"):
        return igzip.IGzipFile(fileobj=raw)
    if re.match(rb"BZh\d", magic):
        return bz2.BZ2File(raw)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(raw)
    if re.match(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", magic):  # a frame, or a skippable one
        return io.BufferedReader(pa.CompressedInputStream(raw, "zstd"))
    if not magic.startswith(b"PK\x03\x04"):
        return raw
    archive = zipfile.ZipFile(raw)
    files = [f for f in archive.infolist() if not (f.is_dir() or f.filename.startswith("__MACOSX"))]
    try:
        (only,) = files
        return archive.open(only)
    except (ValueError, RuntimeError) as error:  # several files, a password, or Deflate64
        cause = error if len(files) == 1 else f"it holds {len(files)} files, not one"
        raise InputError(f"{path}: this zip cannot be read ({cause}). Unpack it first.") from None
