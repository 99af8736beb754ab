"""Running a policy online, where every arm's reward is known to the simulator."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.frames import as_frame
from rebandit._utils.parallel import forecast, slices
from rebandit.checks import Floats, Indices
from rebandit.errors import InputError
from rebandit.kernels.loop import Loop
from rebandit.kernels.protocol import State, offer, select, update, update_all
from rebandit.logs.contexts import Rows, as_contexts, as_rows, is_binary, read_row
from rebandit.logs.log import as_arm_features
from rebandit.logs.pools import Pools, PoolsLike, as_pools, portion_at
from rebandit.policies._page_runs import run_pages
from rebandit.policies._static import StaticPolicy
from rebandit.policies.base import Policy, Problem
from rebandit.policies.custom import as_policy


@dataclass(frozen=True, eq=False)
class Run:
    """The arm played and the reward earned at each step."""

    actions: Indices
    rewards: Floats

    @property
    def value(self) -> float:
        """The mean reward."""
        return float(self.rewards.mean())

    def to_frame(self) -> Any:
        """A DataFrame with a row for each step."""
        return as_frame({"action": self.actions, "reward": self.rewards})


@Loop
def _simulate(
    state: State,
    rows: Rows,
    rewards: Floats,
    pools: Pools,
    full_information: bool | None,  # None, unlike False, lets numba leave its branch out
    context: Floats,
    actions: Indices,
    start: int,
    stop: int,
) -> None:
    for portion in range(portion_at(pools.starts, start), portion_at(pools.starts, stop - 1) + 1):
        pool = pools.arms[pools.offsets[portion] : pools.offsets[portion + 1]]
        offer(state, pool)
        for event in range(max(start, pools.starts[portion]), min(stop, pools.starts[portion + 1])):
            read_row(rows, event, context)
            arm = select(state, context, pool)
            if arm < pool[0] or arm > pool[-1]:
                raise InputError("the policy selected an arm that is not in the pool")
            actions[event] = arm
            if full_information is not None:
                update_all(state, context, pool, rewards[event])
            else:
                update(state, context, arm, rewards[event, arm])


def simulate(
    policy: Policy,
    contexts: ArrayLike,
    rewards: ArrayLike,
    *,
    pools: PoolsLike = None,
    arm_features: ArrayLike | None = None,
    full_information: bool = False,
    seed: int = 0,
) -> Run:
    """Run a fresh policy over (T, d) `contexts` and (T, K) `rewards`.

    Parameters
    ----------
    policy : Policy
        A built-in policy, or a class or object with `select` and `update`.
    contexts : array of shape (T, d)
        Dense or SciPy sparse, used as given.
    rewards : array of shape (T, K)
        The policy sees only that of the arm it plays.
    pools : lists of arms, or a (T, K) mask, optional
        The arms on offer at each step; by default all.
    arm_features : array of shape (K, m), optional
        For a policy that uses them.
    full_information : bool
        Show the policy the reward of every arm on offer.
    seed : int
        Fixes every random draw.

    Returns
    -------
    Run
        With the `actions`, the `rewards` earned and their mean, `value`.

    Examples
    --------
    >>> from rebandit import UCB
    >>> simulate(UCB(alpha=0.1), np.ones((4, 1)), np.tile([0.0, 1.0], (4, 1))).actions.tolist()
    [0, 1, 1, 1]
    """
    policy = as_policy(policy)
    features = as_contexts(contexts)
    payoffs = checks.finite_array("rewards", rewards, ("events", "arms"))
    checks.same_length(contexts=len(features), rewards=len(payoffs))
    if payoffs.size == 0:
        raise InputError(f"rewards must hold at least one event and one arm, not {payoffs.shape}")
    n_events, n_arms = payoffs.shape
    offered = as_pools(pools, n_events, n_arms)
    problem = Problem(n_arms, features.shape[1], False, as_arm_features(arm_features, n_arms))
    problem = problem.with_rows(contexts)
    actions = play_afresh(policy, problem, features, payoffs, offered, seed, bool(full_information))
    return Run(actions, payoffs[np.arange(n_events), actions])


def play_afresh(
    policy: Policy,
    problem: Problem,
    contexts: Any,
    rewards: Floats,
    pools: Pools,
    seed: int,
    full_information: bool = False,
) -> Indices:
    """The arms of a fresh policy, on checked inputs. The `problem` has these events' cells."""
    problem = problem._replace(binary=policy.uses_context and is_binary(contexts))
    rng = seeds.generator(seed, "policy")
    if isinstance(policy, StaticPolicy) and policy.works_on_blocks:
        blocks = policy.probability_blocks(problem, contexts, pools)
        return np.concatenate([_draw_arms(block, rng) for _, block in blocks])
    state = policy.new_state(problem._replace(cells=None), rng)
    with forecast(len(rewards), "The simulation"):
        return play(policy, state, contexts, rewards, pools, full_information)


def _draw_arms(probabilities: Floats, rng: np.random.Generator) -> Indices:
    totals = probabilities.cumsum(axis=1)
    return (totals <= rng.random((len(totals), 1)) * totals[:, -1:]).sum(axis=1, dtype=np.int32)


def play(
    policy: Policy,
    state: State,
    contexts: Any,
    rewards: Floats,
    pools: Pools,
    full_information: bool = False,
    slots: Indices | None = None,
) -> Indices:
    """Carry a state on through more steps, whose inputs are already checked; return its arms."""
    context = np.zeros(contexts.shape[1] if policy.uses_context else 0)
    if slots is not None:
        steps = np.arange(len(slots))
        return run_pages(state, context, contexts, pools, steps, slots, rewards=rewards)
    actions = np.empty(len(rewards), dtype=np.int32)
    payoffs = checks.frozen(rewards, np.float64)
    run = _simulate.bind(
        state, as_rows(contexts), payoffs, pools, full_information or None, context, actions
    )
    for start, stop in slices(len(actions)):
        run(start, stop)
    return actions
