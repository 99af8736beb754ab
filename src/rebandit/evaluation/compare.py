"""Ranking policies on one log, and saying where the log cannot tell them apart."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rebandit._utils.formatting import WIDEST_CELL, decimals, narrowed, printable, shortened
from rebandit._utils.frames import as_frame, interval_columns
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import Trust, diagnose
from rebandit.errors import InputError
from rebandit.evaluation.baselines import BEST_ARM, LOGGED, BestArm
from rebandit.evaluation.decision import (
    CANNOT_TELL,
    DEPLOY,
    WORSE,
    Decision,
    decide,
    gap_between,
    joint_level,
)
from rebandit.evaluation.estimate import Errors, Estimate, Result
from rebandit.evaluation.evaluate import Evaluator
from rebandit.evaluation.trained.estimator import Control
from rebandit.evaluation.voiding import biases, voiding
from rebandit.logs.log import Log
from rebandit.policies._choices import checked_floor
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy
from rebandit.policies.trained import Trained
from rebandit.policies.uniform import Uniform

BEST, RECOMMENDED, BEST_PAGE = "best", "recommended", "the best single page"
Named = tuple[str, Any, Estimate, Errors]


@dataclass(frozen=True, eq=False)
class Row:
    """A policy's `estimate`, its `difference` from the first row's, and its `lift` over the log.

    Those are from cold. Beside "cannot tell", `events_needed` is the length of a log that would
    settle the difference. `trained` is the estimate for the agent that `train` would give, and
    `trained_lift` is its lift. Its `trained_difference` and `trained_verdict` are relative to the
    recommended row, and its `control_lift` to the control arm. All these intervals are paired.
    """

    name: str
    policy: Policy
    estimate: Estimate
    difference: float
    difference_interval: tuple[float, float]
    verdict: str
    lift: float | None = None
    lift_interval: tuple[float, float] | None = None
    events_needed: int | None = None
    trained: Estimate | None = None
    trained_lift: float | None = None
    trained_lift_interval: tuple[float, float] | None = None
    trained_difference: float | None = None
    trained_difference_interval: tuple[float, float] | None = None
    trained_verdict: str | None = None
    control_lift: float | None = None
    control_lift_interval: tuple[float, float] | None = None

    @property
    def _warnings(self) -> tuple[str, ...]:
        return (*self.estimate.warnings, *(self.trained.warnings if self.trained else ()))


class Comparison(tuple[Row, ...]):
    """The rows, from the highest estimate down. It prints as a table.

    `baselines` are two more rows: what the log itself earned, and the best single arm. `control` is
    the estimate for the control arm, if one was named.
    """

    baselines: tuple[Row, ...] = ()
    decision: Decision | None = None
    control: Estimate | None = None
    _faults: tuple[str, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        """Each warning once, with the names of the policies it concerns unless that is all."""
        return self._merged(self)

    @property
    def voided(self) -> tuple[str, ...]:
        """The warnings that void the result. If there are any, nothing is recommended."""
        return self._voiding(self.warnings)

    @property
    def recommended(self) -> Row | None:
        """The row to deploy, or else that of the log itself. None if the result is void."""
        shown = (*self, *self.baselines)
        return next((row for row in shown if row.trained_verdict == RECOMMENDED), None)

    def _merged(self, rows: Iterable[Row]) -> tuple[str, ...]:
        """The warnings of these rows, and those of the best arm or the control that matter."""
        found = estimate_checks.merged([(row.name, row._warnings) for row in rows])
        others = {"the control": self.control.warnings} if self.control else {}
        for row in self.baselines[1:]:
            named = self.decision and self.decision.name == row.name
            others[row.name] = row._warnings if named else self._faults
        for name, own in others.items():
            new = (w for w in dict.fromkeys(own) if not any(said.endswith(w) for said in found))
            found += [f"{name}: {each}" for each in new]
        return tuple(found)

    def _voiding(self, warnings: Iterable[str]) -> tuple[str, ...]:
        return tuple(each for each in warnings if each.endswith(self._faults))

    def to_frame(self, baselines: bool = False) -> Any:
        """A DataFrame with a row for each policy, and then for each baseline if asked."""
        return as_frame(
            [
                {
                    "policy": row.name,
                    **row.estimate._cells(),
                    **_with_interval(row, "lift"),
                    **_with_interval(row, "difference"),
                    "verdict": row.verdict,
                    "events_needed": row.events_needed,
                    "trained": row.trained and row.trained.value,
                    **interval_columns("trained_interval", row.trained and row.trained.interval),
                    **_with_interval(row, "trained_lift"),
                    **_with_interval(row, "trained_difference"),
                    "trained_verdict": row.trained_verdict,
                    **(_with_interval(row, "control_lift") if self.control else {}),
                }
                for row in (*self, *self.baselines * baselines)
            ]
        )

    def __repr__(self) -> str:
        shown, level = (*self, *self.baselines), f"{100 * self[0].estimate.level:g}% interval"
        digits = decimals(row.estimate.value for row in self)

        def span(ends: tuple[float, float] | None, sign: str = "") -> str:
            return f"[{ends[0]:{sign}.{digits}f}, {ends[1]:{sign}.{digits}f}]" if ends else ""

        def cells(row: Row, estimate: Estimate, lift: tuple[float, float] | None) -> list[str]:
            name = printable(row.name + (f": {estimate.chosen!r}" if estimate.chosen else ""))
            name = shortened(name, WIDEST_CELL)
            lifted = span(lift if row.name != LOGGED else None, "+")
            return [name, f"{estimate.value:.{digits}f}", span(estimate.interval), lifted]

        heads = ["value", level, "lift over the log"]
        cold = [["from cold", *heads, "gap to the first", "verdict"]]
        for row in shown:
            gap = span(None if row is self[0] else row.difference_interval, "+")
            needed = f" (needs about {row.events_needed:,} events)" if row.events_needed else ""
            cold.append([*cells(row, row.estimate, row.lift_interval), gap, row.verdict + needed])
        story = [f"void: {printable(narrowed(each))}" for each in self.voided]
        if self.decision is not None:
            action, name = self.decision[:2]
            deployed = shortened(printable(name), WIDEST_CELL) * (action == DEPLOY)
            story.append(f"decision: {action} {deployed}".strip())
        agents = [(row, row.trained) for row in shown if row.trained]
        agents.sort(key=lambda each: (each[0].trained_verdict != RECOMMENDED, -each[1].value))
        more = ["lift over the control" * bool(self.control), "verdict" * bool(self.recommended)]
        trained = [["trained", *heads, *more]] * bool(agents)
        for row, agent in agents:
            more = [span(row.control_lift_interval, "+"), row.trained_verdict or ""]
            trained.append([*cells(row, agent, row.trained_lift_interval), *more])
        return "\n\n".join(filter(None, ["\n".join(story), _aligned(trained), _aligned(cold)]))


def _with_interval(row: Row, name: str) -> dict[str, Any]:
    ends = interval_columns(f"{name}_interval", getattr(row, f"{name}_interval"))
    return {name: getattr(row, name), **ends}


def _aligned(lines: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def compare(
    policies: Iterable[Policy] | Mapping[str, Policy],
    log: Log,
    *,
    floor: float = 0.0,
    control: Hashable | None = None,
    level: float = 0.9,
    horizon: int | None = None,
    seed: int = 0,
    propensity_floor: float | None = None,
    threads: int | None = None,
    trust: Trust = (),
    progress: bool = False,
) -> Comparison:
    """`evaluate` each of a list of policies, or a dict of them by name, and rank them.

    Each row also has the estimate for `Trained(policy, floor)`, on which the `decision` rests.
    A warning of bias or of too few events can void the result: the decision is then "cannot tell".

    The ranking is from cold. The intervals on its differences are paired, and hold for all pairs
    at once (Bonferroni), because the first row was picked by the same data. A policy is "worse" if
    its interval lies below 0. The first is "best" if all the others are worse. For the rest the
    verdict is "cannot tell".

    Parameters
    ----------
    policies : list or dict of Policy
        A dict's keys name the rows.
    log : Log
        The events, as `read_log` or `Log` gives them.
    floor : float
        The trained agents' least probability of each arm on offer, as for `train`.
    control : label, optional
        An arm. Each row then has its trained agent's lift over showing that arm to everyone.
    level : float
        The share of logs in which an interval should hold the truth.
    horizon : int, optional
        The number of steps to average over; by default the log's length.
    seed : int
        Fixes every random draw.
    propensity_floor : float, optional
        Smaller propensities are raised to it, which trades variance for bias.
    threads : int, optional
        By default every core. The result does not depend on it.
    trust : list of str, or "all"
        Columns that were known before the arm was chosen, though they look like later outcomes.
        "all" runs no check of the log.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Comparison
        A tuple of rows, the highest estimate first. Each has a `name`, `policy`, `estimate`,
        `difference` from the first, `lift` over the log, their intervals, a `verdict` and
        `events_needed`; and `trained`, `trained_lift`, `trained_difference` from the recommended
        row, `control_lift`, their intervals and a `trained_verdict`. It also has `baselines`, a
        `decision`, the `recommended` row, the warnings that `voided` it, and the `control`.

    Examples
    --------
    >>> import numpy as np
    >>> from rebandit import UCB, Uniform
    >>> rng = np.random.default_rng(0)
    >>> actions = rng.integers(2, size=2000)
    >>> log = Log(np.ones((2000, 1)), actions, rng.random(2000) < 0.2 + 0.4 * actions)
    >>> [(row.name, row.verdict) for row in compare({"random": Uniform(), "ucb": UCB()}, log)]
    [('ucb', 'best'), ('random', 'worse')]
    """
    named = _named(policies)
    evaluator = Evaluator(
        log, level, horizon, seed, propensity_floor, threads, progress, trust=trust
    )
    comparison = compare_by(evaluator, named, floor, control)
    estimate_checks.warn(comparison.warnings, log)
    return comparison


def compare_by(
    evaluator: Evaluator,
    named: Iterable[tuple[str, Policy]],
    floor: float = 0.0,
    control: Hashable | None = None,
) -> Comparison:
    floor, n_events = checked_floor(floor, evaluator.log), len(evaluator.log)
    control_arm = None if control is None else Control.called(control, evaluator.log)
    given = [(name, policy, as_policy(policy)) for name, policy in named]
    results = [(name, policy, *evaluator(own)) for name, policy, own in given]
    best_arm = evaluator(BestArm())
    logged: Named = (LOGGED, None, *evaluator.logged())
    best_name = BEST_ARM if evaluator.log._slots is None else BEST_PAGE
    single: Named = (best_name, best_arm[0].chosen, *best_arm)
    agents = [
        result[2:]
        if isinstance(own, Trained) and floor <= own.floor
        else evaluator.trained(own, floor, result[2:])
        for (*_, own), result in zip(given, results, strict=True)
    ]
    present, best_agent = (
        evaluator.logged(evaluator.changes),
        evaluator.trained(BestArm(), floor, best_arm),
    )
    every = zip((*results, logged, single), (*agents, present, best_agent), strict=True)
    both = {id(result[2]): (result[2:], agent) for result, agent in every}
    candidates = {name: agent for (name, *_), agent in zip(given, agents, strict=True)}
    policies = {best_name: BestArm()} | {name: own for name, _, own in given}
    # A given policy that is the best single arm stands for it.
    twin = next((name for name, _, own in given if own == best_agent[0].chosen), None)
    if twin is None:
        candidates[best_name] = best_agent
    cold_warnings = {name: estimate.warnings for name, _, estimate, _ in (single, *results)}
    found = diagnose(evaluator.log, evaluator.settings.trusted)
    biased = {name: biases(policies[name], own[0], found) for name, own in candidates.items()}
    joint = joint_level(logged[2].level, len(candidates))
    action, name, rivals, needed = decide(candidates, present, n_events, joint)
    if action == DEPLOY and isinstance(policies[name], Uniform):
        # Even random play beats the log, so a change is due, and only which one is in question.
        joint = logged[2].level
        action, name, rivals, needed = decide(candidates, present, n_events, joint)
    faults = voiding(name, candidates[name][0].warnings + cold_warnings[name], candidates, biased)
    recommended = None if faults else candidates[name] if action == DEPLOY else present
    level, over = logged[2].level, evaluator.held_out(control_arm) if control_arm else None

    def gap(field: str, one: Result, other: Result | None, level: float = level) -> dict[str, Any]:
        ends = gap_between(one, other, level, n_events)[:2] if other else (None, None)
        return dict(zip((field, f"{field}_interval"), ends, strict=True))

    def verdict(agent: Result) -> str | None:
        if recommended is None or agent is recommended:
            return recommended and RECOMMENDED
        agent = candidates[twin] if twin is not None and agent is best_agent else agent
        return gap_between(agent, recommended, joint, n_events).verdict

    def completed(row: Row) -> Row:
        cold, agent = both[id(row.estimate)]
        return replace(
            row,
            **gap("lift", cold, present if isinstance(row.policy, Trained) else logged[2:]),
            **gap("trained_lift", agent, present),
            **gap("trained_difference", agent, recommended, joint),
            **gap("control_lift", agent, over),
            trained=agent[0],
            trained_verdict=verdict(agent),
        )

    comparison = Comparison(map(completed, rank(results, n_events)))
    leader = next(result for result in results if result[2] is comparison[0].estimate)
    comparison.baselines = tuple(
        completed(_against(leader, each, level, n_events)) for each in (logged, single)
    )
    action, needed = (CANNOT_TELL, None) if faults else (action, needed)
    rivals = tuple(each for each in rivals if not biased[each])
    comparison.decision = Decision(action, name, rivals, needed)
    comparison.control, comparison._faults = over[0] if over else None, faults
    return comparison


def rank(results: list[Named], n_events: int) -> Comparison:
    """The comparison of named policies, from what one `Evaluator` gave for each."""
    leader, *others = sorted(results, key=lambda result: -result[2].value)
    pairs = max(len(results) * (len(results) - 1) // 2, 1)
    level = joint_level(leader[2].level, pairs)
    rows = [_against(leader, other, level, n_events) for other in others]
    unsettled = [row.events_needed for row in rows if row.verdict != WORSE]
    needed = max(map(int, unsettled)) if unsettled and all(unsettled) else None  # type: ignore[arg-type]
    first = Row(
        *leader[:3], 0.0, (0.0, 0.0), CANNOT_TELL if unsettled else BEST, events_needed=needed
    )
    return Comparison([first, *rows])


def _against(leader: Named, other: Named, level: float, n_events: int) -> Row:
    gap = gap_between(other[2:], leader[2:], level, n_events)
    return Row(*other[:3], gap.value, gap.interval, gap.verdict, events_needed=gap.events_needed)


def _named(policies: Iterable[Policy] | Mapping[str, Policy]) -> list[tuple[str, Policy]]:
    if isinstance(policies, Mapping):
        named = [(str(name), policy) for name, policy in policies.items()]
    elif isinstance(policies, Iterable) and not isinstance(policies, str):
        named = [(repr(as_policy(policy)), policy) for policy in policies]
        counts = Counter(name for name, _ in named)
        named = [
            (f"{name} #{place}" if counts[name] > 1 else name, policy)
            for place, (name, policy) in enumerate(named, start=1)
        ]
    else:
        raise InputError(f"policies must be a list or a dict of policies, not {policies!r}")
    if not named:
        raise InputError("policies is empty: give at least one")
    for _, policy in named:
        as_policy(policy)
    return named
