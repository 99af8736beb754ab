"""What each column is taken for."""

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.logs.contexts import SparseContexts
from rebandit.logs.pools import portions
from rebandit.readers import frames
from rebandit.readers.tables import features


def pools_of(log):
    return [
        [log.arm_names[arm] for arm in pool]
        for start, stop, pool in portions(log.pools)
        for _ in range(start, stop)
    ]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ("10 9 -1 9.0", (-1, 9, 10)),
        ("10 9 b", ("10", "9", "b")),
        ("1.10 1.1 0.5", ("0.5", "1.1", "1.10")),
        ("010 007 7", ("007", "7", "010")),
        ("NA null None", ("NA", "None", "null")),
        ("9007199254740993 9007199254740992", (9007199254740992, 9007199254740993)),
    ],
)
def test_arms_are_sorted_and_keep_their_names(table_file, labels, names):
    log = rb.read_log(table_file("arm,reward\n" + "".join(f"{a},1\n" for a in labels.split())))
    assert log.arm_names == names
    assert str(log.arm_names[log.actions[0]]) == labels.split()[0]
    assert log.contexts.tolist() == [[1.0]] * len(log)


def test_notes_say_what_was_taken_and_what_was_left_out(table_file):
    rows = "".join(f"{n},u{n % 3},{n % 2},1,t{n}x,01/02/2024,{n},,{n / 2}\n" for n in range(30))
    log = rb.read_log(table_file(",eventId,Action,Click,token,joined,ts,memo,dwell_time\n" + rows))
    assert log.feature_names == ("constant", "dwell_time")
    notes = "\n".join(log.notes)
    for expected in (
        "Arm: column 'Action'",
        "Reward: column 'Click'",
        "Time: column 'ts'",
        "(an index): 1 (unnamed)",
        "Event: column 'eventId'",
        "(an identifier): 'token'",
        "(a time): 'joined'",
        "(empty): 'memo'",
    ):
        assert expected in notes


def test_options_name_the_columns(table_file):
    path = table_file("Shown Ad,won,p,reward,shop_id,x,y\na,1,0.5,9,7,1,2\nb,0,0.25,9,12,3,4\n")
    names = {"arm": "shown_ad", "reward": "won", "propensity": "p"}
    log = rb.read_log(path, **names, categorical="shop_id", ignore=["y"])
    assert log.feature_names == ("constant", "shop_id=7", "shop_id=12", "x")
    assert (log.rewards.tolist(), log.propensities.tolist()) == ([1, 0], [0.5, 0.25])
    assert rb.read_log(path, **names, features=["y"]).contexts.tolist() == [[1, 2], [1, 4]]
    assert rb.read_log(path, **names, features=[]).n_features == 1


def test_truth_values_are_one_feature_and_other_words_are_categories(table_file):
    log = rb.read_log(table_file("arm,reward,new,land\na,1,TRUE,no\nb,0,false,no\nb,0,true,se\n"))
    assert log.feature_names == ("constant", "new", "land=no", "land=se")
    assert log.contexts[:, 1].tolist() == [1, 0, 1]


def test_scaling_touches_only_numbers(table_file):
    path = table_file("arm,reward,x,flat,kind\na,1,10,0.1,u\nb,0,oops,0.1,w\nb,0,30,0.1,v\n")
    log = rb.read_log(path, scale=True, drop_bad_rows=True)
    assert log.contexts.tolist() == [[1, -1, 0, 1, 0], [1, 1, 0, 0, 1]]


@pytest.mark.parametrize(
    "spell",
    ["|".join, "; ".join, ",".join, " ".join, str, lambda pool: str(np.array(pool)), list],
)
def test_pools_in_any_spelling(spell, tmp_path):
    pools = [["b", "a"], ["a", "b"], ["c", "b", "never"], ["c"]]
    frame = pd.DataFrame({"arm": list("abcc"), "reward": 1, "pool": list(map(spell, pools))})
    (frame.to_parquet if spell is list else frame.to_csv)(tmp_path / "log")
    for source in (frame, tmp_path / "log"):
        log = rb.read_log(source)
        assert pools_of(log) == list(map(sorted, pools))
        assert log.pools.starts.tolist() == [0, 2, 3, 4]


def test_a_pool_of_numbers_is_no_decimal(table_file):
    log = rb.read_log(table_file('arm,reward,pool\n2,1,"2,10"\n10,0,"[10, 3]"\n'))
    assert pools_of(log) == [[2, 10], [3, 10]]


def test_events_keep_their_order_unless_sorted_by_time(table_file):
    path = table_file("date,arm,reward,x\n13/02/2024,a,1,5\n01/02/2024,b,2,6\n02/02/2024,a,3,7\n")
    kept = rb.read_log(path)
    assert kept.rewards.tolist() == [1, 2, 3]
    assert kept.times.argsort().tolist() == [1, 2, 0]
    log = rb.read_log(path, sort_by_time=True)
    assert (log.rewards.tolist(), log.actions.tolist()) == ([2, 3, 1], [1, 0, 0])
    assert (log.contexts[:, 1].tolist(), log.warnings) == ([6, 7, 5], ())


def test_wide_one_hot_contexts_are_sparse_and_equal_to_pandas_coding(monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"arm": rng.integers(3, size=300), "reward": 1, "x": rng.random(300)})
    frame = frame.assign(
        town=[f"t{n:02}" for n in rng.integers(20, size=300)], time=rng.random(300)
    )
    frame.loc[[5, 170], "x"] = np.nan
    clean = frame.dropna().sort_values("time")
    expected = np.column_stack([np.ones(298), clean.x, pd.get_dummies(clean.town)])
    monkeypatch.setattr(frames, "_BATCH_ROWS", 64)
    dense = rb.read_log(frame, drop_bad_rows=True, sort_by_time=True)
    monkeypatch.setattr(features, "DENSE_UP_TO_BYTES", 0)
    sparse = rb.read_log(frame, drop_bad_rows=True, sort_by_time=True)
    assert isinstance(sparse.contexts, SparseContexts)
    np.testing.assert_array_equal(dense.contexts, expected)
    np.testing.assert_array_equal(np.asarray(sparse.contexts), expected)


def test_categorical_columns_of_a_frame_are_categories_whatever_they_hold():
    frame = pd.DataFrame({"arm": [0, 1, 1], "reward": 1, "shop": pd.Categorical([3, 5, 3])})
    log = rb.read_log(frame.assign(age=pd.cut([20, 30, 70], [0, 40, 99])))
    assert log.contexts.tolist() == [[1, 1, 0, 1, 0], [1, 0, 1, 1, 0], [1, 1, 0, 0, 1]]


def test_one_decimal_comma_among_whole_numbers_is_found(table_file):
    log = rb.read_log(table_file("arm;reward\na;1\nb;2,5\n" + "a;1\n" * 5000))
    assert log.rewards[1] == 2.5
