"""The non-stationarity that motivates Nicol et al., who argue about it and never run it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit.evaluation.events import in_windows
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.policies.ucb import UCB
from rebandit_papers.environments.drifting import ChangingNews, draw_changing_news
from rebandit_papers.environments.sample import uniform_log
from rebandit_papers.nicol2014.news_runs import bred_values, replay_value

POLICY = UCB(alpha=1.0)


@dataclass(frozen=True)
class DriftCase:
    """One model with its online `truth`, and the state of the `stream` that draws its log."""

    changes: int
    run: int
    seed: int
    size: int
    truth: float
    stream: Mapping[str, Any]

    def log(self) -> Log:
        model, rng = _model(self.changes, self.seed)
        rng.bit_generator.state = self.stream
        return uniform_log(model.sample(self.size, rng), rng)

    def row(self, series: str, value: float) -> dict[str, Any]:
        error = value - self.truth
        errors = {"truth": self.truth, "error": error, "absolute_error": abs(error)}
        keys = {"changes": self.changes, "run": self.run}
        return {"series": series, "value": value, **errors, **keys}


def drift_case(changes: int, run: int, size: int, truth_runs: int, seed: int) -> DriftCase:
    seed = seeds.derive(seed, "drift", changes, run)
    model, rng = _model(changes, seed)
    online = (model.sample(size, rng) for _ in range(truth_runs))
    truth = np.mean([simulate(POLICY, each.contexts, each.rewards).value for each in online])
    return DriftCase(changes, run, seed, size, float(truth), rng.bit_generator.state)


def drift_estimates(case: DriftCase, replicates: int, window: int) -> list[dict[str, Any]]:
    """A row each for replay, BRED, and BRED in windows."""
    log = case.log()
    logs = {"bred": log, "bred_windowed": in_windows(log, window)}
    return [
        case.row("replay", replay_value(POLICY, log, case.seed)),
        *(
            case.row(series, bred_values(POLICY, each, replicates, case.seed).mean())
            for series, each in logs.items()
        ),
    ]


def _model(changes: int, seed: int) -> tuple[ChangingNews, np.random.Generator]:
    rng = seeds.generator(seed, "world")
    return draw_changing_news(rng, changes), rng
