"""Replay and BRED on one news model under the reader's own settings, for a notebook."""

from collections.abc import Sequence

from IPython.display import Image

from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.presentation import style
from rebandit_papers.presentation.previews import preview
from rebandit_papers.tidy import mean_and_se

_TRUTH_RUNS = 50


def try_bred(
    jitter: float,
    jitter_constant: bool = True,
    relevant_features: int = 2,
    alpha: float = 1.0,
    model: int = 0,
    sizes: Sequence[int] = (250, 500, 1000, 2000, 4000),
    logs: int = 8,
) -> Image:
    """LinUCB's true CTR on the numbered model, and the estimates. BRED's h is `jitter`/√T."""
    settings = {"relevant_features": relevant_features}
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
    return preview(figure, title)
