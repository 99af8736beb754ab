"""The outputs' captions. Only the Snakefile imports this, so rewording reruns no simulation."""

from collections.abc import Iterable, Mapping
from typing import Any

from rebandit_papers.real_data.datasets import DATASETS, TESTED_TABLES
from rebandit_papers.series_names import SYMBOLS
from rebandit_papers.stated import SetUp, portions_set_up, tables_set_up
from rebandit_papers.yahoo.plan import STAND_IN, TABLES, Source

PARAMETERS = "The parameters that grid search chose for each series of Chou et al.'s simulations."
_SIMULATED = "Simulated data (unstated reading: the paper does not simulate its theorems)"
CONTROLS = (
    "What the audit's rules accept when each of our simulated curves and cells is put "
    "against its own published one, and against wrong ones. To accept a wrong one is a clear "
    "error if it lies more than 20% from the right one, and ours matches the right one."
)
DIFFERENCES = (
    "The paired differences by which the audit tries the claims about Yahoo's logs on other real "
    "data (UCI) with simulated uniform logging: both means, and their difference's standard error."
)


def chou_caption(subject: str, set_up: SetUp, config: Mapping[str, Any]) -> str:
    """Of "fig1", "fig2", "fig3" or "table3", under a reading."""
    chou = config["chou2014"]
    data = f"Simulated data; {set_up.caption()}."
    bands = (
        f"Ours is the mean of {chou['runs']} runs ± 1 standard error, with the parameters shown "
        "picked on those runs."
    )
    texts = {
        "fig1": (
            "Figure 1: LinUCB under three kinds of feedback; the louder noise, "
            f"±{config['audit']['loud_noise']:g}, is our addition. {bands} {data}"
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


def early_lead_caption(chosen: SetUp, stated: SetUp, runs: int) -> str:
    return (
        "Chou et al. 2014, Figure 3: LinPRUCB's lead over LinUCB under three starts, at the "
        "parameters tuned for each row. To try each arm first goes against the text. Mean of "
        f"{runs} paired runs ± 1 standard error; the published bars are the two curves', combined. "
        f"Simulated data. Apart from the start, the upper row is {chosen.reading('as stated')}. "
        f"The lower is {stated.reading('as stated')}."
    )


def chou_sensitivity_caption(set_up: SetUp, audit: Mapping[str, Any]) -> str:
    return (
        "Chou et al. 2014: the final mean reward under other readings, at the parameters chosen "
        f"for the first row. Simulated data; that row is {set_up.caption()}. "
        "Mean ± standard error of "
        f"{audit['sensitivity']['chou2014']['runs']} fresh seeds. No policy can beat the oracle, "
        "which knows every arm's vector. The early lead is LinPRUCB's mean reward minus LinUCB's "
        f"over the first {audit['early']:.0%} of the steps."
    )


def news_caption(subject: str, set_up: SetUp, nicol: Mapping[str, Any]) -> str:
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
            "dashed line is the paper's rule."
        ),
    }
    words = set_up.caption()
    return f"Nicol et al. 2014, {texts[subject]} Simulated data (the news model); {words}."


def dynamics_captions(set_up: SetUp, nicol: Mapping[str, Any]) -> dict[str, str]:
    """Of the figures on a news model that changes."""
    drift, windows = nicol["drift"], nicol["windows"]
    dealt = "UCB on the news model, whose items are dealt anew among the arms at each change."
    logs = (
        "Mean of {logs} logs of {size:,} events ± 1 standard error; a truth is the mean of "
        "{truth_runs} online runs; B = {replicates}"
    ).format(**drift)
    texts = {
        "drift": f"Sections 3 and 6.2: {dealt} {logs}; a window has {drift['window']:,} events.",
        "windows": (
            f"Section 6.2: BRED in windows. {dealt} A change comes every "
            f"{drift['size'] // (windows['changes'] + 1):,} events. A fresh learner's estimate is "
            f"judged against its own window, and averaged over the windows. {logs}."
        ),
        "more_data": (
            "Section 3: replay's shortfall as the log grows. On the right, new articles replace "
            "the old every {period:,} events. Mean of {runs} logs and online runs ± 1 standard "
            "error."
        ).format(**nicol["more_data"]),
    }
    ours = f"The paper does not run this. Simulated data.{set_up.departures()}"
    return {name: f"Nicol et al. 2014, {text} {ours}" for name, text in texts.items()}


def variability_caption(stated: SetUp, chosen: SetUp, replicates: int) -> str:
    return (
        "Nicol et al. 2014: the standard deviation of BRED's estimate between logs of one model, "
        "and that of its replicates, which should measure it. The ratio is the first over the "
        "second, ± 1 standard error, for infinitely many replicates: in closed form for the fixed "
        f"policies, and for the learners corrected from B = {replicates}. LinUCB has jitter. "
        "Simulated data. Fixed policies are on a four-armed model of ours. The chosen reading is "
        f"{chosen.reading()}.{stated.departures()}"
    )


def news_sensitivity_caption(set_up: SetUp, plan: Mapping[str, Any]) -> str:
    return (
        "Nicol et al. 2014: the headline numbers under other readings. Simulated data (the news "
        f"model); each row changes the first, which is {set_up.caption()}. "
        f"Mean ± standard error: CTRs over {plan['models']} models, absolute errors "
        f"over {plan['logs']} logs of {plan['size']:,} events."
    )


def ctr_caption(table: str, source: Source) -> str:
    tuning, testing = source.visits
    grid = "; ".join(
        f"{letter} in {', '.join(f'{value:g}' for value in source.grid[name])}"
        for name, letter in SYMBOLS.items()
    )
    caption = (
        f"{_title(table, source.data)} CTR by replay on {tuning:,} tuning visits, where the "
        f"parameters are chosen ({grid}), and on the next {testing:,}. Unstated readings: visits "
        "are logged events in file order, the policy starts afresh for testing, λ = 1. Brackets "
        "are 95% Wilson intervals on the accepted visits; they leave out the randomness of a "
        "learner's path and of tuning, so they cover less often than that."
        f"{tables_set_up(source).departures()}"
    )
    if source.page:
        caption += (
            " The true CTR is the mean ± standard error of online runs as long as the testing "
            "replay. The published values are from Yahoo's data, and cannot be judged by these."
        )
    return caption


def times_caption(table: str, data: str) -> str:
    return (
        f"{_title(table, data)} Processor seconds for 50,000 selections and 50,000 updates, scaled "
        "from the number timed, compilation excluded. Unstated readings: a selection scores every "
        "article of the pool, and the policies have their default settings. Compare the ratios to "
        "LinUCB with the paper's, not the seconds."
    )


def claims_times_caption(repeats: int) -> str:
    return (
        "The times behind the verdicts on speed: processor seconds for 50,000 selections and "
        f"50,000 updates, the least of {repeats} or more measurements, scaled up where fewer were "
        "timed. Simulated stand-in, not Yahoo data."
    )


def portions_caption(protocol: Mapping[str, Any], data: str) -> str:
    bonus = "α/√n" if protocol["ucb"]["bonus"] == "constant" else "α√(ln t / n)"
    return (
        f"Nicol et al. 2014, Figure 3, on {'a ' * (data == STAND_IN)}{data}. For each portion of "
        "constant pool, with T visits and K articles, the truth is the mean of UCB's replay over "
        f"{protocol['permutations']} permutations; a mark is an estimate from T/K of the visits. "
        f"Unstated readings: {protocol['subsamples']} subsamples a portion, "
        f"{protocol['replicates']} replicates of BRED, the bonus {bonus} with "
        f"α = {protocol['ucb']['alpha']:g}. Means are over the published ranges of size, ± 1 "
        "standard error across portions. A triangle at the top is a mark above 0.15; the band "
        "below 0 is the subsamples without an accepted click. A subsample of "
        "which a method accepts nothing gives no mark; fig3.csv counts those, which lie mostly in "
        f"the smallest portions.{portions_set_up(protocol).departures()}"
    )


def _title(table: str, data: str) -> str:
    origin = f"a {data}, shaped like {TABLES[table].upper()}" if data == STAND_IN else data
    return f"Chou et al. 2014, Table {table[-1]}, on {origin}."


def regret_captions(regret: Mapping[str, Any], faults: Mapping[str, Any]) -> dict[str, str]:
    """Of the outputs on Chou et al.'s regret bound."""
    runs = (
        f"{_SIMULATED}: unit vectors with no negative entry, Bernoulli rewards, "
        f"δ = {regret['delta']:g}, λ = 1, {regret['runs']} runs for each (d, K, β, η), T up to "
        f"{max(regret['horizons']):,}."
    )
    return {
        "checks": f"Chou et al. 2014, long version: the inequalities behind Theorem 3. {runs}",
        "partitions": (
            "Chou et al. 2014, Lemma 4 of the long version, at the longest horizon. A mark is the "
            "rounds of one run "
            "that a stage of SupLinPRUCB stored for one arm. Dots must lie under the solid line "
            f"and not under the dashes or the dotted line. {runs}"
        ),
        "regret": (
            "Chou et al. 2014, bound (9) and Theorem 3 (with the long version's constants) on "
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


def bootstrap_captions(bootstrap: Mapping[str, Any], learners: SetUp) -> dict[str, str]:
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
        f"{bootstrap['longer']['logs']} logs.{learners.departures()}"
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


def claims_caption(tolerance: float) -> str:
    return (
        "A verdict on every table cell, curve and testable claim of both papers, computed from "
        f"the other outputs with a tolerance of {tolerance:.0%}."
    )


def open_bandit_name(config: Mapping[str, Any]) -> str:
    return "Open Bandit " + (
        "Dataset" if config["real_data"]["open_bandit"]["folder"] else "sample"
    )


def open_bandit_caption(config: Mapping[str, Any]) -> str:
    return (
        f"Replay on the uniform logs of the {open_bandit_name(config)} (Saito et al. 2020), a real "
        "click log. An event is one of a page's three slots. A policy sees the four user features "
        "and fills the page with distinct items. Replay accepts an event whose item the policy put "
        "in that slot, and a CTR is per slot. Intervals are Clopper-Pearson's, which treat "
        "accepted events as independent and so are too narrow for a learner."
    )


def ips_caption(config: Mapping[str, Any]) -> str:
    return (
        f"The uniform policy's CTR in the {open_bandit_name(config)} (Saito et al. 2020), a real "
        "click log: as the random log observed it, and as estimated from the Thompson sampling log "
        "(bts) by inverse propensity scoring, plain (IPS) and self-normalised (SNIPS). A floor "
        "raises smaller propensities to it, which adds bias. An event is one of a page's three "
        "slots, with the propensity of its item in that slot, and a CTR is per slot. The effective "
        "size is Kish's."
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


def search_table_caption(config: Mapping[str, Any]) -> str:
    return f"{_search(config)} Finalists are confirmed on fresh seeds; readings.csv has all."


def search_figure_caption(config: Mapping[str, Any]) -> str:
    return f"{_search(config)} A mark is one reading, as screened."


def _search(config: Mapping[str, Any]) -> str:
    panels = ", ".join(str(tuple(panel)) for panel in config["search"]["chou2014"]["choose_on"])
    return (
        "The search of readings, on simulated data. A gap is the mean distance from a published "
        "curve, as a share of that curve, averaged over the curves (for Table 3, the cells but "
        f"LinGreedy's). Chou et al.'s readings are chosen on (d, K) = {panels} of Figure 3 or of "
        "Table 3, and Nicol et al.'s on Figure 1; the other curves and cells are held out. The "
        "screen has fewer runs and a coarser grid than the papers."
    )


def study_captions(study: Mapping[str, Any], real: Iterable[str]) -> dict[str, str]:
    """By output, from the config's `study` and the names of the environments of real data."""
    logs = min(model["logs"] for model in study["models"].values())
    setup = (
        f"Simulated logs, at least {logs} for each setting. The contexts and choices of these "
        f"environments are real data: {', '.join(real).replace('_', ' ')}. From cold, the truth "
        "is a mean of online runs of T steps. A trained agent's is the reward that its choices "
        "expect on new events, from the source as it is at the log's end. BRED jitters the "
        "constant too, with the paper's bandwidth of 50/√T or with the setting's best in "
        "hindsight; it is not run where an environment has one case. The news model is altered: "
        "it has a constant. Held-out environments played no part in developing the estimators."
    )
    points = "A point is a setting. The environments under the black line were held out."
    level, shops = f"{study['level']:.0%}", study["catalogue"]
    return {
        "logs": f"Each log's estimates and truth. {setup}",
        "settings": (
            f"Mean absolute errors, and the bias and coverage of evaluate with its {level} "
            f"interval: from cold, and then for Trained. {setup}"
        ),
        "measures": (
            f"The study's measures of the decision, and of evaluate with its {level} interval: for "
            f"Trained, and otherwise from cold. Error is the mean absolute error. {setup}"
        ),
        "figure": f"From cold. {points} {setup}",
        "trained": f"Trained agents, and the decision. {points} {setup}",
        "catalogue": (
            f"Simulated shops of {shops['items']} items, and uniform logs of {shops['size']:,} "
            "events. Six features of an item explain its click rates, but for the unexplained "
            "share of their variance in log-odds. The truth is a mean of online runs, and error is "
            f"the mean absolute error. Intervals are at {level}; the lift is shown where its "
            "interval lies above 0."
        ),
    }
