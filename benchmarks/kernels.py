"""The kernels of LinPRUCB, HybridLinUCB and BRED, and a second thread."""

from functools import partial

import numpy as np
from scipy.linalg.lapack import dpotrf

import rebandit as rb
from benchmarks import baselines, harness
from benchmarks.harness import TURNS, Job, Run, duration, rounded
from benchmarks.simulated.clicks import SPARSE_FEATURES, click_log
from rebandit_papers.environments.catalogue import draw_shop
from rebandit_papers.environments.linear import linear_sample
from rebandit_papers.environments.sample import Sample

PACKAGES = ("scipy",)
LINPRUCB = rb.LinPRUCB(alpha=0.4, beta=0.4, eta=0.9)


def row(work: str, ours: Job, baseline: str, theirs: Job) -> tuple[str, ...]:
    seconds, other = harness.seconds_each({"ours": ours, "theirs": theirs}).values()
    speed = f"{rounded(other / seconds)} ×"
    return work, f"{ours[1]:,}", duration(seconds), baseline, duration(other), speed


def linprucb_step(size: int, n_arms: int, steps: int) -> tuple[str, ...]:
    rng = np.random.default_rng(0)
    sample = linear_sample(steps, size, n_arms, "ball", 0.05, rng)
    short = Sample(*(part[:1000] for part in sample))
    ours = partial(rb.simulate, LINPRUCB, sample.contexts, sample.rewards)
    theirs = partial(baselines.simulate_linprucb, short, LINPRUCB)
    harness.require_same_decisions("NumPy", theirs(rounding=9), ours().actions[:1000].tolist())
    work = f"LinPRUCB's online step, d = {size}, K = {n_arms}"
    return row(work, (ours, steps), "NumPy", (theirs, len(short.contexts)))


def linprucb_update(size: int, n_arms: int, steps: int) -> tuple[str, ...]:
    log, learner = click_log(steps, size, n_arms), LINPRUCB.start(n_arms, size)
    events = list(zip(log.contexts, log.actions, log.rewards, strict=True))
    factors = np.random.default_rng(0).standard_normal((n_arms, 2 * size, size))
    matrices = [np.asfortranarray(each.T @ each) for each in factors]
    return row(
        f"LinPRUCB's update, d = {size}, K = {n_arms}",
        (lambda: [learner.update(*event) for event in events], steps),
        f"{n_arms} LAPACK Cholesky factorisations",
        (lambda: [dpotrf(each, lower=1, clean=0) for each in matrices * 20], 20),
    )


def hybrid_step(n_arms: int, steps: int) -> tuple[str, ...]:
    rng, few = np.random.default_rng(0), steps // 10
    shop = draw_shop(rng, n_arms, 0.1)
    contexts, rewards, _ = shop.sample(steps, rng)
    policy, features = rb.HybridLinUCB(), shop.arm_features
    ours = partial(rb.simulate, policy, contexts, rewards, arm_features=features)
    theirs = partial(baselines.simulate_hybrid, contexts[:few], rewards[:few], features)
    harness.require_same_decisions("NumPy", theirs(rounding=9), ours().actions[:few].tolist())
    work = f"HybridLinUCB's online step, d = 4, 6 arm features, K = {n_arms}"
    return row(work, (ours, steps), "NumPy", (theirs, few))


def evaluators(n_events: int):
    log, policy = click_log(n_events, 16, 10), rb.LinUCB()
    short, alphas = log[: n_events // 10], [0.1 * step for step in range(1, 25)]
    bred = partial(rb.bred, policy, short, 16, 0.1)
    search = partial(
        rb.grid_search, rb.LinUCB, {"alpha": alphas}, lambda each: rb.replay(each, log).value
    )
    yield row(
        "BRED's draw with jitter, d = 16, K = 10",
        (partial(bred, threads=1), 16 * log.n_arms * len(short)),
        "a replayed event",
        (partial(rb.replay, policy, log), n_events),
    )
    for work, job, items in (
        (f"a BRED replicate of {len(short):,} events", bred, 16),
        (f"a grid point, replayed on {n_events:,} events", search, len(alphas)),
    ):
        one, two = ((partial(job, threads=threads), items) for threads in (1, 2))
        yield row(f"{work}, on two threads", two, "one thread", one)


def page(run: Run):
    yield (
        "Each row times a public function on simulated data, in turns with its baseline, on one "
        f"thread unless stated; times are the best of {TURNS} turns, without compilation. The "
        "NumPy baselines are vectorised over arms, and are checked to play the same arms as "
        "rebandit. BRED and the grid run LinUCB."
    )
    yield [
        ("work", "times done", "time each", "baseline", "its time", "speed over the baseline's"),
        linprucb_step(10, 10, run.size(60_000, 200)),
        linprucb_step(30, 30, run.size(6000, 100)),
        linprucb_update(SPARSE_FEATURES, 30, run.size(100, 5)),
        *(hybrid_step(n_arms, run.size(20_000, 500)) for n_arms in (20, 300)),
        *evaluators(run.size(200_000, 2000)),
    ]
