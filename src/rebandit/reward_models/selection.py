"""Choosing the model of a log's rewards, from the log alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import ndtr

from rebandit._utils import seeds
from rebandit._utils.parallel import announce_if_long, progress_bar
from rebandit.checks import Floats, Indices, Offsets
from rebandit.errors import InputError
from rebandit.logs.log import Log, cluster_sums
from rebandit.reward_models.change_points import PiecewiseRegression, find_change_points
from rebandit.reward_models.features import Features, RadialBasisFeatures, TimeVaryingFeatures
from rebandit.reward_models.regression import Linear, Probit
from rebandit.reward_models.softmax import NoisySoftmax, worth_fitting
from rebandit.reward_models.tree import TreeFeatures

Stationary = Linear | Probit
Fit = Stationary | PiecewiseRegression

_SIGMAS, _SIGMAS_OF_CHANGE = 2.5, 3.5
# A split was selected on the events that score it. This is its gain from noise, in squared errors.
_SPLIT_COST = 6.0
_DRAWS, _DRAWS_BETWEEN_LOOKS, _HOPELESS = 80, 10, 1e-3
_KNOTS, _TESTED_KNOTS = (3, 5, 9, 17, 33, 65), 5
_FITS_FOR_DRIFT = 25  # what the search among changing models costs, in stationary fits
_MOST_VARYING_FEATURES, _MOST_PIECEWISE_VALUES = 100, 2**23


class RewardModel(Protocol):
    """A posterior over the distribution of every arm's reward given the context."""

    def draw(self, rng: np.random.Generator) -> Floats:
        """A posterior draw, as each arm's coefficients."""

    def scores(self, draw: Floats, events: Offsets) -> Floats:
        """An (events, arms) table that fixes the distribution of each reward."""

    def expected(self, scores: Floats) -> Floats:
        """The mean reward at each score."""

    def rewards(self, scores: Floats, rng: np.random.Generator) -> Floats:
        """A random reward for each score. A run sees one a row, so a row may share its noise."""


class Models(NamedTuple):
    """A regression, perhaps `time_varying`, and a `softmax` model with a `share` of the draws.

    `loo_residuals` are the events' rewards less what the models predict from the other events.
    """

    regression: RewardModel
    loo_residuals: Floats
    time_varying: bool
    softmax: RewardModel | None = None
    share: float = 0.0

    def for_draw(self, number: int) -> RewardModel:
        """The softmax model's draws are evenly spread, so the first few have its share too."""
        due = round((number + 1) * self.share) > round(number * self.share)
        return self.softmax if self.softmax and due else self.regression


def fit_reward_models(
    log: Log, weights: Floats, contextual: bool, seed: int, label: str | None, drifts: bool = False
) -> Models:
    """The models that best predict each reward from the others.

    Unless `contextual`, they know only the arms. Those that follow time are tried if the log
    `drifts` or a test calls for them.
    """
    low, high = log.rewards.min(), log.rewards.max()
    if low == high:
        raise InputError(
            f"every reward in the log is {low:g}, so it cannot tell what a policy would learn. "
            "Use a longer log, or check the reward column."
        )
    features, rng = Features(log, contextual), seeds.generator(seed, "model")
    two_valued = ((log.rewards == low) | (log.rewards == high)).all()
    powers = np.ones(len(log)) if contextual else _balancing_powers(log, weights)
    if log.clusters is not None:
        powers = powers / _design_effects(log, log.clusters)
    linear = (Probit if two_valued else Linear)(log, features, powers, label)
    stationary = min([linear, *_nonlinear(log, linear, rng, label)], key=_error)
    best = min([stationary, *_time_varying(log, linear, stationary, drifts, label)], key=_error)
    models = Models(best, best.loo_residuals, best is not stationary)
    if two_valued and features.size > 1 and worth_fitting(log, features, weights):
        softmax = NoisySoftmax(log, features, weights, rng)
        return _with_softmax(models, softmax, best.n_selected, high - low, label)
    return models


def _with_softmax(
    models: Models, softmax: NoisySoftmax, n_selected: int, gap: float, label: str | None
) -> Models:
    """The softmax model's share is the probability that its log score is higher on new events."""
    residuals = models.loo_residuals[softmax.events]
    likelihoods = (1 - np.abs(residuals) / gap).clip(1e-12)
    with progress_bar(_DRAWS, label) as bar:
        for _ in range(_DRAWS // _DRAWS_BETWEEN_LOOKS):
            for _ in range(_DRAWS_BETWEEN_LOOKS):
                softmax.sample()
                bar.update()
            gains = np.log(softmax.loo_likelihoods / likelihoods)
            lead = gains.sum() + _SPLIT_COST / 2 * n_selected
            share = float(ndtr(lead / (gains.std() * np.sqrt(len(gains)) + 1e-12)))
            if share < _HOPELESS:
                return models
    loo_residuals = models.loo_residuals.copy()
    own = np.sign(residuals) * gap * (1 - softmax.loo_likelihoods)
    loo_residuals[softmax.events] += share * (own - residuals)
    return models._replace(loo_residuals=loo_residuals, softmax=softmax, share=share)


def _balancing_powers(log: Log, weights: Floats) -> Floats:
    """Importance weights that add up to each arm's effective number of events.

    A logger that read the context showed an arm to other users than a context-free policy would.
    """
    scaled = weights / weights.max()
    sums, squares = (np.bincount(log.actions, scaled**power)[log.actions] for power in (1, 2))
    return scaled * sums / squares.clip(1e-300)


def _design_effects(log: Log, clusters: Indices) -> Floats:
    """Kish's 1 + (n − 1)ρ, for the n events that share an event's cluster and arm."""
    means = np.bincount(log.actions, log.rewards, log.n_arms) / log._arm_counts.clip(1)
    residuals = (log.rewards - means[log.actions]) / np.ptp(log.rewards)
    pairs = clusters.astype(np.int64) * log.n_arms + log.actions
    _, cells, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    products = np.square(np.bincount(cells, residuals)).sum() - residuals @ residuals
    most = (sizes @ (sizes - 1)) * np.mean(residuals**2)
    return 1 + (sizes[cells] - 1) * (np.clip(products / most, 0, 1) if most else 0.0)


def _error(fit: Fit) -> float:
    charge = 1 + _SPLIT_COST * fit.n_selected / len(fit.loo_residuals)
    return float(fit.powers @ np.square(fit.loo_residuals) * charge)


def _nonlinear(
    log: Log, linear: Stationary, rng: np.random.Generator, label: str | None
) -> Iterator[Stationary]:
    features = linear.features
    if features.size > 1:
        for richer in (RadialBasisFeatures(features, rng), TreeFeatures(features, log)):
            if _would_help(log, linear, richer, _SIGMAS):
                yield _refit(log, linear, richer, label)


def _time_varying(
    log: Log, linear: Stationary, stationary: Stationary, drifts: bool, label: str | None
) -> Iterator[Fit]:
    """The best model of each kind of change: of the arms' levels, of their slopes, and sudden."""
    base, width = stationary.features, linear.features.size
    few = [knots for knots in _KNOTS if 1 < width <= _MOST_VARYING_FEATURES / knots]
    tested = [TimeVaryingFeatures(base, knots) for knots in (_TESTED_KNOTS, _KNOTS[-2])]
    tested += [TimeVaryingFeatures(base, knots, width) for knots in few[:2][-1:]]
    helps = (_would_help(log, stationary, each, _SIGMAS_OF_CHANGE) for each in tested)
    if not (drifts or any(helps)):
        return
    announce_if_long("Fitting the drift of the rewards", _FITS_FOR_DRIFT * stationary.seconds)
    for moving, counts in ((1, _KNOTS), (width, few)):
        splines = (TimeVaryingFeatures(base, knots, moving) for knots in counts)
        yield from _while_improving(_refit(log, stationary, each, label) for each in splines)
    changes = find_change_points(log, linear)
    changes = changes[: max(_MOST_PIECEWISE_VALUES // (log.n_arms * base.size**2) - 1, 0)]
    kept = range(len(changes), 0, -1 - len(changes) // 8)
    fits = (PiecewiseRegression(log, stationary, changes[:count], label) for count in kept)
    yield from _while_improving(fits)


def _while_improving(fits: Iterable[Fit]) -> Iterator[Fit]:
    """The fits, until two in a row have failed to beat the best so far."""
    errors = []
    for fit in fits:
        yield fit
        errors.append(_error(fit))
        if np.argmin(errors) < len(errors) - 2:
            return


def _refit(log: Log, like: Stationary, features: Features, label: str | None) -> Stationary:
    features.fill_cache()
    return type(like)(log, features, like.powers, label)


def _would_help(log: Log, fit: Stationary, features: Features, sigmas: float) -> bool:
    """A score test, much cheaper than a fit: do an arm's errors follow the added features?"""
    events, loo_residuals = features.sampled, fit.powers * fit.loo_residuals
    linear, added = np.hsplit(features[events], [fit.features.size])
    added = added - linear @ np.linalg.lstsq(linear.T @ linear, linear.T @ added, 1e-13)[0]
    terms = added * (loo_residuals[events, None] / np.abs(loo_residuals).max())
    agreement = variance = 0.0
    for arm in np.unique(log.actions[events]):
        own = terms[log.actions[events] == arm]
        if log.clusters is not None:
            own = cluster_sums(own, log.clusters[events][log.actions[events] == arm])
        lengths = np.square(own).sum(axis=1)
        # Sums over pairs of events or clusters, of the product of their terms and of its square.
        agreement += np.square(own.sum(axis=0)).sum() - lengths.sum()
        variance += 2 * (np.square(own.T @ own).sum() - np.square(lengths).sum())
    return bool(agreement > sigmas * np.sqrt(max(variance, 0.0)))
