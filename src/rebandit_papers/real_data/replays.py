"""Every policy replayed on a real click log, and on logs made from labelled data."""

from collections.abc import Mapping, Sequence

import pandas as pd

from rebandit._utils import seeds
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit_papers.environments.labelled import TableModel
from rebandit_papers.environments.sample import uniform_log


def replay_clicks(log: Log, policies: Mapping[str, Policy], seed: int) -> pd.DataFrame:
    """Accepted events and clicks of each policy, after those of the whole log."""
    rows = [{"series": "log", "accepted": len(log), "clicks": int(log.rewards.sum())}]
    for name, policy in policies.items():
        tally = tally_replay(policy, log, seeds.derive(seed, "clicks", name))
        rows.append({"series": name, "accepted": tally.accepted, "clicks": tally.rewarded})
    return pd.DataFrame(rows).assign(arms=log.n_arms)


def replay_against_truth(
    model: TableModel, policies: Mapping[str, Policy], sizes: Sequence[int], runs: int, seed: int
) -> pd.DataFrame:
    """For each run and size T: replay's estimate, and the online reward over T/K and T steps."""
    rows = []
    for run in range(runs):
        rng = seeds.generator(seed, "labelled", run)
        log = uniform_log(model.sample(max(sizes), rng), rng)
        online = model.sample(max(sizes), rng)
        for name, policy in policies.items():
            own_seed = seeds.derive(seed, name, run)
            earned = simulate(policy, online.contexts, online.rewards, seed=own_seed).rewards
            kept = tally_replay(policy, log, own_seed, keep_events=True).events
            assert kept is not None
            # Replay of a log's first T events is the start of the replay of all of it.
            rows += [
                {
                    "series": name,
                    "T": size,
                    "run": run,
                    "replay": pd.Series(log.rewards[kept[kept < size]]).mean(),
                    "accepted": (kept < size).sum(),
                    "online_short": earned[: max(1, size // model.n_arms)].mean(),
                    "online_full": earned[:size].mean(),
                }
                for size in sizes
            ]
    return pd.DataFrame(rows).assign(K=model.n_arms)
