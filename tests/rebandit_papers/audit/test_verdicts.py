"""Each verdict follows its inputs. The tables here are made up, so that the answer is known."""

# ruff: noqa: E501

from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from checkouts import ROOT

from rebandit_papers.audit.chou_numbers import ChouCase, chou_curves
from rebandit_papers.audit.chou_prose import chou_claims, unsearched_claims
from rebandit_papers.audit.claims import Outputs, try_claims
from rebandit_papers.audit.curves import controls
from rebandit_papers.audit.dynamics import drift_claims
from rebandit_papers.audit.judge import decide
from rebandit_papers.audit.nicol_numbers import NewsCase
from rebandit_papers.audit.nicol_prose import news_claims
from rebandit_papers.audit.rules import Rules
from rebandit_papers.audit.speed import speed_claims
from rebandit_papers.audit.theory import bootstrap_claims, regret_claims, silent_checks
from rebandit_papers.audit.yahoo import portion_claims, table_claims
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.yahoo.plan import STAND_IN, TABLES

RULES = Rules(tolerance=0.05, level=0.95, time_ratio=2)
SETTINGS = {"panels": [[10, 10], [10, 30]], "fig1_panel": [30, 30], "early": 0.1}


def published(name):
    return pd.read_csv(ROOT / f"resources/published/{name}.csv")


def runs(means, count=20):
    """Nearly equal runs of each row of `means`."""
    table = means.merge(pd.DataFrame({"run": range(count)}), how="cross")
    return table.assign(value=table["value"] + np.random.default_rng(0).normal(0, 1e-5, len(table)))


def chou_tables():
    """Runs that lie on the published curves, and for the series that have none, on others'."""
    figure = published("chou2014_fig3")
    borrowed = [
        figure[figure["series"] == source].assign(series=name, value=lambda rows, by=factor: rows["value"] * by)
        for name, source, factor in [
            ("full_information_noisy", "full_information", 0.8),
            ("linprgreedy", "linucb", 1), ("linprucb_beta0", "linprucb", 0.8), ("epsilongreedy", "lingreedy", 1.1),
            ("oracle", "full_information", 1.05),
        ]
    ]  # fmt: skip
    rewards = pd.concat([figure, *borrowed])
    rewards.loc[(rewards["series"] == "linprgreedy") & (rewards["K"] == 30), "value"] *= 0.8
    return {"rewards": runs(rewards), "terms": runs(published("chou2014_fig2"))}


def chou_case(tables):
    curves = tables["rewards"].pivot(
        index=["d", "K", "series", "run"], columns="fraction", values="value"
    )
    terms = tables["terms"].pivot(index=["series", "run"], columns="t", values="value")

    def rewards(panel, series, steps):
        return np.array(
            [
                np.interp(np.divide(steps, 1000), curves.columns, run)
                for run in curves.loc[(*panel, series)].to_numpy()
            ]
        )

    results = SimpleNamespace(
        reading=Reading(1000, 1.0, 0.05),
        rewards=rewards,
        terms=lambda series, late=False: terms.loc[series].to_numpy() * (0.1 if late else 1),
    )
    theirs = {name: published(f"chou2014_{name}") for name in ("fig1", "fig2", "fig3", "table3")}
    theirs["table3"] = theirs["table3"].merge(
        theirs["fig3"].query("fraction == 1")[["d", "K", "series", "value"]],
        on=["d", "K", "series"],
        suffixes=("_printed", ""),
    )
    return ChouCase(results, theirs, RULES, SETTINGS)


def chou_family(outputs):
    return chou_claims(chou_case(outputs.tables))


def news_tables():
    curves = {name: published(f"nicol2014_{name}") for name in ("fig1", "fig2", "supp_fig1")}
    online = curves["fig1"].rename(columns={"series": "policy", "t": "T"}).assign(series="online")
    ucb = online.query("policy == 'ucb'")
    others = [ucb.assign(policy="ucb_log"), ucb.assign(policy="uniform", value=0.28)]
    online = pd.concat([online.replace("ucb", "ucb_constant"), *others])
    replayed = online.query("T == 2000").assign(series="replay", T=20_000)
    errors = [curves["supp_fig1"].assign(policy=name) for name in ("ucb_constant", "ucb_log")]
    errors = runs(pd.concat([curves["fig2"].assign(policy="linucb"), *errors]))
    singles = runs(online)
    singles["value"] += (singles["run"] - 10) * np.where(singles["policy"] == "linucb", 2e-4, 1e-4)
    sweep = runs(
        pd.DataFrame(product([1000, 4000], [0.4, 0.8, 1.6, 3.2], [0]), columns=["T", "h", "value"])
    )
    windows = pd.DataFrame({"window": [1, 2, 3], "value": [1, 1, 3], "spread": [3, 2, 1]})
    longer = pd.DataFrame(product(["static", "renewed"], [1, 2]), columns=["environment", "T"])
    longer["value"] = [2, 1, 2, 2]
    twice = pd.DataFrame(
        {"run": range(40), "value": [0, 2**0.5] * 20, "sd": 1.0, "T": 9, "replicates": np.inf}
    )
    return {
        "runs": runs(pd.concat([online, replayed])),
        "singles": singles,
        "nicol_drift_runs": runs(
            pd.DataFrame(
                {"series": ["replay", "bred", "bred_windowed"], "value": [3, 2, 1], "changes": 1}
            )
        ).eval("absolute_error = value"),
        **dict.fromkeys(
            ["nicol_drift", "nicol_windows", "nicol_more_data"],
            pd.DataFrame({"reading": ["unstated"]}),
        ),
        "nicol_windows_runs": runs(windows).eval("error = -value").assign(series="apart"),
        "nicol_more_data_runs": runs(longer).assign(series="ucb"),
        "twice": pd.concat(twice.assign(policy=name) for name in ("linucb", "ucb_constant")),
        "errors": errors.assign(absolute_error=errors["value"], truth=0.5),
        "sweep": sweep.assign(absolute_error=np.log(sweep["h"] * sweep["T"] ** 0.5 / 50) ** 2),
    }


def news_family(outputs):
    theirs = {name: published(f"nicol2014_{name}") for name in ("fig1", "fig2", "supp_fig1")}
    reading = SimpleNamespace(bonus="constant", supplement_bonus="log")
    return news_claims(NewsCase(reading, outputs.tables.get, theirs, RULES))


def yahoo_tables():
    cells = published("chou2014_yahoo_tables")
    ours = cells.assign(
        data="Yahoo files", reading="stated", accepted_tuning=10**8, accepted_testing=10**8
    )
    fig3 = published("nicol2014_fig3")
    marks = fig3.assign(
        size=fig3["size_from"], portion=fig3.groupby("series").cumcount(), truth=0.05
    )
    marks["error"] = marks["series"].map({"replay": -0.03, "bred": 0.01})
    return {
        **dict.fromkeys(["published_yahoo", "policy_times"], cells),
        **{name: ours[ours["dataset"] == dataset] for name, dataset in TABLES.items()},
        "nicol_fig3": fig3.join(fig3.add_prefix("published_")).assign(
            data="Yahoo files", reading="stated"
        ),
        "nicol_marks": marks.assign(estimate=marks["truth"] + marks["error"]),
    }


def theory_tables():
    """The committed tables, with every value at its bound."""
    tables = {
        f"{name}_theory": pd.read_csv(ROOT / f"paper_outputs/{name}2014/theory_checks.csv")
        for name in ("chou", "nicol")
    }
    tables = {name: table.assign(value=table["bound"], se=0) for name, table in tables.items()}
    tables["nicol_variability"] = pd.DataFrame(
        {"policy": ["Fixed, randomised"], "T": 9, "value": 1.0, "se": 0}
    )
    return tables | {"chou_faults": pd.read_csv(ROOT / "paper_outputs/chou2014/theory_faults.csv")}


def checks_claims(outputs):
    return [*regret_claims(outputs), *bootstrap_claims(outputs)]


def outcomes(family, tables):
    """Whether each claim holds, or None if it needs data."""
    trials = try_claims(family(Outputs(tables, RULES)))
    return dict(zip(trials["source"] + ": " + trials["claim"], trials["holds"], strict=True))


@pytest.fixture(scope="module")
def tables():
    return {**chou_tables(), **news_tables(), **yahoo_tables(), **theory_tables()}


# For each family: a claim that holds, and a change that makes it fail, as "table | column | factor | rows".
FLIPS = {
    chou_family: [
        ("than LinUCB early on", "rewards | value | -1 | series == 'linprucb' and fraction < 1"),
        ("than LinUCB early on", "rewards | value | 0.9 | series == 'linprucb' and K == 10"),
        ("Over-estimation is", "rewards | value | 2 | series == 'linprucb_beta0'"),
        ("Without forgetting", "rewards | value | 3 | series == 'linprucb_eta1'"),
        ("close to LinUCB's", "rewards | value | 1.1 | series == 'linprgreedy'"),
        ("further behind", "rewards | value | 0.5 | series == 'linprgreedy' and K == 10"),
        ("full information worse", "rewards | value | 1.26 | series == 'full_information_noisy'"),
        ("generally smaller", "terms | value | 2 | series == 'linprucb'"),
        ("Figure 3: LinUCB at d=10, K=30", "rewards | value | 1.2 | series == 'linucb'"),
        ("Table 3: LinUCB at d=10, K=30", "rewards | value | 0.8 | series == 'linucb'"),
        ("Table 3: LinUCB at d=10, K=30", "rewards | value | 0.6 | series == 'oracle'"),
        ("Figure 3: LinUCB at d=10, K=30", "rewards | value | 0.6 | series == 'oracle'"),
        ("sometimes even better", "rewards | value | -1 | series == 'linprucb'"),
        ("especially in the early", "terms | value | 2 | series == 'linprucb'"),
        ("all of Table 3", "rewards | value | 2 | series == 'lingreedy' and K == 10"),
    ],
    news_family: [
        ("better than UCB", "runs | value | 0.9 | policy == 'linucb'"),
        ("look worse", "runs | value | 1.1 | policy == 'linucb' and series == 'replay'"),
        ("overtakes", "singles | value | 1.01 | policy == 'linucb'"),
        ("Mean CTR of UCB", "singles | value | 1.01 | policy == 'ucb_constant'"),
        ("biases replay", "errors | truth | 0.1 | T < 6000"),
        ("needs jitter", "errors | absolute_error | 5 | series == 'bred_jitter'"),
        ("needed less", "errors | absolute_error | 7 | series == 'bred_no_jitter' and T == 20000"),
        ("tiny logs", "runs | value | 0.5 | policy == 'uniform'"),
        ("its own estimate", "twice | value | 1.2 | policy == 'ucb_constant'"),
        ("learns faster", "runs | value | 1.1 | policy == 'linucb'"),
        ("1/√T", "sweep | T | 64 | T == 1000"),
        ("LinUCB of replay", "errors | absolute_error | 1.1 | series == 'replay'"),
        ("One form", "errors | absolute_error | 1.1 | series == 'replay'"),
    ],
    drift_claims: [
        ("needs windows", "nicol_drift_runs | absolute_error | 0.1 | series == 'bred'"),
        ("replay errs more", "nicol_drift_runs | absolute_error | 0.1 | series == 'replay'"),
        ("trades bias", "nicol_windows_runs | error | 0.1 | window == 3"),
        ("trades bias", "nicol_windows_runs | spread | 0.1 | window == 1"),
        ("does not cure", "nicol_more_data_runs | value | 0.8 | environment == 'renewed' and T == 2"),
        ("does not cure", "nicol_more_data_runs | value | 3 | environment == 'static'"),
    ],
    table_claims: [
        ("1: LinUCB on R6A: testing", "table1 | ctr_testing | 1.1 | series == 'linucb'"),
        ("10% above", "table1 | ctr_testing | 1.1 | series == 'linucb'"),
        ("10% above", "table1 | ctr_testing | 0.8 | series == 'linucb'"),
        ("competitive with", "table1 | ctr_testing | 1.2 | series == 'linucb'"),
    ],
    portion_claims: [
        ("underestimates", "nicol_marks | estimate | 3 | series == 'replay'"),
        ("more accurate", "nicol_marks | error | 4 | series == 'bred'"),
        ("absolute error of BRED", "nicol_fig3 | mean_absolute_error | 2 | series == 'bred'"),
    ],
    checks_claims: [
        ("outgrows", "chou_theory | value | 1.01 | check == 'lemma4_widths'"),
        ("its own estimate", "nicol_variability | value | 1.1 | T == 9"),
        ("region for a learner", "nicol_theory | value | 0.9 | check == 'coverage_ucb'"),
        ("converges", "nicol_theory | value | 1.1 | check == 'spread_rate_limit'"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("family", FLIPS)
def test_changing_an_input_makes_the_claim_fail(family, tables):
    before = outcomes(family, tables)
    for words, change in FLIPS[family]:
        (claim,) = (name for name in before if words in name)
        name, column, factor, rows = change.split(" | ")
        table = tables[name].copy()
        table[column] = table[column] * np.where(table.eval(rows), float(factor), 1)
        (after,) = (
            each
            for each in family(Outputs({**tables, name: table}, RULES))
            if claim == f"{each.source}: {each.claim}"
        )
        assert (before[claim], after.test().holds) == (True, False), claim


@pytest.mark.parametrize(
    ("words", "column", "factor", "series"),
    [
        ("much faster than LinUCB and", "selection_seconds", 30, "linprgreedy"),
        ("similar times", "selection_seconds", 3, "linprucb"),
        ("longer to select than to update", "updating_seconds", 9, "linprucb"),
    ],
)
def test_only_the_papers_own_times_refute_a_claim_about_its_code(
    tables, words, column, factor, series
):
    times = tables["policy_times"].copy()
    times.loc[times["series"] == series, column] *= factor
    changes = [
        {},
        {"policy_times": times},
        dict.fromkeys(["policy_times", "published_yahoo"], times),
    ]
    found = [outcomes(speed_claims, tables | change) for change in changes]
    (claim,) = (name for name in found[0] if words in name)
    assert [each[claim] for each in found] == [True, None, False]


@pytest.mark.parametrize(
    ("kind", "under", "expected"),
    [
        ("curve", None, "differs"),
        ("cell", "fig2_fitted", "differs"),
        ("curve", "figures", "only if altered"),
        ("prose", None, "only if altered"),
    ],
)
def test_a_reading_picked_for_one_curve_does_not_explain_it(kind, under, expected):
    trials = pd.DataFrame(
        {"holds": [False, True], "reading": ["stated", "altered: T=5"], "under": ["stated", under]}
    )
    ours, _, verdict = decide(trials.assign(kind=kind, gap=0.0, ours="", file="trials.csv"))
    assert (verdict, "does not count" in ours) == (expected, expected == "differs")


def test_the_rule_accepts_the_published_curves_and_no_distinct_one(tables):
    table = controls(list(chou_curves(chou_case(tables)))).query("source == 'Figure 3'")
    own, wrong = table.query("against == 'its own'"), table.query("against != 'its own'")
    assert own["accepted"].item() == own["pairs"].item() == 12
    assert wrong["distinct"].sum() > 20
    assert wrong["distinct_accepted"].sum() == 0


def test_table_3_agrees_with_figure_3_only_if_its_cells_are_the_curves_ends():
    figure, table = published("chou2014_fig3"), published("chou2014_table3")
    tables = {"published_fig3": figure, "chou_moved": pd.DataFrame()}
    ends = figure.query("fraction == 1")[["d", "K", "series", "value"]].assign(plus_minus=0.0)
    for cells, agrees in ((table, False), (ends, True)):
        assert list(outcomes(unsearched_claims, tables | {"published_table3": cells}).values()) == [
            agrees
        ]


def test_a_check_that_no_broken_player_fails_gets_no_verdict(tables):
    faults = tables["chou_faults"]
    toothless = tables | {
        "chou_faults": faults.assign(fails=faults["fails"] & (faults["check"] != "lemma1"))
    }
    (claim,) = outcomes(regret_claims, tables).keys() - outcomes(regret_claims, toothless).keys()
    assert claim.removeprefix("Lemma 1: ") in silent_checks(Outputs(toothless, RULES))


@pytest.mark.parametrize("family", [table_claims, portion_claims])
def test_a_stand_in_that_matches_the_paper_exactly_is_still_not_judged(family, tables):
    stand_ins = {name: table.assign(data=STAND_IN) for name, table in tables.items()}
    assert None not in outcomes(family, tables).values()
    assert set(outcomes(family, stand_ins).values()) == {None}


def test_each_yahoo_data_set_is_judged_on_its_own(tables):
    r6b = {name: tables[name].assign(data=STAND_IN) for name in ("table2", "table5")}
    for claim, holds in outcomes(table_claims, {**tables, **r6b}).items():
        assert (holds is None) == ("R6B" in claim)
