"""Folders and workbooks: every row is read once, or its file or sheet is named."""

import gzip
import tracemalloc
import zipfile
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import rebandit as rb


def events(size, seed=0):
    rng = np.random.default_rng(seed)
    columns = {"arm": rng.choice(["a", "b", "c"], size), "click": rng.integers(2, size=size)}
    return pd.DataFrame(columns).assign(x=rng.normal(size=size).round(4), device="pc")


def rows_of(frame):
    return [list(frame), *frame.fillna("").to_numpy().tolist()]


def put(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else content.to_csv(index=False))


def workbook(path, sheets, stray=None, hidden=None):
    """`stray` is the sheet and the address of one more cell."""

    def cell(address, value):
        text = f't="inlineStr"><is><t>{value}</t></is>'
        return f'<c r="{address}" {text if isinstance(value, str) else f"><v>{value}</v>"}</c>'

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationship Id="{{}}" Type="{kind}/{{}}" Target="{{}}"/>'.format
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        root = link("a", "officeDocument", "xl/workbook.xml")
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        links = "".join(link(name, "worksheet", f"worksheets/{name}.xml") for name in sheets)
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        names = "".join(f'<sheet name="{n}" r:id="{n}" xmlns:r="{kind}"/>' for n in sheets)
        names = names.replace(f'name="{hidden}"', f'name="{hidden}" state="hidden"')
        book.writestr("xl/workbook.xml", f"<workbook><sheets>{names}</sheets></workbook>")
        for name, rows in sheets.items():
            lines = [
                "".join(cell(f"{'ABCDEF'[at]}{line}", value) for at, value in enumerate(row))
                for line, row in enumerate(rows, start=1)
            ]
            last = stray[1] if stray and stray[0] == name else None
            data = "".join(f"<row>{each}</row>" for each in lines + [cell(last, 1)] * bool(last))
            xml = f'<dimension ref="A1:{last or "F9"}"/><sheetData>{data}</sheetData>'
            book.writestr(f"xl/worksheets/{name}.xml", f"<worksheet>{xml}</worksheet>")
    return path


WRITERS = [
    lambda frame, path: frame.to_csv(path, index=False),
    lambda frame, path: frame.to_csv(path, index=False, sep="\t", compression="gzip"),
    lambda frame, path: frame.to_json(path, orient="records", lines=True),
    lambda frame, path: frame.to_json(path, orient="records", indent=1),
    lambda frame, path: frame.to_parquet(path),
    lambda frame, path: frame.astype({"click": float, "arm": "category"}).to_parquet(path),
    lambda frame, path: workbook(path, {"log": [["A title"], *rows_of(frame)]}),
]


def summary(log):
    arrays = (log.actions, log.rewards, np.asarray(log.contexts), log.times, log.clusters)
    estimate = rb.ips(rb.Always("a"), log)
    return log.arm_names, log.feature_names, [*map(list, map(np.ravel, arrays))], estimate.interval


@pytest.mark.parametrize("seed", range(12))
def test_a_log_is_the_same_however_it_is_split(tmp_path, seed):
    rng, frame = np.random.default_rng(seed), events(300, seed)
    frame["device"] = [None] * 100 + rng.choice(["pc", "phone"], 200).tolist()
    frame["user_id"], frame["timestamp"] = rng.integers(90, size=300), 1_700_000_000 + frame.index
    cuts = [0, *np.sort(rng.integers(300, size=5)), 300]
    pieces = [frame[start:stop] for start, stop in pairwise(cuts)]
    (folder := tmp_path / "log").mkdir()
    for at, piece in enumerate(pieces):
        own = piece.dropna(axis=1, how="all") if len(piece) and rng.integers(2) else piece
        own = own[rng.permutation(own.columns)] if cuts[at] else own
        rng.choice(WRITERS)(own, folder / f"{5 * at}{rng.choice(['', '.csv.1', '.txt', '.json'])}")
    sheets = {f"Sheet{at}": rows_of(piece) for at, piece in enumerate(pieces) if len(piece)}
    expected = summary(rb.read_log(frame))
    for source in (folder, workbook(tmp_path / "book", sheets)):
        log = rb.read_log(source)
        assert summary(log) == expected


def test_links_count_once_and_markers_not_at_all(tmp_path):
    folder = tmp_path / "log"
    put(folder / "_day=1/000000_0", events(4, 1))
    put(folder / "_day=1/success/notes.txt", events(2, 2))
    put(tmp_path / "elsewhere/part", events(3, 3))
    for name in ("README.md", "_SUCCESS", ".part.crc", "SHA256SUMS", "_temporary/0/x", "plot.png"):
        put(folder / name, "a,1\n")
    put(folder / "about.txt", "Exported by Ann on 2024-03-01.")
    (folder / "_day=1/empty.gz").write_bytes(gzip.compress(b""))
    links = {"_day=2": "../elsewhere", "_again": "_day=1", "_day=1/up": "..", "top": tmp_path}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    assert rb.read_log(folder, features="_day").contexts[:, 1].tolist() == [1] * 6 + [2] * 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a (1).csv", events(40), r"a \(1\)\.csv"),
        ("a - Copy.csv", events(5, 1), r"Copy\.csv repeats a\.csv"),
        ("a.csv~", events(5, 1), r"a\.csv~ repeats a\.csv"),
        ("b.csv", events(40).assign(click=lambda f: f.click.mask(f.index == 3, 7)), "twice"),
        ("b.csv", events(40).assign(note="seen"), "twice"),
        ("b.csv.crdownload", events(5, 1), "not yet whole"),
        ("b.csv", events(5, 1).rename(columns={"click": "clicked"}), "arm, reward or time column"),
        ("b.csv", events(5, 1).assign(timestamp=range(5)), "arm, reward or time column"),
        ("b.csv", "arm;click;x\na;1;1,5\n", "'x' has decimal commas"),
        ("b.json", events(40)[::-1].astype({"click": float}).to_json(orient="records"), "twice"),
        ("all.csv", pd.concat([events(9, 1), events(40)]), r"a\.csv repeats all\.csv"),
        ("b.csv", pd.concat([events(40)[15:], events(9, 1)]).to_csv(), "twice"),
        ("summary.csv", "arm,click\na,0.5\n", r"summary\.csv: its name"),
        ("day=2/a.csv", events(40), "twice"),
        ("xab", events(9, 1).to_csv(index=False, header=False), "xab: "),
        ("items.csv", "arm,price\na,1\n", r"items\.csv: its name, or its arm"),
        ("b.vw", "1:0:0.5 | u\n", r"b\.vw: this is Vowpal Wabbit's"),
        ("b.csv", "arm,click,x\na,1,2\nb,oops,2\n", r"line 3 of b\.csv, column 'click'"),
        ("_delta_log/0.json", "{}", "Delta Lake"),
        ("metadata/v1.metadata.json", "{}", "Iceberg"),
        (".hoodie/hoodie.properties", "", "Hudi"),
        ("_temporary/0/part-1", events(9, 1), "no _SUCCESS"),
    ],
    ids=range(22),
)
def test_a_folder_that_would_lose_or_repeat_rows_is_refused(tmp_path, name, content, cause):
    put(tmp_path / "a.csv", events(40))
    put(tmp_path / name, content)
    with pytest.raises(rb.InputError, match=cause):
        rb.read_log(tmp_path)


def test_a_broken_link_is_a_missing_part(tmp_path):
    put(tmp_path / "a.csv", events(9))
    (tmp_path / "b.csv").symlink_to("unmounted/b.csv")
    with pytest.raises(rb.InputError, match=r"b\.csv: the link is broken"):
        rb.read_log(tmp_path)


def test_rows_that_repeat_by_chance_are_no_copies(tmp_path):
    for day in (1, 2):
        put(tmp_path / f"day={day}/a.csv", events(3))
        put(tmp_path / f"day={day}/b.csv", events(50 * day, day)[["arm", "click"]].assign(x=0))
    assert len(rb.read_log(tmp_path)) == 156


def test_exports_that_share_a_few_timed_rows_are_refused(tmp_path):
    frame = events(120).assign(timestamp=range(1_700_000_000, 1_700_000_120))
    put(tmp_path / "a.csv", frame[:66].sample(frac=1, random_state=0))
    put(tmp_path / "b.csv", frame[60:])
    with pytest.raises(rb.InputError, match="twice"):
        rb.read_log(tmp_path)


@pytest.mark.parametrize(("parts", "size"), [(2, 300), (40, 30), (60, 12)])
@pytest.mark.parametrize("timed", [False, True])
def test_plain_rows_and_shared_steps_are_no_overlap(tmp_path, parts, size, timed):
    for at in range(parts):
        frame = events(size, at)[["arm", "click"]]
        put(tmp_path / f"run{at}.csv", frame.assign(timestamp=range(size)) if timed else frame)
    assert len(rb.read_log(tmp_path)) == parts * size


def test_what_is_read_of_a_folder_and_in_which_order(tmp_path):
    for at, name in enumerate(["threadmetrics.2", "threadmetrics.1", "threadmetrics"]):
        put(tmp_path / name, events(4, at).assign(x=at))
    for name in ("overwritten.csv", "q.csv.metadata", "schema.json", "export.R", "data_readme.txt"):
        put(tmp_path / name, events(4, 9))
    put(tmp_path / "_committed_2", '{"added":["threadmetrics"],"removed":["overwritten.csv"]}')
    assert rb.read_log(tmp_path).contexts[::4, 1].tolist() == [0, 1, 2]


def test_records_of_different_fields_are_one_column(tmp_path):
    for name, record in {"a": {"u": 1}, "b": {"u": 2.5, "v": "x"}}.items():
        table = pa.table({"arm": ["a", "b"], "click": [0, 1], "c": [record] * 2})
        parquet.write_table(table, tmp_path / name)
    assert rb.read_log(tmp_path).contexts[:, 1].tolist() == [1, 1, 2.5, 2.5]


LOG = rows_of(events(30))
NOTES = [["Exported by", "Ann"], ["Rows", 30], ["Version", 1], ["click is 1 or 0"]]
RAW = [["banner", "bought"], *(row[:2] for row in LOG[1:])]
TOTALS = [["variant", "conversion"], ["a", 0.25], ["b", 0.5]]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Sheet1": LOG, "Sheet2": rows_of(events(2, 1))[1:]},
        {"Log": LOG, "Summary": [LOG[0], ["a", 0.25, 0.0, "pc"]]},
        {"Raw": RAW, "Summary": TOTALS},
        {"Log": LOG, "Log (2)": LOG},
        {"Log": LOG, "Log (2)": LOG[:9:2]},
        {"Log": LOG, "Log9": rows_of(events(9, 1))},
    ],
    ids=["no header", "same header", "usual names", "copy", "filtered copy", "hidden"],
)
def test_a_second_sheet_of_data_is_asked_about(tmp_path, sheets):
    with pytest.raises(rb.InputError) as refusal:
        rb.read_log(workbook(tmp_path / "book", sheets, hidden="Log9"))
    assert all(name in str(refusal.value) for name in sheets)


def test_months_continue_each_other_unless_a_column_is_renamed(tmp_path):
    later = events(20, 1)
    path = workbook(tmp_path / "book", {"Jan": LOG, "February 24": rows_of(later)})
    assert rb.read_log(path).rewards[30:].tolist() == later.click.tolist()
    workbook(path, {"Jan": LOG, "Feb": rows_of(later.rename(columns={"click": "clicked"}))})
    with pytest.raises(rb.InputError, match="'Feb'"):
        rb.read_log(path, arm="arm", reward="click")


def test_a_workbook_of_several_sheets_is_a_part(tmp_path):
    workbook(tmp_path / "a.xlsx", {"Log1": LOG, "Log2": rows_of(events(20, 1))})
    put(tmp_path / "day=2/b.csv", events(5, 2))
    assert len(rb.read_log(tmp_path, ignore="day")) == 55


def test_the_columns_names_choose_a_sheet_but_excuse_none_without_a_header(tmp_path):
    path = workbook(tmp_path / "book", {"Summary": TOTALS, "Raw": RAW})
    assert len(rb.read_log(path, arm="banner", reward="bought")) == 30
    workbook(path, {"Raw": RAW, "More": RAW[1:3]})
    with pytest.raises(rb.InputError, match="'More'"):
        rb.read_log(path, arm="banner", reward="bought")


@pytest.mark.parametrize("stray", [None, ("Notes", "Z1048576"), ("Log", "XFD1048576")])
def test_notes_and_stray_cells_do_not_stop_the_read(tmp_path, stray):
    path = workbook(tmp_path / "book", {"Notes": NOTES, "Log": LOG, "Empty": []}, stray)
    assert rb.read_log(path).rewards.tolist() == events(30).click.tolist()
    tracemalloc.start()
    rb.read_log(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**25
