"""Paired differences between estimates from one log, and the decision that they support."""

from typing import NamedTuple

from scipy.special import ndtri

from rebandit.evaluation.estimate import Result

DEPLOY, KEEP, CANNOT_TELL = "deploy", "keep", "cannot tell"
WORSE, BETTER = "worse", "better"
_POWER = 0.8
_ROUNDING = 1e-12
_MOST_GROWTH = 100  # a week's log would take two years


class Gap(NamedTuple):
    """`events_needed` is None if the gap is settled, or if it needs over 100 times the log."""

    value: float
    interval: tuple[float, float]
    events_needed: int | None

    @property
    def verdict(self) -> str:
        return WORSE if self.interval[1] < 0 else BETTER if self.interval[0] > 0 else CANNOT_TELL


def joint_level(level: float, count: int) -> float:
    """That of each of so many intervals, for all to hold at once (Bonferroni)."""
    return 1 - (1 - level) / count


def gap_between(one: Result, other: Result, level: float, n_events: int) -> Gap:
    """One less the other. A log of `events_needed` shows a true gap of this size 4 times in 5."""
    value, paired = one[0].value - other[0].value, one[1] - other[1]
    half_width = paired.quantile(level) * paired.total_sd
    if max(abs(value), half_width, *paired.bounds) <= _ROUNDING * abs(other[0].value):
        return Gap(0.0, (0.0, 0.0), None)
    below, above = (half_width + each for each in paired.bounds)
    # Partial-identification bounds do not shrink with the length of the log.
    identified = abs(value) - paired.bounds[value < 0]
    needed = None
    if value - below <= 0 <= value + above and identified > _ROUNDING * half_width:
        growth = ((ndtri((1 + level) / 2) + ndtri(_POWER)) * paired.total_sd / identified) ** 2
        if growth <= _MOST_GROWTH:
            needed = int(float(f"{n_events * max(growth, 1.5):.2g}"))
    return Gap(value, (value - below, value + above), needed)


class Decision(NamedTuple):
    """To `deploy` the policy of this `name`, or `keep` the logging policy, or `cannot tell`.

    `rivals` are the policies that the log cannot tell from that one. `events_needed` is the length
    of a log that would settle whether it beats the logging policy.
    """

    action: str
    name: str
    rivals: tuple[str, ...]
    events_needed: int | None


def decide(
    candidates: dict[str, Result], logged: Result, n_events: int, level: float | None = None
) -> Decision:
    """The highest estimate among those that surely beat the log, or else the highest of all.

    Any candidate may look better by chance, so the lifts' intervals hold for all at once.
    """
    level = level or joint_level(logged[0].level, len(candidates))
    lifts = {name: gap_between(own, logged, level, n_events) for name, own in candidates.items()}
    sure = [name for name, lift in lifts.items() if lift.interval[0] > 0]
    # A policy that is the logging one over again is no candidate for a change.
    unsettled = [name for name, lift in lifts.items() if lift.interval[1] > 0]
    # What the log cannot identify, such as the value of an agent that has seen it, earns no credit.
    below = {name: errors.bounds[0] for name, (_, errors) in candidates.items()}
    name = max(sure or unsettled or candidates, key=lambda each: lifts[each].value - below[each])
    gaps = {
        other: gap_between(own, candidates[name], level, n_events)
        for other, own in candidates.items()
        if other != name
    }
    rivals = tuple(other for other, gap in gaps.items() if gap.verdict != WORSE)
    action = DEPLOY if sure else CANNOT_TELL if unsettled else KEEP
    return Decision(action, name, rivals, lifts[name].events_needed)
