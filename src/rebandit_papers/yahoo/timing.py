"""How long a policy takes to select and to update, as Chou et al.'s tables report it."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.evaluation.events import Events, as_events
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import State, offer, select, update
from rebandit.logs.contexts import read_row
from rebandit.logs.log import Log
from rebandit.logs.pools import portion_at
from rebandit.policies.base import Problem
from rebandit.policies.linear import LinGreedy, LinUCB
from rebandit.policies.pseudo_reward import LinPRGreedy, LinPRUCB
from rebandit.policies.uniform import Uniform
from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.yahoo.plan import STAND_IN

ITERATIONS = 50_000
_POLICIES = {
    "linprucb": LinPRUCB(),
    "linprgreedy": LinPRGreedy(),
    "linucb": LinUCB(),
    "lingreedy": LinGreedy(),
    "random": Uniform(),
}


@Loop
def _exercise(
    state: State, events: Events, context: Floats, updating: int, start: int, stop: int
) -> int:
    """Only select, or only update. The sum of the arms keeps the selections from being elided."""
    pools, chosen = events.pools, 0
    while start < stop:
        portion = portion_at(pools.starts, start)
        pool = pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]
        offer(state, pool)
        for event in range(start, min(stop, pools.starts[portion + 1])):
            read_row(events.rows, event, context)
            if updating:
                update(state, context, events.actions[event], events.rewards[event])
            else:
                chosen += select(state, context, pool)
        start = pools.starts[portion + 1]
    return chosen


def measure_times(log: Log, seconds: float) -> pd.DataFrame:
    """Processor seconds for 50,000 updates and 50,000 full selections of each series.

    A measurement stops after about `seconds` and is scaled up; its count is reported. Settings
    are the policies' defaults: they do not change the work, except that a tuned α of 0 would skip
    the very uncertainty term whose cost is in question.
    """
    rows = []
    for series, policy in _POLICIES.items():
        # Only some policies have a shortcut for binary features. None takes it here, so that
        # the times compare algorithms, as the paper's do.
        state = policy.new_state(Problem(log.n_arms, log.n_features), seeds.generator(0, "timing"))
        context = np.zeros(log.n_features if policy.uses_context else 0)
        run = _exercise.bind(state, as_events(log), context)
        updating, updates = _scaled_time(run, 1, len(log), seconds)
        selection, selections = _scaled_time(run, 0, len(log), seconds)
        rows.append((series, selection, updating, selections, updates))
    names = ["selection_seconds", "updating_seconds", "selections_timed", "updates_timed"]
    return pd.DataFrame(rows, columns=["series", *names])


def policy_times(repeats: int, seconds: float, seed: int) -> pd.DataFrame:
    """The least of several timings on simulated visits: other work on a machine only adds time."""
    tables: list[pd.DataFrame] = []
    # At d=6 a timing lasts milliseconds and the ratios are small, so it is repeated more often.
    for dataset, count in (("r6a", 4 * repeats), ("r6b", repeats)):
        (log,) = FrontPage(dataset, ITERATIONS, 1, seed).logs(0, ITERATIONS)
        tables += (measure_times(log, seconds).assign(dataset=dataset) for _ in range(count))
    groups = pd.concat(tables).groupby(["dataset", "series"], sort=False)
    least = groups[["selection_seconds", "updating_seconds"]].min().reset_index()
    return least.assign(data=STAND_IN)


def _scaled_time(
    run: Callable[..., int], updating: int, visits: int, seconds: float
) -> tuple[float, int]:
    done, spent, most = 0, 0.0, min(visits, ITERATIONS)
    while done < most and spent < seconds:
        stop = min(most, 16 + done + done // 2)
        began = time.thread_time()
        run(updating, done, stop)
        spent += time.thread_time() - began
        done = stop
    return spent * ITERATIONS / done, done
