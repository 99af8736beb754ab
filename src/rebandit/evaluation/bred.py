"""BRED: bootstrapped replay on expanded data (Nicol, Mary and Preux 2014)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils.frames import as_frame
from rebandit.checks import Floats
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import diagnose
from rebandit.errors import InputError
from rebandit.evaluation.bred_loop import expanded_starts, tally_bred
from rebandit.evaluation.events import as_events, in_time_order, in_windows
from rebandit.evaluation.target_probabilities import for_replay
from rebandit.logs.log import Log, as_log, is_weighted
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy

MOST_REPLICATES = 100_000
_FEW_EVENTS_PER_ARM = 5


@dataclass(frozen=True, eq=False)
class Bred:
    """The mean `value` of the `replicates`' mean rewards, over `accepted` events each on average.

    `empty` counts the replicates that accepted nothing and were left out. The spread of the
    replicates is that of the policy's own runs: it is no confidence interval for the value.
    """

    value: float
    replicates: Floats
    accepted: int
    empty: int
    warnings: tuple[str, ...]

    def to_frame(self) -> Any:
        """A DataFrame with a row for each replicate."""
        return as_frame({"value": self.replicates})


def bred(
    policy: Policy,
    log: Log,
    replicates: int = 100,
    jitter: float | None = None,
    *,
    jitter_constant: bool = False,
    window: int | None = None,
    seed: int = 0,
    propensity_floor: float | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Bred:
    """Estimate a learner's mean reward over as many steps as the log has events.

    Each replicate replays a fresh policy on K·T events drawn from the log with replacement, so
    that it accepts about T (Nicol et al. 2014, Algorithm 1). Where the pool changes, a replicate
    takes the portions in order, keeps its learner and draws Kᵢ·Tᵢ times from each. With
    propensities it draws T / floor times and thins as `replay` does.

    Parameters
    ----------
    policy : Policy
        A built-in policy, or a class or object with `select` and `update`.
    log : Log
        The events, as `read_log` or `Log` gives them.
    replicates : int
        The paper's B, at most 100,000.
    jitter : float, optional
        Every draw gets fresh N(0, jitter²) noise on the features that are not constant. It must be
        given for a learner that reads the context, which overfits the log without it.
    jitter_constant : bool
        Jitter the constant features too, as the paper's Algorithm 1 does. Its bandwidth, 50/√T on
        the news model, is meant for this.
    window : int, optional
        For rewards that drift (the paper's Section 6.2): take successive windows of this many
        events in order of time, and resample within each. Long ones blur the change; short ones
        add noise.
    seed : int
        Fixes every random draw.
    propensity_floor : float, optional
        An event survives thinning with probability floor / propensity. By default it is the
        least propensity; a higher one keeps more events and adds bias.
    threads : int, optional
        By default every core. The result does not depend on it.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Bred
        With `value`, `replicates`, `accepted`, `empty` and `warnings`.

    Examples
    --------
    >>> from rebandit import UCB
    >>> actions = np.arange(1000) % 2
    >>> log = Log(np.ones((1000, 1)), actions, rewards=actions)
    >>> round(bred(UCB(alpha=0.1), log, replicates=20).value, 3)
    0.999
    """
    policy, log = as_policy(policy), as_log(log)
    checks.count("replicates", replicates, most=MOST_REPLICATES)
    if is_weighted(log):
        raise InputError(
            "bred cannot use the log's row weights, and would be wrong without them. Use evaluate "
            "(--method auto)."
        )
    if jitter is None and policy.learns and policy.uses_context and len(log._varying_features):
        raise InputError(
            f"bred needs jitter (--jitter) for {policy!r}, which reads the context: without it the "
            "learner meets each event many times, and seems to earn far more than it would. Nicol "
            f"et al. use 50/√T, here {50 / np.sqrt(len(log)):.2g}, for features of about unit "
            "spread, but no rule suits every log. evaluate (--method auto) has nothing to tune."
        )
    jitter = checks.number("jitter", 0.0 if jitter is None else jitter, high=checks.LARGEST_VALUE)
    player, cut = for_replay(policy := policy.for_log(log), log)
    if window is not None:
        cut = in_windows(in_time_order(cut), checks.count("window", window))
    if player is not policy:  # its contexts are then probabilities, not features
        jitter = 0.0
    settings = (replicates, jitter, seed, propensity_floor, threads, progress)
    reward_sums, accepted = tally_bred(player, cut, *settings, bool(jitter_constant))
    usable = accepted > 0
    if not usable.any():
        raise InputError(
            f"none of the {replicates} replicates accepted an event, so there is no estimate: "
            "the policy never picks an arm that the log shows. Use a longer log."
        )
    values = reward_sums[usable] / accepted[usable]
    empty = int(replicates - usable.sum())
    # However often they are drawn, only about one in K of the log's events informs the estimate.
    floor = as_events(log, propensity_floor).floor
    share = len(log) / expanded_starts(log, floor)[-1]
    rewarded = np.count_nonzero(log.rewards)
    warnings = (
        *diagnose(log).warnings,
        *estimate_checks.policy_warnings(policy, log),
        *estimate_checks.floor_warnings(log, floor, share * len(log)),
        *_short_portions(cut),
        *estimate_checks.sample_size_warnings(round(share * len(log)), round(share * rewarded)),
        *[f"{empty} of {replicates} replicates accepted nothing and were left out."] * (empty > 0),
    )
    estimate_checks.warn(warnings)
    return Bred(float(values.mean()), values, round(accepted[usable].mean()), empty, warnings)


def _short_portions(log: Log) -> list[str]:
    lengths, sizes = np.diff(log.pools.starts), np.diff(log.pools.offsets)
    share = lengths[lengths < _FEW_EVENTS_PER_ARM * sizes].sum() / len(log)
    if len(lengths) == 1 or share < 0.1:
        return []
    return [
        f"{share:.0%} of the events lie in windows, or stretches with one pool, of fewer than "
        f"{_FEW_EVENTS_PER_ARM} events an arm, too short for resampling. Use replay "
        "(--method replay)."
    ]
