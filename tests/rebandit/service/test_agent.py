import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import stored_examples as examples

import rebandit as rb

ITEMS = pd.DataFrame({"arm": list("abcd"), "kind": ["news", "film", "news", "film"]})
PHONE = {"device": "phone", "age": 30}


def visitors(size, seed):
    rng = np.random.default_rng(seed)
    devices = rng.choice(["pc", "phone"], size)
    return pd.DataFrame({"device": devices, "age": rng.integers(18, 80, size)})


def rate(row, arm):
    return 0.7 if (row["device"] == "phone") == (arm == "b") else 0.2


@pytest.fixture(scope="module")
def frame():
    rng, rows = np.random.default_rng(1), visitors(1200, 0)
    rows["arm"] = rng.choice(list("abc"), 1200)
    return rows.assign(click=[rng.random() < rate(r, r["arm"]) for r in rows.to_dict("records")])


@pytest.fixture(scope="module")
def log(frame):
    return rb.read_log(frame, scale=True, items=ITEMS)


class Means:
    def __init__(self, n_arms):
        self.sums, self.counts = np.ones(n_arms), [1] * n_arms

    def select(self, context, pool):
        return pool[(self.sums / self.counts)[pool].argmax()]

    def update(self, context, arm, reward):
        self.sums[arm] += reward
        self.counts[arm] += 1


def serve(agent, size, seed):
    rng, events = np.random.default_rng(seed), []
    for row in visitors(size, seed + 1).to_dict("records"):
        arm, propensity = agent.choose(row)
        events.append(row | {"arm": arm, "propensity": propensity})
        events[-1]["click"] = rng.random() < rate(row, arm)
        agent.learn(row, arm, events[-1]["click"])
    return pd.DataFrame(events)


def test_it_codes_rows_as_its_log_and_chooses_as_a_learner_trained_by_hand(frame, log):
    agent, learner = rb.train(rb.LinUCB(), log), rb.LinUCB().start(3, log.n_features)
    for event in zip(log.contexts, log.actions, log.rewards, strict=True):
        learner.update(*event)
    for row, context in zip(frame[:80].to_dict("records"), log.contexts, strict=False):
        assert agent.choose(row) == (log.arm_names[learner.select(context)], 1.0)
    assert agent.choose({"Device": " phone", "AGE": "30"}) == agent.choose(PHONE) == ("b", 1.0)


@pytest.mark.parametrize("policy", [rb.LinUCB(), rb.LinTS(), rb.EpsilonGreedy(0.3)], ids=repr)
def test_its_own_log_tells_what_another_policy_would_earn(log, policy, tmp_path):
    serve(rb.train(policy, log, floor=0.1), 4000, 2).to_csv(tmp_path / "served.csv", index=False)
    served = rb.read_log(tmp_path / "served.csv")
    assert served.propensities.min() >= 0.1 - 1e-12
    for arm in "abc":
        estimate = rb.evaluate(rb.Always(arm), served, level=0.99)
        assert estimate.interval[0] < 0.45 < estimate.interval[1] < estimate.interval[0] + 0.15
        assert estimate.warnings == ()


@pytest.mark.parametrize(
    "policy",
    [rb.LinTS(9), rb.EpsilonGreedy(0.3), rb.Fixed([0.2, 0.8, 0]), rb.Always("c")],
    ids=repr,
)
def test_the_inverse_probabilities_of_each_arm_average_one(log, policy):
    agent, totals = rb.train(policy, log, floor=0.05), Counter()
    for _ in range(6000):
        arm, probability = agent.choose(PHONE)
        totals[arm] += 1 / probability / 6000
    assert totals == pytest.approx(dict.fromkeys("abc", 1), abs=0.2)


@pytest.mark.parametrize(
    "policy",
    [rb.LinTS(), rb.UCB(), rb.HybridLinUCB(), rb.Delayed(rb.LinUCB(), 4, 2), rb.Always("b"), Means],
    ids=lambda policy: type(policy).__name__,
)
def test_a_saved_agent_goes_on_alike_with_new_arms_too(log, policy, tmp_path):
    agent = rb.train(policy, log, floor=0.02)
    serve(agent, 7, 0)
    agent.add_arm("new")
    agent.learn({"device": "watch", "age": 1}, "new", 1)
    agent.remove_arm("a")
    agent.save(tmp_path / "agent.npz")
    loaded = rb.load(tmp_path / "agent.npz", Means if policy is Means else None, seed=1)
    agent._chooser._reseed(1)
    assert loaded.arms == ("b", "c", "new")
    assert serve(loaded, 60, 1).equals(serve(agent, 60, 1))
    assert all(each.dtype != object for each in np.load(tmp_path / "agent.npz").values())


def test_a_new_arm_keeps_what_was_learnt_and_is_scored_by_its_like(log):
    agent = rb.train(rb.HybridLinUCB(alpha=0), log)
    agent.add_arm("e", {"kind": "news"})
    assert agent.choose(PHONE, pool=["d", "e"]).arm == "d"
    assert agent.choose(PHONE | {"device": "pc"}, pool=["d", "e"]).arm == "e"
    assert agent.choose(PHONE, pool=list("abc")).arm == "b"


def test_an_agent_of_version_1_still_loads(log):
    agent = rb.load(Path(__file__).with_name("agent_v1.npz"), seed=0)
    assert agent.choose(PHONE) == ("b", pytest.approx(0.998))
    assert not rb.ips(agent, log).warnings  # it has no record of its events


def test_an_agent_of_version_2_still_loads_and_knows_its_events(tmp_path):
    """It is `train(Scaled(LinUCB()), table_log(folder), floor=0.001)`."""
    agent = rb.load(Path(__file__).with_name("agent_v2.npz"), seed=0)
    log = examples.table_log(tmp_path)
    order = np.random.default_rng(0).permutation(len(log))
    for each in (log, log[order], log[order]._replace(times=None)):
        assert agent._as_it_stands().unidentified_share(each) == 1
    new = rb.train(rb.Scaled(rb.LinUCB()), log, floor=0.001)
    np.testing.assert_equal(agent._contents().seen, new._contents().seen)
    assert examples.serve(agent) == examples.serve(new)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda agent: agent.choose({"device": "pc"}), "lacks 'age'"),
        (lambda agent: agent.choose(PHONE | {"age": "old"}), "'age' must be a finite number"),
        (lambda agent: agent.choose(PHONE, pool=[]), "pool is empty"),
        (lambda agent: agent.choose(PHONE, pool="ab"), "pool must list"),
        (lambda agent: agent.learn(PHONE, "z", float("nan")), "reward must be"),
        (lambda agent: agent.learn(PHONE, "z", 1, pool=["a"]), "not in the pool"),
        (lambda agent: agent.learn(PHONE, None, 1), "must be a label"),
        (lambda agent: agent.learn(PHONE, "bb", 1), "no arm 'bb'.*call add_arm"),
        (lambda agent: agent.learn(PHONE, ("b", 1.0), 1), "no arm"),
        (lambda agent: agent.learn(PHONE, 1, 1), "no arm 1"),
        (lambda agent: agent.choose(PHONE, pool=["z", pd.NA]), "must be a label"),
        (lambda agent: agent.choose(PHONE, pool=[True, False, True]), "must be a label"),
        (lambda agent: agent.choose(PHONE, pool=[agent.choose(PHONE)]), "Give its arm"),
        (lambda agent: agent.add_arm("B"), "already, as 'b'.*exact=True"),
        (lambda agent: agent.add_arm("z", {"kid": "news"}), "lacks 'kind', but has 'kid'"),
        (lambda agent: agent.remove_arm("z"), "no arm 'z'"),
    ],
)
def test_a_refused_call_leaves_the_agent_as_it_was(log, call, cause):
    agent = rb.train(rb.LinUCB(), log)
    with pytest.raises(rb.InputError, match=cause):
        call(agent)
    assert (agent.arms, agent.choose(PHONE).arm) == (("a", "b", "c"), "b")


def test_a_model_gets_the_rows_own_cells(frame, log):
    class Model:
        feature_names_in_ = np.array(["device", "age"])

        def predict(self, rows):
            self.seen = rows.to_dict("records")
            return np.tile([0.0, 1.0, 0.0], (len(rows), 1))

    agent, row = rb.train(rb.Fixed.from_model(model := Model()), log), {"device": "tv", "age": 4}
    table = pd.DataFrame([row])
    for each in (row, table, table.iloc[0], next(table.itertuples())):
        assert (agent.choose(each).arm, model.seen) == ("b", [row])
    with pytest.raises(rb.InputError, match="takes no new arm"):
        agent.choose(row, ["a", "new"])
    assert agent.choose(row).arm == "b"


def test_another_class_than_was_trained_is_refused(log, tmp_path):
    class Other(Means):
        def __init__(self):
            self.total = 0

    rb.train(Means, log).save(tmp_path / "agent.npz")
    with pytest.raises(rb.InputError, match="would start untrained"):
        rb.load(tmp_path / "agent.npz", Other)


def test_training_stops_at_a_leak_and_repeats_the_logs_warnings(frame):
    leaky = rb.read_log(frame.assign(seconds=frame.click * frame.age))
    with pytest.raises(rb.InputError, match=r"fails its checks.*'seconds'"):
        rb.train(rb.LinUCB(), leaky)
    with pytest.warns(rb.LogWarning, match="Dropped 3 rows"):
        rb.train(rb.LinUCB(), leaky._replace(warnings=["Dropped 3 rows"]), trust="all")


def test_a_failed_save_leaves_the_old_file(log, tmp_path, monkeypatch):
    agent, path = rb.train(rb.UCB(), log), tmp_path / "agent.npz"
    agent.save(path)
    before = path.read_bytes()

    def full(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez_compressed", full)
    with pytest.raises(rb.InputError, match="No space left"):
        agent.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_damaged_or_later_file_is_refused(log, tmp_path):
    path = tmp_path / "agent.npz"
    rb.train(rb.LinUCB(), log).save(path)
    whole, arrays = path.read_bytes(), dict(np.load(path))
    header = json.loads(arrays["header"].tobytes())
    for content in (b"", whole[:-40], whole[:200] + bytes(300) + whole[500:]):
        path.write_bytes(content)
        with pytest.raises(rb.InputError, match=r"cut short|damaged"):
            rb.load(path)
    for change, cause in (({"version": 5}, "upgrade"), ({"arms": list("abcde")}, "5 arms")):
        changed = np.frombuffer(json.dumps(header | change).encode(), np.uint8)
        np.savez(path, **arrays | {"header": changed})
        with pytest.raises(rb.InputError, match=cause):
            rb.load(path)
