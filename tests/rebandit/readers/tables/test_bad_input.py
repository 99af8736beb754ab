"""Bad input gets one message with the file, the place, the cause and the remedy."""

import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.readers import delimited

GOOD = "arm,reward,x,kind\na,1,0.5,u\nb,0,1.5,v\n"


def refusal(source, **options):
    with pytest.raises(rb.InputError) as caught:
        rb.read_log(source, **options)
    return str(caught.value)


@pytest.mark.parametrize("cell", ["", "NaN", "inf", "-Infinity", "n/a", "oops", "#DIV/0!", "1e999"])
@pytest.mark.parametrize(("column", "row"), [("reward", "c,{},2,w\n"), ("x", "c,1,{},w\n")])
def test_bad_number_is_refused_or_dropped_and_counted(table_file, cell, column, row):
    path = table_file(GOOD + "\n" + row.format(cell) + "a,1,3,u\n")
    message = refusal(path)
    assert message.startswith(f"{path}, line 5, column '{column}': ")
    assert (cell or "missing") in message
    assert "--drop-bad-rows" in message
    log = rb.read_log(path, drop_bad_rows=True)
    assert (len(log), log.arm_names, log.n_features) == (3, ("a", "b"), 4)
    assert log.warnings == ("Dropped 1 of 4 rows as unusable (line 5).",)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",1,2,u", "column 'arm': the value is missing"),
        ("a,1,2", "3 cells and the header 4"),
        ("a,1,2,5,u", "5 cells and the header 4"),
        ("Total,1,2,u", "a row of totals"),
        ("arm,reward,x,kind", "'reward' is not a finite number"),
    ],
)
def test_bad_row_is_refused_or_dropped(table_file, row, cause):
    path = table_file(GOOD + row)
    assert "line 4" in refusal(path)
    assert cause in refusal(path)
    assert len(rb.read_log(path, drop_bad_rows=True)) == 2


def test_line_is_right_after_titles_blank_rows_long_cells_and_many_blocks(table_file, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 50)
    text = "A title\n\n" + GOOD + 'a,1,2,"two\nlines"\n\n,,,\n' * 40 + "a,1,2,u\n" * 30
    assert f"line {text.count(chr(10)) + 1}, column 'x'" in refusal(table_file(text + "a,1,?,u\n"))


@pytest.mark.parametrize("cell", ["", "NaN", "0", "-0.1", "1.01", "half"])
@pytest.mark.parametrize("drop", [False, True])
def test_bad_propensity_is_always_refused(table_file, cell, drop):
    message = refusal(table_file(f"arm,reward,pscore\na,1,0.5\nb,0,{cell}\n"), drop_bad_rows=drop)
    assert "line 3, column 'pscore'" in message
    assert "above 0 and at most 1" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("\ufeff \n\n", "the file is empty"),
        ("arm,reward\n", "the log is empty"),
        ("arm,reward\na,1\na,0\n", "the one arm 'a'"),
        ("arm,reward\na,\nb,\n", "No row is usable"),
        ("1,0,0.5\n2,1,0.25\n", "Add a header line"),
        ("Title\narm;score;x\na;1;2\n", "the columns are 'arm', 'score', 'x'"),
        ("arm,reward,click\na,1,1\nb,0,0\n", "'reward' and 'click' could each be the reward"),
        ("arm,reward,x\na,1,5%\nb,0,$7\n", "'5%' is not a finite number"),
        ("arm,reward,x,x\na,1,1,2\nb,0,0,3\n", "2 columns are called 'x'"),
        ("arm;reward;x\na;1;1,250\nb;0;7\n", "line 2, column 'x': '1,250' could be 1250 or 1.25"),
        ("arm;reward;x\na;1;7\nb;0;1.250\n", "line 3, column 'x': '1.250' could be 1.25 or 1250"),
        ("arm,reward,pool\na,1,a|b\nc,0,a|b\n", "line 3, column 'pool': the arm shown is not in"),
        (GOOD + 'a,1,2,"u\nb,0,1,v\nb,0,1,v\n', "line 4: a quote opens a cell"),
        (GOOD + '"a,1,2,u\nb",0,1,v\n"a,1,2,u\nb,0,1,v\n', "a quote opens a cell"),
        ('{"arm": 1, "reward": 0}\n{"arm": 2, "rew', "line 2: this is not a complete JSON object"),
        (bytes(range(256)) * 8, "neither text nor a format"),
        ((GOOD + "é,1,2,u\n" * 9000).encode() + b"\x81,1,2,u\n", "not all of it is utf-8"),
        ("arm,click\n1.23457E+17,1\n7,0\n", "line 2, column 'arm': a spreadsheet has cut"),
        ("Datum,arm,click\n1. März 2024,a,1\n2. März 2024,b,0\n", "no cell is a time"),
        ("arm^click\na^1\nb^0\n", "Separate the cells by commas"),
        ("a,1\nb,0\narm,click\na,0\nb,1\n", "line 1: this looks like a row, but the header is"),
        ('arm,click,pool\na,1,"[\\"a\\",\\"b\\"]"\n', "line 2: a quote is escaped by a backslash"),
        ('arm,click\nb,0\n"size 15\\"",1\n', "line 3: a quote is escaped by a backslash"),
        ("arm,click\na,1\nNaN,0\nb,1\n", "line 3, column 'arm': the value is missing"),
        (b"PAR1 and no more", "Parquet file is truncated"),
        (b"PK\x03\x04 and no more", "archive is truncated"),
    ],
)
def test_unusable_file_is_refused(table_file, content, cause):
    path = table_file(content)
    assert refusal(path).startswith(str(path))
    assert cause in refusal(path)


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
@pytest.mark.parametrize("kept", [12, 3000, -3])
def test_truncated_archive_is_refused_even_when_rows_may_be_dropped(table_file, library, kept):
    text = "arm,reward\n" + "".join(f"{n % 3},{n**3}\n" for n in range(3000))
    path = table_file(library.compress(text.encode())[:kept])
    assert refusal(path, drop_bad_rows=True).startswith(f"{path}: the archive is truncated")


def test_decimal_option_settles_a_doubt(table_file):
    path = table_file("arm;reward\na;1,250\nb;7\n")
    assert [rb.read_log(path, decimal=mark).rewards[0] for mark in ",."] == [1.25, 1250]


def test_dates_that_sort_two_ways_are_refused(table_file):
    path = table_file("date,arm,reward\n01/02/2024,a,1\n02/01/2024,b,0\n")
    assert "day and month could be either way round" in refusal(path, sort_by_time=True)


def test_wrong_arguments_are_refused(table_file, tmp_path):
    assert "no such file" in refusal(tmp_path / "absent.csv")
    assert "folder" in refusal(tmp_path)
    assert "a path or a DataFrame" in refusal(np.ones((3, 3)))
    assert "names 'y', but the columns are" in refusal(table_file(GOOD), ignore="y")
    assert "two options name this column" in refusal(table_file(GOOD), arm="x", reward="x")
    frame = pd.DataFrame({"arm": [0, 1], "reward": [1, None]})
    assert "the DataFrame, row at position 1, column 'reward'" in refusal(frame)


def test_identifier_column_is_refused_before_the_rest_is_read(table_file, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 2**17)
    rows = "".join(f"{n % 4},1,v{n}\n" for n in range(90_000))
    path = table_file("arm,reward,token\n" + rows + "a row, never reached\n")
    assert "column 'token'" in refusal(path)
    assert "A log holds 65,536 features" in refusal(path)
    assert len(rb.read_log(path, ignore="token", drop_bad_rows=True)) == 90_000


def test_a_table_too_wide_for_a_linear_model_still_serves_a_policy_without_one():
    log = rb.read_log(
        frame_of(18_000, shop=[f"s{n % 9000}" for n in range(18_000)], arm=np.arange(18_000) % 9)
    )
    assert log.n_features == 9001
    assert rb.replay(rb.UCB(), log).accepted > 1000
    with pytest.raises(rb.InputError, match="over the limit of 2 GiB"):
        rb.replay(rb.LinUCB(), log)


def frame_of(n_events, **columns):
    rng = np.random.default_rng(0)
    base = {"arm": rng.integers(2, size=n_events), "reward": rng.integers(2, size=n_events)}
    return pd.DataFrame(base | columns)


@pytest.mark.parametrize(
    ("frame", "policy", "warning"),
    [
        (frame_of(2000, pscore=[1e-3] + [0.5] * 1999), rb.UCB(), "kept only .* propensity_floor"),
        (frame_of(40), rb.UCB(), "too few to rank policies"),
        (frame_of(2000, reward=np.arange(2000) % 7), rb.LinPRUCB(), r"rewards in \[0, 1\]"),
    ],
)
def test_doubtful_log_gets_an_estimate_and_a_warning(frame, policy, warning):
    with pytest.warns(rb.LogWarning) as caught:
        assert np.isfinite(rb.replay(policy, rb.read_log(frame)).value)
    assert pd.Series([str(each.message) for each in caught]).str.contains(warning).any()


def test_no_accepted_event_is_refused(table_file):
    with pytest.raises(rb.InputError, match="accepted none"):
        rb.replay(rb.UCB(), rb.read_log(table_file("arm,reward,pool\nb,1,a|b\nb,0,a|b\n")))


def test_unlike_scales_and_collinear_features_give_the_right_decisions():
    rng = np.random.default_rng(1)
    large, small = rng.normal(size=(2, 600)) * [[1e6], [1e-3]]
    log = rb.read_log(frame_of(600, large=large, small=small, twice=2 * large))
    # Least squares on [X; I] by QR never forms XᵀX, whose condition number is about 1e15 here.
    rows, targets, accepted = [[*np.eye(4)] for _ in "ab"], [[0.0] * 4 for _ in "ab"], []
    for event, context in enumerate(log.contexts):
        scores = []
        for matrix, target in zip(rows, targets, strict=True):
            q, r = np.linalg.qr(matrix)
            whitened = np.linalg.solve(r.T, context)
            scores.append(whitened @ (q.T @ target) + np.linalg.norm(whitened))
        if np.argmax(scores) == (arm := log.actions[event]):
            rows[arm].append(context)
            targets[arm].append(log.rewards[event])
            accepted.append(event)
    assert rb.replay(rb.LinUCB(), log, keep_events=True).events.tolist() == accepted


def test_too_many_columns_are_refused_before_any_row_is_read(table_file):
    header = ",".join(["arm", "click", *(f"x{n}" for n in range(70_000))])
    assert "70,002 columns, over 65,536" in refusal(table_file(header + "\na bad row\n"))


def test_a_zip_in_a_method_that_python_lacks_is_refused(table_file):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("log.csv", GOOD)
    data = bytearray(packed.getvalue())
    data[data.rindex(b"PK\1\2") + 10] = 9  # Deflate64
    assert "Unpack it first" in refusal(table_file(bytes(data)))


@pytest.mark.parametrize("depth", [600, 988, 1100])
def test_no_depth_of_json_gives_a_traceback(table_file, depth):
    row = '{"arm": "%s", "click": 1, "x": ' + "[" * depth + "1" + "]" * depth + "}\n"
    try:
        outcome = len(rb.read_log(table_file(row % "a" + row % "b")))
    except rb.InputError as error:
        outcome = "nested too deeply" in str(error)
    assert outcome in (2, True)
