"""Giving a learner more arms, at a cost for each that does not grow with their number.

Where it changes no choice, a learner keeps spare arms that no pool offers, as a list keeps room.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rebandit.errors import InputError
from rebandit.kernels.jit import is_builtin
from rebandit.logs.labels import own_names
from rebandit.policies._problem import Problem
from rebandit.policies._static import StaticPolicy
from rebandit.policies._wrapper import Wrapper
from rebandit.policies.base import Policy, ScoringPolicy
from rebandit.policies.hybrid import HybridModels, set_arm_features
from rebandit.policies.learner import Learner
from rebandit.policies.staged import StagedPolicy
from rebandit.policies.warm_start import WarmStart
from rebandit.service.arms import Arms

_SPARE_SHARE = 0.25


def innermost(learner: Learner) -> tuple[Policy, Any]:
    """The policy inside any wrappers, and its state."""
    policy, state = learner._policy, learner._state
    while isinstance(policy, Wrapper):
        policy, state = policy.policy, state.inner
    return policy, state


def without_warm_start(policy: Policy) -> Policy:
    """A trained state holds what the earlier log taught, so a larger one need not relearn it."""
    if not policy.earlier_logs or not isinstance(policy, Wrapper):
        return policy
    inner = without_warm_start(policy.policy)
    return inner if isinstance(policy, WarmStart) else replace(policy, policy=inner)


def keeps_spare_arms(learner: Learner) -> bool:
    """Not if the number of arms reaches a user's code, or sets a staged policy's default α."""
    policy, _ = innermost(learner)
    counts_arms = isinstance(policy, StagedPolicy) and policy.alpha is None
    return isinstance(policy, ScoringPolicy) and is_builtin(type(policy)) and not counts_arms


def problem_of(learner: Learner, arms: Arms, spare: int = 0) -> Problem:
    features = arms.features()
    return learner._problem._replace(
        n_arms=len(arms.labels) + spare,
        arm_names=(*arms.labels, *[None] * spare),
        arm_features=None if features is None else np.pad(features, ((0, spare), (0, 0))),
    )


def grown(learner: Learner, arms: Arms, n_known: int) -> Learner:
    """The learner, or its successor, with the arms from `n_known` on as yet untrained."""
    if len(arms.labels) <= learner.n_arms:
        if isinstance(state := innermost(learner)[1], HybridModels):
            for arm in range(n_known, len(arms.labels)):
                set_arm_features(state, arm, np.asarray(arms.features_of(arm)))
        return learner
    if keeps_spare_arms(learner):
        with suppress(InputError):  # near the limit of a model's size
            spare = int(_SPARE_SHARE * len(arms.labels))
            return learner._resized(problem_of(learner, arms, spare))
    return learner._resized(problem_of(learner, arms))


def trimmed(learner: Learner, arms: Arms) -> Learner:
    """The learner without spare arms, to be stored or evaluated."""
    problem = problem_of(learner, arms)
    if problem.n_arms < learner.n_arms:
        return learner._resized(problem)
    learner._problem = problem  # it may have had its spare arms' names
    return learner


def check_answers(before: Learner, after: Learner) -> None:
    """Refuse arms that would leave a fixed policy without an answer at any row."""
    if isinstance(before._policy, StaticPolicy):
        try:
            _ask(before, before)
        except Exception:  # a user's code need not take a made-up row
            return
        try:
            _ask(after, before)
        except InputError as error:
            raise InputError(f"this agent's fixed policy takes no new arm: {error}") from None


def _ask(learner: Learner, before: Learner) -> None:
    contexts, offered = before._context[None].copy(), np.ones((1, learner.n_arms), dtype=bool)
    columns = learner._problem.coding.columns if learner._problem.coding else ()
    row = {
        each.name: own_names([*each.levels])[0] if each.levels else each.mean for each in columns
    }
    learner._policy.action_probabilities(
        learner._problem.with_rows([row]), contexts, slice(1), offered
    )
