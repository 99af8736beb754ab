"""What a config names: checked before any job starts, and identified so that a change shows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from rebandit._utils.files import PathLike, state_of
from rebandit._utils.fingerprint import fingerprint_of
from rebandit._utils.yahoo_datasets import KINDS
from rebandit.errors import InputError
from rebandit.policies.linear import LinUCB
from rebandit.readers.yahoo.detect import daily_files, day_of, kind_of
from rebandit.specs.parse import code_definitions, data_files
from rebandit.specs.registry import make_policy
from rebandit_papers.chou2014.extras import extra_candidates
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.estimators import parse_estimator
from rebandit_papers.experiments.entry import check_entry

# A larger file goes by its state, so that planning a run does not read gigabytes.
_MOST_HASHED_BYTES = 2**25


def entry_problems(config: Mapping[str, Any]) -> list[str]:
    """What cannot be loaded or made, in a config that fits its schemas."""
    problems = []
    for key, make in _entries(config):
        try:
            make()
        except InputError as error:
            problems.append(f"{key}: {error}")
    return problems


def user_code(*specs: str) -> list[str]:
    """For `params:`, so that an edit to user code, or to what it uses, reruns the job."""
    return [fingerprint_of(*found) for spec in specs for found in code_definitions(spec)]


def yahoo_days(dataset: str, folder: str) -> dict[str, str]:
    """The daily files in the folder that the config names, by their day."""
    try:
        files = daily_files(Path(folder).expanduser())
    except InputError as error:
        raise InputError(f"yahoo.{dataset}: {error}") from None
    if kind_of(files[0]) != KINDS[dataset]:
        raise InputError(f"yahoo.{dataset}: {files[0]} is not a file of {dataset.upper()}")
    return {day_of(file): str(file) for file in files}


def files_of_entry(entry: Mapping[str, Any]) -> list[str]:
    """All the data that an entry of `evaluations` reads."""
    named = [entry["log"], *filter(None, [entry.get("items")]), *entry.get("depends_on", ())]
    paths = [Path(name).expanduser() for name in named]
    paths += [path for spec in specs_of_entry(entry) for path in data_files(spec)]
    paths += filter(Path.is_file, [paths[0].parent / "item_context.csv"])
    within = (filter(Path.is_file, sorted(p.rglob("*"))) if p.is_dir() else [p] for p in paths)
    return [str(file) for files in within for file in files]


def specs_of_entry(entry: Mapping[str, Any]) -> list[str]:
    return [*entry.get("policies", ()), *filter(None, [entry.get("train", {}).get("policy")])]


def _entries(config: Mapping[str, Any]) -> Iterator[tuple[str, Callable[[], object]]]:
    chou = config["chou2014"]
    for name, entry in config["evaluations"].items():
        yield f"evaluations.{name}", partial(files_of_entry, entry)
    for name, settings in config["real_data"]["policies"].items():
        yield f"real_data.policies.{name}", partial(make_policy, name, settings)
    reading = Reading.configured(chou)
    for name, entry in chou["extra_policies"].items():
        yield f"chou2014.extra_policies.{name}", partial(extra_candidates, entry, reading)
    for name, reference in config["nicol2014"]["extra_estimators"].items():
        yield f"nicol2014.extra_estimators.{name}", partial(parse_estimator, reference, LinUCB())
    for name, entry in config.get("experiments", {}).items():
        yield f"experiments.{name}", partial(check_entry, entry, config["seed"])


def identity(paths: Iterable[PathLike]) -> str:
    """For `params:`, the files' content. Snakemake goes by dates, and misses an older file."""
    found = [_identity(Path(path)) for path in paths if Path(path).is_file()]
    return sha256(repr(found).encode()).hexdigest()[:16]


def _identity(file: Path) -> object:
    if file.stat().st_size > _MOST_HASHED_BYTES:
        return state_of(file)
    return sha256(file.read_bytes()).hexdigest()
