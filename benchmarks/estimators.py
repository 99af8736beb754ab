"""Estimating a learner's reward, beside Vowpal Wabbit and coba."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import mkdtemp

import coba
import numpy as np
from scipy.stats import sem
from vowpalwabbit import Workspace

import rebandit as rb
from benchmarks.harness import Run, duration, on_all_cores
from benchmarks.peers import SQUARE_CB, adf_lines, vowpal_wabbit_job
from rebandit._utils import seeds
from rebandit_papers.environments.news import WITH_CONSTANT, draw_news_model
from rebandit_papers.environments.sample import Sample, uniform_log

PACKAGES = ("coba", "vowpalwabbit")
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
        probabilities = np.array(learner.predict(adf_lines(context, len(rewards))))
        arm = int(rng.choice(len(probabilities), p=probabilities / probabilities.sum()))
        learner.learn(adf_lines(context, len(rewards), (arm, rewards[arm], probabilities[arm])))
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
        arm, probability = learner.predict(context, arms)
        learner.learn(context, arm, rewards[arms.index(arm)], probability)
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


def _online_reward(online: Callable, sample: Sample, seed: int) -> float:
    return sample.means[np.arange(len(sample.means)), list(online(sample, seed))].mean()


def _timed(estimate: Callable[[], float]) -> tuple[float, float]:
    began = time.perf_counter()
    return estimate(), time.perf_counter() - began


def page(run: Run):
    size, n_logs, n_runs = run.size((5000, 10, 10), (300, 2, 2))
    yield (
        f"Each tool estimates its own learner's mean reward from {n_logs} simulated uniform logs "
        f"of {size:,} events, from one news model with d = 16 and K = 10. The truth is the mean of "
        f"{n_runs} online runs of that learner, of as many steps. Each tool has its default "
        "settings and one thread; its time is the median over the logs, with the log in memory, "
        "or for Vowpal Wabbit in its text file."
    )
    model = draw_news_model(seeds.generator(0, "estimation"), shuffled=True, **WITH_CONSTANT)
    streams = [seeds.generator(0, "estimation", number) for number in range(n_runs + n_logs)]
    visits = [model.sample(size, rng) for rng in streams[:n_runs]]
    logs = [uniform_log(model.sample(size, rng), rng) for rng in streams[n_runs:]]
    rows = [("tool", "learner", "truth ± standard error", "bias", "mean absolute error", "time")]
    for tool, (learner, online, estimator) in _TOOLS.items():
        cases = [(online, sample, seed) for seed, sample in enumerate(visits)]
        rewards = on_all_cores(_online_reward, cases)
        # Vowpal Wabbit would read an earlier log's cache in a shared folder.
        jobs = (estimator(log, i, Path(mkdtemp(dir=run.scratch))) for i, log in enumerate(logs))
        values, seconds = np.transpose(list(map(_timed, jobs)))
        errors = values - np.mean(rewards)
        truth, bias = f"{np.mean(rewards):.4f} ± {sem(rewards):.4f}", f"{errors.mean():+.4f}"
        error = f"{np.abs(errors).mean():.4f}"
        rows.append((tool, learner, truth, bias, error, duration(np.median(seconds))))
    yield rows
    yield (
        "All but `evaluate` learn only from the events that they accept, so they describe a "
        "shorter run than the truth does."
    )
