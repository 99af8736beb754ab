"""Making an agent: from a log, or from a file."""

from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils import seeds
from rebandit._utils.files import PathLike
from rebandit.diagnostics import estimate_checks
from rebandit.errors import InputError
from rebandit.logs.log import Log, as_log
from rebandit.policies._pretraining import PretrainingData
from rebandit.policies._problem import Problem
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.custom import as_policy
from rebandit.policies.learner import Learner
from rebandit.service.agent import Agent
from rebandit.service.agent_file import Contents, read_agent


def train(
    policy: Policy, log: Log, *, floor: float = 0.0, seed: int = 0, progress: bool = False
) -> Agent:
    """An agent that has learnt from every event of a log, and codes rows as the log was coded.

    Parameters
    ----------
    policy : Policy
        A built-in policy, or a class or object with `select` and `update`. Of a `BestOf`, the one
        that `evaluate` picks.
    log : Log
        The events, as `read_log` or `Log` gives them.
    floor : float
        The least probability of each arm on offer. Above 0, the agent's own log can tell what any
        other policy would earn.
    seed : int
        Fixes every random draw.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Agent
        With `choose`, `learn`, `add_arm`, `save` and `arms`.
    """
    policy, log = as_policy(policy), as_log(log)
    floor = checked_floor(floor, log)
    if isinstance(policy, BestOf):
        from rebandit.evaluation.evaluate import evaluate

        policy = evaluate(policy, log, seed=seed, progress=progress).chosen
    core, exploration = policy.without_exploration()
    problem = Problem.of(log)
    learner = Learner(core, problem, seed)
    if core.learns:
        data = PretrainingData(log, problem, core.uses_context)
        data.pretrain(learner._state, "training" if progress else None)
        learner._n_offered = 0
        learner._offer(learner._every_arm)
        estimate_checks.warn(estimate_checks.policy_warnings(policy, log))
    rng = seeds.generator(seed, "exploration")
    return Agent(Contents(learner, rng, repr(policy), floor, exploration, log._catalogue))


def load(path: PathLike, policy: Any = None, *, seed: int | None = None) -> Agent:
    """The agent that `save` wrote. Loading runs no code from the file.

    Parameters
    ----------
    path : path
    policy : Policy, optional
        For an agent of your own class, function or model: the policy that `train` was given.
    seed : int, optional
        By default the agent goes on with the draws that it would have made. Give each process that
        serves from one file a seed of its own, or they all make the same random draws.

    Returns
    -------
    Agent
    """
    contents = read_agent(
        path, None if policy is None else as_policy(policy).without_exploration()[0]
    )
    if seed is not None:
        for rng, key in ((contents.rng, "exploration"), (contents.learner._rng, "policy")):
            rng.bit_generator.state = seeds.generator(seed, key).bit_generator.state
    return Agent(contents)


def checked_floor(floor: float, log: Log) -> float:
    largest = int(np.diff(log.pools.offsets).max())
    if checks.number("floor", floor) * largest > 1 + 1e-9:
        raise InputError(
            f"floor is each arm's least probability, so with {largest:,} arms on offer it is at "
            f"most {1 / largest:.3g}, not {floor:g}"
        )
    return float(floor)
