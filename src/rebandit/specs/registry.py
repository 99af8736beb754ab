"""Policies by the names that the config and the command line use."""

import dataclasses
import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import rebandit
from rebandit import checks
from rebandit.errors import InputError
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Policy
from rebandit.policies.learner import KINDS

# Those that take other policies have a syntax of their own, in `parse`.
POLICIES: dict[str, type[Policy]] = {
    name.lower(): getattr(rebandit, name)
    for name in dir(rebandit)
    if name in KINDS and not issubclass(getattr(rebandit, name), Wrapper | rebandit.BestOf)
}


def policy_class(name: str) -> type[Policy]:
    """The built-in policy whose class is called `name` in lower case."""
    return POLICIES[checks.option("policy", name, list(POLICIES))]


def policy_file(name: str) -> Path:
    """The source file of a built-in policy. Its fingerprint covers all the code of that policy."""
    return Path(inspect.getfile(policy_class(name)))


def make_policy(name: str, settings: Mapping[str, Any]) -> Policy:
    """The built-in policy of this name, with these settings."""
    policy = policy_class(name)
    fields = {field.name: field for field in dataclasses.fields(policy)}
    for setting in settings.keys() - fields.keys():
        raise InputError(
            f"{name} has no setting {setting!r}; it has: {', '.join(fields) or 'none'}"
        )
    for setting, field in fields.items():
        if field.default is dataclasses.MISSING and setting not in settings:
            raise InputError(f"{name} needs the setting {setting!r}")
    return policy(**settings)
