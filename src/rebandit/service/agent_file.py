"""An agent on disk: an .npz archive of named arrays, and a JSON header. It holds no pickle."""

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rebandit import checks
from rebandit._utils.files import PathLike, atomic
from rebandit.errors import InputError
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import Coding
from rebandit.logs.log import as_arm_features
from rebandit.logs.store import plain_name
from rebandit.policies._overlap import Seen
from rebandit.policies._problem import Problem
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Policy
from rebandit.policies.learner import KINDS, Learner

VERSION = 2  # version 1 is the same, without the record of the events seen
_FORMAT = "rebandit-agent"
_DAMAGE = (EOFError, IndexError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


class Contents(NamedTuple):
    """`exploration` is the policy's share of uniform choices, which its `learner` leaves out."""

    learner: Learner
    rng: np.random.Generator
    name: str
    floor: float
    exploration: float
    catalogue: Catalogue | None
    seen: Seen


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
        "streams": [each.bit_generator.state for each in (contents.rng, learner._rng)],
    }
    arrays = {f"learnt.{name}": each for name, each in policy.learnt(learner._state).items()}
    arrays |= {f"seen.{name}": each for name, each in contents.seen.arrays().items()}
    arrays |= {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "pool": learner._pool,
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
    except (*_DAMAGE, NotImplementedError, RuntimeError) as error:
        raise InputError(f"{path} is damaged, or is not an agent's file ({error!r}).") from None


def _description(policy: Policy, state: Any) -> dict[str, Any] | None:
    """A built-in policy's kind and settings, or None if code is among them."""
    kind, settings, _ = policy.stored(state)
    stored = {"kind": kind, "settings": settings}
    try:
        return json.loads(json.dumps(stored, default=np.generic.item))
    except TypeError:
        return None


def _contents(arrays: dict[str, Any], policy: Policy | None) -> Contents:
    header = json.loads(arrays["header"].tobytes())
    if header["format"] != _FORMAT:
        raise InputError("this is not an agent's file")
    stored = header.get("policy")
    if header["version"] not in (1, VERSION) or (stored and stored["kind"] not in KINDS):
        raise InputError("this agent was saved by a later rebandit: upgrade to load it")
    if stored and policy is not None:
        raise InputError(
            f"this agent's policy, {header['name']}, is built in and stored in the file. "
            "Load it without one: load(path)"
        )
    if stored:
        policy = KINDS[stored["kind"]](**stored["settings"])
    if policy is None:
        raise InputError(
            f"this agent's policy, {header['name']}, is your own code, which the file does not "
            "hold. Give it: load(path, policy)"
        )
    if not isinstance(policy, Wrapper) and any(n.startswith("learnt.inner.") for n in arrays):
        raise InputError(f"this agent's policy is {header['name']}. Give it whole, not {policy!r}")
    coding, names = Coding.from_plain(header["coding"]), tuple(header["arms"])
    features = as_arm_features(arrays.get("arm_features"), len(names))
    learner = Learner(policy, Problem(len(names), coding.width, False, features, names, coding))
    rng = np.random.default_rng(0)
    rng.bit_generator.state, stream = header["streams"]
    learner._resume(_part(arrays, "learnt."), stream, arrays["pool"])
    floor, exploration = (
        checks.number(name, header[name], high=1) for name in ("floor", "exploration")
    )
    catalogue = header["catalogue"] and Catalogue.from_plain(header["catalogue"])
    seen = Seen.nothing() if header["version"] == 1 else Seen.from_arrays(_part(arrays, "seen."))
    return Contents(learner, rng, header["name"], floor, exploration, catalogue, seen)


def _part(arrays: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {n.removeprefix(prefix): v for n, v in arrays.items() if n.startswith(prefix)}
