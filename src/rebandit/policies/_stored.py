"""The stored form of a learner: a version, a kind of policy, its settings and named arrays.

It is made of plain values, so any release can read the version before it meets anything unknown,
and it says nothing of how the kernels lay a state out.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from rebandit.checks import Arrays
from rebandit.errors import InputError
from rebandit.policies import _version1

FORMAT_VERSION = 2
# What makes the policy of each kind from its settings. Built-in classes enter themselves.
KINDS: dict[str, Callable[..., Any]] = {}
_MIGRATIONS = {1: _version1.migrate}


class StoredPolicy(NamedTuple):
    """All that a policy in mid-run is, but for its random stream and its latest pool."""

    kind: str
    settings: dict[str, Any]
    arrays: Arrays


def up_to_date(saved: dict[str, Any]) -> dict[str, Any]:
    """A learner stored by any release so far, in the present form."""
    while saved["version"] in _MIGRATIONS:
        saved = _MIGRATIONS[saved["version"]](saved)
    if saved["version"] != FORMAT_VERSION or saved["kind"] not in KINDS:
        raise InputError("this learner was saved by a later rebandit: upgrade to load it")
    return saved
