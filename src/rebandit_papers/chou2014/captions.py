"""The captions of Chou et al.'s simulations."""

from collections.abc import Mapping
from typing import Any

from rebandit_papers.chou2014.reading import Reading

PARAMETERS = "The parameters that grid search chose for each series of Chou et al.'s simulations."


def caption(subject: str, reading: Reading, config: Mapping[str, Any]) -> str:
    """Of "fig1", "fig2", "fig3" or "table3", under a reading."""
    chou = config["chou2014"]
    data = f"Simulated data; {reading.describe(Reading.stated(chou))}."
    bands = (
        f"Ours is the mean of {chou['runs']} runs ± 1 standard error, with the parameters shown "
        "picked on those runs."
    )
    texts = {
        "fig1": (
            "Figure 1: LinUCB under three kinds of feedback; the louder noise, "
            f"±{config['audit']['loud_noise']:g}, is our addition. Its d and K are unstated, and "
            f"were chosen to fit. {bands} {data}"
        ),
        "fig2": (
            f"Figure 2: the uncertainty terms c and ĉ, on {chou['fresh_runs']} fresh seeds. {data}"
        ),
        "fig3": (
            f"Figure 3: LinPRUCB, its ablations and LinUCB. {bands} The published bands are the "
            f"paper's error bars, which it does not define. {data}"
        ),
        "table3": (
            f"Table 3: mean reward. {data} Ours is the mean ± standard error of the {chou['runs']} "
            f"runs on which the parameters were chosen, beside that of {chou['fresh_runs']} fresh "
            "seeds. The oracle knows every arm's vector."
        ),
    }
    return f"Chou et al. 2014, {texts[subject]}"


def sensitivity_caption(config: Mapping[str, Any]) -> str:
    chou, audit = config["chou2014"], config["audit"]
    return (
        "Chou et al. 2014: the final mean reward under other readings, at the parameters chosen "
        f"on the stated set-up. Simulated data, T = {chou['steps']:,}, λ = {chou['ridge']:g}, "
        "unless the row says otherwise; mean ± standard error of "
        f"{audit['sensitivity']['chou2014']['runs']} fresh seeds. No policy can beat the oracle, "
        "which knows every arm's vector. The early lead is LinPRUCB's mean reward minus LinUCB's "
        f"over the first {audit['early']:.0%} of the steps."
    )
