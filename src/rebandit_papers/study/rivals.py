"""What replay and BRED make of the same logs."""

from functools import partial

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit.diagnostics.sampling import unweighted_events
from rebandit.evaluation.bred_loop import tally_bred
from rebandit.evaluation.events import in_windows
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.logs.log import Log, is_weighted
from rebandit.policies.base import Policy
from rebandit_papers.environments.sample import Environment
from rebandit_papers.study.environments import ENVIRONMENTS
from rebandit_papers.study.settings import POLICIES, Case

# Bandwidths, as multiples of 1/√T.
_PAPER, _TRIED = 50, (0, 8, 16, 32, 64, 128)
_WINDOWS = (1, 4, 16)  # tried where the environment changes
_COLUMNS = ["log", "policy", "replay", "bred_jitter", "bred_best"]
_SEARCHED_LOGS = 20
_SEARCH_REPLICATES, _FEWEST_REPLICATES, _FULLY_REPLICATED = 1, 3, 1000


def rival_estimates(
    case: Case,
    instances: list[Environment],
    truths: pd.DataFrame,
    logs: int,
    replicates: int,
    seed: int,
) -> pd.DataFrame:
    """A row for each log and learner. Long logs, being less noisy, get fewer `replicates`.

    An environment of one case gets replay alone: BRED takes no weights, and is slow on many arms.
    """
    if ENVIRONMENTS[case.environment].logger:
        drawn = (case.log(instances, number, seed) for number in range(logs))
        found = [
            (number, name, _replay(POLICIES[name], log, own))
            for number, (log, own) in enumerate(drawn)
            for name in case.learners
        ]
        return pd.DataFrame(found, columns=_COLUMNS[:3]).reindex(columns=[*_COLUMNS, "bandwidth"])
    fewer = max(replicates * _FULLY_REPLICATED // case.size, _FEWEST_REPLICATES)
    truth = truths.set_index(["policy", "instance"])["truth"]
    searched = [case.log(instances, number, seed) for number in range(min(logs, _SEARCHED_LOGS))]
    wanted = np.arange(len(searched)) % len(instances)
    best = {
        name: _best_in_hindsight(case, POLICIES[name], searched, truth[name].to_numpy()[wanted])
        for name in case.learners
    }
    rows = []
    for number in range(logs):
        log, own = case.log(instances, number, seed)
        for name in case.learners:
            policy, replay = POLICIES[name], _replay(POLICIES[name], log, own)
            run = partial(_bred, policy, log, own, min(replicates, fewer))
            paper = run(_PAPER, 1)
            same = not policy.uses_context and best[name][1] == 1
            rows.append((number, name, replay, paper, paper if same else run(*best[name])))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.assign(bandwidth=[best[name][0] / np.sqrt(case.size) for name in table["policy"]])


def _replay(policy: Policy, log: Log, seed: int) -> float:
    plain = log[unweighted_events(log, seed)] if is_weighted(log) else log
    tally = tally_replay(policy, plain, seed)
    return tally.reward_sum / tally.accepted if tally.accepted else np.nan


def _best_in_hindsight(
    case: Case, policy: Policy, logs: list[tuple[Log, int]], truths: Floats
) -> tuple[float, int]:
    """The bandwidth, between those tried, and the number of windows with the least mean error."""
    tried = _TRIED if policy.uses_context else _TRIED[:1]
    between, found = np.arange(tried[-1] + 1), []
    for windows in _WINDOWS if ENVIRONMENTS[case.environment].drifts else _WINDOWS[:1]:
        values = [
            [_bred(policy, log, own, _SEARCH_REPLICATES, width, windows) for width in tried]
            for log, own in logs
        ]
        curves = np.array([np.interp(between, tried, each) for each in values])
        errors = np.nanmean(np.abs(curves - truths[:, None]), axis=0)
        found.append((errors.min(), float(between[errors.argmin()]), windows))
    return min(found)[1:]


def _bred(
    policy: Policy, log: Log, seed: int, replicates: int, width: float, windows: int
) -> float:
    cut = log if windows == 1 else in_windows(log, -(-len(log) // windows))
    jitter = width / np.sqrt(len(log))
    sums, accepted = tally_bred(policy, cut, replicates, jitter, seed, jitter_constant=True)
    return float((sums[accepted > 0] / accepted[accepted > 0]).mean())
