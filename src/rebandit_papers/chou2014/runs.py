"""Running and tuning the series of Chou et al.'s figures on a set of simulated runs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit.evaluation.grid import first_best
from rebandit.evaluation.simulate import simulate
from rebandit.policies.base import Policy
from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.reading import FIG1_POINTS, FIG3_POINTS, TABLE3_SERIES, Reading
from rebandit_papers.chou2014.series import Candidate, series_policy
from rebandit_papers.environments.sample import Sample

# The share of a run on which the criterion "early" is taken.
_EARLY = 0.1


class Runs:
    """Learning curves on fixed `samples`, each computed once: several series share grid points.

    The series "full_information_loud" gets `loudness` times their noise. A job that shares
    the runs with others plays only its `share` of them.
    """

    def __init__(
        self, samples: Iterable[Sample], loudness: float = 1.0, share: slice = slice(None)
    ) -> None:
        self.samples = list(samples)
        self._numbers = range(len(self.samples))[share]
        self._full_noise = {
            "full_information": 0.0,
            "full_information_noisy": 1.0,
            "full_information_loud": loudness,
        }
        self._curves: dict[tuple[float | None, Policy], Floats] = {}

    def curves(self, series: str, policy: Policy) -> Floats:
        """The mean reward up to each step, with a row for each run."""
        key = self._full_noise.get(series), policy
        if key not in self._curves:
            self._curves[key] = _means([self._play(*key, run) for run in self._numbers])
        return self._curves[key]

    def oracle(self) -> Floats:
        """The same for a player who knows every arm's vector."""
        return _means([self.samples[run].means.max(axis=1) for run in self._numbers])

    def scores(
        self, series: str, candidates: Sequence[Candidate], reading: Reading
    ) -> pd.DataFrame:
        """Each candidate's settings, and its `value` on each run by the reading's criterion."""
        step = _scored_step(reading)
        return pd.DataFrame(
            {"series": series, "candidate": number, **point, "run": run, "value": value}
            for number, (point, policy) in enumerate(candidates)
            for run, value in zip(self._numbers, self.curves(series, policy)[:, step], strict=True)
        )

    def values(self, series: str, candidates: Sequence[Candidate], reading: Reading) -> Floats:
        """Each candidate's mean score."""
        step = _scored_step(reading)
        return np.array([self.curves(series, each)[:, step].mean() for _, each in candidates])

    def table(self, policies: Mapping[str, Policy], reading: Reading) -> pd.DataFrame:
        """Each run of each series and of the oracle, at the plotted steps and every twentieth."""
        twentieths = [reading.step_at(count / 20) for count in range(1, 21)]
        plotted = reading.plotted_steps(FIG1_POINTS) + reading.plotted_steps(FIG3_POINTS)
        steps = np.unique(twentieths + plotted)
        found = {series: self.curves(series, policy) for series, policy in policies.items()}
        columns = {
            series: pd.DataFrame(curves[:, steps - 1], columns=steps).stack()
            for series, curves in (found | {"oracle": self.oracle()}).items()
        }
        return pd.concat(columns, names=["series", "run", "step"]).reset_index(name="value")

    def _play(self, full_noise: float | None, policy: Policy, run: int) -> Floats:
        contexts, rewards, means = self.samples[run]
        full = full_noise is not None
        if full_noise is not None and full_noise != 1:
            rewards = means + full_noise * (rewards - means)
        return simulate(policy, contexts, rewards, full_information=full, seed=run).rewards


def tuned(scores: pd.DataFrame) -> pd.DataFrame:
    """Each candidate's mean `value`, and whether it is the one `chosen` for its series."""
    candidates = scores.drop(columns="run").groupby(["series", "candidate"], sort=False)
    table = candidates.first().assign(value=candidates["value"].mean()).reset_index()
    best = table.groupby("series")["value"].transform(lambda values: first_best(values.to_numpy()))
    return table.assign(chosen=table["candidate"] == best).drop(columns="candidate")


def chosen_policies(tuning: pd.DataFrame, reading: Reading) -> dict[str, Policy]:
    """Each series' policy at the point that `tuned` chose."""
    rows = tuning[tuning["chosen"]].to_dict("records")
    return {row["series"]: series_policy(row["series"], row, reading) for row in rows}


def sensitivity_runs(
    stated: Reading,
    change: Mapping[str, Any],
    shape: Sequence[int],
    tuning: pd.DataFrame,
    runs: int,
    seed: int,
) -> pd.DataFrame:
    """Learning curves of Table 3's series and the oracle on fresh seeds, under one `change`."""
    reading = stated.changed(change)
    policies = chosen_policies(tuning[tuning["series"].isin(TABLE3_SERIES)], reading)
    table = Runs(Panel.under(reading, shape, seed).samples("fresh", runs)).table(policies, reading)
    twentieths = {reading.step_at(count / 20): count / 20 for count in range(1, 21)}
    table = table.assign(fraction=table.pop("step").map(twentieths)).dropna()
    return table.assign(
        setting=change["setting"], reading=change["reading"], d=shape[0], K=shape[1]
    )


def _scored_step(reading: Reading) -> int:
    return reading.step_at(_EARLY if reading.criterion == "early" else 1) - 1


def _means(rewards: Sequence[Floats]) -> Floats:
    return np.cumsum(rewards, axis=1) / np.arange(1, len(rewards[0]) + 1)
