"""Pages whose every mean reward is known."""

from collections.abc import Callable
from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment

import rebandit as rb

N_ARMS, N_TYPES = 8, 4


def slot_shares(weights, n_slots: int):
    """By slot and arm, for draws without replacement, from every possible page."""
    pages = np.array(list(permutations(range(len(weights)), n_slots)))
    drawn = weights[pages]
    shares = (drawn / (weights.sum() - drawn.cumsum(axis=1) + drawn)).prod(axis=1)
    return np.array([np.bincount(arms, shares, len(weights)) for arms in pages.T])


class Shop:
    """A click rate is the item's for that type of visitor, times the slot's factor.

    A visitor's mood, which no feature shows, also scales the whole page's rates. The skewed logger
    draws items by weights that differ up to tenfold, and by the type of visitor.
    """

    def __init__(self, n_slots: int, skewed: bool) -> None:
        rng = np.random.default_rng([n_slots, skewed])
        appeal = 0.2 * rng.random(N_ARMS) + 0.35 * rng.random((N_TYPES, N_ARMS)) ** 2
        self.n_slots, self.factors = n_slots, 0.65 ** np.arange(n_slots)
        self.rates = appeal[:, None] * self.factors[:, None]  # type, slot, arm
        self.contexts = np.eye(N_TYPES)
        self._weights = 10 ** (skewed * rng.random((N_TYPES, N_ARMS)))
        self._shares = np.array([slot_shares(each, n_slots) for each in self._weights])
        self._skewed = skewed

    def log(self, n_pages: int, seed: int) -> rb.Log:
        rng = np.random.default_rng([seed, self.n_slots])
        types = rng.integers(N_TYPES, size=n_pages)
        clocks = rng.exponential(size=(n_pages, N_ARMS)) / self._weights[types]
        arms = clocks.argsort(axis=1)[:, : self.n_slots].ravel()
        pages, slots = np.divmod(np.arange(len(arms)), self.n_slots)
        cells = types[pages], slots, arms
        moods = rng.choice([0.2, 1.8], n_pages)[pages]
        clicks = rng.random(len(arms)) < moods * self.rates[cells]
        propensities = self._shares[cells] if self._skewed else None
        shown = {"propensities": propensities, "positions": slots + 1, "pages": pages}
        return rb.Log(self.contexts[types[pages]], arms, clicks, N_ARMS, **shown)

    def value(self, page_for: Callable) -> float:
        """Of a policy that gives each context one page."""
        slots = np.arange(self.n_slots)
        pages = map(page_for, self.contexts)
        return np.mean([own[slots, page] for own, page in zip(self.rates, pages, strict=True)])

    def value_of_draws(self, weights) -> float:
        return (self.rates * slot_shares(weights, self.n_slots)).sum(axis=2).mean()

    def best_page(self, context):
        return linear_sum_assignment(self.rates[context.argmax()], maximize=True)[1]

    def from_cold(self, policy, n_pages: int, seed: int) -> float:
        """What a learner earns online, if it is told the slots' factors."""
        rng, learner = np.random.default_rng(seed), policy.start(N_ARMS, N_TYPES, seed)
        earned, every = 0.0, list(range(N_ARMS))
        for kind in rng.integers(N_TYPES, size=n_pages):
            context, mood, page = self.contexts[kind], rng.choice([0.2, 1.8]), []
            for _ in range(self.n_slots):
                page.append(learner.select(context, [arm for arm in every if arm not in page]))
            for slot, arm in enumerate(page):
                earned += (rate := self.rates[kind, slot, arm])
                click = rng.random() < mood * rate
                learner.update(
                    context, arm, click * self.factors.mean() / self.factors[slot], every
                )
        return earned / (n_pages * self.n_slots)
