"""The runs of an environment, and a policy's tuning and results on them."""

from collections.abc import Mapping
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.user_code import user_code_errors
from rebandit.checks import Floats
from rebandit.errors import InputError, refusals_about
from rebandit.evaluation.simulate import play_afresh
from rebandit.logs.log import Log
from rebandit.policies.base import Policy, Problem
from rebandit.specs.parse import candidates
from rebandit_papers.environments.sample import Sample, uniform_log
from rebandit_papers.experiments.environments import parse_environment
from rebandit_papers.tuning import tune
from rebandit_papers.user_functions import seed_globals

_CURVE_POINTS = 200


class Run(NamedTuple):
    """The steps that every policy meets, a uniform log of them, and the policies' seed."""

    sample: Sample
    log: Log
    seed: int

    def play(self, policy: Policy) -> tuple[Floats, Floats]:
        """The reward that a fresh policy earns at each step, and its mean."""
        rewards, means, log = self.sample.rewards, self.sample.means, self.log
        seed_globals(self.seed)
        with user_code_errors():
            problem = Problem.at_events(log)
            arms = play_afresh(policy, problem, log.contexts, rewards, log.pools, self.seed)
        return rewards[np.arange(len(arms)), arms], means[np.arange(len(arms)), arms]

    @property
    def checksum(self) -> list[float]:
        """Equal, but for rounding, in all jobs that drew the same steps."""
        places = np.linspace(1, 2, len(self.log))
        return [float(np.abs(places @ part).sum()) for part in self.sample]


class Environment:
    """A run depends on the seed, its purpose and its number, and on no policy, job or entry."""

    def __init__(self, spec: str, steps: int, seed: int) -> None:
        self.steps, self._seed = steps, seed
        self._about = partial(refusals_about, f"environment {spec!r}")
        with self._about():
            self.source = parse_environment(spec, steps)

    def run(self, purpose: str, number: int = 0, repeat: int = 0) -> Run:
        """A `repeat` has other steps of the same model."""
        model = self.source.model(seeds.generator(self._seed, "experiment model", purpose, number))
        seed = seeds.derive(self._seed, "experiment", purpose, number, repeat)
        seed_globals(seeds.derive(seed, "environment"))
        with self._about():
            sample = model(self.steps, seeds.generator(seed, "steps"))
        log = uniform_log(sample, seeds.generator(seed, "logger"), **self.source.names)
        return Run(sample, log, seed)

    def candidates(self, spec: str) -> dict[str, Policy]:
        """A policy at each of its settings. A scaled one takes its units from a log of its own."""
        with user_code_errors():
            found = candidates(spec, {}, try_every_list=True)
            coded = "_coding" in self.source.names
            if not coded and any(p.earlier_logs and p.uses_context for p in found.values()):
                raise InputError(
                    f"policy {spec!r}: an earlier log's features are matched by name, and only "
                    "those of a table that you name by its path have names"
                )
            return {name: policy.for_log(self.trial.log) for name, policy in found.items()}

    @cached_property
    def trial(self) -> Run:
        """A run that counts for nothing."""
        return self.run("trial")


def tune_and_run(
    environment: Environment, spec: str, tuning_runs: int, runs: int
) -> Mapping[str, Any]:
    """Each setting's mean reward in the tuning runs, and the best one's curves in fresh runs."""
    found, best, scores = environment.candidates(spec), 0, np.empty((0, tuning_runs))
    policies, tuning_run = list(found.values()), lru_cache(1)(partial(environment.run, "tuning"))
    if len(policies) > 1:
        best, scores = tune(lambda p, at: tuning_run(at).play(p)[0].mean(), policies, tuning_runs)
    ends = np.unique(np.ceil(np.linspace(0, environment.steps, _CURVE_POINTS + 1)[1:]).astype(int))
    rewards, regrets, checksums = [], [], []
    for run in map(partial(environment.run, "fresh"), range(runs)):
        earned, means = run.play(policies[best])
        rewards.append(earned.cumsum()[ends - 1] / ends)
        regrets.append((run.sample.means.max(axis=1) - means).cumsum()[ends - 1])
        checksums.append(run.checksum)
    contexts, paid, expected = environment.trial.sample
    shape = f"{contexts.shape[1]:,} features and {paid.shape[1]:,} arms."
    return {
        **{"settings": list(found), "scores": scores, "chosen": list(found)[best]},
        **{"steps": ends, "reward": rewards, "regret": regrets, "checksums": checksums},
        "regret_against": "best reward" if expected is paid else "best mean reward",
        "data": environment.source.data,
        "notes": [shape, *environment.source.notes],
    }
