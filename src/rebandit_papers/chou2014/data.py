"""The simulated runs of section 4. Every policy of a run meets the same contexts and noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.files import PathLike, atomic
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.environments.linear import linear_sample
from rebandit_papers.environments.sample import Sample

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Panel:
    """One experiment: a law of contexts, d features and K arms."""

    law: str
    d: int
    K: int
    steps: int
    noise: float
    seed: int

    @classmethod
    def under(cls, reading: Reading, shape: Sequence[int], seed: int) -> "Panel":
        return cls(reading.law, shape[0], shape[1], reading.steps, reading.noise, seed)

    @property
    def keys(self) -> dict[str, object]:
        """The columns that name this panel in a table."""
        return {"law": self.law, "d": self.d, "K": self.K}

    def samples(self, seed_set: str, runs: int) -> Iterator[Sample]:
        """The runs of a set of seeds: each name has its own, such as "paper" or "fresh"."""
        for run in range(runs):
            rng = seeds.generator(self.seed, "chou2014", seed_set, self.d, self.K, run)
            yield linear_sample(self.steps, self.d, self.K, self.law, self.noise, rng)


def save_samples(samples: Iterator[Sample], path: PathLike) -> None:
    contexts, rewards, means = map(np.stack, zip(*samples, strict=True))
    with atomic(path) as partial:
        np.savez(partial, version=_FORMAT_VERSION, contexts=contexts, rewards=rewards, means=means)


def load_samples(path: PathLike) -> list[Sample]:
    with np.load(path) as saved:
        return [Sample(*run) for run in zip(*(saved[name] for name in Sample._fields), strict=True)]
