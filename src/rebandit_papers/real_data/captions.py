"""The captions of the runs on real data."""

from collections.abc import Mapping
from typing import Any

from rebandit_papers.real_data.datasets import DATASETS, TESTED_TABLES

DIFFERENCES = (
    "The paired differences by which the audit tries the claims about Yahoo's logs on other real "
    "data (UCI) with simulated uniform logging: both means, and their difference's standard error."
)


def open_bandit_name(config: Mapping[str, Any]) -> str:
    return "Open Bandit " + (
        "Dataset" if config["real_data"]["open_bandit"]["folder"] else "sample"
    )


def open_bandit_caption(config: Mapping[str, Any]) -> str:
    return (
        f"Replay on the uniform logs of the {open_bandit_name(config)} (Saito et al. 2020), a real "
        "click log. Each row of a log is one event; its position on the page is a categorical "
        "feature, beside the four user features. Intervals are Clopper-Pearson's, which treat "
        "accepted events as independent and so are too narrow for a learner."
    )


def ips_caption(config: Mapping[str, Any]) -> str:
    return (
        f"The uniform policy's CTR in the {open_bandit_name(config)} (Saito et al. 2020), a real "
        "click log: as the random log observed it, and as estimated from the Thompson sampling log "
        "(bts) by inverse propensity scoring, plain (IPS) and self-normalised (SNIPS). A floor "
        "raises smaller propensities to it, which adds bias. Each row of a log is one event, "
        "with the propensity of its item at its position. The effective size is Kish's."
    )


def labelled_caption(config: Mapping[str, Any]) -> str:
    plan = config["real_data"]["labelled"]
    return (
        "Replay against the truth. Real labelled data (UCI, standardised) with simulated uniform "
        f"logging; each policy's marks are T = {', '.join(map('{:,}'.format, plan['sizes']))}, as "
        f"means of {plan['runs']} logs and online runs ± 1 standard error. The grey line is "
        "equality: replay estimates what a learner earns in T/K steps (left), not in T (right)."
    )


def tested_caption(table: str, config: Mapping[str, Any]) -> str:
    plans = config["real_data"]["tune_and_test"]
    sizes = "; ".join(
        f"{DATASETS[name].label}: {plans[name]['tuning_visits']:,} and "
        f"{plans[name]['testing_visits']:,}"
        for name in TESTED_TABLES[table]
    )
    return (
        "Chou et al.'s protocol on real data (UCI, not Yahoo's) with simulated uniform logging. "
        f"Each run tunes by replay of one log and tests by replay of another ({sizes} events). "
        "Ties are broken at random. The true CTR is that of an online run of as many steps as "
        f"replay keeps on average. Means ± 1 standard error over runs; {_paired(config)}."
    )


def estimates_figure_caption(config: Mapping[str, Any]) -> str:
    plan = config["real_data"]["replay_and_bred"]
    return (
        "Nicol et al.'s comparison of replay and BRED on real data (UCI) with simulated uniform "
        f"logging. The truth is the mean of {plan['truth_runs']} online runs of T steps. Jitter is "
        "added to every feature; the paper's bandwidth is 50/√T. Means ± 1 standard error over "
        f"{plan['linucb']['logs']} logs for LinUCB (B = {plan['linucb']['replicates']})."
    )


def estimates_caption(config: Mapping[str, Any]) -> str:
    ucb = config["real_data"]["replay_and_bred"]["ucb"]
    return (
        f"{estimates_figure_caption(config).removesuffix('.')} and {ucb['logs']} for UCB (B = "
        f"{ucb['replicates']}). Error is the mean absolute error; {_paired(config)}."
    )


def _paired(config: Mapping[str, Any]) -> str:
    return f"the interval on a difference is paired, at {config['audit']['rules']['level']:.0%}"
