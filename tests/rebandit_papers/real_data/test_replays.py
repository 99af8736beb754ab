import pandas as pd
import pytest
from scipy.stats import binomtest

import rebandit as rb
from rebandit_papers.presentation.tables import as_latex, as_markdown
from rebandit_papers.real_data.retrieve import unpack_sample
from rebandit_papers.real_data.summaries import readable_clicks, summarise_clicks


def test_a_wheel_with_another_checksum_is_not_unpacked(tmp_path):
    (tmp_path / "obp.whl").write_bytes(b"something else")
    with pytest.raises(rb.InputError, match="sha256"):
        unpack_sample(tmp_path / "obp.whl", "0" * 64, [tmp_path / "random/all/all.csv"])
    assert not (tmp_path / "random").exists()


@pytest.mark.parametrize(("clicks", "too_small"), [(0, True), (3, True), (300, False)])
def test_click_intervals_are_exact_and_few_clicks_are_said_to_rank_nothing(clicks, too_small):
    counts = {"campaign": "all", "arms": 80, "series": "ucb", "accepted": 1000, "clicks": clicks}
    row = summarise_clicks(pd.DataFrame([counts]), "sample").iloc[0]
    assert (row["low"], row["high"]) == pytest.approx(binomtest(clicks, 1000).proportion_ci())
    assert ("too small to rank" in row["note"]) == too_small


def test_a_policy_without_a_label_goes_by_its_name():
    counts = {"campaign": "all", "arms": 80, "accepted": 1000, "clicks": 3}
    table = summarise_clicks(pd.DataFrame(counts | {"series": ["log", "ucb", "novel"]}), "sample")
    assert readable_clicks(table)["policy"].tolist() == ["(the whole log)", "UCB", "novel"]


def test_cells_stay_text_in_markdown_and_latex():
    table = pd.DataFrame({"label": [r"<b>a|b</b> \input{x} 5%"]})
    assert r"| \<b>a\|b\</b> \\input{x} 5% |" in as_markdown(table)
    assert r"\textbackslash{}input\{x\} 5\%" in as_latex(table, "")
