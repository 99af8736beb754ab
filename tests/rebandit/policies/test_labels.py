"""Whatever has labels is matched by label, or refused where they can be read in two ways."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import rebandit as rb
from rebandit.specs.parse import parse_policy

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
N = 900


def events(arms=("a", "b", "c"), base=0.0):
    """The last arm pays where x is above 0, and the one before it elsewhere."""
    rng = np.random.default_rng(0)
    x, shown = rng.normal(size=N), rng.integers(len(arms), size=N)
    click = (shown == len(arms) - 1 - (x < 0)) | (rng.random(N) < base)
    return pd.DataFrame({"x": x, "arm": np.array(arms)[shown], "click": 1 * click})


def right(x):
    """The best policy, with its arms in another order than the log's."""
    return {"C": 1.0 * (x > 0), "b": 1.0 * (x <= 0)}


class Model:
    def __init__(self, predict, classes=None):
        self.predict, self.classes_ = predict, classes


def value(policy, log):
    return rb.ips(policy, log).value


def records(columns):
    return pd.DataFrame(columns).to_dict("records")


@pytest.mark.parametrize("form", [dict, pd.DataFrame, pl.DataFrame, pa.table, records])
def test_tables_of_any_library_are_matched_by_their_columns(form):
    log = rb.read_log(rows := events())
    assert value(rb.Fixed(form(right(rows.x.to_numpy()))), log) == 1
    assert value(rb.Fixed.from_model(Model(lambda x: form(right(x[:, 1])))), log) == 1


@pytest.mark.parametrize("form", [dict, pd.Series, lambda row: pl.DataFrame([row])])
def test_a_function_and_shares_may_name_the_arms(form):
    log = rb.read_log(events())[:100]
    policy = rb.Fixed(lambda x: form(right(x[1])))
    assert value(policy, log) == rb.replay(policy, log).value == 1
    assumed = rb.assume_propensities(log, form({"C": 5, "a": 3, "b": 2}))
    assert assumed.propensities == pytest.approx(np.array([0.3, 0.2, 0.5])[log.actions])


def test_scores_follow_the_classes_and_an_unscored_arm_is_never_played():
    scores = Model(lambda x: np.column_stack([x[:, 1], -x[:, 1]]) - 9, ["c", "b"])
    assert value(rb.Fixed.from_model(scores), rb.read_log(events())) == 1


def test_an_answers_rows_are_matched_by_their_index():
    arms = Model(lambda x: pd.Series(np.where(x[:, 1] > 0, "c", "b")).sort_values())
    assert value(rb.Fixed.from_model(arms), rb.read_log(events())) == 1


def test_always_finds_another_spelling():
    log = rb.read_log(events())
    assert value(rb.Always(" C"), log) == value(rb.Always("c"), log)


def clicked_arms(log, names=None):
    clicked = log[log.rewards > 0]
    arms = clicked.actions if names is None else np.array(names)[clicked.actions]
    return DecisionTreeClassifier(max_depth=1).fit(clicked.contexts, arms)


@pytest.mark.parametrize("arms", [("a", "b"), ("a", "b", "c"), (0, 1), (0, 1, 2), (10, 20, 30)])
def test_integers_that_have_one_reading_are_taken(arms):
    log = rb.read_log(events(arms))
    for names in (None, arms):
        assert value(rb.Fixed.from_model(clicked_arms(log, names)), log) > 0.99


@pytest.mark.parametrize("arms", [(1, 2, 3), ("01", "02", "03")])
def test_integers_that_have_two_are_refused_until_one_is_chosen(arms):
    log = rb.read_log(events(arms))
    model = clicked_arms(log)
    for each in (model, Model(model.predict)):
        with pytest.raises(rb.InputError, match="name of one arm and the number of another"):
            value(rb.Fixed.from_model(each), log)
        assert value(rb.Fixed.from_model(each, arms="numbers"), log) > 0.99
        assert value(rb.Fixed.from_model(each, arms="names"), log) < 0.01
    as_text = clicked_arms(log, list(map(str, log.arm_names)))
    assert value(rb.Fixed.from_model(as_text), log) > 0.99


def test_default_columns_are_positions_unless_they_are_also_names():
    rows = events()
    table = pd.DataFrame(np.eye(3)[np.where(rows.x > 0, 2, 1)])
    for arms in (("a", "b", "c"), (1, 2, 3)):
        assert value(rb.Fixed(table), rb.read_log(events(arms))) == 1
    log = rb.Log(rows[["x"]], rb.read_log(rows).actions, rows.click, arm_names=[2, 0, 1])
    with pytest.raises(rb.InputError, match="As names and as positions"):
        value(rb.Fixed(table), log)


@pytest.mark.parametrize("arms", [("a", "b"), (0, 1), tuple("abcd"), (0, 1, 2)])
@pytest.mark.parametrize(
    "model",
    [LogisticRegression(), LogisticRegression(class_weight="balanced"), DecisionTreeClassifier()],
)
@pytest.mark.parametrize("kind", [int, float, bool])
def test_a_classifier_of_clicks_is_refused(arms, model, kind):
    rows = events(arms)
    rows["click"] = (np.random.default_rng(1).random(N) < 0.1 + 0.3 * (rows.x > 0)).astype(kind)
    model.fit(rows[["x"]][:400], rows.click[:400])
    with pytest.raises(rb.InputError, match="not a reward"):
        value(rb.Fixed.from_model(model), rb.read_log(rows[400:]))


def test_a_frames_rows_are_matched_to_the_events_by_their_index():
    rows = events().assign(time=-np.arange(N))
    for index in (rows.index, rows.index[::-1] * 2, [f"e{at}" for at in range(N)]):
        log = rb.read_log(own := rows.set_axis(index))
        table = pd.DataFrame(right(own.x))
        assert value(rb.Fixed(table), log[300::2]) == 1
        shuffled = rb.Fixed(table.sample(frac=1, random_state=0))
        assert value(shuffled, log) == rb.replay(shuffled, log).value == 1
        assert rb.evaluate(shuffled, log).value == pytest.approx(1, abs=0.03)
        with pytest.raises(rb.InputError, match="not those of the log's events"):
            value(rb.Fixed(table[450:]), log[:450])


def test_a_default_index_is_positions_unless_it_is_also_the_events_labels():
    rows = events().sample(frac=1, random_state=0)
    part = pd.DataFrame(right(rows.x.to_numpy()[:500]))
    assert value(rb.Fixed(part), rb.read_log(rows[:500])) == 1
    table = pd.DataFrame(right(rows.x.to_numpy()))
    with pytest.raises(rb.InputError, match="By label and by position"):
        value(rb.Fixed(table), rb.read_log(rows))
    assert value(rb.Fixed(table.to_dict("list")), rb.read_log(rows)) == 1


def test_a_file_of_probabilities_is_matched_by_its_header_and_its_saved_index(tmp_path):
    rows = events().sample(frac=0.5, random_state=0)
    rows.to_csv(tmp_path / "log.csv")
    pd.DataFrame(right(rows.x)).sort_index().to_csv(tmp_path / "table.csv")
    policy = parse_policy(f"fixed:{tmp_path / 'table.csv'}")
    assert value(policy, rb.read_log(tmp_path / "log.csv")) == 1


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame])
def test_a_logs_frames_are_matched_to_its_features_and_arms(form):
    contexts, pools = form({"z": [1, 2], "x": [3, 4]}), form({"b": [True] * 2, "a": [True, False]})
    prices = pd.DataFrame({"price": [9, 7, 5]}, index=["b", "unsold", "a"])
    log = rb.Log(contexts, [0, 1], [0, 1], pools=pools, arm_names=["a", "b"], arm_features=prices)
    assert log.feature_names == ("z", "x")
    assert (log.pools.arms.tolist(), log.arm_features.tolist()) == ([0, 1, 1], [[5], [9]])
    named = rb.Log(contexts, [0, 1], [0, 1], feature_names=["x", "z"])
    assert named.contexts.tolist() == [[3, 1], [4, 2]]


def test_a_logs_series_are_matched_by_their_index():
    rows = events((0, 1)).set_axis(np.arange(N) * 2)
    log = rb.Log(rows[["x"]], rows.arm[::-1], rows.click.sort_values())
    assert (log.actions == rows.arm).all()
    assert (log.rewards == rows.click).all()
    rb.Log(rows[["x"]].reset_index(drop=True), rows.arm, rows.click)
    for contexts, rewards in (
        (rows[["x"]], rows.click.set_axis(rows.index + 2)),
        (rows[["x"]].to_numpy(), rows.click[::-1]),
    ):
        with pytest.raises(rb.InputError, match="row indexes"):
            rb.Log(contexts, rows.arm, rewards)


def test_a_column_of_names_is_not_taken_for_numbers():
    rows = events((0, 1, 2))
    rb.Log(rows[["x"]], rows.arm, rows.click, arm_names=[0, 1, 2])
    with pytest.raises(rb.InputError, match="holds the arms' names"):
        rb.Log(rows[["x"]], rows.arm, rows.click, arm_names=[2, 0, 1])


def test_a_fitted_reward_model_starts_afresh():
    log = rb.read_log(events(base=0.3))
    fresh = make_pipeline(RandomForestRegressor(3, warm_start=True, random_state=0))
    expected = rb.doubly_robust(rb.Always("c"), log, fresh).value
    fitted = fresh.fit(log.contexts, log.rewards)
    assert rb.doubly_robust(rb.Always("c"), log, fitted).value == expected


def test_a_regressor_of_the_reward_is_no_policy():
    rows = events((0, 1))
    model = DecisionTreeRegressor().fit(rows[["x"]], rows.click)
    with pytest.raises(rb.InputError, match="not a reward"):
        value(rb.Fixed.from_model(model), rb.read_log(rows))


def test_an_agents_arms_and_categories_are_found_under_other_spellings():
    rows = events(("Blue", "Green", "Red"))
    rows["x"] = np.where(rows.x > 0, "Phone", "Tablet")
    agent = rb.train(rb.Fixed(lambda x: {"Red": x[1], "Green": x[2]}), rb.read_log(rows[:600]))
    later = rows[600:].assign(arm=rows.arm.str.lower(), x=rows.x.str.upper())
    assert value(agent, rb.read_log(later)) == 1


def test_an_agents_codes_keep_their_case():
    agent = rb.train(rb.Always("aB3x"), rb.read_log(events(("aB3x", "Qr7z"))))
    with pytest.raises(rb.InputError, match="none in common"):
        value(agent, rb.read_log(events(("Ab3x", "qR7z"))))


def test_numbered_arms_are_not_taken_for_an_agents_names():
    agent = rb.train(rb.Always(2), log := rb.read_log(events((1, 2, 3))))
    with pytest.raises(rb.InputError, match="only numbers"):
        value(agent, rb.Log(log.contexts, log.actions, log.rewards))


def test_a_greedy_model_plays_at_random_in_a_pool_of_arms_that_it_does_not_score():
    rows = {"arm": [*"abcd"], "pool": ["a|b", "a|b", "c|d", "c|d"], "click": [0, 1, 1, 0]}
    log = rb.read_log(pd.DataFrame(rows))
    policy = rb.Fixed.from_model(Model(lambda x: np.tile([0.2, 0.8], (len(x), 1)), ["a", "b"]))
    assert value(policy, log) == pytest.approx(0.75)
    assert rb.train(policy, log).choose({}, ["c", "d"]).probability == 0.5
