"""The log checks on simulated pages."""

import numpy as np
import pytest

import rebandit as rb
from benchmarks.simulated import page_faults
from benchmarks.simulated.logging_faults import Environment
from rebandit.diagnostics.log_checks import diagnose

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")


@pytest.mark.parametrize("name", page_faults.SOUND)
def test_sound_pages_raise_no_alarm(name):
    for seed, (n_arms, n_slots) in enumerate([(2, 2), (2, 2), (4, 3), (8, 5)]):
        log = page_faults.SOUND[name](Environment(seed, 500, n_arms), n_slots, seed % 2)
        assert diagnose(log).warnings == ()


@pytest.mark.parametrize("name", page_faults.MISLEADING)
@pytest.mark.parametrize("n_slots", [2, 4])
def test_misleading_pages_are_named(name, n_slots):
    make, words = page_faults.MISLEADING[name]
    found = diagnose(make(Environment(0, 500), n_slots, n_slots == 2))
    assert found.unidentified
    assert words in found.warnings[0]


def test_an_arm_that_only_the_first_slot_gets_violates_positivity():
    env = Environment(0, 1000)
    first = env.rng.integers(4, size=1000)
    second = np.where(
        first < 3, (first + env.rng.integers(1, 3, 1000)) % 3, env.rng.integers(3, size=1000)
    )
    stated = np.tile([1 / 4, 1 / 3], 1000)
    found = diagnose(page_faults.page_log(env, np.column_stack([first, second]), stated, True))
    assert (found.positivity_violated, found.unidentified) == (True, False)
    assert "in slot 2, " in found.warnings[0]


def test_propensities_are_estimated_slot_by_slot_and_unequal_shares_are_refused():
    env = Environment(0, 600, 3)
    env.x = env.x[:, 5:]
    arms, true = page_faults.ranked(env, 2, np.where(env.x, [1, 2, 3], [3, 2, 1]), 0.5)
    log = page_faults.page_log(env, arms, None, True)
    assert np.abs(rb.assume_propensities(log).propensities - true.ravel()).mean() < 0.05
    with pytest.raises(rb.InputError, match="--estimate-propensities"):
        rb.assume_propensities(log, {0: 1, 1: 2, 2: 3})
