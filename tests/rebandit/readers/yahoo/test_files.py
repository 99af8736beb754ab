"""Yahoo's files as people hold them: folders, archives, damage, and the cache."""

import bz2
import gzip
import lzma
import os
import tarfile

import pytest

from rebandit import InputError, read_log
from rebandit.logs.contexts import SparseContexts
from rebandit.readers.yahoo import cached
from rebandit.readers.yahoo.cached import read_yahoo
from rebandit.readers.yahoo.detect import kind_of

DAY = "ydata-fp-td-clicks-v2_0.201110{:02}"
R6A_LINE = b"1 8 0 |user 2:0.1 3:0.2 4:0.3 5:0.15 6:0.25 1:1.0 |8 2:0.5 |9 7:1.000000\n"


def visits(count, pool=(20, 100)):
    offered = " ".join(f"|id-{article}" for article in pool)
    return "".join(
        f"{at} id-{pool[at % 2]} {at % 2} |user 1 {2 + at * at % 131} {offered}\n"
        for at in range(count)
    ).encode()


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(cached, "cache_root", lambda: tmp_path / "cache")
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


def stores(data):
    return [path for path in data.parent.glob("cache/logs/*/*") if path.is_dir()]


def test_a_folder_is_read_in_order_whatever_its_compression(data):
    (data / f"{DAY.format(10)}.bz2").write_bytes(bz2.compress(visits(2, (100, 3))))
    (data / f"{DAY.format(2)}.gz").write_bytes(gzip.compress(visits(3)))
    (data / DAY.format(3)).write_bytes(visits(2))
    (data / "README.txt").write_bytes(b"A line looks like this:\n" + visits(1))
    (data / f"{DAY.format(2)}.gz.md5").write_text("0123")
    log = read_log(data)
    assert log.arm_names == (3, 20, 100)
    assert log.actions.tolist() == [1, 2, 1, 1, 2, 2, 0]
    assert log.pools.starts.tolist() == [0, 5, 7]
    assert isinstance(log.contexts, SparseContexts)


@pytest.mark.parametrize(
    "form",
    [
        lambda text: gzip.compress(text[:100]) + gzip.compress(text[100:]) + bytes(9),
        lambda text: bz2.compress(text[:100]) + bz2.compress(text[100:]),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"\n" + text.replace(b"\n", b"\n \n"),
        lambda text: text.replace(b" ", b"\t"),
        lambda text: text.rstrip(),
    ],
)
def test_harmless_differences_change_nothing(data, form):
    (data / "day").write_bytes(form(visits(9)))
    assert read_log(data / "day").rewards.tolist() == [0, 1] * 4 + [0]


def test_a_file_that_holds_no_visits_is_named(data):
    (data / "a").write_bytes(visits(2))
    (data / "clicks.csv").write_text("arm,reward,note\n1,0,a |user b\n")
    assert kind_of(data / "clicks.csv") is None
    with pytest.raises(InputError, match=r"clicks\.csv holds no visit"):
        read_log(data)


def test_days_in_subfolders_and_in_any_compression_are_read(data):
    (data / "later").mkdir()
    (data / "day1").write_bytes(visits(2))
    (data / "later/day2.xz").write_bytes(lzma.compress(visits(3)))
    assert len(read_log(data)) == 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(visits(9))[:-3], "truncated or damaged"),
        (gzip.compress(visits(9))[:-8] + bytes(8), "truncated or damaged"),
        (bz2.compress(visits(9))[:-30], "truncated or damaged"),
        (visits(9)[:-2], "line 9: the file stops inside this line"),
        (visits(9) + b"1" * 2**21, "line 10: expected R6B"),
        (visits(2) + R6A_LINE, "line 3: expected R6B's form .*, found '8'"),
        (b"oops\n" + visits(2), "line 1: expected .*, found 'oops'"),
        (b"", "holds no visit"),
        (b"1 id-2 0 |user 1 |id-2\n", "only one article"),
    ],
    ids=range(9),
)
def test_a_damaged_day_is_named_and_not_passed_over(data, content, message):
    (data / DAY.format(2)).write_bytes(visits(4))
    (data / DAY.format(3)).write_bytes(content)
    with pytest.raises(InputError, match=f"{DAY.format(3)}.*{message}"):
        read_yahoo(data)
    assert len(stores(data)) <= 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("day1.gz", gzip.compress(visits(3)), "one day twice"),
        ("day1 (1)", visits(2), "one day twice"),
        ("day2", R6A_LINE, "day2 holds no visit of R6B"),
    ],
    ids=["twice", "copy", "mixed"],
)
def test_an_ambiguous_folder_is_refused(data, name, content, message):
    (data / "day1").write_bytes(visits(2))
    (data / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_yahoo(data)


def test_a_file_is_converted_once_and_again_when_it_changes(data, monkeypatch):
    converted, convert = [], cached.convert

    def counting(source, store, progress):
        converted.append(source.name)
        convert(source, store)

    monkeypatch.setattr(cached, "convert", counting)
    (data / "day9").write_bytes(visits(2, (3, 20)))
    (data / "day10").write_bytes(visits(2))
    assert read_yahoo(data).rewards.tolist() == read_yahoo(data).rewards.tolist() == [0, 1, 0, 1]
    assert converted == ["day9", "day10"]

    before = (data / "day10").stat()
    (data / "day10").write_bytes(visits(2).replace(b" 0 |", b" 1 |"))
    os.utime(data / "day10", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read_yahoo(data).rewards.tolist() == [0, 1, 1, 1]
    assert converted == ["day9", "day10", "day10"]
    assert len(stores(data)) == 3


def test_a_damaged_cache_is_made_again(data):
    (data / "day").write_bytes(visits(4))
    read_yahoo(data)
    (stores(data)[0] / "rewards.bin").unlink()
    assert read_yahoo(data).rewards.tolist() == [0, 1, 0, 1]


def test_a_cache_that_cannot_be_written_names_the_remedy(data):
    (data / "day").write_bytes(visits(4))
    with pytest.raises(InputError, match="REBANDIT_CACHE_DIR"):
        read_yahoo(data, cache=data / "day" / "cache")


def test_a_converted_log_with_zeroed_bytes_is_converted_again(data):
    (path := data / DAY.format(2)).write_bytes(visits(100))
    assert read_yahoo(path).rewards.sum() == 50
    rewards = stores(data)[0] / "rewards.bin"
    rewards.write_bytes(rewards.read_bytes()[:400] + bytes(400))
    assert read_yahoo(path).rewards.sum() == 50


def test_r6a_gives_its_articles_features(data):
    (path := data / "day").write_bytes(R6A_LINE.replace(b"|8 2:0.5", b"|8 3:0.25 2:0.5 1:1.0"))
    assert read_yahoo(path).arm_features[0].tolist() == [1, 0.5, 0.25, 0, 0, 0]


def test_a_tar_archive_is_to_be_unpacked(data):
    (path := data / DAY.format(2)).write_bytes(visits(100))
    with tarfile.open(data / "all.tgz", "w:gz") as archive:
        archive.add(path, path.name)
    with pytest.raises(InputError, match=r"tar archive\. Unpack it"):
        read_log(data / "all.tgz")
