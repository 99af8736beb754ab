"""Nicol et al.'s Figure 3: replay and BRED on subsamples of each portion of constant pool."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.errors import InputError
from rebandit.evaluation.bred_loop import tally_bred
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.logs.log import Log
from rebandit.logs.pools import portions
from rebandit.policies.base import Policy


def score_portions(
    policy: Policy,
    log: Log,
    *,
    permutations: int,
    subsamples: int,
    replicates: int,
    seed: int,
    share: slice = slice(None),
) -> pd.DataFrame:
    """A row for each portion, subsample and method, with the estimate and the portion's truth.

    A portion of T visits and K articles stands alone. Its truth is the mean of replay over
    permutations of all its visits; the methods get T/K of them, drawn without replacement. An
    estimate is NaN where nothing was accepted. `share` picks the portions to score.
    """
    if policy.uses_context:
        raise InputError("the portions are scored without their contexts: use UCB")
    rows: list[dict[str, Any]] = []
    for number, (start, stop, pool) in list(enumerate(portions(log.pools)))[share]:
        arms = np.searchsorted(pool, log.actions[start:stop]).astype(np.int32)
        portion = _Portion(arms, np.array(log.rewards[start:stop]), len(pool), seed, number)
        facts = {"portion": number, "size": stop - start, "articles": len(pool)}
        truth = portion.truth(policy, permutations)
        rows += (
            {**facts, "subsample": index, "series": series, "estimate": estimate, "truth": truth}
            for index in range(subsamples)
            for series, estimate in portion.estimates(policy, index, replicates)
        )
    columns = ["portion", "size", "articles", "subsample", "series", "estimate", "truth"]
    return pd.DataFrame(rows, columns=columns)


class _Portion:
    def __init__(self, arms: Any, clicks: Any, n_arms: int, seed: int, number: int) -> None:
        self.arms, self.clicks, self.n_arms = arms, clicks, n_arms
        self.seed = seeds.derive(seed, "portion", number)

    def truth(self, policy: Policy, permutations: int) -> float:
        if self.n_arms < 2:
            return np.nan
        rng = seeds.generator(self.seed, "permutations")
        tallies = [
            tally_replay(policy, self._log(rng.permutation(len(self.arms))), self.seed + index)
            for index in range(permutations)
        ]
        return _mean_ratio(
            *zip(*((each.reward_sum, each.accepted) for each in tallies), strict=True)
        )

    def estimates(self, policy: Policy, index: int, replicates: int) -> Iterator[tuple[str, float]]:
        size = len(self.arms) // self.n_arms
        if size == 0 or self.n_arms < 2:
            yield from (("replay", np.nan), ("bred", np.nan))
            return
        rng = seeds.generator(self.seed, "subsample", index)
        sample = self._log(rng.choice(len(self.arms), size, replace=False))
        seed = seeds.derive(self.seed, "estimates", index)
        tally = tally_replay(policy, sample, seed)
        yield "replay", _mean_ratio([tally.reward_sum], [tally.accepted])
        yield "bred", _mean_ratio(*tally_bred(policy, sample, replicates, 0.0, seed, threads=1))

    def _log(self, visits: Any) -> Log:
        return Log(np.empty((len(visits), 0)), self.arms[visits], self.clicks[visits], self.n_arms)


def _mean_ratio(clicks: Any, accepted: Any) -> float:
    """The mean CTR of the runs that accepted something."""
    ratios = [won / count for won, count in zip(clicks, accepted, strict=True) if count]
    return float(np.mean(ratios)) if ratios else np.nan
