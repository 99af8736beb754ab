"""Running and tuning the series of Chou et al.'s figures on a set of simulated runs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit_papers.chou2014.reading import FIG1_POINTS, FIG3_POINTS, Reading
from rebandit_papers.chou2014.series import Candidate, series_policy
from rebandit_papers.chou2014.starts import Player, played_arms
from rebandit_papers.environments.sample import Sample
from rebandit_papers.tuning import tune


class Runs:
    """Learning curves on fixed `samples`, each computed once: several series share grid points.

    The series "full_information_loud" gets `loudness` times their noise.
    """

    def __init__(self, samples: Iterable[Sample], loudness: float = 1.0) -> None:
        self.samples = list(samples)
        self._full_noise = {
            "full_information": 0.0,
            "full_information_noisy": 1.0,
            "full_information_loud": loudness,
        }
        self._curve = cache(self._play)

    def curves(self, series: str, policy: Player) -> Floats:
        """The mean reward up to each step, with a row for each run."""
        noise = self._full_noise.get(series)
        return np.array([self._curve(noise, policy, run) for run in range(len(self.samples))])

    def oracle(self) -> Floats:
        """The same for a player who knows every arm's vector."""
        return np.array([_running_mean(sample.means.max(axis=1)) for sample in self.samples])

    def best(self, series: str, candidates: Sequence[Candidate], reading: Reading) -> Candidate:
        """The first candidate of the highest mean reward, by the reading's criterion."""
        step, noise, count = reading.tuned_at, self._full_noise.get(series), len(self.samples)
        ceilings = [self._rewards(noise, run)[:step].max(axis=1).mean() for run in range(count)]
        policies = [policy for _, policy in candidates]
        best, _ = tune(lambda p, at: self._curve(noise, p, at)[step - 1], policies, count, ceilings)
        return candidates[best]

    def table(self, policies: Mapping[str, Player], reading: Reading) -> pd.DataFrame:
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

    def _rewards(self, full_noise: float | None, run: int) -> Floats:
        _, rewards, means = self.samples[run]
        return (
            rewards
            if full_noise is None or full_noise == 1
            else means + full_noise * (rewards - means)
        )

    def _play(self, full_noise: float | None, policy: Player, run: int) -> Floats:
        contexts, rewards = self.samples[run].contexts, self._rewards(full_noise, run)
        arms = played_arms(policy, contexts, rewards, full_noise is not None, seed=run)
        return _running_mean(rewards[np.arange(len(arms)), arms])


def chosen_policies(tuning: pd.DataFrame, reading: Reading) -> dict[str, Player]:
    """Each series' policy, from a table with a row for its best point."""
    rows = tuning.to_dict("records")
    return {row["series"]: series_policy(row["series"], row, reading) for row in rows}


def first_steps(samples: Iterable[Sample], steps: int | None) -> Iterator[Sample]:
    """The samples up to a step, or whole, so that later steps need not be played."""
    return (Sample(*(part[:steps] for part in sample)) for sample in samples)


def _running_mean(rewards: Floats) -> Floats:
    return rewards.cumsum() / np.arange(1, len(rewards) + 1)
