"""Drawing pages of distinct arms: from a learner's state, or from tiers of weights."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from rebandit.checks import Floats, Indices, Offsets, frozen
from rebandit.errors import InputError
from rebandit.kernels.loop import Loop, is_compiled
from rebandit.kernels.pages import fill_page, rank_probabilities
from rebandit.kernels.protocol import State, offer
from rebandit.policies.learner import Learner
from rebandit.service.draws import tied

_NO_SCORES = np.empty(0)
# Each learner's loop, given its state alone. Looking that up takes longer than drawing a page.
_BOUND: WeakKeyDictionary[Learner, Callable[..., None]] = WeakKeyDictionary()


def draw_pages(
    learner: Learner, contexts: Floats, count: int, k: int = 1, scores: Floats = _NO_SCORES
) -> tuple[Indices, Floats]:
    """`count` pages for each context, and what each left in a compiled state's `scores`."""
    state, context, pool = learner._state, learner._context, frozen(learner._pool, np.int32)
    pages = np.empty((len(contexts), count, k), np.int32)
    kept, rest = np.empty((len(contexts), len(scores))), np.empty_like(pool)
    try:
        if is_compiled(state):
            data = frozen(contexts, float), context, pool, rest, pages, scores, kept
            if learner not in _BOUND:
                bound: Any = _fill.bind(state, *data)
                _BOUND[learner] = partial(bound.func, *bound.args[: -len(data)])
            _BOUND[learner](*data)
        else:
            pages[:] = [_fill_together(state, each, pool, count, k) for each in contexts]
    except BaseException as error:
        learner._offer_again()  # it may have been left with part of the pool
        if isinstance(error, FloatingPointError):
            raise InputError(str(error)) from None
        raise
    return pages, kept


@Loop
def _fill(
    state: State,
    contexts: Floats,
    context: Floats,
    pool: Indices,
    rest: Indices,
    pages: Indices,
    scores: Floats,
    kept: Floats,
) -> None:
    for row in range(len(contexts)):
        for feature in range(len(context)):
            context[feature] = contexts[row, feature]
        for draw in range(pages.shape[1]):
            fill_page(state, context, pool, rest, pages[row, draw])
        for place in range(len(scores)):
            kept[row, place] = scores[place]


def _fill_together(
    state: State, context: Floats, pool: Indices, count: int, k: int
) -> list[list[int]]:
    """In Python a new pool costs more than a selection, so pages that begin alike share theirs."""
    groups = [(list[int](), pool, count)]
    for _ in range(k):
        earlier, groups = groups, []
        for page, before, size in earlier:
            offer(state, rest := before[before != page[-1]] if page else before)
            drawn = Counter([state.select(context, rest) for _ in range(size)])
            groups += [([*page, arm], rest, times) for arm, times in drawn.items()]
    offer(state, pool)
    return [page for page, _, size in groups for _ in range(size)]


def draw_by_tiers(
    tiers: Iterator[Floats], k: int, rng: np.random.Generator
) -> tuple[Offsets, Floats]:
    """A page drawn from one tier after another, and each arm's probability in each slot."""
    page, slots = list[int](), list[Floats]()
    while room := k - len(page):
        weights = next(tiers).ravel()
        arms, shares = weights.nonzero()[0], weights / weights.sum()
        n_later = min(len(arms), room) - 1
        is_uneven = n_later and np.ptp(shares[arms])
        slots += [shares, *(_later(shares.tobytes(), n_later) if is_uneven else [shares] * n_later)]
        if len(arms) > 1:  # sorting with Gumbel noise is drawing without replacement
            arms = arms[np.argsort(-np.log(weights[arms]) - rng.gumbel(size=len(arms)))]
        page += arms[:room].tolist()
    return np.array(page), np.array(slots)


@lru_cache(maxsize=16)
def _later(shares: bytes, count: int) -> Floats:
    """The probabilities in the slots after the first. Many policies give every row the same."""
    rows = np.tile(np.frombuffer(shares), (count, 1))
    return rank_probabilities(rows, np.arange(1, count + 1, dtype=np.int32))


def tiers_of_ties(scores: Floats) -> Iterator[Floats]:
    """The arms of the best score, then those of the next. It uses the scores up."""
    while True:
        yield (best := tied(scores)).astype(float)
        scores[best] = -np.inf
