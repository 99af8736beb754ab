"""How a reader turned columns into features, so that a later row can be coded the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

CONSTANT = "constant"


@dataclass(frozen=True)
class Coded:
    """A column whose features begin at `first`: one for each of its `levels`, or else a number.

    A missing number becomes `fill`, if there is one, and sets the next feature if `flagged`. An
    `optional` column, such as an entry of a record, may be absent from a row.
    """

    name: str
    first: int
    levels: Sequence[str] | None = None
    mean: float = 0.0
    spread: float = 1.0
    mark: str = "."
    fill: float | None = None
    flagged: bool = False
    optional: bool = False

    @property
    def feature_names(self) -> list[str]:
        if self.levels is not None:
            return [f"{self.name}={level}" for level in self.levels]
        return [self.name, f"{self.name} is missing"][: 1 + self.flagged]

    @cached_property
    def feature_of_level(self) -> dict[str, int]:
        return {level: self.first + at for at, level in enumerate(self.levels or ())}


@dataclass(frozen=True)
class Coding:
    """The `columns` behind a vector of `width` features, of which the first may be a `constant`.

    If `sparse`, a row names only the features that are not 0, as in Vowpal Wabbit's formats.
    `position` is the column, if any, that gave each row's slot.
    """

    columns: Sequence[Coded] = field(repr=False)
    width: int
    constant: bool = True
    sparse: bool = False
    position: str | None = field(default=None, repr=False, compare=False)

    @classmethod
    def as_named(cls, names: Sequence[str], sparse: bool = False) -> "Coding":
        """For features that are given one by one, under their own names."""
        constant = tuple(names[:1]) == (CONSTANT,)
        columns = [Coded(name, at) for at, name in enumerate(names)][constant:]
        return cls(tuple(columns), len(names), constant, sparse)

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Coding":
        columns = (
            Coded(**each | {"levels": each["levels"] and tuple(each["levels"])})
            for each in plain["columns"]
        )
        return cls(**{**plain, "columns": tuple(columns)})

    def plain(self) -> dict[str, Any]:
        """What JSON can hold."""
        return asdict(self)

    @property
    def feature_names(self) -> list[str]:
        own = (name for column in self.columns for name in column.feature_names)
        return [*[CONSTANT] * self.constant, *own]

    @cached_property
    def by_name(self) -> dict[str, Coded]:
        return {column.name: column for column in self.columns}
