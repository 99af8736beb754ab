"""Putting a log in order of time, together with a policy that has a row for each event."""

from dataclasses import replace
from typing import Any

from rebandit.checks import Offsets
from rebandit.logs.log import Log
from rebandit.logs.order import reordered, time_order
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.fixed import Fixed
from rebandit.policies.trained import Trained


def aligned(policy: Policy, log: Log, order: Offsets | None) -> Any:
    """A table of probabilities follows the log's events when they are put in `order`."""
    if isinstance(policy, BestOf):
        return BestOf(aligned(each, log, order) for each in policy.policies)
    if isinstance(policy, Trained) and order is not None:
        return replace(policy, policy=aligned(policy.policy, log, order))
    return policy.for_events(len(log), order) if isinstance(policy, Fixed) else policy


def in_time(policy: Policy, log: Log) -> tuple[Policy, Log, Offsets | None]:
    """The policy and the log in order of time, and where in the given log those events were."""
    order = time_order(log)
    return aligned(policy, log, order), reordered(log, order), order
