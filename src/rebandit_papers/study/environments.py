"""The study's environments. Those `held_out` played no part in developing `evaluate`."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.logs.log import Log
from rebandit_papers.environments import awkward, behaviour, drifting, stationary
from rebandit_papers.environments.labelled import read_labelled
from rebandit_papers.environments.news import WITH_CONSTANT, draw_news_model
from rebandit_papers.environments.sample import Environment


class Recipe(NamedTuple):
    """`make` takes the path of the `data` in resources/, or a generator if there is none.

    If `futile`, no policy beats any other. `kept` gives each event's probability of staying in a
    weighted log. An environment that names a `logger` has that one case, with its `learners`.
    """

    make: Callable[..., Environment]
    data: str | None = None
    held_out: bool = False
    drifts: bool = False
    futile: bool = False
    kept: Callable[[Log], Floats] | None = None
    logger: str | None = None
    learners: tuple[str, str] = ("linucb", "default")


_read_noisy = partial(read_labelled, right=0.7, wrong=0.1)
# At R6B's full width, the search for BRED's bandwidth alone would take hours.
_read_visits = partial(behaviour.read_web_visits, n_arms=20, n_others=24)
_read_unscaled = partial(read_labelled, scaled=False)
_one_case = partial(Recipe, logger="uniform")
_fresh = partial(_one_case, held_out=True)
_WITH_UCB = ("default", "ucb")


def _logistic(
    n_arms: int, n_features: int, ctr: float, **others: Any
) -> Callable[..., Environment]:
    return partial(awkward.draw_logistic, n_arms=n_arms, n_features=n_features, ctr=ctr, **others)


def _returning(draw: Callable[..., Environment], visits: int) -> Callable[..., Environment]:
    return partial(awkward.returning, draw=draw, visits=visits)


def _thinned(log: Log, share: float) -> Floats:
    return np.where(log.rewards > 0, 1.0, share)


def _surveyed(log: Log, odds: float) -> Floats:
    """Users above the median of the first feature are so many times likelier to be asked."""
    first = np.asarray(log.contexts)[:, 0]
    return np.where(first > np.median(first), 1.0, 1 / odds)


ENVIRONMENTS = {
    "news": Recipe(partial(draw_news_model, **WITH_CONSTANT)),
    "letter": Recipe(read_labelled, "labelled/letter.csv.gz"),
    "satimage": Recipe(read_labelled, "labelled/satimage.csv.gz"),
    "rare_clicks": Recipe(stationary.draw_rare_clicks),
    "segments": Recipe(stationary.draw_segments),
    "products": Recipe(stationary.draw_products),
    "noisy_letter": Recipe(_read_noisy, "labelled/letter.csv.gz"),
    "noisy_satimage": Recipe(_read_noisy, "labelled/satimage.csv.gz"),
    "web_visits": Recipe(_read_visits, "behaviour/msweb.csv.gz"),
    "revenue": Recipe(stationary.draw_revenue),
    "changing_news": Recipe(partial(drifting.draw_changing_news, **WITH_CONSTANT), drifts=True),
    "equal_arms": Recipe(stationary.draw_equal_arms, futile=True),
    "digits": Recipe(read_labelled, "labelled/digits.csv.gz"),
    "noisy_vowel": Recipe(_read_noisy, "labelled/vowel.csv.gz", held_out=True),
    "shuttle": Recipe(read_labelled, "labelled/shuttle.csv.gz", held_out=True),
    "insurance": Recipe(behaviour.read_insurance, "behaviour/insurance.csv.gz", held_out=True),
    "ratings": Recipe(stationary.draw_ratings, held_out=True),
    "seasons": Recipe(drifting.draw_seasons, drifts=True),
    "noise_2": _one_case(_logistic(2, 9, 0.1), futile=True),
    "noise_30": _one_case(_logistic(30, 9, 0.1), futile=True, learners=_WITH_UCB),
    "noise_100": _one_case(_logistic(100, 9, 0.1), futile=True),
    "noise_300": _one_case(_logistic(300, 4, 0.1), futile=True, learners=_WITH_UCB),
    "users_aa": Recipe(
        _returning(_logistic(2, 2, 0.2), 20), futile=True, logger="by_user", learners=_WITH_UCB
    ),
    "users": _one_case(_returning(stationary.draw_segments, 10)),
    "survey": _one_case(
        _logistic(4, 3, 0.1, spreads=(0.3, 1, 0.8)), kept=partial(_surveyed, odds=10)
    ),
    "thinned": _one_case(
        _logistic(5, 4, 0.03, spreads=(0.3, 0.3, 0.5)),
        kept=partial(_thinned, share=0.1),
        learners=_WITH_UCB,
    ),
    "unscaled_digits": _one_case(_read_unscaled, "labelled/digits.csv.gz"),
    "units": _one_case(_logistic(4, 3, 0.2, spreads=(0.2, 0.3, 0.8), decades=7)),
    "favourites": _one_case(
        partial(awkward.favourites, n_arms=8, low=0.02, high=0.08, popular=0.04)
    ),
    "faint_tastes": _one_case(_logistic(12, 12, 0.35, spreads=(0.25, 0.8, 0.35))),
    "few_clicks": _one_case(_logistic(34, 5, 0.005, spreads=(0.3, 0.3, 0.3)), learners=_WITH_UCB),
    "noise_5": _fresh(_logistic(5, 20, 0.02), futile=True),
    "noise_50": _fresh(partial(awkward.draw_equal_revenue, n_arms=50), futile=True),
    "noise_200": _fresh(_logistic(200, 3, 0.4, spreads=(0, 0.7, 0)), futile=True, logger="skewed"),
    "households_aa": _fresh(_returning(_logistic(4, 3, 0.3), 40), futile=True, logger="by_user"),
    "households": _fresh(
        _returning(stationary.draw_products, 25), logger="skewed", learners=_WITH_UCB
    ),
    "surveyed_ratings": _fresh(stationary.draw_ratings, kept=partial(_surveyed, odds=5)),
    "thinned_revenue": _fresh(stationary.draw_revenue, kept=partial(_thinned, share=0.25)),
    "thinned_noise": _fresh(_logistic(8, 4, 0.02), futile=True, kept=partial(_thinned, share=0.05)),
    "unscaled_vowel": _fresh(_read_unscaled, "labelled/vowel.csv.gz"),
    "unscaled_shuttle": _fresh(_read_unscaled, "labelled/shuttle.csv.gz"),
    "other_units": _fresh(
        _logistic(7, 6, 0.1, spreads=(0.3, 0.5, 0.6), decades=4), logger="adaptive"
    ),
    "many_favourites": _fresh(
        partial(awkward.favourites, n_arms=14, low=0.1, high=0.3, popular=0.16)
    ),
    "faint_signals": _fresh(_logistic(6, 20, 0.5, spreads=(0.1, 0.3, 0.3)), logger="skewed"),
    "scarce_clicks": _fresh(_logistic(8, 3, 0.01, spreads=(0.5, 0.5, 0.5)), learners=_WITH_UCB),
    "wandering": _fresh(drifting.draw_wandering, drifts=True, learners=_WITH_UCB),
}


def make_instances(name: str, count: int, data: list[str], seed: int) -> list[Environment]:
    """`count` random instances of a simulated environment, or the one that a data file is."""
    make = ENVIRONMENTS[name].make
    if data:
        return [make(data[0])]
    return [make(seeds.generator(seed, "study", name, index)) for index in range(count)]
