"""A learner's runs on the log's contexts, each in a posterior draw of a reward model."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.parallel import parallel_map
from rebandit.checks import Floats, Indices, Offsets
from rebandit.evaluation.events import start_on
from rebandit.evaluation.posterior.schedule import Schedule
from rebandit.evaluation.simulate import play
from rebandit.logs.log import Log, is_weighted
from rebandit.policies._slot_effects import SlotEffects
from rebandit.policies.base import Policy
from rebandit.reward_models.selection import RewardModel

REPEATS = 2  # runs in each draw, which separate Monte Carlo noise from posterior variance
_SAMPLED_STEPS = 4096  # of all the runs together, which are scored in every draw
_TICKS = 2**32
_TABLE_VALUES = 2**20


@dataclass(frozen=True, eq=False)
class Rollouts:
    """What the runs gave, in bins of steps that end at `steps`.

    `earned` is the reward that each (draw, repeat, bin) expects. Where the learner's arm matches
    the logged one, the event's weight goes to `matched_weights` and to its own place in `weights`,
    and its weight times the draw's residual to `weighted_residuals`. `context_influence` is each
    event's influence value for the mean simulated reward. `gains` is what each (draw, repeat)
    earns beyond what the choices made in the other draws would earn in its own.
    """

    steps: Offsets
    earned: Floats
    matched_weights: Floats
    weighted_residuals: Floats
    weights: Floats
    context_influence: Floats
    gains: Floats


class _RunSums:
    """One run's sums by bin, and a sample of its `choices`, as rows of events and of arms."""

    def __init__(self, n_bins: int) -> None:
        self.earned, self.weights, self.residuals = np.zeros((3, n_bins))
        self.choices = np.empty((2, 0), dtype=np.int64)


class _EventSums:
    """All runs' sums by event. Rewards are whole ticks, which add up alike in any order."""

    def __init__(self, log: Log) -> None:
        self._tick = np.ptp(log.rewards) / _TICKS
        self.visits, self.matches, self._ticks = np.zeros((3, len(log)), dtype=np.int64)
        self._lock = threading.Lock()

    def add(self, events: Offsets, earned: Floats, matched: Offsets) -> None:
        ticks = np.rint(earned / self._tick).astype(np.int64)
        with self._lock:
            np.add.at(self.visits, events, 1)
            np.add.at(self.matches, events[matched], 1)
            np.add.at(self._ticks, events, ticks)

    @property
    def earned(self) -> Floats:
        return self._ticks * self._tick


class Runner:
    """Makes the runs. For one seed, all policies meet the same draws and random numbers."""

    def __init__(self, policy: Policy, log: Log, weights: Floats, horizon: int, seed: int) -> None:
        self._policy, self._log, self._weights = policy, log, weights
        self._horizon, self._seed = horizon, seed
        self._schedule, self._least = Schedule(log, horizon), log.rewards.min()
        # Beyond the log's length a reward would be met twice. A model that ignores the context
        # cannot make up for a logger that picked its users, nor any model for a cluster effect.
        # An event that is drawn by its weight may be met twice too.
        unbiased = policy.uses_context or log.propensities is None
        once = horizon <= len(log) and not is_weighted(log)
        self._uses_logged_rewards = unbiased and once and log.clusters is None
        self._by_event, self._effects = _EventSums(log), SlotEffects.of(log)
        self._draws: list[tuple[RewardModel, Floats]] = []
        self._runs: list[_RunSums] = []
        self._latest_table: tuple[int, Floats | None] = -1, None

    def roll_out(
        self, models: list[RewardModel], threads: int | None = None, label: str | None = None
    ) -> Rollouts:
        """Add a posterior draw from each of the `models`, and sum up all the runs so far."""
        first = len(self._draws)
        self._draws += [
            (model, model.draw(seeds.generator(self._seed, "world", number)))
            for number, model in enumerate(models, start=first)
        ]
        indices = list(np.ndindex(len(self._draws), REPEATS))[len(self._runs) :]
        self._runs += parallel_map(self._run, indices, threads, label)
        runs, visits, earned = self._runs, self._by_event.visits, self._by_event.earned
        by_run = self._by_run([run.earned for run in runs])
        return Rollouts(
            steps=self._schedule.curve_steps,
            earned=by_run,
            matched_weights=self._by_run([run.weights for run in runs]),
            weighted_residuals=self._by_run([run.residuals for run in runs]),
            weights=self._weights * self._by_event.matches,
            context_influence=(earned - visits * (earned.sum() / visits.sum())) / visits.sum(),
            gains=self._gains(by_run.sum(axis=2) / self._horizon),
        )

    def _by_run(self, bins: list[Floats]) -> Floats:
        return np.reshape(bins, (len(self._draws), REPEATS, -1))

    def _run(self, index: tuple[int, ...]) -> _RunSums:
        """The run of one (draw, repeat)."""
        log, schedule, (model, draw) = self._log, self._schedule, self._draws[index[0]]
        state, _ = start_on(self._policy, log, seeds.generator(self._seed, "policy", *index))
        rng = seeds.generator(self._seed, "luck", *index)
        order, sums = schedule.order(rng), _RunSums(len(schedule.curve_steps))
        phase = 0
        if schedule.phases > 1:
            phase = int(seeds.generator(self._seed, "phase", *index).integers(schedule.phases))
        table = self._table(index[0])
        stride = -(-self._horizon // _SAMPLED_STEPS)
        for start in range(0, self._horizon, schedule.block_size):
            block = schedule.block(phase, start)
            events = order[block.places]
            steps = np.arange(len(events))
            scores = model.scores(draw, events) if table is None else table.take(events, axis=0)
            rewards = model.rewards(scores, rng)
            if self._uses_logged_rewards:
                rewards[steps, log.actions[events]] = log.rewards[events]
            slots = None
            if log._slots is not None and log.positions is not None:
                slots, positions = log._slots[events], log.positions[events, None]
                rewards = self._effects.corrected(rewards, positions, self._policy.is_user_code)
            contexts = self._contexts(events)
            arms = play(self._policy, state, contexts, rewards, block.pools, slots=slots)
            self._add(sums, block.bins, events, arms, model.expected(scores[steps, arms]))
            some = slice(-start % stride, None, stride)
            sums.choices = np.hstack([sums.choices, [events[some], arms[some]]])
        return sums

    def _table(self, number: int) -> Floats | None:
        """A draw's scores at every event, which its runs share, if that is the cheaper way."""
        log, step = self._log, self._schedule.block_size
        small = len(log) <= min(self._horizon, _TABLE_VALUES // log.n_arms)
        if not (small and self._policy.uses_context):
            return None
        latest, table = self._latest_table
        if latest != number:
            model, draw = self._draws[number]
            blocks = np.split(np.arange(len(log)), range(step, len(log), step))
            table = np.ascontiguousarray(np.vstack([model.scores(draw, each) for each in blocks]))
            self._latest_table = number, table
        return table

    def _contexts(self, events: Offsets) -> Any:
        contexts = self._log.contexts
        if not self._policy.uses_context:
            return np.empty((len(events), 0))
        return contexts.take(events, 0) if isinstance(contexts, np.ndarray) else contexts[events]

    def _add(
        self, sums: _RunSums, bins: Offsets, events: Offsets, arms: Indices, earned: Floats
    ) -> None:
        matched = np.flatnonzero(arms == self._log.actions[events])
        residuals = self._log.rewards[events[matched]] - earned[matched]
        weights = self._weights[events[matched]]
        sums.earned += np.bincount(bins, earned, len(sums.earned))
        sums.weights += np.bincount(bins[matched], weights, len(sums.earned))
        sums.residuals += np.bincount(bins[matched], weights * residuals, len(sums.earned))
        self._by_event.add(events, earned - self._least, matched)

    def _gains(self, values: Floats) -> Floats:
        """The runs' `values` less what a sample of the other draws' choices earns in theirs."""
        choices = np.stack([run.choices for run in self._runs], axis=1)
        length = choices.shape[2]
        count = min(-(-_SAMPLED_STEPS // len(self._runs)), length)
        events, arms = choices[:, :, (2 * np.arange(count) + 1) * length // (2 * count)].reshape(
            2, -1
        )
        crossed = np.empty((len(events), len(self._draws)))
        for start in range(0, len(events), self._schedule.block_size):
            part = slice(start, start + self._schedule.block_size)
            chosen = np.arange(len(events[part])), arms[part]
            for number, (model, draw) in enumerate(self._draws):
                crossed[part, number] = model.expected(model.scores(draw, events[part])[chosen])
        crossed = crossed.reshape(len(self._draws), -1, len(self._draws)).mean(axis=1)
        others = (crossed.sum(axis=0) - crossed.diagonal()) / (len(crossed) - 1)
        # Their mean is taken from the sample alone, whose own noise then cancels.
        return values - values.mean() + crossed.diagonal().mean() - others[:, None]
