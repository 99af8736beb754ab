"""Estimates on logs of pages."""

from itertools import product

import numpy as np

import rebandit as rb
from benchmarks.harness import Run, on_all_cores
from benchmarks.simulated.pages import N_ARMS, N_TYPES, Shop

WEIGHTS = 0.6 ** np.arange(N_ARMS) / (0.6 ** np.arange(N_ARMS)).sum()
ESTIMATES = (
    "`ips`, random draws",
    "`doubly_robust`, random draws",
    "`evaluate`, the best policy",
    "the best single page",
    "trained UCB",
    "trained LinUCB",
    "LinUCB from cold",
)


def measure(n_slots: int, skewed: bool, n_pages: int, n_logs: int):
    """By log and estimate: the value, its interval and the truth. Then the best possible value."""
    shop, drawn, found = Shop(n_slots, skewed), rb.Fixed(WEIGHTS), []
    best, of_draws = shop.value(shop.best_page), shop.value_of_draws(WEIGHTS)
    cold = np.mean([shop.from_cold(rb.LinUCB(), n_pages, seed) for seed in range(n_logs // 3 + 1)])
    oracle = rb.Fixed.from_model(Scores(shop.rates[:, 0]))

    def trained(policy, log) -> float:
        agent = rb.train(policy, log, trust="all")
        return shop.value(lambda context: [each.arm for each in agent.rank(context, n_slots)])

    for seed in range(n_logs):
        log = shop.log(n_pages, seed)
        compared = rb.compare({"ucb": rb.UCB(), "linucb": rb.LinUCB()}, log, threads=1)
        rows, single = {row.name: row for row in compared}, compared.baselines[-1].trained
        pairs = [
            (rb.ips(drawn, log), of_draws),
            (rb.doubly_robust(drawn, log), of_draws),
            (rb.evaluate(oracle, log), best),
            (single, shop.value(lambda _, page=single.chosen.arm: page)),
            (rows["ucb"].trained, trained(rb.UCB(), log)),
            (rows["linucb"].trained, trained(rb.LinUCB(), log)),
            (rows["linucb"].estimate, cold),
        ]
        found.append([(each.value, *each.interval, truth) for each, truth in pairs])
    return np.array(found), best


class Scores:
    """A model that knows each item's click rate."""

    def __init__(self, rates) -> None:
        self._rates = rates

    def predict(self, contexts):
        return contexts @ self._rates


def page(run: Run):
    n_pages, n_logs = run.size((2000, 100), (300, 1))
    settings = list(product(range(2, 6), (False, True)))
    results = on_all_cores(measure, [(*each, n_pages, n_logs) for each in settings])
    yield (
        f"Each row comes from {n_logs} simulated logs of {n_pages:,} pages, with {N_ARMS} items "
        f"and {N_TYPES} types of visitor. Each slot gets 0.65 of the clicks of the one above, and "
        "a visitor's unseen mood makes a page's clicks dependent. The skewed logger favours some "
        "items up to tenfold, by the type of visitor. A cell is the coverage of the 90% interval, "
        "and then the bias as a share of the true value."
    )
    rows, above = [("slots", "logger", *ESTIMATES)], []
    for (n_slots, skewed), (found, best) in zip(settings, results, strict=True):
        value, low, high, truth = found.T
        covered = ((low <= truth) & (truth <= high)).mean(axis=1)
        bias = value.mean(axis=1) / truth.mean(axis=1) - 1
        cells = (f"{one:.0%}, {other:+.1%}" for one, other in zip(covered, bias, strict=True))
        rows.append((n_slots, "skewed" if skewed else "uniform", *cells))
        above.append(low > best)
    yield rows
    counts = zip(ESTIMATES, np.sum(above, axis=(0, 2)), strict=True)
    yield (
        f"Of {len(settings) * n_logs} intervals of each kind, so many lie wholly above the value "
        "of the best policy, as 5% of that policy's own should:"
    )
    yield [("estimate", "intervals"), *counts]
