"""What a policy knows before a run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.logs.cells import Cells, LogCells, RowCells
from rebandit.logs.coding import Coding
from rebandit.logs.labelled import find_arms, listed_arms
from rebandit.logs.labels import label
from rebandit.logs.log import Log

NEEDS_ARM_FEATURES = (
    "needs the arms' features. Give them as arm_features, or read the log with the option items "
    "(--items) or item_columns (--item-columns)."
)


class Problem(NamedTuple):
    """What a state may know in advance. `binary` promises that every feature will be 0 or 1.

    `cells` and `slots` are those of the events at hand, set only while a fixed policy is asked.
    """

    n_arms: int
    n_features: int
    binary: bool = False
    arm_features: Floats | None = None
    arm_names: Sequence[Any] | None = None
    coding: Coding | None = None
    cells: Cells | None = None
    slots: Indices | None = None

    @classmethod
    def of(cls, log: Log, binary: bool = False) -> "Problem":
        return cls(
            log.n_arms, log.n_features, binary, log.arm_features, log.arm_names, log._columns
        )

    @classmethod
    def at_events(cls, log: Log) -> "Problem":
        return cls.of(log)._replace(cells=LogCells(log), slots=log._slots)

    def with_rows(self, rows: Any) -> "Problem":
        """With the events at hand as a user gave them: a list of rows, or a frame."""
        return self._replace(cells=RowCells(rows, self.coding))

    @property
    def names(self) -> Sequence[Any]:
        return self.arm_names or range(self.n_arms)

    @property
    def labels(self) -> list[str]:
        """The arms' names as text, since a command line cannot tell the arm 1 from the arm "1"."""
        return list(map(label, self.names))

    def arm_called(self, name: object) -> int:
        """The number of an arm, or a refusal that lists their names."""
        if self.arm_names and type(name) is str and name in self.arm_names:
            return self.arm_names.index(name)
        (arm,) = find_arms([name], self.names)
        if arm is None:
            raise InputError(f"there is no arm {name!r}: the arms are {listed_arms(self.names)}")
        return arm
