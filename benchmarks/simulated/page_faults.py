"""Simulated logs of pages, sound and misleading. Each row of an `Environment` is a page."""

import numpy as np

import rebandit as rb


def page_log(env, arms, propensities, has_pages, users=None):
    """`arms` and `propensities` have a row for each page. Each slot halves the rate of clicks."""
    pages, slots = np.divmod(np.arange(arms.size), arms.shape[1])
    clicks = env.rng.random(arms.size) < env.means[pages, arms.ravel()] / 2**slots
    return rb.Log(
        *(env.x[pages], arms.ravel(), clicks, env.n_arms),
        propensities=None if propensities is None else propensities.ravel(),
        positions=slots + 1,
        pages=pages if has_pages else None,
        clusters=None if users is None else users[pages],
    )


def shuffled(env, n_slots):
    return env.rng.random(env.means.shape).argsort()[:, :n_slots]


def ranked(env, n_slots, scores, exploration):
    """The best arms, or with some probability a random page; and each one's propensity."""
    best = np.argsort(-np.broadcast_to(scores, env.means.shape))[:, :n_slots]
    arms = np.where(env.rng.random((env.size, 1)) < exploration, shuffled(env, n_slots), best)
    return arms, (1 - exploration) * (arms == best) + exploration / env.n_arms


def drawn(env, n_slots, weights):
    """Arms drawn without replacement, and each one's probability given those before it."""
    arms = (env.rng.exponential(size=env.means.shape) / weights).argsort()[:, :n_slots]
    return arms, weights[arms] / (1 - weights[arms].cumsum(axis=1) + weights[arms])


def by_user(env, n_slots, has_pages):
    users = np.arange(env.size) // 10
    return page_log(env, shuffled(env, n_slots)[users], None, has_pages, users)


def whole_pages(env, n_slots):
    arms, conditional = drawn(env, n_slots, env.uneven())
    return arms, np.repeat(conditional.prod(axis=1), n_slots)


def logging(pages):
    return lambda env, n_slots, has_pages: page_log(env, *pages(env, n_slots), has_pages)


SOUND = {
    "uniform pages": logging(lambda env, k: (shuffled(env, k), None)),
    "uniform pages, stated": logging(lambda env, k: ranked(env, k, env.even(), 1)),
    "one ranking, 30% random": logging(lambda env, k: ranked(env, k, env.uneven(), 0.3)),
    "rankings by context, 30% random": logging(lambda env, k: ranked(env, k, env.scores, 0.3)),
    "rankings by context, 3% random": logging(lambda env, k: ranked(env, k, env.scores, 0.03)),
    "each user keeps a page": by_user,
}
# Each has some words of its warning.
MISLEADING = {
    "one ranking, 70% random, unstated": (
        logging(lambda env, k: (ranked(env, k, env.uneven(), 0.7)[0], None)),
        "in slot",
    ),
    "rankings by context, unstated": (
        logging(lambda env, k: (ranked(env, k, env.scores, 0.3)[0], None)),
        "in slot",
    ),
    "uniform, given the earlier slots": (
        logging(lambda env, k: drawn(env, k, env.even())),
        "conditional on the earlier slots",
    ),
    "skewed, given the earlier slots": (
        logging(lambda env, k: drawn(env, k, env.uneven())),
        "conditional on the earlier slots",
    ),
    "the probability of any slot": (
        logging(lambda env, k: (shuffled(env, k), np.full((env.size, k), k / env.n_arms))),
        "too large by the number of slots",
    ),
    "the whole page's probability": (logging(whole_pages), "the whole page"),
}
