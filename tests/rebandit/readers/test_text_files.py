"""However a table is saved, it gives the log that the clean file gives."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rebandit as rb
from rebandit.readers import delimited

CLEAN = """\
timestamp,arm,reward,propensity,income,device
2024-01-13 09:00:00,news,1,0.5,1200.5,phone
2024-01-14 09:00:00,café,0,0.25,-3,desk top
2024-01-14 09:00:00,café,0,0.25,-3,desk top
2024-02-01 09:00:00,sport,1,0.25,0.125,phone
"""
CONTEXTS = [[1, 1200.5, 0, 1], [1, -3, 1, 0], [1, -3, 1, 0], [1, 0.125, 0, 1]]
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_cell(change):
    return "".join(",".join(map(change, line.split(","))) + "\n" for line in CLEAN.splitlines())


def dates(spelling):
    return re.sub(r"(\d{4})-(\d\d)-(\d\d) 09:00:00", spelling, CLEAN)


def rewards(one, zero):
    return CLEAN.replace(",1,", f",{one},").replace(",0,", f",{zero},")


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("log.csv", data)
    return buffer.getvalue()


FORMS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200,5", "1.200,5"),
    "thousands spaces": EUROPEAN.replace("1200,5", "1\u00a0200,5"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "exponents": CLEAN.replace("1200.5", "1.2005E+03"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "quotes": each_cell('"{}"'.format),
    "spaces": each_cell(" {} ".format),
    "spaces before quotes": each_cell(' "{}"'.format),
    "blank rows": "\n" + HEADER + "\n" + ROWS[0] + "  \n,,,,,\n" + "".join(ROWS[1:]) + "\n\n",
    "rows of separators": CLEAN + ",,,,,\n",
    "separator at each line's end": CLEAN.replace("\n", ",\n"),
    "separator at each row's end": HEADER + "".join(ROWS).replace("\n", ",\n"),
    "one more column, all alike": HEADER.replace("\n", ",remarks\n")
    + "".join(ROWS).replace("\n", ",checked\n"),
    "title": 'Clicks, by "arm\n\n' + CLEAN,
    "title padded to the table's width": "Clicks,,,,,\nExported,today,,,,\n" + CLEAN,
    "title with a number": "Year,2024,,,,\n" + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "TRUE and FALSE": rewards("TRUE", "FALSE"),
    "yes and no": rewards("Yes", "no"),
    "1.0 and 0.0": rewards("1.0", "0.0"),
    "day first": dates(r"\3/\2/\1"),
    "month first": dates(r"\2/\3/\1 9:00 AM"),
    "dotted dates": dates(r"\3.\2.\1 09:00"),
    "ISO with a zone": dates(r"\1-\2-\3T09:00:00+02:00"),
    "serial dates": dates(r"45\2\3.375"),
    "other names": CLEAN.replace("arm,reward,propensity", " Item ID ,CLICK,Propensity-Score"),
    "action and pscore": CLEAN.replace("arm,reward,propensity", "Action,Reward,pscore"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip of UTF-16 and tabs": gzip.compress(CLEAN.replace(",", "\t").encode("utf-16")),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
}


def assert_is_the_clean_log(log):
    assert log.arm_names == ("café", "news", "sport")
    assert log.feature_names == ("constant", "income", "device=desk top", "device=phone")
    assert log.actions.tolist() == [1, 0, 0, 2]
    assert log.rewards.tolist() == [1, 0, 0, 1]
    assert log.propensities.tolist() == [0.5, 0.25, 0.25, 0.25]
    assert log.contexts.tolist() == CONTEXTS
    assert log.warnings == ()


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_clean_log(form, table_file):
    assert_is_the_clean_log(rb.read_log(table_file(FORMS[form])))


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.astype(object),
        lambda frame: frame.astype(str),
        lambda frame: frame.astype({"arm": "category", "device": "category", "reward": bool}),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.assign(timestamp=pd.to_datetime(frame.timestamp, utc=True)),
        lambda frame: frame.assign(reward=["yes", 0, False, 1.0]),
        lambda frame: frame.set_axis([7, 5, 3, 1]),
        pa.Table.from_pandas,
        lambda frame: pa.table(
            {n: pa.array(map(str, c), pa.string_view()) for n, c in frame.items()}
        ),
    ],
)
def test_frame_gives_the_clean_log(convert):
    assert_is_the_clean_log(rb.read_log(convert(pd.read_csv(io.StringIO(CLEAN)))))


def test_parquet_gives_the_clean_log_whatever_its_name(tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN), parse_dates=["timestamp"]).set_axis([7, 5, 2, 1])
    frame.astype({"device": "category"}).to_parquet(tmp_path / "log.csv", row_group_size=3)
    assert_is_the_clean_log(rb.read_log(tmp_path / "log.csv"))


def test_windows_1252_is_found_however_late_it_shows(table_file):
    text = "arm,reward\n" + "a,0\n" * 10_000 + "café,1\n"
    assert rb.read_log(table_file(text.encode("cp1252"))).arm_names == ("a", "café")


LABELS = st.text('ab,;"\n é=<', min_size=1, max_size=4).map("x{}x".format)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    rows=st.lists(st.tuples(LABELS, st.floats(-1e9, 1e9), st.floats(-1e9, 1e9)), max_size=90),
    separator=st.sampled_from(",\t"),
    block=st.integers(1, 200),
)
def test_what_is_written_is_read_wherever_blocks_end(tmp_path_factory, rows, separator, block):
    rows = [("first", 0.5, 0.5), ("second", 1.0, 0.0)] * 24 + rows
    path = tmp_path_factory.mktemp("written") / "log.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        table = [("arm", "reward", "x", "a", "b", "c"), *[(*row, 1, 2, 3) for row in rows]]
        csv.writer(file, delimiter=separator).writerows(table)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK_CHARACTERS", block)
        log = rb.read_log(path, labels="exact")
    arms = np.array(log.arm_names)[log.actions]
    assert list(zip(arms, log.rewards, log.contexts[:, 1], strict=True)) == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("plain_rows", [1, 40_000])
@pytest.mark.parametrize("label", ["é", "Zürich ½"])
def test_unicode_is_told_however_late_it_shows(table_file, encoding, plain_rows, label):
    text = "arm,reward\n" + "a,0\n" * plain_rows + f"{label},1\n"
    assert set(rb.read_log(table_file(text.encode(encoding))).arm_names) == {"a", label}


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1251", "новости спорт"),
        ("koi8_r", "новости спорт"),
        ("cp1250", "Gdańsk Łódź"),
        ("shift_jis", "お知らせ ニュース 天気予報"),
        ("gbk", "体育 北京 新闻"),
        ("euc_kr", "뉴스 부산 서울"),
    ],
)
def test_other_encodings_are_told(table_file, encoding, labels):
    text = "arm,reward\n" + "".join(f"{label},1\n" for label in labels.split()) * 20
    assert rb.read_log(table_file(text.encode(encoding))).arm_names == tuple(labels.split())


def test_the_option_overrides_the_detected_encoding(table_file):
    path = table_file("arm,reward\n€,1\né,0\n".encode("mac_roman"))
    assert rb.read_log(path, encoding="mac_roman").arm_names == ("é", "€")
    for wrong, cause in (("utf-8", "not all of it is utf-8"), ("zlib", "no encoding 'zlib'")):
        with pytest.raises(rb.InputError, match=cause):
            rb.read_log(path, encoding=wrong)


def test_utf_8_may_be_named_though_the_file_has_a_mark(table_file):
    path = table_file('"arm",reward\na,1\nb,0\n'.encode("utf-8-sig"))
    assert rb.read_log(path, encoding="utf-8").arm_names == ("a", "b")


def test_a_header_may_follow_any_number_of_comments(table_file):
    assert_is_the_clean_log(rb.read_log(table_file("# a note, 1\n" * 300 + CLEAN)))


@pytest.mark.parametrize("block", [60, 2**22])
@pytest.mark.parametrize("closing", ['c,1,27"', 'c,1,"quoted, rightly"', '"c",1,z'])
def test_a_stray_quote_never_swallows_rows(table_file, monkeypatch, block, closing):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", block)
    rows = ["arm,click,title", *["a,1,x"] * 30, 'a,1,"big', "b,0,y", closing, "b,0,y"]
    with pytest.raises(rb.InputError, match="line 32: a quote opens a cell"):
        rb.read_log(table_file("\n".join(rows)), drop_bad_rows=True)


def test_a_cell_of_several_lines_with_commas_and_numbers_is_one_cell(table_file):
    path = table_file("arm,click,address\n" + 'a,1,"1 High St\nFlat, 5, Leeds"\nb,0,none\n' * 2)
    assert len(rb.read_log(path)) == 4
