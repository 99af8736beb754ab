"""Online runs and offline estimates on the news model. Each numbered model is drawn anew."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit._utils.files import PathLike
from rebandit.checks import Floats
from rebandit.errors import InputError
from rebandit.evaluation.bred_loop import tally_bred
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.evaluation.simulate import simulate
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.policies.linear import LinUCB
from rebandit.policies.ucb import UCB
from rebandit.policies.uniform import Uniform
from rebandit_papers.environments.news import NewsModel, draw_news_model
from rebandit_papers.environments.sample import uniform_log

_COLUMNS = ["run", "model", "policy", "series", "T", "value", "sd"]


@dataclass(frozen=True)
class NewsStudy:
    """The settings of the `model` and of the policies, and the seed of all that is drawn.

    Run i is on model i, unless a `pool` lists models to take in turn. A `seed_set` gives other
    visitors on the same models.
    """

    model: Mapping[str, Any]
    alpha: float
    ridge: float
    seed: int
    jitter_constant: bool = True
    pool: Sequence[int] = ()
    seed_set: str = "news"
    policies: Sequence[str] = ("linucb", "ucb_constant", "ucb_log")

    def online(self, runs: Iterable[int], steps: Sequence[int], repeats: int = 1) -> pd.DataFrame:
        """Mean CTR up to each step, over `repeats` of each run.

        The policies meet the same visitors and learn from the same clicks. A step counts for its
        click probability, which has the click's mean and less noise.
        """
        rows, ends, policies = [], np.array(steps), self.named_policies()
        for run in runs:
            model, curves = self._model(run), np.empty((len(policies), repeats, len(ends)))
            for repeat in range(repeats):
                seed = seeds.derive(self.seed, f"{self.seed_set} online", run, repeat)
                visits = model.sample(ends.max(), seeds.generator(seed, "visits"))
                for position, policy in enumerate(policies.values()):
                    arms = simulate(policy, visits.contexts, visits.rewards, seed=seed).actions
                    earned = visits.means[np.arange(len(arms)), arms]
                    curves[position, repeat] = earned.cumsum()[ends - 1] / ends
            for name, curve in zip(policies, curves, strict=True):
                points = zip(steps, curve.mean(axis=0), strict=True)
                rows += [(*self._keys(run), name, "online", *point) for point in points]
        return pd.DataFrame(rows, columns=_COLUMNS[:-1])

    def singles(self, models: int, repeats: int, steps: Sequence[int]) -> pd.DataFrame:
        """The mean learning curves of each of so many models."""
        return replace(self, seed_set="single").online(range(models), steps, repeats)

    def learning_runs(self, count: int, steps: Sequence[int]) -> pd.DataFrame:
        """Figure 1's runs: online, with a random player too, and replay at the last step."""
        online = replace(self, policies=(*self.policies, "uniform")).online(range(count), steps)
        return pd.concat([online, self.offline(range(count), steps[-1:], {})]).drop(columns="sd")

    def truths(self, logs: int, sizes: Sequence[int], repeats: int) -> pd.DataFrame:
        """The mean of online runs on each model that the first `logs` runs use."""
        return self.online(range(min(logs, len(self.pool) or logs)), sizes, repeats)

    def offline(
        self,
        runs: Iterable[int],
        sizes: Sequence[int],
        bandwidths: Mapping[str, float],
        replicates: int = 1,
    ) -> pd.DataFrame:
        """Replay, and BRED with each named bandwidth h = factor/√T, on a uniform log of each size.

        `sd` is the spread of BRED's replicates.
        """
        rows = []
        for run, size in product(runs, sizes):
            log, seed = self._log(run, size)
            for name, policy in self.named_policies().items():
                keys = (*self._keys(run), name)
                rows.append((*keys, "replay", size, replay_value(policy, log, seed), np.nan))
                with_jitter = cache(
                    partial(bred_values, policy, log, replicates, seed, self.jitter_constant)
                )
                for series, factor in bandwidths.items():
                    values = with_jitter(factor / np.sqrt(size) if policy.uses_context else 0.0)
                    rows.append((*keys, series, size, values.mean(), _spread(values)))
        return pd.DataFrame(rows, columns=_COLUMNS)

    def sweep(
        self, runs: range, sizes: Sequence[int], bandwidths: Sequence[float], replicates: int
    ) -> pd.DataFrame:
        """LinUCB's BRED at each bandwidth `h`, on the logs of `offline`: one grid for every T."""
        tables, linucb = [], replace(self, policies=["linucb"])
        for size in sizes:
            factors = {str(h): h * np.sqrt(size) for h in bandwidths}
            tables.append(linucb.offline(runs, [size], factors, replicates))
        table = pd.concat(tables).query("series != 'replay'")
        return table.assign(h=table["series"].astype(float), series="bred_jitter")

    def twice(
        self, events: int, sizes: Sequence[int], jitter: float, replicates: int
    ) -> pd.DataFrame:
        """BRED with jitter on two logs of each model: runs 2i and 2i + 1 share theirs.

        The logs of each size hold so many `events` together, so that short ones are many.
        """
        tables = []
        for size in sizes:
            runs = range(2 * max(2, events // (2 * size)))
            pool = [self._keys(run // 2)[1] for run in runs]
            study = replace(self, pool=pool, seed_set=f"{self.seed_set} twice")
            tables.append(study.offline(runs, [size], {"bred_jitter": jitter}, replicates))
        return pd.concat(tables).query("series != 'replay'").assign(replicates=replicates)

    def estimate_with(
        self, name: str, estimator: Callable[..., Any], runs: Iterable[int], sizes: Sequence[int]
    ) -> pd.DataFrame:
        """Another estimator's values for LinUCB, on the logs of `offline`."""
        rows = []
        for run, size in product(runs, sizes):
            value, _, _ = estimator(*self._log(run, size))
            rows.append((*self._keys(run), "linucb", name, size, value, np.nan))
        return pd.DataFrame(rows, columns=_COLUMNS)

    def _keys(self, run: int) -> tuple[int, int]:
        return run, self.pool[run % len(self.pool)] if self.pool else run

    def _log(self, run: int, size: int) -> tuple[Log, int]:
        """A uniform log of a run's model, and the seed of the estimates made on it."""
        seed = seeds.derive(self.seed, f"{self.seed_set} log", run, size)
        rng = seeds.generator(seed, "visits")
        return uniform_log(self._model(run).sample(size, rng), rng), seed

    def _model(self, run: int) -> NewsModel:
        rng = seeds.generator(self.seed, "news model", self._keys(run)[1])
        return draw_news_model(rng, **self.model)

    def named_policies(self) -> dict[str, Policy]:
        known = {
            "linucb": LinUCB(self.alpha, self.ridge),
            "ucb_constant": UCB(self.alpha, "constant"),
            "ucb_log": UCB(self.alpha, "log"),
            "uniform": Uniform(),
        }
        return {name: known[name] for name in self.policies}


def read_pool(files: Sequence[PathLike]) -> list[int]:
    """The models that a job was given to take in turn, if any."""
    return [model for file in files for model in pd.read_csv(file)["model"]]


def bred_values(
    policy: Policy,
    log: Log,
    replicates: int,
    seed: int,
    constant: bool = False,
    jitter: float = 0.0,
) -> Floats:
    """Each replicate's mean reward. With `constant`, a constant feature is jittered too."""
    tally = tally_bred(policy, log, replicates, jitter, seed, jitter_constant=constant)
    return _accepted_means(*tally, log)


def replay_value(policy: Policy, log: Log, seed: int) -> float:
    tally = tally_replay(policy, log, seed)
    return float(_accepted_means(np.array([tally.reward_sum]), np.array([tally.accepted]), log)[0])


def _accepted_means(reward_sums: Floats, accepted: Floats, log: Log) -> Floats:
    if not accepted.any():
        raise InputError(
            f"no event of a log of {len(log)} was accepted, so there is no estimate: "
            "raise the smallest log size in the config."
        )
    return reward_sums[accepted > 0] / accepted[accepted > 0]


def _spread(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan
