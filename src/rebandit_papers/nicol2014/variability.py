"""How much BRED's estimate varies from log to log, against how much its replicates say it does."""

import numpy as np
import pandas as pd


def variability(logs: pd.DataFrame) -> pd.DataFrame:
    """For each policy and T: both standard deviations, and their ratio as the `value`.

    A row of `logs` has an estimate (`value`), and the `sd` of its so many `replicates`. Runs 2i and
    2i + 1 are two logs of one model. The noise of finitely many replicates is taken out of the
    estimator's variance, since more of them would remove it.
    """
    rows = []
    for (policy, size), block in logs.groupby(["policy", "T"], sort=False):
        pairs = block.groupby(block["run"] // 2)
        within = (block["sd"] ** 2).groupby(block["run"] // 2).mean()
        between = pairs["value"].var() - within / pairs["replicates"].first()
        ratio = np.sqrt(max(between.mean(), 0) / within.mean())
        # The delta method, for the ratio of two means and then for its root.
        square_se = (between - ratio**2 * within).sem() / within.mean()
        se = min(square_se / (2 * ratio or 1), np.sqrt(square_se))
        spreads = np.sqrt(within.mean()) * np.array([1, ratio])
        rows.append((policy, size, len(block), *spreads, ratio, se))
    columns = ["policy", "T", "logs", "replicates_sd", "estimator_sd", "value", "se"]
    return pd.DataFrame(rows, columns=columns)


def learners_variability(twice: pd.DataFrame, bonus: str) -> pd.DataFrame:
    """Of LinUCB and of one form of UCB, from `NewsStudy.twice`."""
    logs = twice.replace({"policy": {f"ucb_{bonus}": "ucb"}})
    return variability(logs[logs["policy"].isin(["linucb", "ucb"])])
