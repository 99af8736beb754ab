"""Ranking policies on one log, and saying where the log cannot tell them apart."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rebandit._utils.formatting import WIDEST_CELL, decimals, narrowed, printable, shortened
from rebandit._utils.frames import as_frame, interval_columns
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import Trust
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
from rebandit.evaluation.voiding import Warned, biases, sift
from rebandit.evaluation.weights import is_uniform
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


class Comparison(tuple[Row, ...]):
    """The rows, from the highest estimate down. It prints as a table.

    `baselines` are two more rows: what the log itself earned, and the best single arm. `control` is
    the estimate for the control arm, if one was named. If any warnings have `voided` the result,
    nothing is recommended.
    """

    baselines: tuple[Row, ...] = ()
    decision: Decision | None = None
    control: Estimate | None = None
    voided: tuple[str, ...] = ()
    _warnings: tuple[str, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        """Each warning once, with the names of the policies it concerns unless that is all."""
        if self._warnings:
            return self._warnings
        own = [(r.name, (*r.estimate.warnings, *(r.trained or r.estimate).warnings)) for r in self]
        return tuple(estimate_checks.merged(own))

    @property
    def recommended(self) -> Row | None:
        """The row to deploy, or else that of the log itself. None if the result is void."""
        shown = (*self, *self.baselines)
        return next((row for row in shown if row.trained_verdict == RECOMMENDED), None)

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
    log, level, n_events = evaluator.log, evaluator.settings.level, len(evaluator.log)
    floor, best_name = checked_floor(floor, log), BEST_ARM if log._slots is None else BEST_PAGE
    control_arm = None if control is None else Control.called(control, log)
    given = dict(named)
    policies = {name: as_policy(policy) for name, policy in given.items()} | {best_name: BestArm()}
    cold = {name: evaluator(own) for name, own in policies.items()}
    agents = {
        name: cold[name]
        if isinstance(own, Trained) and floor <= own.floor
        else evaluator.trained(own, floor, cold[name])
        for name, own in policies.items()
    }
    logged, present = evaluator.logged(), evaluator.logged(evaluator.changes)
    over = evaluator.held_out(control_arm) if control_arm else None
    # A given policy that is the best single arm stands for it, and the log for its own policy.
    twins = [agents[name] for name in given if policies[name] == agents[best_name][0].chosen]
    same = {best_name: twins[0]} if twins else {}
    joint = joint_level(level, len(agents) - len(same))
    if is_uniform(log):
        same |= {name: present for name in given if isinstance(policies[name], Uniform)}
    candidates = {name: agent for name, agent in agents.items() if name not in same}
    action, name, rivals, needed = decide(candidates, present, n_events, joint)
    if action == DEPLOY and isinstance(policies[name], Uniform):
        # Even random play beats the log, so a change is due, and only which one is in question.
        action, name, rivals, needed = decide(candidates, present, n_events, joint := level)
    biased: Warned = {
        n: biases(policies[n], own[0], log, evaluator.settings) for n, own in candidates.items()
    }
    warned: Warned = {n: (*cold[n][0].warnings, *agents[n][0].warnings) for n in policies}
    others = {best_name: warned[best_name] if name == best_name else biased.get(best_name, ())}
    others |= {"the control": over[0].warnings} if over else {}
    voided, lesser = sift(name, candidates, biased, {n: warned[n] for n in given}, others)
    recommended = None if voided else candidates[name] if action == DEPLOY else present
    span = float(np.ptp(log.rewards))

    def completed(row: Row, own: Result, agent: Result) -> Row:
        stand_in, fields = same.get(row.name, agent), dict[str, Any](trained=agent[0])
        for field, one, other, at in (
            ("lift", own, present if isinstance(row.policy, Trained) else logged, level),
            ("trained_lift", agent, present, level),
            ("control_lift", agent, over, level),
            ("trained_difference", stand_in, recommended, joint),
        ):
            if other:
                gap = gap_between(one, other, at, n_events)
                fields |= {field: gap.value, f"{field}_interval": gap.interval}
        if recommended:
            is_it = row.name == (name if action == DEPLOY else LOGGED)
            fields["trained_verdict"] = RECOMMENDED if is_it else gap.verdict
        return _within(replace(row, **fields), span)

    rows = rank([(n, policy, *cold[n]) for n, policy in given.items()], n_events)
    comparison = Comparison(completed(row, cold[row.name], agents[row.name]) for row in rows)
    leader, single = (rows[0].name, None, *cold[rows[0].name]), cold[best_name]
    comparison.baselines = tuple(
        completed(_against(leader, (n, own[0].chosen, *own), level, n_events), own, agent)
        for n, own, agent in ((LOGGED, logged, present), (best_name, single, agents[best_name]))
    )
    action, needed = (CANNOT_TELL, None) if voided else (action, needed)
    comparison.decision = Decision(action, name, tuple(n for n in rivals if not biased[n]), needed)
    comparison.control = over[0] if over else None
    comparison.voided, comparison._warnings = voided, (*voided, *lesser)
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


def _within(row: Row, span: float) -> Row:
    """Two policies differ by no more than two rewards can, however little the log shows."""
    for name in ("difference", "lift", "trained_lift", "trained_difference", "control_lift"):
        if (ends := getattr(row, f"{name}_interval")) and abs(getattr(row, name)) <= span:
            clipped: Any = {f"{name}_interval": (max(ends[0], -span), min(ends[1], span))}
            row = replace(row, **clipped)
    return row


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
    taken = {LOGGED, BEST_ARM, BEST_PAGE}
    for name, policy in named:
        as_policy(policy)
        if name in taken:
            raise InputError(f"{name!r} already names a baseline or a policy: give another name")
        taken.add(name)
    return named
