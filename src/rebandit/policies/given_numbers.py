"""Probabilities that a user gives as numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit import checks
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.labels import label
from rebandit.policies._problem import Problem

# Enough for single precision, and for a table saved with six decimals.
SUM_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Numbers:
    """A vector of probabilities or a row of them for each event, perhaps under arms' `labels`."""

    values: Floats
    labels: tuple[str, ...] | None

    def __repr__(self) -> str:
        if self.values.ndim == 2:
            return f"<{len(self.values):,} rows>"
        listed = self.values.tolist()
        return repr(dict(zip(self.labels, listed, strict=True)) if self.labels else listed)

    def __eq__(self, other: object) -> bool:
        alike = isinstance(other, Numbers) and self.labels == other.labels
        return alike and np.array_equal(self.values, other.values)  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.values.shape, self.labels))

    def by_arm(self, problem: Problem, events: Any = ...) -> Floats:
        values = self.values[events]
        numbered = self.labels == tuple(map(str, range(problem.n_arms)))
        if self.labels and not (numbered and set(self.labels) != set(problem.labels)):
            placed = np.zeros((*values.shape[:-1], problem.n_arms))
            placed[..., list(map(problem.arm_called, self.labels))] = values
            return placed
        if values.shape[-1] != problem.n_arms:
            raise InputError(
                f"probabilities must have one number for each arm: {problem.n_arms}, "
                f"not {values.shape[-1]}"
            )
        return values


def check_rows(rows: Floats) -> None:
    """Refuse rows that are not probability distributions."""
    if not rows.min() >= 0:
        raise InputError("probabilities must hold no negative number and no NaN")
    totals = rows @ np.ones(rows.shape[-1])
    if np.abs(totals - 1).max() > SUM_TOLERANCE:
        worst = np.ravel(totals)[np.abs(totals - 1).argmax()]
        raise InputError(f"probabilities must add up to 1, not to {worst:.7g}")


def as_numbers(given: Any) -> Numbers:
    labels = tuple(map(label, given.keys())) if hasattr(given, "keys") else None
    if labels and len(set(labels)) < len(labels):
        raise InputError("probabilities names an arm twice")
    if isinstance(given, Mapping):
        given = np.transpose(list(given.values()))
    try:
        axes = ("events", "arms")[-np.ndim(given) :] if np.ndim(given) else ("arms",)
    except ValueError:
        axes = ("events", "arms")
    values = checks.finite_array("probabilities", given, axes)
    if values.size == 0:
        raise InputError("probabilities is empty")
    check_rows(values)
    return Numbers(values if values.ndim == 2 else values.copy(), labels)
