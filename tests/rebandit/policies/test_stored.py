"""What any release pickled goes on as it would have.

data/versionN.pickle.gz was written by the code of its time, from `stored_examples`. By name, it
holds the pickles of `learners`, and the `choices` with which they went on. Version 1 also has
`policies`, `logs` and `results`.
"""

import copy
import gzip
import pickle
import pickletools
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import stored_examples as examples

import rebandit as rb
from rebandit.policies._version1 import Seats
from rebandit.policies.custom import as_policy
from rebandit.policies.learner import FORMAT_VERSION, Learner
from rebandit.policies.linear import LinearState
from rebandit.specs.registry import POLICIES


def fixture(version):
    path = Path(__file__).with_name("data") / f"version{version}.pickle.gz"
    return pickle.loads(gzip.decompress(path.read_bytes()))


VERSION_1 = fixture(1)
EXAMPLES = examples.POLICIES | examples.OWN


def skip_foreign_bytecode(name):
    if name == "fixed, compiled" and sys.version_info[:2] != (3, 11):
        pytest.skip("numba pickles a jitted function as the bytecode of one Python")


def at_the_saved_step(policy):
    learner = as_policy(policy).start(examples.N_ARMS, examples.N_FEATURES, seed=7)
    examples.advance(learner, range(examples.SAVED_AT))
    examples.choose(learner, examples.SAVED_AT)
    return learner


@dataclass
class PickledLearner:
    """Pickles as a learner whose stored form is `saved`."""

    saved: dict

    def __reduce__(self):
        return object.__new__, (Learner,), self.saved


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("name", VERSION_1["learners"])
def test_a_stored_learner_goes_on_with_the_same_choices_and_can_be_stored_again(version, name):
    skip_foreign_bytecode(name)
    stored = fixture(version)
    pending, *expected = stored["choices"][name]
    learner = pickle.loads(stored["learners"][name])
    again = pickle.loads(pickle.dumps(learner))
    assert examples.resume(learner, pending) == examples.resume(again, pending) == expected


@pytest.mark.parametrize("name", examples.POLICIES)
def test_a_migrated_learner_holds_the_arrays_that_one_of_today_would(name):
    skip_foreign_bytecode(name)
    migrated = pickle.loads(VERSION_1["learners"][name]).__getstate__()["arrays"]
    expected = at_the_saved_step(EXAMPLES[name]).__getstate__()["arrays"]
    assert migrated.keys() == expected.keys()
    for key, values in expected.items():
        np.testing.assert_allclose(migrated[key], values, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("name", VERSION_1["policies"])
def test_a_version_1_policy_still_decides_as_it_did(name):
    skip_foreign_bytecode(name)
    policy = pickle.loads(VERSION_1["policies"][name])
    assert name in (*examples.OWN, "fixed, compiled") or policy == examples.POLICIES[name]
    pending, *expected = VERSION_1["choices"][name]
    assert examples.resume(at_the_saved_step(policy), pending) == expected


@pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
@pytest.mark.parametrize("name", VERSION_1["logs"])
def test_a_version_1_log_opens_whole(name):
    stored, expected = pickle.loads(VERSION_1["logs"][name])[:], examples.logs()[name]
    for field, value in vars(expected).items():
        if field == "contexts":
            np.testing.assert_allclose(np.asarray(stored.contexts), np.asarray(value))
        elif field == "rewards":
            np.testing.assert_allclose(stored.rewards, value)
        else:
            np.testing.assert_equal(getattr(stored, field), value)
    whole = pickle.loads(VERSION_1["logs"][name])
    for evaluator in (rb.replay, rb.bred, rb.evaluate):
        values = [evaluator(rb.UCB(), log, trust="all").value for log in (expected, whole)]
        assert values[0] == pytest.approx(values[1])


@pytest.mark.parametrize("name", VERSION_1["results"])
def test_a_version_1_result_keeps_its_value_and_prints(name):
    pickled, _, expected = VERSION_1["results"][name]
    result = pickle.loads(pickled)
    value = [row.estimate.value for row in result] if name == "compare" else result.value
    assert value == expected
    assert repr(result)


def test_the_stored_form_is_the_model_of_the_formulas_in_the_arms_own_order():
    learner, contexts = rb.LinUCB(ridge=2.0).start(6, 3), examples.CONTEXTS[:10, :3]
    for context in contexts:
        learner.update(context, 5, 1.0, pool=[4, 5])
    saved = learner.__getstate__()
    assert (saved["kind"], saved["settings"]["ridge"]) == ("LinUCB", 2.0)
    inverse = np.linalg.inv(2 * np.eye(3) + contexts.T @ contexts)
    weights, factor, diagonal = (saved["arrays"][key] for key in ("weights", "factor", "diagonal"))
    np.testing.assert_allclose(weights[5], inverse @ contexts.sum(axis=0))
    np.testing.assert_allclose(
        (np.eye(3) + factor[5]).T * diagonal[5] @ (np.eye(3) + factor[5]), inverse
    )
    assert not weights[:5].any()


@pytest.mark.parametrize("policy", POLICIES.values())
def test_a_pickled_learner_names_no_part_of_rebandit_but_its_class(policy):
    needed = {"horizon": 10, "arm": 1, "probabilities": [0.5, 0.5, 0]}
    settings = {name: needed[name] for name in needed.keys() & policy.__dataclass_fields__}
    pickled = pickle.dumps(policy(**settings).start(3, 2, arm_features=np.eye(3)))
    texts = {text for _, text, _ in pickletools.genops(pickled) if isinstance(text, str)}
    assert {text for text in texts if "rebandit" in text} == {"rebandit.policies.learner"}


@pytest.mark.parametrize(
    "change",
    [
        {"version": FORMAT_VERSION + 1, "arrays": None},
        {"kind": "APolicyOfALaterRelease"},
        {"version": FORMAT_VERSION + 1, "arguments": LinearState(Seats(*range(9)), *range(12))},
    ],
)
def test_a_learner_from_a_later_release_gets_the_message_to_upgrade(change):
    saved = rb.UCB().start(2, 1).__getstate__()
    assert pickle.loads(pickle.dumps(PickledLearner(saved))).select([0]) == 0
    with pytest.raises(rb.InputError, match="upgrade"):
        pickle.loads(pickle.dumps(PickledLearner(saved | change)))


class Cautious(rb.UCB):
    def __init__(self):
        super().__init__(alpha=0.5)


def test_a_users_subclass_is_stored_as_itself():
    pending, *expected = VERSION_1["choices"]["ucb"]
    assert examples.resume(copy.deepcopy(at_the_saved_step(Cautious())), pending) == expected


def test_the_first_fixtures_of_version_1_resume_too():
    contexts, rewards = examples.linear_problem(60, 3, 5)
    policies = [rb.LinTS(0.3), rb.LinPRUCB(), rb.UCB(), rb.Uniform(), rb.SupLinPRUCB(60, alpha=0.1)]
    learners = pickle.loads((Path(__file__).with_name("data") / "learners_v1.pickle").read_bytes())
    for learner, policy in zip(learners, policies, strict=True):
        for step, arm in enumerate(rb.simulate(policy, contexts, rewards).actions[30:], start=30):
            assert learner.select(contexts[step]) == arm
            learner.update(contexts[step], arm, rewards[step, arm])
