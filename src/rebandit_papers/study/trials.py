"""What `evaluate` and `compare` make of fresh logs."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import pandas as pd

from rebandit.errors import InputError
from rebandit.evaluation.baselines import BEST_ARM, BestArm
from rebandit.evaluation.compare import rank
from rebandit.evaluation.decision import DEPLOY, decide
from rebandit.evaluation.evaluate import Evaluator
from rebandit_papers.environments.sample import Environment
from rebandit_papers.study.agent_truths import agent_truth
from rebandit_papers.study.settings import POLICIES, Case

_COLD = ["evaluate", "low", "high", "verdict", "gap_half_width"]
_TRAINED = ["trained", "trained_low", "trained_high", "trained_truth", "later_only", "deployed"]
Cells = dict[str, dict[str, Any]]


def estimates(
    case: Case, instances: list[Environment], logs: int, level: float, seed: int
) -> pd.DataFrame:
    """A row for each log and policy. A refusal leaves the log's cells empty."""
    rows = []
    for number in range(logs):
        log, own = case.log(instances, number, seed)
        cold: Cells = {}
        trained: Cells = {}
        with suppress(InputError):
            evaluator = Evaluator(log, level, seed=own)
            cold = _from_cold(case, evaluator)
            trained = _trained(case, evaluator, instances[number % len(instances)], seed)
        rows += [
            {"log": number, "policy": name, **cold.get(name, {}), **trained.get(name, {})}
            for name in case.policies
        ]
    return pd.DataFrame(rows, columns=["log", "policy", *_COLD, *_TRAINED])


def _from_cold(case: Case, evaluator: Evaluator) -> Cells:
    """`gap_half_width` is that of a learner's difference from the case's next policy."""
    # Random play is the yardstick for the learners' gaps, always by self-normalised IPS.
    results = [(name, POLICIES[name], *evaluator(POLICIES[name])) for name in case.learners]
    results.append(("uniform", POLICIES["uniform"], *evaluator.snips(POLICIES["uniform"])))
    found: Cells = {}
    for row in rank(results, len(evaluator.log)):
        cells = (row.estimate.value, *row.estimate.interval, row.verdict)
        found[row.name] = dict(zip(_COLD, cells, strict=False))
    for (name, *_, errors), (*_, others) in pairwise(results):
        gap = errors - others
        reach = gap.quantile(evaluator.settings.level) * gap.total_sd + sum(gap.bounds) / 2
        found[name]["gap_half_width"] = reach
    return found


def _trained(case: Case, evaluator: Evaluator, source: Environment, seed: int) -> Cells:
    """`deployed` is what `compare` would deploy unless void: a policy or the best arm."""
    log, later = evaluator.log, evaluator.changes
    agents = {name: evaluator.trained(POLICIES[name]) for name in case.policies}
    agents[BEST_ARM] = evaluator.trained(BestArm())
    action, winner, *_ = decide(agents, evaluator.logged(later), len(log))
    found: Cells = {}
    for name in case.learners:
        estimate, truth = agents[name][0], agent_truth(POLICIES[name], log, source, seed)
        deployed = winner if action == DEPLOY else None
        cells = (estimate.value, *estimate.interval, truth, int(later), deployed)
        found[name] = dict(zip(_TRAINED, cells, strict=True))
    return found
