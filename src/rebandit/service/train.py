"""Making an agent: from a log, or from a file."""

from typing import Any

import numpy as np

from rebandit._utils.files import PathLike
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import Trust, refuse_void
from rebandit.errors import InputError
from rebandit.logs.log import Log, as_log
from rebandit.logs.order import in_time_order
from rebandit.logs.store import plain_name
from rebandit.policies._choices import checked_floor
from rebandit.policies._overlap import Seen
from rebandit.policies._pretraining import PretrainingData
from rebandit.policies._problem import Problem
from rebandit.policies._slot_effects import SlotEffects
from rebandit.policies.base import Policy
from rebandit.policies.best_of import BestOf
from rebandit.policies.custom import as_policy
from rebandit.policies.learner import Learner
from rebandit.policies.trained import Trained
from rebandit.service.agent import Agent
from rebandit.service.agent_file import Contents, read_agent
from rebandit.service.arms import Standing, standings_after


def train(
    policy: Policy,
    log: Log,
    *,
    floor: float = 0.0,
    seed: int = 0,
    trust: Trust = (),
    progress: bool = False,
) -> Agent:
    """An agent that has learnt from every event of a log, and codes rows as the log was coded.

    A log is refused if its checks would void an estimate of that agent.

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
        Fixes every random draw. To serve from several processes, `save` the agent and `load` it.
    trust : list of str, or "all"
        Columns that were known before the arm was chosen, though they look like later outcomes.
        "all" runs no check of the log.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Agent
        With `choose`, `rank`, `learn`, `choose_many`, `learn_many`, `add_arm`, `remove_arm`, `save`
        and `arms`.
    """
    agent, _, said = _train(as_policy(policy), as_log(log), floor, seed, progress, trust)
    estimate_checks.warn(dict.fromkeys([*log.warnings, *said]))
    return agent


def train_and_pick(
    policy: Policy, log: Log, floor: float, seed: int, progress: bool, trust: Trust = ()
) -> tuple[Agent, Policy]:
    """The agent, and the policy that it came from. The log's own warnings are the caller's."""
    agent, picked, said = _train(policy, log, floor, seed, progress, trust)
    estimate_checks.warn(said, log)
    return agent, picked


def _train(
    policy: Policy, log: Log, floor: float, seed: int, progress: bool, trust: Trust
) -> tuple[Agent, Policy, list[str]]:
    floor, picked = checked_floor(floor, log), False
    if len({(type(name), name) for name in map(plain_name, log.arm_names)}) < log.n_arms:
        raise InputError(
            "two of the log's arms have one name, so a reward could not be told to belong to "
            "either. Give each its own in arm_names."
        )
    said = list(refuse_void(policy, log, trust))
    given, log = log, in_time_order(log)
    while isinstance(policy, BestOf | Trained):
        if isinstance(policy, BestOf):
            policy, picked = _best_of(policy, given, seed, progress, trust), True
        else:
            policy, floor = policy.policy, max(floor, checked_floor(policy.floor, log))
    core, exploration = policy.for_log(log).without_exploration()
    problem, seen = Problem.of(log), Seen.nothing()
    learner = Learner(core, problem, seed)
    if core.learns:
        data = PretrainingData(log, problem, core)
        data.pretrain(learner._state, "training" if progress else None)
    said += estimate_checks.policy_warnings(policy, log)
    standings = standings_after(log.pools, log.n_arms)
    learner._n_offered = 0  # training has offered it other pools
    learner._offer(learner._every_arm[np.frombuffer(standings, np.uint8) < Standing.LEFT])
    # A fixed policy that these events picked also looks too good on them.
    if core.learns or picked:
        for each in (log, *core.earlier_logs):
            seen = seen.with_log(each, problem)
    settings = repr(policy), floor, exploration
    slots = log._slot_names, SlotEffects.of(log).plain()
    contents = Contents(learner, *settings, log._catalogue, seen, standings, *slots)
    return Agent(contents, seed), policy, said


def _best_of(policy: BestOf, log: Log, seed: int, progress: bool, trust: Trust) -> Policy:
    from rebandit.evaluation.evaluate import Evaluator  # slow to import, and seldom needed

    return Evaluator(log, seed=seed, progress=progress, trust=trust).best_of(policy)


def load(path: PathLike, policy: Any = None, *, seed: int | None = None) -> Agent:
    """The agent that `save` wrote. Loading runs no code from the file.

    Parameters
    ----------
    path : path
    policy : Policy, optional
        For an agent of your own class, function or model: the policy that `train` was given.
    seed : int, optional
        By default each load makes random draws of its own. A seed repeats them, which is for tests:
        an agent that is loaded with one seed for each request would never explore.

    Returns
    -------
    Agent
    """
    given = None if policy is None else as_policy(policy)
    while isinstance(given, Trained):
        given = given.policy
    if isinstance(given, BestOf):
        raise InputError("an agent has one policy: give the one that was picked, not the BestOf")
    return Agent(read_agent(path, given and given.without_exploration()[0]), seed)
