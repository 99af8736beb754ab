"""The `rebandit train` command that gives the agent which an evaluation scored."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

from rebandit._utils.files import PathLike
from rebandit.specs.parse import data_files


def train_command(
    source: PathLike,
    reading: Mapping[str, Any],
    spec: str,
    floor: float,
    seed: int,
    evaluated: Iterable[str],
) -> str:
    """For a POSIX shell. Its output is none of the files that the `evaluated` specs name.

    >>> train_command("my log.csv", {"arm": "ad", "scale": False}, "ucb", 0.01, 0, ["agent.npz"])
    "rebandit train 'my log.csv' --arm ad -p ucb --floor 0.01 --seed 0 -o agent-2.npz"
    """
    inputs = {path.resolve() for each in evaluated for path in data_files(each)}
    names = chain(["agent.npz"], (f"agent-{number}.npz" for number in count(2)))
    output = next(name for name in names if Path(name).resolve() not in inputs)
    # An option's value may begin with a hyphen, but an argument may not.
    log = "./" * str(source).startswith("-") + str(source)
    settings = ["-p", spec, "--floor", str(floor), "--seed", str(seed), "-o", output]
    return shlex.join(["rebandit", "train", log, *_options(reading), *settings])


def _options(reading: Mapping[str, Any]) -> Iterator[str]:
    for name, value in sorted(reading.items()):
        option = f"--{name.replace('_', '-')}"
        if value is True:
            yield option
        elif isinstance(value, Mapping):
            for arm, share in value.items():
                yield from (option, f"{arm}={share}")
        elif isinstance(value, list | tuple):
            # An empty list of features is not the default, which is all of them.
            if value or name == "features":
                yield from (option, ",".join(each.replace(",", r"\,") for each in value))
        elif value is not None and value is not False:
            yield from (option, str(value))
