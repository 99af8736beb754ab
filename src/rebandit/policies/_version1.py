"""Reading a learner pickled in version 1, which stored a state just as the kernels then held it.

This file describes that layout for good, and so takes nothing from today's kernels.
"""

import math
import sys
from typing import Any, Self

import numpy as np

from rebandit.checks import Arrays, Floats

_LANES = 4
_Migrated = tuple[str, dict[str, Any], Arrays, np.random.Generator | None]


class Version1Tuple(tuple[Any, ...]):
    """A state as version 1 pickled it: its fields by position, however many they are.

    A subclass has the name that those pickles look up, in the module where they look for it.
    """

    def __new__(cls, *fields: Any) -> Self:
        return super().__new__(cls, fields)


class Seats(Version1Tuple):
    """From rebandit.kernels.seats."""


class StagedState(Version1Tuple):
    """From rebandit.kernels.stages."""


# Those two modules are gone. A pickle names `Learner` before its state, which imports this file.
sys.modules["rebandit.kernels.seats"] = sys.modules[__name__]
sys.modules["rebandit.kernels.stages"] = sys.modules[__name__]


def migrate(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 2 of a learner stored in version 1."""
    state, n_arms, n_features = saved["arguments"]
    read = _READERS.get(type(state).__name__, _custom)
    kind, settings, arrays, rng = read(state, n_features)
    return {
        "version": 2,
        "kind": kind,
        "settings": settings,
        "arrays": arrays,
        "n_arms": n_arms,
        "n_features": n_features,
        "rng": None if rng is None else rng.bit_generator.state,
        "pool": saved["pool"],
    }


def _linear(state: Any, size: int) -> _Migrated:
    slots, _, _, alpha, epsilon, thompson, random_ties, rng = state
    weights, packed = np.split(_models(slots), [size], axis=-1)
    factor, diagonal = _split_diagonal(_lower(packed, size))
    # λ was not stored. It has done its work: every arm's model already holds it.
    kind, settings = ("LinTS" if thompson else "LinUCB"), {"alpha": alpha}
    if epsilon > 0:
        kind, settings = "EpsilonGreedy", {"epsilon": epsilon}
    arrays = {"weights": weights, "factor": factor, "diagonal": diagonal}
    return kind, settings | _ties(random_ties), arrays, rng


def _pseudo_reward(state: Any, size: int) -> _Migrated:
    slots, _, alpha, beta, eta, ridge, random_ties, rng = state
    settings = {"alpha": alpha, "beta": beta, "eta": eta, "ridge": ridge, **_ties(random_ties)}
    return "LinPRUCB", settings, _pseudo_ridge(_models(slots), size), rng


def _staged(state: Any, size: int) -> _Migrated:
    slots, stage_depth, *_, multiple, narrow, imputes, beta, eta, ridge, random_ties, rng = state
    models = _models(slots)
    models = models.reshape(len(models), -1, stage_depth)
    # The state held 1/√T and 1 + α + ρ. Rounding must not change the number of stages.
    stages = models.shape[1]
    horizon = min(max(round(narrow**-2), 4 ** (stages - 1) + (stages > 1)), 4**stages)
    rho = (2 + beta) / math.sqrt(1 - eta) if imputes else 0.0
    settings = {"horizon": horizon, "alpha": max(multiple - rho - 1, 0.0), "ridge": ridge}
    settings |= _ties(random_ties) | ({"beta": beta, "eta": eta} if imputes else {})
    return "SupLinPRUCB" if imputes else "SupLinUCB", settings, _pseudo_ridge(models, size), rng


def _ucb(state: Any, size: int) -> _Migrated:
    counts, sums, *_, alpha, grows_with_time, random_ties, rng = state
    settings = {"alpha": alpha, "bonus": "log" if grows_with_time else "constant"}
    return "UCB", settings | _ties(random_ties), {"counts": counts, "sums": sums}, rng


def _uniform(state: Any, size: int) -> _Migrated:
    return "Uniform", {}, {}, state[0]


def _fixed(state: Any, size: int) -> _Migrated:
    return "Fixed", {"probabilities": state.probabilities}, {}, state.rng


def _custom(state: Any, size: int) -> _Migrated:
    return "CustomPolicy", {"source": state.learner, "settings": {}}, {}, None


_READERS = {
    "LinearState": _linear,
    "PseudoRewardState": _pseudo_reward,
    "StagedState": _staged,
    "UCBState": _ucb,
    "UniformState": _uniform,
    "InterpretedFixedState": _fixed,
}


def _ties(at_random: bool) -> dict[str, Any]:
    return {"ties": "random" if at_random else "lowest"}


def _models(slots: Any) -> Floats:
    """A row for each arm, from a table with four arms side by side in each block of rows."""
    table, depth, slot_of, *_ = slots
    return table.reshape(-1, depth, _LANES)[slot_of // _LANES, :, slot_of % _LANES]


def _pseudo_ridge(models: Floats, size: int) -> Arrays:
    vectors, triangles = (np.split(part, 3, -1) for part in np.split(models, [3 * size], -1))
    cholesky, gram, pseudo_gram = (_lower(packed, size) for packed in triangles)
    arrays = dict(zip(("weights", "target", "pseudo_target"), vectors, strict=True))
    arrays["cholesky"], arrays["inverse_pivots"] = _split_diagonal(cholesky)
    return arrays | {"gram": gram, "pseudo_gram": pseudo_gram}


def _lower(packed: Floats, size: int) -> Floats:
    matrices = np.zeros((*packed.shape[:-1], size, size))
    matrices[..., np.tri(size, dtype=bool)] = packed
    return matrices


def _split_diagonal(matrices: Floats) -> tuple[Floats, Floats]:
    return np.tril(matrices, -1), matrices.diagonal(axis1=-2, axis2=-1)
