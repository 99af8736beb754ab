"""What the policies that wrap another have in common."""

from dataclasses import dataclass, replace
from typing import Any

from rebandit.checks import Arrays, Mask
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

    @property
    def is_user_code(self) -> bool:
        return self.policy.is_user_code

    def simplified(self) -> Policy:
        return self if self.learns else self.policy

    def without_exploration(self) -> tuple[Policy, float]:
        inner, share = self.policy.without_exploration()
        return self if inner is self.policy else replace(self, policy=inner), share

    def cautions(self, log: Log) -> list[str]:
        return self.policy.cautions(log)

    def unidentified_share(self, log: Log) -> float:
        return self.policy.unidentified_share(log)

    @property
    def earlier_logs(self) -> tuple[Log, ...]:
        return self.policy.earlier_logs

    def for_log(self, log: Log, only: Mask | None = None) -> Policy:
        inner = self.policy.for_log(log, only)
        return self if inner is self.policy else replace(self, policy=inner)

    def _joined(self, own: Arrays, inner: Arrays) -> Arrays:
        """The arrays of a state that wraps another as its field `inner`."""
        return own | {f"inner.{name}": values for name, values in inner.items()}

    def _restore_inner(self, state: Any, arrays: Arrays) -> None:
        inner = {n.removeprefix("inner."): v for n, v in arrays.items() if n.startswith("inner.")}
        self.policy.restore(state.inner, inner)
