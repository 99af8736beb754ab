"""What each method finds for the policies and the baselines, as plain data."""

from contextlib import suppress
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.diagnostics.estimate_checks import merged
from rebandit.diagnostics.sampling import spread_events
from rebandit.errors import InputError, refusals_about
from rebandit.evaluation.baselines import LOGGED, BestArm, logged_value
from rebandit.evaluation.bred import bred
from rebandit.evaluation.by_arm import arm_values
from rebandit.evaluation.decision import DEPLOY
from rebandit.evaluation.estimate import Estimate, Settings
from rebandit.evaluation.replay import replay
from rebandit.evaluation.trained.estimator import best_single_arm
from rebandit.logs.log import Log, mean_reward, row_weights
from rebandit.logs.order import in_time_order
from rebandit.logs.pools import offer_counts
from rebandit.policies._served import Served
from rebandit.policies.base import Policy, Problem
from rebandit.policies.custom import as_policy
from rebandit.policies.fixed import Fixed
from rebandit.policies.given_numbers import Numbers
from rebandit.specs.parse import always_spec, one_policy

FIELDS = (
    *("policy", "method", "value", "interval", "accepted", "horizon", "effective_size"),
    *("difference", "difference_interval", "verdict", "events_needed"),
    *("lift", "lift_interval", "chosen", "trained"),
)
STORY = ("decision", "voided", "control", "by_arm", "segments", "exploration")
_CURVE_POINTS = 200
_REPLAYED_LEVEL, _MOST_EVENTS = 0.9, 2**22

Entry = dict[str, Any]
Named = dict[str, dict[str, Policy]]


def compared(
    method: str, named: Named, log: Log, floor: float, settings: dict[str, Any]
) -> tuple[dict[str, Entry], list[Entry], Entry, str | None]:
    """The results and baselines, with intervals; the `STORY`; and any spec to train for it."""
    from rebandit.evaluation.compare import compare_by
    from rebandit.evaluation.evaluate import Evaluator
    from rebandit.evaluation.shipped import shipped

    policies = [(spec, one_policy(listed)) for spec, listed in named.items()]
    control = settings.pop("control", None)
    evaluator = Evaluator(log, method=method, **settings)
    comparison: Any = compare_by(evaluator, policies, floor, control)
    results = {row.name: _of_row(row) for row in comparison}
    for row in comparison:
        result, listed = results[row.name], named[row.name]
        result["chosen"] = chosen_spec(listed, row.estimate.chosen)
        result["trained"]["chosen"] = chosen_spec(listed, row.trained.chosen)
        if len(named) == 1:
            result["verdict"] = None
    baselines = [_of_row(row) | _baseline(row.estimate) for row in comparison.baselines]
    best_arm = _arm_spec(comparison.baselines[-1].trained.chosen)
    baselines[-1]["trained"]["chosen"] = best_arm
    action, name, rivals, needed = comparison.decision
    policy, *rivals = dict.fromkeys(n if n in named else best_arm for n in (name, *rivals))
    decision = {"action": action, "policy": policy, "rivals": rivals, "events_needed": needed}
    decision["recommended"] = None if comparison.voided else policy if action == DEPLOY else LOGGED
    story = {"warnings": comparison.warnings, "voided": [*comparison.voided], "decision": decision}
    if comparison.control:
        arm = Problem.of(log).arm_called(control)
        offered = float(offer_counts(log.pools, log.n_arms)[arm] / len(log))
        story["control"] = {"arm": _plain(log.arm_names[arm]), "offered": offered}
        story["control"] |= _figure(comparison.control, "value", "interval")
    row, agent = next((row for row in comparison if row.name == name), None), None
    if action == DEPLOY or floor:
        winner, single = as_policy(row.policy) if row else BestArm(), comparison.baselines[1]
        agent = shipped(evaluator, winner, floor, (row or single).trained, action != DEPLOY)
        cost, ends = float(agent.cost.value), [*map(float, agent.cost.interval)]
        story["exploration"] = {"share": agent.random, "cost": cost, "cost_interval": ends}
    story["by_arm"] = _by_arm(
        evaluator.log, evaluator.settings, agent.arm_shares if agent else None
    )
    if not (agent and agent.segments):
        return results, baselines, story, None
    story["segments"] = [
        {"rule": each.rule, "share": each.share}
        | {"arms": [_plain(log.arm_names[arm]) for arm in each.arms], "arm_share": each.arm_share}
        | _figure(each.estimate, "value", "interval")
        | {"logged": each.logged}
        for each in agent.segments
    ]
    # `train` has neither of these options, so it might pick otherwise.
    same_pick = method == "auto" and settings["propensity_floor"] is None
    return results, baselines, story, _to_train(row, named[name], same_pick) if row else best_arm


def _by_arm(log: Log, settings: Settings, recommended: Floats | None = None) -> list[Entry]:
    """Best first. An arm that was never shown comes last, with no value."""
    values = arm_values(log, settings)
    shares = np.bincount(log.actions, row_weights(log), log.n_arms) / len(log)
    return [
        {"arm": _plain(log.arm_names[arm]), "events": int(log._arm_counts[arm])}
        | {"share": float(shares[arm]), "value": None, "interval": None}
        | ({"value": float(own[0]), "interval": own[1:].tolist()} if shares[arm] else {})
        | {"recommended_share": None if recommended is None else float(recommended[arm])}
        for arm in np.argsort(-values[:, 0], kind="stable")
        for own in [values[arm]]
    ]


def _to_train(row: Any, listed: dict[str, Policy], same_pick: bool) -> str | None:
    """The spec of which `train` makes the row's agent, if there is one."""
    policy = (row.trained.chosen or row.policy).simplified()
    has_numbers = isinstance(policy, Fixed) and isinstance(policy.probabilities, Numbers)
    if isinstance(policy, Served) or (has_numbers and policy.vector is None):
        return None
    if (chosen := chosen_spec(listed, row.trained.chosen)) in listed:
        return chosen
    # The winner of a user's own BestOf has no spec, so `train` must pick it again.
    return row.name if chosen is None or same_pick else None


def chosen_spec(listed: dict[str, Policy], chosen: Policy | None) -> str | None:
    """The winner of a list of settings, or of a user's own `BestOf`."""
    if chosen is None:
        return None
    same = (spec for spec, policy in listed.items() if policy.simplified() is chosen)
    return next(same, repr(chosen))


def replayed(
    method: str, named: Named, log: Log, settings: dict[str, Any]
) -> tuple[dict[str, Entry], list[Entry], Entry]:
    """The results and baselines by replay or BRED, which give no interval and so no decision."""
    results: dict[str, Entry] = {}
    for spec, listed in named.items():
        with refusals_about(f"policy {spec!r}"):
            results[spec] = {"policy": spec} | _run_one(method, one_policy(listed), log, settings)
    seed, estimates = settings["seed"], []
    common = Settings(_REPLAYED_LEVEL, len(log), seed, settings["propensity_floor"])
    log = sample = in_time_order(log)
    if len(log) > _MOST_EVENTS:
        sample = log[spread_events(len(log), _MOST_EVENTS, seeds.generator(seed, "sample"))]
    story: Entry = {"warnings": merged([(spec, results[spec]["warnings"]) for spec in named])}
    # Replay takes some logs that can give no interval.
    with suppress(InputError):
        story["by_arm"] = [each | {"interval": None} for each in _by_arm(log, common)]
        estimates.append(logged_value(log, common)[0])
        estimates.append(best_single_arm(sample, common)[0])
    baselines = [_of_estimate(each) | _baseline(each) for each in estimates]
    for entry in (*results.values(), *baselines):
        entry.update(interval=None, lift=entry["value"] - mean_reward(log))
    return results, baselines, story | {"voided": []}


def _baseline(estimate: Estimate) -> Entry:
    if estimate.chosen is None:
        return {"baseline": "logged", "policy": LOGGED}
    return {"baseline": "best_single_arm", "policy": _arm_spec(estimate.chosen)}


def _arm_spec(always: Any) -> str:
    return always_spec(*map(_plain, always.arms))


def _plain(arm: Any) -> Any:
    return arm.item() if isinstance(arm, np.generic) else arm


def _figure(found: Any, name: str, interval: str = "", key: str = "") -> Entry:
    """A number and its interval, under their own names or those of a `key`."""
    value, ends = getattr(found, name), getattr(found, interval or f"{name}_interval")
    return {
        key or name: None if value is None else float(value),
        interval or f"{key or name}_interval": ends and list(map(float, ends)),
    }


def _of_row(row: Any) -> Entry:
    return _of_estimate(row.estimate) | {
        "policy": row.name,
        **_figure(row, "difference"),
        "verdict": row.verdict,
        "events_needed": row.events_needed,
        **_figure(row, "lift"),
        "trained": {
            **_figure(row.trained, "value", "interval"),
            **_figure(row, "trained_lift", key="lift"),
            "method": row.trained.method,
            "accepted": int(row.trained.accepted),
            "effective_size": float(row.trained.effective_size),
            "chosen": None,
            **_figure(row, "trained_difference", key="difference"),
            "verdict": row.trained_verdict,
            **_figure(row, "control_lift"),
        },
    }


def _of_estimate(estimate: Estimate) -> Entry:
    return {
        "method": estimate.method,
        **_figure(estimate, "value", "interval"),
        "level": estimate.level,
        "accepted": int(estimate.accepted),
        "horizon": int(estimate.horizon),
        "effective_size": float(estimate.effective_size),
        "curve": _thinned(estimate.curve.steps, estimate.curve.values),
    }


def _run_one(method: str, policy: Policy, log: Log, settings: dict[str, Any]) -> Entry:
    result: Any
    if method == "bred":
        result, horizon, curve = bred(policy, log, **settings), len(log), None
    else:
        result = replay(policy, log, keep_events=True, **settings)
        horizon, steps = result.accepted, np.arange(1, result.accepted + 1)
        curve = _thinned(steps, log.rewards[result.events].cumsum() / steps)
    return {
        "method": method,
        "value": float(result.value),
        "accepted": int(result.accepted),
        "horizon": horizon,
        "warnings": result.warnings,
        "curve": curve,
    }


def _thinned(steps: Any, values: Any) -> dict[str, list[float]]:
    points = np.unique(np.linspace(0, len(steps) - 1, _CURVE_POINTS).round().astype(int))
    return {"steps": steps[points].tolist(), "values": values[points].tolist()}
