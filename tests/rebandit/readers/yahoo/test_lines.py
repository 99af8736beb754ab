"""The compiled parser against a plain one, on written files and on mutated lines."""

import bz2
import gzip
import re
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebandit import InputError
from rebandit.logs.pools import portions
from rebandit.logs.store import open_store
from rebandit.readers.yahoo import convert as converter
from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.yahoo.write import write_yahoo

PAIR = r" \d+:-?\d+(?:\.\d*)?"
GRAMMAR = {
    "r6a": rf"\d+ (\d+) (0*[01]) \|user((?:{PAIR})*)((?: \|\d+(?:{PAIR})*)+)",
    "r6b": r"\d+ id-(\d+) (0*[01]) \|user((?: \d+)*)((?: \|id-\d+)+)",
}
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def plain_visit(line, kind):
    """A line's context, shown article, click and pool, or None if it is malformed."""
    match = re.fullmatch(GRAMMAR[kind], re.sub(r"[ \t\r]+", " ", line).strip(" "), re.ASCII)
    if not match:
        return None
    pool = [int(article) for article in re.findall(r"\|(?:id-)?(\d+)", match[4])]
    if kind == "r6a":
        pairs = sorted((int(i), float(x)) for i, x in re.findall(r"(\d+):(\S+)", match[3]))
        sound, context = [i for i, _ in pairs] == [1, 2, 3, 4, 5, 6], [x for _, x in pairs]
    else:
        listed = set(map(int, match[3].split()))
        sound, context = listed <= set(range(1, 137)), [i in listed for i in range(1, 137)]
    if not sound or len(set(pool)) < len(pool):
        return None
    return context, int(match[1]), int(match[2]), sorted(pool)


def visits_of(log):
    rows, names = np.asarray(log.contexts).tolist(), log.arm_names
    return [
        (rows[at], names[log.actions[at]], log.rewards[at], [names[arm] for arm in pool])
        for start, stop, pool in portions(log.pools)
        for at in range(start, stop)
    ]


@st.composite
def lines(draw, kind):
    """Valid lines with the real files' quirks. The first two show an article of their pool."""
    prefix = "id-" * (kind == "r6b")
    articles = st.sampled_from([7, 99, 100, 109528, 900001])
    pools = draw(st.lists(st.lists(articles, min_size=2, unique=True), min_size=1, max_size=3))
    written = []
    for index in range(draw(st.integers(2, 8))):
        pool = draw(st.sampled_from(pools))
        shown = draw(st.sampled_from(pool if index < 2 else [*pool, 5]))
        if kind == "r6a":
            order = draw(st.permutations(range(1, 7)))
            user = [f"{i}:{draw(st.integers(0, 10**6)) / 10**6:.6f}" for i in order]
            blocks = [f"|{a} " + ("7:1.000000" if a == 109528 else "2:0.5 1:1.0") for a in pool]
        else:
            user = draw(st.lists(st.integers(1, 136), min_size=1, max_size=6, unique=True))
            blocks = [f"|id-{article}" for article in pool]
        words = [10**9, f"{prefix}{shown}", draw(st.integers(0, 1)), "|user", *user, *blocks]
        written.append(" ".join(map(str, words)) + draw(st.sampled_from(["", " ", "\r", "  \r"])))
    return written


def check_against_plain_parser(folder, written, kind, compress=bytes, block_bytes=2**16):
    source, store = folder / "day", folder / "store"
    text = "".join(f"{line}\n" for line in written)
    source.write_bytes(compress(text.encode("latin-1")))
    numbered = enumerate(text.split("\n"), start=1)
    parsed = {at: plain_visit(line, kind) for at, line in numbered if line.strip(" \t\r")}
    malformed = [at for at, visit in parsed.items() if visit is None]
    with patch.object(converter, "BLOCK_BYTES", block_bytes):
        if malformed:
            with pytest.raises(InputError, match=rf"day, line {malformed[0]}: expected"):
                converter.convert(source, store)
            assert list(folder.iterdir()) == [source]
            return
        converter.convert(source, store)
    log = open_store(store)
    skipped = [at for at, visit in parsed.items() if visit[1] not in visit[3]]
    kept = [visit for at, visit in parsed.items() if at not in skipped]
    assert visits_of(log) == kept
    changes = sum(before[3] != after[3] for before, after in pairwise(kept))
    assert len(log.pools.starts) == changes + 2
    assert len(log.warnings) == bool(skipped)
    if skipped:
        assert re.search(
            rf"skipped {len(skipped)} of {len(parsed)} .* {skipped[0]}\.", *log.warnings
        )


@pytest.mark.parametrize("kind", GRAMMAR)
@seeded
@given(data=st.data())
def test_any_file_reads_as_the_plain_parser_reads_it(tmp_path_factory, kind, data):
    compress = data.draw(st.sampled_from([bytes, gzip.compress, bz2.compress]))
    block_bytes = data.draw(st.sampled_from([17, 200, 2**16]))
    folder = tmp_path_factory.mktemp("file")
    check_against_plain_parser(folder, data.draw(lines(kind)), kind, compress, block_bytes)


@pytest.mark.parametrize("kind", GRAMMAR)
@seeded
@given(data=st.data())
def test_a_mutated_line_is_read_rightly_or_named(tmp_path_factory, kind, data):
    written = data.draw(lines(kind))
    index = data.draw(st.integers(1, len(written) - 1))
    line = written[index]
    at = data.draw(st.sampled_from(range(len(line))))
    inserted = data.draw(st.sampled_from(["", *"019 |:.-,e\n\0\xff", "nan", " |7", " |id-7"]))
    removed = data.draw(st.sampled_from([0, 1, 1, 3, 1000]))
    written[index] = line[:at] + inserted + line[at + removed :]
    check_against_plain_parser(tmp_path_factory.mktemp("mutant"), written, kind)


@pytest.mark.parametrize("kind", GRAMMAR)
def test_the_writer_and_the_reader_agree(tmp_path, kind):
    page = FrontPage(kind, visits=300, n_portions=6, seed=1)
    expected = [visit for log in page.logs(0, 300) for visit in visits_of(log)]
    write_yahoo(page.logs(0, 300), page.kind, tmp_path / "day.gz")
    text = gzip.decompress((tmp_path / "day.gz").read_bytes()).decode()
    assert [plain_visit(line, kind) for line in text.splitlines()] == expected
    converter.convert(tmp_path / "day.gz", tmp_path / "store")
    assert visits_of(open_store(tmp_path / "store")) == expected
