"""A batch is served as its rows would be in turn."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

import rebandit as rb
from rebandit.service.agent import Choice

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "age": np.where(RNG.random(200) < 0.1, np.nan, RNG.normal(40, 9, 200)),
        "visits": RNG.integers(9, size=200),
        "device": RNG.choice(["pc", "phone", "tv"], 200),
    }
)
ARMS, CLICKS = pd.Series(RNG.choice(list("abcd"), 200)), pd.Series(RNG.integers(2, size=200))
ROWS = FRAME[:40].to_dict("records")


class Restless:
    def __init__(self, n_arms, rng):
        self.sums, self.rng = np.zeros(n_arms), rng

    def select(self, context, pool):
        return pool[int(self.rng.random() < context[1])]

    def update(self, context, arm, reward):
        self.sums[arm] = self.sums[arm] / 2 + reward * context[1]


@pytest.fixture(scope="module")
def log():
    return rb.read_log(FRAME.assign(arm=ARMS, click=CLICKS), fill_missing=True, scale=True)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("rebandit.service.batches._BLOCK_ROWS", 16)


def twins(policy, log, floor=0.05):
    return [rb.train(policy, log, floor=floor, trust="all") for _ in range(2)]


def stored(agent, folder):
    agent.save(folder / "agent.npz")
    return dict(np.load(folder / "agent.npz"))


@pytest.mark.parametrize("pool", [None, ["new", "d", "b", "newer"]], ids=["all", "pool"])
@pytest.mark.parametrize(
    "policy",
    [rb.LinUCB(), rb.LinTS(), rb.EpsilonGreedy(0.3), rb.LinUCB(ties="random"), Restless],
    ids=repr,
)
def test_choose_many_makes_the_very_choices_of_choose(log, policy, pool):
    one, many = twins(policy, log)
    for rows in (ROWS, FRAME[:40], pl.DataFrame(ROWS)):
        assert many.choose_many(rows, pool) == [one.choose(row, pool) for row in ROWS]
    assert many.choose_many(log.contexts[:40], pool) == [one.choose(row, pool) for row in ROWS]


def test_a_model_gets_the_columns_of_a_batch(log):
    model = LogisticRegression().fit(FRAME[["visits"]], ARMS)
    one, many = twins(rb.Fixed.from_model(model), log)
    for rows in (ROWS, FRAME[:40].set_axis(range(90, 50, -1))):
        assert many.choose_many(rows) == [pytest.approx(one.choose(row)) for row in ROWS]


@pytest.mark.parametrize(
    "change",
    [
        {"age": None, "device": None},
        {"age": "41.5", "visits": "yes", "device": "Phone "},
        {"age": np.timedelta64(3, "ns"), "visits": np.float32(0.1), "device": "watch"},
        {"age": pd.NA, "visits": True, "device": 1},
    ],
)
def test_odd_cells_are_coded_as_in_one_row(log, change):
    coder, rows = twins(rb.UCB(), log)[0]._coder, [*ROWS[:3], ROWS[3] | change, ROWS[4]]
    for batch in (rows, pd.DataFrame(rows, dtype=object)):
        assert coder.code_block(batch).tolist() == list(map(coder.code, rows))


@pytest.mark.parametrize("pool", [None, list("eabcd")], ids=["latest", "pool"])
@pytest.mark.parametrize("policy", [rb.Delayed(rb.UCB(), 30), Restless], ids=["pools kept", "own"])
def test_learn_many_leaves_the_state_that_learn_does(log, policy, pool, tmp_path):
    one, many = twins(policy, log)
    arms = ["a"] * 20 + [Choice("B", 0.5)] + list(ARMS[21:40])
    positions = np.arange(40) % 3
    for agent in (one, many):
        agent.choose(ROWS[0], pool=["a", "c"])  # later arms join this pool as they come
    for event in zip(ROWS, arms, CLICKS, [pool] * 40, positions, strict=False):
        one.learn(*event)
    many.learn_many(FRAME[:40], arms, CLICKS[:40], pool, positions)
    np.testing.assert_equal(stored(many, tmp_path), stored(one, tmp_path))


def test_series_are_lined_up_with_the_frame(log, tmp_path):
    one, other = twins(rb.LinUCB(), log)
    frame, arms, clicks = FRAME[50:90], ARMS[50:90], CLICKS[50:90]
    one.learn_many(frame, arms, clicks)
    other.learn_many(frame, arms[::-1], clicks.sample(frac=1, random_state=0))
    np.testing.assert_equal(stored(other, tmp_path), stored(one, tmp_path))


def last(values, value):
    return [*values[:39], value]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rows": last(ROWS, ROWS[0] | {"age": np.inf})}, "row 39 .*'age' must be a finite"),
        ({"rows": last(ROWS, {"age": 3, "device": "pc"})}, "row 39 .*lacks 'visits'"),
        ({"rows": FRAME[:40].assign(visits=last([1] * 40, "many"))}, "row 39 .*'visits' must"),
        ({"rows": np.ones((40, 2))}, "row 0 .*coded features, not 2"),
        ({"rows": ROWS[0]}, "rows must be a frame or a list"),
        ({"arms": last(ARMS, "z")}, "row 39 .*not in the pool"),
        ({"arms": last(ARMS, "z"), "pool": None}, "row 39 .*no arm 'z'"),
        ({"arms": "a" * 40}, "arms must list one for each row"),
        ({"arms": ARMS[:39]}, "rows has 40, arms has 39"),
        ({"rewards": last(CLICKS, np.nan)}, "row 39 .*reward must be"),
        ({"rewards": CLICKS[:40][::-1]}, "row indexes of"),
        ({"positions": last([1] * 40, 1.5)}, "row 39 .*position must be a whole number"),
        ({"pool": [("a", "b")] * 40}, "a batch has one"),
    ],
)
def test_one_bad_row_leaves_the_agent_as_it_was(log, change, cause, tmp_path):
    agent, twin = twins(rb.UCB(), log)
    batch = {"rows": ROWS, "arms": ARMS[:40], "rewards": CLICKS[:40], "pool": list("abcde")}
    with pytest.raises(rb.InputError, match=cause):
        agent.learn_many(**batch | change)
    np.testing.assert_equal(stored(agent, tmp_path), stored(twin, tmp_path))
    if "rows" in change:
        with pytest.raises(rb.InputError, match=cause):
            agent.choose_many(change["rows"])


def test_a_row_that_a_fixed_policy_cannot_answer_is_named():
    log = rb.Log(np.ones((4, 1)), [0, 1, 0, 1], [0, 1, 0, 1])
    agent = rb.train(rb.Fixed(lambda x: [x[0], 1 - x[0]]), log, trust="all")
    with pytest.raises(rb.InputError, match=r"row 2 .*gives 0 to every arm"):
        agent.choose_many([[1.0], [0.5], [0.0]], pool=[0])


@pytest.mark.parametrize("rows", [[], FRAME[:0], pl.DataFrame()], ids=["list", "pandas", "polars"])
def test_a_batch_may_be_empty(log, rows):
    agent = twins(rb.UCB(), log)[0]
    agent.learn_many(rows, [], [])
    assert agent.choose_many(rows) == []
