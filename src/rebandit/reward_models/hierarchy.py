"""The posterior of every arm's weights, under a prior whose scales the log itself decides.

Arm a has weights θₐ = shared + (bₐ, uₐ): an intercept bₐ ~ N(0, v) and slopes uₐ ~ N(0, tₐI).
The tₐ come from one log-normal population, so arms pool what they know of how much the context
matters without having to agree. With a Gaussian likelihood, exp(gₐᵀθₐ − ½θₐᵀHₐθₐ), the weights
integrate out, and the posterior of the scales is exact on a grid.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import softmax

from rebandit.checks import Floats

# Standard deviations, in units of the reward's noise, of what the context and the arm add to it.
_SLOPE_SCALES = np.geomspace(0.01, 8, 28)
_INTERCEPT_SCALES = np.geomspace(0.01, 3, 14)
# How far the arms' log-scales may spread around their centre.
_SPREADS = (0.15, 0.5, 1.0, 2.0)
# The share of the arms that may ignore the context altogether.
_CONTEXT_FREE_SHARES = (0.0, 0.25, 0.5)
_BLOCK_ARMS = 256
FLAT = 1e-2  # the precision of the shared intercept's prior


def _populations() -> Floats:
    """Each candidate prior of an arm's slope scale, as a row of probabilities over the grid."""
    gaps = np.log(_SLOPE_SCALES[:, None] / _SLOPE_SCALES)
    priors = np.concatenate([np.exp(-0.5 * (gaps / spread) ** 2) for spread in _SPREADS])
    priors /= priors.sum(axis=1, keepdims=True)
    return np.concatenate(
        [(1 - share) * priors + share * np.eye(len(gaps))[0] for share in _CONTEXT_FREE_SHARES]
    )


_POPULATIONS = _populations()


class Hierarchy:
    """From (K, D, D) `precisions` H, (K, D) `shifts` g and a first guess at the shared weights.

    `means` and `covariances` are each arm's posterior at the mean scales; `draw` varies those too.
    """

    def __init__(self, precisions: Floats, shifts: Floats, shared: Floats) -> None:
        self._slope_variances = _SLOPE_SCALES**2 / max(shifts.shape[1] - 1, 1)
        curvatures, self._axes = np.linalg.eigh(precisions[:, 1:, 1:])
        # Along its own axes an arm's slopes are independent, given its intercept.
        self._spreads = 1 / (
            curvatures.clip(0)[:, None, :] + 1 / self._slope_variances[None, :, None]
        )
        self._couplings = np.einsum("aij,ai->aj", self._axes, precisions[:, 1:, 0])
        self._centre_on(precisions, shifts, shared)
        self.covariances = np.linalg.inv(precisions + self._mean_prior_precisions())
        self._centre_on(precisions, shifts, self._fit_shared(precisions, shifts))
        self.means = self.shared + np.einsum("aij,aj->ai", self.covariances, self._shifts)

    def draw(self, rng: np.random.Generator) -> Floats:
        """One (K, D) set of weights from the posterior."""
        arms, normals = np.arange(len(self.means)), rng.standard_normal(self.means.shape)
        cell = _sample_index(self._hyperposterior.ravel(), rng)
        level, population = divmod(int(cell), len(_POPULATIONS))
        scales = _sample_index(self._likelihoods[level] * _POPULATIONS[population], rng)
        precision = self._intercept_precisions[arms, scales] + _INTERCEPT_SCALES[level] ** -2
        intercepts = self._intercept_shifts[arms, scales] / precision
        intercepts += normals[:, 0] / np.sqrt(precision)
        spreads = self._spreads[arms, scales]
        rotated = spreads * (self._rotated - self._couplings * intercepts[:, None])
        rotated += np.sqrt(spreads) * normals[:, 1:]
        slopes = np.einsum("aij,aj->ai", self._axes, rotated)
        return self.shared + self._shared_noise(rng) + np.column_stack([intercepts, slopes])

    def _shared_noise(self, rng: np.random.Generator) -> Floats:
        """An arm follows the shared weights as far as its own events leave it free to."""
        return (self._shared_root @ rng.standard_normal(len(self.shared))) @ self._passed

    def _shift_of(self, precisions: Floats, shared: Floats) -> Floats:
        return precisions @ shared

    def _centre_on(self, precisions: Floats, shifts: Floats, shared: Floats) -> None:
        """Weight every (intercept scale, population) by its marginal likelihood."""
        self.shared, self._shifts = shared, shifts - self._shift_of(precisions, shared)
        self._rotated = np.einsum("aij,ai->aj", self._axes, self._shifts[:, 1:])

        def through_slopes(left: Floats, right: Floats) -> Floats:
            return np.einsum("atj,aj->at", self._spreads, left * right)

        couplings, rotated = self._couplings, self._rotated
        remaining = precisions[:, :1, 0] - through_slopes(couplings, couplings)
        self._intercept_precisions = remaining.clip(0)
        self._intercept_shifts = self._shifts[:, :1] - through_slopes(couplings, rotated)
        volumes = np.log(self._spreads / self._slope_variances[:, None]).sum(axis=2)
        variances = _INTERCEPT_SCALES[:, None, None] ** 2
        logs = 0.5 * (through_slopes(rotated, rotated) + volumes)
        logs = logs + _log_evidence(self._intercept_precisions, self._intercept_shifts, variances)
        peaks = logs.max(axis=2, keepdims=True)
        self._likelihoods = np.exp(logs - peaks)  # intercept scale, arm, slope scale
        self._hyperposterior = softmax(
            sum((np.log(found) + peaks[:, arms]).sum(axis=1) for arms, found in self._evidences())
        )

    def _evidences(self) -> Iterator[tuple[slice, Floats]]:
        """By intercept scale, arm and population, for a bounded number of arms at a time."""
        for first in range(0, self._likelihoods.shape[1], _BLOCK_ARMS):
            arms = slice(first, first + _BLOCK_ARMS)
            yield arms, self._likelihoods[:, arms] @ _POPULATIONS.T + 1e-300

    def _mean_prior_precisions(self) -> Floats:
        scales = self._likelihoods.copy()
        for arms, evidences in self._evidences():
            scales[:, arms] *= (self._hyperposterior[:, None, :] / evidences) @ _POPULATIONS
        n_arms, size = self._shifts.shape
        variances = np.empty((n_arms, size))
        variances[:] = (scales.sum(axis=0) @ self._slope_variances)[:, None]
        variances[:, 0] = self._hyperposterior.sum(axis=1) @ _INTERCEPT_SCALES**2
        return np.eye(size) / variances[:, :, None]

    def _fit_shared(self, precisions: Floats, shifts: Floats) -> Floats:
        """Generalised least squares over the arms, with slopes shrunk as the evidence says."""
        self._passed = passed = np.eye(shifts.shape[1]) - precisions @ self.covariances
        precision, shift = (passed @ precisions).sum(axis=0), np.einsum("aij,aj->i", passed, shifts)
        own, coupling = precision[0, 0] + FLAT, precision[1:, 0]
        curvatures, axes = np.linalg.eigh(precision[1:, 1:] - np.outer(coupling, coupling) / own)
        curvatures, rotated = curvatures.clip(0), (shift[1:] - coupling * shift[0] / own) @ axes
        variances = self._slope_variances[:, None]
        posterior = softmax(_log_evidence(curvatures, rotated, variances).sum(axis=1))
        slopes = axes @ (posterior @ (rotated / (curvatures + 1 / variances)))
        root = axes * np.sqrt(posterior @ (1 / (curvatures + 1 / variances)))
        self._shared_root = np.block(
            [[own**-0.5, -coupling @ root / own], [0 * coupling[:, None], root]]
        )
        return np.concatenate([[(shift[0] - coupling @ slopes) / own], slopes])


def _log_evidence(precision: Floats, shift: Floats, variance: Floats) -> Floats:
    """ln E exp(shift·w − ½ precision·w²) for w ~ N(0, variance)."""
    return 0.5 * (shift**2 / (precision + 1 / variance) - np.log1p(precision * variance))


def _sample_index(weights: Floats, rng: np.random.Generator) -> np.ndarray:
    """An index along the last axis, in proportion to the weights."""
    totals = weights.cumsum(axis=-1)
    return (totals < rng.random((*totals.shape[:-1], 1)) * totals[..., -1:]).sum(axis=-1)
