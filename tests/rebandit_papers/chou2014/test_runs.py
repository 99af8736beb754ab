import numpy as np
import pytest
import twins
from problems import linear_problem

import rebandit as rb
from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.mechanisms import (
    moved_choices,
    played_widths,
    traced_steps,
    uncertainty_terms,
)
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import Runs, first_steps
from rebandit_papers.chou2014.series import SERIES, candidates
from rebandit_papers.chou2014.starts import EachArmFirst, played_arms
from rebandit_papers.environments.linear import linear_sample
from rebandit_papers.environments.sample import Sample


@pytest.mark.parametrize(
    ("law", "median"),
    [("ball", 0.5**0.25), ("uniform_length", 0.5), ("sphere", 1), ("positive", 1)],
)
def test_contexts_follow_their_law_and_noise_is_drawn_for_each_arm(law, median):
    rng = np.random.default_rng(0)
    sample = linear_sample(20_000, 4, 3, law, 0.05, rng)
    assert np.median(np.linalg.norm(sample.contexts, axis=1)) == pytest.approx(median, abs=0.01)
    noise = sample.rewards - sample.means
    assert np.abs(noise).max() == pytest.approx(0.05, abs=1e-4)
    assert abs(np.corrcoef(noise.T)[0, 1]) < 0.03


@pytest.mark.parametrize("policy", [rb.LinUCB(0.5, 2.0), rb.LinPRUCB(0.5, 0.5, 0.8, 2.0)], ids=repr)
def test_figure_2_plots_the_term_that_the_policy_used(policy):
    contexts, rewards = linear_problem(40, 3, 5)
    actions = rb.simulate(policy, contexts, rewards).actions
    twin, expected = twins.RidgeTwin(policy, 5, 3, None), []
    for context, payoffs, arm in zip(contexts, rewards, actions, strict=True):
        expected.append(twin.bound(arm, context, 1) - twin.bound(arm, context, 0))
        twin.update(context, range(5), {arm: payoffs[arm]})
    found = played_widths(contexts, actions, 2.0, getattr(policy, "eta", None))
    assert found == pytest.approx(expected)


STATED = Reading(steps=60, ridge=1.0, noise=0.05)
GRID = {"alpha": [0.0, 0.5], "beta": [0.0, 0.3, 0.6], "eta": [0.8, 0.9], "epsilon": [0.1]}


@pytest.fixture(scope="module")
def runs():
    return Runs(Panel.under(STATED, (3, 4), 0).samples("paper", 2), loudness=10)


@pytest.mark.parametrize(("criterion", "step"), [("final", 60), ("early", 6)])
@pytest.mark.parametrize("law", ["ball", "positive"])
def test_tuning_picks_what_playing_the_whole_grid_would(law, criterion, step):
    reading = STATED.changed({"criterion": criterion, "law": law})
    samples = list(Panel.under(reading, (3, 4), 0).samples("paper", 6))
    pruned, whole = Runs(samples, loudness=10), Runs(samples, loudness=10)
    sizes = {}
    for series in SERIES:
        tried = candidates(series, GRID, reading)
        means = [whole.curves(series, policy)[:, step - 1].mean().round(9) for _, policy in tried]
        assert pruned.best(series, tried, reading) == tried[np.argmax(means)]
        sizes[series] = len(tried)
    assert [sizes[name] for name in ("linprucb", "linprgreedy", "linprucb_eta1")] == [12, 6, 6]


def test_tuning_leaves_a_hopeless_candidate_after_its_first_run(monkeypatch):
    played = []
    monkeypatch.setattr(
        "rebandit_papers.chou2014.starts.simulate",
        lambda policy, *given, **options: played.append(policy) or rb.simulate(policy, *given),
    )
    rewards = np.tile([0.0, 1.0], (60, 1))
    runs = Runs([Sample(np.ones((60, 1)), rewards, rewards)] * 5)
    tried = [({}, rb.LinGreedy()), ({}, rb.UCB(0.1))]
    assert runs.best("linucb", tried, STATED) == tried[1]
    assert (played.count(tried[0][1]), played.count(tried[1][1])) == (1, 5)


def test_a_reading_reaches_the_policies():
    reading = STATED.changed({"criterion": "widest", "eta_power": 2, "ridge": 10.0})
    tried = {policy for _, policy in candidates("linprucb_beta0", GRID, reading)}
    assert tried == {rb.LinPRUCB(0.5, 0.0, eta**2, 10.0) for eta in (0.8, 0.9)}
    assert {policy.alpha for _, policy in candidates("linprgreedy", GRID, reading)} == {0}


def test_the_plotted_points_can_start_at_the_first_step():
    reading = Reading(1000, 1.0, 0.05)
    assert reading.plotted_steps(20) == list(range(50, 1001, 50))
    aligned = reading.changed({"alignment": "first_step", "steps_factor": 0.5})
    assert aligned.plotted_steps(20) == list(range(1, 500, 25))


@pytest.mark.parametrize("policy", [rb.LinUCB(0.5, 2.0), rb.LinPRUCB(0.5, 0.5, 0.8, 2.0)], ids=repr)
@pytest.mark.parametrize("steps", [3, 5, 40])
def test_each_arm_first_learns_from_those_plays_and_then_chooses(policy, steps):
    contexts, rewards = linear_problem(steps, 3, 5)
    learner, expected = policy.start(5, 3), []
    for step, (context, payoffs) in enumerate(zip(contexts, rewards, strict=True)):
        expected.append(step if step < 5 else learner.select(context))
        learner.update(context, expected[-1], payoffs[expected[-1]])
    assert played_arms(EachArmFirst(policy), contexts, rewards).tolist() == expected


@pytest.mark.parametrize(
    ("start", "starters"),
    [("none", set()), ("linucb", {"linucb"}), ("all", {n for n in SERIES if "full" not in n})],
)
def test_a_start_reaches_only_its_own_series(start, starters):
    players = {
        name: candidates(name, GRID, STATED.changed({"start": start}))[0][1] for name in SERIES
    }
    assert {name for name in SERIES if isinstance(players[name], EachArmFirst)} == starters


def test_only_lingreedy_takes_the_greedy_ridge():
    reading = STATED.changed({"ridge": 0.1, "greedy_ridge": 2.0})
    assert [name for name in SERIES if candidates(name, GRID, reading)[0][1].ridge == 2] == [
        "lingreedy"
    ]


def test_tuning_on_the_start_picks_the_same_from_shortened_runs(runs):
    reading = STATED.changed({"tuning_steps": 20})
    tried = candidates("linprucb", GRID, reading)
    best = tried[np.argmax([runs.curves("linprucb", each)[:, 19].mean() for _, each in tried])]
    assert Runs(first_steps(runs.samples, 20)).best("linprucb", tried, reading) == best


def test_late_terms_are_the_end_of_the_whole_trace(runs):
    policy = rb.LinPRUCB()
    late = uncertainty_terms(policy, runs.samples, traced_steps(20, 60, late=True))
    np.testing.assert_array_equal(late, uncertainty_terms(policy, runs.samples, range(60))[:, -3:])


def test_without_over_estimation_only_fading_moves_the_arms_not_played(runs):
    assert moved_choices(rb.LinPRUCB(eta=1.0), runs.samples, 60) == 0
    assert moved_choices(rb.LinPRUCB(eta=0.8), runs.samples, 60) > 0
