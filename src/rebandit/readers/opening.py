"""Opening a file as text, whatever its compression and encoding. Both are told from its bytes."""

import bz2
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import chardet
import pyarrow as pa
from isal import igzip, isal_zlib

from rebandit._utils.parallel import progress_bar
from rebandit.errors import InputError

_SAMPLE_BYTES = 2**16
_DAMAGE: tuple[Any, ...] = (
    EOFError,
    OSError,
    zlib.error,
    isal_zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


@contextmanager
def open_bytes(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's content, unpacked, and the file itself, whose position shows the progress."""
    with ExitStack() as stack:
        raw = stack.enter_context(path.open("rb"))
        try:
            yield stack.enter_context(_unpacked(path, raw)), raw
        except _DAMAGE as error:
            raise InputError(
                f"{path}: the archive is truncated or damaged ({error}). Copy or download it again."
            ) from None


@contextmanager
def open_text(path: Path, progress: bool) -> Iterator[tuple[io.TextIOWrapper, Callable[[], Any]]]:
    """The decoded content, with any line end as a newline, and a call that moves the bar on."""
    encoding, label = _encoding(path), f"reading {path.name}" if progress else None
    with open_bytes(path) as (content, raw), progress_bar(path.stat().st_size, label, "B") as bar:
        try:
            text = io.TextIOWrapper(content, encoding, newline=None)
            yield text, lambda: bar.update(raw.tell() - bar.n)
        except UnicodeError:
            raise InputError(
                f"{path}: this is neither Parquet nor valid text in one of UTF-8, UTF-16 and "
                "Windows-1252. Save the table as CSV in UTF-8."
            ) from None


def head_text(path: Path) -> str:
    """The first lines, well enough decoded to tell a format."""
    with open_bytes(path) as (content, _):
        block = content.read(_SAMPLE_BYTES)
    return block.decode(json.detect_encoding(block), errors="replace")


def _encoding(path: Path) -> str:
    with open_bytes(path) as (content, _):
        block = content.read(_SAMPLE_BYTES)
        if block[257:262] == b"ustar":
            raise InputError(
                f"{path}: this is a tar archive. Unpack it, and name the file or folder."
            )
        # This tells Unicode's forms apart, with or without a mark. chardet often fails without one.
        if (form := json.detect_encoding(block)) != "utf-8":
            return form
        while block and block.isascii():
            block = content.read(_SAMPLE_BYTES)
        block += content.readline(_SAMPLE_BYTES)
    return chardet.detect(block, include_encodings=["utf-8", "cp1252"])["encoding"] or "utf-8"


def _unpacked(path: Path, raw: Any) -> Any:
    """By content alone: xopen would trust the name, and a download is often unpacked under it."""
    magic = raw.peek(10)[:10]
    if magic.startswith(b"\x1f\x8b"):
        return igzip.IGzipFile(fileobj=raw)
    if magic.startswith(b"BZh") and magic[3:4].isdigit():
        return bz2.BZ2File(raw)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(raw)
    if re.match(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", magic):  # a frame, or a skippable one
        return io.BufferedReader(pa.CompressedInputStream(raw, "zstd"))
    if not magic.startswith(b"PK\x03\x04"):
        return raw
    archive = zipfile.ZipFile(raw)
    members = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
    members = [name for name in members if not name.endswith("/")]
    if len(members) != 1 or archive.getinfo(members[0]).flag_bits & 1:
        raise InputError(
            f"{path}: the archive must hold one file, without a password, and holds "
            f"{len(members)}. Unpack it, and name the table inside."
        )
    return archive.open(members[0])
