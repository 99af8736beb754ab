"""A function of the user's that the config names: an environment or an estimator."""

import inspect
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.user_code import REFERENCE, call_user_code, load, user_code_errors
from rebandit.errors import InputError
from rebandit.specs.parse import parse_settings


def user_function(spec: str, subject: str, *arguments: str) -> Callable[..., Any] | None:
    """That of mymodule:name:setting=1, whose errors show the user's line. None for other text."""
    if not (parts := REFERENCE.fullmatch(spec.strip())):
        return None
    settings = parse_settings(parts["settings"] or "")
    with user_code_errors(subject):
        function = load(parts["module"], parts["name"])
    try:
        inspect.signature(function).bind(*arguments, **settings)
    except TypeError as error:
        raise InputError(f"it must be a function ({', '.join(arguments)}): {error}") from None

    def call(*values: Any) -> Any:
        with user_code_errors(subject):
            return call_user_code(function, *values, **settings)

    return call


def seed_globals(seed: int) -> None:
    """User code may draw from the global generators, which each job would start differently."""
    random.seed(seeds.derive(seed, "random"))
    np.random.seed(seeds.derive(seed, "np.random") % 2**32)  # noqa: NPY002
