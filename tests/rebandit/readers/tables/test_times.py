"""The events' order is read, or the table is refused."""

import numpy as np
import pandas as pd
import pytest

import rebandit as rb

# Across a month's end, a year's end and a change to summer time.
WHEN = pd.date_range("2023-12-20 07:13", "2024-04-20", freq="1237min", tz="UTC")
SECONDS = WHEN.as_unit("s").asi8
EVENTS = pd.DataFrame({"arm": np.arange(len(WHEN)) % 2, "click": 1})
SHUFFLE = np.random.default_rng(0).permutation(len(WHEN))
FORMS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S.%fZ",
    "%Y/%m/%d %H:%M",
    "%m/%d/%y %H:%M",
    "%d/%m/%Y %I:%M %p",
    "%m/%d/%Y %I:%M:%S %p",
    "%d.%m.%y %H:%M",
    "%y-%m-%d %H:%M",
    "%d-%b-%Y %H:%M",
    "%d-%b-%y %I.%M.%S.%f %p",
    "%d%b%Y:%H:%M:%S",
    "%d/%b/%Y:%H:%M:%S +0000",
    "%b %d, %Y @ %H:%M",
    "%B %d, %Y %I:%M %p",
    "%a, %d %b %Y %H:%M:%S GMT",
]


def read(rows=SHUFFLE, options=None, **columns):
    return rb.read_log(EVENTS.assign(**columns).iloc[rows], **options or {})


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["timestamp", "Created At"])
def test_dates_in_any_form_and_order_give_their_seconds(form, name):
    assert read(**{name: WHEN.strftime(form)}).times.tolist() == SECONDS[SHUFFLE].tolist()


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York"])
@pytest.mark.parametrize("suffix", ["%Z", "%z", "GMT%z (local time)", "{}", "%z[{}]"])
def test_zones_count(zone, suffix):
    cells = WHEN.tz_convert(zone).strftime(f"%Y-%m-%d %H:%M {suffix.format(zone)}")
    assert read(time=cells).times.tolist() == SECONDS[SHUFFLE].tolist()


@pytest.mark.parametrize("options", [{}, {"time": "time"}, {"time": "date"}])
@pytest.mark.parametrize(
    ("date", "time"),
    [
        (WHEN.strftime("%d/%m/%Y"), WHEN.strftime("%I:%M %p")),
        (WHEN.date, WHEN.time),
        (WHEN.normalize(), WHEN.strftime("%H:%M:%S")),
    ],
)
def test_a_date_and_a_time_of_day_are_one_time(date, time, options):
    log = read(options=options, time=time, date=date)
    assert (log.times.tolist(), log.n_features) == (SECONDS[SHUFFLE].tolist(), 1)


@pytest.mark.parametrize("blank", [None, "", "NULL"])
def test_an_empty_time_takes_its_place_only_among_sorted_rows(blank):
    cells = [blank if at == 5 else str(each) for at, each in enumerate(WHEN)]
    assert (np.diff(read(slice(None, None, -1), date=cells).times) < 0).all()
    with pytest.raises(rb.InputError, match=r"column 'date': the time is missing.*drop_bad_rows"):
        read(date=cells)


def test_sorted_rows_settle_day_and_month_and_otherwise_the_option_does():
    days = pd.to_datetime([f"2024-0{1 + n // 72}-{1 + n % 72 // 6:02}" for n in range(len(WHEN))])
    cells, seconds = days.strftime("%d/%m/%Y"), days.as_unit("s").asi8
    assert read(slice(None), date=cells).times.tolist() == seconds.tolist()
    with pytest.raises(rb.InputError, match="--date-order"):
        read(date=cells)
    log = read(options={"date_order": "dmy"}, date=cells)
    assert log.times.tolist() == seconds[SHUFFLE].tolist()


@pytest.mark.parametrize(
    "column",
    [
        {"Datum": WHEN.strftime("%d.%m.%Y %H:%M")},
        {"time": np.geomspace(0.5, 900, len(WHEN))},
        {"time": np.sort(WHEN.strftime("%H:%M:%S"))},
        {"unix_time": SECONDS},
    ],
)
def test_a_column_that_may_be_no_time_counts_only_if_rows_are_in_its_order(column):
    assert (np.diff(read(slice(None, None, -1), **column).times) < 0).all()
    with pytest.raises(rb.InputError, match=r"not in its order.*--time"):
        read(**column)
    times = read(options={"time": next(iter(column))}, **column).times
    assert times.argsort().tolist() == SHUFFLE.argsort().tolist()


def test_dates_of_the_user_or_of_the_click_do_not_order_the_events():
    clicked_at = WHEN.where(np.arange(len(WHEN)) % 5 == 0)
    assert read(signup_date=WHEN, clicked_at=clicked_at, time="morning").times is None


def test_a_comma_may_begin_the_fraction_of_a_second():
    log = read(slice(None), ts=WHEN.strftime("%Y-%m-%d %H:%M:%S,500"))
    assert log.times.tolist() == (SECONDS + 0.5).tolist()


def test_a_timestamp_may_be_any_number():
    serial = 45_000 + np.arange(len(WHEN)) // 2 / 7
    assert read(timestamp=serial).times.tolist() == serial[SHUFFLE].tolist()
    assert read(time=SECONDS / 1000).times.tolist() == (SECONDS / 1000)[SHUFFLE].tolist()


def test_a_date_as_one_number_counts_only_with_its_year_first():
    days = WHEN.strftime("%Y%m%d").astype(int)
    assert read(date=days).times.tolist() == days[SHUFFLE].tolist()
    for form in ("%d%m%Y", "%m%d%Y"):
        with pytest.raises(rb.InputError, match="no cell is a time"):
            read(slice(None), date=WHEN.strftime(form))


def test_a_full_time_outranks_its_date():
    log = read(date=WHEN.strftime("%Y-%m-%d"), impression_time=WHEN.strftime("%Y-%m-%d %H:%M"))
    assert log.times.tolist() == SECONDS[SHUFFLE].tolist()


def test_a_date_that_each_user_keeps_is_asked_about():
    users = np.arange(len(WHEN)) % 30
    with pytest.raises(rb.InputError, match="column 'created_at': the rows are not in its order"):
        read(slice(None), user_id=users, created_at=WHEN[users])
    assert read(user_id=users, created_at=WHEN).times is not None


@pytest.mark.parametrize("odd", [0, SECONDS[9] // 1000])
def test_a_placeholder_or_another_unit_is_no_time(odd):
    with pytest.raises(rb.InputError, match="position 9, column 'ts': the time is missing"):
        read(slice(None), ts=np.where(np.arange(len(WHEN)) == 9, odd, SECONDS))


def test_a_duration_called_time_yields_to_a_date():
    assert read(time=np.linspace(9, 1, len(WHEN)), date=WHEN).times[0] == SECONDS[SHUFFLE[0]]


def test_rows_that_run_newest_first_are_reversed_within_a_day_too():
    log = read(slice(None, None, -1), {"sort_by_time": True}, date=WHEN.date, x=SECONDS % 10**6)
    assert log.contexts[:, 1].tolist() == (SECONDS % 10**6).tolist()
