"""An estimator's values on uniform logs of an environment, beside the online truth."""

from math import ceil

import numpy as np
import pandas as pd

from rebandit.policies.base import Policy
from rebandit_papers.estimators import parse_estimator
from rebandit_papers.experiments.runs import Environment

_RUNS_IN_ALL, _RUNS_A_MODEL = 200, 20
# With 30 runs of one model, chance takes a ratio of variances over 3 about once in 10⁷ times.
_COMPARED_RUNS, _CHANCE_RATIO, _COMPARED_COLUMNS = 30, 3.0, 30


def estimate_logs(
    environment: Environment, policy: Policy, spec: str, level: float, logs: int
) -> pd.DataFrame:
    """A row for each log. `online` is the mean of runs of its own, so the rows are independent."""
    estimator, varies = parse_estimator(spec, policy, level), environment.source.varies
    if varies:
        repeats, words = range(1, _RUNS_A_MODEL + 1), f"{_RUNS_A_MODEL} runs on each log's model"
    elif varies is None and _runs_differ(environment):
        # A user's function cannot be asked for more steps of the model that it drew.
        repeats, words, varies = range(1), "one run on each log's steps, with its noise", True
    else:
        repeats = range(1, ceil(_RUNS_IN_ALL / logs) + 1)
        words = f"{len(repeats) * logs} runs"
    rows = []
    for number in range(logs):
        run = environment.run("fresh", number)
        online = [environment.run("fresh", number, each).play(policy)[1].mean() for each in repeats]
        rows.append((*estimator(run.log, run.seed), np.mean(online)))
    table = pd.DataFrame(rows, columns=["estimate", "low", "high", "online"])
    truth = table["online"] if varies else table["online"].mean()
    return table.assign(truth=truth, truth_from=words, data=environment.source.data)


def _runs_differ(environment: Environment) -> bool:
    """Whether moments of the rewards and features differ more between runs than chance allows."""
    moments, variances = [], []
    for number in range(_COMPARED_RUNS):
        x, _, means = environment.run("trial", number).sample
        x = np.column_stack([np.ones(len(x)), x[:, :_COMPARED_COLUMNS]])
        x, y = np.hstack([x, x**2]), np.column_stack([means.max(axis=1), means])
        y = y[:, :_COMPARED_COLUMNS]
        moments.append(x.T @ y / len(x))
        variances.append(((x**2).T @ y**2 / len(x) - moments[-1] ** 2) / len(x))
        if moments[-1].shape != moments[0].shape:
            return True
    by_chance = np.mean(variances, axis=0) + 1e-12 * np.square(moments[0])
    return bool((np.var(moments, axis=0, ddof=1) > _CHANCE_RATIO * by_chance).any())
