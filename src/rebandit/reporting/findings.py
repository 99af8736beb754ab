"""What each method finds for the policies and the baselines, as plain data."""

from contextlib import suppress
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit.diagnostics.sampling import spread_events
from rebandit.errors import InputError, refusals_about
from rebandit.evaluation.baselines import BEST_ARM, LOGGED, logged_value
from rebandit.evaluation.bred import bred
from rebandit.evaluation.estimate import Estimate, Settings
from rebandit.evaluation.replay import replay
from rebandit.evaluation.trained.estimator import best_single_arm
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.specs.parse import always_spec, one_policy

FIELDS = (
    *("policy", "method", "value", "interval", "accepted", "horizon", "effective_size"),
    *("difference", "difference_interval", "verdict", "events_needed"),
    *("lift", "lift_interval", "chosen"),
)
_CURVE_POINTS = 200
_REPLAYED_LEVEL, _MOST_EVENTS = 0.9, 2**22

Entry = dict[str, Any]
Named = dict[str, dict[str, Policy]]
Findings = tuple[dict[str, Entry], list[Entry], Entry | None]  # results, baselines, decision


def compared(method: str, named: Named, log: Log, settings: dict[str, Any]) -> Findings:
    """With intervals, verdicts and a decision."""
    from rebandit.evaluation.compare import compare_by
    from rebandit.evaluation.evaluate import Evaluator

    policies = [(spec, one_policy(listed)) for spec, listed in named.items()]
    comparison = compare_by(Evaluator(log, method=method, **settings), policies)
    results = {row.name: _of_row(row) for row in comparison}
    for row in comparison:
        results[row.name]["chosen"] = chosen_spec(named[row.name], row.estimate)
        if len(named) == 1:
            results[row.name]["verdict"] = None
    baselines = [_of_row(row) | _baseline(row.estimate) for row in comparison.baselines]
    action, name, rivals, needed = comparison.decision  # type: ignore[misc]
    spec = {BEST_ARM: baselines[-1]["policy"]}
    decision = {
        "action": action,
        "policy": spec.get(name, name),
        "rivals": [spec.get(each, each) for each in rivals],
        "events_needed": needed,
    }
    return results, baselines, decision


def chosen_spec(listed: dict[str, Policy], estimate: Estimate) -> str | None:
    """The winner of a list of settings, or of a user's own `BestOf`."""
    if estimate.chosen is None:
        return None
    same = (spec for spec, policy in listed.items() if policy.simplified() is estimate.chosen)
    return next(same, repr(estimate.chosen))


def replayed(method: str, named: Named, log: Log, settings: dict[str, Any]) -> Findings:
    """By replay or BRED, which give no interval and so no decision."""
    results: dict[str, Entry] = {}
    for spec, listed in named.items():
        with refusals_about(f"policy {spec!r}"):
            results[spec] = {"policy": spec} | _run_one(method, one_policy(listed), log, settings)
    seed, sample, estimates = settings["seed"], log, []
    common = Settings(_REPLAYED_LEVEL, len(log), seed, settings["propensity_floor"])
    if len(log) > _MOST_EVENTS:
        sample = log[spread_events(len(log), _MOST_EVENTS, seeds.generator(seed, "sample"))]
    # Replay takes some logs that can give no interval.
    with suppress(InputError):
        estimates.append(logged_value(log, common)[0])
        estimates.append(best_single_arm(sample, common)[0])
    baselines = [_of_estimate(each) | _baseline(each) for each in estimates]
    for entry in (*results.values(), *baselines):
        entry.update(interval=None, lift=entry["value"] - float(log.rewards.mean()))
    return results, baselines, None


def _baseline(estimate: Estimate) -> Entry:
    if estimate.chosen is None:
        return {"baseline": "logged", "policy": LOGGED}
    arm = estimate.chosen.arm
    plain = arm.item() if isinstance(arm, np.generic) else arm
    return {"baseline": "best_single_arm", "policy": always_spec(plain)}


def _of_row(row: Any) -> Entry:
    return _of_estimate(row.estimate) | {
        "policy": row.name,
        "difference": float(row.difference),
        "difference_interval": list(map(float, row.difference_interval)),
        "verdict": row.verdict,
        "events_needed": row.events_needed,
        "lift": float(row.lift),
        "lift_interval": list(map(float, row.lift_interval)),
    }


def _of_estimate(estimate: Estimate) -> Entry:
    return {
        "method": estimate.method,
        "value": float(estimate.value),
        "interval": list(map(float, estimate.interval)),
        "level": estimate.level,
        "accepted": int(estimate.accepted),
        "horizon": int(estimate.horizon),
        "effective_size": float(estimate.effective_size),
        "warnings": estimate.warnings,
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
    cautions = list(result.warnings)
    contextual = policy.learns and policy.uses_context and log.n_features > 1
    if method == "bred" and contextual and not settings.get("jitter"):
        cautions.append(
            "Without jitter, BRED lets a contextual learner overfit the log, and overestimates it. "
            "Give --jitter, or use --method auto."
        )
    return {
        "method": method,
        "value": float(result.value),
        "accepted": int(result.accepted),
        "horizon": horizon,
        "warnings": cautions,
        "curve": curve,
    }


def _thinned(steps: Any, values: Any) -> dict[str, list[float]]:
    points = np.unique(np.linspace(0, len(steps) - 1, _CURVE_POINTS).round().astype(int))
    return {"steps": steps[points].tolist(), "values": values[points].tolist()}
