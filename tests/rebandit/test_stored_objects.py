"""A pickle of each public object, made by an earlier release, opens whole and can be used.

data/public_objects.pickle.gz holds the pickles of the objects of `stored_examples`, the `frames` of
its results as CSV, and the `actions` with which its learners went on.
"""

import gzip
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import stored_examples as examples

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
FIXTURE = Path(__file__).with_name("data") / "public_objects.pickle.gz"
STORED = pickle.loads(gzip.decompress(FIXTURE.read_bytes()))
LOG_FIELDS = (
    *("n_arms", "n_features", "actions", "rewards", "propensities", "pools", "arm_features"),
    *("times", "clusters", "arm_names", "feature_names"),
)


def opened(group, name):
    return pickle.loads(STORED[group][name])


def reseeded(agent):
    """An agent's pickle opens with fresh draws."""
    agent._chooser._reseed(0)
    return agent


@pytest.fixture
def logs(tmp_path):
    return examples.logs() | {"table": examples.table_log(tmp_path)}


@pytest.mark.parametrize("name", STORED["policies"])
def test_a_policy_prints_and_plays_as_a_new_one(name):
    stored, new = opened("policies", name), (examples.POLICIES | examples.other_policies())[name]
    assert repr(stored) == repr(new)
    np.testing.assert_array_equal(examples.actions_of(stored), examples.actions_of(new))


def test_a_choice_of_policies_picks_the_same_winner(logs):
    chosen = rb.evaluate(pickle.loads(STORED["best of"]), logs["dense"]).chosen
    assert chosen == opened("results", "estimate").chosen


@pytest.mark.parametrize("name", STORED["learners"])
def test_a_learner_goes_on_with_the_same_actions(name):
    learner = opened("learners", name)
    assert list(map(learner.select, examples.CONTEXTS[20:60])) == STORED["actions"][name]


@pytest.mark.parametrize("name", STORED["logs"])
def test_a_log_has_its_fields_and_is_evaluated_as_a_new_one(name, logs):
    stored, new = opened("logs", name), logs[name]
    assert repr(stored) == repr(new)
    for one, other in ((stored, new), (stored[10:50], new[10:50])):
        np.testing.assert_allclose(np.asarray(one.contexts), np.asarray(other.contexts))
        for field in LOG_FIELDS:
            expected = getattr(other, field)
            if isinstance(expected, np.ndarray):
                np.testing.assert_allclose(getattr(one, field), expected)
            else:
                np.testing.assert_equal(getattr(one, field), expected)
    for evaluator, policy in ((rb.replay, rb.LinUCB()), (rb.evaluate, rb.Uniform())):
        assert evaluator(policy, stored).value == pytest.approx(evaluator(policy, new).value)


@pytest.mark.parametrize(
    ("name", "policy"), [("hybrid", rb.HybridLinUCB()), ("always", rb.Always("b"))]
)
def test_an_agent_and_one_trained_on_a_stored_log_serve_raw_rows(name, policy, logs, tmp_path):
    expected = examples.serve(rb.train(policy, logs["table"], floor=0.05))
    assert examples.serve(rb.train(policy, opened("logs", "table"), floor=0.05)) == expected
    opened("agents", name).save(tmp_path / "agent.npz")
    assert examples.serve(reseeded(opened("agents", name))) == expected
    assert examples.serve(rb.load(tmp_path / "agent.npz", seed=0)) == expected


def test_an_agents_choice_keeps_its_fields():
    agent = reseeded(opened("agents", "hybrid"))
    assert pickle.loads(STORED["choice"]) == agent.choose(examples.ROWS[0])


@pytest.mark.parametrize("name", STORED["results"])
def test_a_result_prints_and_gives_the_same_frame(name):
    result = opened("results", name)
    assert repr(result)
    frame, columns = result.to_frame(), STORED["frames"][name].splitlines()[0].split(",")[1:]
    assert frame.iloc[:, : len(columns)].to_csv() == STORED["frames"][name]
    assert frame.iloc[:, len(columns) :].isna().all(axis=None)  # columns that are newer than it


def test_a_comparison_keeps_its_baselines_decision_and_curves():
    stored, new = opened("results", "comparison"), examples.results()["comparison"]
    assert stored.decision[1:] == new.decision[1:]
    # So few events now void the result.
    assert (stored.decision.action, stored.voided, len(new.voided) > 0) == ("deploy", (), True)
    for old, row in zip([*stored, *stored.baselines], [*new, *new.baselines], strict=True):
        assert (old.policy, old.verdict) == (row.policy, row.verdict)
        np.testing.assert_allclose(old.estimate.curve.values, old.estimate.value)
        if old is stored.baselines[1]:  # the best single arm was not then valued on unseen events
            assert old.estimate.interval == pytest.approx((0.7553753, 0.9505098))
        else:
            assert old.estimate.interval == pytest.approx(row.estimate.interval)
            np.testing.assert_allclose(old.estimate.curve.values, row.estimate.curve.values)


@pytest.mark.slow
@pytest.mark.parametrize(
    "fixture", ["data/public_objects.pickle.gz", "policies/data/version1.pickle.gz"]
)
def test_learners_open_in_a_process_that_has_imported_nothing(fixture, monkeypatch):
    """Their pickles name no policy's module, or name modules of kernels that are gone."""
    program = """if True:
        import gzip, pickle, sys
        learners = pickle.load(gzip.open(sys.argv[1]))["learners"]
        for name in {"hybrid", "delayed", "linucb", "suplinprucb"} & learners.keys():
            print(pickle.loads(learners[name]).n_arms)
    """
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    command = [sys.executable, "-c", program, Path(__file__).parent / fixture]
    assert subprocess.check_output(command).split() == [b"7", b"7"]
