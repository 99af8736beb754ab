"""Choosing the model of a log's rewards, from the log alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import ndtr

from rebandit._utils import seeds
from rebandit._utils.parallel import announce_if_long, progress_bar
from rebandit.checks import Floats, Offsets
from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.reward_models.change_points import PiecewiseRegression, find_change_points
from rebandit.reward_models.features import Features, RadialBasisFeatures, TimeVaryingFeatures
from rebandit.reward_models.powers import likelihood_powers
from rebandit.reward_models.regression import Linear, Probit
from rebandit.reward_models.score_tests import KNOTS, evidence, follows_time, knots_for_slopes
from rebandit.reward_models.softmax import NoisySoftmax, support_for_softmax
from rebandit.reward_models.tree import TreeFeatures

Stationary = Linear | Probit
Fit = Stationary | PiecewiseRegression

_SIGMAS = 2.5
# A split was selected on the events that score it. This is its gain from noise, in squared errors.
_SPLIT_COST = 6.0
_DRAWS, _DRAWS_BETWEEN_LOOKS, _HOPELESS = 80, 10, 1e-3
_FITS_FOR_DRIFT = 25  # what the search among changing models costs, in stationary fits
_MOST_PIECEWISE_VALUES = 2**23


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


class Model(NamedTuple):
    """`loo_residuals` are the events' rewards less what it predicts from the other events."""

    posterior: RewardModel
    loo_residuals: Floats
    time_varying: bool
    features: Features  # the linear ones
    n_selected: int = 0
    mean: Floats | None = None  # of the draws, if the scores are linear in them


def fit_reward_model(
    log: Log, weights: Floats, contextual: bool, seed: int, label: str | None, drifts: bool = False
) -> Model:
    """The model that best predicts each reward from the others.

    Unless `contextual`, it knows only the arms. Models that follow time are tried if the log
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
    powers = likelihood_powers(log, None if contextual else weights)
    linear = (Probit if two_valued else Linear)(log, features, powers, label)
    stationary = min([linear, *_nonlinear(log, linear, rng, label)], key=_error)
    best = min([stationary, *_time_varying(log, linear, stationary, drifts, label)], key=_error)
    varying = best is not stationary
    return Model(best, best.loo_residuals, varying, features, best.n_selected, best.mean)


def fit_rival(
    log: Log, regression: Model, weights: Floats, seed: int, label: str | None
) -> tuple[Model, float, float] | None:
    """The softmax model, the probability that it predicts better, and the log's support for it."""
    support = support_for_softmax(log, regression.features, weights)
    if support is None:
        return None
    softmax = NoisySoftmax(log, regression.features, weights, seeds.generator(seed, "softmax"))
    residuals, gap = regression.loo_residuals[softmax.events], np.ptp(log.rewards)
    likelihoods = (1 - np.abs(residuals) / gap).clip(1e-12)
    with progress_bar(_DRAWS, label) as bar:
        for _ in range(_DRAWS // _DRAWS_BETWEEN_LOOKS):
            for _ in range(_DRAWS_BETWEEN_LOOKS):
                softmax.sample()
                bar.update()
            gains = np.log(softmax.loo_likelihoods / likelihoods)
            lead = gains.sum() + _SPLIT_COST / 2 * regression.n_selected
            share = float(ndtr(lead / (gains.std() * np.sqrt(len(gains)) + 1e-12)))
            if share < _HOPELESS:
                return None
    loo_residuals = regression.loo_residuals.copy()
    loo_residuals[softmax.events] = np.sign(residuals) * gap * (1 - softmax.loo_likelihoods)
    return Model(softmax, loo_residuals, False, regression.features), share, support


def _error(fit: Fit) -> float:
    charge = 1 + _SPLIT_COST * fit.n_selected / len(fit.loo_residuals)
    return float(fit.powers @ np.square(fit.loo_residuals) * charge)


def _nonlinear(
    log: Log, linear: Stationary, rng: np.random.Generator, label: str | None
) -> Iterator[Stationary]:
    features = linear.features
    if features.size > 1:
        for richer in (RadialBasisFeatures(features, rng), TreeFeatures(features, log)):
            if evidence(log, features, richer, linear.powers * linear.loo_residuals) > _SIGMAS:
                yield _refit(log, linear, richer, label)


def _time_varying(
    log: Log, linear: Stationary, stationary: Stationary, drifts: bool, label: str | None
) -> Iterator[Fit]:
    """The best model of each kind of change: of the arms' levels, of their slopes, and sudden."""
    base, width = stationary.features, linear.features.size
    if not (drifts or follows_time(log, base, width, stationary.powers * stationary.loo_residuals)):
        return
    announce_if_long("Fitting the drift of the rewards", _FITS_FOR_DRIFT * stationary.seconds)
    for moving, counts in ((1, KNOTS), (width, knots_for_slopes(width))):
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
