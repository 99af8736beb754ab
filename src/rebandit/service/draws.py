"""An agent's random draws, which no two processes or copies share unless a seed says so."""

import os
import secrets
import threading
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats, Indices, Mask
from rebandit.kernels.jit import is_builtin
from rebandit.kernels.ties import tie_threshold
from rebandit.policies.base import Policy, ScoringPolicy

# A learner has one buffer for the context, and a server has many threads.
serving = threading.RLock()
# The process, which child it is of each of its ancestors, and how many children it has had.
_pid, _lineage, _n_forks = os.getpid(), list[int](), 0


def _before_fork() -> None:
    """A child must get neither a half-made update, nor a lock whose holder it lacks."""
    global _n_forks
    serving.acquire()
    _n_forks += 1


def _in_child() -> None:
    global _pid, _n_forks
    _lineage.append(_n_forks)
    _pid, _n_forks = os.getpid(), 0
    serving.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=serving.release, after_in_child=_in_child
    )


def fresh_seed() -> int:
    return secrets.randbits(128)


def seed_after_fork(inherited: np.random.Generator) -> int:
    """One for this child alone, which is the same whenever a seeded program is run again."""
    if _pid != os.getpid():  # a server written in C may fork without telling Python
        return fresh_seed()
    return seeds.derive(int(inherited.integers(2**63)), "fork", *_lineage)


def draws_only_for_ties(policy: Policy) -> bool:
    if not (isinstance(policy, ScoringPolicy) and is_builtin(type(policy))):
        return False
    return policy.ties == "random" and not getattr(policy, "thompson", False)


def scores_of(state: Any, offered: Indices) -> tuple[Floats, Indices]:
    """The array in which a built-in policy's selection leaves its scores, and the arms' places."""
    if hasattr(state, "slots"):
        return state.slots.scores.ravel(), state.slots.slot_of[offered]
    return state.scores, offered


def tied(scores: Floats) -> Mask:
    """Which of some scores, or of each row of them, tie for the best."""
    if scores.ndim == 1:
        return scores >= tie_threshold(scores.max())
    return scores >= np.array(list(map(tie_threshold, scores.max(axis=1).tolist())))[:, None]
