"""What the README and the docs say is what the outputs say."""

import re

import pandas as pd
import pytest
from checkouts import ROOT

from rebandit_papers.audit.claims import faithful_share

README = (ROOT / "README.md").read_text("utf-8")
VERDICT = "reproduced|only if altered|differs|needs data"


@pytest.fixture
def claims():
    return pd.read_csv(ROOT / "paper_outputs/claims.csv")


def test_the_readme_counts_the_verdicts_of_claims_csv(claims):
    rows = re.findall(rf"^\| ({VERDICT}) \| (\d+) \| (\d+) \| (\d+) \|", README, re.MULTILINE)
    column = claims["kind"].map({"main": 0, "prose": 1, "theory": 1, "curve": 2, "cell": 2})
    counts = pd.crosstab(claims["verdict"], column).T.to_dict("list")
    assert {verdict: list(map(int, row)) for verdict, *row in rows} == counts


def test_each_finding_of_the_readme_is_a_row_of_claims_csv(claims):
    findings = set(
        re.findall(rf"^\| (.+) \| ({VERDICT}) \| ?(\w*) \| (.+) \|$", README, re.MULTILINE)
    )
    rows = claims[["claim", "verdict", "as_stated"]].assign(
        share=claims["share"].map(faithful_share)
    )
    assert len(findings) >= 8
    assert findings <= set(rows.fillna("").itertuples(index=False))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
