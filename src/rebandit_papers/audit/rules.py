"""The rules by which a measurement supports a claim. docs/audit.md states them in words."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from scipy.spatial import distance

from rebandit_papers.intervals import t_interval


class Finding(NamedTuple):
    """Whether a claim holds, and the measurement that says so.

    `holds` is None if what we have cannot settle it. Of two findings on one claim, that with the
    smaller `gap` is the nearer to the paper.
    """

    holds: bool | None
    ours: str
    gap: float = 0.0


class Estimate(NamedTuple):
    """A result that has no runs to pair, such as a replay of the one real log."""

    value: float
    se: float


class Paired(NamedTuple):
    """One side of a paired test of which only a summary is kept. `se` is the difference's."""

    value: float
    se: float
    pairs: int


Compared = ArrayLike | Estimate | Paired


def every(findings: Mapping[str, Finding], counted: str = "", share: float = 1.0) -> Finding:
    """Holds if there are findings and all do, or a `share`. `counted` names them in the text."""
    if not findings:
        return Finding(False, "nothing to compare", math.inf)
    needed, holding = (
        math.ceil(share * len(findings)),
        sum(bool(f.holds) for f in findings.values()),
    )
    text = "; ".join(f"{name}: {each.ours}" for name, each in findings.items())
    if counted and len(findings) != 1:
        text = f"holds in {holding} of {len(findings)} {counted} ({text})"
    gaps = sorted(each.gap for each in findings.values())
    return Finding(holding >= needed, text, gaps[needed - 1])


def relative_gap(ours: ArrayLike, published: ArrayLike) -> float:
    return float(np.abs(np.subtract(ours, published)).sum() / (np.abs(published).sum() or 1))


@dataclass(frozen=True)
class Rules:
    """`tolerance` is a share of the value compared with; `level` is that of every interval.

    One time is much longer than another from `time_ratio` times on. What a paper says happens
    often, or generally, must hold in the share `often` of the cases.
    """

    tolerance: float
    level: float
    time_ratio: float
    often: float = 0.5

    def number(
        self, value: float, se: float, published: float, noise: float = 0.0, digits: int = 3
    ) -> Finding:
        """Within the tolerance, beyond our error and the published value's own `noise`."""
        holds = self._agree(value, np.hypot(se, noise), published)
        return Finding(
            holds, f"{value:.{digits}f} ± {se:.{digits}f}", relative_gap(value, published)
        )

    def curve(self, values: ArrayLike, ses: ArrayLike, published: ArrayLike) -> Finding:
        """The rule for a number, with both of its sides summed over the points."""
        ours, gap = np.asarray(values), relative_gap(values, published)
        text = f"ends at {ours[-1]:.3f}; mean gap {gap:.0%} over {len(ours)} points"
        return Finding(self._agree(ours, ses, published), text, gap)

    def among(self, runs: ArrayLike, published: ArrayLike) -> Finding:
        """One published run is no further from the nearest of ours than ours are from theirs."""
        runs, scale = np.asarray(runs), np.abs(published).sum()
        apart = distance.squareform(distance.pdist(runs, "cityblock")) / scale
        np.fill_diagonal(apart, np.inf)
        usual = np.quantile(apart.min(axis=1), self.level)
        gap = min(relative_gap(run, published) for run in runs)
        text = f"the nearest of {len(runs)} is {gap:.1%} away, where {usual:.1%} is usual"
        return Finding(bool(gap <= usual), text, gap)

    def higher(self, first: Compared, second: Compared) -> Finding:
        """A paired t-test: the interval of the mean difference lies above 0."""
        low, _, size, text = self._difference(first, second)
        return Finding(low > 0, text, -low / size)

    def much_higher(self, first: Compared, second: Compared) -> Finding:
        """The interval of the mean difference lies above the tolerance."""
        low, _, size, text = self._difference(first, second)
        return Finding(low > self.tolerance * size, text, -low / size)

    def a_tenth_higher(self, first: Compared, second: Compared) -> Finding:
        """The interval of the mean difference lies above 0, and `allows_a_tenth`."""
        found = self.higher(first, second)
        return found._replace(holds=found.holds and self.allows_a_tenth(first, second))

    def allows_a_tenth(self, first: Compared, second: Compared) -> bool:
        """That interval comes within the tolerance of a tenth of `second`."""
        low, high, size, _ = self._difference(first, second)
        return low / size - self.tolerance <= 0.1 <= high / size + self.tolerance

    def no_lower(self, first: Compared, second: Compared) -> Finding:
        """The interval of the mean difference lies above minus the tolerance."""
        low, _, size, text = self._difference(first, second)
        return Finding(low >= -self.tolerance * size, text, -low / size)

    def similar(self, first: Compared, second: Compared) -> Finding:
        """The interval of the mean difference lies within the tolerance: noise cannot pass."""
        low, high, size, text = self._difference(first, second)
        return Finding(max(-low, high) <= self.tolerance * size, text, max(-low, high) / size)

    def slower(self, ratio: float) -> Finding:
        """A ratio of times is above 1."""
        return Finding(bool(ratio > 1), "above 1" if ratio > 1 else "not above 1")

    def much_slower(self, ratio: float) -> Finding:
        return Finding(bool(ratio > self.time_ratio), self.side(ratio))

    def as_slow(self, ratio: float) -> Finding:
        return Finding(self.side(ratio) == self.side(1), self.side(ratio))

    def side(self, ratio: float) -> str:
        """All that the audit says of a ratio of times, which is never the same twice."""
        if ratio > self.time_ratio:
            return f"above {self.time_ratio:g}"
        if ratio < 1 / self.time_ratio:
            return f"below 1/{self.time_ratio:g}"
        return f"within a factor of {self.time_ratio:g}"

    def half_width(self, se: ArrayLike) -> np.ndarray:
        """Half the normal interval around a value with this standard error."""
        return np.asarray(se) * special.ndtri((1 + self.level) / 2)

    def _agree(self, values: ArrayLike, ses: ArrayLike, published: ArrayLike) -> bool:
        beyond_noise = np.abs(np.subtract(values, published)) - self.half_width(ses)
        return bool(np.maximum(beyond_noise, 0).sum() <= self.tolerance * np.abs(published).sum())

    def _difference(self, first: Any, second: Any) -> tuple[float, float, float, str]:
        """Its interval, the size of `second`, and the interval in words."""
        if isinstance(first, Estimate):
            mean, size, pairs = first.value - second.value, second.value, "unpaired"
            half = float(self.half_width(np.hypot(first.se, second.se)))
            low, high = mean - half, mean + half
        elif isinstance(first, Paired):
            mean, size, pairs = first.value - second.value, second.value, f"n={first.pairs}"
            low, high = t_interval(mean, first.se, first.pairs, self.level)
        else:
            # Series are subtracted by their index, so a run that has no partner shows as NaN.
            gaps = np.asarray(first - second, dtype=float)
            if len(gaps) < 2 or np.isnan(gaps).any():
                raise ValueError("a paired test needs at least two runs, each with its partner")
            mean, size, pairs = gaps.mean(), np.mean(second), f"n={len(gaps)}"
            se = gaps.std(ddof=1) / math.sqrt(len(gaps))
            low, high = t_interval(mean, se, len(gaps), self.level)
        text = f"{mean:+.4f} [{low:+.4f}, {high:+.4f}], {pairs}"
        return float(low), float(high), max(abs(float(size)), sys.float_info.epsilon), text
