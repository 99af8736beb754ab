"""The non-stationarity that motivates Nicol et al., who argue about it and never run it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit.evaluation.events import in_windows
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.policies.ucb import UCB
from rebandit_papers.environments.drifting import ChangingNews, draw_changing_news
from rebandit_papers.environments.sample import Sample, uniform_log
from rebandit_papers.nicol2014.news_runs import bred_values, replay_value

# Section 6.2 does not say whether a learner goes on from one window to the next.
APART, CARRIED = "apart", "carried"
# A shorter one may lack an arm, on which UCB would then wait for ever.
_SHORTEST_WINDOW = 200


@dataclass(frozen=True)
class DriftCase:
    """A numbered log of a changing news `model`, and the settings of the `ucb` that is judged."""

    model: Mapping[str, Any]
    ucb: Mapping[str, Any]
    changes: int
    run: int
    size: int
    seed: int

    @property
    def policy(self) -> UCB:
        return UCB(**self.ucb)

    @property
    def run_seed(self) -> int:
        return seeds.derive(self.seed, "drift", self.changes, self.run)

    def log(self) -> Log:
        rng = seeds.generator(self.run_seed, "log")
        return uniform_log(self._environment().sample(self.size, rng), rng)

    def visits(self, runs: int) -> list[Sample]:
        """Those of the online runs."""
        environment, rng = self._environment(), seeds.generator(self.run_seed, "online")
        return [environment.sample(self.size, rng) for _ in range(runs)]

    def truth(self, visits: Sequence[Sample], steps: slice = slice(None)) -> float:
        """The mean click probability of what a fresh learner plays during these steps."""
        earned = []
        for contexts, rewards, means in visits:
            arms = simulate(self.policy, contexts[steps, :1], rewards[steps]).actions
            earned.append(means[steps][np.arange(len(arms)), arms].mean())
        return float(np.mean(earned))

    def row(self, series: str, value: float, truth: float) -> dict[str, Any]:
        errors = {"truth": truth, "error": value - truth, "absolute_error": abs(value - truth)}
        keys = {"changes": self.changes, "run": self.run}
        return {"series": series, "value": value, **errors, **keys}

    def _environment(self) -> ChangingNews:
        rng = seeds.generator(self.run_seed, "world")
        return draw_changing_news(rng, self.changes, **self.model)


def drift_estimates(
    case: DriftCase, truth_runs: int, replicates: int, window: int
) -> list[dict[str, Any]]:
    """A row each for replay, BRED, and BRED in windows."""
    log, truth = case.log(), case.truth(case.visits(truth_runs))
    values = {
        "replay": replay_value(case.policy, log, case.run_seed),
        **{
            series: bred_values(case.policy, each, replicates, case.run_seed).mean()
            for series, each in (("bred", log), ("bred_windowed", in_windows(log, window)))
        },
    }
    return [case.row(series, value, truth) for series, value in values.items()]


def window_sweep(
    case: DriftCase, truth_runs: int, replicates: int, counts: Sequence[int]
) -> Iterator[dict[str, Any]]:
    """BRED's error and the `spread` of its replicates, with the log cut in so many windows.

    Either each window has a fresh learner, an estimate and a truth of its own, as in the paper's
    Figure 3, and these are averaged; or one learner is carried through them all.
    """
    log, visits = case.log(), case.visits(truth_runs)
    whole = case.truth(visits)
    for length in sorted({max(case.size // count, _SHORTEST_WINDOW) for count in counts}):
        windows = [
            slice(start, start + length) for start in range(0, case.size - length + 1, length)
        ]
        for series, parts in (
            (APART, [(log[window], case.truth(visits, window)) for window in windows]),
            (CARRIED, [(in_windows(log, length), whole)]),
        ):
            values = np.array(
                [
                    bred_values(case.policy, part, replicates, seeds.derive(case.run_seed, number))
                    for number, (part, _) in enumerate(parts)
                ]
            )
            row = case.row(series, values.mean(), float(np.mean([truth for _, truth in parts])))
            yield {**row, "window": length, "spread": np.sqrt(values.var(axis=1, ddof=1).mean())}
