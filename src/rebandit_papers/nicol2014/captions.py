"""The captions of Nicol et al.'s experiments on the news model."""

from collections.abc import Mapping
from typing import Any

from rebandit_papers.nicol2014.reading import Reading


def caption(subject: str, reading: Reading, nicol: Mapping[str, Any]) -> str:
    """Of "fig1", "fig2", "supp_fig1" or "bandwidth", under a reading."""
    errors = (
        f"Mean of {nicol['logs']} logs a size ± 1 standard error; B = {nicol['replicates']}, "
        f"jitter h = {nicol['jitter']:g}/√T; a truth is the mean of {nicol['truth_runs']} online "
        "runs on the log's own model. The right panel, which shows the side a method errs on, is "
        "our addition."
    )
    texts = {
        "fig1": (
            "Figure 1: replay sees a learner only over its first T/K steps. Mean of "
            f"{nicol['curves']['models']} runs ± 1 standard error."
        ),
        "fig2": f"Figure 2: the error of offline estimates of LinUCB's CTR. {errors}",
        "supp_fig1": (
            "supplement, Figure 1: the error of offline estimates of UCB's CTR. UCB ignores the "
            f"context, so the two BRED curves coincide. {errors}"
        ),
        "bandwidth": (
            "the claim that a good bandwidth goes as 1/√T. Ours is the h of least mean absolute "
            f"error for LinUCB on {nicol['logs']} logs a size, ± 1 jackknife standard error; the "
            f"dashed line is {nicol['jitter']:g}/√T."
        ),
    }
    words = reading.describe(Reading.stated(nicol))
    return f"Nicol et al. 2014, {texts[subject]} Simulated data (the news model); {words}."


def drift_caption(drift: Mapping[str, Any]) -> str:
    return (
        "The changing world of Nicol et al.'s Sections 3 and 6.2, which the paper does not run. "
        "Simulated data: UCB on the news model, whose items are dealt anew among the arms at each "
        "change. Mean of {logs} logs of {size:,} events ± 1 standard error; a truth is the mean "
        "of {truth_runs} online runs; B = {replicates}; a window has {window:,} events."
    ).format(**drift)


def sensitivity_caption(stated: Reading, plan: Mapping[str, Any]) -> str:
    return (
        "Nicol et al. 2014: the headline numbers under other readings. Simulated data (the news "
        f"model); each row changes one of our choices ({stated.describe(stated)}). "
        f"Mean ± standard error: CTRs over {plan['models']} models, absolute errors "
        f"over {plan['logs']} logs of {plan['size']:,} events."
    )
