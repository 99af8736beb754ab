"""Other containers and other kinds of cell give the log that the plain frame gives."""

import io
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rebandit as rb
from rebandit.readers.formats import open_table
from rebandit.readers.tables.nested import expand_nested
from rebandit.readers.tables.source import Options
from rebandit.service.table_rows import TableRows

FRAME = pd.DataFrame(
    {"arm": list("abab"), "click": [1, 0, 0, 1], "x": [0.5, 1.25, -3, 7], "day": list("mmtt")}
)
ROWS = FRAME.to_dict("records")


def contents(log):
    arrays = (log.actions, log.rewards, np.asarray(log.contexts))
    return log.arm_names, log.feature_names, *(each.tolist() for each in arrays)


def parts(path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    FRAME[:1].to_csv(path / "part-9.csv", index=False)
    FRAME[1:].iloc[:, ::-1].to_csv(path / "part-10.csv.gz", index=False)


def zstandard(path):
    skippable = b"\x50\x2a\x4d\x18\x02\x00\x00\x00hi"
    path.write_bytes(skippable + pa.compress(FRAME.to_csv(index=False).encode(), "zstd", True))


SOURCES = {
    "JSON Lines": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "JSON": lambda path: FRAME.to_json(path, orient="records", indent=2),
    "pretty objects": lambda path: path.write_text(
        "".join(json.dumps(row, indent=1) for row in ROWS)
    ),
    "joined objects": lambda path: path.write_text("".join(map(json.dumps, ROWS))),
    "wrapped": lambda path: path.write_text(json.dumps({"total": 4, "data": ROWS})),
    "described": lambda path: path.write_text(json.dumps({"meta": [{"name": "x"}], "data": ROWS})),
    "pages": lambda path: path.write_text(
        "\n".join(json.dumps({"data": ROWS[at : at + 2], "next": at}) for at in (0, 2))
    ),
    "comments": lambda path: path.write_text("// a\n# b\n" + "\n".join(map(json.dumps, ROWS))),
    "spaces": lambda path: FRAME.to_csv(path, sep=" ", index=False),
    "aligned": lambda path: path.write_text(FRAME.to_string(index=False)),
    "parts": parts,
    "partitions": lambda path: FRAME.to_parquet(path, partition_cols=["day"]),
    "index": lambda path: FRAME.set_axis([7, 3, 9, 1]).to_parquet(path),
    "zstandard": zstandard,
    "polars": lambda path: pl.from_pandas(FRAME).write_parquet(path),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_container_gives_the_frames_log(tmp_path, source):
    SOURCES[source](tmp_path / "log")
    log = rb.read_log(tmp_path / "log")
    assert (contents(log), log.warnings) == (contents(rb.read_log(FRAME)), ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"arm": "a", "click": 1, "click": 0}', "line 1: .* two values for the key 'click'"),
        ('[{"arm": 1, "x": ' + "[" * 1100 + "]" * 1100 + "}]", "nested too deeply"),
        ('[{"arm": "a", "click": 1},\n{"arm": ]', "not a complete JSON object .* line 2"),
        ('Exported today\n{"arm": "a", "click": 1}\n', "line 1: this is not a complete JSON"),
        (FRAME.to_json(), "orient='records'"),
        (FRAME.to_json(orient="values"), "orient='records'"),
    ],
    ids=range(6),
)
def test_faulty_json_is_refused_for_its_cause(table_file, text, cause):
    with pytest.raises(rb.InputError, match=cause):
        rb.read_log(table_file(text))


@pytest.mark.parametrize("saved", [False, True])
def test_an_index_with_a_name_or_of_times_is_a_column(tmp_path, saved):
    def read(frame):
        frame.to_parquet(tmp_path / "log")
        return rb.read_log(tmp_path / "log" if saved else frame)

    assert contents(read(FRAME.set_index(["arm", "click"]))) == contents(rb.read_log(FRAME))
    keyed = FRAME.set_axis(pd.Index([7, 3, 9, 1], name="key"))
    assert contents(read(keyed)) == contents(rb.read_log(FRAME))
    seconds = [1_700_000_000 - 60 * row for row in range(4)]
    assert read(FRAME.set_axis(pd.to_datetime(seconds, unit="s"))).times.tolist() == seconds


@pytest.mark.parametrize("through", ["frame", "csv", "parquet", "json", "polars"])
@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ([[0.5, 1], [2, 3]] * 2, ("c[0]", "c[1]")),
        ([np.array([0.5, 1]), np.array([2.0, 3])] * 2, ("c[0]", "c[1]")),
        ([{"u": 0.5, "v": 1}, {"u": 2, "v": 3}] * 2, ("c.u", "c.v")),
        ([json.dumps({"u": 0.5, "v": 1}), json.dumps({"v": 3, "u": 2})] * 2, ("c.u", "c.v")),
    ],
)
def test_the_entries_of_a_list_or_record_are_features(tmp_path, cells, names, through):
    source = frame = FRAME[["arm", "click"]].assign(c=cells)
    if through == "polars":
        source = pl.from_arrow(pa.table(frame))
    elif through != "frame":
        options = {"orient": "records"} if through == "json" else {"index": False}
        getattr(frame, f"to_{through}")(source := tmp_path / "log", **options)
    log = rb.read_log(source)
    assert (log.feature_names[1:], log.contexts[:2, 1:].tolist()) == (names, [[0.5, 1], [2, 3]])
    assert TableRows(log._coding).code({"c": cells[1]}) == [1, 2, 3]


@pytest.mark.parametrize("form", ["jsonl", "json", "csv", "tsv"])
def test_clock_times_as_pandas_writes_them_are_not_taken_for_vowpal_wabbits_labels(tmp_path, form):
    times = pd.date_range("2024-03-13 08:00", periods=200, freq="97min").astype(str)
    frame = pd.DataFrame({"time": times, "arm": ["a", "b"] * 100, "click": [0, 0, 0, 1] * 50})
    path = tmp_path / f"log.{form}"
    if "json" in form:
        frame.to_json(path, orient="records", lines=form == "jsonl")
    else:
        frame.to_csv(path, sep="," if form == "csv" else "\t", index=False)
    log = rb.read_log(path)
    assert (len(log), log.rewards.sum(), set(np.diff(log.times))) == (200, 50, {97 * 60})


def test_unusual_types_are_read_as_what_they_mean():
    arms = [Decimal("0E-10"), Decimal("1.0000000000")] * 2
    log = rb.read_log(FRAME.assign(arm=arms, x=pd.to_timedelta([1, 2, 90, 0], "s")))
    assert (log.arm_names, log.contexts[:, 1].tolist()) == ((0, 1), [1, 2, 90, 0])
    wide = pl.from_pandas(FRAME).with_columns(pl.Series("x", [1, 2, 90, 0], pl.Int128))
    assert rb.read_log(wide).contexts[:, 1].tolist() == [1, 2, 90, 0]


def test_addresses_say_nothing_of_the_decimal_mark(table_file):
    path = table_file("arm,click,price,ip\na,1,1.250,10.100.100.200\nb,0,2.500,172.116.160.110\n")
    assert rb.read_log(path).contexts[:, 1].tolist() == [1.25, 2.5]


def test_missing_numbers_are_refused_or_filled_and_a_missing_category_is_a_level(table_file):
    path = table_file("arm,click,x,kind\n" + "a,1,\\N,\n" * 3 + "b,0,2,u\nb,0,4,u\n")
    with pytest.raises(rb.InputError, match=r"line 2, column 'x'.*missing.*--fill-missing"):
        rb.read_log(path)
    log = rb.read_log(path, fill_missing=True)
    assert log.feature_names[1:] == ("x", "x is missing", "kind=u", "kind=(empty)")
    assert log.contexts[2:4].tolist() == [[1, 3, 1, 0, 1], [1, 2, 0, 1, 0]]
    assert TableRows(log._coding).code({"x": None, "kind": None}) == log.contexts[0].tolist()


@pytest.mark.parametrize("note", ["Hello,\nred, green, or blue?", "x" * 140_000], ids=len)
def test_a_cell_may_hold_lines_or_be_long(table_file, note):
    text = io.StringIO()
    FRAME.assign(note=[note, "fine"] * 2).to_csv(text, index=False)
    assert rb.read_log(table_file(text.getvalue())).feature_names.count(f"note={note}") == 1


def test_a_pool_that_was_printed_short_is_refused(table_file):
    with pytest.raises(rb.InputError, match="line 2, column 'pool': the list was cut short"):
        rb.read_log(table_file("arm,click,pool\n0,1,[0 1 2 ... 8 9]\n1,0,[0 1]\n"))


def test_times_with_a_named_zone_are_sorted(table_file):
    path = table_file("time,arm,click\n2024-01-02 10:00:00 UTC,a,1\n2024-01-02 09:00:00 UTC,b,0\n")
    assert rb.read_log(path, sort_by_time=True).actions.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"arm": ["a|b|c", "c|a|d"] * 20}, "Each different list counts as one arm"),
        ({"text": [f"w{n}" for n in range(40)]}, "looks like an identifier"),
        ({"shop_id": [1, 2] * 20}, "looks like an identifier"),
        ({"born": ["2001-01-01", "2002-02-02"] * 20}, "looks like a time"),
        ({"size": ["big"] * 30 + list("0123456789")}, "taken as categories because of 'big'"),
    ],
)
def test_a_guess_gets_a_warning(columns, words):
    (warning,) = rb.read_log(pd.concat([FRAME] * 10).assign(**columns)).warnings
    assert words in warning


def test_a_cost_is_named_and_negated():
    frame = FRAME.rename(columns={"click": "cost"})
    with pytest.raises(rb.InputError, match="--cost"):
        rb.read_log(frame)
    assert rb.read_log(frame, cost="cost").rewards.tolist() == [-1, 0, 0, -1]


@pytest.mark.parametrize(
    "text",
    [
        "arm,click,count\na,1,30\na,0,70\nb,1,5\nb,0,45\nc,1,0\n",
        "arm,clicks,impressions\na,30,100\nb,5,50\n",
    ],
)
def test_a_row_with_a_count_is_that_many_events(table_file, text):
    log = rb.read_log(table_file(text))
    assert np.bincount(log.actions).tolist() == [100, 50]
    assert np.bincount(log.actions, log.rewards).tolist() == [30, 5]
    assert 5 < log.actions[:50].sum() < 30


@pytest.mark.parametrize("count", ["-1", "0.5", "1e12"])
def test_an_impossible_count_is_refused(table_file, count):
    with pytest.raises(rb.InputError, match="column 'w'"):
        rb.read_log(table_file(f"arm,click,w\na,1,{count}\nb,0,1\n"), count="w")


def test_items_come_from_a_table_or_from_the_logs_own_columns(tmp_path):
    items = pd.DataFrame({"item_id": ["z", "b", "a"], "price": [9, 4, 2.5], "kind": list("uvu")})
    items.to_csv(tmp_path / "items.csv", index=False)
    joined = FRAME.merge(items.rename(columns={"item_id": "arm"}), how="left")
    for log in (
        rb.read_log(FRAME, items=tmp_path / "items.csv"),
        rb.read_log(joined, item_columns=["price", "kind"]),
    ):
        assert log.arm_features.tolist() == [[1, 2.5, 1, 0], [1, 4, 0, 1]]
        assert contents(log) == contents(rb.read_log(FRAME))
    with pytest.raises(rb.InputError, match="no row for the log's arms 'a'"):
        rb.read_log(FRAME, items=items[:2])


def test_open_bandits_items_are_read_from_beside_its_log(tmp_path):
    users = {f"user_feature_{n}": ["p", "q"] for n in range(4)}
    rows = pd.DataFrame({"item_id": [1, 0], "position": 1, "click": [0, 1], **users})
    rows.to_csv(tmp_path / "all.csv")
    kinds = {f"item_feature_{n}": [7, 8] for n in (1, 2, 3)}
    items = pd.DataFrame({"item_id": [0, 1], "item_feature_0": [0.5, -1], **kinds})
    items.to_csv(tmp_path / "item_context.csv")
    assert rb.read_log(tmp_path / "all.csv").arm_features[1].tolist() == [1, -1, 0, 1, 0, 1, 0, 1]


@pytest.mark.parametrize("event", [{"x": 0.5, "y": 0.5}, {"user": {"x": 0.5, "y": 0.5}}])
def test_rows_of_json_are_let_go_once_they_are_handed_on(tmp_path, event):
    (path := tmp_path / "log.jsonl").write_text(f"{json.dumps(event)}\n" * 2**17)
    before = pa.total_allocated_bytes()
    with open_table(path, Options()) as table:
        expand_nested(table, Options())
        held = [pa.total_allocated_bytes() - before for _ in table.batches]
    assert held[-1] < 0.6 * held[0]
