"""Making an agent: from a log, or from a file."""

from typing import Any

from rebandit._utils import seeds
from rebandit._utils.files import PathLike
from rebandit.diagnostics import estimate_checks
from rebandit.errors import InputError
from rebandit.evaluation.events import in_time_order
from rebandit.logs.log import Log, as_log
from rebandit.policies._choices import checked_floor
from rebandit.policies._overlap import Seen
from rebandit.policies._pretraining import PretrainingData
from rebandit.policies._problem import Problem
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.custom import as_policy
from rebandit.policies.learner import Learner
from rebandit.policies.trained import Trained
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
        that `Trained` picks.
    log : Log
        The events, as `read_log` or `Log` gives them. They are learnt in order of time, and each
        as often as any row weight says.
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
    return train_and_pick(as_policy(policy), as_log(log), floor, seed, progress)[0]


def train_and_pick(
    policy: Policy, log: Log, floor: float, seed: int, progress: bool
) -> tuple[Agent, Policy]:
    """The agent, and the policy that it came from."""
    given, log = log, in_time_order(log)
    floor, picked = checked_floor(floor, log), False
    while isinstance(policy, BestOf | Trained):
        if isinstance(policy, BestOf):
            policy, picked = _best_of(policy, given, seed, progress), True
        else:
            policy, floor = policy.policy, max(floor, checked_floor(policy.floor, log))
    core, exploration = policy.for_log(log).without_exploration()
    problem, seen = Problem.of(log), Seen.nothing()
    learner = Learner(core, problem, seed)
    if core.learns:
        data = PretrainingData(log, problem, core.uses_context)
        data.pretrain(learner._state, "training" if progress else None)
        learner._n_offered = 0
        learner._offer(learner._every_arm)
        estimate_checks.warn(estimate_checks.policy_warnings(policy, log))
    # A fixed policy that these events picked also looks too good on them.
    if core.learns or picked:
        for each in (log, *core.earlier_logs):
            seen = seen.with_log(each, problem)
    rng = seeds.generator(seed, "exploration")
    contents = Contents(learner, rng, repr(policy), floor, exploration, log._catalogue, seen)
    return Agent(contents), policy


def _best_of(policy: BestOf, log: Log, seed: int, progress: bool) -> Policy:
    from rebandit.evaluation.evaluate import Evaluator  # slow to import, and seldom needed

    return Evaluator(log, seed=seed, progress=progress).best_of(policy)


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
    given = None if policy is None else as_policy(policy)
    while isinstance(given, Trained):
        given = given.policy
    if isinstance(given, BestOf):
        raise InputError("an agent has one policy: give the one that was picked, not the BestOf")
    contents = read_agent(path, given and given.without_exploration()[0])
    if seed is not None:
        for rng, key in ((contents.rng, "exploration"), (contents.learner._rng, "policy")):
            rng.bit_generator.state = seeds.generator(seed, key).bit_generator.state
    return Agent(contents)
