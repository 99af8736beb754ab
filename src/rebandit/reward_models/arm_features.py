"""A hierarchy in which similar arms share strength: weights centre on W·(1, arm features)."""

import numpy as np
from scipy.linalg import cho_factor, solve_triangular

from rebandit.checks import Floats
from rebandit.reward_models.hierarchy import FLAT, Hierarchy

_MOST_WEIGHTS = 512  # in W
_ROUNDS = 6
_WEAK_SCALE = 0.1  # of one imagined weight, so that no group's variance collapses to 0


def arm_design(arm_features: Floats, n_features: int) -> Floats:
    """A constant, and the arms' standardised features: their principal components if too many."""
    varying = arm_features[
        :, np.ptp(arm_features, axis=0) > 1e-12 * np.abs(arm_features).max(axis=0)
    ]
    indicators = ((varying == 0) | (varying == 1)).all(axis=0)
    rows = (varying - varying.mean(axis=0)) / np.where(
        indicators, 0.5, varying.std(axis=0).clip(1e-150)
    )
    most = max(_MOST_WEIGHTS // n_features - 1, 2)
    if rows.shape[1] > most:
        rows = rows @ np.linalg.svd(rows, full_matrices=False)[2][:most].T
    return np.column_stack([np.ones(len(rows)), rows])


class ArmFeatureHierarchy(Hierarchy):
    """`shared` has a row for each arm. The log decides the scale of each kind of weight in W.

    The kinds are the context's slopes, the arm features' effects, and the products of the two.
    """

    def __init__(self, design: Floats, precisions: Floats, shifts: Floats, shared: Floats) -> None:
        self._design = design
        super().__init__(precisions, shifts, np.broadcast_to(shared, shifts.shape))
        # What the arms share is far from certain here, so it adds to each one's posterior variance.
        own = self._passed.mT @ np.einsum("am,imk->aik", design, self._root, optimize=True)
        self.covariances = self.covariances + own @ own.mT

    def _shift_of(self, precisions: Floats, shared: Floats) -> Floats:
        return np.einsum("aij,aj->ai", precisions, shared)

    def _shared_noise(self, rng: np.random.Generator) -> Floats:
        noise = self._root @ rng.standard_normal(self._root.shape[-1])
        return np.einsum("ai,aij->aj", self._design @ noise.T, self._passed)

    def _fit_shared(self, precisions: Floats, shifts: Floats) -> Floats:
        """Generalised least squares, with the scales that maximise the evidence (MacKay 1992)."""
        design, (n_arms, size) = self._design, shifts.shape
        self._passed = np.eye(size) - precisions @ self.covariances
        squares = (design[:, :, None] * design[:, None]).reshape(n_arms, -1)
        products = (self._passed @ precisions).reshape(n_arms, -1).T @ squares
        shape = (size, design.shape[1])
        blocks = products.reshape(size, size, *shape[1:] * 2).swapaxes(1, 2)
        precision = blocks.reshape(np.prod(shape), -1)
        shift = (np.einsum("aij,aj->ia", self._passed, shifts) @ design).ravel()
        kinds = (2 * (np.arange(size) > 0)[:, None] + (np.arange(shape[1]) > 0)).ravel()
        counts = np.bincount(kinds, minlength=4).clip(1)
        variances = 0.3 / counts
        for _ in range(_ROUNDS):
            variances[0] = 1 / FLAT
            upper, _ = cho_factor(precision + np.diag(1 / variances[kinds]), check_finite=False)
            root = solve_triangular(upper, np.eye(len(upper)), check_finite=False)
            weights = root @ (shift @ root)
            informed = 1 - np.square(root).sum(axis=1) / variances[kinds]
            fitted = np.bincount(kinds, weights**2, 4) + _WEAK_SCALE**2 / counts
            variances = fitted / (np.bincount(kinds, informed, 4).clip(0) + 1)
        self._root = root.reshape(*shape, -1)
        return design @ weights.reshape(shape).T
