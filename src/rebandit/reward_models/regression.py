"""A Bayesian regression of each arm's reward on the context.

Rewards of two values get a probit regression, fitted by expectation propagation (Minka 2001):
each event's likelihood is approximated by a Gaussian site. Other rewards get a linear regression.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from rebandit._utils.parallel import announce_if_long, progress_bar
from rebandit.checks import Floats, Offsets
from rebandit.logs.log import Log
from rebandit.reward_models.arm_features import ArmFeatureHierarchy, arm_design
from rebandit.reward_models.features import Features
from rebandit.reward_models.hierarchy import Hierarchy

_BLOCK_VALUES = 2**20
_PASSES, _MOST_PASSES = 7, 25  # as a rule, and at most
_SETTLED = 0.05  # the predictions' last move, in posterior standard deviations
_DAMPING = 0.8
_NOISE_PRIOR_EVENTS = 10
_STRATUM_EVENTS, _MOST_STRATA = 40, 64


class Regression(ABC):
    """An arm's score is its weights times the features; the score fixes the reward's distribution.

    `loo_residuals` are the leave-one-out residuals: each reward less what a fit to all the other
    events predicts. Each event's likelihood is raised to its one of the `powers`.
    """

    loo_residuals: Floats

    def __init__(
        self, log: Log, features: Features, powers: Floats, label: str | None = None
    ) -> None:
        self.powers, began = powers, time.perf_counter()
        self._log, self.features, self.n_selected = log, features, features.n_selected
        self._by_arm = np.split(
            np.argsort(log.actions, kind="stable"), log._arm_counts.cumsum()[:-1]
        )
        shared = np.zeros(features.size)
        self._site_precisions, self._site_shifts, shared[0] = self._first_sites()
        scores = np.zeros(len(log))
        hierarchy: Callable[..., Hierarchy] = Hierarchy
        if log.arm_features is not None:
            hierarchy = partial(ArmFeatureHierarchy, arm_design(log.arm_features, features.size))
        with progress_bar(None, label, unit=" passes") as bar:
            for passes in range(_MOST_PASSES):
                self.posterior = hierarchy(*self._gather_sites(), shared)
                shared, previous = self.posterior.shared, scores
                scores, variances = self._marginals()
                # Taking an event's own site out leaves the posterior given all the other events.
                own = powers * variances
                kept = (1 - own * self._site_precisions).clip(1e-6)
                self._revise_sites((scores - own * self._site_shifts) / kept, variances / kept)
                bar.update()
                if np.mean((scores - previous) ** 2) < _SETTLED**2 * variances.mean():
                    break
                if not passes:
                    announce_if_long("Fitting the rewards", _PASSES * (time.perf_counter() - began))
        self.seconds = time.perf_counter() - began

    @property
    def mean(self) -> Floats:
        return self.posterior.means

    def draw(self, rng: np.random.Generator) -> Floats:
        return self.posterior.draw(rng)

    def scores(self, draw: Floats, events: Offsets) -> Floats:
        if self.features.size == 1:
            return np.broadcast_to(draw.T, (len(events), len(draw)))
        return self.features[events] @ draw.T

    @abstractmethod
    def _first_sites(self) -> tuple[Floats, Floats, float]:
        """The sites' precisions and shifts, and the score, if every event had the same score."""

    @abstractmethod
    def _revise_sites(self, means: Floats, variances: Floats) -> None:
        """Update the sites and `loo_residuals` from each score's cavity distribution."""

    def _blocks(self) -> Iterator[tuple[int, Offsets, Floats]]:
        step = max(1, _BLOCK_VALUES // max(self.features.size, self._log.n_features))
        for arm, events in enumerate(self._by_arm):
            for start in range(0, len(events), step):
                block = events[start : start + step]
                yield arm, block, self.features[block]

    def _gather_sites(self) -> tuple[Floats, Floats]:
        shifts = np.zeros((self._log.n_arms, self.features.size))
        precisions = np.zeros((*shifts.shape, self.features.size))
        for arm, events, rows in self._blocks():
            powers = self.powers[events]
            precisions[arm] += (rows.T * (powers * self._site_precisions[events])) @ rows
            shifts[arm] += (powers * self._site_shifts[events]) @ rows
        return precisions, shifts

    def _marginals(self) -> tuple[Floats, Floats]:
        means, variances = np.empty((2, len(self._log)))
        for arm, events, rows in self._blocks():
            means[events] = rows @ self.posterior.means[arm]
            variances[events] = np.einsum("ij,ij->i", rows @ self.posterior.covariances[arm], rows)
        return means, variances


class Probit(Regression):
    """The higher of two rewards comes with probability Φ(score)."""

    def expected(self, scores: Floats) -> Floats:
        return self._low + self._gap * ndtr(scores)

    def rewards(self, scores: Floats, rng: np.random.Generator) -> Floats:
        highs = scores > rng.standard_normal((len(scores), 1))
        if (self._low, self._high) == (0, 1):
            return highs.astype(np.float64, order="C")  # several times quicker
        return np.where(highs, self._high, self._low)

    def _first_sites(self) -> tuple[Floats, Floats, float]:
        self._low, self._high = self._log.rewards.min(), self._log.rewards.max()
        self._gap = self._high - self._low
        self._signs = np.where(self._log.rewards > self._low, 1.0, -1.0)
        score = float(ndtri(np.mean(self._signs > 0)))
        return (*self._matched_sites(np.full(len(self._log), score), np.zeros(1)), score)

    def _revise_sites(self, means: Floats, variances: Floats) -> None:
        precisions, shifts = self._matched_sites(means, variances)
        self._site_precisions += _DAMPING * (precisions - self._site_precisions)
        self._site_shifts += _DAMPING * (shifts - self._site_shifts)

    def _matched_sites(self, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """The sites that give each score the mean and variance that its true likelihood would."""
        sds = np.sqrt(1 + variances)
        margins = (self._signs * means / sds).clip(-30, 30)
        likelihoods = ndtr(margins)
        self.loo_residuals = self._gap * self._signs * (1 - likelihoods)
        hazards = np.exp(-0.5 * margins**2) / (np.sqrt(2 * np.pi) * likelihoods)
        gradients = self._signs * hazards / sds
        curvatures = hazards * (hazards + margins) / (1 + variances)
        room = 1 - curvatures * variances
        return curvatures / room, (gradients + curvatures * means) / room


class Linear(Regression):
    """The score is the mean reward, standardised. Every reward drawn is one that the log holds."""

    def expected(self, scores: Floats) -> Floats:
        return (self._centre + self._scale * scores).clip(*self._range)

    def rewards(self, scores: Floats, rng: np.random.Generator) -> Floats:
        return self._empirical.draw(self.expected(scores), rng)

    def _first_sites(self) -> tuple[Floats, Floats, float]:
        self._centre, self._scale = self._log.rewards.mean(), self._log.rewards.std()
        self._range = self._log.rewards.min(), self._log.rewards.max()
        self._targets = (self._log.rewards - self._centre) / self._scale
        return np.ones(len(self._log)), self._targets, 0.0

    def _revise_sites(self, means: Floats, variances: Floats) -> None:
        residuals, actions = self._targets - means, self._log.actions
        self.loo_residuals = self._scale * residuals
        # The part of a residual that is noise, and not posterior variance of the weights.
        noise = residuals / np.sqrt(1 + variances * self._site_precisions)
        squares = np.bincount(actions, noise**2, self._log.n_arms)
        squares += _NOISE_PRIOR_EVENTS * np.mean(noise**2)
        precisions = (self._log._arm_counts + _NOISE_PRIOR_EVENTS) / squares.clip(1e-12)
        self._site_precisions = precisions.clip(max=1e6)[actions]
        self._site_shifts = self._site_precisions * self._targets
        self._empirical = EmpiricalRewards(means, self._log.rewards)


class EmpiricalRewards:
    """Strata are sets of logged rewards, by rising mean. A draw mixes the two around its mean.

    The middle strata hold events of similar prediction, so the noise keeps its local shape.
    Ever smaller tails of the outer ones reach the least and the greatest reward.
    """

    def __init__(self, predictions: Floats, rewards: Floats) -> None:
        count = np.clip(len(rewards) // _STRATUM_EVENTS, 1, _MOST_STRATA)
        groups = np.array_split(rewards[np.argsort(predictions, kind="stable")], count)
        strata = sorted(map(np.sort, groups), key=np.mean)
        while len(strata[0]) > 1:
            strata.insert(0, strata[0][: len(strata[0]) // 2])
        while len(strata[-1]) > 1:
            strata.append(strata[-1][(len(strata[-1]) + 1) // 2 :])
        strata = [rewards.min(keepdims=True), *strata, rewards.max(keepdims=True)]
        self._means = np.maximum.accumulate([stratum.mean() for stratum in strata])
        self._sizes = np.array([len(stratum) for stratum in strata])
        self._starts, self._values = self._sizes.cumsum() - self._sizes, np.concatenate(strata)

    def draw(self, means: Floats, rng: np.random.Generator) -> Floats:
        """A logged reward for each of an (events, arms) table of means. A row shares its noise."""
        rounding, rank = rng.random((2, len(means), 1))
        positions = np.interp(means, self._means, np.arange(len(self._means)))
        strata = (positions + rounding).astype(np.int64).clip(max=len(self._means) - 1)
        return self._values[self._starts[strata] + (rank * self._sizes[strata]).astype(np.int64)]
