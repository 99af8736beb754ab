"""The study's cases and their truths. A setting is a case and one of its two learners."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.policies.linear import EpsilonGreedy, LinUCB
from rebandit.policies.pseudo_reward import LinPRUCB
from rebandit.policies.scaled import Scaled
from rebandit.policies.ucb import UCB
from rebandit.policies.uniform import Uniform
from rebandit_papers.environments.awkward import Returning, users_of
from rebandit_papers.environments.sample import Environment, Sample, uniform_log
from rebandit_papers.study.environments import ENVIRONMENTS
from rebandit_papers.study.loggers import LOGGERS, Mask, changing_pools, make_log, thin

POLICIES = {
    "linucb": LinUCB(alpha=1),
    "ucb": UCB(alpha=1),
    "epsilongreedy": EpsilonGreedy(),
    "linprucb": LinPRUCB(),
    "default": Scaled(LinUCB(alpha=0.5, ridge=10)),  # the command's
    "uniform": Uniform(),
}
# Over an environment's three loggers, each row gives every learner a turn.
_PAIRS = (
    (("linucb", "ucb"), ("linucb", "linprucb"), ("epsilongreedy", "ucb")),
    (("linucb", "ucb"), ("epsilongreedy", "ucb"), ("linucb", "linprucb")),
    (("epsilongreedy", "linprucb"), ("linucb", "ucb"), ("linucb", "epsilongreedy")),
)
_BEFORE_THINNING = 16  # times as many events as a weighted log keeps


class Case(NamedTuple):
    """Logs of `size` events. It is `basic` if that is among the config's `sizes`."""

    environment: str
    logger: str
    pools: str
    size: int
    learners: tuple[str, str]
    basic: bool = False

    @property
    def name(self) -> str:
        return f"{self.logger}_{self.pools}_{self.size}"

    @property
    def policies(self) -> tuple[str, ...]:
        """Random play is in every comparison, as a policy that does not learn."""
        return (*self.learners, "uniform")

    def offered(self, sample: Sample, instance: int, seed: int) -> Mask | None:
        """The pools, which an instance's logs and online runs share."""
        if self.pools == "fixed":
            return None
        rng = seeds.generator(seed, "study pools", self.environment, instance)
        return changing_pools(len(sample.means), sample.means.shape[1], rng)

    def log(self, instances: list[Environment], number: int, seed: int) -> tuple[Log, int]:
        """The numbered log, from the instances in turn, and a seed for its estimates."""
        key = (self.environment, number, self.size, *([] if self.basic else [self.name]))
        own, instance = seeds.derive(seed, "study log", *key), number % len(instances)
        rng = seeds.generator(own, "events")
        source, kept = instances[instance], ENVIRONMENTS[self.environment].kept
        users = users_of(self.size, source.visits) if isinstance(source, Returning) else None
        sample = source.sample(self.size * (_BEFORE_THINNING if kept else 1), rng)
        log = make_log(self.logger, sample, self.offered(sample, instance, seed), users, rng)
        return thin(log, kept(log), self.size, rng) if kept else log, own


def cases(environment: str, config: Mapping[str, Any]) -> list[Case]:
    """A case for each logger, one of them with changing pools, so that factors meet in pairs."""
    if (recipe := ENVIRONMENTS[environment]).logger:
        return [Case(environment, recipe.logger, "fixed", config["size"], recipe.learners)]
    place, sizes = list(ENVIRONMENTS).index(environment), config.get("sizes", [])
    found = [Case(environment, "uniform", "fixed", size, ("linucb", "ucb"), True) for size in sizes]
    changing = 1 + place // 2 % 2 if sizes else place // 3 % 3
    for turn, logger in enumerate(LOGGERS):
        if not (sizes and logger == "uniform"):
            pools = "changing" if turn == changing else "fixed"
            learners = _PAIRS[place % (2 if sizes else 3)][turn]
            found.append(Case(environment, logger, pools, config["size"], learners))
    return found


def find_case(environment: str, config: Mapping[str, Any], name: str) -> Case:
    return next(case for case in cases(environment, config) if case.name == name)


def online_truths(case: Case, instances: list[Environment], runs: int, seed: int) -> pd.DataFrame:
    """For each instance and policy, the mean over runs of the reward that its choices expect."""
    rows = []
    for instance, run in np.ndindex(len(instances), runs):
        own = seeds.derive(seed, "study truth", case.environment, case.name, instance, run)
        sample = instances[instance].sample(case.size, seeds.generator(own, "events"))
        pools = case.offered(sample, instance, seed)
        seen = uniform_log(sample, seeds.generator(own, "units"))  # for a Scaled policy
        for name in case.policies:
            policy = POLICIES[name].for_log(seen)
            arms = simulate(policy, sample.contexts, sample.rewards, pools=pools, seed=own).actions
            rows.append((instance, name, sample.means[np.arange(case.size), arms].mean()))
    table = pd.DataFrame(rows, columns=["instance", "policy", "value"])
    return table.groupby(["instance", "policy"], as_index=False)["value"].agg(
        truth="mean", truth_se="sem"
    )
