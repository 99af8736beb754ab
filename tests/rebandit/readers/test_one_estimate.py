"""One log in many spellings, orders and splittings gives one estimate."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rebandit as rb

N = 900
rng = np.random.default_rng(0)
ARMS, DEVICES = rng.choice(["news", "sport", "travel"], N), rng.choice(["pc", "phone"], N)
# The best arm changes, so that a learner's value depends on the order.
BEST = np.where(np.arange(N) < N / 3, "news", np.where(DEVICES == "pc", "sport", "travel"))
CLEAN = pd.DataFrame(
    {
        "timestamp": pd.date_range("2024-02-20", periods=N, freq="47min"),
        "arm": ARMS,
        "click": 1 * (rng.random(N) < np.where(ARMS == BEST, 0.7, 0.2)),
        "device": DEVICES,
        "x": rng.random(N).round(2),
    }
)
ORDERS = [
    lambda table: table,
    lambda table: table[::-1],
    lambda table: table.sample(frac=1, random_state=1),
    lambda table: table.sort_values(["click", "arm"]),
]
TIMES = [
    lambda times: {"timestamp": times},
    lambda times: {"created_at": times.dt.strftime("%m/%d/%y %I:%M %p")},
    lambda times: {"Event Time": times.dt.strftime("%d.%m.%Y %H:%M CET")},
    lambda times: {"time": times.dt.strftime("%H:%M"), "date": times.dt.strftime("%d %b %Y")},
]
SPELLINGS = [str, str.title, str.upper, " {}.".format]
WRITERS = {
    "csv": lambda part, path: part.to_csv(path, index=False),
    "txt": lambda part, path: part.to_csv(path, sep=";", decimal=",", encoding="utf-16"),
    "csv.gz": lambda part, path: part.to_csv(path, index=False, sep="\t"),
    "json": lambda part, path: part.to_json(path, orient="records", lines=True, date_format="iso"),
    "parquet": lambda part, path: part.to_parquet(path, index=False),
}


def estimates(log):
    found = rb.replay(rb.LinUCB(0.3), log), rb.ips(rb.Always("sport"), log)
    return [each.value for each in found]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    order=st.sampled_from(ORDERS),
    times=st.sampled_from(TIMES),
    spelling=st.sampled_from(SPELLINGS),
    form=st.sampled_from(list(WRITERS)),
    n_parts=st.integers(1, 4),
)
def test_one_log_gives_one_estimate(tmp_path_factory, order, times, spelling, form, n_parts):
    table = CLEAN.drop(columns="timestamp").assign(**times(CLEAN.timestamp))
    table.loc[::7, ["arm", "device"]] = table.loc[::7, ["arm", "device"]].map(spelling)
    table, folder = order(table), tmp_path_factory.mktemp("parts")
    for part, rows in enumerate(np.array_split(np.arange(N), n_parts)):
        WRITERS[form](table.iloc[rows], folder / f"part-{part}.{form}")
    assert estimates(rb.read_log(folder)) == pytest.approx(estimates(rb.read_log(CLEAN)), abs=1e-12)


def test_the_order_matters_to_that_estimate():
    untimed = CLEAN.drop(columns="timestamp")
    forwards, backwards = (estimates(rb.read_log(rows))[0] for rows in (untimed, untimed[::-1]))
    assert abs(forwards - backwards) > 0.01
