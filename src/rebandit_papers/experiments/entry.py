"""An entry of `experiments`: its defaults, and all that can be checked before a job starts."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from rebandit._utils.user_code import user_code_errors
from rebandit.errors import InputError, refusals_about
from rebandit.policies.base import Problem
from rebandit.specs.parse import code_definitions
from rebandit_papers.estimators import parse_estimator
from rebandit_papers.experiments.runs import Environment

_DEFAULTS = {"steps": 2000, "runs": 50, "tuning_runs": 10, "level": 0.95}
_COUNTS = ("steps", "runs", "tuning_runs", "logs", "seed")
_LISTS = " (each value of a [list] is tried in turn, while a (tuple) is one value)"
_MODELS = " (a model that was fitted on a table needs that table, with scale=false)"
open_environment = cache(Environment)


def completed(entry: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """With every key, and with `policies` as the label of each."""
    full = {**_DEFAULTS, "seed": seed, "estimators": [], "depends_on": [], **entry}
    rows = [(p, p) if isinstance(p, str) else (p["policy"], p["label"]) for p in entry["policies"]]
    for text, count in Counter(text for row in rows for text in set(row)).items():
        if count > 1:
            raise InputError(f"{text!r} stands twice among the policies. Remove or relabel one.")
    # To the schema, 2.0 is an integer too.
    whole = {key: int(full.get(key, full["runs"])) for key in _COUNTS}
    return {**full, **whole, "policies": dict(rows)}


def check_entry(given: Mapping[str, Any], seed: int) -> None:
    """Draw a run of each environment, and make each policy for it at every setting."""
    entry = completed(given, seed)
    for name in (name for name in entry["depends_on"] if not Path(name).expanduser().is_file()):
        raise InputError(f"depends_on names {name!r}, which is no file")
    for spec in entry["environments"]:
        environment = open_environment(spec, entry["steps"], entry["seed"])
        _check_draws(spec, environment)
        for written in entry["policies"]:
            for name, policy in environment.candidates(written).items():
                is_model = getattr(policy, "works_on_blocks", False)
                hint = _MODELS if is_model else _LISTS * ("=[" in written)
                about = f"policy {name!r}{hint * bool(code_definitions(written))} on {spec!r}"
                with refusals_about(about), user_code_errors():
                    if is_model:
                        environment.trial.play(policy)
                    policy.new_state(Problem.of(environment.trial.log), np.random.default_rng(0))
                for estimator in entry["estimators"]:
                    parse_estimator(estimator, policy)


def _check_draws(spec: str, environment: Environment) -> None:
    first = environment.trial.sample
    if not all(map(np.array_equal, first, environment.run("trial").sample)):
        cause = "other steps for the same rng, so policies would not meet the same"
        raise InputError(f"environment {spec!r} gave {cause}. Draw only from its argument rng.")
    if all(map(np.array_equal, first, environment.run("trial", 1).sample)):
        # A plain pattern, such as constant rewards, has no noise for more runs to average out.
        kinds, steps = np.unique(np.hstack(first), axis=0, return_inverse=True)
        if len(set(pairwise(steps.flat))) >= min(2 * len(kinds), max(len(steps) // 2, 10)):
            cause = "the same steps for another rng, so one run would count as many"
            raise InputError(f"environment {spec!r} gave {cause}. Draw from rng, and set no seed.")
