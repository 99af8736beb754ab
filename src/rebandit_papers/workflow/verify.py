"""Recompute the outputs from nothing, and name every committed number that moved."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from rebandit.errors import InputError
from rebandit_papers.presentation.notices import OPTIONAL_FOLDERS
from rebandit_papers.provenance import changed_entries, read_provenance

# Room for a last printed digit that another processor rounds the other way.
RELATIVE_TOLERANCE = 1e-5
_NUMBER = re.compile(r"([-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?)")
_MOST_NAMED = 20


def verify(project: Path, arguments: Sequence[str]) -> int:
    """Run the workflow in a scratch folder, print what moved and return an exit status."""
    committed = project / "paper_outputs"
    try:
        recorded = read_provenance(committed / "provenance.json")
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    scratch = Path(tempfile.mkdtemp(prefix="rebandit-verify-"))
    print(f"Recomputing in {scratch}", flush=True)
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(project / "Snakefile")]
    # An option goes last, so that none of ours takes the user's target for its own value.
    command += ["--cores", "all", "--directory", str(scratch), *arguments]
    if subprocess.run(command, check=False).returncode != 0:
        print(f"The workflow failed, so nothing was compared. See {scratch}", file=sys.stderr)
        return 2
    fresh = scratch / "paper_outputs"
    # A named target is compared by itself; only the whole workflow gets to its last table.
    whole = (fresh / "rule_times.csv").exists()
    compared, moved = compare_outputs(committed, fresh, whole)
    if compared == 0:
        moved.append("the run made no table to compare")
    if not moved:
        shutil.rmtree(scratch)
        print(f"No number moved in {compared} tables{'' if whole else ' (part of the outputs)'}.")
        return 0
    print("\n".join(moved))
    if whole:
        for entry in changed_entries(recorded, read_provenance(fresh / "provenance.json")):
            print(f"Possible cause: {entry}")
    print(f"The outputs differ from the committed ones. The new ones are in {fresh}")
    return 1


def compare_outputs(committed: Path, fresh: Path, whole: bool = True) -> tuple[int, list[str]]:
    """How many CSVs were compared, and what moved. Times never count; long runs only if run."""
    before, after = _tables(committed), _tables(fresh)
    moved = [f"{name}: recomputed, but not committed" for name in sorted(after - before)]
    if whole:
        missing = sorted(name for name in before - after if name.parts[0] not in OPTIONAL_FOLDERS)
        moved += [f"{name}: committed, but not recomputed" for name in missing]
    for name in sorted(before & after):
        try:
            changes = list(_changes(_read(committed / name), _read(fresh / name)))
        except ValueError as error:
            changes = [f"not a readable table ({str(error).strip()})"]
        moved += [f"{name}: {change}" for change in changes[:_MOST_NAMED]]
        if len(changes) > _MOST_NAMED:
            moved.append(f"{name}: and {len(changes) - _MOST_NAMED:,} more")
    return len(before & after), moved


def _tables(folder: Path) -> set[Path]:
    names = (path.relative_to(folder) for path in folder.rglob("*.csv"))
    return {name for name in names if "times" not in name.stem and not name.name.startswith(".")}


def _read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "evidence" in table:
        # A claim that is judged on measured times may move with them.
        timed = table["evidence"].str.contains("times")
        table.loc[timed, table.columns.intersection(["ours", "verdict"])] = ""
    return table


def _changes(before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
    if list(before.columns) != list(after.columns):
        yield f"the columns were {', '.join(before.columns)} and are {', '.join(after.columns)}"
    elif len(before) != len(after):
        yield f"{len(before):,} rows became {len(after):,}"
    else:
        for row, column in np.argwhere(before.to_numpy() != after.to_numpy()):
            old, new = before.iat[row, column], after.iat[row, column]
            if not _same(old, new):
                label = ", ".join(before.iloc[row, : min(column, 4)])
                yield f"line {row + 2} ({label}), {before.columns[column]}: {old!r} is now {new!r}"


def _same(old: str, new: str) -> bool:
    """The same words around the same numbers. Counts must be equal, others within tolerance."""
    old_parts, new_parts = _NUMBER.split(old), _NUMBER.split(new)
    return old_parts[::2] == new_parts[::2] and all(
        one == other
        if one.isdecimal() and other.isdecimal()
        else np.isclose(float(one), float(other), RELATIVE_TOLERANCE, 1e-12)
        for one, other in zip(old_parts[1::2], new_parts[1::2], strict=True)
    )
