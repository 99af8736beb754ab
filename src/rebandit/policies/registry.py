"""Policies by the names that the config and the command line use."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from rebandit import checks
from rebandit.errors import InputError
from rebandit.policies.base import Policy
from rebandit.policies.linear import EpsilonGreedy, LinGreedy, LinTS, LinUCB
from rebandit.policies.pseudo_reward import LinPRGreedy, LinPRUCB
from rebandit.policies.staged import SupLinPRUCB, SupLinUCB
from rebandit.policies.ucb import UCB
from rebandit.policies.uniform import Uniform

_CLASSES = (
    LinUCB,
    LinGreedy,
    LinPRUCB,
    LinPRGreedy,
    EpsilonGreedy,
    LinTS,
    SupLinUCB,
    SupLinPRUCB,
    UCB,
    Uniform,
)
POLICIES: dict[str, type[Policy]] = {policy.__name__.lower(): policy for policy in _CLASSES}


def make_policy(name: str, settings: Mapping[str, Any]) -> Policy:
    """The policy whose class is called `name` in lower case."""
    policy = POLICIES[checks.option("policy", name, list(POLICIES))]
    fields = {field.name: field for field in dataclasses.fields(policy)}
    for setting in settings.keys() - fields.keys():
        raise InputError(
            f"{name} has no setting {setting!r}; it has: {', '.join(fields) or 'none'}"
        )
    for setting, field in fields.items():
        if field.default is dataclasses.MISSING and setting not in settings:
            raise InputError(f"{name} needs the setting {setting!r}")
    return policy(**settings)
