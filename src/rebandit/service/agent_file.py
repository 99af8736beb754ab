"""An agent on disk: an .npz archive of named arrays, and a JSON header. It holds no pickle."""

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rebandit._utils.files import PathLike, atomic
from rebandit._utils.formatting import printable
from rebandit.checks import Arrays
from rebandit.errors import InputError
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import Coding
from rebandit.logs.log import as_arm_features
from rebandit.logs.store import plain_name
from rebandit.policies._overlap import Seen
from rebandit.policies._problem import Problem
from rebandit.policies._slot_effects import SlotEffects
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy
from rebandit.policies.learner import KINDS, Learner
from rebandit.service.arms import Standing
from rebandit.service.header import check_header, check_policy, damaged

VERSION = 4
_FORMAT = "rebandit-agent"
_LATER = "this agent was saved by a later rebandit: upgrade to load it"
_NO_EFFECTS = SlotEffects().plain()
_DAMAGE = (
    *(ArithmeticError, AttributeError, EOFError, LookupError, RuntimeError, TypeError, ValueError),
    *(zipfile.BadZipFile, zlib.error),
)


class Contents(NamedTuple):
    """`exploration` is the policy's share of uniform choices, which its `learner` leaves out."""

    learner: Learner
    name: str
    floor: float
    exploration: float
    catalogue: Catalogue | None
    seen: Seen
    standings: bytes  # a `Standing` for each arm
    positions: tuple[int, ...] = ()  # the training log's, rising
    slot_effects: dict[str, Any] = _NO_EFFECTS


def write_agent(contents: Contents, path: PathLike) -> None:
    learner: Any = contents.learner
    problem, policy = learner._problem, learner._policy
    header = {
        "format": _FORMAT,
        "version": VERSION,
        "name": contents.name,
        "policy": _description(policy, learner._state),
        "floor": contents.floor,
        "exploration": contents.exploration,
        "arms": list(map(plain_name, problem.arm_names)),
        "coding": problem.coding.plain(),
        "catalogue": contents.catalogue and contents.catalogue.plain(),
        "positions": contents.positions,
        "slot_effects": contents.slot_effects,
    }
    arrays = {f"learnt.{name}": each for name, each in policy.learnt(learner._state).items()}
    arrays |= {f"seen.{name}": each for name, each in contents.seen.arrays().items()}
    arrays |= {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "pool": learner._pool,
        "standings": np.frombuffer(contents.standings, np.uint8),
    }
    if problem.arm_features is not None:
        arrays["arm_features"] = problem.arm_features
    try:
        with atomic(Path(path).expanduser()) as partial, partial.open("wb") as file:
            np.savez_compressed(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror or error}.") from None


def read_agent(path: PathLike, policy: Policy | None) -> Contents:
    """`policy` stands in for code, which no file holds."""
    try:
        with Path(path).expanduser().open("rb") as file:
            if not zipfile.is_zipfile(file):
                raise InputError("this is not an agent's file, or it is cut short")
            file.seek(0)
            return _contents(dict(np.load(file, allow_pickle=False)), policy)
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(f"{path} is damaged, or needs more memory than there is.") from None
    except _DAMAGE as error:
        cause = repr(error)[:200]
        raise InputError(f"{path} is damaged, or is not an agent's file ({cause}).") from None


def _description(policy: Policy, state: Any) -> dict[str, Any] | None:
    """A built-in policy's kind and settings, or None if code is among them."""
    kind, settings, _ = policy.stored(state)
    stored = {"kind": kind, "settings": settings}
    try:
        return json.loads(json.dumps(stored, default=np.generic.item))
    except TypeError:
        return None


def _contents(arrays: Arrays, given: Policy | None) -> Contents:
    header = json.loads(arrays["header"].tobytes()) if "header" in arrays else None
    if not isinstance(header, dict) or header.get("format") != _FORMAT:
        raise InputError("this is not an agent's file, or its header is damaged")
    version = header.get("version")
    if type(version) is not int or version < 1:
        raise damaged(f"its header's version cannot be {ascii(version)[:60]}")
    if version > VERSION:
        raise InputError(_LATER)
    if version < 4:
        header |= {"positions": [], "slot_effects": _NO_EFFECTS}
    features = arrays.get("arm_features")
    check_header(header, None if features is None else features.shape[-1])
    names, learnt = tuple(header["arms"]), _part(arrays, "learnt.")
    arrays = _up_to_date(arrays, version, len(names))
    standings, seen = arrays["standings"], _part(arrays, "seen.")
    if standings.shape != (len(names),) or (
        header["policy"]
        and learnt
        and not any(e.shape[:1] == standings.shape for e in learnt.values())
    ):
        raise damaged(f"its header lists {len(names):,} arms, which its arrays do not")
    if standings.dtype != np.uint8 or standings.max() > max(Standing):
        raise damaged("its arms' standings are none that an arm can have")
    if standings.min() >= Standing.LEFT or _forms(seen) != _forms(Seen.nothing().arrays()):
        raise damaged("it has no arm on offer, or no record of the events learnt")
    policy, coding = _policy(header, given, learnt), Coding.from_plain(header["coding"])
    features = as_arm_features(features, len(names))
    learner = Learner(policy, Problem(len(names), coding.width, False, features, names, coding))
    if (stored := header["policy"]) is not None:
        _check_built_in(learner, stored, learnt)
    elif learnt and (own := policy.learnt(learner._state)) and own.keys().isdisjoint(learnt):
        raise InputError(
            f"{policy!r} has none of the attributes that this agent learnt, so it would start "
            f"untrained. Give the policy that was trained, {printable(header['name'][:200])}"
        )
    learner._resume(learnt, None, arrays["pool"])
    settings = header["name"], float(header["floor"]), float(header["exploration"])
    catalogue = header["catalogue"] and Catalogue.from_plain(header["catalogue"])
    slots = tuple(header["positions"]), header["slot_effects"]
    return Contents(
        learner, *settings, catalogue, Seen.from_arrays(seen), standings.tobytes(), *slots
    )


def _up_to_date(arrays: Arrays, version: int, n_arms: int) -> Arrays:
    """Versions 1 and 2 also hold random streams, which a load no longer takes up."""
    if version < 2:
        arrays = {f"seen.{name}": each for name, each in Seen.nothing().arrays().items()} | arrays
    if version < 3:
        arrays = {"standings": np.zeros(n_arms, np.uint8)} | arrays
    return arrays


def _policy(header: dict[str, Any], given: Policy | None, learnt: Arrays) -> Policy:
    stored, name = header["policy"], printable(header["name"][:200])
    n_wrappers = max((each.count("inner.") for each in learnt), default=0)
    if stored is None:
        if given is None:
            raise InputError(
                f"this agent's policy, {name}, is your own code, which the file does not hold. "
                "Give it: load(path, policy)"
            )
        if n_wrappers and not isinstance(given, Wrapper):
            raise InputError(f"this agent's policy is {name}. Give it whole, not {given!r}")
        return given
    if given is not None:
        raise InputError(
            f"this agent's policy, {name}, is built in and stored in the file. Load it without "
            "one: load(path)"
        )
    check_policy(stored, n_wrappers)
    if stored["kind"] not in KINDS:
        raise InputError(f"{_LATER}, unless its header is damaged")
    try:
        return as_policy(KINDS[stored["kind"]](**stored["settings"]))
    except (InputError, KeyError, TypeError) as error:
        raise damaged(f"its header's policy cannot be made ({str(error)[:200]})") from None


def _check_built_in(learner: Learner, stored: dict[str, Any], learnt: Arrays) -> None:
    """A missing setting would take its default, and a missing array would be left untrained."""
    policy, state = learner._policy, learner._state
    whole: Any = _description(policy, state)
    while "settings" in whole:
        if whole["settings"].keys() != stored["settings"].keys():
            raise damaged(f"its header lacks a setting of {whole['kind']}")
        whole, stored = whole["settings"], stored["settings"]
    if policy.learnt(state).keys() != learnt.keys():
        raise damaged("its header's policy does not fit what was learnt")
    if not all(np.isfinite(each).all() for each in learnt.values()):
        raise damaged("what it has learnt is not all finite")


def _forms(arrays: Arrays) -> dict[str, Any]:
    return {name: (each.dtype, each.ndim) for name, each in arrays.items()}


def _part(arrays: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {n.removeprefix(prefix): v for n, v in arrays.items() if n.startswith(prefix)}
