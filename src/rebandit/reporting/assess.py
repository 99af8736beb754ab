"""One evaluation of named policies on a log file, as plain data. The workflow runs it too."""

import ast
import re
import warnings
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from rebandit._utils.files import PathLike
from rebandit._utils.user_code import user_code_errors
from rebandit.errors import InputError, LogWarning, refusals_about
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy
from rebandit.readers.read import read_log
from rebandit.reporting.command import train_command
from rebandit.reporting.findings import FIELDS, STORY, compared, replayed
from rebandit.specs.defaults import DEFAULT_POLICIES
from rebandit.specs.parse import candidates, names_agent

FORMAT_VERSION = 1
_FOR_FIXED_POLICIES = ("ips", "doubly_robust")
_METHOD_OF = dict.fromkeys(("level", "horizon", "floor", "control"), "auto")
_METHOD_OF |= dict.fromkeys(("replicates", "jitter", "window"), "bred")
_ASSUMPTIONS = ("shares", "estimate_propensities")


def assess(
    source: PathLike,
    policies: Sequence[str] = (),
    *,
    method: str = "auto",
    propensity_floor: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    trust: Sequence[str] = (),
    progress: bool = False,
    **reading: Any,
) -> dict[str, Any]:
    """What `rebandit evaluate --json` prints, and the `curves` that `--plot` draws.

    Other keywords are the method's own settings, in `_METHOD_OF`, and those of `read_assuming`.
    """
    fixed = method in _FOR_FIXED_POLICIES
    settings: dict[str, Any] = {
        "seed": seed,
        "propensity_floor": propensity_floor,
        "trust": trust,
        "progress": progress,
    }
    for name, owner in _METHOD_OF.items():
        if (value := reading.pop(name, None)) is not None:
            settings[name] = value
            if method != owner and not (fixed and name in ("level", "floor", "control")):
                raise InputError(
                    f"{name} belongs to the method {owner}, not to {method}. Leave it out, or "
                    f"give --method {owner}."
                )
    if method != "replay":
        settings["threads"] = threads
    with warnings.catch_warnings(record=True) as others, user_code_errors():
        warnings.simplefilter("ignore", LogWarning)
        specs = policies or (["uniform"] if fixed else DEFAULT_POLICIES)
        named = {spec: _listed(spec, reading) for spec in specs}
        log = read_assuming(source, progress=progress, **reading)
        with refusals_about(source):
            if fixed or method == "auto":
                floor = float(settings.pop("floor", 0))
                found, baselines, story, to_train = compared(method, named, log, floor, settings)
                given = reading | {"trust": trust}
                command = to_train and train_command(source, given, to_train, floor, seed, named)
                story["decision"]["command"] = command
            else:
                (found, baselines, story), floor = replayed(method, named, log, settings), None
    ranking = sorted(found, key=lambda spec: -found[spec]["value"])
    cautions = (*log.warnings, *story["warnings"], *(each.message for each in others))
    is_rate = bool(np.isin(log.rewards, (0, 1)).all())
    return {
        **heading(source, log),
        "slots": 1 if log._slots is None else len(log._slot_names),
        "reward": {"name": _reward_column(log, reading), "is_rate": is_rate},
        "method": method,
        "level": found[ranking[0]].get("level"),
        "floor": floor,
        "seed": seed,
        "notes": list(log.notes),
        "warnings": list(dict.fromkeys(map(str, cautions))),
        "results": [_entry(found[spec]) | {"rank": ranking.index(spec) + 1} for spec in named],
        "baselines": [{"baseline": each["baseline"]} | _entry(each) for each in baselines],
        **{name: story.get(name) for name in STORY},
        "curves": {spec: found[spec]["curve"] for spec in named},
    }


def heading(source: PathLike, log: Log) -> dict[str, Any]:
    """The fields with which every report begins."""
    size = {"events": len(log), "arms": log.n_arms, "features": log.n_features}
    return {"version": FORMAT_VERSION, "log": str(source), **size}


def earlier_reading(reading: Mapping[str, Any]) -> dict[str, Any]:
    """An earlier log is read as the log is, but without its assumed propensities."""
    return {name: value for name, value in reading.items() if name not in _ASSUMPTIONS}


def read_assuming(
    source: PathLike,
    shares: Mapping[Hashable, float] | None = None,
    estimate_propensities: bool = False,
    **reading: Any,
) -> Log:
    if shares and estimate_propensities:
        raise InputError("give either the arms' shares or estimate_propensities, not both")
    # The log keeps its warnings, and the report shows them.
    with warnings.catch_warnings(action="ignore", category=LogWarning):
        log = read_log(source, **reading)
        if not (shares or estimate_propensities):
            return log
        from rebandit.evaluation.propensities import assume_propensities

        return assume_propensities(log, shares or None)


def _listed(spec: str, reading: Mapping[str, Any]) -> dict[str, Policy]:
    """The policies that a spec lists, or the saved agent that it names."""
    if not names_agent(spec):
        return candidates(spec, earlier_reading(reading))
    from rebandit.service.train import load  # slow to import, and seldom needed

    return {spec: as_policy(load(spec))}


def _reward_column(log: Log, reading: Mapping[str, Any]) -> str | None:
    """As the reader noted it. A cost's name would mislead, since the reward is minus it."""
    found = filter(None, (re.fullmatch(r"Reward: column (['\"].*)\.", each) for each in log.notes))
    return None if reading.get("cost") else next((ast.literal_eval(m[1]) for m in found), None)


def _entry(found: dict[str, Any]) -> dict[str, Any]:
    """Every method gives the same fields, with null for what it cannot know."""
    return {name: found.get(name) for name in FIELDS}
