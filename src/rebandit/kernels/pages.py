"""Filling a page with distinct arms: by a state, or by draws without replacement."""

import math

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.kernels.loop import standalone
from rebandit.kernels.protocol import State, offer, select, state_method

_NEGLIGIBLE = 1e-14


@state_method
def fill_page(state: State, context: Floats, pool: Indices, rest: Indices, page: Indices) -> None:
    """Each slot gets the state's choice among the arms that are left. `rest` is scratch."""
    page[0] = select(state, context, pool)
    for place in range(len(pool)):
        rest[place] = pool[place]
    for slot in range(1, len(page)):
        n_left = len(pool) - slot
        for place in range(n_left):
            rest[place] = rest[place + (rest[place] >= page[slot - 1])]
        offer(state, rest[:n_left])
        page[slot] = select(state, context, rest[:n_left])
    if len(page) > 1:
        offer(state, pool)


@standalone
def rank_probabilities(weights: Floats, ranks: Indices) -> Floats:
    """Each arm's probability of being a row's draw number `ranks`, from 0 (Plackett and Luce).

    Drawing by weight without replacement is a race of exponential clocks. Arm a has rank r with
    probability ∫ wₐ exp(−wₐt) P(r of the others have rung by t) dt, which the trapezoid rule in
    ln t gives to about 12 digits. A row needs more positive weights than its rank.
    """
    found, latest = np.zeros(weights.shape), np.full(ranks.max() + 1, -1)
    for row, rank in enumerate(ranks):
        if latest[rank] >= 0 and (weights[row] == weights[latest[rank]]).all():
            found[row] = found[latest[rank]]
            continue
        latest[rank], arms = row, np.flatnonzero(weights[row])
        rates = weights[row][arms]
        # Coefficient n of a product over some arms is the probability that n of them have rung.
        before, after = np.zeros((len(arms) + 1, rank + 1)), np.zeros(rank + 1)
        total, silent, rung = np.zeros(len(arms)), np.empty(len(arms)), np.empty(len(arms))
        slowest = np.sort(rates)[: len(arms) - rank].sum()
        rates = np.minimum(rates / slowest, 1e100)
        time, step = 40.0 + 3 * rank, math.exp(-0.3 / math.sqrt(1 + rank / 3))
        before[0, 0], added, so_far = 1.0, 0.0, 0.0
        while added >= _NEGLIGIBLE * so_far:
            for arm in range(len(arms)):
                silent[arm] = math.exp(-rates[arm] * time)
                small = rates[arm] * time < 1e-3
                rung[arm] = -math.expm1(-rates[arm] * time) if small else 1 - silent[arm]
                before[arm + 1, 0] = before[arm, 0] * silent[arm]
                for n in range(1, rank + 1):
                    before[arm + 1, n] = (
                        before[arm, n] * silent[arm] + before[arm, n - 1] * rung[arm]
                    )
            after[:], added = 0.0, 0.0
            after[0] = 1.0
            for arm in range(len(arms) - 1, -1, -1):
                others = 0.0
                for n in range(rank, -1, -1):
                    others += before[arm, rank - n] * after[n]
                    after[n] = after[n] * silent[arm] + (after[n - 1] * rung[arm] if n else 0.0)
                density = rates[arm] * time * silent[arm] * others
                total[arm] += density
                added += density
            time, so_far = time * step, so_far + added
        found[row][arms] = total / so_far
    return found
