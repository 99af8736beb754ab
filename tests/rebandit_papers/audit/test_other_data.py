import numpy as np
import pandas as pd
import pytest
from checkouts import ROOT

from rebandit_papers.audit.claims import Outputs
from rebandit_papers.audit.other_data import on_other_data, outcome
from rebandit_papers.audit.rules import Paired, Rules
from rebandit_papers.real_data.datasets import DATASETS
from rebandit_papers.real_data.protocol_tables import paired_differences

RULES = Rules(tolerance=0.05, level=0.95, time_ratio=2)
WOBBLE = pd.Series([1.0, -1.0] * 5)


@pytest.mark.parametrize(
    ("rule", "holding", "failing"),
    [
        ("higher", 1.02, 0.98),
        ("a_tenth_higher", 1.1, 1.02),
        ("a_tenth_higher", 1.1, 1.2),
        ("no_lower", 0.98, 0.9),
        ("similar", 1.02, 1.1),
        ("similar", 0.98, 0.9),
    ],
)
def test_a_claim_fails_only_if_the_runs_speak_against_it(rule, holding, failing):
    def word(mean, noise):
        return outcome(RULES, rule, mean + noise * WOBBLE, WOBBLE**2)[0]

    assert [word(holding, 0.001), word(failing, 0.001)] == ["holds", "fails"]
    assert word(holding, 0.5) == word(failing, 0.5) == "unsettled"


def test_a_summary_of_paired_runs_is_judged_as_the_runs_are():
    first, second = 1.1 + 0.2 * WOBBLE, WOBBLE**2
    sides = [Paired(side.mean(), (first - second).sem(), len(side)) for side in (first, second)]
    for rule in ("higher", "a_tenth_higher", "no_lower", "similar"):
        assert outcome(RULES, rule, *sides) == outcome(RULES, rule, first, second)


def test_each_claim_is_tried_on_the_shape_of_its_own_data():
    rng, series = np.random.default_rng(0), ["linprucb", "linprgreedy", "linucb", "lingreedy"]

    def runs(**axes):
        axes = {"dataset": DATASETS, "run": range(5), **axes}
        table = pd.MultiIndex.from_product(axes.values(), names=axes).to_frame(index=False)
        return table, rng.normal(1, 1e-4, len(table))

    tested, noise = runs(series=series)
    tested["online"] = noise + tested.eval("dataset == 'web_visits_r6a' and series == 'linprucb'")
    estimated, noise = runs(series=["replay", "bred"], policy=["ucb"], T=[100, 1000])
    low = estimated.eval("series == 'replay'") * np.where(estimated["T"] == 100, 0.5, -0.5)
    table = paired_differences(tested, estimated.assign(truth=1, estimate=noise - low))
    found = on_other_data(Outputs({"differences": table}, RULES))
    words = [word for word, _ in found.values()]
    assert words == ["holds", "fails", "holds", "unsettled", "fails", "holds", "holds", "holds"]
    assert next(iter(found.values()))[1].endswith("on letter: holds; on satimage: holds")


def test_just_the_qualitative_claims_about_yahoo_are_tried_and_keep_their_verdict():
    claims = pd.read_csv(ROOT / "paper_outputs/claims.csv")
    qualitative = claims["verdict"].eq("needs data") & claims["kind"].isin(["main", "prose"])
    qualitative &= claims["source"].str.match("Table|Figure")
    assert qualitative.sum() == 8
    assert claims["on_other_data"].notna().equals(qualitative)
