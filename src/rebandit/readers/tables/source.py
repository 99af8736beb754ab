"""What every kind of table is reduced to, and the options for reading one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rebandit import checks
from rebandit.errors import InputError

DATE_ORDERS = ("dmy", "mdy", "ymd")


class Batch(NamedTuple):
    """Some rows, as an Arrow array for each column, and the line or row number of each."""

    columns: list[Any]
    places: Sequence[Any]


@dataclass
class Table:
    """A table that is read once, batch by batch. `skipped` grows with the lines it passes over.

    By name, `indexes` are the columns that a frame's index was saved as, `parents` names the
    nested column that each entry came from, and `samples` show what a column holds if the first
    batch does not.
    """

    name: str
    columns: list[str]
    batches: Iterator[Batch]
    unit: str = "row"
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: list[Any] = field(default_factory=list)
    indexes: set[str] = field(default_factory=set)
    parents: dict[str, str] = field(default_factory=dict)
    samples: dict[str, Any] = field(default_factory=dict)

    def error(self, cause: str, place: Any = None, column: int | None = None) -> InputError:
        """A refusal that begins with the file, the line and the column."""
        where = [self.name]
        if place is not None:
            where.append(f"{self.unit} {place}")
        if column is not None:
            where.append(f"column {self.title(column)}")
        return InputError(f"{', '.join(where)}: {cause}")

    def title(self, column: int) -> str:
        """A column as messages name it."""
        return repr(self.columns[column]) if self.columns[column] else f"{column + 1} (unnamed)"


@dataclass(frozen=True)
class Options:
    """The keywords of `read_log` that concern tables."""

    arm: str | None = None
    reward: str | None = None
    cost: str | None = None
    count: str | None = None
    propensity: str | None = None
    time: str | None = None
    pool: str | None = None
    cluster: str | None = None
    weight: str | None = None
    position: str | None = None
    page: str | None = None
    features: Sequence[str] | None = None
    categorical: Sequence[str] = ()
    ignore: Sequence[str] = ()
    item_columns: Sequence[str] = ()
    decimal: str | None = None
    encoding: str | None = None
    labels: str | None = None
    date_order: str | None = None
    scale: bool = False
    sort_by_time: bool = False
    drop_bad_rows: bool = False
    fill_missing: bool = False
    items_have: Sequence[str] = ()  # the keys of the columns of a table of items

    def __post_init__(self) -> None:
        if self.decimal is not None:
            checks.option("decimal", self.decimal, (".", ","))
        if self.labels is not None:
            checks.option("labels", self.labels, ("exact", "loose"))
        if self.date_order is not None:
            checks.option("date_order", self.date_order, DATE_ORDERS)
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, TypeError, ValueError):
            raise InputError(f"there is no encoding {self.encoding!r}. Try 'cp1252'.") from None
        if self.cost is not None and self.reward is not None:
            raise InputError("give either the reward's column or the cost's, not both")
        for name in ("features", "categorical", "ignore", "item_columns"):
            given = getattr(self, name)
            if given is not None:
                many = hasattr(given, "__iter__") and not isinstance(given, str)
                object.__setattr__(self, name, tuple(map(str, given if many else [given])))


def option(name: str) -> str:
    """An option as messages name it, for callers in Python and on the command line alike."""
    return f"the option {name} (--{name.replace('_', '-')})"


def question(cause: str, role: str) -> str:
    """For a column that may have a role, or be a feature."""
    return (
        f"{cause}, so estimates could differ. Name it with {option(role)}, list it in "
        f"{option('features')}, or leave it out with {option('ignore')}."
    )
