"""An estimate with its interval, and the errors from which intervals on differences are made."""

from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from rebandit import checks
from rebandit.checks import Floats, Offsets
from rebandit.errors import InputError
from rebandit.logs.log import Log


class Curve(NamedTuple):
    """The mean reward, `values`, over the first `steps` steps."""

    steps: Offsets
    values: Floats


@dataclass(frozen=True, eq=False)
class Errors:
    """An estimate's sources of error, in a form that two estimates from one log can subtract.

    `events` holds each event's share of the sampling error. A learner adds the value of what it
    learnt in each of its `runs`, and signed `allowances` for what the reward model may get wrong.
    """

    events: Floats
    runs: Floats = field(default_factory=lambda: np.zeros(0))
    allowances: Floats = field(default_factory=lambda: np.zeros(2))

    def __sub__(self, other: "Errors") -> "Errors":
        paired = min(len(self.runs), len(other.runs))
        runs = self.runs[:paired] - other.runs[:paired] if paired else np.r_[self.runs, other.runs]
        return Errors(self.events - other.events, runs, self.allowances - other.allowances)

    @property
    def deviation(self) -> float:
        """The standard deviation of the error."""
        learning = self.runs.var(ddof=1) if len(self.runs) > 1 else 0.0
        return float(
            np.sqrt(np.square(self.events).sum() + learning + np.square(self.allowances).sum())
        )


@dataclass(frozen=True, eq=False)
class Estimate:
    """The mean reward `value` over `horizon` steps, and an `interval` that holds it at `level`.

    `accepted` counts the logged events that scored the policy, and `effective_size` is the number
    of equally weighted events that would be as precise.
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


def checked_level(level: float) -> float:
    """A confidence level strictly between 0 and 1."""
    if checks.number("level", level, 0, 1, above=True) == 1:
        raise InputError("level must be below 1, such as 0.9")
    return float(level)


def effective_size(weights: Floats) -> float:
    """Kish's (Σw)² / Σw²."""
    scaled = weights / weights.max()
    return float(scaled.sum() ** 2 / np.square(scaled).sum())


def interval(
    value: float, deviation: float, size: float, level: float, log: Log
) -> tuple[float, float]:
    """Wilson's interval for clicks, where a low estimate also has a low spread; else a normal one."""
    z = NormalDist().inv_cdf((1 + level) / 2)
    if not are_clicks(log):
        return value - z * deviation, value + z * deviation
    rate = min(max(value, 0.0), 1.0)
    trials = rate * (1 - rate) / deviation**2 if 0 < rate < 1 and deviation > 0 else size
    pull = z**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    reach = float(np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)) / (1 + pull)
    return min(max(centre - reach, 0.0), rate), max(min(centre + reach, 1.0), rate)


def are_clicks(log: Log) -> bool:
    """Whether every reward is 0 or 1."""
    return bool(((log.rewards == 0) | (log.rewards == 1)).all())
