"""Estimators as the config writes them: replay, bred:jitter=0.5 or mymodule:estimate."""

import math
import warnings
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import rebandit
from rebandit import checks
from rebandit._utils.user_code import source_files, user_code_errors
from rebandit.errors import InputError, LogWarning, refusals_about
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.specs.parse import parse_settings
from rebandit_papers.user_functions import seed_globals, user_function

# From a uniform log and a seed to a value, and the ends of its interval or else NaN.
Estimator = Callable[[Log, int], tuple[float, ...]]
_LEVEL = {"level": partial(checks.number, high=1 - 1e-9, above=True)}
_BRED = {"jitter": checks.number, "jitter_constant": checks.flag, "window": checks.count}
# With those settings that leave the truth the same: the mean reward over the log's length.
_BUILT_IN: dict[str, Any] = {"replay": {}, "bred": {**_BRED, "replicates": checks.count}}
_BUILT_IN |= {"evaluate": _LEVEL, "ips": _LEVEL, "doubly_robust": _LEVEL}
_REPLICATES = 10  # a mean over many logs needs fewer than a single estimate does


def parse_estimator(spec: str, policy: Policy, level: float = 0.9) -> Estimator:
    """For this policy. `level` is that of built-in intervals."""
    with refusals_about(f"estimator {spec!r}"):
        name, _, settings = map(str.strip, spec.partition(":"))
        if name.lower() in _BUILT_IN and not source_files(spec):
            function = _built_in(name.lower(), settings, policy, level)
        elif not (function := user_function(spec, "estimator", "policy", "log", "seed")):
            names = ", ".join(_BUILT_IN)
            raise InputError(f"there is none such. Choose from {names}, or write mymodule:estimate")

    def estimate(log: Log, seed: int) -> tuple[float, ...]:
        seed_globals(seed)
        # The log is sound by construction, and the errors are measured, so no warning is of use.
        quiet = warnings.catch_warnings(action="ignore", category=LogWarning)
        with quiet, refusals_about(f"estimator {spec!r}"), user_code_errors():
            return _checked(function(policy, log, seed))

    return estimate


def _built_in(name: str, text: str, policy: Policy, level: float) -> Any:
    known, defaults = _BUILT_IN[name], {"level": level, "replicates": _REPLICATES}
    settings = {key: defaults[key] for key in defaults if key in known}
    settings |= parse_settings(text, known)
    if policy.learns and name in ("ips", "doubly_robust"):
        raise InputError("it is only for policies that do not learn. Use evaluate.")
    if policy.learns and policy.uses_context and name == "bred" and "jitter" not in settings:
        raise InputError("a learner that reads the context needs jitter, as in bred:jitter=0.5")
    function = partial(getattr(rebandit, name), trust="all", **settings)
    return lambda policy, log, seed: function(policy, log, seed=seed)


def _checked(given: Any) -> tuple[float, ...]:
    found = (given.value, *getattr(given, "interval", ())) if hasattr(given, "value") else given
    found = found if isinstance(found, tuple) else (found,)
    numbers = len(found) in (1, 3) and all(isinstance(n, Real) and n == n for n in found)
    if not numbers or not math.isfinite(found[0]) or sorted(found[1:]) != list(found[1:]):
        raise InputError(f"it must return a finite number, or (value, low, high), not {given!r}")
    return (*map(float, found), math.nan, math.nan)[:3]
