"""Serving, trained models and warm starts."""

from functools import partial

import numpy as np
import pandas as pd
from mabwiser.mab import MAB, LearningPolicy
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import rebandit as rb
from benchmarks.harness import TURNS, Run, duration, seconds_each
from benchmarks.simulated.clicks import click_log

PACKAGES = ("scikit-learn", "mabwiser", "pandas")


def serving(policy, log: rb.Log, frame: pd.DataFrame, peer) -> dict[str, float]:
    """The time a row of each call, from the first quarter of the frame that the log is made of."""
    table = rb.read_log(frame.assign(arm=log.actions, click=log.rewards), scale=True)
    agent, pupil = (rb.train(policy, table, floor=0.01) for _ in range(2))
    bandit = MAB(list(range(log.n_arms)), peer)
    bandit.fit(np.array(table.actions), np.array(table.rewards), np.array(table.contexts))
    size = len(log) // 4
    frame, coded = frame[:size], np.array(table.contexts[:size])
    rows, outcomes = frame.to_dict("records"), (log.actions[:size], log.rewards[:size])
    arms, rewards = (each.tolist() for each in outcomes)
    jobs = {
        "`choose` from a dict": lambda: list(map(agent.choose, rows)),
        "`choose_many` from a list of dicts": lambda: agent.choose_many(rows),
        "`choose_many` from a pandas frame": lambda: agent.choose_many(frame),
        "`choose_many` from a coded array": lambda: agent.choose_many(coded),
        "mabwiser's `predict` from a coded array": lambda: bandit.predict(coded),
        "`rank` of 3 from a dict": lambda: [agent.rank(row, 3) for row in rows],
        "`learn` from a dict": lambda: list(map(pupil.learn, rows, arms, rewards)),
        "`learn_many` from a pandas frame": lambda: pupil.learn_many(frame, *outcomes),
    }
    return seconds_each({work: (job, size) for work, job in jobs.items()})


def choices(n_events: int):
    log = click_log(n_events, 20, 20)
    numbers = pd.DataFrame(log.contexts[:, 1:]).add_prefix("x")
    # Four columns of 5, 5, 5 and 4 categories give as many features.
    words = pd.DataFrame(
        {
            name: pd.qcut(numbers[name].rank(method="first"), n, list("abcde")[:n]).astype(str)
            for name, n in zip(numbers, (5, 5, 5, 4), strict=False)
        }
    )
    columns = {
        "LinUCB, numbers": serving(rb.LinUCB(), log, numbers, LearningPolicy.LinUCB()),
        "LinUCB, categories": serving(rb.LinUCB(), log, words, LearningPolicy.LinUCB()),
        "LinTS, numbers": serving(rb.LinTS(), log, numbers, LearningPolicy.LinTS()),
    }
    yield ("time a row", *columns)
    for work in columns["LinUCB, numbers"]:
        yield (work, *(duration(times[work]) for times in columns.values()))


def trained_models(n_events: int):
    log = click_log(n_events, 20, 10)
    for model in (LogisticRegression(), HistGradientBoostingClassifier(max_iter=10)):
        model.fit(log.contexts[:5000], log.actions[:5000])
        work = f"`ips` of a {type(model).__name__} on {n_events:,} events, d = 20, K = 10"
        yield {
            work: (partial(rb.ips, rb.Fixed.from_model(model), log), 1),
            "that model's `predict_proba` alone": (partial(model.predict_proba, log.contexts), 1),
        }


def warm_start(n_earlier: int, n_later: int):
    log = click_log(n_earlier + n_later, 10, 10)
    earlier, evaluate = log[:n_earlier], partial(rb.evaluate, log=log[n_earlier:], threads=1)
    cold = f"`evaluate` of LinUCB on {n_later:,} events, d = 10, K = 10"
    warm = f"the same after a warm start on {n_earlier:,}"
    return {
        cold: (lambda: evaluate(rb.LinUCB()), 1),
        warm: (lambda: evaluate(rb.WarmStart(rb.LinUCB(), earlier)), 1),
    }


def page(run: Run):
    yield (
        f"The logs are simulated. Times are the best of {TURNS} turns on one thread, without "
        "compilation, and rows that are to be compared take turns."
    )
    n_events = run.size(20_000, 1000)
    yield (
        f"An agent with d = 20, K = 20 and a floor of 0.01 takes {n_events // 4:,} rows. It also "
        "gives each choice's probability, which mabwiser does not; for LinTS that takes 32 draws a "
        "row, where mabwiser makes one."
    )
    yield list(choices(n_events))
    groups = [
        *trained_models(run.size(200_000, 1000)),
        warm_start(*run.size((100_000, 5000), (1000, 300))),
    ]
    times = [each for jobs in groups for each in seconds_each(jobs).items()]
    yield [("work", "time"), *((work, duration(seconds)) for work, seconds in times)]
