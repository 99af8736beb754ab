"""An entry of `experiments`: its defaults, and all that can be checked before a job starts."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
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
_LISTS = " (each value of a [list] is tried in turn, while a (tuple) is one value)"
open_environment = cache(Environment)


def completed(entry: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """With every key, and with `policies` as the label of each."""
    full = {**_DEFAULTS, "seed": seed, "estimators": [], "depends_on": [], **entry}
    rows = [(p, p) if isinstance(p, str) else (p["policy"], p["label"]) for p in entry["policies"]]
    for text, count in Counter(text for row in rows for text in set(row)).items():
        if count > 1:
            raise InputError(f"{text!r} stands twice among the policies. Remove or relabel one.")
    return {"logs": full["runs"], **full, "policies": dict(rows)}


def check_entry(given: Mapping[str, Any], seed: int) -> None:
    """Draw a run of each environment, and make each policy for it at every setting."""
    entry = completed(given, seed)
    for name in (name for name in entry["depends_on"] if not Path(name).expanduser().is_file()):
        raise InputError(f"depends_on names {name!r}, which is no file")
    for spec in entry["environments"]:
        environment = open_environment(spec, entry["steps"], entry["seed"])
        if not all(map(np.array_equal, environment.trial.sample, environment.run("trial").sample)):
            raise InputError(
                f"environment {spec!r} gave other steps for the same rng, so policies would not "
                "meet the same contexts and noise. Draw only from its argument rng."
            )
        for written in entry["policies"]:
            hint = _LISTS * bool("=[" in written and code_definitions(written))
            for name, policy in environment.candidates(written).items():
                with refusals_about(f"policy {name!r}{hint} on {spec!r}"), user_code_errors():
                    policy.new_state(Problem.of(environment.trial.log), np.random.default_rng(0))
                for estimator in entry["estimators"]:
                    parse_estimator(estimator, policy)
