"""The study's environments. Those `held_out` played no part in developing `evaluate`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rebandit._utils import seeds
from rebandit_papers.environments import behaviour, drifting, stationary
from rebandit_papers.environments.labelled import read_labelled
from rebandit_papers.environments.news import WITH_CONSTANT, draw_news_model
from rebandit_papers.environments.sample import Environment


class Recipe(NamedTuple):
    """`make` takes the path of the `data` in resources/, or a generator if there is none."""

    make: Callable[..., Environment]
    data: str | None = None
    held_out: bool = False
    drifts: bool = False


_read_noisy = partial(read_labelled, right=0.7, wrong=0.1)
# At R6B's full width, the search for BRED's bandwidth alone would take hours.
_read_visits = partial(behaviour.read_web_visits, n_arms=20, n_others=24)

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
    "equal_arms": Recipe(stationary.draw_equal_arms),
    "digits": Recipe(read_labelled, "labelled/digits.csv.gz", held_out=True),
    "noisy_vowel": Recipe(_read_noisy, "labelled/vowel.csv.gz", held_out=True),
    "shuttle": Recipe(read_labelled, "labelled/shuttle.csv.gz", held_out=True),
    "insurance": Recipe(behaviour.read_insurance, "behaviour/insurance.csv.gz", held_out=True),
    "ratings": Recipe(stationary.draw_ratings, held_out=True),
    "seasons": Recipe(drifting.draw_seasons, held_out=True, drifts=True),
}


def make_instances(name: str, count: int, data: list[str], seed: int) -> list[Environment]:
    """`count` random instances of a simulated environment, or the one that a data file is."""
    make = ENVIRONMENTS[name].make
    if data:
        return [make(data[0])]
    return [make(seeds.generator(seed, "study", name, index)) for index in range(count)]
