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

    `influence` holds each event's or cluster's influence value, and `dof` is the degrees of
    freedom. `extra_variance` is what too few events hide, and cancels as far as the sampling
    variance does. The partial-identification `bounds`, as distances below and above the interval,
    never cancel, nor does a winner's `selection_bias`.

    A learner from cold has a row for each posterior draw in `gains`, which its runs make by fitting
    their own draw, and in `by_draw`, the estimate from that draw alone. `misfit` holds the signed
    sizes of the reward models' errors, which are independent of each other.

    A trained agent has `instability`, whose squares add up to the variance that its folds' shared
    training data adds. If it is scored on later events, `trend` holds how far the latest of them
    differ, and then that gap's influence values. Where the rewards are known to change, `drift`
    holds the same and counts in full: a steady change goes twice that far by the log's end.
    """

    influence: Floats
    dof: float = np.inf
    extra_variance: float = 0.0
    bounds: tuple[float, float] = (0.0, 0.0)
    is_gap: bool = False
    selection_bias: float = 0.0
    gains: Floats | None = None
    by_draw: Floats | None = None
    misfit: Floats | None = None
    instability: Floats | None = None
    trend: Floats | None = None
    drift: Floats | None = None

    def __sub__(self, other: "Errors") -> "Errors":
        influence = self.influence - other.influence
        unpaired = np.square(self.influence).sum() + np.square(other.influence).sum()
        remaining = np.square(influence).sum() / unpaired if unpaired else 1
        paired = ("gains", "by_draw", "misfit", "instability", "trend", "drift")
        return Errors(
            influence,
            self.dof,
            (self.extra_variance + other.extra_variance) * remaining,
            (self.bounds[0] + other.bounds[1], self.bounds[1] + other.bounds[0]),
            True,
            float(np.hypot(self.selection_bias, other.selection_bias)),
            *(_difference(getattr(self, name), getattr(other, name)) for name in paired),
        )

    @property
    def sampling_sd(self) -> float:
        """The standard deviation of the error in what the policy's choices earn."""
        return float(np.sqrt(np.square(self.influence).sum() + self.extra_variance))

    @property
    def posterior_sd(self) -> tuple[float, float]:
        """The standard deviation of the gains between posterior draws, and its standard error.

        What two runs in one draw have in common is due to the draw, not to Monte Carlo noise.
        """
        if self.gains is None or not np.ptp(self.gains, axis=0).all():
            return 0.0, 0.0
        unit = np.abs(self.gains).max()
        (one, covariance), (_, other) = np.cov(self.gains.T / unit)
        noise = np.sqrt((one * other + covariance**2) / (len(self.gains) - 1))
        # A posterior mean under a flat prior, since few draws cannot show that there is none.
        sds = np.linspace(0, np.sqrt(max(covariance, 0) + 5 * noise), _GRID)
        posterior = softmax(-0.5 * ((sds**2 - covariance) / noise) ** 2)
        mean = posterior @ sds
        return float(unit * mean), float(unit * posterior @ ((sds - mean) * sds**2) / noise)

    @property
    def total_sd(self) -> float:
        """The standard deviation of the error."""
        # A draw that favours a learner's choices also speeds its learning, so these two may add
        # up. In a gap they are as likely to cancel.
        both = (np.hypot if self.is_gap else np.add)(self.sampling_sd, self.posterior_sd[0])
        variance = both**2 + self.selection_bias**2
        squared = (self.misfit, self.instability, self.drift)
        variance += sum(np.vdot(each, each) for each in squared if each is not None)
        if self.gains is not None:
            # The log cannot confirm the mean gain: the real one may be from none to twice it.
            variance += self.gains.mean() ** 2 / 3
        if self.by_draw is not None:
            variance += self.by_draw.var(ddof=1) / len(self.by_draw)
        if self.trend is not None:  # as much of it as noise would seldom give
            variance += max(self.trend[0] ** 2 - 2 * np.square(self.trend[1:]).sum(), 0)
        return float(np.sqrt(variance))

    def quantile(self, level: float) -> float:
        """How many standard deviations an interval reaches to either side."""
        return float(stdtrit(self.dof, (1 + level) / 2))

    def interval(self, value: float, size: float, level: float, log: Log) -> tuple[float, float]:
        """Wilson's for clicks, where a low estimate has a low spread; else a normal one."""
        z, sd = self.quantile(level), self.total_sd
        if not 0 <= value <= 1 or not ((log.rewards == 0) | (log.rewards == 1)).all():
            low, high = value - z * sd, value + z * sd
            least, most = float(log.rewards.min()), float(log.rewards.max())
            # Plain IPS can leave the range of the rewards.
            return (max(low, least), min(high, most)) if least <= value <= most else (low, high)
        # SciPy's Wilson interval needs whole counts and a normal quantile, and these are neither.
        # A value within one deviation of 0 or 1 would make them too few, and the interval endless.
        trials = max(value * (1 - value), min(sd, 0.5) * (1 - min(sd, 0.5))) / sd**2 if sd else size
        shrinkage = z**2 / trials
        centre = (value + shrinkage / 2) / (1 + shrinkage)
        root = float(np.sqrt(shrinkage * value * (1 - value) + shrinkage**2 / 4))
        half_width = root / (1 + shrinkage)
        return min(max(centre - half_width, 0.0), value), max(min(centre + half_width, 1.0), value)


def _difference(one: Floats | None, other: Floats | None) -> Floats | None:
    """Of the rows that both have. None stands for 0."""
    if one is None or other is None:
        return one if other is None else -other
    return one[: len(other)] - other[: len(one)]


def unseen_variance(log: Log, value: float, size: float) -> float:
    """That of one more event, as far from the mean as a reward can be.

    A few heavy events that happen to have equal rewards would otherwise pass for certainty.
    """
    return (max(log.rewards.max() - value, value - log.rewards.min()) / (size + 1)) ** 2


def sampling_errors(influence: Floats, log: Log) -> Errors:
    """From each event's influence value; cluster-robust if the log has clusters."""
    if log.clusters is None:
        return Errors(influence)
    sizes = np.bincount(log.clusters, log.weights)
    count = effective_size(sizes)
    if count < 2:
        raise InputError(
            "nearly all of the log's events are in one cluster, so it cannot show how clusters "
            "vary. Give a column with many values, such as the user, as the cluster (--cluster)."
        )
    return Errors(np.bincount(log.clusters, influence) * np.sqrt(count / (count - 1)), count - 1)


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


@dataclass
class Settings:
    """What every estimator takes. `floor` is the propensity floor; a `label` shows progress.

    The checks of the log take none of the `trusted` columns for a later outcome.
    """

    level: float
    horizon: int
    seed: int
    floor: float | None
    label: str | None = None
    trusted: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if checks.number("level", self.level, above=True) >= 1:
            raise InputError(f"level must be below 1, such as 0.9, not {self.level:g}")
        self.level = float(self.level)

    def flat_curve(self, value: float) -> Curve:
        return Curve(np.array([1, self.horizon]), np.full(2, value))
