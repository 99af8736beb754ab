"""Which files of a folder hold data."""

import re
from collections import deque
from pathlib import Path

from rebandit._utils.files import natural_order
from rebandit.errors import InputError
from rebandit.readers.opening import head_text

_HIDDEN = re.compile(r"(\.|~\$).*|__pycache__|__MACOSX|_temporary")
# Any other file counts, whatever its name, and is refused if it is no part of the log.
_NO_DATA = re.compile(
    r"_(success|common_metadata|started_.*|committed_.*)|thumbs\.db|desktop\.ini|licen[cs]e(\.txt)?"
    r"|(([^.]*[-_ ])?readme|(md5|sha\d*|check)sums?|_?manifest|_?metadata|schema)(\.txt|\.json)?"
    r"|.*\.(crc|md5|sha\d*|md|rst|pdf|html|png|py|r|ipynb|sql|ya?ml|metadata|identifier)",
    re.IGNORECASE,
)
_NO_PROSE = re.compile(rb'(?i)[\0-\x08]|(?<![^\s,;|:"])(-?\d[\d.]*|true|false|yes|no)[\s,;|:"}]')
_TABLE_LOGS = ("_delta_log", "metadata/*.metadata.json", ".hoodie", "_spark_metadata")
_UNFINISHED = (".crdownload", ".download", ".part", ".partial", ".filepart", ".tmp", "._COPYING_")


def data_files(path: Path) -> list[Path]:
    """The file itself, or a folder's in order of name; each once, however many links lead to it."""
    files, waiting, seen = [], deque([path]), set(path.resolve().parents)
    while waiting:
        if (real := (here := waiting.pop()).resolve()) in seen:
            continue
        seen.add(real)
        if here.is_dir():
            for each in _entries(here):  # links wait until last, so that files keep their names
                (waiting.appendleft if each.is_symlink() else waiting.append)(each)
        elif here == path or (here.is_file() and _is_data(here)):
            files.append(here)
    files.sort(key=natural_order)
    is_rotated = all(re.match(r"\.\d\d?\b", str(f).removeprefix(str(files[0]))) for f in files[1:])
    return files[::-1] if is_rotated else files  # log.2 is older than log.1, and that than log


def filled_files(path: Path) -> list[Path]:
    """The data files that are not empty, even once unpacked."""
    if found := [f for f in data_files(path) if f.stat().st_size > 512 or head_text(f).strip()]:
        return found
    cause = "the folder holds no data" if path.is_dir() else "the file is empty"
    raise InputError(f"{path}: {cause}. A log needs a row for each event.")


def _is_data(file: Path) -> bool:
    """A short .txt file is a note, unless it is binary or has a value that could be a reward."""
    is_short = file.suffix.lower() == ".txt" and file.stat().st_size < 2**16
    is_note = is_short and not _NO_PROSE.search(file.read_bytes() + b"\n")
    return not (is_note or _NO_DATA.fullmatch(file.name))


def _entries(folder: Path) -> list[Path]:
    """What a folder holds, unless it shows that rows are missing or deleted."""
    if found := [each for pattern in _TABLE_LOGS for each in folder.glob(pattern)]:
        cause = "this marks a Delta Lake, Iceberg, Hudi or streamed table, which keeps deleted rows"
        raise InputError(f"{found[0]}: {cause}. Load it with its own library, as a DataFrame.")
    if (folder / "_temporary").exists() and not (folder / "_SUCCESS").exists():
        cause = "it has _temporary but no _SUCCESS, so the job that wrote it did not finish"
        raise InputError(f"{folder}: {cause} and rows may be missing. Run the job again.")
    for each in (found := sorted(f for f in folder.iterdir() if not _HIDDEN.fullmatch(f.name))):
        if not each.exists() or re.search("[\ud800-\udfff]", str(each)):
            raise InputError(f"{each}: the link is broken, or the name not UTF-8. Mend or move it.")
        if each.suffix in _UNFINISHED:
            raise InputError(f"{each}: by its name, this is not yet whole. Finish or remove it.")
    # Databricks leaves the parts that it overwrote, and lists them.
    commits = "".join(each.read_text("latin-1") for each in folder.glob("_committed_*"))
    removed = "".join(re.findall(r'"removed"\s*:[^\]]*', commits))
    return [each for each in found if f'"{each.name}"' not in removed]
