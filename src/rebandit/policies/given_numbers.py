"""Probabilities that a user gives as numbers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rebandit import checks
from rebandit.checks import Floats, Offsets
from rebandit.errors import InputError
from rebandit.logs.labelled import arm_places, is_numbered, labelled
from rebandit.logs.labels import label
from rebandit.logs.row_labels import RowLabels
from rebandit.policies._problem import Problem

# Enough for single precision, and for a table saved with six decimals.
SUM_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Numbers:
    """A vector of probabilities or a row of them for each event, perhaps under arms' `labels`.

    Those are pandas' own 0, 1, 2... if `default`. `rows` are a frame's index.
    """

    values: Floats
    labels: tuple[str, ...] | None
    default: bool = False
    rows: RowLabels | None = None

    def __repr__(self) -> str:
        if self.values.ndim == 2:
            return f"<{len(self.values):,} rows>"
        listed = self.values.tolist()
        return repr(dict(zip(self.labels, listed, strict=True)) if self.labels else listed)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Numbers) or self.labels != other.labels:
            return False
        rows: list[Any] = [each.rows and each.rows.labels for each in (self, other)]
        return np.array_equal(self.values, other.values) and np.array_equal(*rows)

    def __hash__(self) -> int:
        return hash((self.values.shape, self.labels))

    def in_order(self, order: Offsets) -> "Numbers":
        rows = self.rows and self.rows._replace(labels=self.rows.labels[order])
        return replace(self, values=self.values[order], rows=rows)

    def by_arm(self, problem: Problem, events: Any = ...) -> Floats:
        values = self.values[events]
        if self.labels:
            placed = np.zeros((*values.shape[:-1], problem.n_arms))
            placed[..., arm_places("probabilities", self.labels, problem.names, self.default)] = (
                values
            )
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


def as_numbers(given: Any, index: Any = None) -> Numbers:
    """`index` labels the rows of a table that has no index of its own."""
    given, names, own_index, default = labelled(given)
    labels, index = names and tuple(map(label, names)), own_index if index is None else index
    if labels and len(set(labels)) < len(labels):
        raise InputError("probabilities names an arm twice")
    try:
        axes = ("events", "arms")[-np.ndim(given) :] if np.ndim(given) else ("arms",)
    except ValueError:
        axes = ("events", "arms")
    values = checks.finite_array("probabilities", given, axes)
    if values.size == 0:
        raise InputError("probabilities is empty")
    check_rows(values)
    rows = None if index is None else RowLabels(index, is_numbered(index))
    return Numbers(values if values.ndim == 2 else values.copy(), labels, default, rows)
