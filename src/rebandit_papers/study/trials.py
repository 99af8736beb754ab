"""What `evaluate` and `compare` make of fresh logs."""

from contextlib import suppress
from itertools import pairwise

import pandas as pd

from rebandit.errors import InputError
from rebandit.evaluation.compare import rank
from rebandit.evaluation.evaluate import Evaluator
from rebandit_papers.environments.sample import Environment
from rebandit_papers.study.settings import POLICIES, Case

_COLUMNS = ["evaluate", "low", "high", "verdict", "gap_half_width"]


def estimates(
    case: Case, instances: list[Environment], logs: int, level: float, seed: int
) -> pd.DataFrame:
    """A row for each log and policy. A refusal leaves the log's cells empty.

    `gap_half_width` is that of the interval on a learner's difference from the case's next policy.
    """
    rows = []
    for number in range(logs):
        log, own = case.log(instances, number, seed)
        found: dict[str, dict[str, object]] = {name: {} for name in case.policies}
        with suppress(InputError):
            evaluator = Evaluator(log, level, seed=own)
            # Random play is the yardstick for the learners' gaps, always by self-normalised IPS.
            results = [(name, POLICIES[name], *evaluator(POLICIES[name])) for name in case.learners]
            results.append(("uniform", POLICIES["uniform"], *evaluator.snips(POLICIES["uniform"])))
            for row in rank(results, len(log)):
                cells = (row.estimate.value, *row.estimate.interval, row.verdict)
                found[row.name] = dict(zip(_COLUMNS, cells, strict=False))
            for (name, *_, errors), (*_, others) in pairwise(results):
                gap = errors - others
                reach = gap.quantile(level) * gap.total_sd + sum(gap.bounds) / 2
                found[name]["gap_half_width"] = reach
        rows += [{"log": number, "policy": name, **cells} for name, cells in found.items()]
    return pd.DataFrame(rows, columns=["log", "policy", *_COLUMNS])
