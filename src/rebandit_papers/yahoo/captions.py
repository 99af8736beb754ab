"""The captions of the Yahoo outputs. They live apart, so that rewording one reruns no policy."""

from collections.abc import Mapping
from typing import Any

from rebandit_papers.yahoo.plan import STAND_IN, TABLES, Source


def ctr_caption(table: str, source: Source) -> str:
    tuning, testing = source.visits
    axes = {"α": "alpha", "β": "beta", "η": "eta"}
    grid = "; ".join(
        f"{letter} in {', '.join(f'{value:g}' for value in source.grid[name])}"
        for letter, name in axes.items()
    )
    caption = (
        f"{_title(table, source.data)} CTR by replay on {tuning:,} tuning visits, where the "
        f"parameters are chosen ({grid}), and on the next {testing:,}. Unstated readings: visits "
        "are logged events in file order, the policy starts afresh for testing, λ = 1. Brackets "
        "are 95% Wilson intervals on the accepted visits; they leave out the randomness of a "
        "learner's path and of tuning, so they cover less often than that."
    )
    if source.page:
        caption += (
            " The true CTR is the mean ± standard error of online runs as long as the testing "
            "replay. The published values are from Yahoo's data, and cannot be judged by these."
        )
    return caption


def times_caption(table: str, data: str) -> str:
    return (
        f"{_title(table, data)} Processor seconds for 50,000 selections and 50,000 updates, scaled "
        "from the number timed, compilation excluded. Unstated readings: a selection scores every "
        "article of the pool, and the policies have their default settings. Compare the ratios to "
        "LinUCB with the paper's, not the seconds."
    )


def claims_times_caption(repeats: int) -> str:
    return (
        "The times behind the verdicts on speed: processor seconds for 50,000 selections and "
        f"50,000 updates, the least of {repeats} or more measurements, scaled up where fewer were "
        "timed. Simulated stand-in, not Yahoo data."
    )


def fig3_caption(protocol: Mapping[str, Any], data: str) -> str:
    bonus = "α/√n" if protocol["ucb"]["bonus"] == "constant" else "α√(ln t / n)"
    return (
        f"Nicol et al. 2014, Figure 3, on {'a ' * (data == STAND_IN)}{data}. For each portion of "
        "constant pool, with T visits and K articles, the truth is the mean of UCB's replay over "
        f"{protocol['permutations']} permutations; a mark is an estimate from T/K of the visits. "
        f"Unstated readings: {protocol['subsamples']} subsamples a portion, "
        f"{protocol['replicates']} replicates of BRED, the bonus {bonus} with "
        f"α = {protocol['ucb']['alpha']:g}. Means are over the published ranges of size, ± 1 "
        "standard error across portions. A triangle at the top is a mark above 0.15; the band "
        "below 0 is the subsamples without an accepted click. A subsample of "
        "which a method accepts nothing gives no mark; fig3.csv counts those, which lie mostly in "
        "the smallest portions."
    )


def _title(table: str, data: str) -> str:
    origin = f"a {data}, shaped like {TABLES[table].upper()}" if data == STAND_IN else data
    return f"Chou et al. 2014, Table {table[-1]}, on {origin}."
