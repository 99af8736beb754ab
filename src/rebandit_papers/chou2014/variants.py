"""Runs on fresh seeds under one change at a time, at parameters that are already tuned."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.reading import FIG3_POINTS, STARTS, TABLE3_SERIES, Reading
from rebandit_papers.chou2014.runs import Runs, chosen_policies, first_steps


def sensitivity_runs(
    base: Reading,
    change: Mapping[str, Any],
    shape: Sequence[int],
    tuning: pd.DataFrame,
    runs: int,
    seed: int,
) -> pd.DataFrame:
    """Learning curves of Table 3's series and the oracle, at every twentieth of a run."""
    reading = base.changed(change)
    policies = chosen_policies(tuning[tuning["series"].isin(TABLE3_SERIES)], reading)
    table = Runs(Panel.under(reading, shape, seed).samples("fresh", runs)).table(policies, reading)
    twentieths = {reading.step_at(count / 20): count / 20 for count in range(1, 21)}
    table = table.assign(fraction=table.pop("step").map(twentieths)).dropna()
    return table.assign(setting=change["setting"], d=shape[0], K=shape[1])


def start_leads(
    base: Reading, shape: Sequence[int], tuning: pd.DataFrame, runs: int, seed: int
) -> pd.DataFrame:
    """LinPRUCB less LinUCB in each run and under each start, at Figure 3's first ten points."""
    plotted = base.plotted_steps(FIG3_POINTS)[: FIG3_POINTS // 2]
    steps = {round(point / FIG3_POINTS, 3): step - 1 for point, step in enumerate(plotted, 1)}
    played = Runs(first_steps(Panel.under(base, shape, seed).samples("fresh", runs), plotted[-1]))
    leads = {}
    for start in STARTS:
        policies = chosen_policies(tuning, base.changed({"start": start}))
        ahead, behind = (played.curves(name, policies[name]) for name in ("linprucb", "linucb"))
        lead = (ahead - behind)[:, list(steps.values())]
        leads[start] = pd.DataFrame(lead, columns=list(steps)).stack()
    table = pd.concat(leads, names=["start", "run", "fraction"]).reset_index(name="value")
    return table.assign(step=table["fraction"].map(steps) + 1, d=shape[0], K=shape[1])
