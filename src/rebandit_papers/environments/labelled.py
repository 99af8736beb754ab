"""A classification data set as a bandit: each class is an arm, and the right one pays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils.files import PathLike
from rebandit.checks import Floats
from rebandit_papers.environments.sample import Sample


@dataclass(frozen=True, eq=False)
class TableModel:
    """Steps are rows drawn with replacement, so the order of the file does not matter.

    `means` holds each row's probability of a reward from each arm.
    """

    features: Floats
    means: Floats
    arm_names: list[Any] | None = None

    @property
    def n_arms(self) -> int:
        return self.means.shape[1]

    def sample(self, n_events: int, rng: np.random.Generator) -> Sample:
        rows = rng.integers(len(self.means), size=n_events)
        rewards = means = self.means[rows]
        if ((means > 0) & (means < 1)).any():
            rewards = (rng.random(means.shape) < means).astype(np.float64)
        return Sample(self.features[rows], rewards, means)


def read_labelled(
    path: PathLike, right: float = 1.0, wrong: float = 0.0, scaled: bool = True
) -> TableModel:
    """A CSV whose one text column is the label, and the mean rewards of right and wrong arms."""
    table = pd.read_csv(path)
    numeric = table.select_dtypes("number")
    (label,) = table.columns.difference(numeric.columns)
    labels, classes = pd.factorize(table[label], sort=True)
    means = np.where(labels[:, None] == np.arange(len(classes)), right, wrong)
    return TableModel(standard_features(numeric, scaled), means, list(classes))


def standard_features(table: pd.DataFrame, scaled: bool = True) -> Floats:
    """The columns that vary, standardised if `scaled`, and a constant."""
    values = table.loc[:, table.nunique() > 1].to_numpy(np.float64)
    standard = (values - values.mean(axis=0)) / values.std(axis=0) if scaled else values
    return np.ascontiguousarray(np.column_stack([standard, np.ones(len(table))]))
