"""The true CTR of a policy on the stand-in, from running it online."""

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats
from rebandit.evaluation.simulate import play
from rebandit.logs.pools import from_portions, pool_of
from rebandit.policies.base import Policy, Problem
from rebandit_papers.environments.front_page import FrontPage


def online_ctrs(policy: Policy, page: FrontPage, start: int, stop: int, runs: int) -> Floats:
    """Each run's CTR over what a replay of visits `start` up to `stop` stands for.

    Replay accepts one in K of a portion's visits, so a run meets that many fresh users under each
    of the same pools. It learns from drawn clicks, but is scored by the click probability of the
    articles it chose, which has the same mean and less noise. All policies meet the same users.
    """
    return np.array([_run(policy, page, start, stop, run) for run in range(runs)])


def _run(policy: Policy, page: FrontPage, start: int, stop: int, run: int) -> float:
    key = (page.kind.name, start, stop, run)
    rng = seeds.generator(page.seed, "online", *key)
    problem = Problem(page.n_arms, page.kind.n_features, binary=page.kind.sparse)
    state = policy.new_state(problem, seeds.generator(page.seed, "online policy", *key))
    expected_clicks, total_steps = 0.0, 0
    for portion, first, last in page.spans(start, stop):
        pool = pool_of(page.pools, portion)
        steps = max(1, round((last - first) / len(pool)))
        contexts, memberships = page.users(steps, rng)
        click_rates = np.zeros((steps, page.n_arms))
        click_rates[:, pool] = memberships @ page.click_rates(portion).T
        # One draw serves every article, since only one is shown.
        clicks = (rng.random((steps, 1)) < click_rates).astype(np.float64)
        shown = play(policy, state, contexts, clicks, from_portions([steps], [pool]))
        expected_clicks += click_rates[np.arange(steps), shown].sum()
        total_steps += steps
    return expected_clicks / total_steps
