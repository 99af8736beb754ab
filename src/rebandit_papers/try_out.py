"""A figure of each paper under the reader's own settings, for the notebooks."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Image

from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.reading import FIG3_POINTS, Reading
from rebandit_papers.chou2014.runs import Runs
from rebandit_papers.chou2014.series import SERIES, series_policy
from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.presentation import style
from rebandit_papers.presentation.previews import preview
from rebandit_papers.tidy import mean_and_se

_PUBLISHED = Path(__file__).parents[2] / "resources/published/chou2014_fig3.csv"
_SHOWN = ("linucb", "linprucb", "lingreedy")
_TRUTH_RUNS = 50


def try_figure3(
    law: str,
    steps: int,
    d: int,
    K: int,
    alpha: float,
    beta: float,
    eta: float,
    ridge: float = 1.0,
    runs: int = 10,
    start: str = "none",
) -> Image:
    """Nothing is tuned. The published curves are drawn too if the paper has this (d, K)."""
    reading = Reading(steps, ridge, noise=0.05, law=law, start=start)
    played = Runs(Panel.under(reading, (d, K), seed=0).samples("notebook", runs))
    published = pd.read_csv(_PUBLISHED).query("d == @d and K == @K")
    figure, (axes,) = style.new_figure(height=3.2)
    points = pd.Index(reading.plotted_steps(FIG3_POINTS))
    for series in _SHOWN:
        settings = {"alpha": alpha, "beta": beta, "eta": eta, **SERIES[series].fixed}
        curves = played.curves(series, series_policy(series, settings, reading))
        ours, theirs = pd.DataFrame(curves[:, points - 1]), published[published["series"] == series]
        style.draw_series(axes, series, points / steps, ours.mean(), ours.sem())
        style.draw_published(axes, series, theirs["fraction"], theirs["value"])
    title = f"Simulated: d = {d}, K = {K}, T = {steps:,}, contexts by the law '{law}'"
    axes.set(title=title, xlabel="t / T", ylabel="mean reward up to t")
    style.add_legend(figure, _SHOWN, published=not published.empty)
    figure.savefig(picture := BytesIO(), dpi=200)
    return preview(picture, title)


def try_bred(
    jitter: float,
    jitter_constant: bool = True,
    relevant_features: int = 1,
    alpha: float = 1.0,
    model: int = 0,
    sizes: Sequence[int] = (250, 500, 1000, 2000, 4000),
    logs: int = 8,
    **model_settings: Any,
) -> Image:
    """LinUCB's true CTR on the numbered model, and the estimates. BRED's h is `jitter`/√T.

    `model_settings` are further keys of the config's `nicol2014.model`.
    """
    settings = {"relevant_features": relevant_features, **model_settings}
    study = NewsStudy(settings, alpha, 1.0, 0, jitter_constant, [model], policies=["linucb"])
    truth = study.truths(1, sizes, _TRUTH_RUNS)
    estimates = study.offline(range(logs), sizes, {"bred_no_jitter": 0.0, "bred_jitter": jitter})
    figure, (axes,) = style.new_figure(height=3.2)
    line = axes.plot(truth["T"], truth["value"], color="black", label="truth")
    for series, rows in mean_and_se(estimates, ["series", "T"]).groupby("series", sort=False):
        style.draw_series(axes, series, rows["T"], rows["value"], rows["se"])
    title = f"Simulated: news model {model}, h = {jitter:g}/√T, means of {logs} logs"
    axes.set(title=title, xlabel="log size T", ylabel="LinUCB's CTR", xscale="log")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    style.add_legend(figure, estimates["series"].unique(), extra=line)
    figure.savefig(picture := BytesIO(), dpi=200)
    return preview(picture, title)
