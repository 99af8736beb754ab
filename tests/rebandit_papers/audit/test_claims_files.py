import pandas as pd
import pytest
from checkouts import ROOT

from rebandit_papers.audit.claims import VERDICTS, faithful_share
from rebandit_papers.audit.judge import COLUMNS
from rebandit_papers.provenance import read_provenance
from rebandit_papers.stated import configured_readings

CONFIG = read_provenance(ROOT / "paper_outputs/provenance.json")["config"]


@pytest.fixture(scope="module")
def claims():
    return pd.read_csv(ROOT / "paper_outputs/claims.csv")


def test_every_published_cell_and_curve_has_a_row(claims):
    def rows(source, pattern):
        return claims[claims["source"] == source]["claim"].str.contains(pattern).sum()

    assert rows("Table 3", r" at d=\d+, K=\d+$") == 16
    assert rows("Figure 3", r" at d=\d+, K=\d+$") == 24
    assert [rows(f"Table {number}", "on R6.: ") for number in (1, 2, 4, 5)] == [8, 8, 2, 2]
    assert rows("Figure 2", "^Uncertainty term") == 2
    assert rows("Figure 1", "^Reward of|^Mean CTR") == 3 + 2
    assert rows("Figure 2", "^Error on") == rows("supplement, Figure 1", "^Error on") == 3
    assert rows("Figure 3", "by size of portion") == 4
    assert not claims.duplicated(["paper", "claim", "source"]).any()


def test_policies_are_compared_on_at_least_100_seeds(claims):
    policies = claims[(claims["paper"] == "chou2014") | (claims["source"] == "Figure 1")]
    pairs = policies["ours"].str.extractall(r"n=(\d+)")[0].astype(int)
    assert len(pairs) > 50
    assert pairs.min() >= 100


def test_an_altered_reading_never_counts_as_reproduced(claims):
    altered = claims["reading"].str.startswith("altered")
    assert altered.equals(claims["verdict"] == "only if altered")


def test_the_smoke_run_is_audited_and_its_evidence_exists(smoke_run):
    claims = pd.read_csv(smoke_run.output("claims.csv"))
    assert list(claims.columns) == COLUMNS
    assert claims.loc[:, :"kind"].notna().all().all()
    assert {"differs", "needs data"} <= set(claims["verdict"]) <= set(VERDICTS)
    for path in claims["evidence"].str.split("; ").explode().unique():
        assert (smoke_run.path / path).is_file(), path
    assert (
        claims.loc[claims["claim"].str.contains("(?<!shape of )R6[AB]"), "verdict"] == "needs data"
    ).all()


def test_a_claim_that_depends_on_the_reading_was_searched_before_it_differs(claims):
    searched = claims.dropna(subset="as_stated")
    assert len(searched) > 60
    assert searched["share"].notna().all()
    differing = searched[searched["verdict"] == "differs"]
    assert differing["reading"].str.startswith("nearest: ").all()


def test_a_verdict_in_prose_agrees_with_its_count_of_faithful_readings(claims):
    prose = claims[claims["kind"].isin(["main", "prose"])].dropna(subset="share")
    somewhere = ~prose["share"].map(faithful_share).str.startswith("0 of")
    assert somewhere.equals(prose["verdict"] == "reproduced")


def test_a_curve_is_explained_only_by_a_reading_that_serves_a_whole_figure(claims):
    whole = set().union(*(configured_readings(CONFIG, each) for each in ("fig1", "fig2", "fig3")))
    numbers = claims[claims["kind"].isin(["curve", "cell"])].dropna(subset="as_stated")
    assert set(numbers.loc[numbers["verdict"] != "differs", "reading"]) <= whole


def test_the_page_is_short_and_opens_with_every_main_claim(claims):
    page = (ROOT / "paper_outputs/claims.md").read_text("utf-8")
    assert len(page.encode()) < 30_000
    assert max(line.count(" | ") for line in page.splitlines()) < 6
    main, _, rest = page.partition("## Other claims")
    for kind, claim in claims.query("kind in ('main', 'prose')")[["kind", "claim"]].to_numpy():
        assert claim in (main if kind == "main" else rest)
