"""The job that users come for: a learner's mean reward from a log, against a known truth.

Each tool estimates its own learner, whose truth is the mean of that learner's online runs.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import coba
import numpy as np
import pandas as pd
from vowpalwabbit import Workspace

import rebandit as rb
from rebandit._utils import seeds
from rebandit_papers.environments.news import draw_news_model
from rebandit_papers.environments.sample import Sample, uniform_log
from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.tidy import write_csv

from .peers import SQUARE_CB, adf_lines, vowpal_wabbit_job

SIZE, LOGS, RUNS = 5000, 20, 10
Estimator = Callable[[rb.Log, int, Path], Callable[[], float]]


def _ours_online(sample: Sample, seed: int) -> Iterator[int]:
    yield from rb.simulate(rb.LinUCB(), sample.contexts, sample.rewards, seed=seed).actions


def _evaluate(log: rb.Log, seed: int, folder: Path) -> Callable[[], float]:
    return lambda: rb.evaluate(rb.LinUCB(), log, seed=seed, threads=1).value


def _replay(log: rb.Log, seed: int, folder: Path) -> Callable[[], float]:
    return lambda: rb.replay(rb.LinUCB(), log, seed=seed).value


def _square_cb_online(sample: Sample, seed: int) -> Iterator[int]:
    learner = Workspace(arg_list=["--cb_explore_adf", *SQUARE_CB])
    rng = seeds.generator(seed, "SquareCB")
    for context, rewards in zip(sample.contexts, sample.rewards, strict=True):
        chances = np.array(learner.predict(adf_lines(context, len(rewards))))
        arm = int(rng.choice(len(chances), p=chances / chances.sum()))
        learner.learn(adf_lines(context, len(rewards), (arm, rewards[arm], chances[arm])))
        yield arm
    learner.finish()


def _explore_eval(log: rb.Log, seed: int, folder: Path) -> Callable[[], float]:
    return vowpal_wabbit_job(log, folder)


def _coba_arms(count: int) -> list[tuple[float, ...]]:
    return list(map(tuple, np.eye(count).tolist()))


def _coba_learner(seed: int) -> coba.LinUCBLearner:
    """Arms times features: a regression for each arm, as in ours."""
    return coba.LinUCBLearner(alpha=1, features=["ax"], seed=seed + 1)


def _coba_online(sample: Sample, seed: int) -> Iterator[int]:
    learner, arms = _coba_learner(seed), _coba_arms(sample.rewards.shape[1])
    for context, rewards in zip(sample.contexts.tolist(), sample.rewards, strict=True):
        arm, chance = learner.predict(context, arms)
        learner.learn(context, arm, rewards[arms.index(arm)], chance)
        yield arms.index(arm)


def _rejection(log: rb.Log, seed: int, folder: Path) -> Callable[[], float]:
    arms = _coba_arms(log.n_arms)
    events = [
        coba.LoggedInteraction(context, arms[arm], reward, 1 / log.n_arms, actions=arms)
        for context, arm, reward in zip(
            log.contexts.tolist(), log.actions, log.rewards.tolist(), strict=True
        )
    ]

    class Logged:
        def read(self) -> list[coba.LoggedInteraction]:
            return events

    def run() -> float:
        accepted = coba.RejectionCB(seed=seed + 1).evaluate(Logged(), _coba_learner(seed))
        return float(np.mean([each["reward"] for each in accepted]))

    return run


_TOOLS: dict[str, tuple[str, Callable[[Sample, int], Iterator[int]], Estimator]] = {
    "rebandit's evaluate": ("LinUCB", _ours_online, _evaluate),
    "rebandit's replay": ("LinUCB", _ours_online, _replay),
    "Vowpal Wabbit's explore_eval": ("SquareCB", _square_cb_online, _explore_eval),
    "coba's RejectionCB": ("its LinUCB", _coba_online, _rejection),
}


def write_estimation(folder: Path) -> None:
    model = draw_news_model(seeds.generator(0, "estimation"), shuffled=True)
    streams = [seeds.generator(0, "estimation", number) for number in range(RUNS + LOGS)]
    visits = [model.sample(SIZE, rng) for rng in streams[:RUNS]]
    logs = [uniform_log(model.sample(SIZE, rng), rng) for rng in streams[RUNS:]]
    rows = []
    for tool, (learner, online, estimator) in _TOOLS.items():
        runs = pd.Series(
            each.means[np.arange(SIZE), list(online(each, seed))].mean()
            for seed, each in enumerate(visits)
        )
        values, seconds = np.transpose([_timed(estimator, *each) for each in enumerate(logs)])
        misses = values - runs.mean()
        rows.append(
            {"tool": tool, "learner": learner, "truth": runs.mean(), "its error": runs.sem()}
            | {"bias": misses.mean(), "mean absolute error": np.abs(misses).mean()}
            | {"seconds": np.median(seconds)}
        )
    caption = (
        f"{LOGS} simulated uniform logs of {SIZE:,} events from one news model (d = 16, K = 10). "
        f"The truth is the mean of {RUNS} online runs of as many steps, with its standard error. "
        "Each tool has its default settings and one thread. The time is a log's median, with the "
        "log in memory, or for Vowpal Wabbit in its text file."
    )
    table = pd.DataFrame(rows)
    write_csv(table, folder / "estimation.csv")
    cells = {name: table[name].map("{:.4f}".format) for name in table.columns[2:]}
    write_readable(table.assign(**cells), [folder / "estimation.md"], caption)


def _timed(estimator: Estimator, seed: int, log: rb.Log) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        run = estimator(log, seed, Path(folder))
        began = time.perf_counter()
        return run(), time.perf_counter() - began
