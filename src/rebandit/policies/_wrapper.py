"""What the policies that wrap another have in common."""

from dataclasses import dataclass, replace
from typing import Any

from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy


@dataclass(frozen=True)
class Wrapper(Policy):
    """It takes the flags of its `policy`, which may be user code."""

    policy: Any

    def __post_init__(self) -> None:
        object.__setattr__(self, "policy", as_policy(self.policy))
        for flag in ("uses_context", "learns", "assumes_unit_rewards"):
            object.__setattr__(self, flag, getattr(self.policy, flag))

    @property
    def draws_at_random(self) -> bool:
        return self.policy.draws_at_random

    def simplified(self) -> Policy:
        return self if self.learns else self.policy

    def without_exploration(self) -> tuple[Policy, float]:
        inner, share = self.policy.without_exploration()
        return self if inner is self.policy else replace(self, policy=inner), share

    def cautions(self, log: Log) -> list[str]:
        return self.policy.cautions(log)

    def has_seen(self, log: Log) -> bool:
        return self.policy.has_seen(log)
