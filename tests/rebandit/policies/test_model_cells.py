"""A model that was fitted on a frame gets the own cells of the log's table."""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import rebandit as rb
from rebandit.evaluation.target_probabilities import target_probabilities

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
N = 600
COLUMNS = ["age", "hour", "member", "new", "topic", "shop_id"]
READING = {"scale": True, "fill_missing": True, "labels": "loose"}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "age": np.where(rng.random(N) < 0.1, np.nan, rng.normal(40, 9, N).round(1)),
            "hour": rng.integers(24, size=N),
            "member": rng.choice(["yes", "no"], N),
            "new": rng.random(N) < 0.5,
            "topic": rng.choice(np.array(["Sport", "sport", "news", None]), N).tolist(),
            "shop_id": rng.integers(100, 104, N),
            "time": rng.permutation(N),
            "arm": rng.choice(list("abc"), N),
        }
    )
    return rows.assign(click=1 * (rng.random(N) < np.where(rows.arm == best(rows), 0.8, 0.2)))


def best(rows):
    odd = (rows.topic == "sport") | rows.topic.isna() | (rows.shop_id == 101)
    return np.where(odd, "a", np.where((rows.member == "yes") & (rows.hour > 8), "b", "c"))


def pipeline():
    coder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["member", "new", "topic", "shop_id"]),
        (make_pipeline(SimpleImputer(), StandardScaler()), ["age", "hour"]),
    )
    return make_pipeline(coder, DecisionTreeClassifier(random_state=0))


def directly(model, rows, frame):
    return frame.click[np.asarray(model.predict(rows)) == frame.arm].mean()


def value(model, log):
    return rb.ips(rb.Fixed.from_model(model, greedy=True), log).value


class Spy:
    def __init__(self, columns):
        self.feature_names_in_, self.seen = columns, None

    def predict(self, rows):
        self.seen = rows
        return ["a"] * len(rows)


def seen(log, columns=COLUMNS):
    """What a model gets for the events, in the log's order."""
    target_probabilities(rb.Fixed.from_model(spy := Spy(columns)), log, 0, None)
    return spy.seen


FILES = {
    "log.csv": (lambda rows, path: rows.to_csv(path, index=False), pd.read_csv),
    "log.tsv.gz": (
        lambda rows, path: rows.to_csv(path, sep="\t", decimal=","),
        lambda path: pd.read_csv(path, sep="\t", decimal=","),
    ),
    "log.parquet": (lambda rows, path: rows.convert_dtypes().to_parquet(path), pd.read_parquet),
    "log.jsonl": (
        lambda rows, path: rows.to_json(path, orient="records", lines=True),
        lambda path: pd.read_json(path, lines=True),
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_files_cells_are_typed_as_pandas_types_them(frame, tmp_path, name):
    write, read = FILES[name]
    write(frame, path := tmp_path / name)
    pd.testing.assert_frame_equal(seen(rb.read_log(path, **READING)), read(path)[COLUMNS])


def test_a_folders_cells_include_its_partitions(frame, tmp_path):
    frame.to_parquet(tmp_path, partition_cols=["shop_id"], index=False)
    expected = frame.sort_values("shop_id", kind="stable", ignore_index=True)[COLUMNS]
    pd.testing.assert_frame_equal(seen(rb.read_log(tmp_path, **READING)), expected)


def test_a_dropped_rows_word_leaves_a_column_numeric(tmp_path):
    (path := tmp_path / "log.csv").write_text(
        "arm,click,x\n" + "a,1,4\nb,0,5\n" * 20 + "a,0,no idea"
    )
    assert seen(rb.read_log(path, drop_bad_rows=True), ["x"]).x.tolist() == [4, 5] * 20


def test_a_frames_cells_follow_their_events(frame):
    rows = frame.astype({"member": "category", "hour": "Int8"}).set_axis(np.arange(N) // 2)
    rows["day"] = pd.Timestamp("2024-01-01", tz="CET") + pd.to_timedelta(rows.hour, "D")
    log = rb.read_log(rows, sort_by_time=True, drop_bad_rows=True, labels="loose", ignore="day")
    expected = rows.dropna(subset="age").sort_values("time")[100::3].reset_index(drop=True)
    columns = [*COLUMNS, "day"]
    for each in (log[100::3], copy.deepcopy(log)[100:][::3]):
        pd.testing.assert_frame_equal(seen(each, columns), expected[columns])


def test_each_of_a_rows_counted_events_gets_its_cells():
    rows = pd.DataFrame({"arm": list("ab"), "views": [30, 10], "clicks": [3, 5], "shop_id": [7, 9]})
    log = rb.read_log(rows, count="views")
    assert seen(log, ["shop_id"]).shop_id.tolist() == np.where(log.actions, 9, 7).tolist()


def test_the_entries_of_records_are_columns(tmp_path):
    records = [{"arm": "ab"[i % 2], "click": 1, "user": {"age": i, "os": "x"}} for i in range(40)]
    pd.DataFrame(records).to_json(path := tmp_path / "log.jsonl", orient="records", lines=True)
    columns = ["user.os", "user.age"]
    for source in (path, pd.DataFrame(records), pl.DataFrame(records).to_arrow()):
        found = seen(rb.read_log(source, scale=True), columns)
        pd.testing.assert_frame_equal(found, pd.json_normalize(records)[columns])


@pytest.mark.parametrize("fitted_on", [pd.DataFrame, pl.from_pandas])
def test_a_pipeline_earns_what_it_does_directly_whatever_the_source(frame, tmp_path, fitted_on):
    rows = fitted_on(frame[COLUMNS])
    model = pipeline().fit(rows, best(frame))
    frame.to_csv(tmp_path / "log.csv", index=False)
    frame.to_parquet(tmp_path / "log.parquet")
    for source in (frame, pl.from_pandas(frame), pa.table(frame), *tmp_path.iterdir()):
        found = value(model, rb.read_log(source, **READING))
        assert found == pytest.approx(directly(model, rows, frame))


def test_boosting_with_categoricals_inside_a_search(frame):
    rows = frame.astype(dict.fromkeys(["member", "topic", "shop_id"], "category"))
    search = GridSearchCV(HistGradientBoostingClassifier(), {"max_iter": [2, 5]}, cv=2)
    model = search.fit(rows[COLUMNS], best(frame))
    expected = directly(model, rows[COLUMNS], frame)
    assert value(model, rb.read_log(rows, **READING)) == pytest.approx(expected)


def test_a_pipeline_of_polars_expressions_gets_a_polars_frame(frame):
    late = FunctionTransformer(lambda rows: rows.select(pl.col("hour") > 8))
    rows = pl.from_pandas(frame[["hour"]])
    model = make_pipeline(late, LogisticRegression()).fit(rows, best(frame))
    assert value(model, rb.read_log(frame, **READING)) == pytest.approx(
        directly(model, rows, frame)
    )


def test_every_estimator_and_an_agent_agree_with_the_models_own_table(frame, tmp_path):
    model = pipeline().fit(frame[COLUMNS], best(frame))
    log, policy = rb.read_log(frame, **READING), rb.Fixed.from_model(model)
    table = rb.Fixed(model.predict_proba(frame[COLUMNS]))
    for estimator in (rb.doubly_robust, rb.evaluate, rb.replay, lambda *given: rb.bred(*given, 3)):
        assert estimator(policy, log).value == estimator(table, log).value
    floored = (rb.evaluate(rb.Trained(each, floor=0.1), log).value for each in (policy, table))
    assert len(set(floored)) == 1
    # The agent's own log was coded otherwise.
    rb.train(policy, rb.read_log(frame, features=["time"])).save(tmp_path / "agent.npz")
    for each in (rb.load(tmp_path / "agent.npz", policy), rb.Scaled(policy)):
        assert rb.ips(each, log).value == pytest.approx(rb.ips(table, log).value)


def test_text_that_the_model_knows_stays_text(tmp_path):
    rows = pd.DataFrame({"zip": ["007", "012"] * 20, "land": ["NA"] * 20 + ["ZA"] * 20})
    wanted = np.where((rows.zip == "007") & (rows.land == "NA"), "b", "a")
    coder = OneHotEncoder(handle_unknown="ignore")
    model = make_pipeline(coder, DecisionTreeClassifier()).fit(rows, wanted)
    rows = rows.assign(arm=list("aabb") * 10).assign(click=lambda own: own.arm == wanted)
    rows.to_csv(tmp_path / "log.csv")
    assert value(model, rb.read_log(tmp_path / "log.csv")) == 1
    with pytest.raises(rb.InputError, match="'007', but here it holds 7"):
        value(model, rb.read_log(rows.astype({"zip": int})))


def test_later_changes_to_the_table_never_reach_the_model(frame, tmp_path):
    rows, hours = frame.copy(), frame.hour.to_numpy(copy=True)
    log = rb.read_log(rows, **READING)
    rows.loc[:, "hour"] = 0
    del rows["topic"]
    pd.testing.assert_frame_equal(seen(log), frame[COLUMNS])

    shared = rb.read_log(pl.from_pandas(frame).with_columns(hour=pl.Series(hours)), **READING)
    hours[:] = 0
    frame.to_csv(path := tmp_path / "log.csv")
    stale = rb.read_log(path, **READING)
    frame[::-1].to_csv(path)
    for each in (shared, stale):
        with pytest.raises(rb.InputError, match="has changed since it was read"):
            seen(each, ["hour"])


def test_a_pickle_holds_no_table_and_gives_only_exact_cells(frame):
    rows = frame.assign(secret_id="private")
    stored = pickle.dumps(rb.read_log(rows, fill_missing=True, labels="loose"))
    assert b"private" not in stored
    log = pickle.loads(stored)
    pd.testing.assert_frame_equal(seen(log, ["hour", "age"]), frame[["hour", "age"]])
    for column in ("member", "topic", "shop_id"):
        with pytest.raises(rb.InputError, match="Read it again"):
            seen(log, [column])


@pytest.mark.parametrize("column", ["arm", "click", "converted", "pscore"])
def test_no_model_sees_what_follows_the_choice(frame, column):
    log = rb.read_log(frame.assign(converted=frame.click, pscore=1 / 3), **READING)
    for use in (rb.ips, rb.train):
        with pytest.raises(rb.InputError, match="known only once the arm is chosen"):
            use(rb.Fixed.from_model(Spy(["hour", column])), log)


def test_a_model_of_the_coded_features_gets_those(frame):
    log = rb.read_log(frame, **READING)
    assert np.array_equal(seen(log, log.feature_names), log.contexts)
    with pytest.raises(rb.InputError, match="the table's number or the scaled one"):
        seen(log, ["hour", "topic=news"])
    unnamed = LogisticRegression().fit(frame[["hour"]].to_numpy(), best(frame))
    with pytest.raises(rb.InputError, match="fitted on either"):
        value(unnamed, rb.read_log(frame, features=["hour"], scale=True))


def test_a_reward_model_that_names_columns_gets_them(frame):
    log = rb.read_log(frame, **READING)
    model = make_pipeline(pipeline()[0], DecisionTreeClassifier(max_depth=3, random_state=0))
    found = rb.doubly_robust(rb.Always("a"), log, model)
    truth = np.where(best(frame) == "a", 0.8, 0.2).mean()
    assert found.value == pytest.approx(truth, abs=0.06)
    assert np.ptp(found.interval) < np.ptp(rb.ips(rb.Always("a"), log).interval)


def test_an_ensembles_missing_text_is_as_its_library_had_it(frame):
    rows = pl.from_pandas(frame[COLUMNS].astype({"topic": "category", "member": "category"}))
    model = HistGradientBoostingClassifier(max_iter=3).fit(rows, best(frame))
    assert value(model, rb.read_log(frame, **READING)) == pytest.approx(
        directly(model, rows, frame)
    )
    imputer = SimpleImputer(strategy="most_frequent")
    imputed = make_pipeline(imputer, OneHotEncoder(), LogisticRegression())
    with pytest.raises(rb.InputError, match="Polars' nulls"):
        value(
            imputed.fit(frame[["topic"]], frame.arm), rb.read_log(pl.from_pandas(frame), **READING)
        )


def test_a_pipeline_that_hides_its_columns_is_asked_for_them(frame):
    class Unchanged(TransformerMixin, BaseEstimator):
        def fit(self, rows, arms):
            return self

        def transform(self, rows):
            return rows

    rows, log = frame[["time", "hour"]], rb.read_log(frame, features=["hour"])
    model = make_pipeline(Unchanged(), DecisionTreeClassifier()).fit(rows, best(frame))
    with pytest.raises(rb.InputError, match="feature_names_in_"):
        value(model, log)
    model[0].feature_names_in_ = list(rows)
    assert value(model, log) == pytest.approx(directly(model, rows, frame))


def test_in_service_a_model_gets_the_rows_own_cells(frame, tmp_path):
    model = pipeline().fit(frame[COLUMNS], best(frame))
    policy = rb.Fixed.from_model(model, greedy=True)
    rb.train(policy, rb.read_log(frame, **READING)).save(tmp_path / "agent.npz")
    agent, rows = rb.load(tmp_path / "agent.npz", policy), frame[:12].replace("news", "unseen")
    polars = pl.from_pandas(rows)
    for each in (rows.to_dict("records"), polars.to_dicts(), polars.iter_slices(1)):
        assert [agent.choose(row).arm for row in each] == model.predict(rows[COLUMNS]).tolist()
    with pytest.raises(rb.InputError, match="lacks 'shop_id'"):
        agent.choose(rows.iloc[0].drop("shop_id"))


def test_a_pickled_log_gives_the_categories_that_the_model_knows_as_spelt():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"arm": rng.choice(["a", "b"], 400), "os": rng.choice(["ios", "web"], 400)})
    rows["click"] = 1 * ((rows.arm == "a") == (rows.os == "ios"))
    won = rows[rows.click > 0]
    model = make_pipeline(OneHotEncoder(), LogisticRegression()).fit(won[["os"]], won.arm)
    policy = rb.Fixed.from_model(model, greedy=True)
    assert rb.ips(policy, pickle.loads(pickle.dumps(rb.read_log(rows)))).value == 1
    rows.loc[0, "os"] = rows.os[0].upper()
    with pytest.raises(rb.InputError, match="cannot be told exactly"):
        rb.ips(policy, pickle.loads(pickle.dumps(rb.read_log(rows))))
