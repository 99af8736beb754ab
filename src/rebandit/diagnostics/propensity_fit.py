"""Whether the arms shown fit the log's propensities, or uniform logging if it has none.

If they do, then in any group of events, one over the propensity adds up over an arm's events to the
number at which the arm was on offer, on average. That holds for a logging policy that learns, too,
and in each slot of a page.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse
from scipy.special import chdtrc, rel_entr

from rebandit.checks import Floats, Indices, Offsets
from rebandit.diagnostics import groups
from rebandit.diagnostics.groups import Groups
from rebandit.logs.log import Log, offered_arms
from rebandit.logs.pools import portions_at

# For each family of groups, with all its tests taken together.
_FALSE_ALARMS = 0.005
_NOTABLE, _CLEAR_MARGIN = 0.05, math.log(100)
# For the test of the whole log's counts: five standard deviations.
_SIGNIFICANCE, _SLIGHT_SIGNIFICANCE, _NOTABLE_SKEW = 3e-7, 0.02, 0.1
_SIGMAS, _ROUNDING, _FEWEST_EVENTS, _FIRST_SLOTS = 4, 0.25, 30, 5


@dataclass(frozen=True, order=True)
class Deviation:
    """An `arm` is shown `ratio` times as often as stated in one `group` of some groups, `by`.

    `evidence` is −ln of a p-value. It is `faint` if a sound log in some thousands shows as much.
    """

    evidence: float
    arm: int
    ratio: float
    by: Groups = field(compare=False)
    group: int = 0
    faint: bool = False

    @property
    def where(self) -> str:
        return self.by.descriptions[self.group]


@dataclass(frozen=True, eq=False)
class Assignments:
    """Some events' arms and portions, the pools, one over each propensity, and any slots."""

    actions: Indices
    portions: Offsets
    offered: sparse.csr_array
    weights: Floats
    slots: Groups | None = None

    @classmethod
    def at(cls, log: Log, events: Offsets) -> "Assignments":
        portions = portions_at(log.pools, events)
        if log.propensities is None:
            weights = np.diff(log.pools.offsets)[portions].astype(float)
        else:
            # The square of a weight must stay finite.
            weights = 1 / log.propensities[events].clip(1e-100)
        visited, portions = np.unique(portions, return_inverse=True)
        slots = None if log._slots is None else groups.by_slot(log._slots[events], log._slot_names)
        return cls(log.actions[events], portions, offered_arms(log)[visited], weights, slots)

    def pool_sizes(self) -> Offsets:
        return np.diff(self.offered.indptr)[self.portions]

    def sums(self, by: Groups) -> tuple[Floats, Floats, Floats]:
        """By group and arm: the sum of the weights, that of their squares, and the offers."""
        n_portions, n_arms = self.offered.shape
        n_bins, cells = by.spans.shape[1], by.bins * n_arms + self.actions
        total, squares = (
            by.spans @ np.bincount(cells, each, n_bins * n_arms).reshape(n_bins, n_arms)
            for each in (self.weights, self.weights**2)
        )
        visits = np.bincount(by.bins * n_portions + self.portions, minlength=n_bins * n_portions)
        return total, squares, by.spans @ (visits.reshape(n_bins, n_portions) @ self.offered)

    def ratios(self) -> Floats:
        """How often each arm is shown over all these events, as a multiple of what is stated."""
        total, _, offers = self.sums(groups.whole(len(self.actions)))
        return np.divide(total, offers, out=np.ones_like(total), where=offers > 0)[0]

    def at_own_shares(self) -> "Assignments":
        """As if each arm's overall share had been stated rightly."""
        ratios = self.ratios()
        offered = self.offered.multiply(ratios > 0).tocsr()
        return replace(self, weights=self.weights / ratios[self.actions], offered=offered)


def deviations(
    shown: Assignments, family: Iterable[Groups]
) -> tuple[Deviation | None, Deviation | None]:
    """The most significant excess of an arm in any group, and likewise deficit, or None."""
    strongest: list[Deviation | None] = [None, None]
    tests, heaviest = 0, shown.weights.max()
    for own in family:
        by = own if shown.slots is None else groups.within(shown.slots, own)
        total, squares, offers = shown.sums(by)
        ratios = np.divide(total, offers, out=np.ones_like(total), where=offers > 0)
        # Chernoff's bound, for weights of at most the heaviest.
        share, stated = (ratios / heaviest).clip(0, 1), min(1 / heaviest, 1 - 1e-9)
        evidence = offers * (rel_entr(share, stated) + rel_entr(1 - share, 1 - stated))
        # One heavy weight would blunt that bound, but an excess can be held to its own spread.
        excess = np.maximum(evidence, (total - offers).clip(0) ** 2 / (2 * squares.clip(1e-12)))
        tests += 2 * int(np.count_nonzero(offers))
        for side, scores in enumerate(
            (excess * (ratios > 1 + _NOTABLE), evidence * (ratios < 1 - _NOTABLE))
        ):
            group, arm = divmod(int(scores.argmax()), scores.shape[1])
            best = strongest[side]
            if best is None or scores[group, arm] > best.evidence:
                strongest[side] = Deviation(
                    scores[group, arm], arm, float(ratios[group, arm]), by, group
                )
    needed = math.log(max(tests, 1) / _FALSE_ALARMS)
    too_often, too_seldom = (
        replace(each, faint=each.evidence < needed + _CLEAR_MARGIN)
        if each and each.evidence > needed
        else None
        for each in strongest
    )
    return too_often, too_seldom


def are_conditional(shown: Assignments, slots: Groups) -> bool:
    """Whether the propensities are those given the earlier slots' arms.

    One over a propensity is on average the number of arms to choose from, so it then falls by one
    with each slot.
    """
    gaps = shown.weights - shown.pool_sizes()
    counts, sums, squares = (np.bincount(slots.bins, gaps**p)[:_FIRST_SLOTS] for p in range(3))
    if len(full := np.flatnonzero(counts >= _FEWEST_EVENTS)) < 2:
        return False
    means = sums[full] / counts[full]
    variances = (squares[full] / counts[full] - means**2).clip(1e-12) / counts[full]
    fits = np.abs(means + full) < _SIGMAS * np.sqrt(variances) + _ROUNDING
    terms = full / variances
    return bool(fits.all() and -means @ terms > _SIGMAS * np.sqrt(full @ terms))


def are_for_any_slot(shown: Assignments, slots: Groups) -> bool:
    """Whether the propensities are those of being anywhere on the page.

    One over a propensity is then on average the pool's size over the page's. So it is where each
    slot has arms of its own, but then the slots show fewer.
    """
    length = len(slots.bins) / np.bincount(slots.bins)[:_FIRST_SLOTS].max()
    shares = shown.weights / shown.pool_sizes()
    error = _SIGMAS * shares.std() / np.sqrt(len(shares))
    fits = abs(shares.mean() * length - 1) < error * length + 0.1 and shares.mean() + error < 0.9
    total, _, offers = shown.sums(slots)
    return bool(fits and np.count_nonzero(total) * length > 1.5 * np.count_nonzero(offers))


def uniform_counts(log: Log) -> Floats:
    """How often uniform logging over each event's pool would show each arm, on average."""
    starts, offsets, arms = log.pools
    sizes = np.diff(offsets)
    return np.bincount(arms, np.repeat(np.diff(starts) / sizes, sizes), log.n_arms).astype(float)


def skew(log: Log, size: int, slight: bool = False) -> Deviation | None:
    """The arm furthest from uniform logging, if the deviation is significant and large.

    The whole log is counted; the evidence is that of a sample of this `size`.
    """
    expected = uniform_counts(log)
    offered = np.flatnonzero(expected)
    terms = (log._arm_counts - expected)[offered] ** 2 / expected[offered]
    p_value = chdtrc(max(len(offered) - 1, 1), terms.sum())
    level = _SLIGHT_SIGNIFICANCE if slight else _SIGNIFICANCE
    if p_value > level or math.sqrt(terms.sum() / len(log)) < _NOTABLE_SKEW:
        return None
    arm = int(offered[terms.argmax()])
    ratio = float(log._arm_counts[arm] / expected[arm])
    return Deviation(terms.max() / 2 * size / len(log), arm, ratio, groups.whole(size), 0, slight)
