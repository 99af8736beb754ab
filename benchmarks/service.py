"""Serving, trained models and warm starts."""

from functools import partial

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import rebandit as rb
from benchmarks.harness import TURNS, Run, duration, seconds_each
from benchmarks.simulated.clicks import click_log

PACKAGES = ("scikit-learn",)


def choices(n_events: int):
    log = click_log(n_events, 20, 20)
    frame = pd.DataFrame(log.contexts[:, 1:]).add_prefix("x")
    rows = frame[: n_events // 4].to_dict("records")
    log = rb.read_log(frame.assign(arm=log.actions, click=log.rewards), scale=True)
    for policy in (rb.LinUCB(), rb.LinTS()):
        choose = rb.train(policy, log, floor=0.01).choose
        work = f"`choose` from a dict, {type(policy).__name__}, d = 20, K = 20"
        yield {work: (lambda choose=choose: list(map(choose, rows)), len(rows))}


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
    groups = [
        *choices(run.size(20_000, 1000)),
        *trained_models(run.size(200_000, 1000)),
        warm_start(*run.size((100_000, 5000), (1000, 300))),
    ]
    times = [each for jobs in groups for each in seconds_each(jobs).items()]
    yield [("work", "time"), *((work, duration(seconds)) for work, seconds in times)]
