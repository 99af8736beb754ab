"""The posterior of the softmax model with label noise, by Hamiltonian Monte Carlo.

One arm wins at each event, by a softmax regression. The winner pays at one rate, and any other arm
at a lower one. Each weight is N(0, s²), and s has a flat prior. With a few rewards an arm the
posterior is far from Gaussian, and a Laplace approximation would understate how well arms separate.
"""

from typing import NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices

_NEWTON_STEPS, _LEAPFROG_STEPS = 6, 6
_ACCEPTANCE = 0.75
_WIDEST_SCORES = 15.0  # the prior's bound on the standard deviation of a score
_TINY = 1e-12
# The losers' part in the mean reward is a uniform number to this power, so that it can be near 0.
_FLOOR_POWER = 3.0


class Observations(NamedTuple):
    """Events, and the reward `rate` of random play, from which the chain starts."""

    rows: Floats
    arms: Indices
    rewarded: np.ndarray
    rate: float
    n_arms: int


class Parameters(NamedTuple):
    """(arms, features) `weights`, and the rates at which a loser and the winner pay."""

    weights: Floats
    low: float
    high: float


class Chain:
    """`softmax` is each arm's probability of winning at each event, under the `parameters`."""

    def __init__(self, observed: Observations, rng: np.random.Generator) -> None:
        self._observed, self._rng = observed, rng
        self._rows = observed.rows.astype(np.float32)
        self._columns = np.ascontiguousarray(self._rows.T)
        self._shown = observed.arms * len(self._rows) + np.arange(len(self._rows))
        self._signs = np.where(observed.rewarded, 1.0, -1.0)
        self._widest = _WIDEST_SCORES / np.sqrt(np.square(observed.rows).sum(axis=1).mean())
        # With few rewards a wide start would fit them all, and the chain would be slow to leave it.
        n_weights = observed.n_arms * len(self._columns)
        informed = np.clip(3 * observed.rewarded.sum() / n_weights, 0.2, 1)
        self._scale, self._step = informed * self._widest / 3, 0.3
        rate = observed.rate
        low = max(0.2 * rate, 1.02 * (observed.n_arms * rate - 1) / (observed.n_arms - 1))
        low = min(low, 0.99 * rate)
        high = min(low + observed.n_arms * (rate - low), 1 - 1e-3 * (1 - rate))
        weights = np.zeros((observed.n_arms, self._rows.shape[1]))
        self.parameters, self.softmax = Parameters(weights, low, high), self._softmax(weights)
        for _ in range(_NEWTON_STEPS):
            self._step_to_mode()

    @property
    def likelihoods(self) -> Floats:
        """The probability of each event's reward."""
        return self._likelihoods(self.parameters, self._of_shown(self.softmax))

    def warm_up(self, iterations: int) -> None:
        for iteration in range(iterations):
            if iteration % 15 == 0:
                self._measure_curvature()
            self._step *= np.exp(0.4 * (self._hamiltonian_move() - _ACCEPTANCE))
            # At the mode the weights are smaller than in any draw, and would drag the scale down.
            if iteration >= iterations // 5:
                self._rescale()
                self._move_rates()

    def advance(self) -> None:
        self._hamiltonian_move()
        self._rescale()
        self._move_rates()

    def _measure_curvature(self) -> None:
        """Diagonalise each arm's block of the Fisher information."""
        (_, low, high), shown = self.parameters, self._of_shown(self.softmax)
        rates = low + (high - low) * shown
        information = ((high - low) * shown) ** 2 / (rates * (1 - rates) + _TINY)
        away = -self.softmax
        away.ravel()[self._shown] += 1
        curvatures = np.square(away) * information.astype(np.float32)
        blocks = np.array([(self._columns * each) @ self._rows for each in curvatures], np.float64)
        values, self._axes = np.linalg.eigh(blocks)
        self._curvatures = values.clip(0)

    def _step_to_mode(self) -> None:
        """A Newton step towards the mode, halved until the density rises."""
        self._measure_curvature()
        root, log_density = self._root(), self._log_density(self.parameters, self.softmax)
        move = (root @ (self._gradient(self.parameters, self.softmax) @ root).mT)[:, :, 0]
        for length in 0.5 ** np.arange(10):
            parameters, softmax = self._with(self.parameters.weights + length * move)
            if self._log_density(parameters, softmax) >= log_density:
                self.parameters, self.softmax = parameters, softmax
                return

    def _hamiltonian_move(self) -> float:
        """One Hamiltonian move of the weights; return its acceptance probability."""
        root, parameters, softmax = self._root(), self.parameters, self.softmax
        step = self._step * self._rng.uniform(0.7, 1.3)
        momenta = self._rng.standard_normal((len(softmax), 1, self._rows.shape[1]))
        energy = 0.5 * np.square(momenta).sum() - self._log_density(parameters, softmax)
        gradient = self._gradient(parameters, softmax) @ root
        for _ in range(_LEAPFROG_STEPS):
            momenta += 0.5 * step * gradient
            move = step * (root @ momenta.mT)[:, :, 0]
            parameters, softmax = self._with(parameters.weights + move)
            gradient = self._gradient(parameters, softmax) @ root
            momenta += 0.5 * step * gradient
        energy -= 0.5 * np.square(momenta).sum() - self._log_density(parameters, softmax)
        acceptance = float(np.exp(min(energy, 0.0)))
        if self._rng.random() < acceptance:
            self.parameters, self.softmax = parameters, softmax
        return acceptance

    def _rescale(self) -> None:
        """Move s with the weights, then given them: one or the other mixes (Yu and Meng 2011)."""
        fit = self._log_likelihood(self.parameters, self._of_shown(self.softmax))
        spread = min(3 / np.sqrt(self._observed.rewarded.sum()), 1)
        for growth in self._rng.normal(0, spread, size=2):
            parameters, softmax = self._with(np.exp(growth) * self.parameters.weights)
            other = self._log_likelihood(parameters, self._of_shown(softmax))
            scale = np.exp(growth) * self._scale
            if scale < self._widest and np.log(self._rng.random()) < other - fit + growth:
                self.parameters, self.softmax, self._scale, fit = parameters, softmax, scale, other
        weights = self.parameters.weights
        scale = np.sqrt(np.square(weights).sum() / self._rng.chisquare(weights.size - 1))
        if 0 < scale < self._widest:
            self._scale = scale

    def _move_rates(self) -> None:
        """Metropolis moves of the mean rate, and of a root of the losers' part in it."""
        shown, n_arms = self._of_shown(self.softmax), self._observed.n_arms
        fit = self._log_likelihood(self.parameters, shown)
        noise = 1 / np.sqrt(self._observed.rewarded.sum())
        for growth, shift in self._rng.normal(0, noise, (3, 2)) * [[1, 0], [0, 1], [0, 4]]:
            weights, low, high = self.parameters
            mean = low + (high - low) / n_arms
            part = abs((low / mean) ** (1 / _FLOOR_POWER) + shift) ** _FLOOR_POWER
            mean *= np.exp(growth)
            parameters = Parameters(weights, part * mean, mean * (part + n_arms * (1 - part)))
            if part < 1 and parameters.high <= 1:
                other = self._log_likelihood(parameters, shown)
                if np.log(self._rng.random()) < other - fit:
                    self.parameters, fit = parameters, other

    def _with(self, weights: Floats) -> tuple[Parameters, Floats]:
        return self.parameters._replace(weights=weights), self._softmax(weights)

    def _softmax(self, weights: Floats) -> np.ndarray:
        odds = weights.astype(np.float32) @ self._columns
        odds -= odds.max(axis=0)
        # The bound keeps clear of subnormal numbers, which are very slow.
        np.exp(np.maximum(odds, -30, out=odds), out=odds)
        odds /= odds.sum(axis=0)
        return odds

    def _of_shown(self, softmax: Floats) -> Floats:
        """The probability that the arm shown was the winner."""
        return softmax.ravel().take(self._shown).astype(np.float64)

    def _likelihoods(self, parameters: Parameters, shown: Floats) -> Floats:
        rates = parameters.low + (parameters.high - parameters.low) * shown
        return np.where(self._observed.rewarded, rates, 1 - rates) + _TINY

    def _log_likelihood(self, parameters: Parameters, shown: Floats) -> float:
        return float(np.log(self._likelihoods(parameters, shown)).sum())

    def _log_density(self, parameters: Parameters, softmax: Floats) -> float:
        prior = 0.5 * np.square(parameters.weights / self._scale).sum()
        return float(self._log_likelihood(parameters, self._of_shown(softmax)) - prior)

    def _gradient(self, parameters: Parameters, softmax: Floats) -> Floats:
        shown = self._of_shown(softmax)
        derivatives = self._signs * (parameters.high - parameters.low) * shown
        terms = (derivatives / self._likelihoods(parameters, shown)).astype(np.float32)
        gradients = softmax * -terms
        gradients.ravel()[self._shown] += terms
        return (gradients @ self._rows - parameters.weights / self._scale**2)[:, None, :]

    def _root(self) -> Floats:
        """The map from coordinates in which the posterior is roughly a unit ball."""
        return self._axes / np.sqrt(self._curvatures + self._scale**-2)[:, None, :]
