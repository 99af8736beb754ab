"""Nicol et al.'s claims in prose about the news model."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from rebandit_papers.audit.claims import Claim
from rebandit_papers.audit.nicol_numbers import (
    NewsCase,
    by_size,
    match_ctr,
    match_error,
    news_curves,
)
from rebandit_papers.audit.rules import Finding, Rules, every
from rebandit_papers.nicol2014.news_tables import (
    N_ARMS,
    best_bandwidths,
    crossing,
    errors_under_law,
)
from rebandit_papers.nicol2014.variability import learners_variability
from rebandit_papers.series_names import SERIES_NAMES

# Where the published Figure 2 has its dip and its hump.
_TINY_LOG, _MIDDLE_LOG = 500, 2000
_BEATS_REPLAY = "replay's error - BRED's ≫ 0"
_SUPPLEMENT = "supplement, Figure 1"
_EVIDENCE = {"Figure 1": "nicol_fig1", "Figure 2": "nicol_fig2", _SUPPLEMENT: "nicol_supp_fig1"}


def news_claims(case: NewsCase) -> Iterator[Claim]:
    """Every claim that depends on the reading."""
    yield from _time_acceleration(case)
    yield from _accuracy(case)
    yield variability_claim(
        "a learner", lambda: measures_variability(case.rules, _of_learners(case))
    )
    yield from _on_ucb(case)
    yield from (curve.claim() for curve in news_curves(case))


def variability_claim(policy: str, test: Callable[[], Finding]) -> Claim:
    """The abstract's second promise, which the conclusion calls extremely accurate."""
    claim = f"BRED measures the variability of its own estimate, for {policy}"
    says = "the estimator's standard deviation / the replicates' = 1"
    return Claim("main", claim, "Abstract and Section 7", says, test, ("nicol_variability",))


def measures_variability(rules: Rules, ratios: pd.DataFrame) -> Finding:
    return every(
        {
            f"{SERIES_NAMES.get(row.policy, row.policy)} at T={row.T:,}": rules.number(
                row.value, row.se, 1, digits=2
            )
            for row in ratios.itertuples()
        },
        "cases",
    )


def _of_learners(case: NewsCase) -> pd.DataFrame:
    return learners_variability(case.results("twice"), case.reading.bonus)


def _claim(kind: str, source: str, claim: str, says: str, test: Callable[[], Finding]) -> Claim:
    return Claim(kind, claim, source, says, test, (_EVIDENCE[source],))


def _time_acceleration(case: NewsCase) -> Iterator[Claim]:
    rules, ucb = case.rules, f"ucb_{case.reading.bonus}"
    main, prose = (partial(_claim, kind, "Figure 1") for kind in ("main", "prose"))

    def final(policy: str, series: str = "online") -> pd.Series:
        return by_size(case.results("runs"), policy, series).iloc[:, -1]

    def at_a_kth(policy: str = "linucb") -> pd.Series:
        online = case.online(policy)
        return _nearest(online, online.columns[-1] / N_ARMS)

    claim, says = "LinUCB is better than UCB over 20,000 steps", "LinUCB - UCB > 0"
    yield main(claim, says, lambda: rules.higher(final("linucb"), final(ucb)))
    claim, says = "Replay of 20,000 events makes LinUCB look worse than UCB", "UCB - LinUCB > 0"
    yield main(claim, says, lambda: rules.higher(final(ucb, "replay"), final("linucb", "replay")))
    claim = "Replay of T events measures a learner over T/K steps (time acceleration)"
    says = "replay - online at T/K ≈ 0"
    yield main(claim, says, lambda: rules.similar(final("linucb", "replay"), at_a_kth()))
    claim, says = "UCB learns faster, and leads LinUCB at step T/K", "UCB - LinUCB > 0"
    yield prose(claim, says, lambda: rules.higher(at_a_kth(ucb), at_a_kth()))
    curves = case.published["fig1"].pivot(index="t", columns="series", values="value")
    step = crossing(curves["linucb"] - curves["ucb"])
    test = partial(_crossing, case, ucb, step)
    yield prose("The step at which LinUCB overtakes UCB", f"{step:.0f}", test)


def _crossing(case: NewsCase, ucb: str, published: float) -> Finding:
    """The published step must lie in the central interval of single models' steps."""
    leads = case.online("linucb", "singles") - case.online(ucb, "singles")
    steps = leads.apply(crossing, axis=1).fillna(np.inf)
    later, tail = (steps >= published).mean(), (1 - case.rules.level) / 2
    quartiles = np.quantile(steps, [0.25, 0.5, 0.75], method="nearest")
    words = ", ".join(f"{step:,.0f}".replace("inf", "never") for step in quartiles)
    text = f"quartiles over {len(steps)} single models {words}; {later:.0%} are as late or later"
    return Finding(bool(tail <= later <= 1 - tail), text, abs(later - 0.5))


def _accuracy(case: NewsCase) -> Iterator[Claim]:
    rules, error = case.rules, partial(case.errors, "linucb")

    main, prose = (partial(_claim, kind, "Figure 2") for kind in ("main", "prose"))

    def underestimates() -> Finding:
        return rules.higher(_shorter(error("replay", "truth")), _shorter(error("replay", "value")))

    def overestimates() -> Finding:
        return rules.higher(*(_shorter(error("bred_no_jitter", of)) for of in ("value", "truth")))

    def needs_jitter() -> Finding:
        return rules.higher(error("bred_no_jitter").mean(axis=1), error("bred_jitter").mean(axis=1))

    def needs_less() -> Finding:
        gain = error("bred_no_jitter") - error("bred_jitter")
        return rules.higher(_shorter(gain), gain.iloc[:, -1])

    claim, says = "Time acceleration biases replay's estimate of LinUCB", "truth - replay > 0"
    yield prose(claim, says, underestimates)._replace(source="Section 3")
    claim, says = "Without jitter LinUCB overfits, which biases BRED", "BRED - truth > 0"
    yield prose(claim, says, overestimates)._replace(source="Section 4")
    claim = "BRED with jitter has a much smaller error than replay for LinUCB"
    yield main(claim, _BEATS_REPLAY, partial(_beats_replay, case, "linucb", "bred_jitter"))
    yield main("A contextual learner needs jitter", "error without - with > 0", needs_jitter)
    says = f"gain at T={_MIDDLE_LOG} - on the longest logs > 0"
    yield main("Jitter is needed less as the log grows", says, needs_less)
    yield prose(
        f"Errors dip on tiny logs (T={_TINY_LOG}), where LinUCB is still near random",
        f"error at T={_MIDDLE_LOG} - at T={_TINY_LOG} > 0; CTR at {_TINY_LOG} nearer to random "
        "than to its final value",
        partial(_tiny_logs, case),
    )

    claim, says = (
        "A good bandwidth goes as 1/√T",
        "error of a constant h, and of c/T, - of c/√T > 0",
    )
    test = partial(_bandwidth_law, case)
    yield Claim("main", claim, "Section 6.1", says, test, ("nicol_bandwidth",))


def _bandwidth_law(case: NewsCase) -> Finding:
    """The paper gives the order of a good h, and not the exact exponent of the best."""
    sweep = case.results("sweep")
    theirs, fit = errors_under_law(sweep, -0.5), best_bandwidths(sweep).iloc[0]
    found = every(
        {
            name: case.rules.higher(errors_under_law(sweep, exponent), theirs)
            for name, exponent in (("constant h", 0), ("c/T", -1))
        }
    )
    best = f"the best h has exponent {fit['exponent']:.2f} ± {fit['exponent_se']:.2f}"
    return found._replace(ours=f"{found.ours}; {best}")


def _tiny_logs(case: NewsCase) -> Finding:
    rules, linucb = case.rules, case.online("linucb")
    found = {}
    for name, series in (("replay", "replay"), ("BRED", "bred_no_jitter")):
        errors = case.errors("linucb", series)
        found[name] = rules.higher(_nearest(errors, _MIDDLE_LOG), _nearest(errors, _TINY_LOG))
    early, random = _nearest(linucb, _TINY_LOG), case.online("uniform").iloc[:, -1]
    found["nearer to random"] = rules.higher(linucb.iloc[:, -1] - early, early - random)
    return every(found)


def _on_ucb(case: NewsCase) -> Iterator[Claim]:
    prose = partial(_claim, "prose", _SUPPLEMENT)
    test = partial(_beats_replay, case, f"ucb_{case.reading.supplement_bonus}", "bred_no_jitter")
    yield prose("BRED improves significantly on replay for UCB", _BEATS_REPLAY, test)
    claim = "One form of UCB gives all the published UCB curves"
    yield prose(claim, "implied", partial(_one_ucb, case))


def _one_ucb(case: NewsCase) -> Finding:
    """A reading may give each figure its own bonus, but the paper has only one UCB."""
    policy, ctr = f"ucb_{case.reading.bonus}", case.published["fig1"].query("series == 'ucb'")
    found = {"ctr": match_ctr(case, policy, ctr)}
    for series, curve in case.published["supp_fig1"].groupby("series"):
        found[series] = match_error(case, policy, series, curve)
    whole = every(found, "curves")
    return whole._replace(ours=whole.ours.partition(" (")[0].replace("holds in", "fits"))


def _nearest(runs: pd.DataFrame, size: float) -> pd.Series:
    return runs.iloc[:, np.abs(runs.columns - size).argmin()]


def _shorter(runs: pd.DataFrame) -> pd.Series:
    return _nearest(runs, _MIDDLE_LOG)


def _beats_replay(case: NewsCase, policy: str, bred: str) -> Finding:
    """By each run's mean error over the log sizes from the hump on."""
    errors = (case.errors(policy, series) for series in ("replay", bred))
    replays, breds = (runs.loc[:, _shorter(runs).name :].mean(axis=1) for runs in errors)
    return case.rules.much_higher(replays, breds)
