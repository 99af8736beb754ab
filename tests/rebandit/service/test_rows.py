"""A raw row gets the context that its log gave it, or is refused."""

import dataclasses
import enum
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rebandit as rb
from rebandit.service.row_coder import RowCoder

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
NUMBERS = st.integers(-99, 99).map(lambda n: n / 4)
WORDS = st.sampled_from(["sport", "Sport", "news", "C++", "C", "a.b", "größe", "new york"])
COLUMNS = {
    "age": st.none() | NUMBERS,
    "member": st.booleans(),
    "answer": st.sampled_from(["yes", "No", "TRUE", "NA"]),
    "amount": st.sampled_from(["1,5", "-2", "1.234,5", " 7 ", "null"]),
    "Home town": st.none() | WORDS,
    "tags": st.none() | st.lists(WORDS, max_size=3),
    "taste": st.lists(NUMBERS, min_size=1, max_size=3),
    "user": st.fixed_dictionaries(
        {"visits": NUMBERS}, optional={"city": WORDS, "likes": st.lists(WORDS, max_size=2)}
    ),
}


def coded(log, rows):
    return np.array(list(map(RowCoder(log._columns).code, rows)))


def events(rows):
    return [{"arm": "ab"[at % 2], "click": at % 3 % 2} | row for at, row in enumerate(rows)]


def read_lines(folder, records, name="log.jsonl", **options):
    (folder / name).write_text("\n".join(map(json.dumps, records)))
    return rb.read_log(folder / name, **options)


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.lists(st.fixed_dictionaries(COLUMNS), min_size=4, max_size=8), st.booleans())
def test_each_row_of_a_table_is_coded_to_the_logs_own_context(tmp_path_factory, rows, scale):
    rows, folder = events(rows), tmp_path_factory.mktemp("rows")
    options = {"scale": scale, "fill_missing": True, "decimal": ",", "labels": "loose"}
    frame, polars = pd.DataFrame(rows), pl.DataFrame(rows)
    terse = [{name: cell for name, cell in row.items() if cell is not None} for row in rows]
    forms = [
        *(rows, terse, frame.to_dict("records"), polars.to_dicts()),
        [series for _, series in frame.iterrows()],
        frame.rename(columns={"Home town": "home_town"}).itertuples(),
        *([table[at : at + 1] for at in range(len(rows))] for table in (frame, polars)),
        [row | {name: repr(row[name]) for name in ("tags", "taste", "user")} for row in rows],
    ]
    forms = list(map(list, forms))
    logs = [rb.read_log(table, **options) for table in (frame, polars)]
    for log in (*logs, read_lines(folder, terse, **options)):
        for form in forms:
            np.testing.assert_allclose(coded(log, form), np.asarray(log.contexts), atol=1e-12)


def test_cells_count_alike_in_any_type(tmp_path):
    lines = ["arm;click;zip;price;device;wait", "a;1;007;1,5;pc;2", "b;0;1.50;2,25;tv;90"]
    (tmp_path / "log.csv").write_text("\n".join(lines))
    log = rb.read_log(tmp_path / "log.csv", categorical=["zip"])
    device = enum.Enum("Device", {"TELEVISION": "tv"}).TELEVISION
    visit = dataclasses.make_dataclass("Visit", ["zip", "price", "device", "wait"])
    rows = [
        visit(np.int8(7), Decimal("1.500"), np.str_("PC "), np.timedelta64(2000, "ms")),
        visit(np.float32(1.5), np.array(2.25), device, pd.Timedelta(seconds=90)),
    ]
    np.testing.assert_array_equal(coded(log, rows), log.contexts)


GOOD = {"age": 3, "device": "pc", "tags": ["new"], "user": {"city": "Rome"}}


def without(name, **more):
    return {key: cell for key, cell in GOOD.items() if key != name} | more


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (pd.DataFrame([GOOD] * 2), "has 2 rows"),
        (pl.DataFrame([GOOD] * 2), "has 2 rows"),
        (pd.DataFrame([GOOD])[:0], "has 0 rows"),
        ([GOOD] * 2, "has 2 rows"),
        (without("tags", tag=["other"]), "lacks 'tags', but has 'tag'"),
        (without("tags", topics=["new"]), "lacks 'tags', but has 'topics'"),
        (without("age", years=3), "lacks 'age', but has 'years'"),
        (without("device", kind="pc"), "lacks 'device', but has 'kind'"),
        (without("age", visitor={"age": 3}), "lacks 'age', but has 'visitor'"),
        (without("user"), "lacks 'user.city'"),
        (GOOD | {"user": {"town": "Rome"}}, "lacks 'user.city'"),
        (GOOD | {"tags": "new"}, "was a list of words"),
        (GOOD | {"device": ["pc", "tv"]}, "must be one category"),
        (GOOD | {"age": 10**400}, "finite number"),
        ("pc", "must be a dict"),
    ],
)
def test_a_row_that_would_count_as_another_is_refused(row, cause):
    others = [{"age": 5, "device": "tv", "user": {"city": "Oslo"}}, {"user": {"city": "Oslo"}}]
    log = rb.read_log(pd.DataFrame(events([GOOD, *others])), fill_missing=True)
    with pytest.raises(rb.InputError, match=cause):
        coded(log, [row])


def test_only_a_number_that_the_log_had_empty_may_be_left_out():
    rows = events([{"age": 3, "pay": 1}, {"age": 5, "pay": None}, {"age": 7, "pay": 2}])
    log = rb.read_log(pd.DataFrame(rows), fill_missing=True)
    given = coded(log, [{"age": 5}, {"age": None, "pay": None}])
    np.testing.assert_array_equal(given, log.contexts[[1, 1]])
    with pytest.raises(rb.InputError, match="lacks 'age'"):
        coded(log, [{"pay": 1}])


CONTEXTS = [
    {"Guest": [{"mood": "hungry"}, {"age": 30}], "taste": [0.5, 2], "constant": 3, "_id": 1},
    {"Guest": {"mood": "calm", "Home": {"zip": "123"}}, "vip": True, "_text": "hello there"},
]
LABEL = {"_label_cost": -1, "_label_probability": 0.5, "_labelIndex": 0}
DECISIONS = [LABEL | {"c": each | {"_multi": [{"_tag": "a"}, {"_tag": "b"}]}} for each in CONTEXTS]


def test_a_context_is_coded_as_dsjson_logged_it(tmp_path):
    log = read_lines(tmp_path, DECISIONS)
    first = CONTEXTS[0] | {"Guest": {"mood": "Hungry", "age": "30"}, "taste": np.array([0.5, 2])}
    for rows in (CONTEXTS, DECISIONS, map(json.dumps, CONTEXTS), [first, pd.Series(CONTEXTS[1])]):
        np.testing.assert_array_equal(coded(log, rows), log.contexts)
    assert coded(log, [{}, {"Guest": {"mood": "unseen"}}, {"_text": "unseen"}]).sum() == 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"Guest": {"mod": "calm"}}, "none in common"),
        ({"Gest": {"mood": "calm"}, "vip": True}, "in the namespace 'Guest'"),
        ({"Home": {"zip": 123}, "vip": True}, "was text in the log"),
        ({"vip": float("inf")}, "finite number"),
        ("calm", "no '|'"),
    ],
)
def test_a_context_that_would_count_for_nothing_is_refused(row, cause, tmp_path):
    with pytest.raises(rb.InputError, match=cause):
        coded(read_lines(tmp_path, DECISIONS), [row])


def test_features_are_coded_as_vowpal_wabbits_text_had_them(tmp_path):
    features = ["|user:2 age:15 red | hour:3", "|user device=pc blue blue"]
    (tmp_path / "log.vw").write_text(f"1:0:0.5 {features[0]}\n2:-1:0.5 {features[1]}\n")
    log = rb.read_log(tmp_path / "log.vw")
    records = [{"user": {"age": 30, "red": 2}, "hour": 3}, {"user": {"device": "pc", "blue": 2}}]
    for rows in (features, [f"shared {each}" for each in features], records):
        np.testing.assert_array_equal(coded(log, rows), log.contexts)
