"""A simulated stand-in for Yahoo's R6A and R6B: a news front page whose truth is known.

Its shape follows the data sets' descriptions, and nothing in it is fitted to a paper's results.
A user belongs to five clusters, by degrees (R6A) or wholly to a hidden one that shows through
binary features (R6B). The click probability is the article's quality, times its fading with age,
times the clusters' taste for it.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.yahoo_datasets import KINDS
from rebandit.checks import Floats, Indices
from rebandit.logs.contexts import Contexts, SparseContexts
from rebandit.logs.log import Log
from rebandit.logs.pools import from_portions, pool_of, portions, window

# From the data sets' descriptions.
CLICK_RATE = 0.035
POOL_SIZES = {"r6a": (18, 22), "r6b": (30, 40)}
CLUSTERS = 5
FEATURES_SET = 20

# Where the descriptions are silent: round numbers, chosen before any policy was run.
QUALITY_SPREAD = 0.4  # standard deviation of the logarithm
TASTE_SHAPE = 2.0  # of a Dirichlet over the clusters: the lower, the more tastes differ
MEMBERSHIP_SHAPE = 0.3  # likewise: most users lean to one cluster
ANONYMOUS_SHARE = 0.1  # R6B's users with only the constant

_FIRST_ARTICLE = 900_001
_BLOCK_VISITS = 2**16


class FrontPage:
    """`visits` visits in `n_portions` portions of constant pool, of exponential lengths.

    At each change of pool one article arrives and up to two leave, the older the likelier. An
    article's click rate halves over a typical stay.

    >>> page = FrontPage("r6b", visits=1000, n_portions=4, seed=0)
    >>> [len(log) for log in page.logs(0, 1000)] == np.diff(page.pools.starts).tolist()
    True
    """

    def __init__(self, dataset: str, visits: int, n_portions: int, seed: int) -> None:
        self.kind = KINDS[checks.option("dataset", dataset, list(KINDS))]
        checks.count("visits", visits, low=checks.count("portions", n_portions))
        self.seed = seed
        rng = seeds.generator(seed, "front page", dataset)
        lengths = 1 + rng.multinomial(visits - n_portions, rng.dirichlet(np.ones(n_portions)))
        low, high = POOL_SIZES[dataset]
        self._typical_stay = (low + high) // 2
        self.pools = from_portions(lengths, _turn_over(low, high, n_portions, rng))
        self.n_arms = self._typical_stay + n_portions - 1
        self.arm_names = range(_FIRST_ARTICLE, _FIRST_ARTICLE + self.n_arms)
        self._tastes = CLUSTERS * rng.dirichlet(np.full(CLUSTERS, TASTE_SHAPE), self.n_arms)
        self._qualities = rng.lognormal(0, QUALITY_SPREAD, self.n_arms)
        uniform_rates = [self.click_rates(portion).mean() for portion in range(n_portions)]
        self._qualities *= CLICK_RATE / np.average(uniform_rates, weights=lengths)
        others = self.kind.n_features - 1
        share = (FEATURES_SET - 1) / (1 - ANONYMOUS_SHARE) / others
        # Out of 256, so that one random byte decides a feature.
        self._feature_odds = (255 * rng.beta(1, max(1, 1 / share - 1), (CLUSTERS, others))).round()

    def click_rates(self, portion: int) -> Floats:
        """The click probability, for each article of a portion's pool and each cluster."""
        pool = pool_of(self.pools, portion)
        ages = portion + self._typical_stay - 1 - pool
        rates = self._qualities[pool] * 0.5 ** (ages / self._typical_stay)
        return rates[:, np.newaxis] * self._tastes[pool]

    def users(self, count: int, rng: np.random.Generator) -> tuple[Contexts, Floats]:
        """Fresh users: their features, and their memberships of the clusters."""
        if not self.kind.sparse:
            # Six decimals, as the files have them.
            memberships = rng.dirichlet(np.full(CLUSTERS, MEMBERSHIP_SHAPE), count).round(6)
            return np.column_stack([np.ones(count), memberships]), memberships
        clusters = rng.integers(CLUSTERS, size=count)
        draws = rng.integers(256, size=(count, self.kind.n_features - 1), dtype=np.uint8)
        is_set = np.ones((count, self.kind.n_features), dtype=bool)
        is_set[:, 1:] = draws < self._feature_odds.astype(np.uint8)[clusters]
        is_set[rng.random(count) < ANONYMOUS_SHARE, 1:] = False
        entries = np.flatnonzero(is_set)
        offsets = np.searchsorted(entries, np.arange(count + 1) * self.kind.n_features)
        columns = (entries % self.kind.n_features).astype(np.uint16)
        return SparseContexts(offsets, columns, self.kind.n_features), np.eye(CLUSTERS)[clusters]

    def logs(self, start: int, stop: int) -> Iterator[Log]:
        """Visits `start` up to `stop` under uniform logging, as a series of short logs."""
        for portion, first, last in self.spans(start, stop):
            pool, rates = pool_of(self.pools, portion), self.click_rates(portion)
            for begin, end in pairwise([*range(first, last, _BLOCK_VISITS), last]):
                rng = seeds.generator(self.seed, "visits", self.kind.name, begin)
                contexts, memberships = self.users(end - begin, rng)
                shown = rng.integers(len(pool), size=end - begin)
                clicks = rng.random(end - begin) < (rates[shown] * memberships).sum(axis=1)
                pools = window(self.pools, begin, end)
                yield Log(contexts, pool[shown], clicks, pools=pools, arm_names=self.arm_names)

    def spans(self, start: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """The number, first visit and end of each portion, cut to visits `start` up to `stop`."""
        for portion, (first, last, _) in enumerate(portions(self.pools)):
            if max(first, start) < min(last, stop):
                yield portion, max(first, start), min(last, stop)


def _turn_over(low: int, high: int, n_portions: int, rng: np.random.Generator) -> list[Indices]:
    """Each portion's pool. Articles are numbered as they arrive."""
    first_size = (low + high) // 2
    pools = [np.arange(first_size, dtype=np.int32)]
    for newest in range(first_size, first_size + n_portions - 1):
        pool = pools[-1]
        size = np.clip(len(pool) + rng.integers(-1, 2), low, high)
        weights = (newest - pool) ** 2.0
        leaving = rng.choice(pool, len(pool) + 1 - size, replace=False, p=weights / weights.sum())
        pools.append(np.append(np.setdiff1d(pool, leaving), newest).astype(np.int32))
    return pools
