"""An estimate with its interval, and the errors from which intervals on differences are made."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax, stdtrit

from rebandit import checks
from rebandit._utils.frames import as_frame, interval_columns
from rebandit.checks import Floats, Offsets
from rebandit.diagnostics.estimate_checks import effective_size
from rebandit.errors import InputError
from rebandit.logs.log import Log

_GRID = 200


class Curve(NamedTuple):
    """The mean reward, `values`, over the first `steps` steps."""

    steps: Offsets
    values: Floats


@dataclass(frozen=True, eq=False)
class Errors:
    """An estimate's sources of error, in a form that two estimates from one log can subtract.

    `shares` holds each event's or cluster's share of the sampling error, which has `freedom`
    degrees. A learner adds its runs' `gains` from fitting their own world, a row for each world,
    and the signed `misfit` of the worlds to the log. `unseen` is a variance that too few events
    leave hidden, which cancels as far as the seen one does. What a doubtful log has `bounds`,
    below and above the interval, never cancels, nor does the `luck` taken from a winner.
    """

    shares: Floats
    freedom: float = np.inf
    gains: Floats | None = None
    misfit: float = 0.0
    unseen: float = 0.0
    bounds: tuple[float, float] = (0.0, 0.0)
    is_gap: bool = False
    luck: float = 0.0

    def __sub__(self, other: "Errors") -> "Errors":
        gains = other.gains if self.gains is None else self.gains
        if self.gains is not None and other.gains is not None:
            worlds = min(len(self.gains), len(other.gains))
            gains = self.gains[:worlds] - other.gains[:worlds]
        shares, apart = self.shares - other.shares, np.square([self.shares, other.shares]).sum()
        return Errors(
            shares,
            self.freedom,
            gains,
            self.misfit - other.misfit,
            (self.unseen + other.unseen) * (np.square(shares).sum() / apart if apart else 1),
            (self.bounds[0] + other.bounds[1], self.bounds[1] + other.bounds[0]),
            is_gap=True,
            luck=float(np.hypot(self.luck, other.luck)),
        )

    @property
    def sampling(self) -> float:
        """The standard deviation of the error in what the policy's choices earn."""
        return float(np.sqrt(np.square(self.shares).sum() + self.unseen))

    @property
    def doubt(self) -> tuple[float, float]:
        """The standard deviation of the gains between worlds, and its standard error.

        What two runs in one world have in common is the world's doing, and not luck.
        """
        if self.gains is None or not np.ptp(self.gains, axis=0).all():
            return 0.0, 0.0
        unit = np.abs(self.gains).max()
        (one, common), (_, other) = np.cov(self.gains.T / unit)
        noise = np.sqrt((one * other + common**2) / (len(self.gains) - 1))
        # A posterior mean under a flat prior, since few worlds cannot show that there is none.
        spreads = np.linspace(0, np.sqrt(max(common, 0) + 5 * noise), _GRID)
        chances = softmax(-0.5 * ((spreads**2 - common) / noise) ** 2)
        mean = chances @ spreads
        return float(unit * mean), float(unit * chances @ ((spreads - mean) * spreads**2) / noise)

    @property
    def deviation(self) -> float:
        """The standard deviation of the error."""
        # A world that favours a learner's choices also speeds its learning, so these two may add
        # up. In a gap they are as likely to cancel.
        both = (np.hypot if self.is_gap else np.add)(self.sampling, self.doubt[0])
        variance = both**2 + self.misfit**2 + self.luck**2
        if self.gains is not None:
            means = self.gains.mean(axis=1)
            # The log cannot vouch for the mean gain: the real one may be from none to twice it.
            variance += means.mean() ** 2 / 3 + means.var(ddof=1) / len(means)
        return float(np.sqrt(variance))

    def quantile(self, level: float) -> float:
        """How many deviations an interval reaches to either side."""
        return float(stdtrit(self.freedom, (1 + level) / 2))


def sampling_errors(shares: Floats, log: Log) -> Errors:
    """From each event's share. The errors of a cluster's events may go together in any way."""
    if log.clusters is None:
        return Errors(shares)
    sizes = np.bincount(log.clusters)
    count = effective_size(sizes)
    if count < 2:
        raise InputError(
            "nearly all of the log's events are in one cluster, so it cannot tell how clusters "
            "vary. Name a column with many values as the cluster, such as the user."
        )
    return Errors(np.bincount(log.clusters, shares) * np.sqrt(count / (count - 1)), count - 1)


@dataclass(frozen=True, eq=False)
class Estimate:
    """The mean reward `value` over `horizon` steps, and an `interval` that holds it at `level`.

    `accepted` counts the logged events that scored the policy, and `effective_size` is the number
    of equally weighted events that would be as precise. For a `BestOf`, `chosen` is the winner.
    """

    value: float
    interval: tuple[float, float]
    level: float
    method: str
    horizon: int
    accepted: int
    effective_size: float
    warnings: tuple[str, ...]
    curve: Curve = field(repr=False)
    chosen: Any = field(default=None, repr=False)

    def to_frame(self) -> Any:
        """A DataFrame of one row."""
        return as_frame([self._cells()])

    def _cells(self) -> dict[str, Any]:
        others = ("level", "method", "horizon", "accepted", "effective_size")
        rest = {name: getattr(self, name) for name in others}
        return {"value": self.value, **interval_columns("interval", self.interval), **rest}


Result = tuple[Estimate, Errors]


def checked_level(level: float) -> float:
    """A confidence level strictly between 0 and 1."""
    if checks.number("level", level, above=True) >= 1:
        raise InputError(f"level must be below 1, such as 0.9, not {level:g}")
    return float(level)


def interval(
    value: float, errors: Errors, size: float, level: float, log: Log
) -> tuple[float, float]:
    """Wilson's interval for clicks, where a low estimate has a low spread; else a normal one."""
    z, deviation = errors.quantile(level), errors.deviation
    if not 0 <= value <= 1 or not ((log.rewards == 0) | (log.rewards == 1)).all():
        low, high = value - z * deviation, value + z * deviation
        least, most = float(log.rewards.min()), float(log.rewards.max())
        # Plain IPS can leave the range of the rewards.
        return (max(low, least), min(high, most)) if least <= value <= most else (low, high)
    trials = value * (1 - value) / deviation**2 if 0 < value < 1 and deviation > 0 else size
    pull = z**2 / trials
    centre = (value + pull / 2) / (1 + pull)
    reach = float(np.sqrt(pull * value * (1 - value) + pull**2 / 4)) / (1 + pull)
    return min(max(centre - reach, 0.0), value), max(min(centre + reach, 1.0), value)
