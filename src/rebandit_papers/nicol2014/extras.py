"""A researcher's own estimators in Figure 2, from the config's `extra_estimators`."""

import inspect
import math
from numbers import Real

from rebandit._utils.user_code import REFERENCE, call_user_code, load, user_code_errors
from rebandit.errors import InputError
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit_papers.nicol2014.news_runs import Estimator

_FORM = "a function (policy, log, seed) that returns a number"


def extra_estimator(reference: str) -> Estimator:
    """The function that `reference` names, made to give a finite number or one clear message."""
    parts = REFERENCE.fullmatch(reference.strip())
    if not parts or parts["settings"]:
        raise InputError(f"write {reference!r} as mymodule:estimate, naming {_FORM}")
    with user_code_errors("estimator"):
        function = load(parts["module"], parts["name"])
    try:
        inspect.signature(function).bind("policy", "log", "seed")
    except TypeError as error:
        raise InputError(f"{reference} must be {_FORM}: {error}") from None

    def estimate(policy: Policy, log: Log, seed: int) -> float:
        with user_code_errors("estimator"):
            value = call_user_code(function, policy, log, seed)
        if not (isinstance(value, Real) and math.isfinite(value)):
            raise InputError(f"{reference} must return a finite number, not {value!r}")
        return float(value)

    return estimate
