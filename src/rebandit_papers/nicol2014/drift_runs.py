"""The changing world that motivates Nicol et al.'s paper, which it argues about and never runs."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.errors import LogWarning
from rebandit.evaluation.bred import bred
from rebandit.evaluation.evaluate import evaluate
from rebandit.evaluation.replay import replay
from rebandit.evaluation.simulate import simulate
from rebandit.policies.ucb import UCB
from rebandit_papers.environments.drifting import draw_changing_news
from rebandit_papers.environments.sample import uniform_log

_POLICY = UCB(alpha=1.0)


def drift_runs(config: Mapping[str, Any], seed: int) -> pd.DataFrame:
    """For each number of changes and each log: every method's estimate, and the online truth."""
    with warnings.catch_warnings(action="ignore", category=LogWarning):
        return pd.concat(
            _one_log(config, changes, seeds.derive(seed, "drift", changes, run)).assign(
                changes=changes, run=run
            )
            for changes in config["changes"]
            for run in range(config["logs"])
        )


def _one_log(config: Mapping[str, Any], changes: int, seed: int) -> pd.DataFrame:
    rng, size = seeds.generator(seed, "world"), config["size"]
    model = draw_changing_news(rng, changes)
    online = (model.sample(size, rng) for _ in range(config["truth_runs"]))
    truth = np.mean([simulate(_POLICY, each.contexts, each.rewards).value for each in online])
    log = uniform_log(model.sample(size, rng), rng)
    options: dict[str, Any] = {"seed": seed, "threads": 1}
    estimate = evaluate(_POLICY, log, **options)
    values = {
        "replay": replay(_POLICY, log, seed=seed).value,
        "bred": bred(_POLICY, log, config["replicates"], **options).value,
        "bred_windowed": bred(
            _POLICY, log, config["replicates"], window=config["window"], **options
        ).value,
        "evaluate": estimate.value,
    }
    table = pd.DataFrame({"series": list(values), "value": list(values.values()), "truth": truth})
    covers = float(estimate.interval[0] <= truth <= estimate.interval[1])
    error = table["value"] - truth
    return table.assign(
        error=error,
        absolute_error=error.abs(),
        covers=np.where(table["series"] == "evaluate", covers, np.nan),
    )
