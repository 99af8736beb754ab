"""Which columns of a simulated table are taken for the position and the page."""

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.logs.order import in_time_order
from rebandit.logs.store import merge_stores, save_store
from rebandit.reporting.describe import describe
from rebandit.reporting.text import inspection

PAGES, SLOTS = np.repeat(np.arange(100), 3), np.tile([1, 2, 3], 100)
BY_PAGE, BY_ROW = np.random.default_rng(1).integers(1, 4, (2, 300))
BY_PAGE = BY_PAGE[PAGES]


def table(**columns):
    rng = np.random.default_rng(0)
    arms = rng.random((100, 6)).argsort()[:, :3].ravel()
    rows = {"item": arms, "click": rng.integers(2, size=300), "x": rng.random(100)[PAGES]}
    return pd.DataFrame(rows | columns)


def unrelated(**columns):
    """Rows that are choices of their own."""
    rng = np.random.default_rng(2)
    return table(item=rng.integers(6, size=300), x=rng.random(300), **columns)


@pytest.mark.parametrize(
    ("position", "page"),
    [
        *[("position", "page"), ("slot", "page_id"), ("Rank", "RequestID"), ("pos", "slate_id")],
        *[("slot_index", "session_id"), ("item_position", "impression_id"), ("rank", None)],
    ],
)
def test_usual_names_are_found_in_rows_of_any_order(position, page):
    frame = table(**{position: SLOTS}, **({page: [f"p{n}" for n in PAGES]} if page else {}))
    frame = frame.sample(frac=0.9, random_state=0)
    log = rb.read_log(frame)
    assert log.positions.tolist() == frame[position].tolist()
    assert (log.feature_names, log.warnings) == (("constant", "x"), ())
    assert ("slots count as independent" in " ".join(log.notes)) == (page is None)
    if page:
        assert pd.factorize(log.pages)[0].tolist() == pd.factorize(frame[page])[0].tolist()


def test_page_identifiers_that_restart_give_the_clusters():
    log = rb.read_log(table(position=SLOTS, page_id=PAGES % 50))
    assert log.pages is None
    assert pd.factorize(log.clusters)[0].tolist() == (PAGES % 50).tolist()


@pytest.mark.parametrize("cells", [("0", "1", "2"), ("1.0", "2.0", "5.0"), ("10", "20", "30")])
def test_positions_may_start_anywhere_and_have_gaps(table_file, cells):
    frame = table(position=cells * 100, page_id=PAGES)
    log = rb.read_log(table_file(frame.to_csv(index=False)))
    assert log._slots.tolist() == [0, 1, 2] * 100


def test_options_name_the_roles_or_take_them_away():
    log = rb.read_log(table(where=SLOTS, view=PAGES), position="where", page="view")
    assert (log.positions.tolist(), log.pages.tolist()) == (SLOTS.tolist(), PAGES.tolist())
    for name, n_features in {"features": 2, "categorical": 5, "ignore": 2}.items():
        log = rb.read_log(table(position=SLOTS, request_id=PAGES), **{name: ["position"]})
        assert (log.positions, log.clusters, log.n_features) == (None, None, n_features)


@pytest.mark.parametrize(
    "frame",
    [
        unrelated(position=np.array(["", "clerk", "chef", "nurse"])[BY_ROW]),
        unrelated(position=1000 * BY_ROW),
        unrelated(rank=np.arange(300) * 7 % 40),
        unrelated(rank=BY_PAGE, user_id=PAGES),
        unrelated(slot=np.arange(300) // 25 % 4, timestamp=1e9 + np.arange(300)),
        unrelated(slot=np.arange(300) % 4, timestamp=1e9 + 21_600 * np.arange(300)),
        table(position=SLOTS, rank=BY_PAGE),
        table(position=SLOTS, page=np.array(["", "home", "search", "cart"])[BY_PAGE]),
        table(position=SLOTS, page=BY_PAGE),
    ],
)
def test_a_column_that_only_has_the_name_stays_a_feature(frame):
    log = rb.read_log(frame)
    has_slots = "position" in frame and (frame.position == SLOTS).all()
    assert (log.positions is not None, log.pages, log.warnings) == (has_slots, None, ())
    assert list(log._columns.by_name) == ["x", frame.columns[3 + has_slots]]


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (table(position=["top", "middle", "bottom"] * 100), {}, "order is unknown"),
        (table(slot=["hero", "rail", "footer"] * 100), {}, "order is unknown"),
        (table(position=SLOTS, page=PAGES, prob=BY_ROW / 9), {}, "--propensity"),
        (table(request_id=PAGES), {}, "no column gives their slots"),
        (table(view=PAGES), {"page": "view"}, "no column gives their slots"),
        (table(position=SLOTS, slot=4 - SLOTS), {}, "could each be the position"),
        (unrelated(rank=BY_ROW), {}, "may be the item's slot"),
        (unrelated(position=BY_ROW, page_id=np.arange(300)), {}, "each page has one row"),
        (table(position=SLOTS, u=PAGES // 5), {"page": "u"}, "positions repeat"),
        (table(position=SLOTS, page=PAGES, n=2), {"page": "page", "count": "n"}, "no one page"),
        (table(position=SLOTS, page=PAGES, u=BY_ROW), {"cluster": "u"}, "holds whole pages"),
    ],
)
def test_what_the_rows_leave_open_is_refused(frame, options, cause):
    with pytest.raises(rb.InputError, match=cause):
        rb.read_log(frame, **options)


@pytest.mark.parametrize(
    ("column", "cell"), [("position", None), ("position", -1), ("position", 1), ("page_id", None)]
)
def test_a_row_without_a_place_of_its_own_is_bad(column, cell):
    frame = table(position=SLOTS, page_id=PAGES).astype(float)
    frame.loc[4, column] = cell
    with pytest.raises(rb.InputError, match=r"row at position 4.*--drop-bad-rows"):
        rb.read_log(frame, fill_missing=True)
    with pytest.warns(rb.LogWarning, match="Dropped 1 "):
        log = rb.read_log(frame, drop_bad_rows=True)
    assert log.pages.tolist() == np.delete(PAGES, 4).tolist()


@pytest.mark.parametrize("has_pages", [True, False])
def test_a_feature_that_tells_the_slot_is_left_out(has_pages):
    told = {"slot_name": ["top", "middle", "low"] * 100, "y": 200 * SLOTS + 9 * BY_ROW}
    told |= {"seen": SLOTS < 3} | ({"score": BY_ROW} if has_pages else {})
    frame = table(position=SLOTS, **told, **({"page": PAGES} if has_pages else {}))
    with pytest.warns(rb.LogWarning):
        log = rb.read_log(frame.assign(price=frame.item * 2), item_columns=["price"])
    assert [each.split("'")[1] for each in log.warnings] == list(told)
    assert log.feature_names == ("constant", "x")
    assert log.arm_features[:, 1].tolist() == [0, 2, 4, 6, 8, 10]


def test_a_feature_that_goes_with_short_pages_stays():
    positions = np.where(PAGES < 90, 1, SLOTS)
    assert rb.read_log(table(position=positions, wide=PAGES >= 90)).feature_names[-1] == "wide"


def test_a_trained_model_may_not_see_the_slot():
    class Model:
        feature_names_in_ = np.array(["x", "position"])

        def predict(self, rows):
            return np.zeros(len(rows), int)

    with pytest.raises(rb.InputError, match="'position', which differs between the slots"):
        rb.ips(rb.Fixed.from_model(Model()), rb.read_log(table(position=SLOTS)))


def test_users_hold_whole_pages_even_where_they_are_unnamed():
    users = np.where(PAGES < 90, PAGES // 3, np.nan)
    log = rb.read_log(table(position=SLOTS, page_id=PAGES, user_id=users))
    assert sorted(np.bincount(log.clusters)) == [3] * 10 + [9] * 30
    assert log.pages.tolist() == PAGES.tolist()


def test_counted_rows_keep_their_slots():
    grid = {"arm": list("aabbcc"), "position": [1, 2] * 3, "clicks": [9, 4, 6, 3, 2, 1]}
    log = rb.read_log(pd.DataFrame(grid).assign(impressions=50))
    assert np.bincount(log._slots, log.rewards).tolist() == [17, 8]


def test_rows_sorted_by_slot_are_learnt_page_by_page():
    frame = table(position=SLOTS, page=PAGES).sort_values("position", kind="stable")
    for given in (frame, frame.drop(columns="page")):
        assert in_time_order(rb.read_log(given)).positions.tolist() == SLOTS.tolist()


def test_a_stored_log_keeps_its_pages_and_inspect_shows_them(tmp_path):
    save_store(rb.read_log(table(position=SLOTS, page=PAGES)), tmp_path / "one")
    merge_stores([tmp_path / "one"] * 2, tmp_path / "two")
    log = rb.read_log(tmp_path / "two")
    assert log.positions.tolist() == 2 * SLOTS.tolist()
    assert log.pages.tolist() == [*PAGES, *PAGES + 100]
    assert "200 pages of up to 3 slots." in inspection({"log": "two", **describe(log)})
