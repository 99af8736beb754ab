"""The captions of the checks of the theorems."""

from collections.abc import Mapping
from typing import Any

_SIMULATED = "Simulated data (unstated reading: the paper does not simulate its theorems)"


def regret_captions(regret: Mapping[str, Any], faults: Mapping[str, Any]) -> dict[str, str]:
    """Of the outputs on Chou et al.'s regret bound."""
    runs = (
        f"{_SIMULATED}: unit vectors with no negative entry, Bernoulli rewards, "
        f"δ = {regret['delta']:g}, λ = 1, {regret['runs']} runs for each (d, K, β, η), T up to "
        f"{max(regret['horizons']):,}."
    )
    return {
        "checks": f"Chou et al. 2014: the steps of the proof of Theorem 3. {runs}",
        "partitions": (
            "Chou et al. 2014, Lemma 4, at the longest horizon. A mark is the rounds of one run "
            "that a stage of SupLinPRUCB stored for one arm. Dots must lie under the solid line "
            f"and not under the dashes or the dotted line. {runs}"
        ),
        "regret": (
            "Chou et al. 2014, bound (9) and Theorem 3 (with the appendix's constants) on "
            "SupLinPRUCB's regret, mean ± 1 standard error. A bound above the random player "
            "(Uniform) says nothing. LinUCB and LinPRUCB have "
            f"α = {regret['unstaged_alpha']:g}. {runs}"
        ),
        "growth": (
            "Chou et al. 2014: regret and its bounds, with exponents fitted on the three longest "
            "horizons. Slack is the bound over SupLinPRUCB's regret. Bound (9) is tried at the "
            f"horizons run only. {runs}"
        ),
        "faults": (
            "Chou et al. 2014: which check of the proof catches which broken player. Simulated "
            f"data, (d, K, β, η) = {tuple(faults['setting'])}, T = {faults['horizon']:,}, "
            f"{faults['runs']} runs in each of two environments: arms that overlap, as in the "
            "other checks, and arms separated on the axes. A cell names the environment if it "
            f"fails in one alone. Widths are wrong by a factor of {faults['width_factor']:g}; the "
            "wrong elimination keeps only the highest upper bound. The random player is held to "
            "the stages of the sound run."
        ),
    }


def bootstrap_captions(bootstrap: Mapping[str, Any]) -> dict[str, str]:
    """Of the outputs on Nicol et al.'s theorems."""
    runs = (
        f"{_SIMULATED}, ± 1 standard error. Fixed policies: {bootstrap['fixed_logs']} logs a size "
        f"of a four-armed model with a known CTR, B = {bootstrap['replicates']}."
    )
    limit = f"Infinite B: closed form, on {bootstrap['limit_logs']:,} logs a size."
    intervals = (
        f"Learners: {bootstrap['learner_logs']} logs of the news model, jitter "
        f"{bootstrap['jitter']:g}/√T. Intervals are nominally {bootstrap['level']:.0%}, at "
        f"T = {bootstrap['interval_size']:,}; a row that names a longer T has "
        f"{bootstrap['longer']['logs']} logs."
    )
    return {
        "checks": (
            "Nicol et al. 2014: Theorems 1 and 2, and the prose around them. "
            f"{runs} {limit} {intervals}"
        ),
        "rates": (
            "Nicol et al. 2014, Theorems 1 and 2: BRED of a fixed randomised policy, with fitted "
            f"exponents. Dotted lines show a slope only. {runs} {limit}"
        ),
        "coverage": (
            "BRED's percentile interval and standard deviation; dotted lines mark the ideal. "
            f"{runs} {intervals}"
        ),
    }
