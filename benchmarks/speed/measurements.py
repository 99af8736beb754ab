"""Each comparison, as rows of one table."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import rebandit as rb

from . import baselines, hardware
from .workloads import SPARSE_FEATURES, click_log, online_problem, seconds_each

ALPHA = 1.0
LINPRUCB = rb.LinPRUCB(alpha=0.4, beta=0.4, eta=0.9)
REPLAYS = {(6, 20): 150, (15, 10): 60, (SPARSE_FEATURES, 30): 80}
ONLINE = {(10, 10): 35, (30, 30): 12}


class Row(NamedTuple):
    """Seconds an item of `work`. `speed` is the yardstick's time over this one."""

    work: str
    contender: str
    seconds: float
    yardstick: str
    speed: float
    target: float | None = None
    share_of_peak: float | None = None


def replays(with_peers: bool) -> Iterator[Row]:
    for (size, n_arms), target in REPLAYS.items():
        sparse = size == SPARSE_FEATURES
        log = click_log(200_000 if sparse else 1_000_000, size, n_arms)
        short = log[: 3_000 if sparse else 20_000]
        others = {"NumPy": partial(baselines.replay_linucb, short, ALPHA)}
        answers = {"NumPy": baselines.replay_linucb(short, ALPHA, rounding=9)}
        with TemporaryDirectory() as folder:
            if with_peers:
                from . import peers

                others["mabwiser"] = partial(peers.replay_mabwiser, short, ALPHA)
                others["contextualbandits"] = partial(peers.replay_contextualbandits, short, ALPHA)
                answers |= {name: others[name]() for name in ("mabwiser", "contextualbandits")}
                others["Vowpal Wabbit (SquareCB)"] = peers.vowpal_wabbit_job(short, Path(folder))
            ours = rb.replay(rb.LinUCB(ALPHA), short, keep_events=True).events
            _require_agreement(ours.tolist(), answers)
            jobs = {name: (function, len(short)) for name, function in others.items()}
            ours_job = (partial(rb.replay, rb.LinUCB(ALPHA), log), len(log))
            times = seconds_each({"rebandit": ours_job, **jobs})
        work = f"LinUCB replay, d={size}{' binary' * sparse}, K={n_arms}"
        for name, seconds in times.items():
            goal = target if name == "rebandit" else None
            yield Row(work, name, seconds, "NumPy", times["NumPy"] / seconds, goal)


def pseudo_reward_steps() -> Iterator[Row]:
    for (size, n_arms), target in ONLINE.items():
        sample = online_problem(600_000 // size**2 * 10, size, n_arms)
        short = type(sample)(*(part[:1000] for part in sample))
        ours = rb.simulate(LINPRUCB, short.contexts, short.rewards).actions.tolist()
        _require_agreement(ours, {"NumPy": baselines.simulate_linprucb(short, LINPRUCB, 9)})
        times = seconds_each(
            {
                "rebandit": (partial(rb.simulate, LINPRUCB, *sample[:2]), len(sample.rewards)),
                "NumPy": (partial(baselines.simulate_linprucb, short, LINPRUCB), 1000),
                "peak": hardware.peak_flops(),
            }
        )
        work, seconds = f"LinPRUCB online, d={size}, K={n_arms}", times["rebandit"]
        share = _flops(size, n_arms, widths=2) * times["peak"] / seconds
        yield Row(work, "rebandit", seconds, "NumPy", times["NumPy"] / seconds, target, share)
        yield Row(work, "NumPy", times["NumPy"], "NumPy", 1.0)


def pseudo_reward_update() -> Iterator[Row]:
    size, n_arms, steps = SPARSE_FEATURES, 30, 100
    log, learner = click_log(steps, size, n_arms), LINPRUCB.start(n_arms, size)
    events = list(zip(log.contexts, log.actions, log.rewards, strict=True))
    times = seconds_each(
        {
            "rebandit": (lambda: [learner.update(*event) for event in events], steps),
            "LAPACK": hardware.cholesky_factorisations(n_arms, size),
            "peak": hardware.peak_flops(),
        }
    )
    work, seconds = f"LinPRUCB update, d={size}, K={n_arms}", times["rebandit"]
    share = _flops(size, n_arms, widths=1) * times["peak"] / seconds
    yardstick = f"{n_arms} LAPACK factorisations"
    yield Row(work, "rebandit", seconds, yardstick, times["LAPACK"] / seconds, 1 / 1.3, share)
    yield Row("one floating-point operation at peak", "the core", times["peak"], "itself", 1.0)


def bred_draws() -> Iterator[Row]:
    log, policy = click_log(1_000_000, 16, 10), rb.LinUCB(ALPHA)
    short = log[:20_000]
    times = seconds_each(
        {
            "bred": (partial(rb.bred, policy, short, 5, 0.1, threads=1), 5 * 10 * len(short)),
            "replay": (partial(rb.replay, policy, log), len(log)),
            "its own": hardware.normal_draws(15),
            "numba's": hardware.normal_draws(15, stock=True),
        }
    )
    work = "BRED draw with jitter, d=16, K=10"
    for normals, target in (("its own", 1 / 1.3), ("numba's", None)):
        speed = (times["replay"] + times[normals]) / times["bred"]
        yardstick = f"a replayed event and 15 of {normals} normals"
        yield Row(work, "rebandit", times["bred"], yardstick, speed, target)


def two_threads() -> Iterator[Row]:
    log, grid = click_log(200_000, 16, 10), {"alpha": [0.1 * step for step in range(1, 25)]}
    short = log[:20_000]

    def bred(threads: int) -> tuple:
        return partial(rb.bred, rb.LinUCB(ALPHA), short, 16, 0.1, threads=threads), 16

    def search(threads: int) -> tuple:
        def score(policy: rb.LinUCB) -> float:
            return rb.replay(policy, log).value

        return partial(rb.grid_search, rb.LinUCB, grid, score, threads=threads), len(grid["alpha"])

    for work, contender, job, target in (
        ("BRED replicate on 2 threads", "rebandit", bred, 1.8),
        ("grid point on 2 threads", "rebandit", search, 1.8),
        ("operation at peak on 2 threads", "the cores", hardware.peak_flops, None),
    ):
        times = seconds_each({"one": job(1), "two": job(2)})
        yield Row(work, contender, times["two"], "one thread", times["one"] / times["two"], target)


def _flops(size: int, n_arms: int, widths: int) -> float:
    """A factorisation, two solves, two Gram matrices and the widths; none for empty lanes."""
    return n_arms * (size**3 / 3 + (2 + 3 + widths) * size**2)


def _require_agreement(ours: list[int], answers: dict[str, list[int]]) -> None:
    for name, theirs in answers.items():
        if theirs != ours:
            raise SystemExit(f"{name} and rebandit run one algorithm but decide differently")
