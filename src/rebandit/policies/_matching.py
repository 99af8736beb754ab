"""Matching one problem's arms and features to another's, by name."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.logs.contexts import Contexts
from rebandit.logs.labels import LabelIndex, loose, may_be_codes
from rebandit.policies._problem import Problem

# How messages name the problem that is matched, and the one that it is matched to.
EARLIER_LOG, LOG_OF_AGENT = ("the earlier log", "this log"), ("the log", "the agent")
_SAMPLED_LABELS = 100


class Recoding(NamedTuple):
    """An affine map from one problem's features to another's."""

    matrix: Any
    shift: Floats


def recoded(contexts: Contexts, recoding: Recoding | None) -> Contexts:
    return contexts if recoding is None else np.asarray(contexts) @ recoding[0] + recoding[1]


def match_arms(theirs: Problem, ours: Problem, names: tuple[str, str]) -> Indices:
    """Our number for each of their arms, or -1."""
    if theirs.arm_names is None or ours.arm_names in (None, theirs.arm_names):
        if theirs.n_arms > ours.n_arms:
            raise InputError(
                f"{names[0]} has {theirs.n_arms} arms, not {ours.n_arms}, and they cannot be "
                "matched by name. Give a log of the same arms."
            )
        return np.arange(theirs.n_arms, dtype=np.int32)
    arms = np.array(_places(theirs.labels, ours.labels), dtype=np.int32)
    if theirs.n_arms == ours.n_arms and arms.min() < 0 <= arms.max():
        for title, problem in zip(names, (theirs, ours), strict=True):
            if problem.names == tuple(range(problem.n_arms)) and _unnamed(problem.coding):
                raise InputError(
                    f"the arms of {title} have only numbers, and some are the names of other arms, "
                    "so they cannot be matched. Give both the same arm_names."
                )
    if arms.max() < 0:
        raise InputError(
            f"{names[0]} has arms such as {theirs.labels[0]!r}, and {names[1]} such as "
            f"{ours.labels[0]!r}, with none in common. Arms are matched by name, so give them the "
            "same names in both."
        )
    return arms


def match_features(theirs: Problem, ours: Problem, names: tuple[str, str]) -> Recoding | None:
    """The map from their features to ours, or None if they are the same."""
    source, target = theirs.coding, ours.coding
    if source is None or target is None or source == target or any(map(_unnamed, (source, target))):
        if theirs.n_features != ours.n_features:
            raise InputError(
                f"{names[0]} has {theirs.n_features} features, not {ours.n_features}, and they "
                f"cannot be matched by name. Give it the same features as {names[1]}."
            )
        return None
    places = {name: place for place, name in enumerate(source.feature_names)}
    matrix, shift = sparse.dok_array((source.width, target.width)), np.zeros(target.width)
    for place, name in enumerate(target.feature_names):
        if name in places:
            matrix[places[name], place] = 1
    for column in target.columns:
        if column.levels and (given := source.by_name.get(column.name)) and given.levels:
            for level, place in enumerate(_places(given.levels, column.levels)):
                if place >= 0:
                    matrix[given.first + level, column.first + place] = 1
    if target.constant and not source.constant:
        shift[0] = 1
    for column in target.columns:
        given = source.by_name.get(column.name)
        if given is None and (target.sparse or column.optional):
            continue
        if given is None or (given.levels is None) != (column.levels is None):
            is_slot = column.name == source.position
            how = "categorical (--categorical)" if column.levels else "features (--features)"
            raise InputError(
                f"{names[0]} lacks the feature {column.name!r}, or holds it in another form. Read "
                f"it with the same features as {names[1]}."
                + f" It was read as the slot: list it in the option {how}."
                * is_slot
            )
        if column.levels is None:
            matrix[given.first, column.first] = given.spread / column.spread
            shift[column.first] = (given.mean - column.mean) / column.spread
            if given.flagged and given.fill is not None and column.fill is not None:
                matrix[given.first + 1, column.first] = (column.fill - given.fill) / column.spread
    return Recoding(matrix.tocsr(), shift)


def _places(theirs: Sequence[str], ours: Sequence[str]) -> list[int]:
    """Where each of their labels is among ours, or -1. Spelling counts where it may matter."""
    if len(set(map(loose, theirs))) == len(theirs):
        find: Any = LabelIndex(ours).get
    else:
        find = {name: place for place, name in enumerate(ours)}.get
    places, sample = list(map(find, theirs)), ours[:_SAMPLED_LABELS]
    return [
        -1 if at is None or (own != ours[at] and may_be_codes([own, ours[at]], sample)) else at
        for own, at in zip(theirs, places, strict=True)
    ]


def _unnamed(coding: Any) -> bool:
    return coding is not None and coding.feature_names == [f"x{at}" for at in range(coding.width)]
