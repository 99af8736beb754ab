"""What a policy knows before a run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.coding import Coding
from rebandit.logs.labels import label
from rebandit.logs.log import Log

NEEDS_ARM_FEATURES = (
    "needs the arms' features. Give them as arm_features, or read the log with the option items "
    "(--items) or item_columns (--item-columns)."
)


class Problem(NamedTuple):
    """What a state may know in advance. `binary` promises that every feature will be 0 or 1."""

    n_arms: int
    n_features: int
    binary: bool = False
    arm_features: Floats | None = None
    arm_names: Sequence[Any] | None = None
    coding: Coding | None = None

    @classmethod
    def of(cls, log: Log, binary: bool = False) -> "Problem":
        return cls(
            log.n_arms, log.n_features, binary, log.arm_features, log.arm_names, log._columns
        )

    @property
    def labels(self) -> list[str]:
        """The arms' names as text, since a command line cannot tell the arm 1 from the arm "1"."""
        return list(map(label, self.arm_names or range(self.n_arms)))

    def arm_called(self, name: object) -> int:
        """The number of an arm, or a refusal that lists their names."""
        if self.arm_names and type(name) is str and name in self.arm_names:
            return self.arm_names.index(name)
        labels = self.labels
        if label(name) not in labels:
            shown = ", ".join(map(repr, labels[:20])) + ", ..." * (len(labels) > 20)
            raise InputError(f"there is no arm {name!r}: the arms are {shown}")
        return labels.index(label(name))
