"""The study's worlds. Those `held_out` played no part in developing `evaluate`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rebandit._utils import seeds
from rebandit_papers.environments import amounts, behaviour, drifting, stationary
from rebandit_papers.environments.labelled import read_labelled
from rebandit_papers.environments.news import draw_news_model
from rebandit_papers.environments.sample import Environment


class World(NamedTuple):
    """`make` takes the path of the `data` in resources/, or a generator if there is none."""

    make: Callable[..., Environment]
    data: str | None = None
    held_out: bool = False
    drifts: bool = False


_read_noisy = partial(read_labelled, right=0.7, wrong=0.1)
# At R6B's full width, the search for BRED's bandwidth alone would take hours.
_read_visits = partial(behaviour.read_web_visits, n_arms=20, n_others=24)

WORLDS = {
    "news": World(draw_news_model),
    "letter": World(read_labelled, "labelled/letter.csv.gz"),
    "satimage": World(read_labelled, "labelled/satimage.csv.gz"),
    "rare_clicks": World(stationary.draw_rare_clicks),
    "segments": World(stationary.draw_segments),
    "products": World(stationary.draw_products),
    "noisy_letter": World(_read_noisy, "labelled/letter.csv.gz"),
    "noisy_satimage": World(_read_noisy, "labelled/satimage.csv.gz"),
    "web_visits": World(_read_visits, "behaviour/msweb.csv.gz"),
    "revenue": World(amounts.draw_revenue),
    "changing_news": World(drifting.draw_changing_news, drifts=True),
    "equal_arms": World(stationary.draw_equal_arms),
    "digits": World(read_labelled, "labelled/digits.csv.gz", held_out=True),
    "noisy_vowel": World(_read_noisy, "labelled/vowel.csv.gz", held_out=True),
    "shuttle": World(read_labelled, "labelled/shuttle.csv.gz", held_out=True),
    "insurance": World(behaviour.read_insurance, "behaviour/insurance.csv.gz", held_out=True),
    "ratings": World(amounts.draw_ratings, held_out=True),
    "seasons": World(drifting.draw_seasons, held_out=True, drifts=True),
}


def environments(name: str, count: int, data: list[str], seed: int) -> list[Environment]:
    """`count` random instances of a simulated world, or the one that a data file is."""
    make = WORLDS[name].make
    if data:
        return [make(data[0])]
    return [make(seeds.generator(seed, "study", name, index)) for index in range(count)]
