"""A start that the paper does not mention: playing each arm once before the first choice."""

from dataclasses import dataclass

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.policies.warm_start import WarmStart


@dataclass(frozen=True)
class EachArmFirst:
    """Plays each arm in turn, learning as usual, and then lets `policy` choose."""

    policy: Policy


Player = Policy | EachArmFirst


def policy_of(player: Player) -> Policy:
    return player.policy if isinstance(player, EachArmFirst) else player


def played_arms(
    player: Player, contexts: Floats, rewards: Floats, full_information: bool = False, seed: int = 0
) -> Indices:
    if not isinstance(player, EachArmFirst):
        run = simulate(player, contexts, rewards, full_information=full_information, seed=seed)
        return run.actions
    n_arms = rewards.shape[1]
    first = np.arange(min(rewards.shape), dtype=np.int32)
    if len(contexts) <= n_arms:
        return first
    started = WarmStart(player.policy, Log(contexts[first], first, rewards[first, first], n_arms))
    rest = played_arms(started, contexts[n_arms:], rewards[n_arms:], full_information, seed)
    return np.concatenate([first, rest])
