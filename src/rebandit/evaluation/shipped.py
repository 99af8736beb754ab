"""What the agent that would ship does: who gets which arm, and what its exploration costs."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rebandit._utils import seeds
from rebandit._utils.parallel import one_blas_thread
from rebandit.checks import Floats, Offsets
from rebandit.diagnostics.sampling import spread_events
from rebandit.evaluation.alignment import aligned
from rebandit.evaluation.baselines import BestArm
from rebandit.evaluation.decision import Gap, gap_between
from rebandit.evaluation.estimate import Estimate
from rebandit.evaluation.evaluate import Evaluator
from rebandit.evaluation.events import start_on
from rebandit.evaluation.segments import commonest_page, find_segments
from rebandit.evaluation.weights import pool_sizes
from rebandit.logs.log import Log, offered_arms, row_weights
from rebandit.policies._choices import draw_choices, uniform_share
from rebandit.policies._pretraining import PretrainingData
from rebandit.policies._served import Served
from rebandit.policies._static import StaticPolicy
from rebandit.policies.base import Policy, Problem
from rebandit.policies.best_of import BestOf
from rebandit.policies.trained import Trained

_FEWEST_EVENTS, _MOST_EVENTS, _MOST_VALUES = 2**8, 2**15, 2**24


class Segment(NamedTuple):
    """`arm_share` of its slots hold the one of its `arms` that stands for that slot."""

    rule: list[str]
    share: float
    arms: list[int]
    arm_share: float
    estimate: Estimate
    logged: float


class Shipped(NamedTuple):
    """Each arm's share of the slots, and the share of the traffic that is `random`, at a `cost`."""

    arm_shares: Floats | None
    segments: list[Segment]
    random: float
    cost: Gap


def shipped(
    evaluator: Evaluator, policy: Policy, floor: float, estimate: Estimate, only_cost: bool
) -> Shipped:
    """For a policy whose agent has this `estimate`, at the events on which that was scored."""
    log, estimator, seed = evaluator.log, evaluator._trained, evaluator.settings.seed
    policy = aligned(policy, log, evaluator._order)
    picked, least = aligned(estimate.chosen, log, evaluator._order) or policy, floor
    while isinstance(picked, Trained):
        least, picked = max(least, picked.floor), estimator.pick(picked.policy)
    exploration, least = (
        picked._mixture if isinstance(picked, Served) else (picked.without_exploration()[1], least)
    )
    uniform = uniform_share(exploration, least, sizes := pool_sizes(log))
    counts, n_slots = row_weights(log), 1 if log._slots is None else len(log._slot_names)
    events = scored = estimator.scored[counts[estimator.scored] > 0]
    most = np.clip(_MOST_VALUES // max(log.n_arms, log.n_features), _FEWEST_EVENTS, _MOST_EVENTS)
    if len(events) > most:
        events = events[spread_events(len(events), most, seeds.generator(seed, "shipped"))]
    random = float(np.average(uniform[scored], weights=counts[scored]))
    with one_blas_thread():
        # Play that is all random is priced against the best single arm.
        greedy = BestArm() if exploration == 1 and not picked.learns else _unexploring(policy)
        pair = estimator.with_exploration(greedy, uniform) if uniform.any() else None
        cost = gap_between(*pair, estimate.level, len(log)) if pair else Gap(0.0, (0.0, 0.0), None)
        if only_cost:
            return Shipped(None, [], random, cost)
        choices = _choices(_unexploring(picked), log, events, n_slots, seed)
        rules, member = list[list[str]]([[]]), np.zeros(len(log), dtype=np.int64)
        if picked.uses_context:
            rules, member = find_segments(log, events, counts[events], choices, n_slots)
        parts = [scored[member[scored] == place] for place in range(len(rules))]
        own_floor = 0.0 if isinstance(policy, Served) else floor
        estimates = estimator.by_part(policy, own_floor, member) if rules[0] else [estimate]

    # Pages may be short, so each event counts in its own slot alone.
    slots, cells = (0 * events if log._slots is None else log._slots[events]), choices.tocoo()
    cells.data = cells.data * (cells.col // log.n_arms == slots[cells.row])

    def arm_shares(weights: Floats) -> Floats:
        """A row for each slot, down to the last that these events have. They add up to 1 in all."""
        random = np.zeros(len(log))
        random[events] = weights * (uniform / sizes)[events]
        evenly = np.add.reduceat(random, log.pools.starts[:-1]) @ offered_arms(log)
        own = ((weights * (1 - uniform[events])) @ cells).reshape(n_slots, -1)
        by_slot = np.trim_zeros(np.bincount(slots, weights), "b")
        return (own[: len(by_slot)] + np.outer(by_slot / weights.sum(), evenly)) / weights.sum()

    segments = [
        Segment(
            rule,
            float(counts[part].sum() / counts[scored].sum()),
            *commonest_page(arm_shares(counts[events] * (member[events] == place))),
            own,
            float(np.average(log.rewards[part], weights=counts[part])),
        )
        for place, (rule, part, own) in enumerate(zip(rules, parts, estimates, strict=True))
    ]
    return Shipped(arm_shares(counts[events]).sum(axis=0), segments, random, cost)


def _unexploring(policy: Policy) -> Policy:
    """Without its floor and its own share of random choices."""
    if isinstance(policy, BestOf):
        return BestOf(map(_unexploring, policy.policies))
    if isinstance(policy, Served):
        policy = copy(policy)
        policy._mixture = 0.0, 0.0
    inner = policy.policy if isinstance(policy, Trained) else None
    return _unexploring(inner) if inner else policy.without_exploration()[0]


def _choices(policy: Policy, log: Log, events: Offsets, n_slots: int, seed: int) -> Any:
    """A sparse row for each of the events: each arm's probability in one slot after another."""
    slots = [
        None if log._slots is None else np.full(len(log), at, np.int32) for at in range(n_slots)
    ]
    found = []
    if isinstance(policy, StaticPolicy):
        # A table has its rows for the whole log.
        log, events = (
            (log, events) if policy.uses_context else (log[events], np.arange(len(events)))
        )
        for slot in slots:
            problem = Problem.at_events(log)._replace(slots=slot)
            blocks = policy.probability_blocks(problem, log.contexts, log.pools)
            rows = (
                block[events[(events >= at.start) & (events < at.stop)] - at.start]
                for at, block in blocks
            )
            found.append(sparse.vstack(list(map(sparse.csr_array, rows))))
        return sparse.hstack(found, format="csr")
    state, _ = start_on(policy, log, seeds.generator(seed, "shipped agent"))
    if policy.learns:
        PretrainingData(log, Problem.of(log), policy).pretrain(state)
    for slot in slots:
        drawn = draw_choices(policy, state, log.contexts, log.pools, events, slot)
        cells = np.arange(len(events)).repeat(drawn.shape[1]), drawn.ravel()
        shares = np.full(drawn.size, 1 / drawn.shape[1])
        found.append(sparse.csr_array((shares, cells), (len(events), log.n_arms)))
    return sparse.hstack(found, format="csr")
