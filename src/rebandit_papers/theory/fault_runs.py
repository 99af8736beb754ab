"""The regret-bound checks, run on players that are known to be wrong."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.policies.base import Problem
from rebandit.policies.staged import StagedState
from rebandit_papers.theory import stage_checks
from rebandit_papers.theory.regret_runs import Setting
from rebandit_papers.theory.stage_trace import Trace, draw_overlapping, draw_separated, trace_run

_ENVIRONMENTS = {"overlapping": draw_overlapping, "separated": draw_separated}


def run_faults(config: Mapping[str, Any], delta: float, seed: int) -> dict[str, pd.DataFrame]:
    """The tables `runs` and `partitions`, for each environment and player."""
    setting, horizon = Setting(*config["setting"]), config["horizon"]
    policy = setting.policy(horizon, delta)
    multiple, runs, partitions = policy.width_multiple(setting.K), [], []

    def planted(fault: Mapping[str, Any]) -> StagedState:
        problem = Problem(setting.K, setting.d)
        return policy.new_state(problem, seeds.generator(seed, "unused ties"))._replace(**fault)

    for name, draw in _ENVIRONMENTS.items():
        for run in range(config["runs"]):
            rng = seeds.generator(seed, "theory", "faults", name, run)
            sample = draw(horizon, setting.d, setting.K, rng)
            keys = {"world": name, "run": run, "theorem3": setting.bound(horizon, delta)}
            for player, fault in _faults(multiple, config["width_factor"]).items():
                new_state = partial(planted, fault)
                trace = trace_run(new_state(), sample)
                moved = stage_checks.check_independence(new_state, sample, trace, stage=1 + run)
                runs.append({**keys, "player": player, **_summary(trace), **moved})
                table = stage_checks.partitions(trace, multiple, setting.d)
                partitions.append(table.assign(world=name, player=player, run=run))
                if player == "sound":
                    # A random player has no stages, so it is held to those of the sound run.
                    played = sample.means[np.arange(horizon), rng.integers(setting.K, size=horizon)]
                    random = trace._replace(regret=sample.means.max(axis=1) - played)
                    runs.append({**keys, "player": "random", **_summary(random), **moved})
    return {"runs": pd.DataFrame(runs), "partitions": pd.concat(partitions)}


def _faults(multiple: float, factor: float) -> dict[str, dict[str, Any]]:
    """Each as a change to the fields of a sound state."""
    return {
        "sound": {},
        "no_forgetting": {"eta": 1.0},
        "too_narrow": {"multiple": multiple / factor},
        "too_wide": {"multiple": multiple * factor},
        "shared_rounds": {"stage_depth": 0},
        "wrong_elimination": {"margin": 0.0},
    }


def _summary(trace: Trace) -> dict[str, float]:
    totals = {"regret": trace.regret.sum(), "bound9": stage_checks.bound9(trace)}
    return stage_checks.check_rounds(trace) | totals
