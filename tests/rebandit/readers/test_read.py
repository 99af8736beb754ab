"""`read_log` recognises the Open Bandit layout, Yahoo's files, a stored log and added formats."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.readers import formats
from rebandit.readers.frames import frame_table

OPEN_BANDIT = """\
,timestamp,item_id,position,click,propensity_score,user_feature_0,user_feature_1,user_feature_2,\
user_feature_3,user-item_affinity_0,user-item_affinity_1
0,2019-11-24 00:00:17.004101+00:00,10,3,0,0.5,81ce,03a5,1e55,2723,0.0,1.0
1,2019-11-24 00:00:19.715857+00:00,2,1,1,1e-06,cef3,03a5,9bde,2723,0.0,0.0
"""
VISITS = "1000000001 id-900002 1 |user 1 8 |id-900001 |id-900002\n"


@pytest.mark.parametrize("propensity", ["propensity_score", "action_prob"])
@pytest.mark.parametrize("load", [str, pd.read_csv])
def test_open_bandit_layout(table_file, propensity, load):
    log = rb.read_log(load(table_file(OPEN_BANDIT.replace("propensity_score", propensity))))
    assert (log.arm_names, log.actions.tolist()) == ((2, 10), [1, 0])
    assert (log.rewards.tolist(), log.propensities.tolist()) == ([0, 1], [0.5, 1e-6])
    assert log.feature_names[:2] == ("constant", "user_feature_0=81ce")
    assert log.feature_names[-1] == "user_feature_3=2723"
    assert (log.positions.tolist(), log.pages) == ([3, 1], None)


def test_options_override_the_open_bandit_layout(table_file):
    path = table_file(OPEN_BANDIT)
    log = rb.read_log(path, ignore="position")
    assert (log.feature_names[1], log.positions) == ("user_feature_0=81ce", None)
    log = rb.read_log(path, categorical="position")
    assert (log.feature_names[1:3], log.positions) == (("position=1", "position=3"), None)
    log = rb.read_log(path, features=["position", "user-item_affinity_1"])
    assert log.contexts.tolist() == [[1, 0, 1, 1], [1, 1, 0, 0]]


def simulated_open_bandit():
    """Three items in three slots, and a logger that favours another item in each."""
    rng = np.random.default_rng(0)
    slots, steps = rng.integers(3, size=900), rng.choice(3, 900, p=[0.5, 0.3, 0.2])
    rows = {"item_id": (slots + steps) % 3, "position": slots + 1}
    rows |= {"propensity_score": np.array([0.5, 0.3, 0.2])[steps]}
    rows |= {f"user_feature_{n}": rng.choice(["81ce", "cef3"], 900) for n in range(4)}
    return pd.DataFrame(rows).assign(click=1 * (rng.random(900) < 0.6 / (1 + slots)))


@pytest.mark.parametrize(
    ("policy", "by_slot"),
    [
        (rb.Uniform(), np.full((3, 3), 1 / 3)),
        (rb.Always([2, 0, 1]), np.eye(3)[[2, 0, 1]]),
        (rb.Fixed([0.5, 0.25, 0.25]), np.array([[12, 6, 6], [8, 8, 8], [4, 10, 10]]) / 24),
    ],
)
def test_ips_on_open_bandit_is_the_sum_slot_by_slot(table_file, policy, by_slot):
    frame = simulated_open_bandit()
    total = sum(
        (by_slot[position - 1][rows.item_id] * rows.click / rows.propensity_score).sum()
        for position, rows in frame.groupby("position")
    )
    found = rb.ips(policy, rb.read_log(table_file(frame.to_csv())), normalised=False)
    assert found.value == pytest.approx(total / len(frame), rel=1e-12)


def test_yahoo_file_its_folder_and_its_store(table_file, tmp_path, monkeypatch):
    path = table_file(VISITS)
    monkeypatch.setattr("rebandit.readers.yahoo.cached.cache_root", lambda: tmp_path / ".cache")
    logs = [rb.read_log(path), rb.read_log(tmp_path)]
    store = next((tmp_path / ".cache/logs").glob("*/*/"))
    for log in (*logs, rb.read_log(store)):
        assert (log.arm_names, log.n_features, log.rewards.tolist()) == ((900001, 900002), 136, [1])
    with pytest.raises(rb.InputError, match=r"--scale\) does not apply"):
        rb.read_log(path, scale=True)


def test_a_new_table_format_needs_only_its_line_in_the_list(tmp_path, monkeypatch):
    @contextmanager
    def open_feather(path, options, progress):
        yield frame_table(pd.read_feather(path))

    def is_feather(path):
        return path.is_file() and path.read_bytes().startswith(b"ARROW1")

    added = formats.TableFormat(is_feather, open_feather)
    monkeypatch.setattr(formats, "FORMATS", [added, *formats.FORMATS])
    for day in (1, 2):
        frame = pd.DataFrame({"shown": ["a", "b"], "click": [0, day]})
        frame.to_feather(tmp_path / f"day{day}.feather")
    assert rb.read_log(tmp_path / "day2.feather", arm="shown").rewards.tolist() == [0, 2]
    assert rb.read_log(tmp_path, arm="shown").rewards.tolist() == [0, 1, 0, 2]


def test_what_a_reader_loses_is_issued_once_at_the_callers_line(table_file):
    path = table_file("arm,click\na,1\nb,0\na,\n")
    with pytest.warns(rb.LogWarning) as issued:
        log = rb.read_log(path, drop_bad_rows=True)
    assert tuple(str(each.message) for each in issued) == log.warnings
    assert {each.filename for each in issued} == {__file__}


def test_the_table_of_items_is_read_in_the_logs_encoding(tmp_path):
    (tmp_path / "log.csv").write_text("arm,click\nж,1\nb,0\n", "mac_cyrillic")
    (tmp_path / "items.csv").write_text("arm,price\nж,3\nb,5\n", "mac_cyrillic")
    log = rb.read_log(tmp_path / "log.csv", items=tmp_path / "items.csv", encoding="mac_cyrillic")
    assert dict(zip(log.arm_names, log.arm_features[:, 1], strict=True)) == {"ж": 3, "b": 5}
