"""What `rebandit inspect` finds out about a log, as plain data."""

from typing import Any

import numpy as np

from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import Trust, diagnose
from rebandit.diagnostics.propensity_fit import uniform_counts
from rebandit.logs.log import Log, mean_reward, row_weights
from rebandit.logs.order import order_warnings
from rebandit.reporting.assess import FORMAT_VERSION

_BLOCK_EVENTS = 2**20


def describe(log: Log, trust: Trust = ()) -> dict[str, Any]:
    """The log's size, its reader's notes, a row for each arm, and the warnings."""
    lengths, sizes = np.diff(log.pools.starts), np.diff(log.pools.offsets)
    (sums, totals), weights = np.zeros((2, log.n_arms)), row_weights(log)
    for start in range(0, len(log), _BLOCK_EVENTS):
        block = slice(start, start + _BLOCK_EVENTS)
        sums += np.bincount(log.actions[block], weights[block] * log.rewards[block], log.n_arms)
        totals += np.bincount(log.actions[block], weights[block], log.n_arms)
    floor = None if log.propensities is None else float(log.propensities.min())
    kept = float((lengths / sizes).sum()) if floor is None else floor * len(log)
    kept /= weights.max()
    cautions = [*order_warnings(log), *diagnose(log, trust).warnings]
    cautions += estimate_checks.floor_warnings(log, floor or 1.0, kept)
    rewarded = round(kept * np.average(log.rewards != 0, weights=log.weights))
    opening = "Replay would accept about {:,.0f} events"
    cautions += estimate_checks.sample_size_warnings(round(kept), rewarded, opening)
    return {
        "version": FORMAT_VERSION,
        "events": len(log),
        "arms": log.n_arms,
        "features": log.n_features,
        "slots": max(len(log._slot_names), 1),
        "pages": None if log.pages is None else int(log.pages.max()) + 1,
        "feature_names": list(log.feature_names),
        "arm_features": 0 if log.arm_features is None else log.arm_features.shape[1],
        "reward": _spread(log.rewards) | {"mean": mean_reward(log)},
        "propensity": None if log.propensities is None else _spread(log.propensities),
        "pool_size": _spread(sizes) | {"mean": float(lengths @ sizes / len(log))},
        "replay_accepts": round(kept),
        "balance": [
            {
                "arm": name.item() if isinstance(name, np.generic) else name,
                "events": int(count),
                "events_if_uniform": float(expected),
                "mean_reward": float(earned / total) if total else None,
            }
            for name, count, expected, earned, total in zip(
                log.arm_names, log._arm_counts, uniform_counts(log), sums, totals, strict=True
            )
        ],
        "notes": list(log.notes),
        "warnings": list(dict.fromkeys([*log.warnings, *cautions])),
    }


def _spread(values: Any) -> dict[str, float]:
    return {"min": float(values.min()), "mean": float(values.mean()), "max": float(values.max())}
