import numpy as np
import pandas as pd
import pytest

import rebandit as rb

ROW = np.arange(120)
EVENTS = pd.DataFrame({"arm": ROW % 3, "click": 1 * (ROW % 7 == 0), "age": 20 + ROW % 11})
USERS, WEIGHTS = ROW // 4, 0.5 + ROW % 5 / 4


@pytest.fixture(params=["frame", "csv", "parquet"])
def read(request, tmp_path):
    def read_with(columns, **options):
        frame, path = EVENTS.assign(**columns), tmp_path / "log"
        if request.param != "frame":
            getattr(frame, f"to_{request.param}")(path, index=False)
        return rb.read_log(frame if request.param == "frame" else path, **options)

    return read_with


def assert_grouped(log, labels):
    np.testing.assert_array_equal(pd.factorize(log.clusters)[0], pd.factorize(labels)[0])


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("user_id", USERS),
        ("User ID", np.char.add("u", USERS.astype(str))),
        ("customer", USERS),
        ("uid", ROW % 6),  # few, but each has one arm
        ("visitorId", 2**62 + USERS),
    ],
)
def test_users_who_return_are_clusters_and_no_feature(read, name, labels):
    log = read({name: labels})
    assert_grouped(log, labels)
    assert (log.feature_names, log.warnings) == (("constant", "age"), ())
    assert f"Cluster: column {name!r}." in log.notes


@pytest.mark.parametrize("labels", [ROW, np.char.add("u", ROW.astype(str)), 7, np.nan])
def test_users_who_never_return_or_are_all_one_are_left_out(read, labels):
    log = read({"user_id": labels})
    assert (log.clusters, log.feature_names, log.warnings) == (None, ("constant", "age"), ())
    assert "Left out (an identifier): 'user_id'." in log.notes


def test_an_id_of_few_values_that_each_see_many_arms_is_no_cluster(read):
    assert read({"client_id": ROW // 40}).clusters is None


def test_users_are_told_apart_however_their_cells_are_spelt(read):
    spelt = [[f"{user}", f" {user}.0 ", "N/A", "null"][row % 4] for row, user in enumerate(USERS)]
    assert_grouped(read({"user_id": spelt}), np.where(ROW % 4 < 2, USERS, -1 - ROW))
    assert_grouped(read({"user_id": pd.Categorical(USERS)}), USERS)
    assert_grouped(read({"user_id": [bytes([255, 65 + user]) for user in USERS]}), USERS)


def test_each_row_without_a_user_stands_alone(read):
    log = read({"user_id": np.where(ROW % 3, USERS, np.nan)})
    assert_grouped(log, np.where(ROW % 3, USERS, -1 - ROW))
    assert log.warnings == ()


@pytest.mark.parametrize(
    ("columns", "taken"),
    [
        ({"session_id": ROW // 2, "user_id": USERS}, "user_id"),
        ({"account_id": ROW // 60, "user_id": USERS}, "user_id"),
        ({"session_id": ROW, "user_id": ROW % 12}, "user_id"),
        ({"user_id": np.where(ROW < 50, ROW // 2, np.nan), "cookie_id": USERS}, "cookie_id"),
    ],
)
def test_of_several_columns_the_one_of_many_large_groups_is_taken(read, columns, taken):
    assert_grouped(read(columns), columns[taken])


@pytest.mark.parametrize(
    ("name", "values"), [("member", ROW % 2), ("household", 1 + ROW % 6), ("account", USERS * 1.37)]
)
def test_kinds_of_user_and_amounts_stay_features(read, name, values):
    log = read({name: values})
    assert (log.clusters, log.feature_names[-1]) == (None, name)


def test_options_overrule_the_guess_of_users(read):
    columns = {"user_id": USERS, "shop": ROW // 10}
    assert read(columns, ignore=["user_id"]).clusters is None
    assert read(columns, features=["user_id"]).feature_names == ("constant", "user_id")
    assert read(columns, categorical=["user_id"]).clusters is None
    assert_grouped(read(columns, features=["age"]), USERS)
    assert_grouped(read(columns, cluster="shop"), ROW // 10)


def test_counted_rows_are_a_users_repeated_events_only_if_users_are_named(read):
    assert np.bincount(read({"user_id": ROW, "n": 2}, count="n").clusters).tolist() == [2] * 120
    assert read({"user_id": np.nan, "n": 2}, count="n").clusters is None


@pytest.mark.parametrize(
    ("name", "options"), [("sample_weight", {}), ("Survey Weights", {}), ("w", {"weight": "w"})]
)
def test_row_weights_are_found_and_are_no_feature(read, name, options):
    log = read({name: WEIGHTS}, **options)
    np.testing.assert_array_equal(log.weights, WEIGHTS)
    assert (log.feature_names, log.warnings) == (("constant", "age"), ())
    assert f"Weight: column {name!r}." in log.notes


def test_a_column_called_weight_is_taken_only_if_the_reward_fixes_it(read):
    thinning = np.where(EVENTS.click, 1, 12.5)
    np.testing.assert_array_equal(read({"weight": thinning}).weights, thinning)
    for values in (WEIGHTS, np.where(ROW == 3, np.nan, WEIGHTS)):
        with pytest.raises(rb.InputError, match="body weight"):
            read({"weight": values}, fill_missing=True)
    assert read({"weight": WEIGHTS}, weight="weight").weights is not None
    assert read({"weight": WEIGHTS}, ignore=["weight"]).weights is None
    assert read({"weight": WEIGHTS}, features=["weight"]).feature_names[-1] == "weight"
    assert read({"weight": ROW, "sample_weight": WEIGHTS}).feature_names[-1] == "weight"
    assert read({"weight": np.where(ROW % 2, "low", "high")}).feature_names[-1] == "weight=low"


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.where(ROW == 5, -1, WEIGHTS), "a number from 0, not -1"),
        (np.where(ROW == 5, np.nan, WEIGHTS), "drop_bad_rows"),
        (0, "every weight is 0"),
    ],
)
def test_bad_weights_are_refused_by_their_column(read, values, cause):
    with pytest.raises(rb.InputError, match=f"sample_weight.*{cause}"):
        read({"sample_weight": values}, fill_missing=True)


def test_weights_and_users_follow_their_rows(read):
    weights = np.where(ROW == 5, np.nan, ROW)
    columns = {"sample_weight": weights, "user_id": USERS, "time": -ROW}
    log, kept = read(columns, sort_by_time=True, drop_bad_rows=True), ROW[weights > 0][::-1]
    np.testing.assert_array_equal(log.weights, kept)
    assert_grouped(log, USERS[kept])
    assert any("weight 0" in note for note in log.notes)


def test_each_of_a_rows_counted_events_has_its_weight(read):
    log, counts = read({"sample_weight": WEIGHTS, "n": ROW % 3}, count="n"), ROW % 3
    assert log.weights @ log.rewards == pytest.approx((WEIGHTS * counts) @ EVENTS.click)
    assert log.weights.sum() == pytest.approx(WEIGHTS @ counts)
    with pytest.raises(rb.InputError, match=r"not 0\.5.*name it with.*weight"):
        read({"n": WEIGHTS}, count="n")
