"""An agent as it stands, as a policy that does not learn, for a log other than its own."""

import copy
from typing import Any, ClassVar

import numpy as np

from rebandit._utils import seeds
from rebandit.checks import Floats, Mask
from rebandit.errors import InputError
from rebandit.kernels.protocol import State
from rebandit.logs.log import Log
from rebandit.logs.pools import as_pools
from rebandit.policies._choices import as_probabilities, draw_choices, uniform_share
from rebandit.policies._matching import LOG_OF_AGENT, match_arms, match_features, recoded
from rebandit.policies._overlap import OVERLAP, Seen
from rebandit.policies._static import StaticPolicy
from rebandit.policies.base import Problem
from rebandit.policies.learner import Learner

_SAMPLED_VALUES = 2**20


class Served(StaticPolicy):
    """It keeps a copy of the learner, and never plays an arm that the agent does not know.

    It plays an arm that is `gone` only where a pool singles it out, and a `removed` one nowhere.
    """

    falls_back_to_uniform: ClassVar[bool] = True

    def __init__(
        self,
        learner: Learner,
        exploration: float,
        floor: float,
        seen: Seen,
        name: str,
        gone: Mask,
        removed: Mask,
    ) -> None:
        self._learner, self._problem = _own_copy(learner), learner._problem
        self._gone, self._removed = gone, removed
        if self._learner is not learner:  # an estimate must not depend on the agent's own draws
            self._learner._reseed(seeds.generator(0, "policy"))
        self._mixture, self._seen, self._name = (exploration, floor), seen, name
        object.__setattr__(self, "uses_context", learner._policy.uses_context)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """In an older result's pickle, every arm is on offer."""
        none = np.zeros(saved["_problem"].n_arms, dtype=bool)
        vars(self).update({"_gone": none, "_removed": none} | saved)

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return self._name

    @property
    def works_on_blocks(self) -> bool:
        return True

    def constant_probabilities(self, problem: Problem) -> None:
        return None

    def unscaled_probabilities(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask | None
    ) -> Floats:
        arms = match_arms(problem, self._problem, LOG_OF_AGENT)
        known = arms >= 0
        own = np.zeros((len(contexts), self._problem.n_arms), dtype=bool)
        own[:, arms[known]] = True if offered is None else offered[:, known]
        every = True if offered is None else offered.all(axis=1, keepdims=True)
        own &= ~np.where(every, self._gone, self._removed)
        slots = 0 if problem.slots is None else problem.slots[events]
        own[own.sum(axis=1) <= slots] = ~self._gone
        return self._own_probabilities(problem, contexts, events, own)[:, arms] * known

    # It has put its own policy's choices in their slots already.
    in_own_slots = StaticPolicy.action_probabilities

    def cautions(self, log: Log) -> list[str]:
        if self._seen.overlaps(log, self._problem):
            return [OVERLAP]
        found, arms = [], match_arms(Problem.of(log), self._problem, LOG_OF_AGENT)
        if arms.min() < 0:
            found.append(
                f"The agent does not know {np.count_nonzero(arms < 0):,} of the log's arms, such "
                f"as {log.arm_names[int(arms.argmin())]!r}, and is scored as never playing them."
            )
        if share := self._share_elsewhere(log):
            found.append(
                f"The agent makes {share:.1%} of its choices among arms that the log never shows, "
                "so the interval allows for any reward there. Use a log of all its arms."
            )
        return found

    def unidentified_share(self, log: Log) -> float:
        return 1.0 if self._seen.overlaps(log, self._problem) else self._share_elsewhere(log)

    def new_state(self, problem: Problem, rng: np.random.Generator) -> State:
        raise InputError("this agent is trained already. To teach it more, use its method learn.")

    def _share_elsewhere(self, log: Log) -> float:
        """How often it picks an arm that the log lacks, unless pools say what was on offer."""
        problem, n_arms = Problem.of(log), self._problem.n_arms
        shown = match_arms(problem, self._problem, LOG_OF_AGENT)
        absent = np.setdiff1d(np.flatnonzero(~self._gone), shown)
        if not len(absent) or np.diff(log.pools.offsets).min() < log.n_arms:
            return 0.0
        stride = -(-len(log) * max(n_arms, log.n_features) // _SAMPLED_VALUES)
        events, problem = slice(None, None, stride), Problem.at_events(log)
        contexts = np.asarray(log.contexts[events])
        every = np.tile(~self._gone, (len(contexts), 1))
        rows = self._own_probabilities(problem, contexts, events, every)
        return float(rows[:, absent].sum(axis=1).mean())

    def _own_probabilities(
        self, problem: Problem, contexts: Floats, events: slice, offered: Mask
    ) -> Floats:
        """Of the agent's arms, at contexts in the problem's coding."""
        learner, (n_events, n_arms) = _own_copy(self._learner), offered.shape
        policy = learner._policy
        own = self._problem._replace(cells=problem.cells, slots=problem.slots)
        slots = None if problem.slots is None else problem.slots[events]
        if slots is not None and (slots >= offered.sum(axis=1)).any():
            raise InputError(
                f"the log's pages have {slots.max() + 1} slots, and the agent has too few arms on "
                "offer to fill them. Add arms to it, or use a log of shorter pages."
            )
        if self.uses_context and not (isinstance(policy, StaticPolicy) and policy.reads_cells(own)):
            recoding = match_features(problem, self._problem, LOG_OF_AGENT)
            contexts = np.ascontiguousarray(recoded(contexts, recoding))
        if isinstance(policy, StaticPolicy):
            rows = policy.in_own_slots(own, contexts, events, offered)
        else:
            pools, every = as_pools(offered, n_events, n_arms), np.arange(n_events)
            drawn = draw_choices(policy, learner._state, contexts, pools, every, slots)
            rows = as_probabilities(drawn, n_arms)
        sizes = offered.sum(axis=1, keepdims=True)
        uniform = uniform_share(*self._mixture, sizes)
        return (1 - uniform) * rows + uniform * offered / sizes


def _own_copy(learner: Learner) -> Learner:
    """A selection may change a state, if only by its draws. A fixed policy's state is not used."""
    return learner if isinstance(learner._policy, StaticPolicy) else copy.deepcopy(learner)
