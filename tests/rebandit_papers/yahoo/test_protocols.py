"""The Yahoo protocols against what they are defined to be."""

import numpy as np
import pandas as pd
import pytest

from rebandit import UCB, LinPRGreedy, LinUCB, Log
from rebandit.evaluation.events import start_on
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.logs.pools import from_portions
from rebandit.logs.store import open_store
from rebandit.readers.yahoo.convert import convert
from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.yahoo import protocol, timing
from rebandit_papers.yahoo.portions import score_portions
from rebandit_papers.yahoo.truth import online_ctrs
from rebandit_papers.yahoo.write import write_yahoo

GRID = {"alpha": [0.2, 0.6], "beta": [0.2, 0.6], "eta": [0.9]}


def stand_in(folder, page, visits):
    write_yahoo(page.logs(0, visits), page.kind, folder / "day.gz")
    convert(folder / "day.gz", folder / "store")
    return open_store(folder / "store")


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return stand_in(tmp_path_factory.mktemp("r6a"), FrontPage("r6a", 20_000, 5, seed=0), 20_000)


def test_each_series_gets_the_best_point_of_its_own_grid(log):
    tuning = protocol.replay_points(protocol.candidates(GRID), log, seed=0)
    chosen = {row["series"]: row for row in protocol.choose(tuning, GRID)}
    assert protocol.choose(tuning[::-1], GRID)[0] == chosen["linprucb"]

    def ctr(policy):
        tally = tally_replay(policy, log, 0)
        return tally.reward_sum / tally.accepted

    rivals = {
        "linucb": [LinUCB(alpha) for alpha in GRID["alpha"]],
        "linprgreedy": [LinPRGreedy(beta, 0.9) for beta in GRID["beta"]],
    }
    for series, policies in rivals.items():
        row = chosen[series]
        best = max(map(ctr, policies))
        assert row["clicks_tuning"] / row["accepted_tuning"] == best == ctr(protocol.policy_of(row))
    assert chosen["lingreedy"]["alpha"] == 0


def test_the_online_truth_is_what_replay_estimates():
    page, policy = FrontPage("r6a", 40_000, 4, seed=3), LinUCB(0.2)
    truths = online_ctrs(policy, page, 0, 40_000, runs=40)
    estimates = []
    for page.seed in range(40):  # the same articles and tastes, fresh visits
        parts = list(page.logs(0, 40_000))
        fields = ("contexts", "actions", "rewards")
        arrays = [np.concatenate([getattr(part, field) for part in parts]) for field in fields]
        tally = tally_replay(policy, Log(*arrays, page.n_arms, page.pools), 0)
        estimates.append(tally.reward_sum / tally.accepted)
    error = np.sqrt((np.var(estimates) + np.var(truths)) / 40)
    assert abs(np.mean(estimates) - truths.mean()) < 3 * error
    assert truths.mean() > 0.035 + 5 * error


@pytest.mark.parametrize("updating", [0, 1])
def test_the_timed_loop_does_the_work_of_a_learner(log, updating):
    visits, policy = log[:: len(log) // 50], LinUCB(0.5)
    learner = policy.start(log.n_arms, log.n_features)
    state, context = start_on(policy, visits, np.random.default_rng(0))
    run = timing._exercise.bind(state, timing.as_events(visits), context)
    portion = np.searchsorted(visits.pools.starts, np.arange(50), side="right") - 1
    pools = [visits.pools.arms[slice(*visits.pools.offsets[at : at + 2])] for at in portion]
    if updating:
        run(1, 0, 50)
        for row, arm, click in zip(visits.contexts, visits.actions, visits.rewards, strict=True):
            learner.update(row, arm, click)
    expected = sum(map(learner.select, visits.contexts, pools))
    assert run(0, 0, 20) + run(0, 20, 50) == expected


def test_portions_stand_alone_whatever_the_split_into_jobs():
    # Only one article of each pool is ever clicked, so UCB loses one try on each of the others.
    rng = np.random.default_rng(0)
    actions = np.concatenate([rng.choice([0, 1], 4000), rng.choice([1, 2, 3], 900), [0]])
    clicks = np.concatenate([actions[:4000] == 0, actions[4000:] == 3])
    pools = from_portions([4000, 900, 1], [[0, 1], [1, 2, 3], [0, 3]])
    log = Log(np.ones((4901, 1)), actions, clicks, pools=pools)
    sizes = {"permutations": 5, "subsamples": 4, "replicates": 5, "seed": 0}
    marks = score_portions(UCB(0.1), log, **sizes)
    means = marks.groupby(["portion", "series"])[["estimate", "truth"]].mean()
    assert 1 - means.loc[1, "truth"].iloc[0] == pytest.approx(2 / 300, rel=0.25)
    assert 1 - means.loc[(1, "bred"), "estimate"] == pytest.approx(2 / 300, rel=0.25)
    assert 1 - means.loc[(1, "replay"), "estimate"] == pytest.approx(2 / 100, rel=0.25)
    assert means.loc[2, "estimate"].isna().all()
    parts = [
        score_portions(UCB(0.1), log, **sizes, share=slice(part, None, 2)) for part in range(2)
    ]
    joined = pd.concat(parts).sort_values("portion", kind="stable", ignore_index=True)
    pd.testing.assert_frame_equal(joined, marks)
