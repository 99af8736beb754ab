"""LinUCB replay, beside NumPy and other libraries."""

from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import rebandit as rb
from benchmarks import baselines, peers
from benchmarks.harness import TURNS, Run, duration, require_same_decisions, rounded, seconds_each
from benchmarks.simulated.clicks import SPARSE_FEATURES, click_log
from rebandit_papers.presentation import style

PACKAGES = ("mabwiser", "contextualbandits", "vowpalwabbit")
ALPHA = 1.0
# For each d and K, the events that rebandit replays and those that the others do.
SHAPES = {
    (6, 20): (10**6, 5000),
    (15, 10): (10**6, 5000),
    (SPARSE_FEATURES, 30): (200_000, 3000),
}


def time_contenders(log: rb.Log, short: rb.Log, folder: Path) -> dict[str, float]:
    others = {
        "NumPy": partial(baselines.replay_linucb, short, ALPHA),
        "mabwiser": partial(peers.replay_mabwiser, short, ALPHA),
        "contextualbandits": partial(peers.replay_contextualbandits, short, ALPHA),
    }
    ours = rb.replay(rb.LinUCB(ALPHA), short, keep_events=True).events.tolist()
    for name, replay in others.items():
        require_same_decisions(name, replay(rounding=9) if name == "NumPy" else replay(), ours)
    others["Vowpal Wabbit (SquareCB)"] = peers.vowpal_wabbit_job(short, folder)
    jobs = {name: (replay, len(short)) for name, replay in others.items()}
    return seconds_each({"rebandit": (partial(rb.replay, rb.LinUCB(ALPHA), log), len(log)), **jobs})


def plot(times: dict[str, dict[str, float]], path: Path) -> None:
    figure, panels = style.new_figure(1, len(times), 2.1, sharex=True, sharey=True)
    for axes, (shape, contenders) in zip(panels, times.items(), strict=True):
        for name, seconds in contenders.items():
            colour = style.colour("linucb") if name == "rebandit" else style.GREY
            axes.scatter(1 / seconds, name, color=colour, s=20)
            look = {"textcoords": "offset points", "size": 6.5, "ha": "center"}
            axes.annotate(rounded(1 / seconds, 2), (1 / seconds, name), (0, 4), **look)
        axes.set(title=shape, xscale="log", xlabel="logged events a second")
        axes.set(xlim=(300, 5e8), ylim=(len(contenders) - 0.5, -0.8))
    style.save_figure(figure, [path], "LinUCB replay of simulated logs, on one thread.")


def page(run: Run):
    yield (
        f"Each contender replays a simulated uniform log on one thread; times are the best of "
        f"{TURNS} turns, without compilation. NumPy uses one `dot` for all arms and "
        "Sherman-Morrison updates, mabwiser and contextualbandits score a block of events ahead, "
        "and all three are checked to accept the same events as rebandit. Vowpal Wabbit has no "
        "LinUCB, so it runs `explore_eval` with SquareCB, from its binary cache."
    )
    times, rows = {}, [("log", "by", "events", "time an event", "speed over NumPy's")]
    for (size, n_arms), lengths in SHAPES.items():
        n_ours, n_others = run.size(lengths, (10_000, 200))
        shape = f"d = {size}{' binary' * (size == SPARSE_FEATURES)}, K = {n_arms}"
        log = click_log(n_ours, size, n_arms)
        times[shape] = time_contenders(log, log[:n_others], Path(mkdtemp(dir=run.scratch)))
        for name, seconds in times[shape].items():
            events = n_ours if name == "rebandit" else n_others
            speed = rounded(times[shape]["NumPy"] / seconds)
            rows.append((shape, name, f"{events:,}", duration(seconds), f"{speed} ×"))
    plot(times, run.output / "replay.png")
    yield "![Logged events replayed a second, by rebandit and four other contenders](replay.png)"
    yield rows
