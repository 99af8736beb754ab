"""A learner's runs on the log's contexts, each in a world drawn from the reward model."""

import threading
from dataclasses import dataclass

import numpy as np

from rebandit import seeds
from rebandit.checks import Floats, Offsets
from rebandit.evaluation.events import start_on
from rebandit.evaluation.reward_model import RewardModel
from rebandit.evaluation.simulate import play
from rebandit.logs.log import Log
from rebandit.logs.pools import stretches, window
from rebandit.parallel import parallel_map
from rebandit.policies.base import Policy

_BLOCK_VALUES = 2**19
_CURVE_POINTS = 100


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """Totals over each stretch of steps that ends at one of `steps`, with a row for each run.

    `earned` is the reward expected in the run's world, and `credited` what the posterior mean
    expects of the same choices. At the steps where the learner chose the logged arm, `matched` sums
    the importance weights and `missed` the weighted errors of the world's prediction. `matches`
    counts those steps for each event of the log.
    """

    steps: Offsets
    earned: Floats
    credited: Floats
    matched: Floats
    missed: Floats
    matches: Offsets


def rehearse(
    policy: Policy,
    log: Log,
    model: RewardModel,
    weights: Floats,
    horizon: int,
    runs: int,
    seed: int,
    threads: int | None = None,
    label: str | None = None,
) -> Rehearsal:
    """Make `runs` fresh runs. For one seed, all policies meet the same worlds, events and luck."""
    steps = np.unique(np.ceil(np.linspace(0, horizon, _CURVE_POINTS + 1)[1:]).astype(np.int64))
    # Each stretch of constant pool keeps its share of the horizon, which may be no step at all.
    bounds = np.round(log.pools.starts * (horizon / len(log))).astype(np.int64)
    visited = np.diff(bounds) > 0
    sizes = np.diff(log.pools.offsets)
    pools = stretches(
        np.unique(bounds),
        np.concatenate([[0], sizes[visited].cumsum()]),
        log.pools.arms[np.repeat(visited, sizes)],
    )
    firsts, lengths = log.pools.starts[:-1][visited], np.diff(log.pools.starts)[visited]
    block = max(1, _BLOCK_VALUES // max(log.n_arms, log.n_features))
    matches = np.zeros(len(log), dtype=np.int64)
    contexts = log.contexts if policy.uses_context else np.empty((len(log), 0))
    counting = threading.Lock()

    def run(index: int) -> Floats:
        rng = seeds.generator(seed, "world", index)
        world = model.posterior.draw(rng)
        state, _ = start_on(policy, log, seeds.generator(seed, "policy", index))
        order = _shuffled_within(log.pools.starts, rng)
        totals = np.zeros((4, len(steps)))
        for start in range(0, horizon, block):
            now = np.arange(start, min(start + block, horizon))
            portions = np.searchsorted(pools.starts, now, side="right") - 1
            events = order[firsts[portions] + (now - pools.starts[portions]) % lengths[portions]]
            rows = model.features[events]
            scores = rows @ world.T
            on_offer = window(pools, start, start + len(now))
            arms = play(policy, state, contexts[events], model.rewards(scores, rng), on_offer)
            earned = model.expected(scores[now - start, arms])
            credited = model.expected(np.einsum("ij,ij->i", rows, model.posterior.means[arms]))
            hits = np.flatnonzero(arms == log.actions[events])
            points, kept = np.searchsorted(steps, now, side="right"), events[hits]
            errors = log.rewards[kept] - earned[hits]
            totals[0] += np.bincount(points, earned, len(steps))
            totals[1] += np.bincount(points, credited, len(steps))
            totals[2] += np.bincount(points[hits], weights[kept], len(steps))
            totals[3] += np.bincount(points[hits], weights[kept] * errors, len(steps))
            with counting:
                np.add.at(matches, kept, 1)
        return totals

    totals = np.array(parallel_map(run, range(runs), threads, label))
    return Rehearsal(steps, totals[:, 0], totals[:, 1], totals[:, 2], totals[:, 3], matches)


def _shuffled_within(starts: Offsets, rng: np.random.Generator) -> Offsets:
    """Every event once, each stretch of constant pool in its place and in a random order."""
    order = rng.permutation(int(starts[-1]))
    if len(starts) == 2:
        return order
    return order[np.argsort(np.searchsorted(starts, order, side="right"), kind="stable")]
