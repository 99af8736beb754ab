"""The exact probabilities of the built-in policies that do not learn."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rebandit._utils.parallel import progress_bar
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.logs.contexts import Contexts
from rebandit.logs.pools import Pools, as_mask, window
from rebandit.policies.always import Always
from rebandit.policies.base import Policy, Problem
from rebandit.policies.fixed import Fixed
from rebandit.policies.given_numbers import check_rows
from rebandit.policies.uniform import Uniform

_BLOCK_VALUES = 2**20
NO_ARM_ON_OFFER = "probabilities gives 0 to every arm of an event's pool"


def has_exact_chances(policy: Policy) -> bool:
    return isinstance(policy, Always | Fixed | Uniform)


def constant_chances(policy: Policy, problem: Problem) -> Floats | None:
    """The probabilities when every arm is on offer, if they are the same at every event."""
    if isinstance(policy, Always):
        return 1.0 * (np.arange(problem.n_arms) == problem.arm_called(policy.arm))
    if isinstance(policy, Fixed):
        return None if policy.vector is None else policy.vector.by_arm(problem)
    return np.full(problem.n_arms, 1 / problem.n_arms) if isinstance(policy, Uniform) else None


def exact_chances(
    policy: Policy,
    problem: Problem,
    contexts: Floats,
    events: slice,
    offered: NDArray[np.bool_] | None,
) -> Floats:
    """A row for each of a block of events, rescaled to the arms on offer."""
    constant = constant_chances(policy, problem)
    if constant is None and isinstance(policy, Fixed):
        chances = policy.chances(contexts, problem, events, offered)
        check_rows(chances)
    else:
        chances = np.broadcast_to(constant, (len(contexts), problem.n_arms))  # type: ignore[arg-type]
    if offered is not None:
        chances = chances * offered
        absent = ~chances.any(axis=1)
        if absent.any() and not isinstance(policy, Always):
            raise InputError(NO_ARM_ON_OFFER)
        chances[absent] = offered[absent]
    return chances / (chances @ np.ones(problem.n_arms))[:, None]


def chance_blocks(
    policy: Policy, problem: Problem, contexts: Contexts, pools: Pools, label: str | None = None
) -> Iterator[tuple[slice, Floats]]:
    """`exact_chances` at every event, in blocks of bounded size."""
    if isinstance(policy, Fixed):
        policy.for_events(len(contexts))
    step = max(1, _BLOCK_VALUES // max(problem.n_arms, problem.n_features))
    with progress_bar(len(contexts), label, " events") as bar:
        for start in range(0, len(contexts), step):
            events = slice(start, min(start + step, len(contexts)))
            offered = as_mask(window(pools, start, events.stop), problem.n_arms)
            yield (
                events,
                exact_chances(policy, problem, np.asarray(contexts[events]), events, offered),
            )
            bar.update(events.stop - start)
